import json
import shutil

import cv2
import numpy as np
import pytest

from tests import made
from tests.made import tongue
from tongue.io.textgrid import read_words
from tongue.store.recordings import recordings


def test_track_then_compare_from_contours_touches_no_store(videos, tmp_path, home):
    for name in ("learner", "native one"):
        assert tongue("track", videos[name], "--out", tmp_path / f"{name}.csv").returncode == 0
        shutil.copy(videos[name].with_suffix(".TextGrid"), tmp_path)
    assert (tmp_path / "learner.csv").read_text().startswith("frame,time,point,x,y,confidence\n0,0.000000,0,")
    references = ["--reference", tmp_path / "native one.csv", "--reference", videos["native two"]]
    outputs = ["--json", tmp_path / "r.json", "--textgrid", tmp_path / "r.TextGrid"]
    done = tongue("compare", tmp_path / "learner.csv", *references, *outputs, "--text", f"{made.TEXT} home")
    result = json.loads((tmp_path / "r.json").read_text())
    assert [word["verdict"] for word in result["words"]] == ["ok"] * 3 + ["different"] + ["ok"] * 4 + ["missing"]
    assert set(result["words"][0]) >= {"index", "word", "start", "end", "score", "verdict"}
    assert set(result["peaks"][0]) >= {"time", "frame", "value", "word"}
    assert result["peaks"][0]["word"] == "rain"
    assert done.stdout.startswith("1 of 9 words differ; 7 fine, 0 could not be judged and 1 not heard.")
    assert "“r” in “rain”" in done.stdout
    assert len(read_words(tmp_path / "r.TextGrid")) == 8
    assert not home.exists()


def test_stills_go_in_name_order_each_on_its_own(tmp_path):
    frames, truth, _ = made.pictures(1, text="see dark")
    cv2.imwrite(str(tmp_path / "b.png"), frames[9].picture)
    cv2.imwrite(str(tmp_path / "a.png"), np.pad(frames[20].picture, 50))
    assert tongue("track", tmp_path, "--stills", "--out", tmp_path / "o.csv").returncode == 0
    points = np.loadtxt(tmp_path / "o.csv", delimiter=",", skiprows=1)[:, 3:5].reshape(2, 11, 2)
    assert np.linalg.norm(points - [truth[20] + 50, truth[9]], axis=2).mean() < 12


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        ("track notes.mp4 --out o", "notes.mp4 is not a video"),
        ("track absent.mp4 --out o", "absent.mp4 does not exist"),
        ("track notes.mp4 --out notes.mp4", "notes.mp4 is also read or written"),
        ("words c.csv --out o --text wolf", "c.csv has word times that are not of the given text"),
        ("compare c.csv --reference notes.mp4 --json o", "notes.mp4 is not a video"),
        ("compare c.csv --reference c.csv --json o --stream XY", "There is no stream called “XY”"),
        ("compare c.csv --json o --textgrid c.TextGrid", "c.TextGrid is also read or written"),
        ("compare c.csv --reference copy.csv --json o", "copy.csv is the learner's own recording"),
        ("compare x.csv --reference c.csv --reference copy.csv --json o", "copy.csv is the same recording as"),
        ("compare c.csv --reference x.csv --json o", "c.csv has no words in common with x.csv"),
        ("restore notes.mp4", "notes.mp4 is not a zip file"),
    ],
)
def test_bad_input_exits_with_2_and_one_sentence(tmp_path, arguments, sentence):
    (tmp_path / "notes.mp4").write_text("not a video")
    for name, text in {"c": made.TEXT, "copy": made.TEXT, "x": "a dark forest"}.items():
        made.contour_file(tmp_path / f"{name}.csv", 1, text=text)
    before = (tmp_path / "c.TextGrid").read_bytes()
    done = tongue(*arguments.split(), cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert done.stderr.startswith(sentence)
    assert not (tmp_path / "o").exists()
    assert (tmp_path / "c.TextGrid").read_bytes() == before


def test_with_no_reference_the_built_in_model_judges_and_gives_peaks(tmp_path):
    made.contour_file(tmp_path / "c.csv", 4, made.TAP)
    assert tongue("compare", "c.csv", "--json", "r.json", cwd=tmp_path).returncode == 0
    result = json.loads((tmp_path / "r.json").read_text())
    [flagged] = [word for word in result["words"] if word["verdict"] == "different"]
    assert [(s["phone"], s["verdict"] == "different") for s in flagged["sounds"]] == [
        ("R", True),
        ("EY", False),
        ("N", False),
    ]
    assert abs(result["offset"]) < 0.05
    assert len(result["peaks"][0]["references"]) > 1


def test_a_reference_of_another_text_is_named_and_the_others_are_used(tmp_path):
    for seed, text in enumerate([made.TEXT, made.TEXT, "a dark forest"]):
        made.contour_file(tmp_path / f"{seed}.csv", seed, text=text)
    done = tongue("compare", "0.csv", "--reference", "1.csv", "--reference", "2.csv", "--json", "r", cwd=tmp_path)
    assert done.returncode == 0
    assert "2.csv has none of the learner's words" in done.stdout


def test_words_leaves_the_textgrid_that_it_read(tmp_path):
    grid = made.contour_file(tmp_path / "c.csv", 1).with_suffix(".TextGrid")
    before = grid.write_bytes(grid.read_bytes() + b"\n\n") and grid.read_bytes()
    assert tongue("words", "c.csv", "--out", grid, cwd=tmp_path).returncode == 0
    assert grid.read_bytes() == before


def test_importing_a_class_goes_past_a_bad_file_and_skips_what_is_stored(tmp_path, store):
    for seed, name in enumerate(["natives/Sam/a", "natives/Kim/a", "Aiko/2026-11-02"]):
        made.contour_file(tmp_path / "class" / f"{name}.csv", seed, made.TAP if seed == 2 else None)
    (tmp_path / "class" / "Botan.mp4").write_text("not a video")
    first, second = (tongue("import", tmp_path / "class") for _ in range(2))
    assert (first.stdout.splitlines()[-1], second.stdout.splitlines()[-1]) == (
        "3 analysed, 0 already stored, 1 failed.",
        "0 analysed, 3 already stored, 1 failed.",
    )
    assert first.stderr.startswith("Botan: Botan.mp4 is not a video")
    assert "Aiko, 2026-11-02, see talk shoe rain…, 1 flagged" in tongue("list").stdout
    assert tongue("delete", "aiko", input="n\n").returncode == 1
    assert len(recordings(store)) == 3
    assert tongue("delete", "aiko", input="y\n").returncode == 0
    assert len(recordings(store)) == 2
