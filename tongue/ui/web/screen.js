// One speaker's picture with its contours, or the waveform of a speaker who has only audio.
import { element } from "./dom.js";

export const SIDE = 256;
const SHARPNESS = 2;
export const INK = { learner: "#E69F00", reference: "#56B4E9", palate: "#ddd", imported: "#2fd3a6" };

// A Catmull-Rom spline through the points that are not missing.
function smoothPath(points) {
  const known = points.filter(([x, y]) => x !== null && y !== null);
  const path = new Path2D();
  known.forEach(([x, y], i) => {
    if (i === 0) return path.moveTo(x, y);
    const [before, from, after] = [known[Math.max(0, i - 2)], known[i - 1], known[Math.min(known.length - 1, i + 1)]];
    const leaving = [from[0] + (x - before[0]) / 6, from[1] + (y - before[1]) / 6];
    const arriving = [x - (after[0] - from[0]) / 6, y - (after[1] - from[1]) / 6];
    path.bezierCurveTo(...leaving, ...arriving, x, y);
  });
  return path;
}

export function stroke(pen, points, colour, width, dashes = []) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "round" });
  pen.setLineDash(dashes);
  pen.stroke(smoothPath(points ?? []));
}

export class Screen {
  constructor(role, wording) {
    Object.assign(this, { role, wording, row: 0, showsPoints: false });
    this.canvas = element("canvas", { width: SIDE * SHARPNESS, height: SIDE * SHARPNESS, role: "img" });
    this.caption = element("figcaption");
    this.legend = element("span", { class: "target-key" }, wording.target);
    this.audio = element("audio", { preload: "auto" });
    this.figure = element("figure", { class: role }, this.canvas, this.legend, this.caption, this.audio);
  }

  load(clip) {
    Object.assign(this, { clip, pictures: [] });
    this.caption.textContent = clip.label;
    this.canvas.ariaLabel = this.wording.picture.replace("{}", () => clip.label);
    this.legend.hidden = !clip.target.length;
    this.figure.classList.toggle("audio-alone", !clip.times.length);
    if (clip.audio) this.audio.src = `data:audio/wav;base64,${clip.audio}`;
  }

  picture(row) {
    const jpeg = this.clip.pictures[row];
    if (!jpeg) return null;
    const onload = () => row === this.row && this.draw();
    return (this.pictures[row] ??= Object.assign(new Image(), { src: `data:image/jpeg;base64,${jpeg}`, onload }));
  }

  // `time` is on this speaker's own clock.
  show(time) {
    const { times } = this.clip;
    this.time = time;
    this.row = times.reduce((best, t, i) => (Math.abs(t - time) < Math.abs(times[best] - time) ? i : best), 0);
    this.draw();
  }

  draw() {
    const picture = this.picture(this.row);
    if (picture && !picture.complete) return;
    const pen = this.canvas.getContext("2d");
    pen.setTransform(SHARPNESS, 0, 0, SHARPNESS, 0, 0);
    pen.fillStyle = picture ? "#000" : "#141c26";
    pen.fillRect(0, 0, SIDE, SIDE);
    if (picture) pen.drawImage(picture, 0, 0);
    pen.translate(0.5, 0.5);
    if (this.clip.times.length) this.drawContours(pen, picture ? 1.8 : 3);
    else this.drawWaveform(pen);
    this.canvas.dataset.frame = this.clip.frames[this.row] ?? "";
  }

  drawContours(pen, width) {
    const { clip, row } = this;
    stroke(pen, clip.palate, INK.palate, 1.5, [0.5, 4]);
    Object.assign(pen, { fillStyle: INK.palate, font: "15px sans-serif", textAlign: "right" });
    if (clip.palate_label) pen.fillText(`···· ${clip.palate_label}`, SIDE - 8, SIDE - 8);
    stroke(pen, clip.imported[row], INK.imported, 1.5, [0.5, 3]);
    stroke(pen, clip.target[row], INK.reference, 2.2, [6, 5]);
    stroke(pen, clip.points[row], INK[this.role], width, clip.confident[row] ? [] : [0.5, 4]);
    pen.fillStyle = INK[this.role];
    for (const [x, y] of this.showsPoints ? clip.points[row] : []) {
      if (x === null) continue;
      pen.beginPath();
      pen.arc(x, y, 2.8, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  drawWaveform(pen) {
    const { waveform, moments } = this.clip;
    const played = (this.time - moments[0]) / (moments.at(-1) - moments[0]);
    const step = SIDE / waveform.length;
    waveform.forEach((level, i) => {
      const height = 1 + 0.7 * SIDE * level;
      pen.fillStyle = i / waveform.length <= played ? INK[this.role] : "#6b7886";
      pen.fillRect(i * step, (SIDE - height) / 2, step, height);
    });
  }
}
