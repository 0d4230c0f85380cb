"""Synthetic speech that a student may be given as a model: the scorer has heard it, and has found no fault."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from tongue.articulation.results import WordEvidence
from tongue.core.errors import TongueError, explain
from tongue.core.signals import Word
from tongue.feedback.calibration import shipped_calibration
from tongue.feedback.results import Verdict
from tongue.feedback.verdicts import judge_word
from tongue.io.audio import AUDIO_RATE, Audio
from tongue.speech import voice
from tongue.speech.align import NoSpeech, WrongText, align
from tongue.speech.download import NotDownloaded
from tongue.speech.encoder import RATE
from tongue.speech.passage import parse

VOICES = ("ljspeech", "john", "kristin")

Speech = tuple[np.ndarray, tuple[Word, ...]]
"""Samples at `AUDIO_RATE`, and the words with their phones' times."""

_speaking = threading.Lock()
"""A class asks for the same few words at once, and each is to be made once."""


class _Downloader:
    """Fetches the voices in the background, so that no page waits for the network."""

    def __init__(self) -> None:
        self.problem, self._running = "", threading.Lock()

    def start(self) -> None:
        if self._running.acquire(blocking=False):
            threading.Thread(target=self._fetch, daemon=True, name="tongue-voices").start()

    def _fetch(self) -> None:
        try:
            for name in VOICES:
                voice.download(name)
            self.problem = ""
        except (TongueError, OSError) as error:
            self.problem = explain(error)
        finally:
            self._running.release()


downloader = _Downloader()


def available() -> list[str]:
    """The voices that are in place. Asking begins the download of the others."""
    in_place = [name for name in VOICES if voice.ready(name)]
    if len(in_place) < len(VOICES):
        downloader.start()
    return in_place


def spoken(text: str, names: Sequence[str] | None = None) -> Speech | None:
    """The text in the first voice, of those that are available or named, that the scorer passes. A single word must be
    judged fine; of several, none may be flagged."""
    for name in available() if names is None else names:
        try:
            with _speaking:
                speech, verdicts = _judged(text, name)
        except NotDownloaded:  # the scorer's own model, without which nothing can be vouched for
            return None
        if verdicts == ["ok"] or (len(verdicts) > 1 and set(verdicts) <= {"ok", "unclear"}):
            return speech
    return None


@lru_cache(maxsize=512)
def _judged(text: str, name: str) -> tuple[Speech, list[Verdict]]:
    samples, words = voice.say(text, name)
    try:
        heard = align(Audio(samples, AUDIO_RATE).at(RATE), parse(text), Path(name), accent="american")
    except (NoSpeech, WrongText):
        return (samples, words), []
    return (samples, words), [judge_word(word, WordEvidence(None), shipped_calibration()).verdict for word in heard]
