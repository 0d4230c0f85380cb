// Sends the devices' frames and samples to the live route, away from the page's thread, so that a busy page loses none.
// tongue/ui/live/messages.py describes the messages. Times are seconds since 1970.
const HEADER = 14;
const KEYFRAME_EVERY = 1; // seconds
const LONGEST_SIDE = 960;
const BITS_PER_PIXEL = 0.5;
const BLOCK = 0.04; // seconds of audio in a message
const CLOCK_MEMORY = 5; // seconds
const PACE_EVERY = 3; // seconds
const STEP_WHILE_ANALYSING = 0.15; // seconds between frames, which leaves the processor to the verdicts
const MOST_QUEUED = 300; // frames
const MOST_UNSENT = 200e6; // bytes
const WATCH_EVERY = 0.2; // seconds
const PING_EVERY = 0.35;
const STALLED_AFTER = 1.2; // with the two above, a stall is reported within 2 seconds
const READY_WITHIN = 60;

let socket, encoder;
let isReady = false;
let isMuted = false;
let isStopping = false; // from Stop until the take's last frame has been sent
let isAnalysing = false;
let lastSent = -Infinity;
let lastKeyframe = -Infinity;
let takeStart = -Infinity;
let takeEnd = -Infinity;
let speechChannels = null;
const arrived = {}; // when a frame, and when samples, last came
let ping = { sent: -Infinity, isAnswered: true };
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

function sendMedia(time, rate, channelCount, length, fill) {
  if (socket.readyState !== WebSocket.OPEN) return;
  if (socket.bufferedAmount > MOST_UNSENT) return postMessage({ type: "ended", cause: "slow" });
  const message = new ArrayBuffer(HEADER + length);
  const header = new DataView(message);
  header.setFloat64(0, time, true);
  header.setUint32(8, rate, true);
  header.setUint16(12, channelCount, true);
  fill(message);
  socket.send(message);
}

function newEncoder({ displayWidth, displayHeight }) {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(displayWidth, displayHeight));
  const [width, height] = [displayWidth, displayHeight].map((side) => 2 * Math.round((side * scale) / 2));
  const made = new VideoEncoder({
    output: (chunk) =>
      sendMedia(chunk.timestamp / 1e6, 0, 0, chunk.byteLength, (message) =>
        chunk.copyTo(new Uint8Array(message, HEADER)),
      ),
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
  let [since, last, count] = [null, -Infinity, 0];
  return (time) => {
    if (time - last > PACE_EVERY)
      [since, count] = [time, 0]; // a stall is reported as such
    else count++;
    last = time;
    if (time - since < PACE_EVERY) return;
    postMessage({ type: "pace", rate: count / (time - since) });
    [since, count] = [time, 0];
  };
}

async function sendFrames(frames) {
  const [timeOf, notePace] = [deviceClock(), paceMeter()];
  for await (const frame of frames) {
    const time = timeOf(frame.timestamp / 1e6);
    arrived.frame = now();
    notePace(time);
    encoder ??= newEncoder(frame);
    if (encoder.encodeQueueSize > MOST_QUEUED) postMessage({ type: "ended", cause: "slow" });
    const canWait = isStopping || (isAnalysing && time - lastSent < STEP_WHILE_ANALYSING);
    if (isReady && (time <= takeEnd || (encoder.encodeQueueSize < 3 && !canWait))) {
      lastSent = time;
      const copy = await copyOf(frame, time);
      const keyFrame = time - lastKeyframe >= KEYFRAME_EVERY || (lastKeyframe < takeStart && time >= takeStart);
      if (keyFrame) lastKeyframe = time;
      encoder.encode(copy, { keyFrame });
      copy.close();
    }
    frame.close();
  }
}

const audioTime = deviceClock();
let block = [];
let channelsDiffer = false; // many microphones give one signal twice, which is sent once

// `end` is the device's time of the last of these samples.
function hear(channels, rate, end) {
  if (!isMuted) arrived.samples = now();
  const time = audioTime(end) - channels[0].length / rate;
  if (block.length !== channels.length)
    block = Object.assign(
      channels.map(() => []),
      { time },
    );
  channels.forEach((samples, channel) => block[channel].push(...samples));
  if (block[0].length < BLOCK * rate) return;
  channelsDiffer ||= block.some((samples) => samples.some((sample, i) => sample !== block[0][i]));
  sendBlock(block.time, rate, channelsDiffer ? block : [block[0]]);
  block = [];
}

// The server chooses the channels that hold the speech, and the meter shows those.
function sendBlock(time, rate, channels) {
  const peaks = channels.map((samples) => samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0));
  const chosen = speechChannels?.map((channel) => peaks[channel] ?? 0);
  postMessage({ type: "level", peak: chosen ? Math.max(...chosen) : Math.min(...peaks) });
  if (!isReady || (isStopping && time > takeEnd)) return;
  const interleaved = channels[0].flatMap((_, i) => channels.map((samples) => samples[i]));
  const whole = interleaved.map((sample) => Math.round(32767 * Math.max(-1, Math.min(1, sample))));
  sendMedia(time, rate, channels.length, 2 * whole.length, (message) => new Int16Array(message, HEADER).set(whole));
}

async function sendSamples(blocks) {
  for await (const data of blocks) {
    const channels = Array.from({ length: data.numberOfChannels }, () => new Float32Array(data.numberOfFrames));
    channels.forEach((samples, planeIndex) => data.copyTo(samples, { planeIndex, format: "f32-planar" }));
    hear(channels, data.sampleRate, (data.timestamp + data.duration) / 1e6);
    data.close();
  }
}

// A device or a network that stalls ends nothing and raises no error. All that shows is that nothing comes.
function watchForStalls(hasFrames) {
  const opened = now();
  let reported = "";
  const isLate = (since) => now() - since > STALLED_AFTER;
  setInterval(() => {
    if (!isReady) return now() - opened > READY_WITHIN && postMessage({ type: "ended", cause: "lost" });
    if (ping.isAnswered && now() - ping.sent > PING_EVERY) {
      ping = { sent: now(), isAnswered: false };
      sendOrder({ type: "Ping" });
    }
    const causes = [
      hasFrames && isLate(arrived.frame ?? opened) && "noFrames",
      isLate(arrived.samples ?? opened) && "noSamples",
      !ping.isAnswered && isLate(ping.sent) && "noReceipts",
    ].filter(Boolean);
    if (String(causes) !== reported) postMessage({ type: "stalled", causes });
    reported = String(causes);
  }, 1000 * WATCH_EVERY);
}

function sendOrder(order) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(order));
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
  if (news.type === "receipt") return void (ping.isAnswered = true);
  if (news.type === "ready") isReady = true;
  if (news.type === "microphone") speechChannels = news.channels;
  if (news.type === "stored" || news.type === "unstored" || news.order === "Record")
    [isAnalysing, takeEnd] = [false, -Infinity];
  postMessage(news);
}

const commands = {
  open({ address, hello, frames, blocks, port }) {
    socket = Object.assign(new WebSocket(address), { binaryType: "arraybuffer", onmessage: receive });
    socket.onopen = () => socket.send(JSON.stringify(hello));
    socket.onclose = () => postMessage({ type: "ended", cause: "lost" });
    if (frames) sendFrames(frames).catch(() => postMessage({ type: "ended", cause: "encoder" }));
    if (blocks) sendSamples(blocks);
    if (port) port.onmessage = ({ data }) => hear(data.channels, data.rate, data.end);
    watchForStalls(Boolean(frames));
  },
  mute(data) {
    isMuted = data.isMuted;
  },
  drawn() {
    pageIsDrawing = false;
    offerFrame();
  },
  async order({ order, time }) {
    if (order.type === "Record") [takeStart, takeEnd] = [time, Infinity];
    if (order.type === "Discard") takeEnd = time;
    if (order.type === "Stop") await finishTake(time);
    sendOrder({ ...order, time });
    isStopping = false;
  },
  async close() {
    await sendQueuedFrames().catch(() => {}); // a broken encoder must not keep the connection open
    socket.onclose = () => self.close();
    if (socket.readyState === WebSocket.CLOSED) self.close();
    socket.close();
  },
};

// The server keeps all that it gets before Stop. So while the encoder catches up, nothing later is sent.
async function finishTake(time) {
  [takeEnd, isStopping, isAnalysing] = [time, true, true];
  await new Promise((resolve) => setTimeout(resolve, 1000 * (time - now() + 2 * BLOCK)));
  await sendQueuedFrames();
}

async function sendQueuedFrames() {
  if (encoder?.state === "configured") await encoder.flush();
}

let previous = Promise.resolve();
onmessage = ({ data }) => {
  if (data.command === "drawn") commands.drawn();
  else previous = previous.then(() => commands[data.command](data));
};
