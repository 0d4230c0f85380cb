import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tongue.speech.accents import pronunciations
from tongue.speech.acoustics import COLUMN, SILENCE
from tongue.speech.forced import Segment
from tongue.speech.likeness import likeness

SEGMENTS = [Segment(slot, i, i + 1, i + 1) for i, slot in enumerate(pronunciations("wolf")[0])]


@given(st.integers(0, 1000), st.floats(0.1, 10))
def test_a_phone_is_wholly_like_its_prototype_between_its_own_neighbours_at_any_strength(seed, strength):
    prototypes = np.random.default_rng(seed).normal(size=(3, SILENCE + 1, 16))
    w, uh, dark_l, f = (COLUMN[symbol] for symbol in ("W", "UH", "L", "F"))
    places = [(w, SILENCE, uh), (uh, w, dark_l), (dark_l, uh, f), (f, dark_l, SILENCE)]
    components = np.array([prototypes[[0, 1, 2], place].sum(axis=0) for place in places])
    cosines = likeness(strength * components, SEGMENTS, prototypes)
    assert cosines.argmax(axis=1).tolist() == [w, uh, dark_l, f]
    assert cosines.max(axis=1) == pytest.approx(1, abs=1e-4)
