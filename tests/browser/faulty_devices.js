// Devices that fail as their specifications allow. A test sets the fields of `window.faults` at any time.
window.faults = { wakeLocks: [], contexts: [] };

// Media Capture: a track whose source gives no data is muted, and fires "mute". It stays live, and never fires "ended".
// The microphone goes on giving silence, as a track that the system has muted does.
const openDevice = navigator.mediaDevices?.getUserMedia.bind(navigator.mediaDevices);
const Processor = window.MediaStreamTrackProcessor;
if (openDevice)
  navigator.mediaDevices.getUserMedia = async (wishes) => {
    if (wishes.video && faults.cameraError) throw new DOMException("", faults.cameraError);
    const [device] = (await openDevice(wishes)).getTracks();
    const track = wishes.video ? new MediaStreamTrackGenerator({ kind: "video" }) : device;
    const isMuted = () => Boolean(wishes.video ? faults.cardIsDead : faults.microphoneIsMuted);
    let wasMuted = isMuted();
    Object.defineProperty(track, "muted", { get: isMuted });
    setInterval(() => {
      if (wasMuted === isMuted()) return;
      wasMuted = isMuted();
      if (wishes.audio) device.enabled = !wasMuted;
      track.dispatchEvent(new Event(wasMuted ? "mute" : "unmute"));
    }, 20);
    if (wishes.video) {
      const gate = new TransformStream({ transform: (frame, out) => (isMuted() ? frame.close() : out.enqueue(frame)) });
      new Processor({ track: device }).readable
        .pipeThrough(gate)
        .pipeTo(track.writable)
        .catch(() => device.stop());
    }
    return new MediaStream([track]);
  };

// Web Audio: a context that is not allowed to start, or has no output device, stays suspended, and `resume` never settles.
window.AudioContext = class extends AudioContext {
  constructor() {
    super();
    faults.contexts.push(this);
    if (faults.hasNoOutput) this.suspend();
  }

  resume() {
    return faults.hasNoOutput ? new Promise(() => {}) : super.resume();
  }
};

// Screen Wake Lock: the browser releases a lock when the page is hidden, and does not give it back.
Object.defineProperty(navigator, "wakeLock", {
  value: {
    async request(type) {
      const lock = { type, released: false };
      lock.release = async () => Object.assign(lock, { released: true }).onrelease?.();
      faults.wakeLocks.push(lock);
      return lock;
    },
  },
});

// WebCodecs: `flush` settles only when every queued frame has been encoded, which on a slow computer takes long.
window.Blob = class extends Blob {
  constructor(parts, options) {
    const lagging = `{ const { flush } = VideoEncoder.prototype;
      VideoEncoder.prototype.flush = async function () {
        await new Promise((resolve) => setTimeout(resolve, ${faults.encoderLag}));
        return flush.call(this); }; }`;
    const isWorker = faults.encoderLag && String(parts?.[0]).includes("new VideoEncoder");
    super(isWorker ? [lagging, ...parts] : parts, options);
  }
};
