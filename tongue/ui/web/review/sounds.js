// The sounds that matter most for this student, each with its flagged words, to be heard and decided together.
import { button, element, redraw } from "../dom.js";

const FIRST_FEW = 4;

const undecided = (sound) => sound.instances.filter((instance) => !instance.decision);

export class Sounds {
  constructor(desk) {
    this.desk = desk;
    this.node = element("section", { class: "sounds", "aria-label": "Sounds" });
  }

  // A sound keeps its place while the teacher decides, though its count changes.
  get list() {
    const { recording, sounds } = this.desk.lesson;
    if (recording !== this.recording)
      Object.assign(this, { recording, order: [], showsAll: false, showsFine: false, decidedTogether: new Map() });
    this.order = [...new Set([...this.order, ...sounds.map(({ sound }) => sound)])];
    return this.order.flatMap((name) => sounds.filter(({ sound }) => sound === name));
  }

  // Those with a row of their own. The rest can be decided together.
  get foremost() {
    const { list } = this;
    const showsAll = this.showsAll || list.length <= FIRST_FEW + 1;
    return list.filter(
      (sound, i) => showsAll || i < FIRST_FEW || sound.target || sound.sound === this.desk.focus.sound,
    );
  }

  show() {
    const { list, foremost } = this;
    const { lesson, focus } = this.desk;
    const rest = list.filter((sound) => !foremost.includes(sound));
    redraw(this.node, [lesson.recording, lesson.summary, list, focus.sound, this.showsAll, this.showsFine], () => [
      element("h2", { "data-flagged": lesson.flagged }, lesson.summary),
      foremost.map((sound) => this.drawSound(sound, sound.sound === focus.sound)),
      rest.length > 0 && this.drawRest(rest),
    ]);
  }

  drawSound(sound, open) {
    const { desk } = this;
    const isDone = sound.instances.length > 0 && !undecided(sound).length;
    const counts = { "data-sound": sound.sound, "data-flagged": sound.flagged, "data-judged": sound.judged };
    const heading = element(
      "button",
      { type: "button", class: "heading", "aria-expanded": String(open), onclick: () => desk.chooseSound(sound) },
      element("b", {}, sound.sound),
      element("span", { class: "name" }, sound.name),
      element("span", { class: "count", ...counts }, `${sound.flagged} of ${sound.judged}`),
      element("span", { class: "tick", title: isDone && "Decided" }, isDone && "✓"),
    );
    const setTarget = () => desk.act({ type: "SetTarget", sound: sound.sound, on: !sound.target });
    const label = `This week’s target: ${sound.sound}`;
    const star = button(sound.target ? "★" : "☆", setTarget, {
      class: "star",
      "aria-pressed": String(sound.target),
      "aria-label": label,
      title: label,
    });
    return element(
      "div",
      { class: open ? "sound open" : "sound" },
      element("div", { class: "row" }, heading, sound.sound !== "" && star),
      open && this.drawDetails(sound),
    );
  }

  drawDetails(sound) {
    const { desk } = this;
    const chip = (instance) =>
      button(
        desk.lesson.words[instance.position].text,
        () => desk.choose({ position: instance.position, sound: sound.sound }),
        {
          class: `chip ${instance.decision ?? "undecided"}`,
          title: instance.decision,
          "data-position": instance.position,
        },
      );
    const showFine = () => ((this.showsFine = true), desk.show());
    const fine =
      this.showsFine || !sound.instances.length
        ? sound.fine.map((position) => chip({ position, decision: "fine" }))
        : sound.fine.length > 0 && button(`+ ${sound.fine.length} fine`, showFine, { class: "link" });
    const editCue = button("Edit", () => desk.act({ type: "EditCue", sound: sound.sound }), {
      class: "link",
      "aria-label": `Edit the cue for ${sound.sound}`,
    });
    return element(
      "div",
      { class: "details" },
      sound.finding && element("p", {}, sound.finding),
      element("div", { class: "chips" }, sound.instances.map(chip), fine),
      sound.instances.length > 0 &&
        element(
          "div",
          { class: "actions" },
          button("▶ Play all", () => desk.playAll(sound)),
          this.drawDecisions([sound], "all"),
        ),
      sound.cue && element("p", { class: "quiet" }, element("b", {}, "Cue: "), sound.cue, " ", editCue),
    );
  }

  drawRest(sounds) {
    const flags = sounds.reduce((sum, sound) => sum + sound.flagged, 0);
    const more = button(
      `${sounds.length} more sounds, ${flags} flagged`,
      () => ((this.showsAll = true), this.desk.show()),
      { class: "link" },
    );
    return element("div", { class: "actions rest" }, more, this.drawDecisions(sounds, "these"));
  }

  // Those that the last click for a whole sound decided, and that have not been changed since.
  undoable({ sound, instances }) {
    const { decision, positions = [] } = this.decidedTogether.get(sound) ?? {};
    return instances.filter((instance) => instance.decision === decision && positions.includes(instance.position));
  }

  // Words that were decided one by one keep their decisions, also through Undo.
  drawDecisions(sounds, which) {
    const decide = (decision, instancesOf) => {
      const flags = sounds.map((sound) => ({
        sound: sound.sound,
        positions: instancesOf(sound).map(({ position }) => position),
      }));
      for (const { sound, positions } of flags) this.decidedTogether.set(sound, decision && { decision, positions });
      this.desk.act({ type: "Decide", text_stamp: this.desk.lesson.text_stamp, decision, flags });
      const next =
        decision &&
        this.foremost.find((sound) => !sounds.some((done) => done.sound === sound.sound) && undecided(sound).length);
      if (next) this.desk.chooseSound(next);
    };
    const undoable = (sound) => this.undoable(sound);
    if (!sounds.some((sound) => undecided(sound).length))
      return sounds.some((sound) => undoable(sound).length) && button("Undo", () => decide(null, undoable));
    const some = sounds.some((sound) => undecided(sound).length < sound.instances.length) ? "the rest" : which;
    return [
      button(`Confirm ${some}`, () => decide("confirmed", undecided), { class: "confirm" }),
      button(`Dismiss ${some}`, () => decide("dismissed", undecided)),
    ];
  }
}
