"""Bars, stamps, faulty pixels and real noise neither empty a map nor fill it."""

import io
from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

import edgelib as el
from edgelib.filters.noise import noise_by_brightness, smeared_noise
from edgelib.filters.subject import find_subject

every_method = pytest.mark.parametrize("method", el.METHODS)
Y, X = np.mgrid[:128, :128]
DISC = np.hypot(Y - 64, X - 70) < 30
RIM = DISC & ~ndimage.binary_erosion(DISC)
NOISE = np.random.default_rng(0).normal(size=(192, 192, 3))
WHITE = NOISE[..., 0]


def jpeg(levels, quality):
    file = io.BytesIO()
    Image.fromarray(np.rint(levels).astype(np.uint8)).save(file, "JPEG", quality=quality)
    return np.asarray(Image.open(file))


@cache
def cat(kind):
    image = el.sample_image("chelsea", 300)
    return {"pale": 0.6 + 0.3 * image, "dim": image / 4, "noisy": el.add_noise(image, 20 / 255)}[
        kind
    ]


@cache
def usual_edges(kind, method):
    return el.detect(cat(kind), method).edges


def kept(edges, kind, method, away):
    return el.score(edges[away], usual_edges(kind, method)[away]).recall


@every_method
@pytest.mark.parametrize(
    ("kind", "rows", "columns", "level"),
    [("pale", 70, 0, 0), ("noisy", 60, 0, 0), ("dim", 2, 2, 1), ("dim", 0, 21, 0.5)],
    ids=["black bars", "bars round noise", "white frame", "grey sides"],
)
def test_bars_and_frames(method, kind, rows, columns, level):
    height, width, _ = cat(kind).shape
    image = np.pad(cat(kind), [(rows, rows), (columns, columns), (0, 0)], constant_values=level)
    edges = el.detect(image, method).edges[rows : rows + height, columns : columns + width]
    assert kept(edges, kind, method, np.s_[12:-12, 12:-12]) >= 0.85


@every_method
def test_a_time_stamp(method):
    ink = Image.new("L", (300, 200))
    ImageDraw.Draw(ink).text((120, 174), "2024-05-17 12:34", 255, ImageFont.load_default(18))
    image = np.maximum(cat("dim"), np.asarray(ink)[..., None] / 255)
    assert kept(el.detect(image, method).edges, "dim", method, np.s_[:160]) >= 0.85


@every_method
def test_touching_hot_pixels(method):
    image = np.where(DISC, 400, 100).astype(np.uint16)
    image[10, 10:12], image[110:112, 20:22] = 65535, 30000
    assert el.score(el.detect(image, method).edges, RIM).f > 0.95


@every_method
@pytest.mark.parametrize(("no_data", "noise"), [(-9999, 0), (3e38, 2)])
def test_a_strip_of_no_data(method, no_data, noise):
    image = np.where(X < 12, no_data, 100 + 50 * DISC + noise * WHITE[:128, :128])
    assert el.score(el.detect(image, method).edges & (X > 20), RIM).f > 0.95


BLANKS = {
    "JPEG 90": lambda: jpeg(128 + 5 * WHITE, 90),
    "JPEG 60": lambda: jpeg(128 + 5 * WHITE, 60),
    "sky": lambda: jpeg([90, 140, 200] + np.arange(192)[:, None, None] / 6 + 2 * NOISE, 80),
    "blocks": lambda: jpeg(128 + 2 * WHITE, 75),
    "smooth sky": lambda: jpeg([90, 140, 200] + np.arange(192)[:, None, None] / 20 + NOISE, 75),
    "enlarged": lambda: ndimage.zoom(WHITE[:64, :64], 3, order=1),
    "blurred colour": lambda: ndimage.gaussian_filter(NOISE, (0.8, 0.8, 0.7)),
}


@every_method
@pytest.mark.parametrize("make", BLANKS.values(), ids=BLANKS)
def test_smeared_noise_has_no_edges(method, make):
    assert el.detect(make(), method).edges.mean() < 0.001


@every_method
def test_a_disc_shows_through_jpeg_noise(method):
    image = jpeg(120 + 20 * DISC + 5 * WHITE[:128, :128], 85)
    assert el.score(el.detect(image, method).edges, RIM).f > 0.9


@every_method
def test_speckle_leaves_the_sky_clear(method):
    clean = el.sample_image("camera", 256)
    edges = el.detect(clean * np.random.default_rng(0).gamma(4, 0.25, clean.shape), method).edges
    assert edges[:50, 150:].mean() < 0.005
    assert edges[30:130, :110].sum() > 150  # the man's back and head


@every_method
@pytest.mark.parametrize("blur", [2, 3, 4, 5, 7])
def test_a_blurred_step_gives_one_line(method, blur):
    edges = el.detect(ndimage.gaussian_filter(np.where(X < 64, 0.2, 0.8), blur), method).edges
    assert el.score(edges, X == 63).f > 0.95


@every_method
def test_a_tiny_step(method):
    edges = el.detect(X[:8, :8] >= 4, method).edges
    assert edges[:, 3:5].sum(axis=1).tolist() == edges.sum(axis=1).tolist() == [1] * 8


@every_method
def test_a_fine_chequerboard(method):
    truth = (X % 8 == 7) & (X < 127) | (Y % 8 == 7) & (Y < 127)
    edges = el.detect((X // 8 + Y // 8) % 2, method).edges
    assert el.score(edges, truth).precision > 0.95
    for lines in (edges, edges.T):  # a blur rounds off the corners, but no side is lost
        assert (lines[7:-1:8] | lines[8::8])[:, 3::8].all()


@every_method
def test_a_mosaic_is_not_taken_for_the_blocks_of_a_jpeg(method):
    mosaic = 50 * np.random.default_rng(0).integers(5, size=(16, 16), dtype=np.uint8)
    edges = el.detect(mosaic[Y // 8, X // 8], method).edges
    bold = np.abs(np.diff(mosaic.astype(int), axis=0)) >= 150
    assert (edges[6:-2:8] | edges[7:-1:8] | edges[8::8] | edges[9::8])[:, 3::8][bold].mean() > 0.9


@every_method
def test_rounding_steps_behind_a_white_square_are_not_stretched_into_edges(method):
    square = (abs(X - 64) < 20) & (abs(Y - 64) < 20)
    edges = el.detect(np.where(square, 255, 20 + X // 24).astype(np.uint8), method).edges
    assert el.score(edges, square & ~ndimage.binary_erosion(square)).f > 0.9


def test_one_bright_object_on_a_faint_texture_is_no_patch():
    disc = ndimage.gaussian_filter(1.0 * (np.hypot(*np.mgrid[-90:102, -90:102]) < 18), 1.5)
    ground = 0.05 * el.sample_image("chelsea", grey=True)[:192, :192]
    assert len(el.detect(disc + ground, "canny").contours()) == 1


def test_a_map_of_labels_keeps_its_steps_of_one_level():
    labels = (X >= 32).astype(np.uint8) + (X >= 64) + (X >= 96) + 4 * (Y >= 64)
    assert el.detect(labels, "canny", low=0.1, high=0.1).edges[20].sum() == 3


@every_method
@pytest.mark.parametrize("rows", [10, 23], ids=["only a bar", "only its border"])
def test_a_mask_may_leave_next_to_nothing_within_the_bars(method, rows):
    image = np.pad(cat("noisy")[:80, :100], [(20, 20), (0, 0), (0, 0)])
    mask = np.indices(image.shape[:2])[0] < rows
    assert not el.detect(image, method, mask=mask).edges[~mask].any()


def test_the_subject_is_what_lies_between_the_bars():
    picture, where, *_ = find_subject(np.pad(cat("pale"), [(40, 40), (0, 0), (0, 0)]))
    assert where[47:-47].all() and not where[:47].any() and not where[-47:].any()
    np.testing.assert_allclose(picture[40:-40].clip(0, 1), el.stretch(cat("pale")), atol=1e-5)
    assert picture[0, 0, 0] < -1


@pytest.mark.parametrize("blur", [0.7, 1, 1.5])
def test_smeared_noise_is_measured_as_the_gradient_feels_it(blur):
    noise = ndimage.gaussian_filter(0.05 * WHITE, blur)
    felt = 0.05 * el.gradient(noise, 2).gx.std() / el.gradient(0.05 * WHITE, 2).gx.std()
    assert 0.85 * felt < smeared_noise(0.5 + noise) < 1.7 * felt


@pytest.mark.parametrize("name", el.SAMPLES)
def test_a_photograph_is_not_taken_for_smeared_noise(name):
    for side in (128, 256, None):
        assert smeared_noise(el.stretch(el.sample_image(name, side, grey=True))) < 0.02


@pytest.mark.parametrize("ink", [0, 1])
def test_small_print_is_not_taken_for_noise(ink):
    page = Image.new("L", (192, 192), 255 * (1 - ink))
    words = "The quick brown fox jumps over the lazy dog\n" * 15
    ImageDraw.Draw(page).text((2, 2), words, 255 * ink, ImageFont.load_default(11), spacing=2)
    assert el.detect(el.add_noise(np.asarray(page), 0.02), "canny", sigma=0.75).edges.mean() > 0.15


def test_noise_that_grows_with_brightness():
    light = np.linspace(0.1, 0.9, 192)
    brightness, noise = noise_by_brightness(light * (1 + 0.1 * WHITE))
    np.testing.assert_allclose(noise[-2:], 0.1 * brightness[-2:], rtol=0.15)


@pytest.mark.parametrize("method", ["sequential", "parallel", "network"])
def test_hot_walkers_gather_no_crowd_and_draw_next_to_nothing(method):
    photo = el.sample_image("camera", 128)
    usual, hot = (el.detect(photo, method, temperature=T).edges.sum() for T in (0.25, 2))
    assert hot < 0.1 * usual
