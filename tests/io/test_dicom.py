import cv2
import imagecodecs
import numpy as np
import pydicom
import pytest
from pydicom import uid
from pydicom.encaps import encapsulate

from tongue.core.errors import BadFile
from tongue.io.files import copy_recording, open_recording
from tongue.io.recording import NeedsRate

FRAMES = np.random.default_rng(0).integers(0, 256, (4, 24, 32), np.uint8)
COLOURS = np.random.default_rng(1).integers(0, 256, (4, 24, 32, 3), np.uint8)
CHANNELS = ("Red", "Green", "Blue")


def write(path, frames=FRAMES, syntax=uid.ExplicitVRLittleEndian, encode=None, **header):
    data = pydicom.Dataset()
    data.file_meta = pydicom.dataset.FileMetaDataset()
    data.file_meta.TransferSyntaxUID = syntax
    data.SOPClassUID, data.SOPInstanceUID = uid.UltrasoundMultiFrameImageStorage, "1.2.3"
    data.NumberOfFrames, data.Rows, data.Columns = frames.shape[:3]
    data.BitsAllocated = data.BitsStored = 8 * frames.itemsize
    data.PixelRepresentation, data.FrameTime, data.PlanarConfiguration = 0, 40, 0
    data.SamplesPerPixel, data.PhotometricInterpretation = (3, "RGB") if frames.ndim == 4 else (1, "MONOCHROME2")
    data.PixelData = encapsulate([bytes(encode(f)) for f in frames], has_bot=False) if encode else frames.tobytes()
    data.update(header)
    data.save_as(path, enforce_file_format=True)
    return path


def read_with_its_copy(path, **how):
    """The times and pictures, which the stored copy must give too."""
    recording = open_recording(path, **how)
    copy = open_recording(copy_recording(recording, path.parent / "store" / "source"), **how)
    (times, pictures), kept = (zip(*r.pictures.stream(), strict=True) for r in (recording, copy))
    assert all(np.array_equal(a, b) for a, b in zip((times, pictures), kept, strict=True))
    assert np.array_equal(recording.pictures.glimpse(), pictures)
    return times, np.array(pictures)


def lossless_jpeg(frame):
    stored = "RGB" if frame.ndim == 3 else None
    bits = 8 if frame.itemsize == 1 else 12
    return imagecodecs.jpeg8_encode(frame, lossless=True, bitspersample=bits, colorspace=stored, outcolorspace=stored)


@pytest.mark.parametrize(
    ("syntax", "encode"), [(uid.JPEGLosslessSV1, lossless_jpeg), (uid.JPEGLSLossless, imagecodecs.jpegls_encode)]
)
@pytest.mark.parametrize(
    ("frames", "header", "grey"),
    [
        (FRAMES, {}, FRAMES),
        (FRAMES.astype(np.uint16) << 4, {"BitsStored": 12}, FRAMES),
        (COLOURS, {}, [cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in COLOURS]),
        (COLOURS, {"PhotometricInterpretation": "YBR_FULL"}, COLOURS[..., 0]),
    ],
    ids=["grey", "12-bit", "rgb", "ybr"],
)
def test_lossless_frames_come_out_exactly(tmp_path, syntax, encode, frames, header, grey):
    path = write(tmp_path / "a.dcm", frames, syntax, encode, **header)
    assert np.array_equal(read_with_its_copy(path)[1], grey)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(BadFile, match="cut short"):
        open_recording(path)


@pytest.mark.parametrize(
    ("kind", "bits", "table"),
    [
        ("", 16, (255 - np.arange(256)) * 257),
        ("", 16, 255 - np.arange(256)),
        ("", 8, 255 - np.arange(256)),
        ("", 8, (255 - np.arange(256)) * 256),
        ("Segmented", 16, [0, 1, 65535, 1, 255, 0]),
    ],
    ids=["16-bit", "low-half", "8-bit-in-words", "high-half", "segmented"],
)
def test_a_palette_gives_its_greys(tmp_path, kind, bits, table):
    header = {f"{name}PaletteColorLookupTableDescriptor": [256, 0, bits] for name in CHANNELS}
    header |= {f"{kind}{name}PaletteColorLookupTableData": np.array(table, "<u2").tobytes() for name in CHANNELS}
    path = write(tmp_path / "a.dcm", PhotometricInterpretation="PALETTE COLOR", **header)
    assert np.array_equal(read_with_its_copy(path)[1], 255 - FRAMES)


@pytest.mark.parametrize(
    ("header", "milliseconds"),
    [
        ({"FrameTimeVector": [0, 10, 20, 30]}, [0, 10, 30, 60]),
        ({"FrameTimeVector": [10, 20, 30]}, [0, 10, 30, 60]),
        ({"FrameTimeVector": [0, 10, 20]}, [0, 10, 30, 50]),
        ({"CineRate": 50, "RecommendedDisplayFrameRate": 25}, [0, 20, 40, 60]),
        ({"RecommendedDisplayFrameRate": 25}, [0, 40, 80, 120]),
        ({}, [0, 100, 200, 300]),
    ],
)
def test_times_come_from_the_header_or_else_from_the_given_rate(tmp_path, header, milliseconds):
    times, _ = read_with_its_copy(write(tmp_path / "a.dcm", FrameTime=None, **header), rate=10)
    assert times == pytest.approx(np.divide(milliseconds, 1000))


@pytest.mark.parametrize(
    ("syntax", "encode"),
    [
        (uid.JPEG2000Lossless, lambda frame: imagecodecs.jpeg2k_encode(frame, codecformat="j2k")),
        (uid.RLELossless, lambda frame: bytes([1, 0, 0, 0, 64]).ljust(64, b"\0") + imagecodecs.packbits_encode(frame)),
    ],
)
def test_jpeg_2000_and_run_lengths(tmp_path, syntax, encode):
    assert np.array_equal(read_with_its_copy(write(tmp_path / "a.dcm", FRAMES, syntax, encode))[1], FRAMES)


def test_a_loop_with_no_timing_asks_for_a_rate(tmp_path):
    with pytest.raises(NeedsRate, match="needs a frame rate"):
        open_recording(write(tmp_path / "a.dcm", FrameTime=None))
