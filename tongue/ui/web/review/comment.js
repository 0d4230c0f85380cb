// A box whose text is saved as it is typed. A draft stays in the browser until the server has stored it.
import { element } from "../dom.js";

const PAUSE_IN_TYPING = 600;
const drafts = new Map();

export class CommentBox {
  constructor(label, desk) {
    this.desk = desk;
    this.status = element("span", { class: "saved", role: "status" });
    this.box = element("textarea", { rows: 2, placeholder: label, "aria-label": label });
    this.node = element("div", { class: "comment-box" }, this.box, this.status);
    this.box.oninput = () => {
      drafts.set(this.key, { text: this.box.value, sent: false });
      this.status.textContent = "Saving…";
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.save(), PAUSE_IN_TYPING);
    };
    this.box.onblur = () => this.save();
    // A tap on a phone does not always take the focus.
    for (const event of ["pointerdown", "beforeunload"])
      addEventListener(event, () => this.save(), { capture: true, signal: desk.listeners.signal });
  }

  // `key` names the record, and `store` saves a text to that record.
  show(key, stored, store) {
    if (key !== this.key) {
      this.save();
      this.status.textContent = drafts.has(key) ? "Not saved yet" : stored && "Saved";
    }
    const isTyping = key === this.key && document.activeElement === this.box;
    if (!isTyping) this.box.value = drafts.get(key)?.text ?? stored;
    this.box.maxLength = this.desk.lesson.longest_comment;
    Object.assign(this, { key, store });
  }

  async save() {
    const { key } = this;
    const draft = drafts.get(key);
    if (!draft || draft.sent) return;
    draft.sent = true;
    const problem = await this.store(draft.text);
    if (drafts.get(key) !== draft) return;
    if (problem) draft.sent = false;
    else drafts.delete(key);
    if (key === this.key) this.status.textContent = problem ? "Not saved" : "Saved";
  }
}
