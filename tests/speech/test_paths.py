"""The search and the verifier, on class probabilities that are made up."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tongue.speech.accents import pronunciations
from tongue.speech.acoustics import CLASSES, COLUMN, SILENCE, Frames
from tongue.speech.align import find_sayings, place_words
from tongue.speech.passage import parse
from tongue.speech.search import force, force_word
from tongue.speech.verification import last_sayings


def heard(symbols, frames=5):
    columns = np.repeat([COLUMN.get(symbol, SILENCE) for symbol in symbols.split()], frames)
    return np.eye(len(CLASSES))[columns] * 0.95 + 0.001


def recording(symbols):
    """Frames, and one steady voice."""
    probabilities = heard(symbols)
    return Frames(np.tile(probabilities, 2)), np.zeros((len(probabilities), 2))


def found(text, symbols):
    """The phone at which each word that counts begins."""
    words = parse(text)
    return {
        words[word].text: saying.start // 5 for word, (saying, _) in place_words(*recording(symbols), words).items()
    }


def test_an_unspoken_word_loses_no_other():
    said = "_ W AA CH _ F IH SH IH NG _ G L AH V Z _ S P AY D ER _"
    assert found("watch fishing elephant gloves spider", said) == {"watch": 1, "fishing": 5, "gloves": 11, "spider": 17}


def test_a_word_that_is_misread_beyond_recognition_is_placed_and_not_missing():
    before, after = "_ DH AX B OY W AA Z W AA CH IH NG _", "_ N IH R AX D AA R K F AO R AX S T _"
    text = "the boy was watching sheep near a dark forest"
    assert found(text, f"{before} M OW G AA L UW B AO M OW {after}")["sheep"] >= 14
    assert "sheep" not in found(text, f"{before} {after}")
    assert found("the boy was watching sheep", f"{before} M OW G AA L UW _")["sheep"] >= 14


def test_a_poor_saying_before_the_teachers_is_a_try_and_not_talk():
    talk = "_ _ N AW K AE N Y UW T EH L M IY W AH T DH IH S W AH N IH Z _ _ " * 2
    said = f"{talk} W AA CH _ F IH SH IH NG _ G L AH V Z {talk} F P AY T AX {talk} S P AY D ER {talk}"
    sayings, _ = find_sayings(*recording(said), parse("watch fishing gloves spider"))
    poor = said.split().index("AY") * 5
    assert [saying.word for saying in sayings if saying.start <= poor < saying.end] == [3]


def test_a_later_saying_counts_only_if_it_is_likely_to_be_the_learners():
    words = np.array([0, 1, 1, 2])
    assert last_sayings(words, np.array([0.9, 0.99, 0.9, 0.9])) == [0, 2, 3]
    assert last_sayings(words, np.array([0.9, 0.99, 0.3, 0.9])) == [0, 1, 3]
    assert last_sayings(words, np.array([0.1, 0.1, 0.1, 0.1])) == []


def test_the_last_of_five_tries_counts_though_it_is_wrong():
    assert found("right", "_ _ R AY T _ _ _ _ _ " * 4 + "_ _ L AY T _") == {"right": 42}


def test_a_drill_word_that_is_wrong_throughout_is_still_placed():
    assert list(found("thirst", "_ _ S AA AA S + T + _ _")) == ["thirst"]


def test_the_pronunciation_that_was_said_is_chosen_and_an_added_vowel_stays_with_its_consonant():
    dark, good = force(heard("_ D AA K G UH D + _"), [pronunciations("dark"), pronunciations("good")])
    assert [(segment.slot.symbol, segment.start) for segment in dark.segments] == [("D", 5), ("AA", 10), ("K", 15)]
    assert good.segments[-1][1:] == (30, 40)


def test_a_word_with_given_times_leaves_its_neighbours_phones_alone():
    segments = force_word(heard("M IY S AA N OW"), pronunciations("saw"), 10, 20)
    assert [segment[1:] for segment in segments] == [(10, 15), (15, 20)]


def test_a_pause_inside_a_number_belongs_to_no_phone():
    (number,) = force(heard("_ TH R IY _ _ _ OW F AY V _"), [pronunciations("305")])
    assert [segment[1:] for segment in number.segments][2:4] == [(15, 20), (35, 40)]


@given(st.integers(0, 40), st.integers(0, 1000))
def test_forced_phones_keep_their_order_and_a_frame_each(count, seed):
    probabilities = np.random.default_rng(seed).dirichlet(np.full(len(CLASSES), 0.1), count)
    words = force(probabilities, [pronunciations(text) for text in ("near", "the", "forest")])
    assert len(words) == (3 if count >= 11 else 0)
    edges = [edge for word in words for segment in word.segments for edge in segment[1:]]
    assert edges == sorted(edges)
    assert all(0 <= segment.start < segment.end <= count for word in words for segment in word.segments)
