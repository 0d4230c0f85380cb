"""Which text a recording is of, and where its words' times come from."""

from collections.abc import Sequence
from contextlib import suppress

from tongue.core.errors import TongueError
from tongue.core.options import NO_TEXT, Options
from tongue.core.reading import Timing
from tongue.core.signals import Progress, Word, silently
from tongue.io.recording import Recording
from tongue.speech import passage, wav2vec2
from tongue.speech.align import NoSpeech, WrongText, align
from tongue.speech.phones import with_phones


def check_text(text: str | None) -> None:
    """Refuse a text that cannot be used, before any long work."""
    if text is not None and text != NO_TEXT:
        passage.parse(text)


def find_words(
    recording: Recording, options: Options = Options(), progress: Progress = silently, known: Sequence[Word] = ()
) -> tuple[tuple[Word, ...], Timing]:
    """The words of the text at their times: a TextGrid's if there is one, else found in the audio, else none.

    With no text and no TextGrid, the text is the `known` words, a raw export's prompt or the built-in passage.
    """
    text = options.text
    if text == NO_TEXT:
        return (), "none"
    if recording.words and text is None:
        return with_phones(passage.with_sentences(recording.words)), "textgrid"
    untimed = passage.with_sentences([Word(word.text) for word in known])
    words = passage.parse(text) if text is not None else untimed or passage.parse(passage.WOLF)
    timed = passage.timed_from(words, recording.words)
    if any(word.said for word in timed):
        return with_phones(timed), "textgrid"
    samples = recording.audio(wav2vec2.RATE)
    if samples is not None:
        if recording.prompt and text is None and not known:
            with suppress(TongueError):  # a prompt is often only a label
                return align(samples, passage.parse(recording.prompt), recording.path, progress), "sound"
        with suppress(NoSpeech):
            return align(samples, words, recording.path, progress), "sound"
    if recording.words:
        raise WrongText(recording.path, "has word times that are not of the given text")
    return words, "none"
