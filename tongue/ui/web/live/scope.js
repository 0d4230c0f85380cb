// The live picture with its contour, target and palate. It can be frozen, wound back, and traced with the palate.
import { button, element, redraw, setText } from "../dom.js";
import { INK, SIDE, stroke } from "../screen.js";

const SCALE = 2;
const KEPT_FRAMES = 180;
const MOST_PALATE_POINTS = 30;
const HINTS = {
  searching: "Looking for the tongue. Hold the probe under the chin, with gel, and have the student talk.",
  lost: "The tongue is lost. Add gel, and hold the probe upright under the chin.",
  frozen: "The picture does not move. Is the scanner frozen?",
  stalled: "No pictures are coming.",
  swallow: "Have the student swallow a sip of water, then press Freeze.",
  trace: "Wind back to where the tongue presses on the roof of the mouth. Click three or more points along it.",
};

// Points of the screen as points of a frame's picture.
function seenThrough({ origin, step }, line) {
  return line.map(([x, y]) => [(x - origin[0]) / step[0], (y - origin[1]) / step[1]]);
}

function meanContour(frames) {
  const mean = (point, axis) => frames.reduce((sum, { points }) => sum + points[point][axis], 0) / frames.length;
  return frames[0].points.map((_, point) => [mean(point, 0), mean(point, 1)]);
}

export class Scope {
  // `send` gives the server an order about the student in the picture.
  constructor(send) {
    Object.assign(this, { send, owner: null, frames: [], palate: [], frozenAt: null, draft: null });
    this.canvas = element("canvas", {
      width: SCALE * SIDE,
      height: SCALE * SIDE,
      role: "img",
      "aria-label": "The tongue, live",
      onclick: (event) => this.mark(event),
    });
    this.legend = element("span", { class: "target-key", hidden: "" }, "target");
    this.hint = element("p", { class: "live-scope-hint", role: "status" });
    this.controls = element("div", { class: "controls" });
    this.node = element(
      "div",
      { class: "live-scope", hidden: "" },
      element("figure", {}, this.canvas, this.legend, this.hint),
      this.controls,
    );
    this.showControls();
  }

  reset() {
    Object.assign(this, { frames: [], frozenAt: null, draft: null, isStalled: false }).showControls();
    this.node.hidden = true;
  }

  // Nothing that was seen or traced for one student is carried over to the next.
  belongTo(owner) {
    if (owner !== this.owner) this.change({ owner, frames: [], palate: [], frozenAt: null, draft: null });
  }

  stall(isStalled) {
    this.isStalled = isStalled;
    this.showState();
  }

  add(frame) {
    if (this.frozenAt !== null) return;
    if (this.frames.push(frame) > KEPT_FRAMES) this.frames.shift();
    this.node.hidden = false;
    this.showControls();
    return this.draw();
  }

  get frame() {
    return this.frames.at(this.frozenAt ?? -1);
  }

  async draw() {
    const { frame } = this;
    if (!frame) return;
    const decoder = new ImageDecoder({ data: frame.jpeg, type: "image/jpeg" });
    const { image } = await decoder.decode();
    if (frame === this.frame) this.paint(image, frame);
    image.close();
    decoder.close();
  }

  paint(image, { origin, step, points, target, storedPalate, time }) {
    const pen = this.canvas.getContext("2d", { alpha: false });
    pen.setTransform(SCALE, 0, 0, SCALE, 0, 0);
    pen.drawImage(image, 0, 0);
    pen.translate(0.5, 0.5);
    const inPicture = (line) => line && seenThrough({ origin, step }, line);
    const palate = inPicture(this.draft ?? (this.palate.length ? this.palate : (storedPalate ?? []))).sort(
      (a, b) => a[0] - b[0],
    );
    stroke(pen, palate, INK.palate, 1.5, [0.5, 4]);
    pen.fillStyle = INK.palate;
    for (const [x, y] of this.draft ? palate : []) pen.fillRect(x - 1.5, y - 1.5, 3, 3);
    stroke(pen, inPicture(target), INK.reference, 2.2, [6, 5]);
    stroke(pen, inPicture(points), INK.learner, 1.8);
    this.legend.hidden = !target;
    this.canvas.dataset.time = time;
    this.showState();
  }

  showState() {
    const state = this.isStalled ? "stalled" : this.frame?.state;
    const task = this.draft && (this.frozenAt === null ? "swallow" : "trace");
    setText(this.hint, HINTS[task ?? state] ?? "");
    this.canvas.dataset.state = state;
  }

  change(values) {
    Object.assign(this, values).showControls();
    this.draw();
  }

  mark({ offsetX, offsetY }) {
    if (!this.draft || this.frozenAt === null || this.draft.length >= MOST_PALATE_POINTS) return;
    const { origin, step } = this.frame;
    const point = [offsetX, offsetY].map(
      (offset, axis) => origin[axis] + step[axis] * ((offset * SIDE) / this.canvas.clientWidth - 0.5),
    );
    this.change({ draft: [...this.draft, point] });
  }

  // The tongue of the frozen seconds is stored with it, by which it can be placed on another day.
  keepPalate() {
    const tracked = this.frames.filter((frame) => frame.points);
    const last = tracked.at(-1);
    const palate = this.draft.sort((a, b) => Math.sign(last.step[0]) * (a[0] - b[0]));
    this.send({
      type: "KeepPalate",
      points: seenThrough(last, palate),
      tongue: seenThrough(last, meanContour(tracked)),
    });
    this.change({ palate, draft: null, frozenAt: null });
  }

  removePalate() {
    this.send({ type: "KeepPalate" });
    this.change({ palate: [] });
  }

  showControls() {
    const { draft, owner, frames } = this;
    const hasPalate = this.palate.length > 0 || Boolean(this.frame?.storedPalate);
    const canKeep = draft?.length >= 3 && frames.some((frame) => frame.points);
    const isFrozen = this.frozenAt !== null;
    const last = this.frames.length - 1;
    const wind = (event) => Object.assign(this, { frozenAt: Number(event.target.value) }).draw();
    redraw(this.controls, [isFrozen, draft?.length, hasPalate, canKeep, !owner, last < 0], () => [
      button(
        isFrozen ? "Go live" : "Freeze",
        () => this.change({ frozenAt: isFrozen ? null : this.frames.length - 1 }),
        { disabled: last < 0 || null },
      ),
      isFrozen &&
        element("input", {
          type: "range",
          min: 0,
          max: last,
          value: this.frozenAt,
          "aria-label": "Wind back",
          oninput: wind,
        }),
      !draft &&
        button(hasPalate ? "Trace the palate again" : "Trace the palate", () => this.change({ draft: [] }), {
          disabled: !owner || null,
        }),
      !draft && hasPalate && button("Remove the palate", () => this.removePalate()),
      !draft && !isFrozen && button("Find the tongue again", () => this.send({ type: "Search" })),
      draft && button("Keep the palate", () => this.keepPalate(), { disabled: !canKeep || null }),
      draft?.length > 0 &&
        button("Undo a point", () => this.change({ draft: draft.slice(0, -1) }), { "data-repeats": "" }),
      draft && button("Cancel", () => this.change({ draft: null })),
    ]);
  }
}
