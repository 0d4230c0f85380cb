// Clips side by side. Each has `moments`: its own times at the steps of the DTW path, which lock the clips together.
// The first clip is the learner's, and `time` is on its clock.
import { element } from "./dom.js";
import { Screen } from "./screen.js";

function carry(time, from, to) {
  if (from === to) return time;
  const after = from.findIndex((moment) => moment >= time);
  if (after <= 0) return to.at(after);
  const share = (time - from[after - 1]) / (from[after] - from[after - 1]);
  return to[after - 1] + share * (to[after] - to[after - 1]);
}

export class Playback {
  // `changed` is called whenever the time changes, or playing starts or stops.
  constructor(wording, changed = () => {}) {
    Object.assign(this, { wording, changed, speed: 1, playing: false, clips: [] });
    this.screens = [new Screen("learner", wording)];
    this.node = element("div", { class: "screens" });
  }

  load(clips, time) {
    this.pause();
    this.clips = clips;
    this.screens = clips.map((_, i) => this.screens[i] ?? new Screen("reference", this.wording));
    this.screens.forEach((screen, i) => screen.load(clips[i]));
    if (this.node.children.length !== clips.length)
      this.node.replaceChildren(...this.screens.map((screen) => screen.figure));
    this.seek(time);
  }

  seek(time) {
    this.time = time;
    this.screens.forEach((screen) => screen.show(carry(time, this.clips[0].moments, screen.clip.moments)));
    this.changed();
  }

  // The speaker who is heard keeps their own pace, and the others follow. Resolves to false if it was interrupted.
  play(heard, from, until) {
    this.pause();
    const { audio, clip } = this.screens[heard];
    const learner = this.clips[0].moments;
    const [origin, end] = [clip.moments[0], carry(until, learner, clip.moments)];
    let time = carry(from, learner, clip.moments);
    this.screens.forEach((screen) => screen.clip.times.forEach((_, row) => screen.picture(row)));
    if (clip.audio) {
      Object.assign(audio, { currentTime: time - origin, playbackRate: this.speed });
      audio.play().catch(() => {}); // without a loudspeaker the pictures still move
    }
    let last = performance.now();
    const tick = (now) => {
      time = audio.paused ? time + (Math.max(0, now - last) / 1000) * this.speed : origin + audio.currentTime;
      last = now;
      this.seek(carry(Math.min(time, end), clip.moments, learner));
      if (!this.node.isConnected) this.pause();
      else if (time >= end - 0.005) this.pause(true);
      else this.request = requestAnimationFrame(tick);
    };
    this.request = requestAnimationFrame(tick);
    this.playing = true;
    this.changed();
    return new Promise((resolve) => (this.stopped = resolve));
  }

  pause(finished = false) {
    if (!this.playing) return;
    cancelAnimationFrame(this.request);
    this.screens.forEach((screen) => screen.audio.pause());
    this.playing = false;
    this.stopped(finished);
    this.changed();
  }
}
