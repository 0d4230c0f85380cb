import shutil
import unicodedata
import zipfile

import cv2
import numpy as np
import pydicom
import pytest
from pydicom.encaps import encapsulate

from benchmarks.data import DATA
from tests import made
from tongue.core.errors import BadFile
from tongue.core.options import Options
from tongue.core.signals import Word
from tongue.io.archive import unpack
from tongue.io.audio import wav_bytes
from tongue.io.contours import read_contours
from tongue.io.files import open_recording, read_overlay
from tongue.io.folders import find_recordings
from tongue.io.textgrid import read_words, write_words
from tongue.io.ult import read_parameters
from tongue.store.recordings import load_playback, source_path
from tongue.tracking.msd import distance_to
from tongue.tracking.scan import scan

PARAMETERS = """NumVectors=64\nPixPerVector=200\nZeroOffset=25\nBitsPerPixel=8\nAngle=0,036\nPixelsPerMm=2,5
FramesPerSec=30\nTimeInSecsOfFirstFrame=-0,25\n"""


@pytest.fixture(scope="module")
def frames():
    return [frame.picture for frame in made.pictures(1, text="see dark")[0]]


def write_ult(folder, frames):
    angle, radius = (np.arange(64)[:, None] - 31.5) * 0.036, np.arange(200) + 25
    x, y = (200 + radius * np.sin(angle)).astype(np.float32), (266 - radius * np.cos(angle)).astype(np.float32)
    (folder / "take.ult").write_bytes(b"".join(cv2.remap(f, x, y, cv2.INTER_LINEAR).tobytes() for f in frames))
    (folder / "takeUS.txt").write_text(PARAMETERS)
    (folder / "take.txt").write_text("see dark\n01/02/2027 10:00:00\nYamada, Hanako,\n")
    return folder / "take.ult"


def write_dicom(path, frames, jpeg):
    data = pydicom.Dataset()
    data.file_meta = pydicom.dataset.FileMetaDataset()
    data.file_meta.TransferSyntaxUID = pydicom.uid.JPEGBaseline8Bit if jpeg else pydicom.uid.ExplicitVRLittleEndian
    data.SOPClassUID, data.SOPInstanceUID = pydicom.uid.UltrasoundMultiFrameImageStorage, "1.2.3"
    data.PatientName, data.NumberOfFrames, data.FrameTime = "Yamada^Hanako", len(frames), 40
    data.Rows, data.Columns = frames[0].shape
    data.BitsAllocated, data.BitsStored, data.HighBit, data.PixelRepresentation = 8, 8, 7, 0
    data.SamplesPerPixel, data.PhotometricInterpretation = (3, "YBR_FULL_422") if jpeg else (1, "MONOCHROME2")
    if jpeg:
        data.PlanarConfiguration = 0
        data.PixelData = encapsulate([cv2.imencode(".jpg", np.dstack([f] * 3))[1].tobytes() for f in frames])
    else:
        data.PixelData = np.array(frames).tobytes()
    region = pydicom.Dataset()
    region.RegionSpatialFormat, region.PhysicalUnitsYDirection = 1, 3
    region.RegionLocationMinX0, region.RegionLocationMinY0 = 0, 40
    region.RegionLocationMaxX1, region.RegionLocationMaxY1 = 390, 260
    region.PhysicalDeltaX = region.PhysicalDeltaY = 0.04
    data.SequenceOfUltrasoundRegions = [region]
    data.save_as(path, enforce_file_format=True)
    return path


def test_a_raw_export_has_its_offset_and_prompt_and_leaves_no_name(frames, tmp_path, store):
    path = write_ult(tmp_path, frames)
    recording = open_recording(path)
    assert (next(recording.pictures.stream()).time, recording.prompt) == (-0.25, "see dark")
    kept = made.stored(store, path, "A")
    assert open_recording(source_path(store, kept)).prompt == "see dark"
    assert not made.files_holding(store.folder, "Yamada")


def test_a_raw_export_needs_its_parameters_and_whole_frames(frames, tmp_path):
    path = write_ult(tmp_path, frames)
    path.write_bytes(path.read_bytes()[:-7])
    with pytest.raises(BadFile, match=r"take\.ult is cut short"):
        open_recording(path)
    (tmp_path / "takeUS.txt").unlink()
    with pytest.raises(BadFile, match=r"take\.ult needs its parameter file"):
        open_recording(path)


@pytest.mark.parametrize("jpeg", [False, True])
def test_a_cine_loop_has_its_times_and_scale_and_leaves_no_name(frames, tmp_path, store, jpeg):
    path = write_dicom(tmp_path / "IM0001", frames, jpeg)
    kept = made.stored(store, path, "A")
    for recording in (open_recording(path), open_recording(source_path(store, kept))):
        found = list(recording.pictures.stream())
        assert (len(found), found[3].time, recording.mm_per_unit) == (len(frames), 0.12, pytest.approx(0.4))
        assert abs(found[3].picture.astype(int) - frames[3]).mean() < 2
    assert not made.files_holding(store.folder, "Yamada")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(BadFile, match="cut short"):
        open_recording(path)


def test_a_folder_of_images_counts_numbers_as_numbers(frames, tmp_path, store):
    (folder := tmp_path / "frames").mkdir()
    for index, frame in enumerate(frames):
        cv2.imwrite(str(folder / f"f{index}.png"), frame)
    (folder / ".DS_Store").write_bytes(b"\0")
    with pytest.raises(BadFile, match="needs a frame rate"):
        open_recording(folder)
    kept = made.stored(store, folder, "A", options=Options(rate=25))
    for path in (folder, source_path(store, kept)):
        found = list(open_recording(path, rate=25).pictures.stream())
        assert found[10].time == 0.4
        assert np.array_equal([frame.picture for frame in found], frames)


def test_companions_match_in_any_case_and_unicode_form_and_inside_a_zip(videos, tmp_path):
    (folder := tmp_path / "in").mkdir()
    shutil.copy(videos["learner"], folder / "がくせい One.MP4")
    shutil.copy(
        videos["learner"].with_suffix(".TextGrid"), folder / unicodedata.normalize("NFD", "がくせい one.textgrid")
    )
    (folder / "がくせい ONE.wav").write_bytes(wav_bytes(np.sin(np.arange(800.0)), 8000))
    (folder / "._がくせい One.MP4").write_bytes(b"\0")
    assert find_recordings(folder) == [folder / "がくせい One.MP4"]
    recording = open_recording(shutil.make_archive(str(tmp_path / "all"), "zip", folder))
    assert (" ".join(word.text for word in recording.words), recording.sound.suffix) == (made.TEXT, ".wav")


@pytest.mark.parametrize(
    "name", ["../outside.mp4", "/outside.mp4", "a/../../outside.mp4", "..\\outside.mp4", "C:/x.mp4"]
)
def test_a_zip_that_points_outside_itself_unpacks_nothing(tmp_path, name):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("fine.txt", "x")
        archive.writestr(zipfile.ZipInfo(name), "x")
    with pytest.raises(BadFile, match=r"a\.zip .* points outside"):
        unpack(tmp_path / "a.zip", tmp_path / "into")
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]


def test_a_zip_is_limited_by_its_unpacked_size(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.mp4", bytes(100_000))
    with pytest.raises(BadFile, match="unpacks to more than the limit"):
        unpack(tmp_path / "a.zip", tmp_path / "into", max_bytes=50_000)


def test_a_textgrid_that_does_not_fit_is_refused(videos, tmp_path):
    shutil.copy(videos["learner"], tmp_path / "a.mp4")
    write_words(tmp_path / "a.TextGrid", [Word("late", 50, 51)], 60)
    with pytest.raises(BadFile, match=r"a\.TextGrid does not fit a\.mp4"):
        open_recording(tmp_path / "a.mp4")


@made.needs_data
def test_the_real_export_and_its_own_splines_lie_together():
    recording = open_recording(DATA / "aaa" / "File156.ult")
    scanned = scan(recording)
    ours = scanned.contours
    assert ours.times[0] == pytest.approx(0.59569)
    theirs = read_overlay(recording, recording.tracing, ours.times)
    gaps = [distance_to(ours.points[ours.nearest(t), 4:8], p) for t, p in zip(theirs.times, theirs.points, strict=True)]
    assert np.nanmedian(gaps) * scanned.mm_per_px < 2


@made.needs_data
def test_every_real_sample_is_read(store):
    for name in ("File156_splines.csv", "it01.tsv", "it01-dlc.tsv", "it01-palate.tsv"):
        assert np.isfinite(read_contours(DATA / "aaa" / name).contours.points).any()
    assert all(read_parameters(DATA / "aaa" / name).rate > 20 for name in ("sample_01US.txt", "ultrasuite.param"))
    assert all(read_words(path) for path in (DATA / "textgrids").iterdir())
    assert set(load_playback(store, made.stored(store, DATA / "aaa" / "it01.tsv", "A")).overlays) == {"palate"}
