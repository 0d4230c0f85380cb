"""The teacher's decisions and comments. Each names its lesson, and fails with a sentence if that has been deleted."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from tongue.core.errors import TongueError
from tongue.store import releases
from tongue.store.database import Store
from tongue.store.lesson import Lesson, reviewed_word
from tongue.store.recordings import update
from tongue.store.word_reviews import WHOLE_WORD, Decision, Review, reviews, save_reviews

MAX_COMMENT = 2000


def decide(
    store: Store, lesson: Lesson, positions: Iterable[int], decision: Decision | None, sound: str | None = None
) -> None:
    """Confirm or dismiss words, or with None take back all that was decided on them.

    With a `sound`, or `WHOLE_WORD`, only that one decision changes. Confirming what Tongue did not flag is the
    teacher's own flag, and dismissing a word that is unclear passes it as fine.
    """

    def decided(position: int, review: Review) -> Review:
        word = reviewed_word(lesson.comparison.words[position], review)
        if sound is None and decision != "confirmed":
            return review.with_decisions({WHOLE_WORD: decision})
        if sound and sound not in word.all_sounds:
            raise TongueError(f"“{lesson.words[position].text}” has no such sound.")
        sounds = (word.flagged_sounds or word.suspected_sounds or [WHOLE_WORD]) if sound is None else [sound]
        return review.with_decisions({**review.decisions, **dict.fromkeys(sounds, decision)})

    change_reviews(store, lesson, positions, decided)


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


def set_pooled(store: Store, number: int, others: Sequence[int]) -> None:
    """The student's other lessons that count in this one's diagnosis, for as long as they are released."""
    update(store, number, pooled=sorted(set(others)))


def release(store: Store, number: int, released: bool = True) -> None:
    (releases.release if released else releases.take_back)(store, number)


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
