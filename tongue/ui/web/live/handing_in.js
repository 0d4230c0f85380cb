// Record a reading, hear it, and send it. It stays in the page until the server has it, so a failed sending loses nothing.
import { button, element, problemNotice, redraw, setText } from "../dom.js";
import { UNTOUCHED } from "./capture.js";
import { mountLive } from "./mounting.js";

const BITS_A_SECOND = 128_000;
const PATIENCE = 30_000; // ms after which a sending that has had no answer may be repeated
const CAUSES = { NotAllowedError: "refused", NotFoundError: "absent" };

class HandingIn {
  state = "idle";
  clock = element("span", { class: "live-clock" });
  controls = element("div", { class: "live-devices" });
  node = element("div", { class: "live player" }, this.controls);

  load(data) {
    if (this.state === "sending" && data.refusals !== this.data.refusals) this.state = "recorded";
    this.data = data;
    this.change({});
  }

  close() {
    if (this.recorder?.state === "recording") this.recorder.stop();
  }

  async record() {
    if (!navigator.mediaDevices) return this.change({ problem: "insecure" });
    const before = this.state;
    this.change({ state: "starting", problem: null });
    let stream;
    try {
      stream = await navigator.mediaDevices.getUserMedia({ audio: UNTOUCHED });
    } catch (error) {
      return this.change({ state: before, problem: CAUSES[error.name] ?? "busy" });
    }
    const [pieces, began] = [[], performance.now()];
    const wakeLock = navigator.wakeLock?.request("screen").catch(() => {}); // refused on a low battery
    const tick = () => {
      const seconds = Math.floor((performance.now() - began) / 1000);
      setText(this.clock, `● ${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
      if (seconds >= this.data.mostSeconds || !this.node.isConnected) this.close();
    };
    const ticking = setInterval(tick, 250);
    this.recorder = new MediaRecorder(stream, { audioBitsPerSecond: BITS_A_SECOND });
    this.recorder.ondataavailable = ({ data }) => pieces.push(data);
    this.recorder.onstop = () => {
      clearInterval(ticking);
      wakeLock?.then((lock) => lock?.release());
      stream.getTracks().forEach((track) => track.stop());
      URL.revokeObjectURL(this.address);
      const file = new Blob(pieces, { type: pieces[0]?.type });
      this.change({ state: "recorded", file, address: URL.createObjectURL(file) });
    };
    this.recorder.start();
    tick();
    this.change({ state: "recording" });
  }

  send() {
    const reader = new FileReader();
    reader.onload = () => this.tellPage("sent", reader.result.slice(reader.result.lastIndexOf(",") + 1));
    reader.readAsDataURL(this.file);
    this.change({ state: "sending", problem: null });
    clearTimeout(this.waiting);
    this.waiting = setTimeout(
      () => this.state === "sending" && this.change({ state: "recorded", problem: "lost" }),
      PATIENCE,
    );
  }

  change(values) {
    const { state, problem, address } = Object.assign(this, values);
    const { phrases, wording } = this.data;
    const isBusy = state === "sending" || null;
    const shown = {
      idle: () => button(phrases.record, () => this.record(), { class: "primary" }),
      starting: () => wording.starting,
      recording: () => [button(phrases.stop, () => this.close(), { class: "primary" }), this.clock],
      recorded: () => [
        element("audio", { controls: "", src: address, "aria-label": phrases.hear }),
        button(isBusy ? phrases.sending : phrases.send, () => this.send(), { class: "primary", disabled: isBusy }),
        button(phrases.again, () => this.record(), { disabled: isBusy }),
      ],
    };
    redraw(this.controls, [state, problem, address, phrases], () => [
      problem && problemNotice(wording.problem, wording[problem]),
      element("div", { class: "controls" }, (shown[state] ?? shown.recorded)()),
    ]);
    this.node.dataset.state = state;
  }
}

export default (component) => mountLive(component, HandingIn);
