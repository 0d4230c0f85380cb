"""Make clean audio sound as it would in a classroom: a room, a fan, a second voice, a headset, a call's noise gate."""

import io
from contextlib import suppress
from fractions import Fraction

import av
import numpy as np
from scipy.signal import butter, fftconvolve, resample_poly, sosfilt

from tongue.speech.encoder import HOP, RATE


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


def _level(samples: np.ndarray) -> float:
    """The root mean square of the louder half of the frames."""
    power = np.resize(samples, (len(samples) // HOP, HOP)).var(axis=1)
    return float(np.sqrt(power[power >= np.median(power)].mean()))


def _as_frame(samples: np.ndarray) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], "fltp", "mono")
    frame.sample_rate, frame.pts = RATE, 0
    return frame


def with_fan(samples: np.ndarray, snr: float, rng: np.random.Generator) -> np.ndarray:
    """`snr` is in dB, against the louder half of the frames."""
    return np.asarray(samples + _level(samples) * 10 ** (-snr / 20) * fan(len(samples), rng), np.float32)


def in_a_room(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    times = np.arange(int(rng.uniform(0.2, 0.7) * RATE))
    response = rng.normal(size=len(times)) * 1000 ** (-times / len(times))
    response *= 10 ** (-rng.uniform(0, 15) / 20) / np.linalg.norm(response)
    response[0] = 1
    return np.asarray(fftconvolve(samples, response)[: len(samples)])


def through_a_codec(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    buffer = io.BytesIO()
    codec, container_format = (("aac", "mp4"), ("libmp3lame", "mp3"))[rng.integers(2)]
    frame = _as_frame(0.7 * samples / abs(samples).max())
    with av.open(buffer, "w", format=container_format) as container:
        stream = container.add_stream(codec, RATE, layout="mono", bit_rate=int(rng.choice([24_000, 32_000, 48_000])))
        assert isinstance(stream, av.AudioStream)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    with av.open(io.BytesIO(buffer.getvalue()), "r") as written:
        return np.concatenate([piece.to_ndarray()[0] for piece in written.decode(audio=0)])


def with_second_voice(samples: np.ndarray, talk: np.ndarray, ratio: float) -> np.ndarray:
    """`talk` is added all through, `ratio` dB below the speaker."""
    return np.asarray(samples + np.resize(talk, len(samples)) * _level(samples) / _level(talk) * 10 ** (-ratio / 20))


def through_a_gate(samples: np.ndarray, threshold: float) -> np.ndarray:
    """A call's noise reduction, and a gate that shuts `threshold` dB below the speaker's level."""
    level, graph = _level(samples), av.filter.Graph()
    graph.link_nodes(
        graph.add_abuffer(sample_rate=RATE, format="fltp", layout="mono", time_base=Fraction(1, RATE)),
        graph.add("afftdn", "nr=25:nf=-35"),
        graph.add("agate", f"threshold={0.1 * 10 ** (-threshold / 20)}:ratio=8:range=0.001"),
        graph.add("aformat", "sample_fmts=fltp"),
        graph.add("abuffersink"),
    ).configure()
    graph.push(_as_frame(0.1 * samples / level))
    graph.push(None)
    pieces = []
    with suppress(EOFError):
        while True:
            pieces.append(graph.pull().to_ndarray()[0])
    return np.concatenate(pieces)


def degraded(samples: np.ndarray, talk: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The same number of samples, with some of the above. `talk` is for the second voice."""
    changed = samples
    if rng.random() < 0.3:
        changed = with_second_voice(changed, talk, rng.uniform(11, 24))
    if rng.random() < 0.4:
        changed = in_a_room(changed, rng)
    if rng.random() < 0.7:
        changed = with_fan(changed, rng.uniform(10, 40), rng)
    if rng.random() < 0.5:
        highest = 3600 if rng.random() < 0.5 else rng.uniform(4000, 7500)  # half are a headset's narrow band
        changed = sosfilt(butter(2, rng.uniform(60, 300), "high", fs=RATE, output="sos"), changed)
        changed = sosfilt(butter(12, highest, fs=RATE, output="sos"), changed)
    if rng.random() < 0.25:
        changed = through_a_gate(changed, rng.uniform(3, 20))
    if rng.random() < 0.3:
        changed = through_a_codec(changed, rng)
    return np.resize(changed, len(samples)).astype(np.float32)


def another_voice(samples: np.ndarray, percent: int) -> np.ndarray:
    """Played at `percent` of its speed, which moves pitch and formants as a longer or shorter throat would."""
    return np.asarray(resample_poly(samples, 100, percent), np.float32)
