"""One word of a lesson: what was found, and the teacher's say."""

import streamlit as st

from tongue.feedback.wording import reason
from tongue.school.jobs import queue
from tongue.store import corrections
from tongue.store.comparisons import Lesson
from tongue.store.database import Store
from tongue.ui.shared import wording
from tongue.ui.shared.parts import reporting, text

_REACH = 0.6


def word_panel(store: Store, lesson: Lesson, position: int) -> None:
    judgement, review = lesson.comparison.words[position], lesson.review(position)
    words, number = [j.word for j in lesson.comparison.words], lesson.learner.id
    decided = {"confirmed": "confirmed by the teacher", "dismissed": "flag dismissed"}.get(review.decision or "")
    text(f"{judgement.word.text}: {decided or wording.VERDICTS[judgement.verdict]}", "h3")
    if judgement.advice and review.decision != "dismissed":
        text(f"/{judgement.advice.ipa}/ " * bool(judgement.advice.ipa) + judgement.advice.sentence)
    score = (
        ""
        if judgement.score is None
        else f"Its distance from the natives is {judgement.score:.1f} times this speaker’s usual."
    )
    text(" ".join([reason(judgement.reason), score, wording.durations(judgement)]), style="quiet")

    with reporting():
        changes: dict[str, object] = {}
        with st.container(horizontal=True):
            if review.decision and st.button("Undo the decision"):
                changes["decision"] = None
            if not review.decision and judgement.word.said:
                if st.button(
                    "Confirm" if judgement.verdict == "different" else "Flag this word", icon=":material/flag:"
                ):
                    changes["decision"] = "confirmed"
                if judgement.verdict == "different" and st.button("Dismiss", icon=":material/close:"):
                    changes["decision"] = "dismissed"
        key = f"{number}-{position}"
        comment = st.text_input(
            "Comment for the student", review.comment, corrections.MAX_COMMENT, f"comment-{key}-{hash(review.comment)}"
        )
        if comment.strip() != review.comment:
            changes["comment"] = comment.strip()
        if changes:
            corrections.review_word(store, number, words, position, **changes)
            st.rerun()
        if any(word.said for word in words):
            _boundaries(store, lesson, position, key)


def _boundaries(store: Store, lesson: Lesson, position: int, key: str) -> None:
    words = [j.word for j in lesson.comparison.words]
    word, (low, high) = (
        words[position],
        corrections.room_for(words, position, max(lesson.learner.duration, words[position].end)),
    )
    if word.said:
        low, high = min(word.start, max(low, word.start - _REACH)), max(word.end, min(high, word.end + _REACH))
    if high - low < 2 * corrections.SHORTEST_WORD:
        return
    with (
        st.expander("Move the word’s boundaries"),
        st.form(f"boundaries-{key}-{lesson.learner.revision}", border=False),
    ):
        now = (word.start, word.end) if word.said else (low, high)
        start, end = st.slider("Start and end, in seconds", low, high, now, 0.01, key=f"span-{key}-{now}")
        if st.form_submit_button("Move and compare again"):
            corrections.move_word(store, lesson.learner.id, words, position, start, end)
            queue(store).wake()
            st.rerun()
