// What the curves are against, and how the speakers are made comparable.
import { button, checkbox, dropdown, element, redraw } from "../dom.js";

export class Comparing {
  constructor(desk) {
    this.desk = desk;
    this.method = element("span", { class: "controls" });
    this.summary = element("summary");
    this.natives = element("div", { class: "controls" });
    this.references = element("details", {}, this.summary, this.natives);
    this.node = element("div", { class: "controls comparing" }, this.method, this.references);
  }

  // Until the server has answered, the controls show what was asked for.
  async change(changes) {
    const asked = (this.asked = { ...(this.asked ?? this.desk.lesson.comparing.now), ...changes });
    await this.desk.act({ type: "Compare", ...asked });
    if (this.asked !== asked) return;
    this.asked = this.method.drawn = this.natives.drawn = null;
    this.show();
  }

  show() {
    const { recording, comparing } = this.desk.lesson;
    const { features, stream, references } = this.asked ?? comparing.now;
    const labelled = (label, ...rest) => element("label", {}, label, dropdown(label, ...rest));
    this.method.hidden = !comparing.features.length;
    redraw(this.method, [recording, comparing.features, features, stream], () => [
      labelled("Features", comparing.features, features, (value) => this.change({ features: value, stream: null })),
      labelled(
        "Stream",
        comparing.streams.map((name) => [name, name]),
        stream,
        (value) => this.change({ stream: value }),
      ),
    ]);
    this.references.hidden = !comparing.natives.length;
    this.summary.textContent = references.length
      ? `Native speakers: ${references.length} of ${comparing.natives.length}`
      : "Native speakers: none";
    const tick = (id, on) => {
      const others = (this.asked ?? comparing.now).references.filter((other) => other !== id);
      this.change({ references: on ? [...others, id] : others });
    };
    redraw(this.natives, [recording, comparing, references], () => [
      comparing.natives.map(([id, name]) => checkbox(name, references.includes(id), (on) => tick(id, on))),
      comparing.sets.map(([members, name]) =>
        button(`The whole set ${name}`, () => this.change({ references: members }), { class: "link" }),
      ),
      button("The built-in models", () => this.change({ references: [] }), { class: "link" }),
    ]);
  }
}
