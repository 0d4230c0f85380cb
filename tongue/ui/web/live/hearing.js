// A round of "Which did you hear?". Each answer is marked at once, and all are sent to the server at the end.
import { button, element, redraw } from "../dom.js";
import { mountLive } from "./mounting.js";

class Hearing {
  audio = element("audio");
  body = element("div", { class: "live-hearing" });
  node = element("div", { class: "live player" }, this.body, this.audio);

  load(data) {
    if (data.round !== this.data?.round) Object.assign(this, { index: 0, chosen: [], hasPlayed: false });
    this.data = data;
    this.show();
  }

  close() {
    this.audio.pause();
  }

  play() {
    this.audio.src = `data:audio/wav;base64,${this.data.questions[this.index].audio}`;
    this.audio.play().catch(() => {}); // it is interrupted if Play is pressed again
    this.hasPlayed = true;
    this.show();
  }

  choose(word) {
    this.chosen[this.index] = word;
    this.show();
  }

  next() {
    this.index += 1;
    this.play();
  }

  show() {
    const { round, questions, phrases } = this.data;
    const { word, choices } = questions[this.index];
    const chosen = this.chosen[this.index];
    const isRight = chosen === word;
    const finish = () => this.tellPage("answered", { round, chosen: this.chosen });
    const choice = (text) =>
      button(text, () => this.choose(text), { lang: "en", disabled: !this.hasPlayed || Boolean(chosen) || null });
    redraw(this.body, [round, phrases, this.index, chosen, this.hasPlayed], () => [
      element("p", { class: "advice" }, `${phrases.ask} ${this.index + 1}/${questions.length}`),
      button(`▶ ${phrases.play}`, () => this.play(), { class: chosen ? null : "primary", "data-repeats": "" }),
      element("div", { class: "live-choices" }, choices.map(choice)),
      chosen &&
        element(
          "div",
          { class: `notice ${isRight ? "success" : "error"}`, role: "status" },
          isRight ? `✓ ${phrases.right}` : `▲ ${phrases.wrong.replace("{word}", word)}`,
        ),
      chosen &&
        (this.index + 1 < questions.length
          ? button(phrases.next, () => this.next(), { class: "primary" })
          : button(phrases.finish, finish, { class: "primary" })),
    ]);
  }
}

export default (component) => mountLive(component, Hearing);
