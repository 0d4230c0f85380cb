"""Analyse stored recordings again. The teacher's decisions, comments and corrections stay."""

from dataclasses import fields, replace

from tongue.core.errors import TongueError
from tongue.core.options import TRACKERS, Options
from tongue.core.reading import Reading
from tongue.core.signals import Progress, part_of, silently
from tongue.feedback.results import VERSION
from tongue.school import analysis, lessons
from tongue.school.intake import change_takes, known_words
from tongue.school.joining import join_contours
from tongue.speech.word_times import check_text
from tongue.store import media, recordings, releases, takes
from tongue.store.database import Store
from tongue.store.recordings import Stored
from tongue.store.takes import Analysis, Take
from tongue.tracking.scan import scan

_NEED_NO_TRACKING = {"text", "language", "offset", "accent"}


def reanalyse(store: Store, number: int, options: Options, progress: Progress = silently, title: str = "") -> None:
    """Each take gets what differs between `options` and the recording's, and keeps the rest of its own.

    A text, language, offset or accent needs no tracking. A text that was not read is refused, and changes nothing.
    """
    check_text(options.text)
    stored = recordings.recording(store, number)
    before = stored.used_options()
    changes = {f.name: new for f in fields(options) if (new := getattr(options, f.name)) != getattr(before, f.name)}
    track = not changes.keys() <= _NEED_NO_TRACKING if changes else stored.source is not None
    _analyse_again(store, stored, changes, progress, title, track=track)


def set_text(store: Store, number: int, text: str | None, title: str = "", progress: Progress = silently) -> None:
    """Find the words of another text, without tracking again."""
    check_text(text)
    _analyse_again(store, recordings.recording(store, number), {"text": text}, progress, title, track=False)


def remove_take(store: Store, number: int, take: int) -> None:
    """The words that it had replaced come back."""
    recordings.recording(store, number)
    own = [one.id for one in takes.takes(store, number)]
    if take not in own:
        raise TongueError("That take has been removed.")
    if len(own) == 1:
        raise TongueError("This is the lesson’s only take: delete the lesson instead.")
    change_takes(store, number, {}, [take])


def of_older_method(store: Store, *, released: bool = False) -> list[int]:
    """The recordings to `refresh`, natives first. Lessons that students have are among them only if `released`."""
    due = [r for r in recordings.recordings(store).values() if r.older_method and (released or not r.released)]
    return [stored.id for stored in sorted(due, key=lambda stored: stored.speaker.role != "native")]


def refresh(store: Store, number: int, progress: Progress = silently) -> None:
    """Redo by today's method a recording's words, their scores, its offset and its comparisons. Nothing is tracked.

    A student who saw the old results sees the new ones, since the teacher asked for that.
    """
    stored = recordings.recording(store, number)
    if any(take.version < VERSION for take in takes.takes(store, number)):
        _analyse_again(store, stored, {}, progress, "", track=False)
    lessons.redo(store, recordings.recording(store, number))
    if not stored.changed_since_release and recordings.recording(store, number).takes == stored.takes:
        releases.drop_kept(store, number)


def _analyse_again(
    store: Store, stored: Stored, changes: dict[str, object], progress: Progress, title: str, *, track: bool
) -> None:
    own, analyses = takes.takes(store, stored.id), {}
    known = () if "text" in changes else known_words(store, stored)
    with store.staging() as scratch:
        for index, take in enumerate(own):
            options = replace(take.used_options(), **changes)  # type: ignore[arg-type]
            step = part_of(progress, index / len(own), (index + 1) / len(own))
            if track:
                analysis.borrow_model(store, None if index else stored.speaker, scratch, options)
                new = analysis.analyse(analysis.open_take(store, take, options), options, scratch, step, known)
                analysis.keep_overlays(store, take, new)
                analyses[take.id] = replace(new, fingerprint=take.fingerprint, companions=take.companions)
            else:
                analyses[take.id] = analysis.find_words_again(store, take, options, scratch, step, known)
        _check_words(own, list(analyses.values()), tracked=track)
        progress(1, "Storing the lesson")
        change_takes(store, stored.id, analyses, title=title)
        recordings.save_model(store, stored.speaker.id, scratch / "model")


def _check_words(before: list[Take], after: list[Analysis], *, tracked: bool) -> None:
    """An analysis in which no take is of the text is worth keeping only for new tracking, where no words are lost."""
    if all(new.wrong_text for new in after) and not (tracked and all(take.wrong_text for take in before)):
        raise TongueError(after[0].wrong_text)


def trace_with_all(store: Store, number: int, progress: Progress = silently) -> None:
    """Keep the other trackers' contours of a recording, for comparing the trackers."""
    stored, own = recordings.recording(store, number), takes.takes(store, number)
    others = [name for name in TRACKERS if name != stored.used_options().tracker]
    with store.staging() as scratch:
        if "autoencoder" in others:
            analysis.borrow_model(store, stored.speaker, scratch, Options(tracker="autoencoder"))
        steps = len(others) * len(own)
        for index, name in enumerate(others):
            traced = {}
            for done, take in enumerate(own, index * len(own)):
                offset = media.load(store.media / take.media / media.READING, Reading).offset or 0.0
                options = replace(take.used_options(), tracker=name, offset=offset)
                model = scratch / "model" / media.MODEL if name == "autoencoder" else None
                step = part_of(progress, done / steps, (done + 1) / steps)
                traced[take.id] = scan(
                    analysis.open_take(store, take, options), options, model=model, progress=step
                ).contours
            media.save(scratch / name / media.TRACING, join_contours(traced, stored.pieces))
        with store.transaction():
            if recordings.recording(store, number).media == stored.media:
                recordings.save_tracings(store, number, {name: scratch / name for name in others})
                recordings.save_model(store, stored.speaker.id, scratch / "model")
