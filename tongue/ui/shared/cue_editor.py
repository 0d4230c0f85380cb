"""Where a teacher rewords a cue, for the whole class or for one word."""

import streamlit as st

from tongue.feedback.cues import cue_for, topic_name
from tongue.feedback.translation import ENGLISH, in_language, languages
from tongue.store.cues import MAX_CUE, class_cues, set_class_cue
from tongue.store.database import Store
from tongue.store.decisions import annotate
from tongue.store.lesson import Lesson
from tongue.ui.shared.lesson_cues import sound_cue, word_cue
from tongue.ui.shared.parts import notice, text


def edit_cue(store: Store, lesson: Lesson, sound: str, position: int | None = None) -> None:
    """Boxes for a dialog or a popover. Each is saved when it is left. With a `position`, that word has one too."""
    if position is None:
        topic = sound_cue(store, lesson, sound).topic
    else:
        topic = word_cue(store, lesson, position, sound).topic
        text(f"For “{lesson.words[position].text}” only", style="advice")
        key = f"own-cue-{lesson.learner.id}-{position}"
        if (typed := _box("In place of the class’s cue", lesson.review(position).cue, key)) is not None:
            annotate(store, lesson, position, cue=typed)
            notice("success", "Saved for this word.")
    if not topic:
        return
    text(f"For the whole class: {topic_name(topic)}", style="advice")
    for language, name in languages().items():
        with in_language(language):
            built_in = cue_for(topic).how
        in_english = None if language == ENGLISH else class_cues(store, ENGLISH).get(topic)
        shown = class_cues(store, language).get(topic, built_in)
        if (typed := _box(name, shown, f"class-cue-{topic}-{language}-{in_english}")) is not None:
            set_class_cue(store, topic, language, "" if typed == (in_english or built_in) else typed)
            notice("success", "Saved for the whole class." if typed or in_english else "The built-in cue is back.")
    st.caption(
        "The built-in cues are model-written and model-translated. Each student sees the box of their own language, "
        "which holds your English until you translate it. Empty a box to undo your edit."
    )


def _box(label: str, stored: str, key: str) -> str | None:
    """What has just been typed, if anything: a box that was merely left open must not undo another tab's edit."""
    changed = f"{key}-changed"
    typed = st.text_area(
        label,
        stored,
        max_chars=MAX_CUE,
        height="content",
        key=key,
        on_change=lambda: st.session_state.update({changed: True}),
    )
    return typed.strip() if st.session_state.pop(changed, False) else None
