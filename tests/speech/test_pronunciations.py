import pytest
from hypothesis import given
from hypothesis import strategies as st

from tongue.core.signals import Phone, Word
from tongue.speech.accents import as_given, pronunciations
from tongue.speech.dictionary import listed
from tongue.speech.phones import SYMBOLS, place, sound_of, with_phones


def accepts(text, said, accent="any"):
    return any(
        len(slots) == len(said.split()) and all(s in slot.accepted for s, slot in zip(said.split(), slots, strict=True))
        for slots in pronunciations(text, accent)
    )


@pytest.mark.parametrize(
    ("text", "american", "british"),
    [
        ("dark", "D AA R K", "D AA K"),
        ("party", "P AA R DX IY", "P AA T IY"),
        ("near", "N IH R", "N IH AX"),
        ("after", "AE F T ER", "AA F T AX"),
        ("hot", "HH AA T", "HH AO T"),
    ],
)
def test_both_accents_are_right_unless_one_is_chosen(text, american, british):
    assert accepts(text, american)
    assert accepts(text, british)
    assert (accepts(text, american, "american"), accepts(text, british, "american")) == (True, False)
    assert accepts(text, british, "british")


@pytest.mark.parametrize(
    ("text", "said"), [("of", "AX V"), ("to", "T AX"), ("him", "IH M"), ("coloured", "K AH L AX D")]
)
def test_weak_forms_and_british_spellings(text, said):
    assert accepts(text, said)


@pytest.mark.parametrize(
    ("text", "said"),
    [("right", "L AY T"), ("ship", "SH IY P"), ("cat", "K AH T"), ("heard", "HH AA D"), ("cat", "K AA T")],
)
def test_no_accent_excuses_a_learners_error(text, said):
    assert not accepts(text, said)


def test_an_r_that_a_textgrid_gives_may_be_silent_in_britain():
    assert as_given("dark", ["D", "AA", "R", "K"])[2].optional
    assert not as_given("dark", ["D", "AA", "R", "K"], "american")[2].optional
    assert as_given("red", ["R", "EH", "D"])[0].accepted == ("R",)


def test_schwa_and_an_r_or_l_after_a_vowel_are_sounds_of_their_own():
    def sounds(text):
        return " ".join(map(sound_of, place(Word(text, 0, 1)).phones))

    assert [sounds(text) for text in ("above", "little", "roar", "forest")] == [
        "ə b ʌ v",
        "l ɪ t ə -l",
        "r ɔ -r",
        "f ɔ r ə s t",
    ]


def test_a_textgrids_phones_win_over_the_dictionary():
    (word,) = with_phones([Word("red", 0, 3, phones=tuple(Phone(s, i, i + 1) for i, s in enumerate(["L", "EH", "D"])))])
    assert [(p.symbol, p.start, p.place) for p in word.phones] == [
        ("L", 0, "onset"),
        ("EH", 1, "nucleus"),
        ("D", 2, "coda"),
    ]


def test_a_made_up_word_is_not_listed():
    assert not listed("sheppurd")


@given(st.from_regex(r"[a-zé][a-z0-9'-]{0,12}", fullmatch=True), st.sampled_from(["any", "american", "british"]))
def test_any_word_has_a_pronunciation_that_can_be_heard(text, accent):
    found = pronunciations(text, accent)
    assert found
    assert all(slots and all(set(slot.accepted) <= set(SYMBOLS) for slot in slots) for slots in found)
