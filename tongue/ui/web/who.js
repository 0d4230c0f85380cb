// The table of who is who. Its controls are made once and then only updated, so that an answer from the server never
// takes away what is being typed. All the corrections are sent each time, so none can be lost between two runs.
import { button, decoded, element, redraw } from "./dom.js";

const ROLES = [
  ["learner", "Learner"],
  ["native", "Native speaker"],
];
const OF_THE_SPEAKER = ["role", "first_language", "accent"];
const OF_THE_OCCASION = ["speaker", "recorded_on", "text"];
const HEADINGS = ["Use", "File", "Speaker", "Role", "Date", "Text and lesson"];

export default function ({ data, parentElement, setStateValue }) {
  const shown = decoded(data);
  const table = (parentElement.table ??= new Table(parentElement, shown.corrections));
  table.send = () =>
    setStateValue(
      "corrections",
      [...table.corrections].map(([name, said]) => [name, { ...said }]),
    );
  table.show(shown);
}

class Table {
  lines = new Map();

  constructor(parent, corrections) {
    this.corrections = new Map(corrections);
    this.names = element("datalist", { id: "who-names" });
    this.all = new Controls("all the files", (field, value) => this.correct(this.ticked(), field, value));
    this.allLine = element(
      "tr",
      { class: "all" },
      element("td", {}, this.all.use),
      element("td", {}, "Change them all:"),
      this.all.cells(),
    );
    this.all.use.onchange = () => this.correct(this.usable(), "use", this.all.use.checked);
    const headings = element(
      "tr",
      {},
      HEADINGS.map((heading) => element("th", { scope: "col" }, heading)),
    );
    this.node = element("table", { "aria-label": "Who is who" }, element("thead", {}, headings, this.allLine));
    parent.append(element("div", { class: "who" }, this.node, this.names));
  }

  usable = () => this.data.rows.filter((row) => !row.problem);
  ticked = () => this.usable().filter((row) => this.said(row).use !== false);
  said = (row) => this.corrections.get(row.name) ?? {};
  valueOf = (row, field) => this.said(row)[field] ?? row.values[field] ?? "";

  // `value` may be a function of the row. Null goes back to what Tongue works out.
  correct(rows, field, value) {
    for (const row of rows) {
      const said = { ...this.said(row), [field]: typeof value === "function" ? value(row) : value };
      if (OF_THE_OCCASION.includes(field) || field === "placing") (delete said.lesson, delete said.joins);
      const { placing, ...others } = said;
      const given = Object.entries({ ...others, ...placing }).filter(([, value]) => value !== null);
      this.corrections.set(row.name, Object.fromEntries(given));
    }
    this.send();
    this.show(this.data);
  }

  change(row, field, value) {
    const speaker = this.valueOf(row, "speaker");
    const shared = OF_THE_SPEAKER.includes(field) && speaker;
    this.correct(
      shared ? this.usable().filter((other) => this.valueOf(other, "speaker") === speaker) : [row],
      field,
      value,
    );
  }

  // One answer serves every row that has the same question.
  answer(question, label) {
    const asked = (row) => row.questions.find((other) => other.sentence === question.sentence);
    this.correct(this.usable().filter(asked), question.about, (row) => asked(row).answers[label]);
  }

  show(data) {
    this.data = data;
    redraw(this.names, data.names, () => data.names.map((name) => element("option", { value: name })));
    this.allLine.hidden = this.usable().length < 2;
    this.all.showBlank(
      data.texts,
      this.ticked().length > 0,
      this.usable().some((row) => row.needs_rate),
    );

    const kinds = [
      ...data.lists.map((list) => [list, ListLine]),
      ...data.rows.map((row) => [row, row.problem ? ProblemLine : FileLine]),
    ];
    const before = this.lines;
    this.lines = new Map(
      kinds.map(([{ name }, Kind]) => [
        name,
        before.get(name) instanceof Kind ? before.get(name) : new Kind(this, name),
      ]),
    );
    for (const [name, line] of before) if (this.lines.get(name) !== line) line.node.remove();
    let previous = this.node.tHead;
    for (const [row] of kinds) {
      const line = this.lines.get(row.name);
      line.show(row);
      if (previous.nextSibling !== line.node) previous.after(line.node);
      previous = line.node;
    }
  }
}

// The controls of one file, or of all of them.
class Controls {
  constructor(of, change) {
    const control = (tag, field, label, attributes, parse = (value) => value || null) =>
      element(tag, {
        ...attributes,
        "aria-label": `${label} ${of}`,
        oninput: (event) => (event.target.typing = tag === "input"),
        onblur: (event) => (event.target.typing = false),
        onchange: (event) => event.target.validity.valid && change(field, parse(event.target.value.trim())),
      });
    this.use = element("input", {
      type: "checkbox",
      "aria-label": `Use ${of}`,
      onchange: () => change("use", this.use.checked),
    });
    this.speaker = control("input", "speaker", "Speaker of", {
      list: "who-names",
      maxlength: 200,
      placeholder: "Name",
      autocomplete: "off",
    });
    this.first_language = control(
      "input",
      "first_language",
      "First language of",
      { maxlength: 200, placeholder: "First language" },
      String,
    );
    this.role = control("select", "role", "Role of", {});
    this.accent = control("input", "accent", "Accent of", { maxlength: 60, placeholder: "Accent" }, String);
    this.recorded_on = control("input", "recorded_on", "Date of", {
      type: "date",
      min: "1970-01-01",
      max: "2999-12-31",
    });
    this.rate = control(
      "input",
      "rate",
      "Frames a second of",
      { type: "number", min: 1, max: 2000, step: "any", placeholder: "Frames a second" },
      (value) => Number(value) || null,
    );
    this.text = control("select", "text", "Text of", {}, (value) => this.text.value || null);
    this.placing = control("select", "placing", "Lesson of", {}, JSON.parse);
  }

  cells() {
    const pairs = [
      [this.speaker, this.first_language],
      [this.role, this.accent],
      [this.recorded_on, this.rate],
      [this.text, this.placing],
    ];
    return pairs.map((pair) => element("td", {}, element("div", { class: "pair" }, pair)));
  }

  showBlank(texts, ticked, needsRate) {
    this.use.checked = ticked;
    offer(this.role, [["", ""], ...ROLES], "");
    offer(this.text, [["", "As chosen above"], ...texts.map((title) => [title, title])], this.text.value);
    this.accent.hidden = this.placing.hidden = true;
    this.rate.hidden = !needsRate;
  }
}

class FileLine {
  constructor(table, name) {
    this.table = table;
    this.controls = new Controls(name, (field, value) => table.change(this.row, field, value));
    this.contents = element("div", { class: "quiet" });
    this.notes = element("td", { colspan: HEADINGS.length - 2 });
    const use = element("td", { rowspan: 2 }, this.controls.use);
    const file = element("th", { scope: "row", rowspan: 2 }, name, this.contents);
    this.node = element(
      "tbody",
      {},
      element("tr", {}, use, file, this.controls.cells()),
      element("tr", {}, this.notes),
    );
  }

  show(row) {
    const { table, controls } = this;
    const value = (field) => table.valueOf(row, field);
    const used = table.said(row).use !== false;
    this.row = row;
    this.contents.textContent = row.contents;
    this.node.className = !used ? "unused" : row.questions.length ? "asking" : "";
    controls.use.checked = used;
    for (const field of ["speaker", "first_language", "accent", "recorded_on", "rate"]) {
      if (!controls[field].typing) controls[field].value = value(field);
    }
    offer(controls.role, value("role") ? ROLES : [["", "Choose…"], ...ROLES], value("role"));
    offer(controls.text, [["", "As chosen above"], ...table.data.texts.map((title) => [title, title])], value("text"));
    offer(
      controls.placing,
      row.lessons.map(([placing, label]) => [JSON.stringify(placing), label]),
      JSON.stringify(row.lesson),
    );
    controls.first_language.hidden = !row.is_new;
    controls.accent.hidden = value("role") !== "native";
    controls.rate.hidden = !row.needs_rate;
    controls.placing.hidden = !row.lessons.length;
    const remarks = row.is_new || !used ? row.remarks : ["Already in the class.", ...row.remarks];
    redraw(this.notes, [row.questions, remarks], () => [
      row.questions.map((question) => this.asking(question)),
      remarks.length > 0 && element("div", { class: "quiet" }, remarks.join(" ")),
    ]);
  }

  asking(question) {
    const answers = Object.keys(question.answers).map((label) =>
      button(label, () => this.table.answer(question, label)),
    );
    return element("div", { class: "question" }, element("span", {}, question.sentence), answers);
  }
}

class ProblemLine {
  constructor(_table, name) {
    this.note = element("td", { colspan: HEADINGS.length - 2 });
    this.node = element(
      "tbody",
      {},
      element("tr", {}, element("td"), element("th", { scope: "row" }, name), this.note),
    );
  }

  show(row) {
    this.node.className = row.harmless ? "unused" : "broken";
    this.note.textContent = `Not used: ${row.problem}`;
  }
}

class ListLine extends ProblemLine {
  constructor(table, name) {
    super(table, name);
    const onchange = (event) => table.correct([{ name }], "use", event.target.checked);
    const checked = table.said({ name }).use !== false;
    this.node
      .querySelector("td")
      .append(element("input", { type: "checkbox", checked, "aria-label": `Use ${name}`, onchange }));
  }

  show(list) {
    this.node.className = list.broken ? "broken" : "";
    this.note.textContent = list.note;
  }
}

// `options` are pairs of a value and its label. An open list is not disturbed unless they have changed.
function offer(select, options, chosen) {
  redraw(select, options, () => options.map(([value, label]) => element("option", { value }, label)));
  if (select.value !== chosen) select.value = chosen;
}
