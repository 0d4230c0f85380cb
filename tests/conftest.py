import shutil

import pytest
from hypothesis import settings

from tests import made
from tongue.school.lessons import catch_up
from tongue.store.opening import open_store

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test can reach the user's own store."""
    monkeypatch.setenv("TONGUE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def store(home):
    return open_store(home)


@pytest.fixture(scope="session")
def videos(tmp_path_factory):
    """Two simulated natives, a learner who taps the r of "rain", and a learner who makes no error."""
    folder = tmp_path_factory.mktemp("videos")
    cast = {"native one": (1, None), "native two": (2, None), "learner": (4, made.TAP), "other": (5, None)}
    return {name: made.video(folder / f"{name}.mp4", *how) for name, how in cast.items()}


@pytest.fixture(scope="session")
def first_school(tmp_path_factory, videos):
    store = open_store(tmp_path_factory.mktemp("school"))
    for name, person in {"native one": "Nat One", "native two": "Nat Two", "learner": "Aiko", "other": "Botan"}.items():
        made.stored(store, videos[name], person, "native" if name.startswith("native") else "learner")
    catch_up(store)
    return store.folder


@pytest.fixture
def school(first_school, home):
    """A store with those four, compared."""
    shutil.copytree(first_school, home)
    return open_store(home)


@pytest.fixture(scope="session")
def speech_model():
    from tongue.core.errors import TongueError
    from tongue.speech.encoder import fetch

    try:
        return fetch()
    except TongueError as error:
        if "could not be downloaded" not in str(error):
            raise
        pytest.skip("The speech model cannot be downloaded here.")
