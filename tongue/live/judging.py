"""The verdict on one try. It rests on the audio and on fixed limits, never on the student's other tries, which may all
be wrong."""

import numpy as np

from tongue.articulation.results import TongueEvidence, WordEvidence
from tongue.core.options import Accent
from tongue.core.signals import Word
from tongue.feedback.calibration import shipped_calibration
from tongue.feedback.results import Judgement
from tongue.feedback.verdicts import judge
from tongue.io.audio import AUDIO_RATE, Audio, wav_bytes
from tongue.live.drills import Prompt
from tongue.live.pauses import Utterance
from tongue.speech import wav2vec2
from tongue.speech.phones import counterparts
from tongue.speech.scoring import score
from tongue.store.attempts import Try

_UNSEEN = TongueEvidence((WordEvidence(None),), lambda _word, _phone: None)
_PEAK = 0.9


def judge_try(utterance: Utterance, prompt: Prompt, accent: Accent = "any") -> Try | None:
    """None if what was said is no try at the word."""
    samples = Audio(utterance.samples, AUDIO_RATE).at(wav2vec2.RATE)
    words = score(samples, [Word(prompt.word.text, utterance.start, utterance.end)], accent=accent)
    (judgement,) = judge(words, _UNSEEN, shipped_calibration())
    meant, said = ([phone.symbol for phone in word.phones] for word in (prompt.word, judgement.word))
    index = counterparts(meant, said).get(prompt.phone, min(prompt.phone, len(said) - 1))
    if not _is_the_word(judgement, index):
        return None
    phone = judgement.phones[index]
    audio = wav_bytes(utterance.samples * (_PEAK / np.abs(utterance.samples).max()), AUDIO_RATE)
    duration = len(utterance.samples) / AUDIO_RATE
    return Try(judgement.word, index, phone.verdict, phone.score, phone.instead, phone.added, audio, duration)


def _is_the_word(judgement: Judgement, practised: int) -> bool:
    others = [phone for index, phone in enumerate(judgement.phones) if index != practised]
    return 2 * sum(phone.flagged for phone in others) <= len(others)
