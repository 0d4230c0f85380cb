// The chosen word: what was found, and the teacher's say.
import { button, element, redraw } from "../dom.js";
import { CommentBox } from "./comment.js";

export class WordPanel {
  constructor(desk) {
    this.desk = desk;
    this.findings = element("div", { class: "findings" });
    this.comment = new CommentBox("Comment on this word", desk);
    this.links = element("div", { class: "actions" });
    this.node = element(
      "section",
      { class: "word-panel", "aria-label": "The chosen word" },
      this.findings,
      this.comment.node,
      this.links,
    );
  }

  show() {
    const { desk } = this;
    const { recording, words } = desk.lesson;
    const word = words[desk.focus.position];
    this.node.hidden = !words.length;
    this.comment.node.hidden = this.links.hidden = !word;
    const inputs = [recording, word && { ...word, comment: "" }];
    redraw(this.findings, inputs, () =>
      word ? this.drawFindings(word) : element("p", { class: "quiet" }, "No word is said here."),
    );
    if (!word) return;
    redraw(this.links, inputs, () => this.drawLinks(word));
    this.comment.show(`${recording} ${word.position} ${word.text}`, word.comment, (text) =>
      desk.actOn(word, { recording, type: "Comment", text }),
    );
  }

  drawFindings(word) {
    const decide = (decision, sound = null) =>
      this.desk.act({
        type: "Decide",
        text_stamp: this.desk.lesson.text_stamp,
        decision,
        flags: [{ sound, positions: [word.position] }],
      });
    const toggle = ({ sound, flagged, found }) => {
      const decision = !flagged ? "confirmed" : found ? "dismissed" : null;
      const label = flagged ? `Take the flag off ${sound}` : `Flag ${sound}`;
      return button(sound, () => decide(decision, sound), {
        class: flagged ? "chip undecided" : "chip",
        "aria-label": label,
        title: label,
      });
    };
    const isOpen = word.verdict === "different" && !word.decision;
    const decisions = [
      isOpen && [
        button("Confirm", () => decide("confirmed"), { class: "confirm" }),
        button("Dismiss", () => decide("dismissed")),
      ],
      word.decision && button("Undo", () => decide(null)),
      word.verdict === "unclear" && button("Pass as fine", () => decide("dismissed")),
      !isOpen &&
        !word.decision &&
        word.said &&
        !word.sounds.length &&
        button("Flag this word", () => decide("confirmed")),
    ];
    return [
      element("div", { class: "actions" }, element("h3", {}, word.text), decisions),
      element("p", { class: `standing ${word.verdict}` }, word.standing),
      word.finding && element("p", {}, word.finding),
      word.doubtful && element("p", {}, "Its place is doubtful. If it is wrong, drag over the right stretch of audio."),
      word.cue && element("p", { class: "quiet" }, element("b", {}, "Your cue: "), word.cue),
      word.sounds.length > 0 &&
        element("div", { class: "chips" }, element("span", { class: "quiet" }, "Flag"), word.sounds.map(toggle)),
    ];
  }

  drawLinks(word) {
    const link = (label, action) => button(label, () => this.desk.actOn(word, action), { class: "link" });
    const sound = word.sounds.find(({ flagged }) => flagged)?.sound ?? "";
    return [
      word.verdict === "different" && link("Edit this word’s cue", { type: "EditCue", sound }),
      word.moved && link("Reset the boundaries", { type: "ResetWord" }),
      word.can_be_placed && link("Place it here", { type: "MoveWord", start: word.scene.start, end: word.scene.end }),
      word.durations && element("span", { class: "quiet" }, word.durations),
    ];
  }
}
