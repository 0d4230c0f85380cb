// Open the microphone and the capture card, and hand them to the worker that talks to the live route.
const UNTOUCHED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false, voiceIsolation: false };
const SCREEN = { width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 30 }, resizeMode: "none" };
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
    this.worker = new Worker(scriptAddress(worker));
    this.worker.onmessage = async ({ data }) => {
      await receive(data);
      if (data.type === "frame") this.worker.postMessage({ command: "drawn" });
    };
    const address = `${location.origin.replace("http", "ws")}${path}`;
    this.worker.postMessage({ command: "open", address, hello, ...sources }, Object.values(sources));
  }

  async tap(worklet) {
    await this.context.audioWorklet.addModule(scriptAddress(worklet));
    const node = new AudioWorkletNode(this.context, "tap", { channelCount: 1, channelCountMode: "explicit" });
    const { port1, port2 } = new MessageChannel();
    node.port.postMessage(port1, [port1]);
    this.source = this.context.createMediaStreamSource(new MediaStream([this.audio]));
    this.source.connect(node).connect(this.context.destination); // it plays silence, or Safari would not run it
    await this.context.resume();
    return port2;
  }

  send(order) {
    this.worker?.postMessage({ command: "order", order });
  }

  close() {
    this.tracks.forEach((track) => track.stop());
    this.context?.close();
    if (this.worker) this.worker.onmessage = null;
    this.worker?.postMessage({ command: "close" });
  }
}
