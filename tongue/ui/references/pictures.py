"""Show the teacher the pictures that an exported set would hold."""

import numpy as np
import streamlit as st

from tongue.io.recording import spread
from tongue.store import media
from tongue.store.database import Store
from tongue.store.recordings import Stored, load_playback
from tongue.tracking import frame_cache
from tongue.ui.shared.clips import picture_url
from tongue.ui.shared.parts import text

_SHOWN, _SEARCHED = 3, 60


def show_pictures(store: Store, stored: Stored) -> None:
    """The first, a middle and the last frame; then the brightest of many, in which passing writing also shows."""
    ends = load_playback(store, stored).film_ends
    text(stored.label() if ends is not None else f"{stored.label()}: no pictures", style="quiet")
    if ends is None:
        return
    jpegs = frame_cache.read_frames(store.media / stored.media / media.FRAMES, ends, list(spread(len(ends), _SEARCHED)))
    frames = [frame_cache.decode(jpeg) for jpeg in jpegs]
    pictures = [*(frames[row] for row in spread(len(frames), _SHOWN)), np.maximum.reduce(frames)]
    images = "".join(
        f'<img alt="A picture in the set" src="{picture_url(np.dstack([picture] * 3))}">' for picture in pictures
    )
    st.html(f'<div class="set-pictures" style="display: flex; flex-wrap: wrap; gap: 4px">{images}</div>')
