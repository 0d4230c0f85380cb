import json
from dataclasses import astuple, replace

import numpy as np
import pytest

import tongue
from benchmarks import copies, vowels
from benchmarks.data import DATA, SAME_WORDS
from benchmarks.sentences import moved, with_frames_of
from benchmarks.simulated import reader
from tests import made
from tongue.articulation.by_references import is_an_example
from tongue.core.errors import TongueError
from tongue.core.signals import Contours, Word
from tongue.pipeline import recompare
from tongue.training.articulation.corpus import load_clips
from tongue.training.articulation.vowels import FITTED
from tongue.trajectories import tables
from tongue.trajectories.results import FEATURES, STREAMS, Method

NATIVES = [reader(seed, text=made.TEXT) for seed in (1, 2)]
LEARNER = reader(4, made.TAP, made.TEXT)


def foreign(reading):
    """As in a language whose phones the model does not know."""
    return replace(reading, words=tuple(replace(word, phones=()) for word in reading.words))


def flagged(result):
    return [j.word.text for j in result.flagged]


def with_word(reading, index, **changes):
    return replace(
        reading, words=tuple(replace(w, **changes) if i == index else w for i, w in enumerate(reading.words))
    )


@pytest.fixture(scope="module")
def filmed(videos):
    return [tongue.read(videos[name]) for name in ("learner", "native one", "native two")]


@pytest.fixture(scope="module")
def passage_natives():
    return [reader(seed) for seed in (1, 2, 3)]


@pytest.mark.parametrize("features", FEATURES)
@pytest.mark.parametrize("stream", STREAMS)
def test_every_method_gives_traced_peaks_and_the_same_verdicts(filmed, features, stream):
    result = tongue.compare(filmed[0], filmed[1:], method=Method(features, stream))
    assert flagged(result) == ["rain"]
    values = [peak.value for peak in result.peaks]
    assert values == sorted(values, reverse=True) != []
    for peak in result.peaks:
        assert abs(peak.time - peak.frame / 30) < 1e-3
        assert [abs(time - frame / 30) < 1e-3 for time, frame in peak.matches] == [True, True]
    json.dumps(result.to_json(), allow_nan=False)


@pytest.mark.parametrize("words", [LEARNER.words, ()], ids=["timed", "wordless"])
def test_changing_the_method_gives_what_comparing_afresh_does(words):
    learner, natives = replace(LEARNER, words=words), [replace(n, words=n.words if words else ()) for n in NATIVES]
    result = tongue.compare(learner, natives, method=Method("contour", "DL"))
    for stream in ("NM-KL", "speaker", "none"):
        method = Method("contour", stream)
        result = recompare(result, learner, natives, method)
        assert result.to_json() == tongue.compare(learner, natives, method=method).to_json()


def test_the_first_peak_and_the_advice_name_the_wrong_sound():
    result = tongue.compare(LEARNER, NATIVES)
    assert result.peaks[0].word == made.RAIN
    assert (result.flagged[0].advice.ipa, result.flagged[0].advice.letters) == ("r", "r")
    for native, (time, _) in zip(NATIVES, result.peaks[0].matches, strict=True):
        assert native.words[made.RAIN].start - 0.02 <= time <= native.words[made.RAIN].end
    assert [j.score for j in tongue.compare(LEARNER, NATIVES[::-1]).words] == [j.score for j in result.words]


def test_one_reference_alone_flags_a_word_of_another_language_and_says_so():
    result = tongue.compare(foreign(reader(4, {"R": "K"}, made.TEXT)), [foreign(NATIVES[0])])
    assert flagged(result) == ["rain"]
    assert result.flagged[0].advice.part
    assert {note.code for note in result.remarks} == {"peaks_from_distance"}


def test_a_reading_of_another_language_against_itself_is_clean():
    assert {j.verdict for j in tongue.compare(foreign(LEARNER), [foreign(LEARNER)] * 2).words} == {"ok"}


def test_weak_tracking_or_alignment_is_unclear_and_a_skipped_word_missing():
    word, contours = LEARNER.words[made.RAIN], LEARNER.contours
    faint = np.where(
        ((contours.times > word.start - 0.05) & (contours.times < word.end))[:, None], 0.05, contours.confidence
    )
    cases = [
        replace(LEARNER, contours=replace(contours, confidence=faint)),
        with_word(LEARNER, made.RAIN, confidence=0.2),
    ]
    cases.append(with_word(LEARNER, made.RAIN, start=0, end=0, phones=()))
    results = [tongue.compare(case, NATIVES) for case in cases]
    assert [r.words[made.RAIN].verdict for r in results] == ["unclear", "unclear", "missing"]
    assert not any(map(flagged, results))


def test_a_reference_whose_word_is_weakly_aligned_accuses_no_one():
    learner, natives = foreign(reader(4, {"R": "K"}, made.TEXT)), list(map(foreign, NATIVES))
    weak = [with_word(native, made.RAIN, confidence=0.2) for native in natives]
    assert tongue.compare(learner, weak).words[made.RAIN].verdict == "unclear"
    assert flagged(tongue.compare(learner, [weak[0], natives[1]])) == ["rain"]


def test_a_references_word_in_which_the_probe_slips_is_no_example(passage_natives):
    native = passage_natives[0]
    index = max(range(40, 60), key=lambda index: native.words[index].duration)
    slipped = moved(native, 12, 1, (native.words[index].start + native.words[index].end) / 2)
    assert [i for i in range(len(native.words)) if not is_an_example(slipped, i)] == [index]


def test_frames_too_far_apart_accuse_no_word():
    clean = reader(4, text=made.TEXT)
    sparse = Contours(*(column[::40] for column in astuple(clean.contours)[:4]))
    assert not tongue.compare(replace(clean, contours=sparse), NATIVES).flagged


def test_words_are_carried_to_a_silent_recording_and_peaks_need_none():
    silent = replace(LEARNER, words=(), timing="none")
    result = tongue.compare(silent, NATIVES)
    assert result.approximate
    assert all(
        w.start < (j.word.start + j.word.end) / 2 < w.end for w, j in zip(LEARNER.words, result.words, strict=True)
    )
    wordless = tongue.compare(silent, [replace(native, words=()) for native in NATIVES])
    assert wordless.peaks
    assert not wordless.words


def test_references_may_each_hold_part_of_the_text(passage_natives):
    def only(reading, sentence):
        return replace(
            reading,
            words=tuple(w if w.sentence == sentence else Word(w.text, sentence=w.sentence) for w in reading.words),
        )

    result = tongue.compare(
        foreign(reader(6)), [only(foreign(native), sentence) for native in passage_natives[:2] for sentence in range(4)]
    )
    assert {j.verdict for j in result.words if j.word.sentence == 4} == {"unclear"}
    assert sum(j.verdict == "ok" for j in result.words) > 85
    assert not result.flagged


def test_mixed_accents_are_pointed_out_and_other_texts_refused():
    mixed = [replace(native, accent=accent) for native, accent in zip(NATIVES, ["Scottish", "American"], strict=True)]
    assert any("American, Scottish" in note for note in tongue.compare(LEARNER, mixed).notes)
    with pytest.raises(TongueError, match="different texts"):
        tongue.compare(LEARNER, [reader(1, text="north wind and sun")])
    with pytest.raises(TongueError, match="MUTIS needs pictures"):
        tongue.compare(LEARNER, NATIVES, method=Method.of("mutis"))


def test_a_phone_of_another_language_that_is_always_wrong_is_blamed(passage_natives):
    def relabelled(reading):
        words = (replace(w, phones=tuple(replace(p, symbol=p.symbol.lower()) for p in w.phones)) for w in reading.words)
        return replace(reading, words=tuple(words))

    result = tongue.compare(relabelled(reader(7, {"K": "T"})), list(map(relabelled, passage_natives)))
    with_k = [j for j in result.words if any(phone.symbol == "k" for phone in j.word.phones)]
    assert len(result.flagged) >= 0.8 * len(with_k)
    assert {j.advice.sound for j in result.flagged} == {"k"}


def test_the_stream_table_ranks_by_the_stated_rule(filmed):
    table = tables.stream_table(filmed, "mutis").set_index("stream")
    assert table.loc["NM-DL", "A:B"] == pytest.approx(table.loc["DL", "A:B"], rel=1e-4)
    first, second, natives = table.loc["none", list(tables.PAIRS)]
    assert table.loc["none", "rank_value"] == pytest.approx((natives + abs(first - second)) * 2 / (first + second))
    assert table.best[table.rank_value.idxmin()]


@made.needs_data
def test_real_vowel_swaps():
    outcome = vowels.measure(vowels.trials(FITTED, each=12))
    assert outcome.auc > 0.93
    assert outcome.good_flagged < 0.05
    assert outcome.swaps_flagged > 0.55


@made.needs_data
def test_real_speakers_own_timing_is_not_taken_for_an_error():
    readings = [copies.Video(stem).copy(rate=30) for stem in SAME_WORDS]
    for one in readings:
        assert not tongue.compare(one, [other for other in readings if other is not one]).flagged


@made.needs_data
def test_two_natives_who_are_much_alike_do_not_accuse_each_other(tmp_path):
    one, other = (clip.reading for clip in load_clips(DATA / "sentences", tmp_path, {"05ms-011.mp4", "26fs-011.mp4"}))
    assert not tongue.compare(one, [other]).flagged


@made.needs_data
def test_a_real_video_against_its_copies():
    video = copies.Video("Ultrax_TD_004")
    plain, others = (
        video.copy(rate=60),
        [video.copy(np.fliplr, rate=30), video.copy(lambda p: p // 2, slower=1.3, rate=30)],
    )
    assert not tongue.compare(plain, others).flagged
    spoiled = with_frames_of(plain, plain.words[1], plain.words[2])
    assert tongue.compare(spoiled, others).peaks[0].word == 1
    assert flagged(tongue.compare(foreign(spoiled), list(map(foreign, others)))) == ["fishing"]
