"""The controls for what a lesson is compared with, and how."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from tongue.school.lessons import current_lesson, draft_lesson, keep_lesson
from tongue.store.comparisons import Lesson
from tongue.store.database import Store
from tongue.store.recordings import Stored
from tongue.store.sets import possible_references, reference_sets
from tongue.trajectories.results import FEATURES, STREAMS, Method
from tongue.ui.shared.parts import notice, reporting
from tongue.ui.shared.shell import distinct

_FEATURES = {"contour": "Contour", "mutis": "MUTIS"}

Choice = tuple[list[Stored], Method]


@contextmanager
def chosen_lesson(store: Store, learner: Stored) -> Iterator[Lesson | None]:
    """Draw the controls, and give the lesson that they ask for. A new one is stored after it has been shown."""
    lesson = draft = None
    with (top := st.container()):
        with reporting():
            lesson = current_lesson(store, learner)
        stored = (lesson.remaining_references, lesson.comparison.method) if lesson else ([], Method())
        if asked := _controls(store, learner, stored):
            if not asked[0]:
                notice("info", "Choose at least one native speaker." + " The last result is shown." * bool(lesson))
            elif asked != stored:
                with reporting():
                    draft = draft_lesson(store, learner, *asked)
    yield draft or lesson
    if draft:
        with top, reporting():
            keep_lesson(store, draft)
            possible_references(store, learner)  # read the changed store now, and not at the next click


def _controls(store: Store, learner: Stored, stored: Choice) -> Choice | None:
    """None if there is no one to compare with. The controls start afresh if the lesson was changed from elsewhere."""
    used, method = stored
    possible = {r.id: r for r in (*possible_references(store, learner), *used)}
    if not possible:
        return None
    key, expected = st.session_state.get("comparing", ("", []))
    key = key if (learner.id, stored) in expected else uuid.uuid4().hex
    groups = {-s.id: s for s in reference_sets(store) if set(s.members) & set(possible)}
    labels = distinct(
        {n: r.speaker.label() for n, r in possible.items()}
        | {n: f"The whole set {s.label()}" for n, s in groups.items()}
    )

    def open_sets() -> None:
        members = (i for n in st.session_state[key] for i in (groups[n].members if n < 0 else [n]))
        st.session_state[key] = [i for i in dict.fromkeys(members) if i in possible]

    wide, middle, narrow = st.columns([4, 1, 1])
    picked = wide.multiselect(
        "Native speakers to compare with",
        list(labels),
        [r.id for r in used],
        labels.__getitem__,
        key,
        on_change=open_sets,
    )
    features = middle.selectbox(
        "Features", FEATURES, FEATURES.index(method.features), _FEATURES.__getitem__, f"features-{key}"
    )
    usual = method if features == method.features else Method.of(features)
    tip = "How speakers are made comparable. It changes the curves, peaks and scores, but not the verdicts."
    stream = narrow.selectbox("Stream", STREAMS, STREAMS.index(usual.stream), key=f"stream-{key}-{features}", help=tip)
    asked = [possible[i] for i in sorted(picked) if i in possible], Method(features, stream)
    st.session_state["comparing"] = key, [(learner.id, stored), (learner.id, asked)]
    return asked
