// Hands the microphone's samples to worker.js, in browsers whose workers cannot read a track for themselves.
class Tap extends AudioWorkletProcessor {
  constructor() {
    super();
    this.port.onmessage = ({ data }) => (this.worker = data);
  }

  process([channels]) {
    if (channels.length)
      this.worker?.postMessage({ channels, rate: sampleRate, end: currentTime + channels[0].length / sampleRate });
    return true;
  }
}

registerProcessor("tap", Tap);
