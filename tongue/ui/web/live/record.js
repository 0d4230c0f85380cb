// The recorder: the live picture beside the sentence to read, and the buttons that make a take.
import { button, element, problemNotice, redraw, setText } from "../dom.js";
import { Devices } from "./devices.js";
import { mountLive } from "./mounting.js";
import { Prompter } from "./prompter.js";
import { Scope } from "./scope.js";

const LINGER = 200; // ms recorded after Stop, so that the last word is whole
const KEPT = "What was recorded until then is being stored: load this page again to see it.";

class Recorder {
  // The state is idle, recording or analysing.
  constructor() {
    Object.assign(this, { state: "idle", listening: new AbortController() });
    this.devices = new Devices("record", (news) => this.receive(news));
    this.scope = new Scope(() => this.devices.send({ type: "Search" }));
    this.prompter = new Prompter((index) => this.record(index, true));
    this.controls = element("div", { class: "controls" });
    this.status = element("div");
    this.clock = element("span", { class: "live-clock" });
    const desk = element(
      "div",
      { class: "live-main" },
      this.prompter.current,
      this.controls,
      this.status,
      this.prompter.list,
    );
    this.node = element(
      "div",
      { class: "live player" },
      this.devices.node,
      element("div", { class: "live-columns" }, this.scope.node, desk),
    );
    addEventListener("keydown", (event) => this.press(event), { signal: this.listening.signal });
    this.ticking = setInterval(() => this.showClock(), 250);
  }

  load(data) {
    const isOtherReading = JSON.stringify(data.reading) !== JSON.stringify(this.data?.reading);
    const isOtherLesson = data.lesson !== this.data?.lesson && data.lesson !== this.lesson;
    if (data.reading.name !== this.data?.reading.name && this.data?.reading.name) this.scope.palate = [];
    this.data = data;
    this.devices.load(data);
    if (isOtherReading || isOtherLesson) {
      this.stop();
      Object.assign(this, { lesson: data.lesson, outcome: null, isTakeOfThisLesson: false });
      this.prompter.change({ sentences: data.sentences, verdicts: data.verdicts, index: 0 });
      this.prompter.goToUnread();
    }
    this.show();
  }

  close() {
    this.listening.abort();
    clearInterval(this.ticking);
    this.devices.turnOff();
  }

  record(index, isOneSentence) {
    this.prompter.change({ index });
    this.devices.send({ type: "Record", ...this.data.reading, lesson: this.lesson, palate: this.scope.palate });
    this.change({
      state: "recording",
      began: performance.now(),
      isOneSentence,
      isTakeOfThisLesson: true,
      outcome: null,
    });
    this.controls.querySelector(".primary").focus();
  }

  stop() {
    if (this.state !== "recording") return;
    setTimeout(() => this.devices.send({ type: "Stop" }), LINGER);
    this.change({ state: "analysing" });
  }

  discard() {
    this.devices.send({ type: "Discard" });
    this.change({ state: "idle" });
  }

  turn(by) {
    this.prompter.change({ index: this.prompter.index + by });
    this.change({ isOneSentence: false });
  }

  // The keys of a presenter's remote control turn the sentences too.
  press(event) {
    const by = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
    if (!by || this.state !== "recording" || event.target.closest("input, select, textarea")) return;
    event.preventDefault();
    this.turn(by);
  }

  receive(news) {
    if (news.type === "frame") return this.scope.add(news);
    if (news.type === "stored") return this.stored(news);
    if (news.type === "unstored") this.tellPage("unstored", Date.now());
    if (news.type === "off") this.scope.reset();
    const interrupted = news.type === "off" && this.state !== "idle" && { note: KEPT };
    this.change({ state: "idle", outcome: news.reason ? { problem: news.reason } : interrupted || this.outcome });
  }

  stored({ lesson, verdicts, problems }) {
    if (this.isTakeOfThisLesson) {
      this.lesson = lesson;
      this.prompter.change({ verdicts });
      this.prompter.goToUnread();
      this.tellPage("stored", lesson);
    }
    const isUnheard = verdicts.every((verdict) => verdict === "missing");
    const problem = problems[0] ?? (isUnheard && "No word of the text was heard in the take. Check the microphone.");
    this.change({ state: "idle", outcome: { note: "The take has been stored.", problem } });
  }

  change(values) {
    Object.assign(this, values).show();
  }

  show() {
    const { state, outcome, prompter, devices, isOneSentence } = this;
    const lacking =
      devices.state !== "on" ? "Turn on the devices to record." : !this.data.reading.name && "Choose who is reading.";
    const canRecord = state === "idle" && !lacking;
    prompter.change({ canRecord });
    devices.lock(state !== "idle");
    redraw(this.controls, [state, canRecord, prompter.index, prompter.isAtEnd, isOneSentence], () =>
      this.buttons(canRecord),
    );
    const note = state === "analysing" ? "Analysing the take…" : (outcome?.note ?? lacking);
    redraw(this.status, [note, outcome], () => [
      note && element("p", { role: "status" }, note),
      problemNotice("Problem", outcome?.problem),
    ]);
    this.node.dataset.state = state;
    this.showClock();
  }

  // The first button is the next thing to do, so that the space bar takes a reader through the whole text.
  buttons(canRecord) {
    const { prompter } = this;
    const previous = button("Previous", () => this.turn(-1), { disabled: prompter.index === 0 || null });
    const next = (attributes) =>
      button("Next sentence", () => this.turn(1), { disabled: prompter.isAtEnd || null, ...attributes });
    if (this.state !== "recording") {
      return [
        button("● Record", () => this.record(prompter.index, false), {
          class: "primary",
          disabled: !canRecord || null,
        }),
        previous,
        next(),
      ];
    }
    const stop = (attributes) => button("■ Stop", () => this.stop(), attributes);
    const isLast = prompter.isAtEnd || this.isOneSentence;
    const [first, second] = isLast ? [stop, next] : [next, stop];
    return [first({ class: "primary" }), previous, second(), button("Discard", () => this.discard()), this.clock];
  }

  showClock() {
    const seconds = Math.floor((performance.now() - this.began) / 1000);
    if (this.state === "recording")
      setText(this.clock, `Recording ${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
  }
}

export default (component) => mountLive(component, Recorder);
