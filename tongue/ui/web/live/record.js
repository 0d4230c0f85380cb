// The recorder: the live picture beside the sentence to read, and the buttons that make a take.
import { button, element, problemNotice, redraw, setText } from "../dom.js";
import { Devices } from "./devices.js";
import { mountLive } from "./mounting.js";
import { Prompter } from "./prompter.js";
import { Reading } from "./reading.js";
import { Scope } from "./scope.js";

const ASK_EVERY = 2000; // ms between questions to the page, while the recorder waits for something from it
const TURNS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }; // the keys of a presenter's remote control

class Recorder {
  // The state is idle, recording or analysing. `take` is the latest: whose it is, and of which lesson and text.
  // `contents` are the sentences and verdicts on show.
  constructor() {
    Object.assign(this, { state: "idle", take: null, contents: {}, listening: new AbortController() });
    this.reading = new Reading(() => this.chosen());
    this.devices = new Devices("record", (news) => this.receive(news));
    this.scope = new Scope((order) =>
      this.devices.send({ ...order, student: this.reading.reader && this.reading.student }),
    );
    this.prompter = new Prompter((index) => this.record(index, true));
    [this.offer, this.status] = [element("div"), element("div")];
    this.controls = element("div", { class: "controls" });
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
      this.reading.node,
      this.offer,
      this.devices.node,
      element("div", { class: "live-columns" }, this.scope.node, desk),
    );
    for (const type of ["keydown", "keyup"])
      addEventListener(type, (event) => this.press(event), { signal: this.listening.signal });
    this.timers = [setInterval(() => this.showClock(), 250), setInterval(() => this.askPage(), ASK_EVERY)];
  }

  load(data) {
    const { opened } = data;
    const hasChanged = String(opened?.verdicts) !== String(this.data?.opened?.verdicts);
    if (hasChanged && opened && opened.lesson === this.contents.lesson && this.state === "idle") this.display(opened);
    this.data = data;
    this.devices.load(data);
    this.reading.load(data);
    if (this.take?.isInterrupted && !data.underWay.includes(this.take.reader.id)) this.carryOn();
    this.show();
  }

  close() {
    this.listening.abort();
    this.timers.forEach(clearInterval);
    this.devices.turnOff();
  }

  chosen() {
    if (this.state === "idle") this.outcome = null;
    this.show();
    this.askPage();
  }

  // The page puts the lesson in its address, and answers with what is now in the store.
  askPage(isDue = false) {
    const { data, reading, state, take } = this;
    const isBehind = data.asked !== String(reading.lesson ?? "");
    const isWaiting = state === "idle" && (take?.isInterrupted || data.underWay.length > 0);
    if (isDue || isBehind || isWaiting) this.tellPage("shown", { lesson: reading.lesson, at: Date.now() });
  }

  get isTakeOnShow() {
    const { take, reading } = this;
    return take.reader === reading.reader && take.lesson === reading.lesson && take.title === reading.text.title;
  }

  // An interrupted take has been dealt with. If it made a lesson, the next take adds to that.
  carryOn() {
    const { take, reading, data } = this;
    take.isInterrupted = false;
    const lesson = take.lesson ?? reading.ownLessons.find(({ id }) => !take.earlier.includes(id))?.id;
    this.outcome = null;
    if (!this.isTakeOnShow || !lesson) return;
    this.outcome = { note: `${take.reader.name}’s take was interrupted. Record carries on with the same lesson.` };
    [reading.lesson, this.contents] = [lesson, {}];
    if (data.opened?.lesson !== lesson) this.askPage();
  }

  record(index, isOneSentence) {
    if (!this.canRecord) return;
    const { reader, student, lesson, text, accent, ownLessons } = this.reading;
    this.take = {
      reader,
      lesson,
      title: text.title,
      sentences: this.contents.sentences,
      earlier: ownLessons.map(({ id }) => id),
    };
    this.devices.send({ type: "Record", student, lesson, text: text.text, accent, palate: this.scope.palate });
    this.prompter.change({ index });
    this.change({ state: "recording", began: performance.now(), isOneSentence, isDiscarding: false, outcome: null });
    this.controls.querySelector(".primary").focus();
  }

  stop() {
    this.devices.send({ type: "Stop" });
    this.change({ state: "analysing" });
  }

  discard() {
    this.devices.send({ type: "Discard" });
    this.change({ state: "idle", outcome: { note: `${this.take.reader.name}’s take has been discarded.` } });
    this.askPage(true);
  }

  turn(by) {
    this.prompter.change({ index: this.prompter.index + by });
    this.change({ isOneSentence: false });
  }

  // During a take the space bar does the next thing, whatever was clicked last.
  press(event) {
    if (this.state !== "recording") return;
    const isSpace = event.key === " ";
    const by = !event.target.closest("input, select") && TURNS[event.key];
    if (!isSpace && !by) return;
    event.preventDefault();
    if (event.repeat) return;
    if (isSpace && event.type === "keyup") this.controls.querySelector(".primary").click();
    if (by && event.type === "keydown") this.turn(by);
  }

  receive(news) {
    if (news.type === "frame") return this.scope.add(news);
    if (news.type === "stalled") this.scope.stall(news.causes.includes("noFrames"));
    if (news.type === "named") this.reading.identify(news);
    if (news.type === "stored") this.stored(news);
    if (news.type === "unstored" || news.type === "refused") this.failed(news);
    if (news.type === "off") this.interrupted();
    this.show();
  }

  stored({ lesson, name, verdicts, problems }) {
    if (this.isTakeOnShow) {
      this.reading.lesson = lesson;
      this.display({ lesson, sentences: this.take.sentences, verdicts });
    }
    Object.assign(this, { state: "idle", outcome: { note: `${name}’s take has been stored.`, problem: problems[0] } });
    this.askPage(true);
  }

  failed({ order, reason }) {
    const isOfTake = order !== "KeepPalate";
    this.outcome = { problem: isOfTake ? `${this.take.reader.name}’s take is not in a lesson. ${reason}` : reason };
    if (isOfTake) this.state = "idle";
    this.askPage(true);
  }

  interrupted() {
    this.scope.reset();
    if (this.state === "idle") return;
    [this.state, this.take.isInterrupted] = ["idle", true];
  }

  change(values) {
    Object.assign(this, values).show();
  }

  display(contents) {
    const { sentences, verdicts } = contents;
    const index = String(sentences) === String(this.contents.sentences) && verdicts.length ? this.prompter.index : 0;
    this.contents = contents;
    this.prompter.change({ sentences, verdicts, index });
    this.prompter.goToUnread();
  }

  // A stored lesson's contents come from the page, a moment after it is chosen.
  followChoice() {
    const { lesson, reader, text } = this.reading;
    const { contents, data } = this;
    const isOnShow =
      contents.lesson === lesson && (lesson || (contents.reader === reader && contents.text === text.text));
    if (isOnShow || this.state === "recording") return;
    if (lesson === null) this.display({ lesson, reader, ...text, verdicts: [] });
    else if (data.opened?.lesson === lesson) this.display(data.opened);
  }

  // Why a take cannot be started, if it cannot.
  get obstacle() {
    const { devices, reading, take, data } = this;
    const { reader } = reading;
    if (reader && ((take?.isInterrupted && take.reader === reader) || data.underWay.includes(reader.id)))
      return `A take of ${reader.name} is still being recorded or stored. You can carry on when it is done.`;
    if (devices.state !== "on") return "Turn on the devices to record.";
    if (!reader) return "Choose who is reading.";
    if (!devices.isFlowing) return "Waiting for the devices.";
    return this.contents.lesson !== reading.lesson && "Opening the lesson…";
  }

  get canRecord() {
    return this.state === "idle" && !this.obstacle;
  }

  show() {
    this.followChoice();
    const { state, outcome, prompter, devices, reading, canRecord, isOneSentence, isDiscarding } = this;
    reading.show(state === "recording");
    this.scope.belongTo(reading.reader);
    prompter.change({ canRecord });
    devices.lock(state !== "idle");
    const place = [prompter.index, prompter.isAtEnd, isOneSentence];
    redraw(this.controls, [state, canRecord, reading.reader, place, isDiscarding], () =>
      state === "recording" ? this.buttonsOfTake() : this.buttonsBetweenTakes(),
    );
    const notes = {
      idle: [outcome?.note, this.obstacle],
      recording: [isDiscarding && `Discard all of ${this.take.reader.name}’s take? It is still being recorded.`],
      analysing: [`Analysing ${this.take?.reader.name}’s take…`],
    }[state];
    redraw(this.status, [notes, outcome], () => [
      notes.map((note) => note && element("p", { role: "status" }, note)),
      problemNotice("Problem", outcome?.problem),
    ]);
    this.showOffer();
    this.node.dataset.state = state;
    this.showClock();
  }

  // After a reload or a crash, the reading that was cut short is one click away.
  showOffer() {
    const { data, reading } = this;
    const reader = data.unfinished && reading.readerOf(data.unfinished);
    const isTheirs = reader && (!reading.reader || reading.reader.id === reader.id);
    const isOffered = isTheirs && this.state === "idle" && reading.lesson === null;
    const carryOn = () => {
      reading.open(data.unfinished);
      this.chosen();
    };
    redraw(this.offer, [isOffered, reader, data.unfinished], () =>
      isOffered
        ? element(
            "div",
            { class: "notice controls" },
            `${reader.name}’s last reading stopped before the end of the text.`,
            button("Carry on with it", carryOn),
          )
        : [],
    );
  }

  previousButton() {
    return button("Previous", () => this.turn(-1), { disabled: this.prompter.index === 0 || null });
  }

  nextButton(attributes) {
    return button("Next sentence", () => this.turn(1), { disabled: this.prompter.isAtEnd || null, ...attributes });
  }

  buttonsBetweenTakes() {
    const label = `● Record ${this.reading.reader?.name ?? ""}`;
    const record = () => this.record(this.prompter.index, false);
    const attributes = { class: "primary", disabled: !this.canRecord || null };
    return [button(label, record, attributes), this.previousButton(), this.nextButton()];
  }

  // The first button is the next thing to do, so that the space bar takes a reader through the whole text.
  buttonsOfTake() {
    const ask = (isDiscarding) => () => this.change({ isDiscarding });
    if (this.isDiscarding) {
      const goOn = button("Go on recording", ask(false), { class: "primary" });
      return [goOn, button("Yes, discard", () => this.discard()), this.clock];
    }
    const stop = (attributes) => button("■ Stop", () => this.stop(), attributes);
    const next = (attributes) => this.nextButton(attributes);
    const [first, second] = this.prompter.isAtEnd || this.isOneSentence ? [stop, next] : [next, stop];
    return [first({ class: "primary" }), this.previousButton(), second(), button("Discard", ask(true)), this.clock];
  }

  showClock() {
    if (this.state !== "recording") return;
    const seconds = Math.floor((performance.now() - this.began) / 1000);
    const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    setText(this.clock, `${this.devices.isFlowing ? "Recording" : "Held up:"} ${this.take.reader.name} ${time}`);
  }
}

export default (component) => mountLive(component, Recorder);
