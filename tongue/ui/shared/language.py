"""Which language a viewer reads. `tongue.feedback.translation` does the translating."""

import streamlit as st
from babel import negotiate_locale

from tongue.feedback.translation import ENGLISH, languages

_CHOICE = "lang"


def preferred(stored: str = "") -> str:
    """The language chosen with the switch; else the student's `stored` one; else the browser's; else English."""
    # The address keeps the choice through signing in, and the session keeps it from page to page.
    if st.query_params.get(_CHOICE) in languages():
        st.session_state[_CHOICE] = st.query_params[_CHOICE]
    wishes = (st.session_state.get(_CHOICE), stored, st.context.locale)
    wanted = [wish.replace("-", "_") for wish in wishes if isinstance(wish, str) and wish]
    found = (negotiate_locale(wanted, list(languages()), aliases={}) or ENGLISH).lower()
    return next(code for code in languages() if code.lower() == found)


def switched() -> bool:
    """Whether this viewer has chosen a language themselves."""
    return _CHOICE in st.session_state


def switch(stored: str = "") -> str:
    """Show the languages to choose from, and give the one in use."""
    current, names = preferred(stored), languages()
    choice = st.segmented_control(
        "Language",
        list(names),
        default=current,
        required=True,
        format_func=names.__getitem__,
        label_visibility="collapsed",
        key=f"language-{current}",
    )
    if choice and choice != current:
        st.query_params[_CHOICE] = choice
        st.rerun()
    return current
