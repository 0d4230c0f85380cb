"""The verdict on one try. It rests on the audio and on fixed limits, never on the student's other tries, which may all
be wrong."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from tongue.articulation.results import TongueEvidence, WordEvidence
from tongue.core.options import Accent
from tongue.core.signals import Phone, Word
from tongue.feedback.calibration import shipped_calibration
from tongue.feedback.results import Verdict
from tongue.feedback.verdicts import judge
from tongue.io.audio import AUDIO_RATE, Audio, wav_for_playback
from tongue.live.drills import Prompt
from tongue.live.pauses import Utterance
from tongue.speech import wav2vec2
from tongue.speech.accents import Slot, as_given
from tongue.speech.acoustics import COLUMN, SILENCE, Frames, frames_of, new_encoder
from tongue.speech.phones import CONFUSED, counterparts
from tongue.speech.scoring import score
from tongue.store.attempts import Try

_UNSEEN = TongueEvidence((WordEvidence(None),), lambda _word, _phone: None)


def judge_try(utterance: Utterance, prompt: Prompt, accent: Accent = "any") -> Try | None:
    """None if what was said is no try at the word.

    A try is wrong if a lesson's phone would be. It is right on stricter terms: a lesson lets much pass that is in
    doubt, but here the phone is known to be hard, so it must also sound more like itself than like its confusions.
    """
    if prompt.sound == "-r":  # whoever practises it wants it said, though other accents leave it out
        accent = "american"
    samples, encoder = Audio(utterance.samples, AUDIO_RATE).at(wav2vec2.RATE), new_encoder()
    (word,) = score(samples, [Word(prompt.word.text, utterance.start, utterance.end)], accent=accent, encoder=encoder)
    if not all(phone.audio for phone in word.phones):
        return None
    meant, said = ([phone.symbol for phone in one.phones] for one in (prompt.word, word))
    frames, slots = frames_of(samples, encoder=encoder), as_given(word.text, said, accent)
    index = counterparts(meant, said).get(prompt.phone)
    others = [(phone, slot) for at, (phone, slot) in enumerate(zip(word.phones, slots, strict=True)) if at != index]
    if _count_phones(frames) > 2 * len(said) + 1 or not _is_the_word(others, frames):
        return None

    (judgement,) = judge([word], _UNSEEN, shipped_calibration())
    verdict: Verdict
    if index is None:  # another pronunciation of the word, which does not have the phone
        index, verdict = min(prompt.phone, len(said) - 1), "unclear"
    elif (verdict := judgement.phones[index].verdict) == "ok" and _is_confused(
        word.phones[index], slots[index], frames
    ):
        verdict = "unclear"
    phone, duration = judgement.phones[index], len(utterance.samples) / AUDIO_RATE
    audio = wav_for_playback(utterance.samples)
    return Try(word, index, verdict, phone.score, phone.instead, phone.added, audio, duration)


def _during(phone: Phone, frames: Frames) -> np.ndarray:
    """(frames, classes): the probabilities in a phone, of at least one frame."""
    first = min(round(phone.start / wav2vec2.STEP), len(frames) - 1)
    return frames.probabilities[first : max(first + 1, round(phone.end / wav2vec2.STEP))]


def _columns(symbols: Sequence[str]) -> list[int]:
    return [COLUMN[symbol] for symbol in symbols]


def _count_phones(frames: Frames) -> int:
    """About how many were said. A try may add a vowel to each of its word's, and talk has more still."""
    runs = groupby(frames.probabilities.argmax(axis=1))
    return sum(column != SILENCE and len(list(run)) > 1 for column, run in runs)


def _is_the_word(others: Sequence[tuple[Phone, Slot]], frames: Frames) -> bool:
    """Whether the phones that are not being practised are right on the whole, and, of several, one is plainly heard."""
    if not others:
        return True
    log_odds = np.mean([phone.audio.log_odds for phone, _ in others if phone.audio])
    heard = (np.isin(_during(phone, frames).argmax(axis=1), _columns(slot.accepted)).any() for phone, slot in others)
    return bool(log_odds <= shipped_calibration().audio.unclear_above) and (len(others) == 1 or any(heard))


def _is_confused(phone: Phone, slot: Slot, frames: Frames) -> bool:
    shares = _during(phone, frames).sum(axis=0)
    rivals = [symbol for symbol in (*CONFUSED[phone.symbol], "DX") if symbol not in slot.accepted]
    return bool(shares[_columns(rivals)].max(initial=0) > shares[_columns(slot.accepted)].sum())
