// Who reads what, on the Record page. A name counts as soon as it is typed, with no Enter and no word from the server.
import { dropdown, element, redraw } from "../dom.js";

const tidy = (name) => name.normalize("NFC").trim().split(/\s+/).join(" ");
const isSameName = (one, other) => tidy(one).toLowerCase() === tidy(other).toLowerCase();

export class Reading {
  // `reader` is null, or has a name and, once they are stored, an id. It is the same object for as long as it is the
  // same person. `changed` is called after each choice.
  constructor(changed) {
    Object.assign(this, { changed, reader: null, lesson: null, accent: "any" });
    this.name = element("input", {
      list: "live-names",
      placeholder: "Choose or type a name",
      autocomplete: "off",
      oninput: () => this.typed(),
    });
    this.names = element("datalist", { id: "live-names" });
    this.menus = element("div");
    this.node = element(
      "fieldset",
      { class: "live-reading" },
      element("label", {}, "Who is reading", this.name),
      this.names,
      this.menus,
    );
  }

  load(data) {
    const isFirst = !this.data;
    this.data = data;
    if (isFirst && data.opened) this.open(data.opened.lesson);
    if (String(this.lesson) === data.asked && !data.opened) this.lesson = null; // released or deleted meanwhile
    const stored = data.speakers.find(({ id }) => id === this.reader?.id);
    if (stored && !isSameName(stored.name, this.reader.name)) this.name.value = this.reader.name = stored.name;
  }

  typed() {
    const name = tidy(this.name.value);
    if (this.reader && isSameName(name, this.reader.name)) return;
    const known = this.data.speakers.find((speaker) => isSameName(speaker.name, name));
    this.choose({ reader: name ? { name, ...known } : null, lesson: null });
  }

  // The server has stored a reader who was new.
  identify({ name, student }) {
    if (this.reader?.name === name) this.reader.id = student;
  }

  // Go to a stored lesson, and to its reader.
  open(lesson) {
    const { id, name } = this.readerOf(lesson);
    if (this.reader?.id !== id) [this.reader, this.name.value] = [{ id, name }, name];
    this.lesson = lesson;
  }

  readerOf(lesson) {
    const { student } = this.data.lessons.find(({ id }) => id === lesson);
    return this.data.speakers.find(({ id }) => id === student);
  }

  choose(values) {
    Object.assign(this, values).changed();
  }

  // How an order names the reader.
  get student() {
    return this.reader.id ?? this.reader.name;
  }

  get text() {
    return this.data.texts.find(({ title }) => title === this.title) ?? this.data.texts[0];
  }

  get ownLessons() {
    return this.data.lessons.filter(({ student }) => student === this.reader?.id);
  }

  show(isLocked) {
    const { data, lesson, accent, ownLessons } = this;
    this.node.disabled = isLocked;
    redraw(this.names, data.speakers, () => data.speakers.map(({ name }) => element("option", { value: name })));
    const lessons = new Map([[null, "A new lesson"], ...ownLessons.map(({ id, label }) => [id, label])]);
    if (!lessons.has(lesson)) lessons.set(lesson, "This lesson");
    const titles = data.texts.map(({ title }) => [title, title]);
    const menu = (label, name, options, chosen, disabled) => {
      const box = dropdown(label, options, chosen, (value) => this.choose({ [name]: value }));
      return element("label", {}, label, Object.assign(box, { disabled }));
    };
    redraw(this.menus, [[...lessons], lesson, titles, this.text.title, accent], () => [
      menu("Lesson", "lesson", [...lessons], lesson, false),
      menu("Text of a new lesson", "title", titles, this.text.title, lesson !== null),
      menu("Pronunciations that count as right", "accent", data.accents, accent, lesson !== null),
    ]);
  }
}
