"""A recording's words: which text it is of, where the times come from, and the audio's evidence on them."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from tongue.core.errors import TongueError
from tongue.core.notes import Note
from tongue.core.options import NO_TEXT, Options
from tongue.core.reading import Timing
from tongue.core.signals import Progress, Word, silently
from tongue.io.recording import Recording
from tongue.speech import passage
from tongue.speech.acoustics import new_encoder
from tongue.speech.align import NoSpeech, WrongText, align
from tongue.speech.download import NotDownloaded
from tongue.speech.encoder import RATE, Encoder
from tongue.speech.language import ASSUMED, in_language, language_of
from tongue.speech.levels import too_noisy
from tongue.speech.scoring import score

NOISY, NO_MODEL = Note("noisy_audio"), Note("no_speech_model")


class ScoredWords(NamedTuple):
    words: tuple[Word, ...]
    timing: Timing
    notes: tuple[Note, ...] = ()


def check_text(text: str | None) -> None:
    """Refuse a text that cannot be used, before any long work."""
    if text is not None and text != NO_TEXT:
        passage.parse(text)


def find_words(
    recording: Recording,
    options: Options = Options(),
    progress: Progress = silently,
    known: Sequence[Word] = (),
    encoder: Encoder | None = None,
) -> tuple[tuple[Word, ...], Timing]:
    """The words of the text at their times: a TextGrid's if there is one, else found in the audio, else none.

    With no text and no TextGrid, the text is the `known` words, a raw export's prompt or the built-in passage. Words
    that are found in the audio carry its evidence. `encoder` is one that has worked ahead on this audio.
    """
    text = options.text
    if text == NO_TEXT:
        return (), "none"
    if recording.words and text is None:
        return in_language(passage.with_sentences(recording.words), options.language), "textgrid"
    untimed = passage.with_sentences([Word(word.text) for word in known])
    words = passage.parse(text) if text is not None else untimed or passage.parse(passage.WOLF)
    timed = passage.timed_from(words, recording.words)
    if any(word.said for word in timed):
        return in_language(timed, options.language), "textgrid"
    samples = recording.audio(RATE)
    if samples is not None and options.language != "other":
        encoder = encoder or new_encoder()
        aligned = partial(
            align, samples, path=recording.path, progress=progress, accent=options.accent, encoder=encoder
        )
        if recording.prompt and text is None and not known:
            with suppress(TongueError):  # a prompt is often only a label
                return aligned(passage.parse(recording.prompt)), "sound"
        with suppress(NoSpeech):
            return aligned(words), "sound"
    if recording.words:
        raise WrongText(recording.path, "has word times that are not of the given text")
    return words, "none"


def scored_words(
    recording: Recording,
    options: Options,
    progress: Progress = silently,
    known: Sequence[Word] = (),
    encoder: Encoder | None = None,
) -> ScoredWords:
    """As `find_words`, with the audio's evidence on a TextGrid's words too, or a note of why there is none."""
    words, timing = find_words(recording, options, progress, known, encoder)
    language = language_of(words, options.language) if timing == "textgrid" else "english"
    notes = (ASSUMED[language],) if timing == "textgrid" and options.language is None else ()
    samples = None if timing == "none" or language == "other" else recording.audio(RATE)
    if samples is None:
        return ScoredWords(words, timing, notes)
    if timing == "textgrid":
        try:
            words = score(samples, words, progress, accent=options.accent, encoder=encoder)
        except NotDownloaded:
            return ScoredWords(words, timing, (*notes, NO_MODEL))
    unjudged = not any(phone.audio for word in words for phone in word.phones)
    return ScoredWords(words, timing, (*notes, NOISY) if unjudged and too_noisy(samples) else notes)
