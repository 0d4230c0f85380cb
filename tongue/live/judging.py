"""The verdict on one try. It is found and judged as a lesson's word is, by its audio alone, and never by the student's
other tries, which may all be wrong."""

from pathlib import Path

from tongue.articulation.results import WordEvidence
from tongue.core.options import Accent
from tongue.core.signals import Word
from tongue.feedback.calibration import shipped_calibration
from tongue.feedback.verdicts import judge_word
from tongue.io.audio import AUDIO_RATE, Audio, wav_for_playback
from tongue.live.drills import Prompt
from tongue.live.pauses import Utterance
from tongue.speech.align import NoSpeech, WrongText, align
from tongue.speech.encoder import RATE
from tongue.speech.phones import counterparts
from tongue.store.attempts import Try


def judge_try(utterance: Utterance, prompt: Prompt, accent: Accent = "any") -> Try | None:
    """None if what was said is no try at the word."""
    if prompt.sound == "-r":  # whoever practises it wants it said, though other accents leave it out
        accent = "american"
    samples = Audio(utterance.samples, AUDIO_RATE).at(RATE)
    try:
        (word,) = align(samples, [Word(prompt.word.text)], Path("try"), accent=accent)
    except (NoSpeech, WrongText):
        return None
    meant, said = ([phone.symbol for phone in one.phones] for one in (prompt.word, word))
    phones = judge_word(word, WordEvidence(None), shipped_calibration()).phones
    audio, duration = wav_for_playback(utterance.samples), len(utterance.samples) / AUDIO_RATE
    if (index := counterparts(meant, said).get(prompt.phone)) is None:  # another pronunciation, which lacks the phone
        return Try(word, min(prompt.phone, len(said) - 1), "unclear", None, None, None, audio, duration)
    phone, others = phones[index], [own.audio for own in (*word.phones[:index], *word.phones[index + 1 :])]
    if len(others) > 1 and all(audio and (audio.instead or audio.added) for audio in others):
        return None  # something else was heard for every other phone too, so it was another word
    return Try(word, index, phone.verdict, phone.score, phone.instead, phone.added, audio, duration)
