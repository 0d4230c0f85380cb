// The text: one sentence in large letters, and all of them below with their verdicts and a way to take each again.
import { button, clamp, element, redraw } from "../dom.js";

const KEY = [
  ["different", "sounded wrong"],
  ["unclear", "unclear"],
  ["missing", "not heard"],
];

export class Prompter {
  // `retake` is given a sentence's index.
  constructor(retake) {
    Object.assign(this, { retake, index: 0, sentences: [], verdicts: [], canRecord: false });
    this.current = element("div", { class: "live-sentence" });
    this.list = element("div", { class: "live-sentences" });
  }

  get isAtEnd() {
    return this.index === this.sentences.length - 1;
  }

  change(values) {
    Object.assign(this, values);
    this.index = clamp(this.index, 0, this.sentences.length - 1);
    const { index, sentences, verdicts, canRecord } = this;
    redraw(this.current, [index, sentences], () => [
      element("p", { class: "quiet" }, `Sentence ${index + 1} of ${sentences.length}`),
      element("p", { class: "large", "aria-live": "polite" }, sentences[index].flat().join("")),
    ]);
    redraw(this.list, [index, sentences, verdicts, canRecord], () => [
      element(
        "ol",
        {},
        sentences.map((_, i) => this.row(i)),
      ),
      verdicts.length > 0 &&
        element(
          "div",
          { class: "key" },
          KEY.map(([verdict, meaning]) =>
            element("span", {}, element("span", { class: `word ${verdict}` }, "word"), ` ${meaning}`),
          ),
        ),
    ]);
  }

  verdictsOf(index) {
    const first = this.sentences.slice(0, index).flat().length;
    return this.verdicts.slice(first, first + this.sentences[index].length);
  }

  isRead(index) {
    return this.verdictsOf(index).some((verdict) => verdict !== "missing");
  }

  goToUnread() {
    const unread = this.sentences.findIndex((_, index) => !this.isRead(index));
    this.change({ index: unread < 0 ? this.index : unread });
  }

  row(index) {
    const verdicts = this.isRead(index) ? this.verdictsOf(index) : [];
    const words = this.sentences[index].map(([word, after], i) => [
      element("span", { class: `word ${verdicts[i] ?? ""}` }, word),
      after,
    ]);
    const action = verdicts.length ? "Retake" : "Record";
    const take = button(action, () => this.retake(index), {
      "aria-label": `${action} sentence ${index + 1}`,
      disabled: !this.canRecord || null,
    });
    return element(
      "li",
      { "aria-current": index === this.index && "true" },
      element("div", {}, element("span", {}, words), take),
    );
  }
}
