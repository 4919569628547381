"""Picture files are read as a person sees them, and written whole or not at all."""

import io
import os
import struct
import sys
import zlib
from pathlib import Path

import cv2
import imagecodecs
import numpy as np
import pillow_heif
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageFile, features

from edgelib.pictures.checks import as_picture, to_grey
from edgelib.pictures.files import read_image, save_image
from edgelib.pictures.formats import from_pil

pytestmark = pytest.mark.filterwarnings("error")

COLOUR = np.random.default_rng(0).integers(0, 256, (24, 40, 3), dtype=np.uint8)
GREY = COLOUR[..., 0].copy()
DEEP = np.random.default_rng(1).integers(0, 65536, (24, 40), dtype=np.uint16)
CORNER = np.zeros((64, 96), np.uint8)  # no turn or mirror leaves it the same
CORNER[:16, :48] = 255


def encoded(image, kind, **options):
    file = io.BytesIO()
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(
        file, kind, **options
    )
    return file


@pytest.mark.parametrize(
    "levels, white, kind",
    [(COLOUR, 255, kind) for kind in ("PNG", "TIFF", "BMP", "PPM")]
    + [(GREY, 255, kind) for kind in ("PNG", "TIFF", "PPM")]
    + [(DEEP, 65535, kind) for kind in ("PNG", "TIFF", "PPM")]
    + [(GREY > 99, 1, kind) for kind in ("PNG", "TIFF")]
    + [(DEEP.astype(">u2"), 65535, "TIFF"), (DEEP // 16, 65535, "PNG")]
    + [(DEEP.astype(np.float32) / 99 - 50, 1, "TIFF"), (DEEP.astype(np.int32) - 999, 1, "TIFF")],
)
def test_every_level_is_kept(levels, white, kind):
    image = read_image(encoded(levels, kind))
    assert image.dtype == np.float32 and image.flags.writeable and image.flags.c_contiguous
    assert_allclose(image, levels / white, rtol=1e-6)


@pytest.mark.parametrize("kind", ["PNG", "GIF"])
def test_a_palette_gives_its_colours_and_its_clear_entry_gives_white(kind):
    palette = np.array([[200, 0, 0], [0, 90, 0], [0, 0, 0], [9, 9, 250]], np.uint8)
    image = Image.fromarray(GREY % 4)
    image.putpalette(palette.tobytes())
    assert_allclose(read_image(encoded(image, kind)), palette[GREY % 4] / 255, atol=1e-6)
    palette[2] = 255
    seen = read_image(encoded(image, kind, transparency=2))
    assert_allclose(seen, palette[GREY % 4] / 255, atol=1e-6)


@pytest.mark.parametrize("bands", [GREY[..., None], COLOUR])
def test_transparency_goes_on_white(bands):
    alpha = (DEEP >> 8).astype(np.uint8)[..., None]
    expected = bands / 255 * (alpha / 255) + 1 - alpha / 255
    seen = read_image(encoded(np.dstack([bands, alpha]), "PNG"))
    assert_allclose(seen, expected.squeeze(), atol=1 / 255)


@pytest.mark.parametrize("mode", ["LA", "La", "RGBA", "RGBa"])
def test_a_clear_picture_is_white_in_any_mode(mode):
    assert (from_pil(Image.new(mode, (3, 2))) == 1).all()


@pytest.mark.parametrize("levels, white", [(GREY, 255), (DEEP, 65535)])
def test_a_transparent_level_goes_on_white(levels, white):
    key = int(levels[3, 3])
    seen = read_image(encoded(levels, "PNG", transparency=key))
    assert_allclose(seen, np.where(levels == key, 1, levels / white), atol=1e-6)


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_cmyk_inks_give_their_colour(kind):
    red = Image.new("CMYK", (8, 8), (0, 255, 255, 0))
    assert_allclose(read_image(encoded(red, kind))[4, 4], [1, 0, 0], atol=0.01)


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "RGBX", "RGBa", "CMYK", "YCbCr", "HSV"])
def test_colour_in_any_mode_is_the_same_colour(mode):
    image = Image.fromarray(COLOUR).convert("RGBA" if mode == "RGBa" else "RGB").convert(mode)
    assert_allclose(from_pil(image), COLOUR / 255, atol=0.03)


STORED = {  # how a camera stores an upright picture under each EXIF orientation
    1: CORNER,
    2: CORNER[:, ::-1],
    3: CORNER[::-1, ::-1],
    4: CORNER[::-1],
    5: CORNER.T,
    6: np.rot90(CORNER),
    7: CORNER[::-1, ::-1].T,
    8: np.rot90(CORNER, -1),
}


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", STORED)
def test_pictures_come_upright(orientation, kind, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = orientation
    path = tmp_path / "turned"
    path.write_bytes(encoded(STORED[orientation].copy(), kind, exif=exif).getvalue())
    assert_array_equal(to_grey(read_image(path)) > 0.5, CORNER > 0)
    assert_array_equal(to_grey(read_image(path, max_side=24)) > 0.5, CORNER[::4, ::4] > 0)


def test_one_mistyped_tag_does_not_stop_a_picture_coming_upright():
    text = b"72 dpi\0\0"  # where the resolution should be a fraction
    tags = struct.pack("<HHHIHxxHHIII", 2, 0x0112, 3, 1, 6, 0x011A, 2, len(text), 38, 0)
    file = encoded(STORED[6].copy(), "JPEG", exif=b"Exif\0\0II*\0\x08\0\0\0" + tags + text)
    assert_array_equal(read_image(file) > 0.5, CORNER > 0)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_unreadable_tags_leave_the_picture_as_stored(kind):
    file = encoded(CORNER, kind, exif=b"Exif\0\0not tags at all")
    assert_array_equal(to_grey(read_image(file)) > 0.5, CORNER > 0)


@pytest.mark.parametrize("loaded", [False, True])
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
def test_a_pillow_image_comes_upright_too(kind, loaded, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    (tmp_path / "a").write_bytes(encoded(STORED[6].copy(), kind, exif=exif).getvalue())
    with Image.open(tmp_path / "a") as image:
        if loaded:
            image.load()
        for _ in range(2):
            assert_array_equal(as_picture(image), read_image(tmp_path / "a"))


@pytest.mark.parametrize("suffix", [".png", ".tif"])
def test_dim_sixteen_bit_colour_keeps_its_levels(suffix, tmp_path):
    path, dim = tmp_path / f"dim{suffix}", COLOUR.astype(np.uint16)
    cv2.imwrite(str(path), dim[..., ::-1])
    assert_allclose(read_image(path), dim / 65535, rtol=1e-6)
    with Image.open(path) as image:
        assert_array_equal(as_picture(image), read_image(path))
        image.load()
        assert_array_equal(as_picture(image), read_image(path))
        image.paste("white", (0, 0, 40, 24))  # and now it is no longer the file
        assert (as_picture(image) == 1).all()


@pytest.mark.parametrize(
    "inks, ground", [((0, 0), 1), ((255, 255), 0), ((240, 99), 0), ((255, 0), 0.5)]
)
@pytest.mark.parametrize("hidden", [0, 255])
def test_artwork_goes_on_a_ground_that_shows_all_of_it(inks, ground, hidden):
    art = np.full((20, 40, 4), [hidden] * 3 + [0], np.uint8)
    art[5:15, 5:15], art[5:15, 25:35] = ([ink] * 3 + [255] for ink in inks)
    expected = np.where(art[..., 3], art[..., 0] / 255, ground)
    deep = io.BytesIO(cv2.imencode(".png", art.astype(np.uint16) * 257)[1])
    files = [deep, encoded(art[..., 2:], "PNG"), encoded(art, "TIFF")]
    files += [encoded(art, "PNG"), encoded(art, "WEBP", lossless=True)]
    for picture in (*map(read_image, files), art, art / 255, Image.fromarray(art)):
        assert_allclose(to_grey(picture), expected, atol=1 / 255)


@pytest.mark.parametrize("kind", ["TIFF", "GIF", "PNG", "WEBP"])
def test_a_file_of_several_pages_says_which_it_gave(kind):
    pages = [CORNER, CORNER[::-1], CORNER[:, ::-1]]
    others = [Image.fromarray(page) for page in pages[1:]]
    file = encoded(pages[0], kind, save_all=True, append_images=others, lossless=True)
    with pytest.warns(UserWarning, match="first of its 3 pages.*page="):
        assert_array_equal(read_image(file), read_image(file, page=0))
    for number, page in enumerate(pages):
        assert_allclose(to_grey(read_image(file, page=number)), page / 255, atol=1e-6)
    with pytest.raises(ValueError, match="no page 3.*last is 2"):
        read_image(file, page=3)


def test_a_phones_jpeg_with_a_preview_is_one_picture():
    file = encoded(CORNER, "MPO", save_all=True, append_images=[Image.fromarray(GREY)])
    assert_array_equal(read_image(file) > 0.5, CORNER > 0)


@pytest.mark.skipif(not features.check("avif"), reason="this Pillow was built without AVIF")
@pytest.mark.parametrize("bits", [10, 12])
@pytest.mark.parametrize("bands", [1, 3])
def test_a_dim_deep_avif_keeps_every_level(bits, bands):
    dim = np.random.default_rng(0).integers(4, size=(16, 24, bands), dtype=np.uint16).squeeze()
    file = io.BytesIO(imagecodecs.avif_encode(dim, 100, bitspersample=bits))
    assert_allclose(read_image(file) * (2**bits - 1), dim, atol=1e-3)


@pytest.mark.parametrize("orientation", [1, 6])
def test_a_dim_ten_bit_heic_keeps_every_level(orientation):
    dim = np.random.default_rng(0).integers(4, size=(64, 96, 3), dtype=np.uint16)
    file, exif = io.BytesIO(), Image.Exif()
    exif[0x0112] = orientation
    lossless = {"quality": -1, "chroma": 444, "matrix_coefficients": 0, "exif": exif.tobytes()}
    pillow_heif.from_bytes("RGB;16", (96, 64), (dim << 6).tobytes()).save(file, **lossless)
    assert_allclose(read_image(file) * 1023, np.rot90(dim, -(orientation == 6)), atol=1e-3)


@pytest.mark.skipif(not features.check("avif"), reason="this Pillow was built without AVIF")
def test_avif():
    assert_array_equal(to_grey(read_image(encoded(CORNER, "AVIF"))) > 0.5, CORNER > 0)


def test_a_stack_of_pictures_is_not_taken_for_bands():
    with pytest.raises(ValueError, match=r"stack of pictures.*image\[0\]"):
        to_grey(np.zeros((31, 61, 57)))


CARDS = {"SIMPLE": "T", "BITPIX": 16, "NAXIS": 2, "NAXIS1": 2, "NAXIS2": 2}
FITS = ("".join(f"{k:8}= {v:>20}".ljust(80) for k, v in CARDS.items()) + "END").ljust(5760).encode()


@pytest.mark.parametrize(
    "content, cause",
    [
        (FITS, "FITS is not read.*astropy"),
        (b"FUJIFILMCCD-RAW ", "raw file.*Develop"),
        (b"II*\0\x10\0\0\0CR\2\0", "raw file.*Develop"),
        (imagecodecs.jpeg8_encode(DEEP // 16, bitspersample=12), "JPEG of more than 8 bits.*PNG"),
        (b"\0\0\0\x0cJXL \r\n", "JPEG XL.*PNG"),
        (bytes(128) + b"DICM", "DICOM.*pydicom"),
        (b'<?xml version="1.0"?>\n<svg/>', "SVG.*Save a copy as PNG"),
        (b"P6\n# dim\n1 1\n65535\n" + bytes(6), "PPM of more than 8 bits.*PNG"),
        (encoded(CORNER, "ICO").getvalue(), "ICO, is not read.*PNG"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_that_is_not_read_is_named_with_a_remedy(content, cause):
    with pytest.raises(ValueError, match=cause):
        read_image(io.BytesIO(content))


def test_fits_is_refused_through_pillow_too():
    with pytest.raises(ValueError, match="FITS"):
        as_picture(Image.open(io.BytesIO(FITS)))


def test_paths_may_have_spaces_accents_a_tilde_and_capitals(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    assert save_image("~/mon été.PNG", COLOUR) == tmp_path / "mon été.PNG"
    assert_allclose(read_image("~/mon été.PNG"), COLOUR / 255, atol=1e-6)


def test_heic_opens_with_the_extra_and_names_it_without(monkeypatch):
    file = io.BytesIO()
    pillow_heif.from_pillow(Image.fromarray(CORNER).convert("RGB")).save(file, quality=95)
    assert_array_equal(read_image(file)[..., 1] > 0.5, CORNER > 0)
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(ValueError, match="HEIC.*optional extra.*pip install pillow-heif"):
        read_image(file)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "GIF", "BMP", "WEBP"])
@pytest.mark.parametrize("share", [0.02, 0.6])
def test_a_truncated_file_gets_one_line(kind, share, tmp_path):
    content = encoded(COLOUR, kind).getvalue()
    (tmp_path / "cut").write_bytes(content[: int(len(content) * share)])
    with pytest.raises(ValueError, match=r"\ACannot read .*cut: .*damaged.*\Z"):
        read_image(tmp_path / "cut")


@pytest.mark.parametrize(
    "name, error, cause",
    [
        ("words.png", ValueError, "not a picture"),
        ("empty.png", ValueError, "not a picture"),
        ("folder.png", OSError, "is a folder"),
        ("missing.png", FileNotFoundError, "No such file"),
    ],
)
def test_what_is_not_a_picture_gets_one_line(name, error, cause, tmp_path):
    (tmp_path / "words.png").write_text("Dear reader,\n")
    (tmp_path / "empty.png").touch()
    (tmp_path / "folder.png").mkdir()
    with pytest.raises(error, match=rf"\ACannot read .*{name}: .*{cause}.*\Z"):
        read_image(tmp_path / name)


def test_wrong_arguments_are_named():
    with pytest.raises(TypeError, match="path or a binary file, not ndarray"):
        read_image(GREY)
    with pytest.raises(ValueError, match="max_side"):
        read_image(encoded(GREY, "PNG"), max_side=0)


@pytest.mark.parametrize("max_side, shape", [(20, (12, 20)), (1, (1, 1)), (500, (24, 40))])
def test_max_side_shrinks_keeps_the_units_and_never_enlarges(max_side, shape):
    small = read_image(encoded(DEEP, "PNG"), max_side)
    assert small.shape == shape
    assert small.mean() == pytest.approx(DEEP.mean() / 65535, abs=0.03)


def png_header(side):
    header = bytearray(encoded(GREY, "PNG").getvalue())
    header[16:24] = struct.pack(">II", side, side)
    header[29:33] = struct.pack(">I", zlib.crc32(header[12:29]))
    return io.BytesIO(header)


@pytest.mark.parametrize("max_side", [None, 9000])
@pytest.mark.parametrize("side", [8193, 10_000, 100_000])
def test_over_64_megapixels_is_refused_before_decoding(side, max_side, monkeypatch):
    file = png_header(side)
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("it was decoded"))
    with pytest.raises(ValueError, match="64 megapixels.*max_side="):
        read_image(file, max_side)


def test_exactly_64_megapixels_is_read():
    assert read_image(encoded(Image.new("1", (8192, 8192)), "PNG")).shape == (8192, 8192)


@pytest.mark.parametrize("kind, size", [("JPEG", (16320, 12240)), ("PNG", (12000, 9000))])
def test_max_side_opens_a_larger_picture(kind, size):
    file = encoded(Image.new("L", size, 51), kind)
    with pytest.raises(ValueError, match="64 megapixels.*max_side="):
        read_image(file)
    assert_allclose(read_image(file, max_side=400), np.full((300, 400), 0.2), atol=1e-6)
    with pytest.warns(Image.DecompressionBombWarning):  # other code still has Pillow's usual limit
        Image.open(png_header(10_000))


@pytest.mark.parametrize("shape, small", [((3, 4000), (1, 100)), ((4000, 3), (100, 1))])
def test_max_side_leaves_a_strip_one_pixel_wide(shape, small):
    assert read_image(encoded(np.zeros(shape, np.uint8), "PNG"), 100).shape == small


@pytest.mark.parametrize("array", [GREY > 99, GREY / 255, COLOUR / 255, GREY[..., None] / 255])
def test_a_saved_picture_reads_back_in_opencv(array, tmp_path):
    save_image(tmp_path / "a.png", array)
    stored = cv2.imread(str(tmp_path / "a.png"), cv2.IMREAD_COLOR_RGB)
    assert (stored == np.rint(np.atleast_3d(array) * 255)).all()
    assert os.listdir(tmp_path) == ["a.png"]


@pytest.mark.parametrize("suffix", [".png", ".tif", ".webp", ".bmp", ".gif", ".pgm"])
def test_an_edge_map_is_saved_exactly(suffix, tmp_path):
    stored = cv2.imread(str(save_image(tmp_path / f"a{suffix}", GREY > 200)), cv2.IMREAD_GRAYSCALE)
    assert_array_equal(stored, 255 * (GREY > 200))


@pytest.mark.parametrize(
    "name, array, error, message",
    [
        ("a.ico", GREY, ValueError, "suffix, such as .png"),
        ("a.jpg", GREY > 99, ValueError, "JPEG would blur.*png"),
        ("a.gif", COLOUR, ValueError, "256 colours.*png"),
        ("a.txt", GREY, ValueError, "suffix, such as .png"),
        ("a.png", GREY * 1.0, ValueError, "not 0 to 1"),
        ("a.png", GREY * np.nan, ValueError, "NaN"),
        ("a.png", np.eye(5)[GREY % 5], ValueError, "5 bands"),
        ("nowhere/a.png", GREY, FileNotFoundError, "folder does not exist"),
    ],
)
def test_a_bad_save_says_why_and_writes_nothing(name, array, error, message, tmp_path):
    with pytest.raises(error, match=message):
        save_image(tmp_path / name, array)
    assert not os.listdir(tmp_path)


def test_a_file_is_replaced_only_when_asked(tmp_path):
    path = tmp_path / "a.png"
    path.write_bytes(b"homework")
    with pytest.raises(FileExistsError, match="a.png already exists.*overwrite=True"):
        save_image(path, GREY)
    assert path.read_bytes() == b"homework"
    save_image(path, GREY, overwrite=True)
    assert_allclose(read_image(path), GREY / 255, atol=1e-6)
    assert os.listdir(tmp_path) == ["a.png"]


@pytest.mark.skipif("EDGELIB_IMAGE_FORMATS" not in os.environ, reason="set EDGELIB_IMAGE_FORMATS")
def test_a_folder_of_public_files_reads_as_in_opencv():
    folder = Path(os.environ["EDGELIB_IMAGE_FORMATS"])
    paths = [path for path in sorted(folder.rglob("*.*")) if path.suffix not in ("", ".md")]
    assert paths
    # OpenCV cannot open the first, leaves the second on its side and takes the third for grey.
    no_oracle = ("10ct_32bit_128.tiff", "hopper_orientation_6.webp", "multipage.tiff")
    for path in paths:
        ours = np.atleast_3d(read_image(path, page=0))
        if path.name in no_oracle:
            continue
        theirs = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
        if theirs.ndim == 2 or theirs.shape[2] == 3:  # read again, to have it turned upright
            theirs = cv2.imread(str(path), cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR)
        white = np.iinfo(theirs.dtype).max if theirs.dtype.kind == "u" else 1
        theirs = np.atleast_3d(theirs / white)
        if theirs.shape[2] == 4:
            seen = [ground + theirs[..., 3:] * (theirs[..., :3] - ground) for ground in (1, 0, 0.5)]
        else:
            seen = [theirs]
        error = min(np.abs(ours - each[..., ::-1]).max() for each in seen)
        assert error < 2.5 / (255 if white == 1 else white), path.name
