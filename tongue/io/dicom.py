"""DICOM cine loops."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import pydicom
from pydicom.encaps import generate_frames
from pydicom.pixels import apply_color_lut, iter_pixels

from tongue.core.errors import BadFile, undecodable
from tongue.core.signals import Frame
from tongue.io.recording import NeedsRate, Pictures, Recording, check_extent, spread

_KEPT = """SOPClassUID Rows Columns NumberOfFrames SamplesPerPixel PhotometricInterpretation PlanarConfiguration
BitsAllocated BitsStored HighBit PixelRepresentation PixelAspectRatio FrameTime FrameTimeVector CineRate PixelData
RedPaletteColorLookupTableDescriptor GreenPaletteColorLookupTableDescriptor BluePaletteColorLookupTableDescriptor
RedPaletteColorLookupTableData GreenPaletteColorLookupTableData BluePaletteColorLookupTableData
SegmentedRedPaletteColorLookupTableData SegmentedGreenPaletteColorLookupTableData
SegmentedBluePaletteColorLookupTableData RecommendedDisplayFrameRate SequenceOfUltrasoundRegions""".split()
_LOSSLESS_JPEG = (pydicom.uid.JPEGLossless, pydicom.uid.JPEGLosslessSV1)
_END_OF_IMAGE = b"\xff\xd9"
_PIXEL_DATA_HEAD = 12
"""Bytes of tag, type and length before the compressed frames."""
_CENTIMETRES, _TISSUE = 3, 1
_DAMAGED = "is a DICOM file that is damaged, cut short or compressed in a way that is not supported"


def read_dicom(path: Path, rate: float | None = None) -> Recording:
    """`rate` is the frame rate of a loop whose header gives none."""
    try:
        header = pydicom.dcmread(path, stop_before_pixels=True)
        count, width, height = int(header.get("NumberOfFrames") or 1), int(header.Columns), int(header.Rows)
    except Exception as error:  # pydicom has no common error type
        raise undecodable(path, "is not a DICOM picture file, or it is damaged") from error
    if count < 2:
        raise BadFile(path, "holds one picture, not a cine loop")
    times = _times(path, header, count, rate)
    check_extent(path, times[-1], width, height)

    def pictures(indices: list[int] | None = None) -> Iterator[np.ndarray]:
        done = 0
        try:
            palette = _palette(header) if header.PhotometricInterpretation == "PALETTE COLOR" else None
            for pixels in _pixels(path, header, indices):
                done += 1
                yield _grey(pixels, header) if palette is None else palette[pixels]
        except Exception as error:
            raise undecodable(path, _DAMAGED) from error
        if done != len(indices or times):
            raise BadFile(path, _DAMAGED)

    list(pictures([count - 1]))
    tall, wide = header.get("PixelAspectRatio") or (1, 1)
    box, aspect, mm = None, float(wide) / float(tall), None
    for region in header.get("SequenceOfUltrasoundRegions", []):
        if box is None and region.get("RegionSpatialFormat") == _TISSUE and "RegionLocationMaxY1" in region:
            left, top, right, bottom = (
                int(region[f"RegionLocation{k}"].value) for k in ("MinX0", "MinY0", "MaxX1", "MaxY1")
            )
            box = left, top, right + 1, bottom + 1
            across, down = (abs(region.get(f"PhysicalDelta{axis}") or 0) for axis in "XY")
            if region.get("PhysicalUnitsYDirection") == _CENTIMETRES and across and down:
                aspect, mm = across / down, 10 * down

    def stream() -> Iterator[Frame]:
        return (Frame(float(time), picture) for picture, time in zip(pictures(), times, strict=False))

    loop = Pictures(count, stream, lambda: list(pictures(spread(count))), aspect, box)
    return Recording(path, float(2 * times[-1] - times[-2]), loop, mm_per_unit=mm)


def copy_without_names(source: Path, target: Path) -> None:
    """Copy the pictures and their geometry, and no other part of the header."""
    original, copy = pydicom.dcmread(source), pydicom.Dataset()
    copy.update({original[key].tag: original[key] for key in _KEPT if key in original})
    copy.remove_private_tags()
    copy.file_meta = pydicom.dataset.FileMetaDataset()
    copy.file_meta.TransferSyntaxUID = original.file_meta.TransferSyntaxUID
    copy.SOPClassUID = original.get("SOPClassUID") or pydicom.uid.UltrasoundMultiFrameImageStorage
    copy.SOPInstanceUID = pydicom.uid.generate_uid()
    copy.save_as(target, enforce_file_format=True)


def _times(path: Path, header: pydicom.Dataset, count: int, rate: float | None) -> np.ndarray:
    """Each frame's time in seconds. The header gives milliseconds since the frame before, or one rate."""
    steps = np.atleast_1d(np.array(header.get("FrameTimeVector") or [], float))
    if len(steps) == count - 1:  # some scanners leave out the first frame's zero, and some the last frame
        steps = np.append(0, steps) if steps[0] > 0 else np.append(steps, steps[-1])
    if len(steps) == count and (steps[1:] > 0).all():
        return (steps.cumsum() - steps[0]) / 1000
    frame_time = float(header.get("FrameTime") or 0)
    rates = [frame_time and 1000 / frame_time, header.get("CineRate"), header.get("RecommendedDisplayFrameRate"), rate]
    usable = [float(value) for value in rates if value and 0 < value < np.inf]
    if not usable:
        raise NeedsRate(path, "does not say how far apart its frames are, so it needs a frame rate (--fps)")
    check_extent(path, (count - 1) / usable[0])
    return np.arange(count) / usable[0]


def _pixels(path: Path, header: pydicom.Dataset, indices: list[int] | None) -> Iterator[np.ndarray]:
    """Some frames, or all, as (height, width) or RGB. pydicom has no decoder of its own for the lossless JPEGs."""
    syntax = header.file_meta.TransferSyntaxUID
    if syntax not in (*_LOSSLESS_JPEG, *pydicom.uid.JPEGLSTransferSyntaxes):
        yield from iter_pixels(path, indices=indices)
        return
    import imagecodecs

    with path.open("rb") as file:
        pydicom.dcmread(file, stop_before_pixels=True)
        file.seek(_PIXEL_DATA_HEAD, 1)
        for index, data in enumerate(generate_frames(file, number_of_frames=int(header.NumberOfFrames))):
            if indices is not None and index not in indices:
                continue
            if _END_OF_IMAGE not in data[-8:]:
                raise EOFError
            if syntax in _LOSSLESS_JPEG:  # the colour spaces are named so that the samples come as they were stored
                stored = "RGB" if header.SamplesPerPixel == 3 else None
                pixels = imagecodecs.jpeg8_decode(data, colorspace=stored, outcolorspace=stored)
            else:
                pixels = imagecodecs.jpegls_decode(data)
            if pixels.ndim == 3 and pixels.shape[:2] != (header.Rows, header.Columns):  # one colour after another
                pixels = np.moveaxis(pixels, 0, -1)
            yield pixels[..., 0] if header.PhotometricInterpretation.startswith("YBR") else pixels


def _palette(header: pydicom.Dataset) -> np.ndarray:
    """The grey of each stored value. Eight-bit colours are often kept in sixteen-bit words, in either half."""
    colours = apply_color_lut(np.arange(2 ** min(16, header.BitsAllocated)), header)[None, :, :3]
    colours = colours >> 8 if colours.max() > 255 else colours
    return np.asarray(cv2.cvtColor(colours.astype(np.uint8), cv2.COLOR_RGB2GRAY)[0])


def _grey(pixels: np.ndarray, header: pydicom.Dataset) -> np.ndarray:
    pixels = (pixels >> max(0, int(header.BitsStored) - 8)).astype(np.uint8)
    if pixels.ndim == 3:
        return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    return 255 - pixels if header.PhotometricInterpretation == "MONOCHROME1" else pixels
