import numpy as np
import pytest

from tongue.core.errors import TongueError
from tongue.io.roster import Person
from tongue.store import removal
from tongue.store.palates import Palate, palate_of, save_palate
from tongue.store.speakers import add_speaker


def test_a_student_has_their_latest_palate_and_it_goes_with_them(store):
    aiko, botan = (add_speaker(store, Person(name)) for name in ("Aiko", "Botan"))
    for height in (50.5, 60.25):
        save_palate(store, aiko, Palate(np.full((3, 2), height), np.ones((11, 2))))
    np.testing.assert_array_equal(palate_of(store, aiko).points, np.full((3, 2), 60.25))
    assert palate_of(store, botan) is None
    removal.delete_speakers(store, [aiko])
    assert palate_of(store, aiko) is None
    with pytest.raises(TongueError, match="deleted"):
        save_palate(store, aiko, Palate(np.ones((3, 2)), np.ones((11, 2))))
