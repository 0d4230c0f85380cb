"""Folders of images: the frames of one recording, or unrelated stills."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from tongue.core.errors import BadFile
from tongue.io.recording import NeedsRate, Recording, check_extent, check_file, indexed
from tongue.io.text import natural_order

SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff")


def list_images(folder: Path) -> list[Path]:
    """The folder's images in name order."""
    if not folder.is_dir():
        raise BadFile(folder, "is not a folder of images" if folder.exists() else "does not exist")
    images = [p for p in folder.iterdir() if p.suffix.lower() in SUFFIXES and not p.name.startswith(".")]
    if not images:
        raise BadFile(folder, "holds no images")
    return sorted(images, key=lambda path: path.name)


def read_image(path: Path) -> np.ndarray:
    check_file(path)
    try:
        with Image.open(path) as image:
            check_extent(path, 0, *image.size)
            if image.mode.startswith("I"):
                deep = np.asarray(image)
                return (deep >> max(0, int(deep.max()).bit_length() - 8)).astype(np.uint8)
            return np.array(ImageOps.exif_transpose(image).convert("L"))
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise BadFile(path, "is not an image, or it is damaged or cut short") from error


def read_image_folder(folder: Path, rate: float | None) -> Recording:
    """Numbers in the names count as numbers, so that frame 2 comes before frame 10."""
    images = sorted(list_images(folder), key=lambda path: natural_order(path.name))
    if not rate or not 0 < rate < np.inf:
        raise NeedsRate(folder, "is a folder of images, so it needs a frame rate (--fps)")
    check_extent(folder, len(images) / rate)
    shape = read_image(images[0]).shape

    def picture(index: int) -> np.ndarray:
        image = read_image(images[index])
        if image.shape != shape:
            raise BadFile(images[index], f"is not the same size as {images[0].name}")
        return image

    files = {f"/{i:06}{image.suffix.lower()}": image for i, image in enumerate(images)}
    return Recording(folder, len(images) / rate, indexed(np.arange(len(images)) / rate, picture), files=files)
