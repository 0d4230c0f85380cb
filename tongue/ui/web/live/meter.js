// The microphone's level, and a hint when it clips or hears nothing.
import { element } from "../dom.js";

const CLIPS_ABOVE = 0.985;
const SILENT_BELOW = 0.0002;
const HINT_LASTS = 3000; // ms
const SILENT_FOR = 6000;
const RANGE_DB = 60;

export class Meter {
  constructor() {
    this.bar = element("span");
    this.node = element("span", { class: "live-meter", role: "img" }, this.bar);
    this.reset();
  }

  reset() {
    Object.assign(this, { level: 0, clipped: -Infinity, heard: performance.now() });
    this.bar.style.transform = "scaleX(0)";
  }

  // Gives the name of the hint that applies, if any.
  show(peak) {
    const time = performance.now();
    if (peak > CLIPS_ABOVE) this.clipped = time;
    if (peak > SILENT_BELOW) this.heard = time;
    this.level = Math.max(peak, 0.6 * this.level);
    this.bar.style.transform = `scaleX(${Math.max(0, 1 + (20 * Math.log10(this.level)) / RANGE_DB)})`;
    const isClipping = time - this.clipped < HINT_LASTS;
    this.node.classList.toggle("clipping", isClipping);
    if (isClipping) return "clipping";
    return time - this.heard > SILENT_FOR ? "silent" : null;
  }
}
