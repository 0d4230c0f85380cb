"""A student's own lesson, in plain words."""

import streamlit as st

from tongue.store.comparisons import Lesson
from tongue.store.database import Store
from tongue.ui.shared import wording
from tongue.ui.shared.matching import parts_of
from tongue.ui.shared.mouth import mouth
from tongue.ui.shared.parts import notice, text
from tongue.ui.shared.player import player

FIRST_FEW = 3


def practise(store: Store, lesson: Lesson) -> None:
    words = lesson.comparison.words
    positions = [i for i in _varied(lesson) if words[i].word.said]
    if not positions:
        judged = any(j.verdict in ("ok", "different") for j in words)
        notice(
            "info",
            "No tongue difference was seen in this lesson."
            if judged
            else "This recording was not clear enough to judge.",
        )
    else:
        st.subheader("Words to practise", anchor=False)
    for position in positions[:FIRST_FEW]:
        _card(store, lesson, position)
    rest = positions[FIRST_FEW:]
    if rest and st.toggle(f"Show {len(rest)} more", key=f"more-{lesson.id}"):
        for position in rest:
            _card(store, lesson, position)
    for position, review in sorted(lesson.reviews.items()):
        if review.comment and position not in positions and review.decision != "dismissed":
            text(f"Your teacher, on “{words[position].word.text}”: {review.comment}", style="comment")
    st.caption("This picture shows only your tongue. It cannot show your lips or your voice.")


def _varied(lesson: Lesson) -> list[int]:
    """The worst word of each sound comes before the second worst of any."""
    order, words = lesson.to_practise, lesson.comparison.words
    sounds = [advice.ipa if (advice := words[i].advice) else "" for i in order]
    turns = {i: sounds[:rank].count(sounds[rank]) for rank, i in enumerate(order)}
    return sorted(order, key=lambda i: 0 if lesson.review(i).decision else 1 + turns[i])


def _card(store: Store, lesson: Lesson, position: int) -> None:
    judgement = lesson.comparison.words[position]
    with st.container(border=True):
        text(judgement.word.text, "h2")
        text(wording.advice(judgement), style="advice")
        if comment := lesson.review(position).comment:
            text(f"Your teacher: {comment}", style="comment")
        left, right = st.columns([3, 2])
        with left:
            parts = parts_of(lesson, judgement.word.start, judgement.word.end, natives=1)
            labels = [label + " (simulated)" * lesson.learner.speaker.simulated for label in ("Me", "Native speaker")]
            player(store, parts, labels[: len(parts)], wording.moment(judgement), key=f"player-{position}")
        if judgement.advice:
            right.html(mouth(judgement.advice.sound))
