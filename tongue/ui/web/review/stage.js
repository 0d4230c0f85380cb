// The teacher's player: the chosen scene, with controls for playing, stepping and correcting the contour.
import { button, checkbox, clamp, dropdown, element, redraw, setText } from "../dom.js";
import { Playback } from "../playback.js";
import { allowCorrecting } from "./correcting.js";

const WORDING = { target: "target", picture: "The tongue of {}" };
const SPEEDS = [
  [1, "1×"],
  [0.5, "½×"],
  [0.25, "¼×"],
];
const AROUND = 0.08;

const stepping = (label) => ({ "aria-label": label, title: label, "data-repeats": "" });

export class Stage {
  constructor(desk) {
    Object.assign(this, { desk, heard: 0, loop: false, run: 0 });
    const playback = (this.playback = new Playback(WORDING, () => this.showTime()));
    this.playButton = button("", () => (playback.playing ? this.stop() : this.play()), { class: "play" });
    this.readout = element("output");
    this.voices = element("span");
    this.undo = button("Undo the corrections", () => desk.act({ type: "UndoPoints", frames: this.corrected() }), {
      class: "link undo",
    });
    this.forFrames = [
      button("‹", () => this.step(-1), stepping("Previous frame")),
      button("›", () => this.step(1), stepping("Next frame")),
      checkbox("Correct the contour", false, (on) => this.setCorrecting(on)),
    ];
    const [previous, next, correct] = this.forFrames;
    const speed = dropdown("Speed", SPEEDS, 1, (value) => (playback.speed = value));
    const loop = checkbox("Loop", false, (on) => (this.loop = on));
    const controls = element(
      "div",
      { class: "controls" },
      this.playButton,
      previous,
      next,
      speed,
      this.voices,
      loop,
      desk.explanation.switch,
      correct,
      this.undo,
    );
    playback.screens[0].figure.append(this.readout);
    const pictures = element("div", { class: "pictures" }, playback.node, desk.explanation.node);
    this.node = Object.assign(element("div", { class: "player" }, pictures, controls), { playback });
    allowCorrecting(playback, desk);
  }

  // `span` is the part of the scene that plays. Unless `rewind`, the frame that is showing stays.
  show(scene, span, rewind) {
    const { playback, desk } = this;
    const moving = desk.scenes.moving(scene);
    if (rewind) [this.time, this.untouched] = [scene.at, true];
    const clips = moving ?? (rewind || !this.isMoving ? desk.scenes.still(scene) : null);
    Object.assign(this, { scene, span });
    if (rewind) this.isMoving = false;
    if (!clips) return this.node.classList.toggle("loading", !this.isMoving);
    this.isMoving = Boolean(moving);
    this.node.classList.remove("loading");
    if (clips !== playback.clips) playback.load(clips, this.time);
    else if (rewind) playback.seek(this.time);
    this.showControls(clips);
  }

  showControls(clips) {
    const voices = clips.flatMap((clip, i) =>
      i === 0 || !clip.model ? [[i, i ? `Hear native ${i}` : "Hear the learner"]] : [],
    );
    if (!voices.some(([i]) => i === this.heard)) this.heard = 0;
    redraw(
      this.voices,
      voices,
      () => voices.length > 1 && dropdown("Hear", voices, this.heard, (i) => (this.heard = i)),
    );
    this.voices.hidden = voices.length < 2;
    this.forFrames.forEach((control) => (control.hidden = !clips[0].times.length));
    this.undo.hidden = !this.corrected().length;
  }

  showTime() {
    const { playing, time, screens } = this.playback;
    const frame = screens[0].clip.frames[screens[0].row];
    if (this.isMoving) this.time = time;
    setText(this.playButton, playing ? "❚❚ Pause" : "▶ Play");
    this.readout.textContent = frame === undefined ? `${time.toFixed(2)} s` : `frame ${frame}, ${time.toFixed(2)} s`;
    this.desk.showTime(time);
  }

  corrected() {
    return this.playback.clips[0].frames.filter((frame) => this.desk.lesson.corrected.includes(frame));
  }

  setCorrecting(on) {
    const [screen] = this.playback.screens;
    this.node.classList.toggle("correcting", on);
    this.playback.node.scrollIntoView({ block: "nearest" });
    screen.showsPoints = on;
    screen.draw();
  }

  // Wait for the moving clips. False if the teacher has done something else meanwhile.
  async ready() {
    const { run } = this;
    while (!this.isMoving && run === this.run) await this.desk.scenes.answer();
    return run === this.run;
  }

  stop() {
    this.run += 1;
    this.playback.pause();
  }

  async seek(time) {
    this.stop();
    this.untouched = false;
    if (await this.ready()) this.playback.seek(time);
  }

  async step(by) {
    if (!(await this.ready())) return;
    const { clip, row } = this.playback.screens[0];
    this.seek(clip.times[clamp(row + by, 0, clip.times.length - 1)]);
  }

  // Play the scene once, and go back to its telling moment. False if it was interrupted.
  async playOnce() {
    if (!(await this.ready())) return false;
    const around = this.desk.focus.selection ? 0 : AROUND;
    const [start, end] = [this.span.start - around, this.span.end + around];
    const from = this.untouched || this.time > end - 2 * AROUND ? start : this.time;
    this.untouched = false;
    if (!(await this.playback.play(this.heard, from, end))) return false;
    this.untouched = true;
    this.playback.seek(this.scene.at);
    return true;
  }

  playAfresh() {
    this.untouched = true;
    this.play();
  }

  async play() {
    this.stop();
    while ((await this.playOnce()) && this.loop);
  }
}
