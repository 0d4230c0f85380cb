// The tries of this drill as a row of marks, and the chosen one playing beside the word as it was before.
import { button, element, redraw } from "../dom.js";
import { Playback } from "../playback.js";

const MARKS = { ok: "✓", different: "▲", unclear: "?" };
const WITH_CLIPS = 12; // the latest tries, which are all that can be played

function filled(phrase, values) {
  return phrase.replace(/{(\w+)}/g, (_, name) => values[name]);
}

export class Tries {
  // `changed` is called when a try is chosen, and when playing starts or stops.
  constructor(changed) {
    Object.assign(this, { changed, all: [], chosen: null });
    this.marks = element("div", { class: "live-marks" });
    this.screens = element("div");
    this.node = element("div", {}, this.marks, this.screens);
  }

  begin(phrases, word, before) {
    this.playback?.pause();
    Object.assign(this, { phrases, all: [], chosen: null, befores: new Map(before ? [[word, before]] : []) }).show();
  }

  add(made) {
    made.number = (this.all.at(-1)?.number ?? 0) + 1;
    made.clip.label = `${filled(this.phrases.try, made)}: ${made.word}`;
    if (!this.befores.has(made.word)) this.befores.set(made.word, made.clip);
    this.all.push(made);
    delete this.all.at(-WITH_CLIPS - 1)?.clip;
    this.choose(made);
  }

  remove(made) {
    if (this.befores.get(made.word) === made.clip) this.befores.delete(made.word);
    this.all = this.all.filter((other) => other !== made);
    this.choose(this.all.findLast((other) => other.clip) ?? null);
  }

  choose(made) {
    this.playback?.pause();
    this.chosen = made;
    this.show();
    this.changed();
  }

  show() {
    const { all, chosen, phrases } = this;
    const words = [...new Set(all.map((made) => made.word))];
    const tally = (word) => {
      const own = all.filter((made) => made.word === word);
      const good = own.filter((made) => made.verdict === "ok").length;
      const counts = filled(phrases.tally, { good, all: own.length });
      return element("span", {}, words.length > 1 ? `${word} – ${counts}` : counts);
    };
    const mark = (made) => {
      const label = `${filled(phrases.try, made)}: ${phrases[made.verdict]}`;
      return button(MARKS[made.verdict], () => this.choose(made), {
        class: made.verdict,
        title: label,
        "aria-label": label,
        "aria-pressed": String(made === chosen),
      });
    };
    redraw(
      this.marks,
      [all.map((made) => made.number), chosen?.number],
      () =>
        all.length > 0 && [
          all.filter((made) => made.clip).map(mark),
          words.map(tally),
        ],
    );
    const before = chosen ? this.befores.get(chosen.word) : [...this.befores.values()][0];
    this.showClips([...new Set([before, chosen?.clip])].filter(Boolean));
  }

  showClips(clips) {
    this.playback = new Playback(this.phrases);
    this.screens.replaceChildren(this.playback.node);
    if (!clips.length) return;
    const { playback } = this;
    const [start, phoneStart, phoneEnd, end] = clips[0].moments;
    playback.load(clips, (phoneStart + phoneEnd) / 2);
    playback.screens.forEach((screen, heard) => {
      screen.role = "learner";
      const play = async () => {
        const playing = playback.play(heard, start, end);
        this.changed();
        if (await playing) playback.seek((phoneStart + phoneEnd) / 2);
        this.changed();
      };
      screen.figure.append(
        button(`▶ ${this.phrases.play}`, play, { "aria-label": `${this.phrases.play}: ${screen.clip.label}` }),
      );
      screen.draw();
    });
  }
}
