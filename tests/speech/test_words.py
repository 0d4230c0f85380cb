import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import words as real
from tests import made
from tongue.core.errors import BadFile, TongueError
from tongue.core.paths import DEMO
from tongue.core.signals import Word
from tongue.io.audio import read_audio, wav_bytes
from tongue.io.textgrid import read_words
from tongue.speech.align import NoSpeech, align
from tongue.speech.encoder import RATE
from tongue.speech.passage import WOLF, pair, parse, timed_from
from tongue.speech.phones import place

SENTENCES = WOLF.splitlines()


def test_the_passage_has_five_sentences():
    words = parse(WOLF)
    assert (len(words), words[-1].sentence, words[5].text) == (120, 4, "shepherd")


def test_texts_as_people_type_them():
    assert [w.text for w in parse("1. don’t\r\n2. well-known\r\n3. ｒｅｄ")] == ["don’t", "well-known", "red"]
    for text in ("", " ... ", "word " * 1001):
        with pytest.raises(TongueError):
            parse(text)


@given(st.text("abcdeghilnorstuxy", min_size=1, max_size=12))
def test_any_word_gets_phones_that_fill_it_in_order(text):
    phones = place(Word(text, 1, 2)).phones
    assert [p.start for p in phones] + [2] == [1] + [p.end for p in phones]
    assert all(text[slice(*p.letters)] for p in phones)


def test_a_sound_knows_its_letters():
    assert [(p.symbol, "Thought"[slice(*p.letters)]) for p in place(Word("Thought", 0, 1)).phones] == [
        ("TH", "Th"),
        ("AO", "ough"),
        ("T", "t"),
    ]


def test_words_pair_up_across_gaps_and_repeats_but_not_across_texts():
    timed = [Word(text, i, i + 1) for i, text in enumerate(["The", "cat", "cat", "down"])]
    assert [w.start if w.said else None for w in timed_from(parse("the cat sat down"), timed)] == [0, 2, None, 3]
    assert pair(parse(SENTENCES[0]), parse(SENTENCES[3])) == {}


@pytest.fixture(scope="module")
def voice(speech_model):
    """A simulated reading, and a way to cut words from it."""
    path = next((DEMO / "Native A").glob("*.mp4"))
    samples, words = read_audio(path, RATE), read_words(path.with_suffix(".TextGrid"))

    def cut(first, last):
        return np.pad(samples[round(words[first].start * RATE) : round(words[last].end * RATE)], RATE // 4)

    return cut, words


def test_a_repeat_a_skip_and_reading_on_shift_no_word(voice):
    cut, truth = voice
    pieces = [cut(95, 103), cut(0, 6), cut(0, 12), cut(15, 26), cut(27, 35)]
    found = align(np.concatenate(pieces), parse(SENTENCES[0]), Path("a.wav"))
    starts = np.cumsum([0, *map(len, pieces)]) / RATE + 0.25
    assert [w.text for w in found if not w.said] == ["in", "the"]
    for index, word in enumerate(found):
        shift = starts[2] - truth[0].start if index < 13 else starts[3] - truth[15].start
        assert not word.said or abs(word.start + word.end - truth[index].start - truth[index].end - 2 * shift) < 0.25, (
            word
        )


def test_one_sentence_of_the_passage(voice):
    found = align(voice[0](48, 62), parse(WOLF), Path("a.wav"))
    assert {word.sentence for word in found if word.said} == {2}


def test_another_text_and_no_speech_are_refused(voice):
    with pytest.raises(BadFile, match=r"a\.wav is a recording of some other text"):
        align(voice[0](0, 26), parse("The north wind and the sun were disputing which was stronger"), Path("a.wav"))
    with pytest.raises(NoSpeech):
        align(np.random.default_rng(0).normal(0, 0.01, 2 * RATE).astype(np.float32), parse("wolf"), Path("a.wav"))


def test_the_command_writes_words_and_phones_from_a_sound_file(voice, tmp_path):
    (tmp_path / "a.wav").write_bytes(wav_bytes(voice[0](0, 6), RATE))
    text = "There was once a poor sheppurd boy"
    assert made.tongue("words", tmp_path / "a.wav", "--out", tmp_path / "b.TextGrid", "--text", text).returncode == 0
    assert [word.text for word in read_words(tmp_path / "b.TextGrid") if word.phones] == text.split()


def test_offline_the_download_fails_in_a_sentence(tmp_path):
    (tmp_path / "a.wav").write_bytes(wav_bytes(np.sin(np.arange(8000.0)) * np.hanning(8000), RATE))
    offline = {"HF_HUB_OFFLINE": "1", "TONGUE_MODELS": str(tmp_path)}
    done = made.tongue("words", tmp_path / "a.wav", "--out", tmp_path / "b.TextGrid", env=os.environ | offline)
    assert done.returncode == 2
    assert "could not be downloaded" in done.stderr.splitlines()[-1]


@made.needs_data
def test_real_lessons_with_prompts_and_false_starts(speech_model):
    assert real.same_words()["right"] == 12
