"""A student's word in an earlier lesson, playing beside the same word in their latest."""

from itertools import product

import numpy as np
import streamlit as st

from tongue.feedback.translation import N_, _
from tongue.store.comparisons import released_lesson
from tongue.store.database import Store
from tongue.store.lesson import Lesson, Saying
from tongue.store.recordings import load_reading
from tongue.ui.shared.lesson_cues import worst_phone
from tongue.ui.shared.matching import MARGIN, Part
from tongue.ui.shared.player import PlayerWording, player
from tongue.ui.student.markup import short_date
from tongue.ui.student.progress import History

_LABELS = N_("Then ({date}): {word}"), N_("Now ({date}): {word}")


def then_and_now(store: Store, history: History) -> None:
    """Nothing is loaded until a sound is chosen."""
    earlier = {sound: progress.then for sound in history.foremost if (progress := history.progress(sound))}
    if not earlier:
        return
    names = {sound: history.name(sound) for sound in earlier}
    key = f"then-and-now-{history.lessons[-1].id}"
    sound = st.pills(_("Hear then and now"), list(names), format_func=names.__getitem__, key=key)
    if sound not in earlier:
        return
    then, now = (released_lesson(store, stored) for stored in (earlier[sound], history.lessons[-1]))
    if not (sayings := paired_sayings(then, now, sound)):
        return
    parts = [_part(store, lesson, saying) for lesson, saying in zip((then, now), sayings, strict=True)]
    labels = [
        _(label, date=short_date(lesson.learner.recorded_on), word=lesson.words[saying.position].text)
        for label, lesson, saying in zip(_LABELS, (then, now), sayings, strict=True)
    ]
    wording = PlayerWording(_("Play"), _("Slow"), _("target"), _("The tongue: {}"))
    player(store, parts, labels, parts[0].moments[1:3].mean(), key=f"player-{key}", wording=wording)


def paired_sayings(then: Lesson, now: Lesson, sound: str) -> tuple[Saying, Saying] | None:
    """The word that was most wrong then, of those that both lessons have. Today's is not picked for being good."""

    def suitability(pair: tuple[Saying, Saying]) -> tuple[bool, float, bool]:
        earlier, later = pair
        return earlier.token.word == later.token.word, earlier.token.margin, earlier.position == later.position

    return max(product(then.sayings(sound), now.sayings(sound)), key=suitability, default=None)


def _part(store: Store, lesson: Lesson, saying: Saying) -> Part:
    """The two meet at the ends of the word and of the phone."""
    word, judged = lesson.words[saying.position], worst_phone(lesson, saying.position, saying.phone_sound)
    span = judged.phone if judged and judged.phone.end > judged.phone.start else word
    moments = np.array([word.start - MARGIN, span.start, span.end, word.end + MARGIN])
    return Part(load_reading(store, lesson.learner), lesson.learner, moments, is_learner=True)
