import io
import struct

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from praatio import textgrid

from tongue.core.errors import BadFile
from tongue.core.signals import Contours, Phone, Word
from tongue.io import tables
from tongue.io.contours import read_contours
from tongue.io.export import FORMATS, as_csv
from tongue.io.textgrid import read_words, write_words


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("text")


def random_contours(seed, frames=4, count=11):
    rng = np.random.default_rng(seed)
    points = rng.uniform(1, 700, (frames, count, 2)).round(3)
    points[-1, 1] = np.nan
    sure = rng.random((frames, count)).round(3) * np.isfinite(points[..., 0])
    return Contours(np.arange(frames), np.arange(frames) / 25, points, sure, rng.random((frames, 3, 3)).round(3))


@given(st.integers(0, 99), st.integers(2, 6), st.integers(4, 30), st.sampled_from(list(FORMATS)))
def test_each_export_reads_back_unchanged(folder, seed, frames, count, form):
    contours, (suffix, write) = random_contours(seed, frames, count), FORMATS[form]
    (path := folder / f"a{suffix}").write_text(write(contours))
    back = read_contours(path, 25).contours
    np.testing.assert_allclose(back.points, contours.points)
    np.testing.assert_allclose(back.times, contours.times)
    assert write(back) == write(contours)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace(",", ";").replace(".", ",").encode(),
        lambda text: text.replace(",", "\t").encode("utf-16"),
        lambda text: f"Lesson 3\n\n{text.upper()}\n,,,,,\n".encode(),
    ],
    ids=["excel", "semicolons", "unicode-text", "title"],
)
def test_a_csv_as_spreadsheets_save_it(folder, change):
    contours = random_contours(1)
    (path := folder / "saved.csv").write_bytes(change(as_csv(contours)))
    assert as_csv(read_contours(path).contours) == as_csv(contours)


@given(st.data(), st.sampled_from(list(FORMATS)))
def test_a_damaged_contour_file_is_read_or_refused_by_name(folder, data, form):
    text = FORMATS[form][1](random_contours(0))
    start = data.draw(st.integers(0, len(text)))
    damaged = (
        text[:start] + data.draw(st.text('0.,-\t\n"ex*', max_size=5)) + text[start + data.draw(st.integers(0, 400)) :]
    )
    (path := folder / "damaged.csv").write_text(damaged)
    try:
        assert (np.diff(read_contours(path, 25).contours.times) > 0).all()
    except BadFile as error:
        assert str(error).startswith("damaged.csv ")


def test_edgetrak(folder):
    (path := folder / "a.con").write_text(
        "".join(f" {10 * i + 5:6}\t {50 - i:6}\t {10 * i + 6:6}\t {60:6}\t\n" for i in range(4))
    )
    contours = read_contours(path, 50).contours
    assert contours.points[:, 1].tolist() == [[15, 49], [16, 60]]
    assert contours.times.tolist() == [0, 0.02]
    with pytest.raises(BadFile, match="needs a frame rate"):
        read_contours(path)


@pytest.mark.parametrize("mark", "\t,")
def test_the_three_spline_layouts_agree(folder, mark):
    angles = np.linspace(-0.8, 0.8, 42)
    pairs = np.column_stack([50 * np.sin(angles), 50 * np.cos(angles)]).ravel()
    named = "\t".join(f"{axis}{i} DLC_Tongue" for i in range(42) for axis in "XY")
    layouts = [
        ("", [42, *[50] * 42, *angles, *[100] * 42]),
        ("", pairs),
        (f"Name\tTime of sample\tPrompt\t{named}\n", pairs),
    ]
    for header, cells in layouts:
        row = "\t".join(map(str, cells))
        (path := folder / "splines.csv").write_text(header + "".join(f"Ann\t{t}\tgap\t{row}\n" for t in (0.5, 0.6)))
        path.write_text(path.read_text().replace("\t", mark))
        contours = read_contours(path).contours
        np.testing.assert_allclose(contours.points[1], pairs.reshape(-1, 2) * (1, -1), atol=1e-6)
        assert contours.times.tolist() == [0.5, 0.6]


def test_several_recordings_are_laid_end_to_end_and_a_row_of_totals_is_none_of_them(folder):
    spline = "\t".join(map(str, [5.0, *[50] * 5, *np.linspace(-0.8, 0.8, 5), *[100] * 5]))
    takes = [("1/2/2027 9:00:00", "gap", 0.5), ("1/2/2027 9:01:00", "cap", 0.25)]
    text = "".join(f"Ann\t{day}\t{at + t}\t{word}\t{spline}\n" for day, word, at in takes for t in (0, 0.125))
    (path := folder / "takes.csv").write_text(text)
    recording = read_contours(path)
    assert [(word.text, word.start) for word in recording.words] == [("gap", 0), ("cap", 0.45)]
    assert recording.contours.times == pytest.approx([0.0625, 0.1875, 0.5125, 0.6375])
    path.write_text(f"{text}Total\t\t1.75\tall\t{spline}\n")
    with pytest.raises(BadFile, match="no date on line 5"):
        read_contours(path)


WORDS = (Word('say "狼"', 0.5, 1.0, phones=(Phone("S", 0.5, 1.0),)), Word("wolf", 1.25, 2.0))


@pytest.mark.parametrize("form", ["long_textgrid", "short_textgrid"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_textgrids_in_praats_text_forms(folder, form, encoding):
    write_words(path := folder / "a.TextGrid", WORDS, 3, ["ok", "different"])
    grid = textgrid.openTextgrid(str(path), False)
    assert [entry.label for entry in grid.getTier("verdicts").entries] == ["ok", "different"]
    grid.save(str(path), form, True)
    text = path.read_text("utf-8")
    path.write_text(text, encoding)
    assert read_words(path) == WORDS
    path.write_text(text[: len(text) // 2], encoding)
    with pytest.raises(BadFile, match="cut short"):
        read_words(path)


def test_chronological_and_binary_textgrids(folder):
    (path := folder / "b.TextGrid").write_text(
        '"Praat chronological TextGrid text file"\n0 3 ! Time domain.\n1 ! Number of tiers.\n'
        '"IntervalTier" "Word" 0 3\n\n! Word:\n1 1.25 2\n"wolf"\n'
    )
    assert read_words(path) == WORDS[1:]
    head = b"ooBinaryFile\x08TextGrid" + struct.pack(">dd?i", 0, 3, True, 1) + b"\x0cIntervalTier\0\x05words"
    path.write_bytes(head + struct.pack(">ddidd", 0, 3, 1, 1.25, 2) + b"\0\x04wolf")
    assert read_words(path) == WORDS[1:]


def test_text_never_starts_a_formula_and_numbers_stay_numbers():
    table = pd.DataFrame({"name": ["=1+1", " @x", "-a", "Ann", None], "value": [-1.5, 2, 3, 4, 5]})
    back = pd.read_csv(io.BytesIO(tables.as_csv(table)))
    assert back.name.tolist()[:4] == ["'=1+1", "' @x", "'-a", "Ann"]
    assert back.value.tolist() == table.value.tolist()
    assert pd.read_parquet(io.BytesIO(tables.as_parquet(table))).equals(table)


def test_edgetrak_and_deeplabcut_files_keep_to_the_limit_on_points(folder):
    (con := folder / "many.con").write_text("1 2 3 4\n" * 1001)
    (csv := folder / "many.csv").write_text(FORMATS["deeplabcut"][1](random_contours(0, 2, 1001)))
    for path in (con, csv):
        with pytest.raises(BadFile, match="limit of 1000 points"):
            read_contours(path, 25)


def test_a_deeplabcut_file_that_has_lost_its_first_column_is_named_as_that(folder):
    lines = FORMATS["deeplabcut"][1](random_contours(0)).splitlines()
    (path := folder / "cut.csv").write_text("\n".join(line.partition(",")[2] for line in lines))
    with pytest.raises(BadFile, match="looks like DeepLabCut's"):
        read_contours(path, 25)
