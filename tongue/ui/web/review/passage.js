// The text, with a button for each word, and the key to its marks.
import { button, element, redraw } from "../dom.js";

export class Passage {
  constructor(desk) {
    this.desk = desk;
    this.node = element("section", { "aria-label": "The text" });
  }

  show() {
    const { words, verdicts } = this.desk.lesson;
    const wordButton = ({ position, text, verdict, comment, sentence, doubtful }) => [
      position > 0 && sentence !== words[position - 1].sentence && "/ ",
      button(text, () => this.desk.choose({ position }), {
        class: `word ${verdict}${comment ? " commented" : ""}${doubtful ? " doubtful" : ""}`,
        title: verdicts[verdict],
        "aria-label": text,
        "data-position": position,
      }),
      " ",
    ];
    const marks = Object.entries(verdicts).filter(
      ([verdict]) => verdict !== "ok" && words.some((word) => word.verdict === verdict),
    );
    const key = marks.map(([verdict, meaning]) => element("span", { class: `word ${verdict}` }, meaning));
    if (words.some((word) => word.doubtful)) key.push(element("span", { class: "word doubtful" }, "doubtful place"));
    const shape = words.map((word) => [word.text, word.verdict, Boolean(word.comment), word.sentence, word.doubtful]);
    redraw(this.node, shape, () => [
      element("div", { class: "passage" }, words.map(wordButton)),
      element("div", { class: "key" }, key.length > 0 && "Key:", key),
    ]);
    this.node.hidden = !words.length;
  }
}
