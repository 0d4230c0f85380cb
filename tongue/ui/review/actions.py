"""What the teacher does at the desk. Each action names its recording, whichever lesson is open when it arrives."""

import zlib

import msgspec
import numpy as np
import streamlit as st

from tongue.core.errors import TongueError
from tongue.school.jobs import queue
from tongue.school.lessons import current_lesson, draft_lesson
from tongue.store import boundaries, corrections, decisions
from tongue.store.database import Store
from tongue.store.lesson import Lesson
from tongue.store.recordings import load_playback, load_reading, recording
from tongue.store.word_reviews import Decision
from tongue.trajectories.results import Method

CUE_BEING_EDITED = "cue being edited"


class Action(msgspec.Struct, tag=True, kw_only=True):
    id: int
    """Rises with each action of one browser tab."""
    recording: int
    position: int | None = None
    word: str | None = None

    def carry_out(self, store: Store) -> Lesson | None:
        """Gives a lesson if it made one that is still to be stored."""
        lesson = current_lesson(store, recording(store, self.recording))
        if self.position is not None and [word.text for word in lesson.words[self.position :][:1]] != [self.word]:
            raise TongueError(f"The text of this lesson has changed, and “{self.word}” is no longer in that place.")
        return self.apply(store, lesson)

    def apply(self, store: Store, lesson: Lesson) -> Lesson | None:
        raise NotImplementedError


class WordAction(Action, kw_only=True):
    position: int
    word: str


class Flags(msgspec.Struct):
    sound: str | None
    """As `decisions.decide` takes it."""
    positions: list[int]


class Decide(Action, kw_only=True):
    decision: Decision | None
    flags: list[Flags]
    text_stamp: int
    """Of the words that the positions count."""

    def apply(self, store: Store, lesson: Lesson) -> None:
        if self.text_stamp != text_stamp(lesson):
            raise TongueError("The text of this lesson has changed: look at it again.")
        with store.transaction():
            for flags in self.flags:
                decisions.decide(store, lesson, flags.positions, self.decision, flags.sound)


class Comment(WordAction, kw_only=True):
    text: str

    def apply(self, store: Store, lesson: Lesson) -> None:
        decisions.annotate(store, lesson, self.position, comment=self.text)


class CommentOnLesson(Action, kw_only=True):
    text: str

    def apply(self, store: Store, lesson: Lesson) -> None:
        decisions.comment_on_lesson(store, self.recording, self.text)


class SetTarget(Action, kw_only=True):
    sound: str
    on: bool

    def apply(self, store: Store, lesson: Lesson) -> None:
        others = [sound for sound in lesson.learner.targets if sound != self.sound]
        decisions.set_targets(store, self.recording, [*others, self.sound] if self.on else others)


class EditCue(Action, kw_only=True):
    sound: str

    def apply(self, store: Store, lesson: Lesson) -> None:
        st.session_state[CUE_BEING_EDITED] = self


class MoveWord(WordAction, kw_only=True):
    start: float | None = None
    end: float | None = None
    """A boundary that is left out stays where it is, also if it has only just been moved."""

    def apply(self, store: Store, lesson: Lesson) -> None:
        word = lesson.words[self.position]
        start, end = word.start if self.start is None else self.start, word.end if self.end is None else self.end
        boundaries.move_word(store, lesson, self.position, start, end)
        queue(store).wake()


class PutWord(WordAction, kw_only=True):
    start: float
    end: float

    def apply(self, store: Store, lesson: Lesson) -> None:
        boundaries.put_word(store, lesson, self.position, self.start, self.end)
        queue(store).wake()


class MovePhone(WordAction, kw_only=True):
    phone: int
    start: float

    def apply(self, store: Store, lesson: Lesson) -> None:
        word = lesson.words[self.position]
        inner = [self.start if i == self.phone else phone.start for i, phone in enumerate(word.phones)][1:]
        boundaries.move_phones(store, lesson, self.position, [word.start, *inner, word.end])
        queue(store).wake()


class ResetWord(WordAction):
    def apply(self, store: Store, lesson: Lesson) -> None:
        boundaries.reset_word(store, lesson, self.position)
        queue(store).wake()


class MovePoint(Action, kw_only=True):
    frame: int
    point: int
    place: tuple[float, float]
    """In the pixels of the player's picture."""

    def apply(self, store: Store, lesson: Lesson) -> None:
        place = load_playback(store, lesson.learner).window.to_picture(np.array(self.place))
        contours = load_reading(store, lesson.learner).contours
        corrections.move_point(store, self.recording, contours, self.frame, self.point, place.tolist())
        queue(store).wake()


class UndoPoints(Action, kw_only=True):
    frames: list[int]

    def apply(self, store: Store, lesson: Lesson) -> None:
        corrections.undo_points(store, self.recording, self.frames)
        queue(store).wake()


class Compare(Action, kw_only=True):
    features: str
    stream: str | None
    references: list[int]
    """With none, the built-in models."""

    def apply(self, store: Store, lesson: Lesson) -> Lesson:
        references = [recording(store, number) for number in self.references]
        return draft_lesson(store, lesson.learner, references, Method.of(self.features, self.stream))


AnyAction = (
    Decide
    | Comment
    | CommentOnLesson
    | SetTarget
    | EditCue
    | MoveWord
    | PutWord
    | MovePhone
    | ResetWord
    | MovePoint
    | UndoPoints
    | Compare
)


def text_stamp(lesson: Lesson) -> int:
    return zlib.crc32("\n".join(word.text for word in lesson.words).encode())
