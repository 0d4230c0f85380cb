"""Pooling, on margins that are made up."""

from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tongue.core.signals import PhoneEvidence, Word
from tongue.feedback.diagnosis import ADDED, Token, change, diagnose, overall, phone_tokens
from tongue.speech.phones import place

WRONG, RIGHT = 3.0, -7.0


def tokens(sound, wrong, right, heard="L", word=None):
    margins = [WRONG] * wrong + [RIGHT] * right
    return [
        Token(sound, word or f"word {i}", margin, heard if margin > 0 else None) for i, margin in enumerate(margins)
    ]


def test_one_token_is_no_habit_and_many_are():
    (once,), (alone,), (often,) = (diagnose(tokens("r", *counts)) for counts in ((1, 17), (1, 0), (7, 3)))
    assert (once.habit, alone.habit, often.habit, often.heard) == (False, False, True, "L")
    assert once.high < often.low < 0.7 < often.high


def test_a_substitute_is_named_only_if_most_wrong_tokens_share_it():
    mixed = [*tokens("r", 3, 0, "L"), *tokens("r", 3, 0, "W"), *tokens("r", 2, 0, None)]
    assert [(own.habit, own.heard) for own in diagnose(mixed)] == [(True, None)]


def test_r_comes_before_a_commoner_error_that_matters_less():
    assert [own.sound for own in diagnose([*tokens("ð", 20, 0), *tokens("r", 5, 5), *tokens("m", 0, 9)])] == [
        "r",
        "ð",
        "m",
    ]


def test_a_teachers_decisions_are_certain():
    doubtful = [Token("r", "red", -2.0)] * 4
    confirmed, dismissed = ([token._replace(margin=sign * np.inf) for token in doubtful] for sign in (1, -1))
    assert diagnose(dismissed)[0].rate < diagnose(doubtful)[0].rate < diagnose(confirmed)[0].rate
    assert diagnose(confirmed)[0].habit


def test_progress_needs_enough_tokens_and_compares_the_same_words():
    assert change(tokens("r", 8, 1), tokens("r", 1, 8)) == "better"
    assert change(tokens("r", 1, 8), tokens("r", 8, 1)) == "worse"
    assert change(tokens("r", 5, 4), tokens("r", 4, 5)) == "unknown"
    assert change(tokens("r", 2, 0), tokens("r", 0, 2)) == "unknown"
    hard = tokens("r", 6, 0, word="rural")
    assert change(hard, [*hard, *tokens("r", 0, 30, word="red")]) == "unknown"


def test_a_vowel_added_to_a_good_consonant_counts_against_added_vowels_alone():
    word = place(Word("book", 0, 1))
    last = replace(word.phones[-1], audio=PhoneEvidence(4, None, "UW", -5, 4))
    word = Word("book", 0, 1, phones=(*word.phones[:-1], last))
    assert phone_tokens(word, 2, 3) == [Token("k", "book", -6, None, 3), Token(ADDED, "book", 3, "UW")]


@given(st.lists(st.floats(-30, 30), min_size=30, max_size=400), st.floats(0.1, 5))
def test_worse_evidence_never_lowers_a_rate_or_raises_a_mark(margins, more):
    before, after = ([Token("r", "red", margin + shift) for margin in margins] for shift in (0, more))
    (one,), (other,) = diagnose(before), diagnose(after)
    assert 0 <= one.low <= one.rate <= one.high <= 1
    assert other.rate >= one.rate - 1e-9
    assert 0 <= overall(after).low <= overall(after).value <= overall(before).value <= overall(before).high <= 100
    assert overall(before[:29]) is None
