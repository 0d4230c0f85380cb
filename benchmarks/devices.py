"""Files that Chromium plays, round and round, as its camera and microphone; and the steps of using the live pages."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page
from scipy.io import wavfile

from benchmarks.browser import chromium
from tongue.core.signals import nearest
from tongue.io.audio import AUDIO_RATE, wav_bytes
from tongue.io.recording import Recording

FRAME_RATE = 30
_HISS = 3e-4
"""Of a quiet room, which lies over all the audio."""


@dataclass(frozen=True)
class Devices:
    """Chromium reads the files afresh, from their start, each time that a page turns the devices on."""

    folder: Path

    @property
    def camera(self) -> Path:
        return self.folder / "camera.y4m"

    @property
    def microphone(self) -> Path:
        return self.folder / "microphone.wav"

    def show(self, pictures: Sequence[np.ndarray], rate: int = FRAME_RATE) -> None:
        """Grey pictures, as a capture card gives them: black is 16 and white 235."""
        height, width = (side // 2 * 2 for side in pictures[0].shape)
        levels = (16 + np.arange(256) * 219 / 255).round().astype(np.uint8)
        with self.camera.open("wb") as file:
            file.write(f"YUV4MPEG2 W{width} H{height} F{rate}:1 Ip A1:1 C420jpeg\n".encode())
            for picture in pictures:
                file.write(b"FRAME\n" + levels[picture[:height, :width]].tobytes() + b"\x80" * (width * height // 2))

    def play(self, *pieces: np.ndarray | float) -> None:
        """Samples at `AUDIO_RATE`, and seconds of quiet."""
        self.microphone.write_bytes(wav_bytes(in_a_room(*pieces), AUDIO_RATE))

    def play_channels(self, *channels: np.ndarray) -> None:
        """As an interface with several inputs does."""
        wavfile.write(self.microphone, AUDIO_RATE, (32767 * np.column_stack(channels)).astype(np.int16))

    @contextmanager
    def browser(self, *flags: str) -> Iterator[Browser]:
        files = (
            f"--use-file-for-fake-video-capture={self.camera}",
            f"--use-file-for-fake-audio-capture={self.microphone}",
        )
        with chromium("--use-fake-device-for-media-stream", *files, *flags) as browser:
            yield browser


def in_a_room(*pieces: np.ndarray | float) -> np.ndarray:
    """Samples at `AUDIO_RATE` and seconds of quiet, end to end, over a faint hiss."""
    samples = np.concatenate([np.zeros(round(p * AUDIO_RATE)) if isinstance(p, float | int) else p for p in pieces])
    return (samples + np.random.default_rng(0).normal(0, _HISS, len(samples))).astype(np.float32)


def captured(recording: Recording) -> tuple[np.ndarray, list[np.ndarray], np.ndarray]:
    """The frames of a video that a card would catch at `FRAME_RATE`: their times, their pictures, and as much audio."""
    assert recording.pictures is not None
    frames = list(recording.pictures.stream())
    times = np.array([frame.time for frame in frames])
    rows = nearest(times, np.arange(int(times[-1] * FRAME_RATE)) / FRAME_RATE)
    samples, length = recording.audio(AUDIO_RATE), len(rows) * AUDIO_RATE // FRAME_RATE
    assert samples is not None
    samples = np.pad(samples, (0, length))[:length] * 0.5 / abs(samples).max()
    return times[rows], [frames[row].picture for row in rows], samples


def turn_on(page: Page) -> None:
    page.context.grant_permissions(["camera", "microphone"])
    page.locator(".live-devices button.primary").click()
    page.locator(".live-meter").wait_for()


def choose_reading(page: Page, name: str, text: str) -> None:
    page.get_by_label("Who is reading").fill(name)
    page.get_by_label("Text of a new lesson").select_option(label=text)


def wait_for_tongue(page: Page) -> None:
    page.locator('.live-scope canvas[data-state="tracking"]').wait_for()


def wait_until_recorded(page: Page, seconds: float) -> None:
    page.wait_for_function(
        "ms => performance.now() - document.querySelector('.live').live.began > ms", arg=1000 * seconds
    )


def stop(page: Page) -> None:
    """Stop a take, and wait to hear what became of it."""
    page.get_by_role("button", name="Stop").click()
    page.locator('.live[data-state="idle"]').wait_for(timeout=600_000)
