"""The teacher's decisions and comments. Each names its lesson, and fails with a sentence if that has been deleted."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from tongue.core.errors import TongueError
from tongue.store.database import Store
from tongue.store.lesson import Lesson
from tongue.store.recordings import update
from tongue.store.word_reviews import Decision, Review, reviews, save_reviews

MAX_COMMENT = 2000


def decide(
    store: Store, lesson: Lesson, positions: Iterable[int], decision: Decision | None, sound: str | None = None
) -> None:
    """Confirm or dismiss words, or with None take the decision back, all at once.

    With a `sound`, it is about that sound alone. Confirming one that Tongue did not flag is the teacher's own flag.
    """

    def on_word(position: int, review: Review) -> Review:
        named = replace(lesson, reviews={position: review}).flagged_sounds(position) if decision == "confirmed" else ()
        dismissed = review.dismissed_sounds if named else ()
        return replace(review, decision=decision, confirmed_sounds=named, dismissed_sounds=dismissed)

    def on_sound(position: int, review: Review) -> Review:
        assert sound is not None
        now = replace(lesson, reviews={position: review})
        if sound not in now.sounds(position):
            raise TongueError(f"“{lesson.words[position].text}” has no such sound.")
        decided = {each: now.decision(position, each) for each in now.sounds(position)} | {sound: decision}
        confirmed = tuple(each for each in decided if decided[each] == "confirmed")
        dismissed = tuple(each for each in decided if decided[each] == "dismissed")
        unnamed = review.decision == "confirmed" and not now.flagged_sounds(position)
        on_whole: Decision | None = "confirmed" if confirmed or unnamed else None
        return replace(review, decision=on_whole, confirmed_sounds=confirmed, dismissed_sounds=dismissed)

    change_reviews(store, lesson, positions, on_word if sound is None else on_sound)


def annotate(store: Store, lesson: Lesson, position: int, comment: str | None = None, cue: str | None = None) -> None:
    """Set a word's comment, its own cue, or both. An empty one is removed."""

    def noted(_position: int, review: Review) -> Review:
        review = review if comment is None else replace(review, comment=_checked(comment))
        return review if cue is None else replace(review, cue=_checked(cue))

    change_reviews(store, lesson, [position], noted)


def comment_on_lesson(store: Store, number: int, comment: str) -> None:
    update(store, number, comment=_checked(comment))


def set_targets(store: Store, number: int, sounds: Sequence[str]) -> None:
    """The sounds that the student is to work on after this lesson."""
    update(store, number, targets=list(dict.fromkeys(sounds)))


def release(store: Store, number: int, released: bool = True) -> None:
    update(store, number, released=released)


def change_reviews(
    store: Store, lesson: Lesson, positions: Iterable[int], change: Callable[[int, Review], Review]
) -> None:
    """Change reviews as they are now, and not as the page had them: another tab may have written since."""
    where = lesson.learner.id, lesson.learner.pieces, lesson.words
    with store.transaction():
        known = reviews(store, *where)
        save_reviews(store, *where, {i: change(i, known.get(i, Review())) for i in positions})


def _checked(comment: str) -> str:
    if len(comment) > MAX_COMMENT:
        raise TongueError(f"A comment can have up to {MAX_COMMENT:,} characters.")
    return comment.strip()
