// The learner's tokens of two sounds beside a target, and the list of contrasts that opens one.
import { button, checkbox, element, redraw } from "../dom.js";

export class Explanation {
  constructor(desk) {
    Object.assign(this, { desk, showsFrames: false });
    this.node = element("div", { class: "explained" });
    this.contrasts = element("ul", { class: "contrasts", "aria-label": "Contrasts" });
    this.switch = checkbox("Native frames", false, (on) => ((this.showsFrames = on), this.show()));
  }

  // That of the pair that was clicked, or of the open sound while a word with that sound is chosen.
  get chosen() {
    const { focus, lesson } = this.desk;
    if (focus.pair) return lesson.contrasts.flatMap(({ pairs }) => pairs).find(({ name }) => name === focus.pair)?.shown;
    const hasSound = lesson.words[focus.position]?.sounds.some(({ sound }) => sound === focus.sound);
    return focus.peak === null && hasSound && lesson.sounds.find(({ sound }) => sound === focus.sound)?.shown;
  }

  show() {
    const { chosen, desk } = this;
    const { contrasts } = desk.lesson;
    this.switch.hidden = !chosen;
    desk.stage.node.classList.toggle("explaining", Boolean(chosen) && !this.showsFrames);
    // The server has escaped every text in it.
    redraw(this.node, chosen || null, () => chosen && [
      Object.assign(element("div"), { innerHTML: chosen.html }),
      chosen.sentence && element("p", { class: "measured" }, chosen.sentence),
    ]);
    const open = ({ name, position }) => {
      this.showsFrames = this.switch.firstChild.checked = false;
      desk.choose({ position, pair: name });
    };
    const link = (pair) => (pair.shown ? button(pair.name, () => open(pair), { class: "link" }) : pair.name);
    redraw(this.contrasts, contrasts, () =>
      contrasts.map(({ state, opening, pairs }) =>
        element("li", { class: state }, `${opening}: `, pairs.map((pair, i) => [i > 0 && ", ", link(pair)]), "."),
      ),
    );
  }
}
