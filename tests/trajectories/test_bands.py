"""The bands hold the truth 95% of the time, on seeded simulated studies in which speakers differ more than tokens do.

Each column of a table of tokens is a study of its own, so one call makes thousands.
"""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tongue.trajectories import bands

STUDIES = 2000


def tokens(rng, speakers, own, lessons=1, words=8, spread=(0.5, 0.3, 0.5), shared_words=None):
    """`own` holds each speaker's anatomy, which is the same on both sides. Speakers say unequal numbers of tokens."""
    by_side, by_lesson, by_word = spread
    keys, rows = [], []
    for speaker in speakers:
        habit = own[speaker] + rng.normal(0, by_side, STUDIES)
        for _ in range(lessons):
            lesson, probe = rng.integers(10**9), rng.normal(0, by_lesson, STUDIES)
            for word in range(words):
                usual = habit + probe + rng.normal(0, by_word, STUDIES)
                usual += 0 if shared_words is None else shared_words[word]
                for _ in range(1 + (speaker + word) % 3):
                    keys.append((speaker, lesson, f"w{word}"))
                    rows.append(usual + rng.normal(0, 0.5, STUDIES))
    return pd.DataFrame(np.array(rows), pd.MultiIndex.from_tuples(keys, names=bands.LEVELS))


def coverage(estimate):
    return np.mean(abs(estimate.mean) <= estimate.margin())


@pytest.mark.parametrize("count", [2, 3, 12])
def test_a_band_over_speakers_holds_where_one_over_tokens_does_not(count):
    rng = np.random.default_rng(count)
    study = tokens(rng, range(count), rng.normal(0, 1, (count, STUDIES)))
    assert 0.935 < coverage(bands.mean_of(study)) < 0.965
    assert np.mean(abs(study.mean()) <= 1.96 * study.sem()) < 0.6


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (range(6), range(6)),
        (range(2), range(2)),
        (range(12), range(12, 15)),
        (range(3), range(3, 6)),
        (range(8), range(4, 12)),
        (range(10), range(3)),
        (range(1), range(1, 4)),
    ],
    ids=["paired", "two paired", "learners and natives", "three each", "half shared", "some left", "one and natives"],
)
def test_the_band_of_a_difference_holds(first, second):
    rng = np.random.default_rng(1)
    own = rng.normal(0, 1, (15, STUDIES))
    found = bands.difference(tokens(rng, first, own), tokens(rng, second, own))
    assert found.level == "speaker"
    assert 0.925 < coverage(found) < 0.985


def test_one_speaker_has_a_band_over_lessons_or_else_over_paired_words():
    rng, own = np.random.default_rng(2), np.zeros((1, STUDIES))
    weeks = bands.difference(*(tokens(rng, [0], own, 3, spread=(0, 1, 0.5)) for _ in range(2)))
    words = rng.normal(0, 3, (8, STUDIES))
    once = bands.difference(*(tokens(rng, [0], own, spread=(0, 0, 0.5), shared_words=words) for _ in range(2)))
    assert (weeks.level, once.level) == ("lesson", "word")
    assert 0.935 < coverage(weeks) < 0.985 and 0.935 < coverage(once) < 0.965
    assert once.margin().mean() < 1  # pairing takes out what the words' own shapes add


def test_the_paired_and_the_unpaired_case_are_the_textbook_tests():
    rng = np.random.default_rng(3)
    own = rng.normal(0, 1, (9, STUDIES))
    for others, test in (
        (range(5), stats.ttest_rel),
        (range(5, 9), lambda b, a: stats.ttest_ind(b, a, equal_var=False)),
    ):
        sides = tokens(rng, range(5), own), tokens(rng, others, own)
        one, other = (bands.unit_means(side)["speaker"] for side in sides)
        found = bands.difference(*sides)
        assert found.mean + found.margin() == pytest.approx(test(other, one).confidence_interval().high)


@pytest.mark.parametrize(("speakers", "share"), [(5, 0.5), (10, 0.8), (30, 0.9)])
def test_the_interval_of_a_share_holds_when_speakers_differ(speakers, share):
    rng, held = np.random.default_rng(speakers), []
    for _ in range(1000):
        trials = rng.integers(1, 20, speakers)
        low, high = bands.share_interval(rng.binomial(trials, rng.beta(3 * share, 3 * (1 - share), speakers)), trials)
        held.append(low <= share <= high)
    assert 0.93 < np.mean(held) < 0.999
