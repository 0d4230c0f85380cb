// Practice: the word to say, each try's verdict and cue, and with ultrasound the live tongue against its target.
import { button, dropdown, element, problemNotice, redraw } from "../dom.js";
import { Devices } from "./devices.js";
import { mountLive } from "./mounting.js";
import { Scope } from "./scope.js";
import { Tries } from "./tries.js";

const FITTING = 6; // seconds of talk by which the target is placed
const ECHO = 300; // ms for which the room is not listened to after a clip has played
const FITTING_HINT = "Have the student count aloud, so that the target can be fitted to their tongue.";

class Practiser {
  constructor() {
    this.devices = new Devices("practise", (news) => this.receive(news));
    this.scope = new Scope((order) => this.devices.send({ ...order, student: this.data.drill.student }));
    this.tries = new Tries(() => this.change({ notCounted: null }));
    [this.prompt, this.verdict] = [
      element("div", { class: "live-prompt" }),
      element("div", { class: "live-verdict", role: "status" }),
    ];
    [this.controls, this.aiming] = [element("div", { class: "controls" }), element("div", { class: "controls" })];
    this.scope.node.append(this.aiming);
    this.howTo = element("div", { class: "live-how" });
    this.model = element("audio", { onpause: () => this.show(), onerror: () => this.model.pause() });
    const main = element("div", { class: "live-main" }, this.prompt, this.verdict, this.tries.node, this.controls);
    this.node = element(
      "div",
      { class: "live player" },
      this.devices.node,
      element("div", { class: "live-columns" }, this.scope.node, main),
      this.howTo,
      this.model,
    );
  }

  load(data) {
    const isOtherDrill = JSON.stringify(data.drill) !== JSON.stringify(this.data?.drill);
    this.scope.belongTo(data.drill.student);
    this.data = data;
    this.devices.load(data);
    if (!isOtherDrill) return this.show();
    this.ownTargets = data.ownTargets;
    this.tries.begin(data.phrases, data.drill.words[0], data.before);
    this.begin();
  }

  begin() {
    this.devices.send({ type: "Practise", ...this.data.drill });
    clearTimeout(this.fitting);
    this.change({
      word: this.data.drill.words[0],
      isReady: false,
      isFitting: false,
      notCounted: null,
      aim: null,
      problem: null,
      toldListening: null,
    });
  }

  close() {
    this.devices.turnOff();
  }

  receive(news) {
    if (news.type === "frame") return this.scope.add(news);
    if (news.type === "ready") return this.begin();
    if (news.type === "listening") this.isReady = true;
    if (news.type === "notCounted") this.notCounted = news.why;
    if (news.type === "stalled") this.scope.stall(news.causes.includes("noFrames"));
    if (news.type === "refused") this.problem = news.reason;
    if (news.type === "judged" && this.isReady) this.judged(news);
    if (news.type === "counted") this.counted(news.attempt);
    if (news.type === "off") {
      this.scope.reset();
      this.isReady = false;
    }
    this.show();
  }

  judged(made) {
    this.word = made.next;
    this.tries.add((this.uncounted = made));
  }

  counted(attempt) {
    const made = this.uncounted;
    if (!made) return;
    [made.attempt, this.uncounted] = [attempt, null];
    const showsSound = made.word === this.data.drill.words[0] && made.clip.times.length > 0;
    const kept = this.ownTargets.filter(([other], index) => index < 4 || other === this.aim);
    if (made.verdict === "ok" && showsSound) this.ownTargets = [[attempt, made.clip.label], ...kept];
  }

  forget(made) {
    this.devices.send({ type: "Forget", attempt: made.attempt });
    this.ownTargets = this.ownTargets.filter(([attempt]) => attempt !== made.attempt);
    if (this.aim === made.attempt) this.aimAt(null);
    this.tries.remove(made);
  }

  aimAt(attempt) {
    this.devices.send({ type: "Aim", attempt });
    this.change({ aim: attempt });
  }

  fitTarget() {
    this.change({ isFitting: true });
    this.fitting = setTimeout(() => {
      this.devices.send({ type: "Refit", seconds: FITTING });
      this.change({ isFitting: false });
    }, 1000 * FITTING);
  }

  playModel({ audio }) {
    this.model.src = `data:audio/wav;base64,${audio}`;
    this.model.play().catch(() => this.show());
    this.show();
  }

  change(values) {
    Object.assign(this, values).show();
  }

  // A clip that is played must not be taken for a try.
  tellListening() {
    const on = !(this.isPaused || this.isFitting || this.tries.playback.playing || !this.model.paused);
    if (!this.isReady || on === this.toldListening) return;
    clearTimeout(this.resuming);
    this.resuming = setTimeout(() => this.devices.send({ type: "Listen", on }), on ? ECHO : 0);
    this.toldListening = on;
  }

  show() {
    const { word, isReady, isPaused, isFitting, notCounted, problem, aim, ownTargets } = this;
    const { phrases, drill, letters, howTo, models, teacher, wording, name } = this.data;
    const made = this.tries.chosen;
    this.tellListening();
    const [from, to] = letters[drill.words.indexOf(word)] ?? [0, 0];
    const how = howTo[drill.words.indexOf(word)] ?? ""; // which the server has escaped
    if (how !== this.how) this.howTo.innerHTML = this.how = how;
    const instruction = isFitting
      ? FITTING_HINT
      : isReady && !isPaused && this.devices.isHearing
        ? phrases.say
        : phrases.paused;
    const model = models[drill.words.indexOf(word)];
    redraw(this.prompt, [name, word, from, instruction, model?.label], () => [
      name && element("p", { class: "live-name" }, name),
      element(
        "p",
        { class: "live-word", lang: "en" },
        word.slice(0, from),
        element("u", {}, word.slice(from, to)),
        word.slice(to),
      ),
      model && button(`▶ ${model.label}`, () => this.playModel(model), { "data-repeats": "" }),
      element("p", { class: "quiet" }, instruction),
    ]);
    redraw(this.verdict, [drill, made?.number, notCounted, problem], () => {
      if (problem) return problemNotice(wording.problem, problem);
      if (notCounted) return element("div", { class: "notice" }, phrases[notCounted]);
      return made && element("div", { class: `notice ${made.verdict}` }, element("b", {}, made.headline), made.cue);
    });
    redraw(
      this.controls,
      [phrases, isReady, isPaused, made?.attempt],
      () =>
        isReady && [
          button(isPaused ? phrases.resume : phrases.pause, () => this.change({ isPaused: !isPaused })),
          teacher && made?.attempt && button("Do not count this try", () => this.forget(made)),
        ],
    );
    redraw(this.aiming, [aim, ownTargets, isFitting], () => [
      element(
        "label",
        {},
        "Target",
        dropdown("Target", [[null, "The model’s"], ...ownTargets], aim, (attempt) => this.aimAt(attempt)),
      ),
      button("Fit the target", () => this.fitTarget(), { disabled: isFitting || null }),
    ]);
    this.node.dataset.state = isReady ? "listening" : "off";
  }
}

export default (component) => mountLive(component, Practiser);
