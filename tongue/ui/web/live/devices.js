// The bar that turns the devices on and off, remembers which they are, and says what to do when one fails.
import { button, dropdown, element, problemNotice, redraw, setText } from "../dom.js";
import { canSendPictures, Capture, NO_PICTURES } from "./capture.js";
import { Meter } from "./meter.js";

const REMEMBERED = "tongue-devices";
const FAULTS = {
  NotAllowedError: "refused",
  SecurityError: "refused",
  NotFoundError: "absent",
  OverconstrainedError: "absent",
};
const FEWEST_FRAMES = 20; // a second
const SIDES = [
  [null, "found by Tongue"],
  ["left", "on the left"],
  ["right", "on the right"],
];
const FOR_TEACHERS = {
  start: "Turn on the devices",
  insecure:
    "Browsers allow a microphone and a capture card only at localhost or over HTTPS. Use Tongue’s own computer, or give Tongue a certificate: see “Sharing” in the manual.",
  refusedCamera:
    "The browser is not allowed to use the camera, which is what it calls a capture card, so this is the microphone alone. For pictures, press the icon beside this page’s address, allow it, and turn the devices off and on.",
  busyCamera:
    "The capture card could not be opened, so this is the microphone alone. Close other programs that use it, then turn the devices off and on.",
  absentCamera:
    "No capture card was found, so this is the microphone alone. Plug one in, then turn the devices off and on.",
  otherCamera:
    "The capture card that was chosen last time is not here. Check the picture, or plug it in and turn the devices off and on.",
  oldBrowser: "This browser cannot send pictures, so this is the microphone alone. For ultrasound, use Chrome or Edge.",
  encoder: "The browser could not read the capture card’s picture. Choose another device, or try Chrome or Edge.",
  fewFrames:
    "Fewer than 20 pictures a second are arriving, so quick movements will be missed. Close other programs, or check the capture card’s frame rate.",
  noFrames: "No pictures are coming from the capture card. Check its cable, and that the scanner is on.",
  slow: "This computer or the network cannot keep up with the pictures.",
};

const faultOf = (error) => FAULTS[error.name] ?? "busy";

function remembered() {
  try {
    return { ...JSON.parse(localStorage.getItem(REMEMBERED)) };
  } catch {
    return {};
  }
}

export class Devices {
  // `receive` is given the server's news and frames, and "off" when the devices are turned off or fail.
  constructor(page, receive) {
    Object.assign(this, {
      page,
      receive,
      choice: remembered(),
      listed: [],
      state: "off",
      stalled: [],
      meter: new Meter(),
    });
    this.controls = element("div", { class: "controls" });
    this.notices = element("div", { class: "live-notices" });
    this.hint = element("span", { class: "live-hint", role: "status" });
    this.node = element("div", { class: "live-devices" }, this.controls, this.notices);
  }

  load(data) {
    this.data = data;
    this.wording = { ...data.wording, ...(data.teacher && FOR_TEACHERS) };
    this.meter.node.ariaLabel = this.wording.level;
    if (!window.isSecureContext) this.problem = this.wording.insecure;
    this.show();
  }

  get hasPictures() {
    return Boolean(this.capture?.video);
  }

  get isHearing() {
    return this.stalled.every((cause) => cause === "noFrames");
  }

  get isFlowing() {
    return this.stalled.length === 0;
  }

  async turnOn() {
    const capture = (this.capture = new Capture());
    Object.assign(this, { state: "starting", problem: null, remark: null }).show();
    try {
      await this.open(capture);
    } catch (error) {
      if (capture === this.capture) this.turnOff(this.wording[faultOf(error)]);
    }
    if (capture !== this.capture) return capture.close();
    const { token, language } = this.data;
    const hello = { type: "Hello", token, language, page: this.page, pictures: this.hasPictures, tip: this.choice.tip };
    await capture.connect(this.data, hello, (news) => this.heed(news));
    if (capture !== this.capture) capture.close();
  }

  async open(capture) {
    const camera = this.data.teacher && canSendPictures() ? this.choice.camera : NO_PICTURES;
    if (this.data.teacher && !canSendPictures()) this.remark = this.wording.oldBrowser;
    try {
      await capture.open({ microphone: this.choice.microphone, camera });
    } catch (error) {
      if (capture.opening !== "video") throw error;
      this.remark = this.wording[`${faultOf(error)}Camera`];
    } finally {
      this.listed = await navigator.mediaDevices.enumerateDevices();
    }
    if (camera && capture.video && capture.video.getSettings().deviceId !== camera)
      this.remark = this.wording.otherCamera;
  }

  turnOff(problem = null) {
    this.capture?.close();
    this.meter.reset();
    this.hint.textContent = "";
    Object.assign(this, { capture: null, state: "off", problem, remark: null, isLocked: false });
    Object.assign(this, { stalled: [], hasFewFrames: false, isNarrowBand: false });
    this.receive({ type: "off" });
    this.show();
  }

  heed(news) {
    if (news.type === "ended") return this.turnOff(news.reason ?? this.wording[news.cause]);
    if (news.type === "level") return setText(this.hint, this.wording[this.meter.show(news.peak)] ?? "");
    if (news.type === "pace") return Object.assign(this, { hasFewFrames: news.rate < FEWEST_FRAMES }).show();
    if (news.type === "microphone") return Object.assign(this, { isNarrowBand: news.isNarrowBand }).show();
    if (news.type === "stalled") Object.assign(this, { stalled: news.causes }).show();
    if (news.type === "ready") Object.assign(this, { state: "on" }).show();
    return this.receive(news);
  }

  send(order) {
    if (this.state === "on") this.capture.send(order);
  }

  // While a take is being made, the devices cannot be changed.
  lock(isLocked) {
    Object.assign(this, { isLocked }).show();
  }

  choose(change) {
    localStorage.setItem(REMEMBERED, JSON.stringify(Object.assign(this.choice, change)));
    this.turnOff();
    this.turnOn();
  }

  show() {
    const { state, wording, problem, remark, listed, choice, isLocked } = this;
    redraw(this.controls, [state, wording, listed, choice, isLocked], () => [
      this.switch(),
      this.menus(),
      state === "on" && [this.meter.node, this.hint],
    ]);
    const notes = [
      state === "starting" ? wording.starting : remark,
      this.hasFewFrames && this.isFlowing && wording.fewFrames,
      this.isNarrowBand && wording.narrowBand,
    ];
    const stalls = this.stalled.map((cause) =>
      cause === "noSamples" && this.capture.isSuspended ? "suspended" : cause,
    );
    redraw(this.notices, [problem, stalls, notes], () => [
      problemNotice(wording.problem, problem),
      stalls.map((cause) => element("div", { class: "notice stalled", role: "alert" }, wording[cause])),
      notes.map((note) => note && element("div", { class: "notice", role: "status" }, note)),
    ]);
  }

  switch() {
    if (this.state !== "off")
      return button(this.wording.stop, () => this.turnOff(), { disabled: this.isLocked || null });
    return button(this.wording.start, () => this.turnOn(), {
      class: "primary",
      disabled: !window.isSecureContext || null,
    });
  }

  menus() {
    const of = (kind) =>
      this.listed
        .filter((device) => device.kind === kind && device.label)
        .map((device) => [device.deviceId, device.label]);
    const menu = (label, name, options, chosen) => {
      const box = Object.assign(
        dropdown(label, options, chosen, (value) => this.choose({ [name]: value })),
        { disabled: Boolean(this.isLocked) },
      );
      return element("label", {}, label, box);
    };
    const inUse = (track, name) => track?.getSettings().deviceId ?? this.choice[name];
    const microphones = of("audioinput");
    if (!microphones.length) return [];
    const cameras = [...of("videoinput"), [NO_PICTURES, "None: the microphone alone"]];
    return [
      menu(this.wording.microphone, "microphone", microphones, inUse(this.capture?.audio, "microphone")),
      this.data.teacher &&
        canSendPictures() &&
        menu("Picture", "camera", cameras, inUse(this.capture?.video, "camera") ?? (this.capture && NO_PICTURES)),
      this.hasPictures && menu("Tip", "tip", SIDES, this.choice.tip ?? null),
    ];
  }
}
