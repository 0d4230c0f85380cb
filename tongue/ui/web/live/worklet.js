// Hands the microphone's samples to worker.js, in browsers whose workers cannot read a track for themselves.
class Tap extends AudioWorkletProcessor {
  constructor() {
    super();
    this.port.onmessage = ({ data }) => (this.worker = data);
  }

  process([[samples]]) {
    if (samples)
      this.worker?.postMessage({ samples, rate: sampleRate, end: currentTime + samples.length / sampleRate });
    return true;
  }
}

registerProcessor("tap", Tap);
