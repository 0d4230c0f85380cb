import shutil

import pytest

from tests import made
from tongue.school.lessons import catch_up
from tongue.store.opening import open_store

DRILL = "see three red road call thick rain go"


@pytest.fixture(scope="session")
def first_drill(tmp_path_factory):
    store, files = open_store(tmp_path_factory.mktemp("drill")), tmp_path_factory.mktemp("drill files")
    for seed in (1, 2):
        made.stored(store, made.contour_file(files / f"{seed}.csv", seed, text=DRILL), f"Native {seed}", "native")
    made.stored(store, made.contour_file(files / "aiko.csv", 4, text=DRILL), "Aiko")
    catch_up(store)
    return store.folder


@pytest.fixture
def drill(first_drill, home):
    """A store with two simulated natives and the learner Aiko, as contours, reading `DRILL`."""
    shutil.copytree(first_drill, home)
    return open_store(home)
