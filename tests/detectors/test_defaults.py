"""What `detect` must give with no other argument, for every method."""

import io
from operator import attrgetter

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import edgelib as el

every_method = pytest.mark.parametrize("method", el.METHODS)
chain_methods = pytest.mark.parametrize("method", ["sequential", "parallel", "network"])


@every_method
@pytest.mark.parametrize(("noise", "least"), [(0, 0.95), (10, 0.95), (20, 0.95), (40, 0.90)])
def test_drawn_scenes(method, noise, least):
    scenes = [el.draw_scene(seed, noise=noise / 255) for seed in range(100, 110)]
    assert (
        sum(el.score(el.detect(image, method).edges, truth) for image, truth in scenes).f >= least
    )


@every_method
@pytest.mark.parametrize("level", [0, 0.3, -7, 1e12])
def test_a_constant_picture_has_no_edges(method, level):
    assert not el.detect(np.full((40, 50), level), method).edges.any()


@every_method
@pytest.mark.parametrize("shape", [(32, 32), (60, 300)])
@pytest.mark.parametrize("tilt", [0, 0.3, 0.5, 1])
def test_a_ramp_has_no_edges(method, shape, tilt):
    y, x = np.indices(shape)
    ramp = tilt * y / y.max() + (1 - tilt) * x / x.max()
    for image in (ramp, *(np.rint(top * ramp).astype(np.uint8) for top in (31, 100, 255))):
        assert not el.detect(image, method).edges.any()


@every_method
@pytest.mark.parametrize("shape", [(64, 64), (128, 128), (128, 128, 3)])
def test_noise_is_hardly_marked(method, shape):
    assert el.detect(np.random.default_rng(0).normal(size=shape), method).edges.mean() <= 0.01


@chain_methods
@pytest.mark.parametrize("width", [15, 20, 40])
def test_smooth_shading_has_no_edges(method, width):
    bump = np.exp(-(np.mgrid[-60:68, -70:58] ** 2).sum(axis=0) / (2 * width**2))
    for image in (bump, np.rint(60 + 120 * bump).astype(np.uint8)):
        assert not el.detect(image, method).edges.any()


@every_method
@pytest.mark.parametrize("name", ["astronaut", "grass"])
def test_a_photograph_gives_thin_connected_lines(method, name):
    edges = el.detect(el.sample_image(name, 256), method).edges
    assert not (edges[1:, 1:] & edges[:-1, 1:] & edges[1:, :-1] & edges[:-1, :-1]).any()
    np.testing.assert_array_equal(el.thin(edges), edges)
    assert edges.sum() >= 5 * ndimage.label(edges, np.ones((3, 3)))[1]
    assert name == "grass" or edges.mean() > 0.02


def test_the_strength_of_a_chain_method_is_its_own_count():
    image = el.draw_scene().image
    chain = el.PixelChain(el.detect(image, "network").stages["cost"], 0.25, "grid")
    for method, counts in {
        "network": chain.expected_occupancy(150),
        "parallel": chain.mean_occupancy(60, 16),
        "sequential": el.sequential_counts(chain, 122 * chain.size, chain.size) / 122,
    }.items():
        np.testing.assert_allclose(el.detect(image, method).strength, counts, rtol=1e-6)


@every_method
def test_every_option_in_the_table_changes_the_result(method):
    image = el.add_noise(el.sample_image("astronaut", 96), 0.02)
    plain = el.detect(image, method)
    for name, option in el.METHODS[method].options.items():
        values = option.choices or (option.slider or (False, True))[:2]
        results = [
            el.detect(image, method, **{name: option.kind(value) if value else value})
            for value in values
        ]
        # Inhibition moves visits only a short way, and pooling brings them back.
        part = attrgetter("strength" if name == "inhibition" else "edges")
        assert any(not np.array_equal(part(result), part(plain)) for result in results), name


@every_method
def test_the_seed_matters_only_to_methods_that_sample(method):
    first, again, other = (el.detect(el.draw_scene().image, method, seed) for seed in (1, 1, 2))
    np.testing.assert_array_equal(first.strength, again.strength)
    assert np.array_equal(first.strength, other.strength) != el.METHODS[method].random


def test_a_result_shows_itself():
    result = el.detect(el.draw_scene().image, "canny")
    shown = np.asarray(Image.open(io.BytesIO(result._repr_png_()[0])))
    np.testing.assert_array_equal(shown == 0, result.edges)


def test_a_long_strip_shows_itself():
    result = el.detect(np.zeros((1, 9000)), "canny")
    assert Image.open(io.BytesIO(result._repr_png_()[0])).height == 1


def patterns(side):
    y, x = np.mgrid[:128, :128] // side
    for image in (x % 2 == 0, (x + y) % 2 == 0):
        truth = np.zeros_like(image)
        truth[:, :-1] = image[:, :-1] != image[:, 1:]
        truth[:-1] |= image[:-1] != image[1:]
        yield image, truth


@every_method
def test_stripes_and_a_chequerboard(method):
    for image, truth in patterns(16):
        assert el.score(el.detect(image, method).edges, truth).f > 0.8


def test_the_default_method_does_not_take_a_dense_drawing_for_texture():
    for image, truth in patterns(8):
        found = el.score(el.detect(image).edges, truth)
        assert found.precision > 0.95
        assert found.recall > 0.5  # the blur rounds off every corner
