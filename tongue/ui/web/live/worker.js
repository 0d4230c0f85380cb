// Sends the devices' frames and samples to the live route, away from the page's thread, so that a busy page loses none.
// tongue/ui/live/messages.py describes the messages. Times are seconds since 1970.
const HEADER = 12;
const KEYFRAME_EVERY = 1; // seconds
const LONGEST_SIDE = 960;
const BITS_PER_PIXEL = 0.5;
const BLOCK = 0.04; // seconds of audio in a message
const CLOCK_MEMORY = 5; // seconds
const PACE_EVERY = 3; // seconds
const STEP_WHILE_ANALYSING = 0.15; // seconds between frames, which leaves the processor to the verdicts
const MOST_QUEUED = 300; // frames
const MOST_UNSENT = 200e6; // bytes

let socket, encoder;
let isReady = false;
let isRecording = false;
let isAnalysing = false;
let lastSent = -Infinity;
let lastKeyframe = -Infinity;
let takeStart = -Infinity;
let pageIsDrawing = false;
let waitingFrame = null;

const now = () => (performance.timeOrigin + performance.now()) / 1000;

// A device has its own clock, which may drift, stall or start again. Whatever has lately come with the least delay
// tells best how that clock stands to ours.
function deviceClock() {
  let [earlier, lately, since, last] = [Infinity, Infinity, -Infinity, Infinity];
  return (seconds) => {
    if (seconds < last - 0.1) [earlier, lately, since] = [Infinity, Infinity, seconds];
    if (seconds > since + CLOCK_MEMORY) [earlier, lately, since] = [lately, Infinity, seconds];
    [lately, last] = [Math.min(lately, now() - seconds), seconds];
    return seconds + Math.min(earlier, lately);
  };
}

function sendMedia(time, rate, length, fill) {
  if (socket.readyState !== WebSocket.OPEN) return;
  if (socket.bufferedAmount > MOST_UNSENT) return postMessage({ type: "ended", cause: "slow" });
  const message = new ArrayBuffer(HEADER + length);
  const header = new DataView(message);
  header.setFloat64(0, time, true);
  header.setUint32(8, rate, true);
  fill(message);
  socket.send(message);
}

function newEncoder({ displayWidth, displayHeight }) {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(displayWidth, displayHeight));
  const [width, height] = [displayWidth, displayHeight].map((side) => 2 * Math.round((side * scale) / 2));
  const made = new VideoEncoder({
    output: (chunk) =>
      sendMedia(chunk.timestamp / 1e6, 0, chunk.byteLength, (message) => chunk.copyTo(new Uint8Array(message, HEADER))),
    error: () => postMessage({ type: "ended", cause: "encoder" }),
  });
  // "quality" forbids the encoder to drop frames.
  made.configure({
    codec: "vp8",
    width,
    height,
    framerate: 30,
    bitrate: 30 * BITS_PER_PIXEL * width * height,
    latencyMode: "quality",
  });
  return made;
}

// A camera has only a few buffers, and drops frames while they are all held. So the encoder gets a copy.
async function copyOf(frame, time) {
  const timestamp = Math.round(time * 1e6);
  if (!frame.format) return new VideoFrame(frame, { timestamp });
  const { format, colorSpace, displayWidth, displayHeight, visibleRect } = frame;
  const pixels = new ArrayBuffer(frame.allocationSize());
  const layout = await frame.copyTo(pixels);
  const size = { codedWidth: visibleRect.width, codedHeight: visibleRect.height, displayWidth, displayHeight };
  return new VideoFrame(pixels, { format, colorSpace, layout, timestamp, ...size, transfer: [pixels] });
}

// Tells the page how many frames a second come. The browser itself loses some when the computer is very busy.
function paceMeter() {
  let [since, count] = [null, 0];
  return (time) => {
    if (since === null) since = time;
    else count++;
    if (time - since < PACE_EVERY) return;
    postMessage({ type: "pace", rate: count / (time - since) });
    [since, count] = [time, 0];
  };
}

async function sendFrames(frames) {
  const [timeOf, notePace] = [deviceClock(), paceMeter()];
  for await (const frame of frames) {
    const time = timeOf(frame.timestamp / 1e6);
    notePace(time);
    encoder ??= newEncoder(frame);
    if (encoder.encodeQueueSize > MOST_QUEUED) postMessage({ type: "ended", cause: "slow" });
    const isDue = encoder.encodeQueueSize < 3 && !(isAnalysing && time - lastSent < STEP_WHILE_ANALYSING);
    if (isReady && (isRecording || isDue)) {
      lastSent = time;
      const copy = await copyOf(frame, time);
      const keyFrame = time - lastKeyframe >= KEYFRAME_EVERY || lastKeyframe < takeStart;
      if (keyFrame) lastKeyframe = time;
      encoder.encode(copy, { keyFrame });
      copy.close();
    }
    frame.close();
  }
}

const audioTime = deviceClock();
let block = { samples: [] };

// `end` is the device's time of the last of these samples.
function hear(samples, rate, end) {
  const time = audioTime(end) - samples.length / rate;
  if (!block.samples.length) block.time = time;
  block.samples.push(...samples);
  if (block.samples.length < BLOCK * rate) return;
  const full = block;
  block = { samples: [] };
  postMessage({ type: "level", peak: full.samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0) });
  const whole = full.samples.map((sample) => Math.round(32767 * Math.max(-1, Math.min(1, sample))));
  if (isReady) sendMedia(full.time, rate, 2 * whole.length, (message) => new Int16Array(message, HEADER).set(whole));
}

async function sendSamples(blocks) {
  for await (const data of blocks) {
    const mono = new Float32Array(data.numberOfFrames);
    const channel = new Float32Array(data.numberOfFrames);
    for (let planeIndex = 0; planeIndex < data.numberOfChannels; planeIndex++) {
      data.copyTo(channel, { planeIndex, format: "f32-planar" });
      channel.forEach((sample, i) => (mono[i] += sample / data.numberOfChannels));
    }
    hear(mono, data.sampleRate, (data.timestamp + data.duration) / 1e6);
    data.close();
  }
}

// The page is given a frame only when it has drawn the one before, and then the newest.
function offerFrame() {
  if (pageIsDrawing || !waitingFrame) return;
  const bytes = new Uint8Array(waitingFrame);
  const split = bytes.indexOf(0);
  const about = JSON.parse(new TextDecoder().decode(bytes.subarray(0, split)));
  postMessage({ type: "frame", ...about, jpeg: bytes.subarray(split + 1) }, [waitingFrame]);
  [pageIsDrawing, waitingFrame] = [true, null];
}

function receive({ data }) {
  if (typeof data !== "string") {
    waitingFrame = data;
    return offerFrame();
  }
  const news = JSON.parse(data);
  if (news.type === "ready") isReady = true;
  if (news.type === "stored" || news.type === "unstored") isAnalysing = false;
  postMessage(news);
}

const commands = {
  open({ address, hello, frames, blocks, port }) {
    socket = Object.assign(new WebSocket(address), { binaryType: "arraybuffer", onmessage: receive });
    socket.onopen = () => socket.send(JSON.stringify(hello));
    socket.onclose = () => postMessage({ type: "ended", cause: "lost" });
    if (frames) sendFrames(frames).catch(() => postMessage({ type: "ended", cause: "encoder" }));
    if (blocks) sendSamples(blocks);
    if (port) port.onmessage = ({ data }) => hear(data.samples, data.rate, data.end);
  },
  drawn() {
    pageIsDrawing = false;
    offerFrame();
  },
  async order({ order }) {
    if (order.type === "Record") [isRecording, takeStart] = [true, (order.time = now())];
    if (order.type === "Stop" || order.type === "Discard") {
      [isRecording, isAnalysing] = [false, order.type === "Stop"];
      await sendQueuedFrames();
    }
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(order));
  },
  async close() {
    await sendQueuedFrames();
    socket.onclose = () => self.close();
    if (socket.readyState === WebSocket.CLOSED) self.close();
    socket.close();
  },
};

async function sendQueuedFrames() {
  if (encoder?.state === "configured") await encoder.flush();
}

let previous = Promise.resolve();
onmessage = ({ data }) => {
  if (data.command === "drawn") commands.drawn();
  else previous = previous.then(() => commands[data.command](data));
};
