"""What a browser would send, made with no browser."""

from fractions import Fraction

import av
import numpy as np

from benchmarks.devices import FRAME_RATE
from tongue.io.audio import AUDIO_RATE
from tongue.live.devices import Packet

START = 1_800_000_000.0
BLOCK = AUDIO_RATE // FRAME_RATE


def encoded(pictures):
    """VP8 packets from the time `START`, with a keyframe each second."""
    codec = av.CodecContext.create("libvpx", "w")
    codec.height, codec.width = pictures[0].shape
    codec.pix_fmt, codec.time_base, codec.gop_size = "yuv420p", Fraction(1, FRAME_RATE), FRAME_RATE
    codec.bit_rate = pictures[0].size * FRAME_RATE // 2
    codec.options = {"deadline": "realtime", "cpu-used": "-8", "lag-in-frames": "0"}
    packets = []
    for index, picture in enumerate(pictures):
        frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "gray").reformat(format="yuv420p")
        frame.pts = index
        packets += [Packet(round(START + index / FRAME_RATE, 3), bytes(packet)) for packet in codec.encode(frame)]
    return packets


def pulses(count, every=1 / FRAME_RATE):
    """So many samples of a scanner's sync pulses, at full scale."""
    return (np.arange(count) / AUDIO_RATE % every < 0.002).astype(np.float32)


def send(receiver, samples, packets=(), overlay=None, start=START):
    """As fast as they can be taken, which is far too fast for an overlay."""
    for index, first in enumerate(range(0, len(samples), BLOCK)):
        for packet in packets[index : index + 1]:
            if overlay:
                overlay.add(packet)
            receiver.add_packet(packet)
        receiver.add_samples(start + first / AUDIO_RATE, samples[first : first + BLOCK])
