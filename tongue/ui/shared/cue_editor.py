"""Where a teacher rewords a cue, for the whole class or for one word."""

from collections.abc import Callable

import streamlit as st

from tongue.feedback.cues import cue_for, topic_name
from tongue.feedback.translation import in_language, languages
from tongue.store.cues import MAX_CUE, class_cues, set_class_cue
from tongue.store.database import Store
from tongue.ui.shared.parts import done, text


def cue_editor(
    store: Store, topic: str, *, key: str, own: str = "", save_own: Callable[[str], None] | None = None
) -> None:
    """A button that opens the cue of a `Cue.topic`. With `save_own`, one word can have its `own` cue instead.

    `key` must name the record. Each box is saved when it is left, so that no typing is lost.
    """
    with st.popover("Edit the cue", icon=":material/edit:", key=f"cue-{key}"):
        if save_own:
            typed = st.text_area("For this word only", own, max_chars=MAX_CUE, key=f"cue-own-{key}-{own}")
            if typed.strip() != own:
                save_own(typed.strip())
                done("The cue for this word is saved.")
        if topic:
            text(f"For the whole class: {topic_name(topic)}", style="advice")
            for code, name in languages().items():
                _class_box(store, topic, code, name, key)
            st.caption(
                "The built-in cues are model-written and model-translated. Students see the box of their own language. "
                "Empty a box to bring the built-in cue back."
            )


def _class_box(store: Store, topic: str, language: str, name: str, key: str) -> None:
    with in_language(language):
        built_in = cue_for(topic).how
    shown = class_cues(store, language).get(topic, built_in)
    box = f"cue-class-{key}-{topic}-{language}-{shown}"
    typed = st.text_area(name, shown, max_chars=MAX_CUE, height="content", width=520, key=box).strip()
    if typed != shown:
        set_class_cue(store, topic, language, "" if typed == built_in else typed)
        del st.session_state[box]
        done("The cue is saved for the whole class.")
