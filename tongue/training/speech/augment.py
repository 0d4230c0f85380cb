"""Make clean audio sound as it would in a classroom: a room, a scanner's fan, a cheap microphone, a codec."""

import io

import av
import numpy as np
from scipy.signal import butter, fftconvolve, resample_poly, sosfilt

from tongue.speech.wav2vec2 import HOP, RATE


def fan(count: int, rng: np.random.Generator) -> np.ndarray:
    """Steady noise of unit power: coloured hiss, with the hum of mains or of blades."""
    padded = 1 << count.bit_length()
    hertz = np.fft.rfftfreq(padded, 1 / RATE)
    spectrum = np.fft.rfft(rng.normal(size=padded)) * (hertz + rng.uniform(60, 400)) ** -rng.uniform(0.2, 1.1)
    hiss = np.fft.irfft(spectrum)[:count]
    phase = 2 * np.pi * rng.choice([50, 60, rng.uniform(80, 400)]) * np.arange(count) / RATE
    hum = sum(rng.uniform(0, 0.8) / harmonic * np.sin(harmonic * phase) for harmonic in range(1, 6))
    noise = hiss / hiss.std() + hum
    return np.asarray(noise / noise.std())


def with_fan(samples: np.ndarray, snr: float, rng: np.random.Generator) -> np.ndarray:
    """`snr` is in dB, against the louder half of the frames."""
    power = np.resize(samples, (len(samples) // HOP, HOP)).var(axis=1)
    level = np.sqrt(power[power >= np.median(power)].mean())
    return np.asarray(samples + level * 10 ** (-snr / 20) * fan(len(samples), rng), np.float32)


def in_a_room(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    times = np.arange(int(rng.uniform(0.2, 0.7) * RATE))
    response = rng.normal(size=len(times)) * 1000 ** (-times / len(times))
    response *= 10 ** (-rng.uniform(0, 15) / 20) / np.linalg.norm(response)
    response[0] = 1
    return np.asarray(fftconvolve(samples, response)[: len(samples)])


def through_a_codec(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    buffer = io.BytesIO()
    codec, container_format = (("aac", "mp4"), ("libmp3lame", "mp3"))[rng.integers(2)]
    frame = av.AudioFrame.from_ndarray((0.7 * samples / abs(samples).max()).astype(np.float32)[None], "fltp", "mono")
    frame.sample_rate, frame.pts = RATE, 0
    with av.open(buffer, "w", format=container_format) as container:
        stream = container.add_stream(codec, RATE, layout="mono", bit_rate=int(rng.choice([24_000, 32_000, 48_000])))
        assert isinstance(stream, av.AudioStream)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    with av.open(io.BytesIO(buffer.getvalue()), "r") as written:
        return np.concatenate([piece.to_ndarray()[0] for piece in written.decode(audio=0)])


def degraded(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The same number of samples, with some of the above."""
    changed = in_a_room(samples, rng) if rng.random() < 0.5 else samples
    if rng.random() < 0.4:
        changed = sosfilt(
            butter(2, [rng.uniform(60, 300), rng.uniform(3500, 7500)], "band", fs=RATE, output="sos"), changed
        )
    changed = with_fan(changed, rng.uniform(10, 35), rng)
    if rng.random() < 0.4:
        changed = through_a_codec(changed, rng)
    return np.resize(changed, len(samples)).astype(np.float32)


def another_voice(samples: np.ndarray, percent: int) -> np.ndarray:
    """Played at `percent` of its speed, which moves pitch and formants as a longer or shorter throat would."""
    return np.asarray(resample_poly(samples, 100, percent), np.float32)
