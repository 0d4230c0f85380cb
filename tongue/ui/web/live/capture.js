// Open the microphone and the capture card, and hand them to the worker that talks to the live route.
export const UNTOUCHED = {
  echoCancellation: false,
  noiseSuppression: false,
  autoGainControl: false,
  voiceIsolation: false,
  channelCount: { ideal: 2 }, // or the browser might mix an interface's sync pulses into the speech
};
const SCREEN = { width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 30 }, resizeMode: "none" };
const LINGER = 0.2; // seconds recorded after Stop, so that the last word is whole
const BUFFERED = 1000; // frames or blocks that may wait for the worker

export const NO_PICTURES = "none";
export const canSendPictures = () => "MediaStreamTrackProcessor" in window && "VideoEncoder" in window;

function scriptAddress(text) {
  return URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
}

// The chosen device if it is there, else the browser's usual one.
async function openTrack(kind, wishes, id) {
  const devices = await navigator.mediaDevices.enumerateDevices();
  const isThere = id && devices.some((device) => device.deviceId === id);
  const stream = await navigator.mediaDevices.getUserMedia({
    [kind]: { ...wishes, deviceId: isThere ? { exact: id } : id },
  });
  return stream.getTracks()[0];
}

export class Capture {
  tracks = [];
  closing = new AbortController();

  // Rejects with the browser's own error. `this.opening` then says which kind of device it was.
  async open({ microphone, camera }) {
    if (!("MediaStreamTrackProcessor" in window)) this.context = new AudioContext(); // while the click still counts
    this.opening = "audio";
    this.tracks.push((this.audio = await openTrack("audio", UNTOUCHED, microphone)));
    if (camera === NO_PICTURES) return;
    this.opening = "video";
    this.tracks.push((this.video = await openTrack("video", SCREEN, camera)));
  }

  // `receive` is given all that the worker reports. For a frame, it resolves once that is drawn.
  async connect({ path, worker, worklet }, hello, receive) {
    const read = (track) => new MediaStreamTrackProcessor({ track, maxBufferSize: BUFFERED }).readable;
    const sources = this.context ? { port: await this.tap(worklet) } : { blocks: read(this.audio) };
    if (this.video) sources.frames = read(this.video);
    for (const track of this.tracks) track.onended = () => receive({ type: "ended", cause: "unplugged" });
    this.audio.onmute = this.audio.onunmute = () => this.tellMuted();
    for (const type of ["visibilitychange", "click"])
      document.addEventListener(type, () => this.keepRunning(), { signal: this.closing.signal });
    this.keepRunning();
    this.worker = new Worker(scriptAddress(worker));
    this.worker.onmessage = async ({ data }) => {
      await receive(data);
      if (data.type === "frame") this.worker.postMessage({ command: "drawn" });
    };
    const address = `${location.origin.replace("http", "ws")}${path}`;
    this.worker.postMessage({ command: "open", address, hello, ...sources }, Object.values(sources));
    this.tellMuted();
  }

  // A microphone that the system has muted, as for a phone call, goes on giving samples: zeros.
  tellMuted() {
    this.worker.postMessage({ command: "mute", isMuted: this.audio.muted });
  }

  // A hidden page loses its wake lock, and a phone may pause its audio until the next tap. Either may be refused, as
  // on a low battery; audio that stays paused is reported when no samples come.
  keepRunning() {
    if (document.hidden || this.closing.signal.aborted) return;
    this.context?.resume().catch(() => {});
    this.wakeLock ??= navigator.wakeLock?.request("screen").then(
      (lock) => Object.assign(lock, { onrelease: () => (this.wakeLock = null) }),
      () => (this.wakeLock = null),
    );
  }

  get isSuspended() {
    return Boolean(this.context) && this.context.state !== "running";
  }

  async tap(worklet) {
    await this.context.audioWorklet.addModule(scriptAddress(worklet));
    const node = new AudioWorkletNode(this.context, "tap", { outputChannelCount: [1] });
    const { port1, port2 } = new MessageChannel();
    node.port.postMessage(port1, [port1]);
    this.source = this.context.createMediaStreamSource(new MediaStream([this.audio]));
    this.source.connect(node).connect(this.context.destination); // it plays silence, or Safari would not run it
    this.context.onstatechange = () => this.keepRunning();
    return port2;
  }

  // An order holds from the moment of its click, however late the worker comes to it.
  send(order) {
    const time = (performance.timeOrigin + performance.now()) / 1000 + (order.type === "Stop" ? LINGER : 0);
    this.worker?.postMessage({ command: "order", order, time });
  }

  close() {
    this.closing.abort();
    this.wakeLock?.then((lock) => lock?.release());
    this.tracks.forEach((track) => track.stop());
    this.context?.close().catch(() => {}); // it is closed already if the devices were turned off as they opened
    if (this.worker) this.worker.onmessage = null;
    this.worker?.postMessage({ command: "close" });
  }
}
