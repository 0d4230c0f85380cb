// The paper's Figure 5: distances and their product with the correlation above, the correlation below, and the peaks.
import { button, clamp, dropdown, element, redraw } from "../dom.js";

const PLOT = { left: 14, top: 22, bottom: 104, correlationTop: 112, correlationBottom: 132, labels: 146, height: 150 };
const MARKER = 20;
const [BEYOND, USUAL] = ["Beyond what natives show", "Natives differ as much"];
const PAUSE = 0.06;
const LETTER_WIDTH = 6.6;

// Each marker takes the free place that is nearest to its peak, so that every number can be read.
function spreadMarkers(tips, width) {
  const shifts = [];
  for (let across = -6; across <= 6; across++)
    for (let up = -2; up <= 4; up++) shifts.push([across * 0.55 * MARKER, -up * MARKER]);
  const cost = ([dx, dy]) => Math.hypot(dx, dy > 0 ? 3 * dy : dy);
  shifts.sort((a, b) => cost(a) - cost(b));
  const placed = [];
  for (const [x, y] of tips) {
    const places = shifts.map(([dx, dy]) => [
      clamp(x + dx, MARKER / 2, width - MARKER / 2),
      Math.max(MARKER / 2, y + dy - 0.6 * MARKER),
    ]);
    placed.push(
      places.find(([px, py]) => placed.every(([ox, oy]) => Math.hypot(px - ox, py - oy) >= MARKER)) ?? places[0],
    );
  }
  return placed;
}

export class Chart {
  constructor(desk) {
    Object.assign(this, { desk, sentence: null });
    this.heading = element("div", { class: "legend" });
    this.drawing = element("div");
    this.playhead = element("div", { class: "playhead" });
    this.plot = element("div", { class: "plot" }, this.drawing, this.playhead);
    this.node = element(
      "section",
      { class: "curves", "aria-label": "Where the tongue differs" },
      this.heading,
      this.plot,
    );
    new ResizeObserver(() => desk.lesson && this.show()).observe(this.plot);
  }

  show() {
    const { curves, words, version } = this.desk.lesson;
    this.node.hidden = !curves.times.length;
    if (!this.plot.clientWidth) return;
    const said = words.filter((word) => word.said);
    const sentences = [...new Set(said.map((word) => word.sentence))];
    if (!sentences.includes(this.sentence)) this.sentence = null;
    const shown = said.filter((word) => this.sentence === null || word.sentence === this.sentence);
    const span = this.sentence === null ? [curves.times[0], curves.times.at(-1)] : [shown[0].start, shown.at(-1).end];
    [this.low, this.high, this.width] = [span[0] - 0.1, span[1] + 0.1, this.plot.clientWidth];
    redraw(this.heading, [version, sentences, this.sentence], () => this.drawHeading(curves, sentences));
    redraw(this.drawing, [version, span, this.width, shown.map((word) => word.verdict)], () =>
      this.drawPlot(curves, shown),
    );
    for (const marker of this.drawing.querySelectorAll(".peak"))
      marker.ariaPressed = Number(marker.dataset.rank) === this.desk.focus.peak;
    this.showTime(this.desk.stage.time);
  }

  showTime(time) {
    this.playhead.hidden = !(this.low <= time && time <= this.high);
    this.playhead.style.left = `${this.x(time)}px`;
  }

  x(time) {
    return PLOT.left + ((time - this.low) / (this.high - this.low)) * (this.width - PLOT.left);
  }

  drawHeading(curves, sentences) {
    const entry = (style, text) => element("span", {}, element("i", { class: style }), text);
    const zoom = (sentence) => ((this.sentence = sentence), this.show());
    return [
      element("b", { title: "Even a native speaker has peaks." }, "Distance to"),
      curves.names.slice(0, 4).map((name, i) => entry(`distance-${i}`, name)),
      curves.names.length > 4 && element("span", {}, `and ${curves.names.length - 4} more`),
      curves.correlation.length > 0 && [entry("error", "× correlation"), entry("correlation", "correlation r")],
      this.desk.lesson.peaks.some((peak) => peak.beyond_natives !== null) && entry("beyond", BEYOND.toLowerCase()),
      sentences.length > 1 &&
        dropdown(
          "Sentence",
          [[null, "All sentences"], ...sentences.map((n) => [n, `Sentence ${n + 1}`])],
          this.sentence,
          zoom,
        ),
    ];
  }

  drawPlot({ times, distances, correlation, error }, words) {
    const inView = (time) => this.low <= time && time <= this.high;
    const highest = distances
      .flatMap((line) => line.filter((_, i) => inView(times[i])))
      .reduce((a, b) => Math.max(a, b), 1e-9);
    const y = (value) => PLOT.bottom - (Math.max(0, value) / highest) * (PLOT.bottom - PLOT.top);
    const r = (value) => PLOT.correlationBottom - ((value + 1) / 2) * (PLOT.correlationBottom - PLOT.correlationTop);
    const line = (values, height, style) => {
      const drawn = (i) => i >= 0 && values[i] !== null && inView(times[i]);
      const step = (time, i) => (drawn(i - 1) && time - times[i - 1] < PAUSE ? "L" : "M");
      const steps = times.map((time, i) =>
        drawn(i) ? `${step(time, i)}${this.x(time).toFixed(1)} ${height(values[i]).toFixed(1)}` : "",
      );
      return element("path", { class: style, d: steps.join("") });
    };
    const peaks = this.desk.lesson.peaks.filter((peak) => inView(peak.time));
    const tips = peaks.map((peak) => [this.x(peak.scene.at), y(peak.value)]);
    const markers = spreadMarkers(tips, this.width);
    const band = ({ start, end }) =>
      element("rect", { x: this.x(start), width: this.x(end) - this.x(start), height: PLOT.correlationBottom });
    const onclick = (event) =>
      this.desk.chooseTime(
        this.low + ((event.offsetX - PLOT.left) / (this.width - PLOT.left)) * (this.high - this.low),
      );
    const drawing = element(
      "svg",
      { width: "100%", height: PLOT.height, onclick },
      words.filter((word) => word.verdict === "different").map(band),
      element("line", { class: "axis", x1: PLOT.left, x2: this.width, y1: PLOT.bottom, y2: PLOT.bottom }),
      element("text", { y: PLOT.top - 10 }, highest.toPrecision(2)),
      element("text", { y: PLOT.bottom }, "0"),
      distances.map((values, i) => line(values, y, `distance-${i % 4}`)),
      correlation.length > 0 && [
        line(correlation, r, "correlation"),
        line(error, y, "error"),
        element("text", { y: r(0) + 4 }, "r"),
      ],
      tips.map(([x1, y1], i) => element("line", { class: "stem", x1, y1, x2: markers[i][0], y2: markers[i][1] })),
      this.drawLabels(words),
    );
    return [drawing, peaks.map((peak, i) => this.drawMarker(peak, markers[i]))];
  }

  drawMarker({ rank, position, time, beyond_natives }, [x, y]) {
    const label = `Peak ${rank + 1}: ${this.desk.lesson.words[position]?.text ?? "no word"}, ${time.toFixed(2)} s`;
    const attributes = {
      class: beyond_natives === false ? "peak usual" : "peak",
      style: `left: ${x}px; top: ${y}px`,
      title: beyond_natives === null ? label : `${label}. ${beyond_natives ? BEYOND : USUAL}.`,
      "aria-label": label,
      "data-rank": rank,
    };
    return button(String(rank + 1), () => this.desk.choose({ position, peak: rank }), attributes);
  }

  // As many words as fit, the flagged first; or else seconds.
  drawLabels(words) {
    const ticks = [0.1, 0.3, 0.5, 0.7, 0.9].map((share) => this.low + share * (this.high - this.low));
    const labels = words.map((word) => ({
      text: word.text,
      time: (word.start + word.end) / 2,
      flagged: word.verdict === "different",
    }));
    if (!labels.length) labels.push(...ticks.map((time) => ({ text: `${time.toFixed(1)} s`, time })));
    const placed = [];
    for (const { text, time, flagged } of labels.sort(
      (a, b) => b.flagged - a.flagged || b.text.length - a.text.length,
    )) {
      const [x, half] = [this.x(time), (text.length * LETTER_WIDTH) / 2 + 2];
      const fits =
        x > half && x < this.width - half && placed.every((other) => Math.abs(other.x - x) > half + other.half);
      if (fits)
        placed.push({
          x,
          half,
          node: element("text", { x, y: PLOT.labels, class: flagged ? "label flagged" : "label" }, text),
        });
    }
    return placed.map(({ node }) => node);
  }
}
