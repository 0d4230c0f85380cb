"""The search and the forced alignment, on class probabilities that are made up."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tongue.speech.accents import pronunciations
from tongue.speech.acoustics import COLUMN, SILENCE, Frames
from tongue.speech.attempts import find_attempts, last_attempts
from tongue.speech.forced import force
from tongue.speech.passage import parse


def heard(symbols, frames=5):
    columns = np.repeat([COLUMN.get(symbol, SILENCE) for symbol in symbols.split()], frames)
    return np.eye(SILENCE + 1)[columns] * 0.958 + 0.001


def found(text, symbols):
    """The phone at which each word that counts begins."""
    words, probabilities = parse(text), heard(symbols)
    choices = [pronunciations(word.text) for word in words]
    attempts = find_attempts(Frames(probabilities, probabilities), choices, [word.sentence for word in words])
    kept = last_attempts(attempts, np.zeros(len(attempts)))
    return {words[attempts[index].word].text: attempts[index].start // 5 for index in kept}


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
    said = heard(f"{talk} W AA CH _ F IH SH IH NG _ G L AH V Z {talk} F P AY T AX {talk} S P AY D ER {talk}")
    choices = [pronunciations(text) for text in ("watch", "fishing", "gloves", "spider")]
    assert [attempt.word for attempt in find_attempts(Frames(said, said), choices, [0] * 4)] == [0, 1, 2, 3, 3]


def test_the_last_of_five_tries_counts_though_it_is_wrong():
    assert found("right", "_ _ R AY T _ _ _ _ _ " * 4 + "_ _ L AY T _") == {"right": 42}


def test_a_drill_word_that_is_wrong_throughout_is_still_placed():
    assert list(found("thirst", "_ _ B AA Z UW _ _")) == ["thirst"]


def test_the_pronunciation_that_was_said_is_chosen_and_an_added_vowel_is_set_apart():
    dark, good = force(heard("_ D AA K G UH D OW _"), [pronunciations("dark"), pronunciations("good")])
    assert [(segment.slot.symbol, segment.start) for segment in dark] == [("D", 5), ("AA", 10), ("K", 15)]
    assert good[-1][1:] == (30, 35, 40)


@given(st.integers(0, 40), st.integers(0, 1000))
def test_forced_phones_keep_their_order_and_a_frame_each(count, seed):
    probabilities = np.random.default_rng(seed).dirichlet(np.full(SILENCE + 1, 0.1), count)
    words = force(probabilities, [pronunciations(text) for text in ("near", "the", "forest")])
    assert len(words) == (3 if count >= 11 else 0)
    edges = [edge for segments in words for segment in segments for edge in segment[1:]]
    assert edges == sorted(edges)
    assert all(0 <= segment.start < segment.end <= count for segments in words for segment in segments)
