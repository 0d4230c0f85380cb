// The review of one lesson. Its parts all show one focus, a word or a peak, which changes without asking the server.
import { decoded, element, problemNotice, redraw } from "../dom.js";
import { Chart } from "./chart.js";
import { CommentBox } from "./comment.js";
import { Comparing } from "./comparing.js";
import { Explanation } from "./explanation.js";
import { Passage } from "./passage.js";
import { Scenes } from "./scenes.js";
import { Server } from "./server.js";
import { Sounds } from "./sounds.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";
import { WordPanel } from "./word.js";

const secondsOutside = ({ start, end }, time) => Math.max(start - time, time - end);

// Seconds: how near the timeline's edge a word may come before the timeline follows it, and half of what is shown of
// any other part of the recording.
const NEAR_THE_EDGE = 0.1;
const AROUND_A_MOMENT = 1.5;

class Desk {
  constructor(server, parent) {
    this.server = server;
    this.listeners = new AbortController();
    this.scenes = new Scenes(this.server);
    this.explanation = new Explanation(this);
    this.stage = new Stage(this);
    this.timeline = new Timeline(this);
    [this.sounds, this.passage, this.word] = [new Sounds(this), new Passage(this), new WordPanel(this)];
    [this.chart, this.comparing] = [new Chart(this), new Comparing(this)];
    this.comment = new CommentBox("Comment on the whole lesson", this);
    this.problem = element("div", { class: "problem", title: "Click to close", onclick: () => this.showProblem(null) });
    this.stretches = element("div", { class: "chips" });
    const side = element(
      "div",
      { class: "side" },
      this.sounds.node,
      this.explanation.contrasts,
      this.stretches,
      this.passage.node,
      this.comment.node,
    );
    const main = element(
      "div",
      { class: "main" },
      this.stage.node,
      this.word.node,
      this.timeline.node,
      this.chart.node,
      this.comparing.node,
    );
    this.node = Object.assign(element("div", { class: "desk" }, this.problem, side, main), { desk: this });
    server.holdClicksOutside(this.node, this.listeners.signal);
    parent.append(this.node);
  }

  close() {
    this.stage.stop();
    this.comment.save();
    this.word.comment.save();
    this.listeners.abort();
  }

  receive(lesson) {
    const before = this.lesson;
    const isNew = ["recording", "text_stamp", "asked_sound"].some((name) => lesson[name] !== before?.[name]);
    this.lesson = lesson;
    this.server.receive(lesson);
    const instances = lesson.sounds.flatMap((sound) => sound.instances);
    this.scenes.receive(
      lesson,
      [...instances, ...lesson.peaks, ...lesson.words].map(({ scene }) => scene),
    );
    const word = lesson.words[this.focus?.position];
    if (isNew) {
      this.node.style.minHeight = "";
      this.choose(lesson.opening, { reveal: false });
    } else if (word && !this.focus.isElsewhere && secondsOutside(word.scene, this.focus.scene.at) > lesson.context) {
      this.choose({ position: word.position }, { reveal: false }); // a retake has put it elsewhere
    } else {
      if (lesson.peaks[this.focus.peak]?.time !== before.peaks[this.focus.peak]?.time) this.focus.peak = null;
      this.show();
    }
  }

  // Every action names its recording, and one on a word names the word, so that neither can land on another.
  async act(action) {
    const problem = await this.server.act({ recording: this.lesson.recording, ...action });
    this.showProblem(problem);
    return problem;
  }

  actOn({ position, text }, action) {
    return this.act({ position, word: text, ...action });
  }

  showProblem(problem) {
    redraw(this.problem, problem ?? null, () => problemNotice("Problem", problem));
  }

  // `position` is a word and `peak` a rank; with neither, `scene` is a stretch of the recording.
  // `pair` names a contrast to explain.
  choose({ position = null, peak = null, sound = this.focus?.sound, scene = null, pair = null }, { reveal = true } = {}) {
    const instance = this.lesson.sounds
      .find((one) => one.sound === sound)
      ?.instances.find((one) => one.position === position);
    this.focus = {
      position,
      peak,
      sound,
      pair,
      scene: scene ?? (this.lesson.peaks[peak] ?? instance ?? this.lesson.words[position]).scene,
    };
    this.stage.stop();
    this.show(true);
    if (reveal) this.stage.playback.node.scrollIntoView({ block: "nearest" });
  }

  // Show any part of the recording. The word stays chosen, so that it can be put there.
  lookAt(at) {
    const scene = { start: at - AROUND_A_MOMENT, end: at + AROUND_A_MOMENT, at };
    this.focus = { ...this.focus, peak: null, scene, selection: null, isElsewhere: true };
    this.stage.stop();
    this.show(true);
  }

  // `selection` is a stretch of the timeline, {start, end}, or null.
  select(selection) {
    this.focus.selection = selection;
    this.show();
    if (selection) this.stage.playAfresh();
  }

  async putWordThere() {
    const { focus } = this;
    const problem = await this.actOn(this.lesson.words[focus.position], { type: "PutWord", ...focus.selection });
    if (!problem && focus === this.focus) this.choose({ position: focus.position }, { reveal: false });
  }

  chooseSound({ sound, instances }) {
    const first = instances.find((instance) => !instance.decision) ?? instances[0];
    this.choose({ ...(first ?? this.focus), sound }, { reveal: false });
  }

  chooseTime(time) {
    const gap = ({ scene }) => secondsOutside(scene, time);
    const nearest = (things) => things.reduce((best, one) => (gap(one) < gap(best) ? one : best));
    const said = this.lesson.words.filter((word) => word.said);
    this.choose(said.length ? { position: nearest(said).position } : nearest(this.lesson.stretches));
  }

  async playAll({ sound, instances }) {
    for (const [i, { position }] of instances.entries()) {
      this.upcoming = instances[i + 1]?.scene;
      this.choose({ position, sound }, { reveal: i === 0 });
      if (!(await this.stage.playOnce())) break;
    }
    this.upcoming = null;
  }

  // Nothing is redrawn while the teacher holds a boundary or a point, or it would be taken out of their hand.
  hold(node) {
    this.held = node;
    this.node.style.minHeight = `${this.node.offsetHeight}px`; // a page that became shorter would scroll by itself
  }

  // If it was moved, the server's answer redraws the desk.
  letGo(moved) {
    this.held = null;
    if (!moved) this.show();
  }

  show(rewind = false) {
    if (this.held?.isConnected && !rewind) return;
    const { lesson, focus } = this;
    const span = (!focus.isElsewhere && lesson.words[focus.position]?.scene) || focus.scene;
    // The timeline stays put when the word is moved, so that its other boundary is still under the teacher's hand.
    const leaves = (time) => secondsOutside(focus.scene, time) > lesson.context - NEAR_THE_EDGE;
    if (rewind || leaves(span.start) || leaves(span.end))
      focus.scene = { start: span.start, end: span.end, at: focus.scene.at };
    const { scene } = focus;
    this.stage.show(scene, focus.selection ?? span, rewind);
    this.timeline.show(scene, focus.position);
    for (const part of [this.sounds, this.passage, this.word, this.chart, this.comparing, this.explanation]) part.show();
    const { recording, stretches } = lesson;
    this.comment.show(String(recording), lesson.comment, (text) =>
      this.act({ recording, type: "CommentOnLesson", text }),
    );
    const stretchButton = ({ label, scene }) =>
      element("button", { class: "chip", onclick: () => this.choose({ scene }) }, label);
    redraw(this.stretches, stretches, () => stretches.map(stretchButton));
    for (const word of this.node.querySelectorAll("[data-position]"))
      word.ariaPressed = Number(word.dataset.position) === focus.position;
    this.server.showing = { recording, version: lesson.version, scene };
    this.scenes.need(this.upcoming ? [scene, this.upcoming] : [scene]);
  }

  showTime(time) {
    this.timeline.showTime(time);
    this.chart.showTime(time);
  }
}

// What is not yet saved outlasts a change of page, and is sent when a desk next opens.
const server = new Server();

export default function ({ data, parentElement, setStateValue }) {
  const isMounting = !parentElement.desk;
  const desk = (parentElement.desk ??= new Desk(server, parentElement));
  server.setState = setStateValue;
  desk.receive(decoded(data));
  if (isMounting && server.outbox.length) server.send();
  return () => desk.close();
}
