import shutil
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tongue.core.errors import BadFile
from tongue.core.signals import Word
from tongue.io.audio import wav_bytes
from tongue.io.files import open_recording, why_unused
from tongue.io.folders import companions, find_recordings, stem_of, unused_files
from tongue.io.textgrid import write_words

DLC = "DLC_resnet50_TongueJan5shuffle1_1030000"
FRAMES = " ".join(f"x/f{i}.png" for i in range(20))


def fill(folder, names):
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(b"x")
    found = find_recordings(folder)
    return found, [path for inner in folder.glob("**/") for path in unused_files(inner, found)]


@pytest.mark.parametrize(
    ("names", "recordings", "causes"),
    [
        ("x.ult xUS.txt x.txt x_Track0.wav x_splines.csv x-palate.tsv x.TextGrid", "x.ult", {}),
        ("Marcus.ult MarcusUS.txt Marcus.txt Marcus.wav", "Marcus.ult", {}),
        ("x.ult x.param x_Track0.wav x_Track1.wav", "x.ult", {"x_Track1.wav": "x_Track0.wav goes with x.ult"}),
        ("xUS.txt x.txt x.wav", "", dict.fromkeys(["xUS.txt", "x.txt", "x.wav"], "x.ult, are missing")),
        ("x_Track0.wav", "", {"x_Track0.wav": "x.ult, are missing"}),
        ("xUS.txt x.wav x_splines.csv", "x_splines.csv", {"xUS.txt": "x.ult, are missing"}),
        ("x.mp4.part x.wav y.flv", "y.flv", dict.fromkeys(["x.mp4.part", "x.wav"], "not finished")),
        ("x.mp3 x.wav x.TextGrid y.m4a", "x.wav y.m4a", {"x.mp3": "not one of the files that are read with x.wav"}),
        ("x.mp4 x.txt y.TextGrid", "x.mp4", {"x.txt": "read with x.mp4", "y.TextGrid": "no recording of the same"}),
        (f"x.mp4 x{DLC}.csv x{DLC}_labeled.mp4", "x.mp4", {f"x{DLC}_labeled.mp4": "read with x.mp4"}),
        (f"x{DLC}.csv x{DLC}_filtered.csv x.wav", f"x{DLC}.csv", {f"x{DLC}_filtered.csv": "read with"}),
        (f"{FRAMES} x/x.wav x/x.csv x.TextGrid", "x", {}),
        (f"{FRAMES} x/voice.wav", "x", {"voice.wav": "name it x.wav"}),
        ("a.wav me.jpg you.jpg", "a.wav", dict.fromkeys(["me.jpg", "you.jpg"], "single picture")),
        ("x.zip x.wav", "x.wav x.zip", {}),
    ],
)
def test_each_file_is_used_or_named_with_its_cause(tmp_path, names, recordings, causes):
    found, unused = fill(tmp_path, names.split())
    assert [path.name for path in found] == recordings.split()
    assert {path.name for path in unused} == set(causes)
    for path in unused:
        assert why_unused(path).startswith(path.name) and causes[path.name] in why_unused(path)


ENDINGS = f""".mp4 .MOV .ult US.txt .param .txt .wav .mp3 _Track0.wav _Track1.wav .TextGrid .csv .con _splines.csv
-palate.tsv {DLC}.csv {DLC}.h5 .mp4.part .docx .png .zip"""


@given(st.sets(st.tuples(st.sampled_from(["a", "Marcus", "b/a", "a/a", "a 1.2"]), st.sampled_from(ENDINGS.split()))))
def test_no_file_of_any_folder_is_lost(names):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        found, unused = fill(folder, map("".join, names))
        used = {*found, *(frame for path in found if path.is_dir() for frame in path.glob("*.png"))}
        used |= {file for path in found if path.suffix != ".zip" for _, file in companions(path).values()}
        assert {path for path in folder.rglob("*") if path.is_file()} - used == set(unused)
        assert all(why_unused(path).startswith(path.name) for path in unused)


def test_deeplabcuts_file_has_its_videos_name():
    assert stem_of(Path(f"Aiko 1{DLC}_filtered.csv")) == "Aiko 1"


def test_a_textgrid_is_among_the_files_read_even_if_it_has_no_words(tmp_path):
    (tmp_path / "a.wav").write_bytes(wav_bytes(np.sin(np.arange(8000.0)), 8000))
    for words in ([Word("see", 0.1, 0.5)], []):
        write_words(tmp_path / "a.TextGrid", words, 1)
        assert [path.name for path in open_recording(tmp_path / "a.wav").files.values()] == ["a.wav", "a.TextGrid"]


def test_a_zip_with_nothing_to_use_says_why(tmp_path):
    fill(tmp_path, ["in/xUS.txt", "in/x.wav"])
    with pytest.raises(BadFile, match=r"x\.ult, are missing"):
        open_recording(shutil.make_archive(str(tmp_path / "all"), "zip", tmp_path / "in"))
