"""Synthetic speech with a time for every phone, from Piper's public-domain voices, which run on this computer."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly

from tongue.core.errors import TongueError
from tongue.core.onnx_runtime import session
from tongue.core.phonetics import IPA, VOWELS
from tongue.core.signals import LEFT_OUT, Word
from tongue.io.audio import AUDIO_RATE
from tongue.speech.accents import Slot, pronunciations
from tongue.speech.download import Download
from tongue.speech.passage import parse
from tongue.speech.phones import phones_of

Error = tuple[str, str]
"""A phone that is meant, and what is said for it: a symbol, `LEFT_OUT`, or several, as in ("D", "D OW")."""

USUAL_VOICE = "ljspeech"
VARIATION = 0.5
"""How much of the voice is random. At 0 it says a text the same way every time, and a little flatly."""

_SOURCE = "rhasspy/piper-voices/resolve/787e2bde51f316fdd6727dbe37b765f37c766413/en"
_HOP, _PAUSE = 256, 0.5
_LETTERS = IPA | {"R": "ɹ", "ER": "ɜː", "IY": "iː", "UW": "uː", "AA": "ɒ", "AO": "ɔː", "AE": "a", "OW": "əʊ", "DX": "d"}
"""The voices were trained on eSpeak's British transcriptions, whatever their accent, so they know no æ and no tap."""


def _with_durations(published: Path) -> bytes:
    import onnx

    model = onnx.load_from_string(published.read_bytes())
    model.graph.output.add().name = next(node.output[0] for node in model.graph.node if node.op_type == "Ceil")
    return bytes(model.SerializeToString())


def _voice(name: str, megabytes: int, sha256: str) -> Download:
    address = f"{_SOURCE}/{name.replace('-', '/')}/{name}.onnx"
    return Download("voice", address, sha256, megabytes, f"piper-{name}.onnx", _with_durations)


VOICES = {
    "ljspeech": _voice("en_US-ljspeech-medium", 64, "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22"),
    "john": _voice("en_US-john-medium", 64, "789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988"),
    "kristin": _voice("en_US-kristin-medium", 64, "5849957f929cbf720c258f8458692d6103fff2f0e3d3b19c8259474bb06a18d4"),
    "cori": _voice("en_GB-cori-high", 114, "470b4dd634c98f8a4850d7626ffc3dfc90774628eeef6605a6dd8f88f30a5903"),
}
BRITISH_VOICES = ("cori",)
_SETTINGS = Download(
    "voice",
    f"{VOICES[USUAL_VOICE].address}.json",
    "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
    1,
    "piper-settings.json",
    Path.read_bytes,
)
"""The sample rate and the numbers of the letters, which all the voices share."""


def ready(voice: str = USUAL_VOICE) -> bool:
    """Whether `say` can speak in this voice."""
    return VOICES[voice].ready() and _SETTINGS.ready()


def download(voice: str = USUAL_VOICE) -> None:
    """Put a voice in place, unless it is."""
    _SETTINGS.fetch()
    VOICES[voice].fetch()


def say(text: str, voice: str = USUAL_VOICE, pace: float = 1.15) -> tuple[np.ndarray, tuple[Word, ...]]:
    """Samples at `AUDIO_RATE`, and the words with their phones' times. It never downloads."""
    if not ready(voice):
        raise TongueError("The voice has not been downloaded yet.")
    samples, words = speak(voice, parse(text), {}, pace, pause=0.15)
    return samples, tuple(words)


def speak(
    voice: str, words: Sequence[Word], errors: Mapping[int, Error], pace: float, pause: float = _PAUSE
) -> tuple[np.ndarray, list[Word]]:
    """Samples at `AUDIO_RATE`, and the words with the phones that were really said. The voice is fetched if need be.

    `errors` is by index in `words`. A higher `pace` is slower; `pause` is the seconds around each sentence.
    """
    settings = json.loads(_SETTINGS.fetch().read_bytes())
    rate, numbers = settings["audio"]["sample_rate"], settings["phoneme_id_map"]
    silence = np.zeros(round(pause * rate), np.float32)
    audio, timed = [silence], []
    for _, sentence in groupby(enumerate(words), lambda item: item[1].sentence):
        said = [(word, _said(word.text, voice, errors.get(index))) for index, word in sentence]
        letters, offsets = "^", []
        for word, slots in said:
            offsets.append(len(letters) + np.cumsum([0, *map(len, spelled := _transcribed(word.text, slots, voice))]))
            letters += "".join(spelled) + " "
        tokens = [number for letter in f"{letters.rstrip()}.$" for number in (*numbers[letter], *numbers["_"])][:-1]
        scales = np.array([VARIATION, pace, 0], np.float32)
        inputs = {"input": np.array([tokens]), "input_lengths": np.array([len(tokens)]), "scales": scales}
        samples, lengths = session(VOICES[voice].fetch()).run(None, inputs)
        times = ((sum(map(len, audio)) + _HOP * np.append(0, lengths.cumsum())) / rate)[::2]
        timed += [_timed(word, slots, times[own]) for (word, slots), own in zip(said, offsets, strict=True)]
        audio += [samples.ravel(), silence]
    joined = resample_poly(np.concatenate(audio), AUDIO_RATE, rate)
    return (0.8 * joined / abs(joined).max()).astype(np.float32), timed


def meant(text: str, voice: str) -> tuple[Slot, ...]:
    """The pronunciation that a voice gives a word."""
    return pronunciations(text, "british" if voice in BRITISH_VOICES else "american")[0]


def _said(text: str, voice: str, error: Error | None) -> list[Slot]:
    said = []
    for slot in meant(text, voice):
        if error and slot.symbol == error[0]:
            symbols = [symbol for symbol in error[1].split() if symbol != LEFT_OUT]
            said += [Slot(symbol, (symbol,), slot.stressed and symbol in VOWELS) for symbol in symbols]
        else:
            said.append(slot)
    return said


def _transcribed(text: str, slots: Sequence[Slot], voice: str) -> list[str]:
    """The voice's letters for each phone."""
    letters = []
    for slot in slots:
        letter = _LETTERS[slot.symbol]
        if slot.symbol == "AA" and "ar" in text.lower():
            letter = "ɑː"
        elif slot.symbol == "IY" and not slot.stressed:
            letter = "i"
        elif slot.symbol == "ER" and not slot.stressed and voice in BRITISH_VOICES:
            letter = "ə"
        letters.append(f"ˈ{letter}" if slot.stressed else letter)
    return letters


def _timed(word: Word, slots: Sequence[Slot], edges: np.ndarray) -> Word:
    """The voice counts the glide to and from an r or an l as part of the vowel: a third of the vowel is given back."""
    symbols, lengths, moved = [slot.symbol for slot in slots], np.diff(edges), edges.copy()
    for index, (left, right) in enumerate(pairwise(symbols)):
        if left in ("R", "L", "DX") and right in VOWELS:
            moved[index + 1] += lengths[index + 1] / 3
        elif right in ("R", "L", "DX") and left in VOWELS:
            moved[index + 1] -= lengths[index] / 3
    phones = phones_of(word.text, symbols, list(pairwise(moved.tolist())))
    return replace(word, start=float(moved[0]), end=float(moved[-1]), phones=phones)
