"""A small simulated study, as contours."""

import shutil
from datetime import date

import numpy as np
import pytest

from benchmarks.simulated import timed
from tests import made
from tests.planting import plant
from tongue.core.options import NO_TEXT, Options
from tongue.io.audio import AUDIO_RATE, wav_bytes
from tongue.io.roster import Person
from tongue.io.textgrid import write_words
from tongue.school.lessons import catch_up
from tongue.store.opening import open_store
from tongue.store.recordings import recordings

TEXT = "red rain rock rice road room look late car see"
RED, RAIN, ROCK, RICE, ROAD, ROOM, LOOK, LATE, CAR, SEE = range(10)
BEFORE, AFTER = date(2026, 10, 12), date(2026, 11, 16)


def add(store, folder, name, seed, changed=None, day=BEFORE, role="learner", text=TEXT, **more):
    path = made.contour_file(folder / f"{name} {seed}.csv", seed, changed, text)
    person = Person(name, role, "English" if role == "native" else "Japanese", cohort="pilot" if seed < 6 else "")
    return made.stored(store, path, name, role, person=person, recorded_on=day, **more)


def lesson_of(store, name, day=None):
    return next(r for r in recordings(store).values() if r.speaker.name == name and day in (None, r.recorded_on))


@pytest.fixture(scope="session")
def first_study(tmp_path_factory):
    store, files = open_store(tmp_path_factory.mktemp("study")), tmp_path_factory.mktemp("study files")
    palate = (f"0,0,{i},{180 + 60 * i},{y}\n" for i, y in enumerate((110, 70, 60, 80, 120)))
    (files / "Aiko 5-palate.csv").write_text("frame,time,point,x,y\n" + "".join(palate))
    for seed in (1, 2, 3):
        add(store, files, f"Native {seed}", seed, role="native")
    add(store, files, "Aiko", 4, {"R": "L"})
    add(store, files, "Aiko", 5, day=AFTER)
    add(store, files, "Botan", 6)
    add(store, files, "Daiki", 7, {"R": "L"}, text="three green frogs run far")
    add(store, files, "Emi", 8, options=Options(NO_TEXT))
    (files / "chiyo.wav").write_bytes(wav_bytes(0.3 * np.sin(np.arange(5 * AUDIO_RATE) * 0.1), AUDIO_RATE))
    write_words(files / "chiyo.TextGrid", timed(TEXT, 9), 5)
    made.stored(store, files / "chiyo.wav", "Chiyo")
    catch_up(store)
    for name, day, sounds in (("Aiko", BEFORE, {"r"}), ("Aiko", AFTER, set()), ("Botan", BEFORE, {"r", "l"})):
        plant(store, lesson_of(store, name, day).id, sounds)
    return store.folder


@pytest.fixture
def study(first_study, home):
    """Three natives; Aiko, who says l for r and later does not; Botan, who is flagged wrongly; Chiyo, as audio alone;
    Daiki, whose text no native has read; and Emi, with no words."""
    shutil.copytree(first_study, home)
    return open_store(home)
