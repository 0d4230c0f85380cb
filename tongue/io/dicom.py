"""DICOM cine loops."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import pydicom
from pydicom.pixels import apply_color_lut, iter_pixels

from tongue.core.errors import BadFile
from tongue.core.signals import Frame
from tongue.io.recording import Pictures, Recording, check_extent, spread

_KEPT = """SOPClassUID Rows Columns NumberOfFrames SamplesPerPixel PhotometricInterpretation PlanarConfiguration
BitsAllocated BitsStored HighBit PixelRepresentation PixelAspectRatio FrameTime FrameTimeVector CineRate PixelData
RedPaletteColorLookupTableDescriptor GreenPaletteColorLookupTableDescriptor BluePaletteColorLookupTableDescriptor
RedPaletteColorLookupTableData GreenPaletteColorLookupTableData BluePaletteColorLookupTableData
SequenceOfUltrasoundRegions""".split()
_CENTIMETRES, _TISSUE = 3, 1
_DAMAGED = "is a DICOM file that is damaged, cut short or compressed in a way that is not supported"


def read_dicom(path: Path) -> Recording:
    try:
        header = pydicom.dcmread(path, stop_before_pixels=True)
        count, width, height = int(header.get("NumberOfFrames") or 1), int(header.Columns), int(header.Rows)
    except Exception as error:  # pydicom has no common error type
        raise BadFile(path, "is not a DICOM picture file, or it is damaged") from error
    if count < 2:
        raise BadFile(path, "holds one picture, not a cine loop")
    times = _times(path, header, count)
    check_extent(path, times[-1], width, height)

    def pictures(indices: list[int] | None = None) -> Iterator[np.ndarray]:
        done = 0
        try:
            for pixels in iter_pixels(path, indices=indices):
                done += 1
                yield _grey(pixels, header)
        except Exception as error:
            raise BadFile(path, _DAMAGED) from error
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


def _times(path: Path, header: pydicom.Dataset, count: int) -> np.ndarray:
    steps = np.atleast_1d(np.array(header.get("FrameTimeVector") or [], float))
    if len(steps) == count and (steps[1:] > 0).all():
        return (steps.cumsum() - steps[0]) / 1000
    step = float(header.get("FrameTime") or 0) or 1000 / float(header.get("CineRate") or np.inf)
    if step <= 0:
        raise BadFile(path, "does not say how far apart its frames are")
    check_extent(path, (count - 1) * step / 1000)
    return np.arange(count) * step / 1000


def _grey(pixels: np.ndarray, header: pydicom.Dataset) -> np.ndarray:
    bits = int(header.BitsStored)
    if header.PhotometricInterpretation == "PALETTE COLOR":
        pixels = apply_color_lut(pixels, header)
        bits = 8 * pixels.itemsize
    pixels = (pixels >> max(0, bits - 8)).astype(np.uint8)
    if pixels.ndim == 3:
        return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    return 255 - pixels if header.PhotometricInterpretation == "MONOCHROME1" else pixels
