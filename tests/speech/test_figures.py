"""A part of the benchmarks, on real speakers whom no network was trained on. The bounds allow for its small size."""

import pytest

from benchmarks import audio, drills, words
from tests import made
from tongue.training.speech import corpus, figures

pytestmark = [made.needs_data, pytest.mark.usefixtures("speech_model")]


def percent(figure):
    return float(figure.removesuffix("%"))


def test_natives_of_many_regions_are_not_accused():
    row = audio.native_accents(every=8)
    assert percent(row["flagged"]) <= 1.3
    assert int(row["for the worst reader"].split()[0]) <= 5
    assert percent(row["missing"]) <= 0.5


def test_learners_wrong_words_are_flagged_and_their_good_ones_are_not():
    row = audio.learners(every=3)
    assert percent(row["words in their sentence"]) >= 99
    assert percent(row["wrong words flagged"]) >= 60
    assert percent(row["passed words flagged"]) <= 6


def test_flags_fall_on_phones_that_annotators_marked():
    """The shipped networks have heard these speakers, so this guards against a loss and is no figure."""
    scored = [
        word for own in corpus.annotated_learners(audio.DATA)[::15] for word in audio.recording_of([own]).scored()
    ]
    row = figures.detection("", list(figures.marked_phones(scored)))
    assert percent(row["flagged"]) >= 8
    assert percent(row["flags on marked phones"]) >= 65
    assert float(row["best F1"]) >= 0.5


def test_a_word_with_another_consonant_is_flagged():
    row = next(audio.rhymes(every=11))
    assert percent(row["claimed words flagged"]) >= 84
    assert percent(row["right words flagged"]) <= 2


@pytest.mark.parametrize(("speed", "least_er"), [("slow", 50), ("fast", 25)])
def test_a_simulated_katakana_reading_is_flagged_for_its_own_errors(speed, least_er):
    """A fast long a is mostly taken for a British ɜ."""
    row = audio.katakana(speed)
    assert percent(row["words found"]) >= 97
    assert min(percent(row[sound]) for sound in ("R", "L", "TH", "DH", "V", "+")) > 50
    assert percent(row["ER"]) > least_er
    assert max(percent(row[sound]) for sound in ("M", "N", "K", "P")) <= 10


def test_damaged_audio_accuses_hardly_more():
    _, *rows = audio.other_natives(sentences=12)
    assert max(percent(row["flagged"]) for row in rows) <= 2


def test_retakes_are_found_and_other_texts_refused():
    found, uninvented, refused = (percent(row["right"]) for row in words.retakes(every=9))
    assert min(found, uninvented, refused) >= 90


def test_a_looped_try_is_never_both_right_and_wrong():
    row = drills.loops(every=301)
    assert (row["tries looped"] >= 4, row["both right and wrong"]) == (True, 0)
