// The waveform and spectrogram of the scene, over tiers of phones and words. The chosen word's boundaries drag,
// and a stretch of the signal can be selected, to hear it and to put the word there.
import { button, checkbox, clamp, element, redraw, setText } from "../dom.js";

const NUDGE = 0.01;
const HIGHEST_HZ = 8000;
const LEAST_DRAG = 4; // pixels

export class Timeline {
  constructor(desk) {
    this.desk = desk;
    this.signal = element("div", { class: "signal", title: "Drag over a stretch to hear it" });
    this.tiers = element("div", { class: "tiers" });
    this.playhead = element("div", { class: "playhead" });
    this.selection = element("div", { class: "selection" });
    this.put = button("", () => desk.putWordThere(), { class: "put" });
    this.strip = element("div", { class: "strip" }, this.signal, this.selection, this.tiers, this.playhead, this.put);
    const label = "Place in the recording";
    this.slider = element("input", { type: "range", min: 0, step: 0.1, "aria-label": label, title: label });
    this.slider.onchange = () => desk.lookAt(this.slider.valueAsNumber);
    const formants = checkbox("Formants", false, (on) => this.node.classList.toggle("with-formants", on));
    this.node = element("div", { class: "timeline" }, this.strip, element("div", { class: "below" }, this.slider, formants));
    this.allowSelecting();
  }

  allowSelecting() {
    const { signal, desk } = this;
    let from;
    const selected = (event) => {
      const [start, end] = [from, event].map((one) => Math.max(0, this.timeAt(one))).sort((a, b) => a - b);
      return Math.abs(event.clientX - from.clientX) >= LEAST_DRAG ? { start, end } : null;
    };
    signal.onpointerdown = (event) => {
      signal.setPointerCapture((from = event).pointerId);
      desk.stage.seek(this.timeAt(event));
    };
    signal.onpointermove = (event) => {
      if (!signal.hasPointerCapture(event.pointerId)) return;
      desk.stage.seek(this.timeAt(event));
      this.showSelection((desk.focus.selection = selected(event)));
    };
    signal.onpointerup = (event) => signal.hasPointerCapture(event.pointerId) && desk.select(selected(event));
  }

  showSelection(selection) {
    const word = this.desk.lesson.words[this.desk.focus.position];
    this.selection.hidden = !selection;
    if (selection) this.selection.style.cssText = this.extent(selection);
    this.put.hidden = !(selection && word);
    setText(this.put, `Put “${word?.text}” here`);
  }

  show(scene, position) {
    const { words, context, duration } = this.desk.lesson;
    [this.low, this.high] = [scene.start - context, scene.end + context];
    const clip = this.desk.scenes.moving(scene)?.[0];
    const stretch = [this.desk.lesson.recording, this.low, this.high];
    redraw(this.signal, [stretch, clip && this.desk.lesson.version], () => clip && this.drawSignal(clip));
    const visible = words.filter((word) => word.said && word.end > this.low && word.start < this.high);
    const shape = visible.map(({ start, end, phones, doubtful }) => [start, end, phones, doubtful]);
    redraw(this.tiers, [stretch, position, shape], () => [
      visible.map((word) => this.drawWord(word, word.position === position)),
      words[position]?.said && this.handles(words[position]),
    ]);
    this.slider.max = duration;
    if (!this.slider.matches(":active")) this.slider.value = scene.at;
    this.showSelection(this.desk.focus.selection);
    this.showTime(this.desk.stage.time);
  }

  showTime(time) {
    this.playhead.style.left = this.percent(clamp(time, this.low, this.high) - this.low);
  }

  percent(seconds) {
    return `${(100 * seconds) / (this.high - this.low)}%`;
  }

  timeAt(event) {
    const box = this.strip.getBoundingClientRect();
    return this.low + clamp((event.clientX - box.left) / box.width, 0, 1) * (this.high - this.low);
  }

  drawSignal({ waveform, spectrogram, formants }) {
    if (!spectrogram) return element("p", { class: "quiet" }, "This recording has no audio.");
    const outline = [
      ...waveform.map((level, i) => `${i},${-level}`),
      ...waveform.map((level, i) => `${i},${level}`).reverse(),
    ];
    const box = {
      viewBox: `0 -1 ${waveform.length - 1} 2`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": "Waveform",
    };
    return [
      element("svg", box, element("path", { d: `M${outline.join("L")}Z` })),
      element("img", {
        alt: "Spectrogram, up to 8 kHz",
        draggable: "false",
        src: `data:image/jpeg;base64,${spectrogram}`,
      }),
      this.drawFormants(formants),
      [2, 4, 6].map((kHz) => element("span", { class: "hertz", style: `--share: ${(1000 * kHz) / HIGHEST_HZ}` }, `${kHz} kHz`)),
    ];
  }

  drawFormants(columns) {
    const dots = columns.flatMap((column, i) => column.filter(Boolean).map((hz) => `M${i + 0.5} ${HIGHEST_HZ - hz}h0`));
    const box = { viewBox: `0 0 ${columns.length} ${HIGHEST_HZ}`, preserveAspectRatio: "none" };
    return element("svg", { class: "formants", role: "img", "aria-label": "F1 to F3", ...box }, element("path", { d: dots.join("") }));
  }

  extent({ start, end }) {
    const [left, right] = [Math.max(start, this.low), Math.min(end, this.high)];
    return `left: ${this.percent(left - this.low)}; width: ${this.percent(right - left)}`;
  }

  drawWord(word, chosen) {
    const phones = word.phones.filter((phone) => phone.end > this.low && phone.start < this.high);
    return element(
      "div",
      { class: chosen ? "chosen" : "beside" },
      phones.map((phone) =>
        element("span", { class: phone.flagged ? "phone flagged" : "phone", style: this.extent(phone) }, phone.ipa),
      ),
      button(word.doubtful ? `${word.text} ?` : word.text, () => this.desk.choose({ position: word.position }), {
        class: word.doubtful ? "interval doubtful" : "interval",
        style: this.extent(word),
        tabindex: -1,
      }),
    );
  }

  handles(word) {
    const { shortest } = this.desk.lesson;
    const [earliest, latest] = [Math.max(word.room[0], this.low), Math.min(word.room[1], this.high)];
    const moveWord = (boundary) => this.desk.actOn(word, { type: "MoveWord", ...boundary });
    const inner = word.phones.slice(1).map((phone, i) => {
      const move = (time) => this.desk.actOn(word, { type: "MovePhone", phone: i + 1, start: time });
      const label = `Boundary between ${word.phones[i].ipa} and ${phone.ipa}`;
      return this.handle(label, "inner", phone.start, [word.phones[i].start + NUDGE, phone.end - NUDGE], move);
    });
    return [
      this.handle("Start of the word", "outer", word.start, [earliest, word.end - shortest], (start) =>
        moveWord({ start }),
      ),
      inner,
      this.handle("End of the word", "outer", word.end, [word.start + shortest, latest], (end) => moveWord({ end })),
    ];
  }

  handle(label, kind, original, [earliest, latest], move) {
    let time = original;
    const limits = { "aria-valuemin": earliest.toFixed(3), "aria-valuemax": latest.toFixed(3) };
    const node = element("div", {
      class: `handle ${kind}`,
      role: "slider",
      tabindex: 0,
      "aria-label": label,
      title: `${label}: drag it`,
      ...limits,
    });
    const place = (to) => {
      time = to;
      node.style.left = this.percent(time - this.low);
      node.ariaValueNow = time.toFixed(3);
    };
    const slide = (to) => {
      place(clamp(to, earliest, latest));
      this.desk.stage.seek(time);
    };
    const { desk } = this;
    const drop = async () => {
      if (desk.held !== node) return;
      desk.letGo(time !== original);
      if (time !== original && (await move(time))) place(original);
    };
    node.onpointerdown = (event) => {
      desk.hold(node);
      node.setPointerCapture(event.pointerId);
    };
    node.onpointermove = (event) => node.hasPointerCapture(event.pointerId) && slide(this.timeAt(event));
    node.onlostpointercapture = node.onblur = drop;
    const direction = (event) => ({ ArrowLeft: -1, ArrowRight: 1 })[event.key];
    node.onkeydown = (event) => {
      if (!direction(event)) return;
      desk.hold(node);
      slide(time + NUDGE * direction(event));
    };
    node.onkeyup = (event) => void (direction(event) && drop());
    place(original);
    return node;
  }
}
