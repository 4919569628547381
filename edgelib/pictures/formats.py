"""Which formats are read, and by which decoder. Each is tested to be read exactly."""

import math
import os
import re
import threading
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageFile, UnidentifiedImageError

from edgelib.pictures.modes import exif_orientation, from_mode
from edgelib.pictures.stored import CONVERT, RAW, Refused, Stored, check_page, check_size

# Pillow's names. MPO is a JPEG with previews, as phones write, and PPM covers PGM and PBM.
BY_PILLOW = ("PNG", "JPEG", "MPO", "WEBP", "GIF", "BMP", "PPM", "AVIF", "HEIF")
SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".webp", ".gif", ".bmp"}
    | {".pbm", ".pgm", ".ppm", ".pnm", ".avif", ".heic", ".heif"}
)
LARGEST_JPEG = 2**28  # pixels; phones take 200 million, and Pillow alone stops at 179

# How files begin.
TIFF = rb"II[*+]\0|MM\0[*+]"
JPEG = rb"\xff\xd8\xff"
HEIC = rb"....ftyp(hei[cx]|hev[cx]|mif1.{4,16}heic)"
DEEP_PNG = rb"\x89PNG.{20}\x10"
DEEP_AVIF = {10: rb"....ftyp.*av1C\x81.[\x40-\x5f]", 12: rb"....ftyp.*av1C\x81.[\x60-\x7f]"}
DEEP_JPEG = rb"\xff[\xc1-\xc3]\0[\x0b\x11][\x09-\x10]"  # a frame's header, further in
NOT_READ = {
    rb"II\*\0....CR|IIR[OS]|MMOR|IIU\0|FUJIFILM|....ftypcrx ": RAW,
    rb"SIMPLE  =": "FITS is not read. Read it with astropy.io.fits.getdata, and pass the array",
    rb".{128}DICM": "DICOM is not read. Read it with pydicom, and pass the array",
    rb"\xff\x0a|....JXL ": f"JPEG XL is not read. {CONVERT}",
    rb"%PDF|<svg|<[?!].*<svg": f"it is a PDF or an SVG, which has no pixels of its own. {CONVERT}",
    rb"P[36]((\s|#[^\n]*\n)+\d+){2}(\s|#[^\n]*\n)+(25[6-9]|2[6-9]\d|[3-9]\d\d|\d{4})": (
        f"colour PPM of more than 8 bits is not read. {CONVERT}"
    ),
}

_pillow_limit = threading.Lock()


def decode(file: BinaryIO, page: int = 0, max_side: int | None = None) -> Stored:
    """The pixels of one page of a file. `max_side` lets a JPEG be decoded small."""
    file.seek(0)
    start = file.read(512)
    file.seek(0)

    def begins(pattern: bytes) -> bool:
        return bool(re.match(pattern, start, re.DOTALL))

    for pattern, reason in NOT_READ.items():
        if begins(pattern):
            raise Refused(reason)
    if begins(TIFF):
        from edgelib.pictures.tiff import read_tiff  # tifffile is slow to import

        return read_tiff(file, page, max_side)
    if begins(HEIC):
        _register_heic()
    image = _open_jpeg(file) if begins(JPEG) else Image.open(file)
    if image.format not in BY_PILLOW:
        raise Refused(f"its format, {image.format}, is not read. {CONVERT}")

    pages = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)
    check_page(page, pages)
    if page:
        image.seek(page)
    shrink = check_size(image.height, image.width, max_side)
    # A JPEG can be decoded at a half, a quarter or an eighth of its size.
    image.draft(None, (math.ceil(image.width * shrink), math.ceil(image.height * shrink)))
    bits = 16 if begins(DEEP_PNG) else image.info.get("bit_depth", 8)
    bits = next((depth for depth, pattern in DEEP_AVIF.items() if begins(pattern)), bits)
    stored = _deep(file, image, bits) if bits > 8 else from_mode(image)
    stored.pages = pages
    return stored


def from_pil(image: Image.Image) -> np.ndarray:
    """A Pillow image as `read_image` would give it. Of several frames, this is the present one.

    Pillow misreads some PNG, TIFF and FITS files. So one that has not been changed since it was
    opened is decoded again, or refused.
    """
    if isinstance(image, ImageFile.ImageFile) and image.format in ("PNG", "TIFF", "PPM", "FITS"):
        if image.tile and image.fp:  # its pixels have not been loaded yet
            return decode(image.fp, image.tell()).picture()  # type: ignore[arg-type]
        if os.path.isfile(image.filename):
            with Image.open(image.filename) as original, open(image.filename, "rb") as file:
                original.seek(image.tell())
                if original.tobytes() == image.tobytes():
                    return decode(file, image.tell()).picture()
    return from_mode(image).picture()


def _register_heic() -> None:
    try:
        from pillow_heif import register_heif_opener
    except ImportError:
        raise Refused(
            "HEIC needs edgelib's optional extra 'heic'. Install it with "
            "`pip install pillow-heif`, or save the picture as a JPEG"
        ) from None
    register_heif_opener()


def _open_jpeg(file: BinaryIO) -> Image.Image:
    """A JPEG can be decoded small, so raise Pillow's limit on size while its header is read."""
    with _pillow_limit:
        usual, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, LARGEST_JPEG // 2  # it allows twice
        try:
            return Image.open(file)
        except UnidentifiedImageError:
            file.seek(0)
            if re.search(DEEP_JPEG, file.read(2**18), re.DOTALL):
                raise Refused(f"JPEG of more than 8 bits is not read. {CONVERT}") from None
            raise
        finally:
            Image.MAX_IMAGE_PIXELS = usual


def _deep(file: BinaryIO, image: Image.Image, bits: int) -> Stored:
    """A PNG, AVIF or HEIC of more than 8 bits a band, of which Pillow would keep only 8."""
    if image.format != "HEIF" and image.tell():
        raise Refused(f"only the first frame of a {bits}-bit animation is read. Save each as a PNG")
    image.load()  # finds any damage, and tags that follow the pixels
    file.seek(0)
    if image.format == "HEIF":
        from pillow_heif import open_heif

        levels = np.asarray(open_heif(file, convert_hdr_to_8bit=False)[image.tell()]) >> 16 - bits
    else:
        from imagecodecs import avif_decode, png_decode

        levels = png_decode(file.read()) if image.format == "PNG" else avif_decode(file.read(), 0)
    bands, white = np.atleast_3d(levels), 2**bits - 1
    stored = Stored(bands, white, orientation=exif_orientation(image))
    if bands.shape[2] in (2, 4):
        stored.levels, stored.opacity = bands[..., :-1], bands[..., -1] / np.float32(white)
    return stored
