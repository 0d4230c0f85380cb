import pytest
from hypothesis import given
from hypothesis import strategies as st

from tongue.core.notes import Note
from tongue.core.phonetics import IPA, to_arpabet
from tongue.io.textgrid import read_textgrid, write_words


def spaced(labels, start=0.0, length=1.0):
    labels = labels.split() if isinstance(labels, str) else labels
    return [(start + i * length, start + (i + 1) * length, label) for i, label in enumerate(labels)]


def grid(path, *tiers):
    text = f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n99\n<exists>\n{len(tiers)}\n'
    for name, intervals in tiers:
        text += f'"IntervalTier"\n"{name}"\n0\n99\n{len(intervals)}\n'
        text += "".join('{}\n{}\n"{}"\n'.format(a, b, label.replace('"', '""')) for a, b, label in intervals)
    path.write_text(text, "utf-8")
    return read_textgrid(path)


def phones_of(path, text, phones, names=("words", "phones"), more=()):
    each = [word.split() for word in phones.split("|")]
    intervals = [interval for i, word in enumerate(each) for interval in spaced(word, i / 2, 0.5 / len(word))]
    words, _ = grid(path, (names[0], spaced(text, length=0.5)), *more, (names[1], intervals))
    return "|".join(" ".join(phone.symbol for phone in word.phones) for word in words)


@pytest.mark.parametrize(
    ("tiers", "used"),
    [
        (["Teacher - words", "Learner - words"], 1),
        (["words_student", "words_teacher"], 0),
        (["Teacher - words", "Ken - words"], 1),
        (["Sam - words", "Aiko - words"], 1),
        (["words", "words"], 0),
        (["Mary"], 0),
        (["comments", "Mary"], 1),
    ],
)
def test_a_tier_that_had_to_be_chosen_is_named(tmp_path, tiers, used):
    filled = [(name, spaced("six spoons", 10 * i)) for i, name in enumerate(tiers)]
    words, notes = grid(tmp_path / "aiko_2.TextGrid", *filled, ("John", spaced([""])))
    assert [(word.text, word.start) for word in words] == [("six", 10 * used), ("spoons", 10 * used + 1)]
    assert notes == (Note("tier_used", (tiers[used],)),)


def test_phones_come_from_the_same_speaker_as_the_words(tmp_path):
    teacher = [("Teacher - words", spaced("no")), ("Teacher - phones", spaced("N OW1", length=0.25))]
    assert (
        phones_of(tmp_path / "a.TextGrid", "see", "S IY1", ("Learner - words", "Learner - phones"), teacher) == "S IY"
    )


def test_tiers_of_any_name_are_told_apart_by_what_they_hold(tmp_path):
    assert phones_of(tmp_path / "a.TextGrid", "thick", "θ ɪ k", ("John", "Mary")) == "TH IH K"


@pytest.mark.parametrize("tier", [("Mary", spaced(["six spoons of snow"])), ("phones", spaced("S IY")), ("words", [])])
def test_a_textgrid_without_words_is_said_to_be_unused(tmp_path, tier):
    assert grid(tmp_path / "a.TextGrid", tier) == ((), (Note("textgrid_unused"),))


@pytest.mark.parametrize(
    "phones",
    [
        "DH AH0|TH IH1 K|R EH1 D|JH AH1 G|SH OW1 Z|B AE1 D|W ER1 K IH0 NG sp",
        "dh ax|th ih k|r eh d|jh ah g|sh ow z|b ae d|w er k ih ng pau",
        "ð ə|θ ˈɪ k|ɹ ɛ d|d͡ʒ ʌ ɡ|ʃ oʊ z|b æ d|w ɝ k ɪ ŋ",
        "ð ə|θ ɪ k|ɹ ɛ d|dʒ ɐ ɡ|ʃ əw z|b a d|w ɜː c ɪ ŋ",
        "D @|T I k|r e d|dZ V g|S @U z|b { d|w 3: k I N <p:>",
        'D @|T "I k_h|r\\ E d|dZ V g|S oU z|b { d|w 3` k I N',
    ],
    ids=["arpabet", "lower-case", "ipa", "mfa-british", "sampa", "x-sampa"],
)
def test_every_alphabet_gives_the_same_phones(tmp_path, phones):
    canonical = [("KAN-MAU", spaced("D@ TIk", length=0.5))]
    found = phones_of(
        tmp_path / "a.TextGrid", "the thick red jug shows bad working", phones, ("ORT-MAU", "MAU"), canonical
    )
    assert found == "DH AX|TH IH K|R EH D|JH AH G|SH OW Z|B AE D|W ER K IH NG"


def test_a_stray_label_keeps_itself_and_spoils_no_other(tmp_path):
    assert phones_of(tmp_path / "a.TextGrid", "gap", "beep g a p") == "beep G AE P"


def test_taps_and_glottal_stops_stand_for_what_is_spelled(tmp_path):
    found = phones_of(tmp_path / "a.TextGrid", "ladder water it", "l æ ɾ ɚ|w ɔ ɾ ɚ|ʔ ɪ ʔ")
    assert found == "L AE D ER|W AO T ER|IH T"


@pytest.mark.parametrize(
    ("text", "phones", "kept"),
    [
        ("kimi sakana", "k i m i|s a k a n a", None),
        ("tres perros", "t ɾ e s|p e r o s", None),
        ("hon desu", "h o N|d e s u", "h o /N/|d e s u"),
        ("schöne Bücher", "S 2: n @|b y: C 6", "/S/ 2: n @|b y: C 6"),
        ("wir fussen", "v ɪ ɐ|f ʊ s ə n", None),
        ("bon vin", "b ɔ̃|v ɛ̃", None),
    ],
)
def test_other_languages_keep_their_labels_and_never_pass_for_arpabet(tmp_path, text, phones, kept):
    path = tmp_path / "a.TextGrid"
    assert phones_of(path, text, phones) == (kept or phones)
    words, _ = read_textgrid(path)
    write_words(path, words, 9)
    assert read_textgrid(path) == (words, ())


@given(st.lists(st.sampled_from(sorted(IPA))))
def test_arpabet_and_its_ipa_read_back_unchanged(symbols):
    symbols = [*symbols, "AX"]
    assert to_arpabet(symbols) == to_arpabet([IPA[symbol] for symbol in symbols]) == symbols
