"""How to record, and a text in large type to read from."""

import streamlit as st

from tongue.store.preferences import texts
from tongue.ui.shared.parts import text
from tongue.ui.shared.shell import page

GUIDE = """
1. Set the scanner to a depth of about 8 cm and 30 frames a second or more. Record its screen and a microphone.
2. Put gel on the probe and hold it under the chin, on the midline, to show the tongue from the side.
3. Tilt it until the bright line of the tongue lies between two dark shadows: the hyoid bone’s and the jaw’s.
4. Keep the probe still against the head for the whole reading. A headset helps most.
5. Ask for an ordinary pace. After a slip, the reader can say the word again: the last attempt counts.
6. Record two or more native speakers of one accent, once. Then record each learner in the same way.
"""

with page("guide") as (store, _):
    with st.expander("How to record", expanded=True):
        st.markdown(GUIDE)
    known = texts(store)
    text(known[st.selectbox("Read aloud", list(known), width=420)], style="large")
