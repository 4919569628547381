"""What the default method must give beyond what every method does."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

import edgelib as el
from edgelib.cli import main

RING = np.ones((3, 3), int)


def free_ends(edges):
    return (edges & (ndimage.convolve(edges.astype(int), RING) == 2))[1:-1, 1:-1].sum()


def rims(inside):
    return inside & ~ndimage.binary_erosion(inside, border_value=1)


def cells(side, radius=9, seed=0):
    """Discs in rows, the brightest of which is twelve times the faintest."""
    y, x = np.indices((side, side))
    inside = np.hypot(y % 40 - 19.7, x % 40 - 20.2) < radius
    rng = np.random.default_rng(seed)
    brightness = (0.9 / 12 ** rng.random((side // 40,) * 2)).repeat(40, 0).repeat(40, 1)
    return el.add_noise(el.smooth(inside * brightness, 1.2), 0.01, rng), inside


def test_it_is_the_default_and_its_cost_is_minus_the_log_odds():
    image = el.sample_image("coffee", 96)
    result = el.detect(image, detail=0)
    assert result.method == "learned"
    np.testing.assert_array_equal(result.stages["cost"], -el.filters.unet.log_odds(image)[0])
    np.testing.assert_allclose(result.strength, 1 / (1 + np.exp(result.stages["cost"])), atol=1e-6)


@pytest.mark.parametrize("option", sorted(el.METHODS["hybrid"].keywords))
def test_an_option_of_the_hybrid_says_to_name_it(option):
    with pytest.raises(ValueError, match='add method="hybrid"'):
        el.detect(np.eye(8), **{option: 1})


def test_the_command_says_so_too(capsys):
    assert main(["detect", "a.png", "-o", "b.png", "--hops", "0"])
    assert "add --method hybrid" in capsys.readouterr().err


@pytest.mark.parametrize("detail", [-0.1, 1.1, np.nan, "much"])
def test_detail_runs_from_0_to_1(detail):
    with pytest.raises((ValueError, TypeError), match="detail"):
        el.detect(np.eye(8), detail=detail)


def test_more_detail_gives_more_lines_but_never_noise():
    image = el.sample_image("astronaut", 256)
    counts = [el.detect(image, detail=detail).edges.sum() for detail in np.linspace(0, 1, 5)]
    assert counts == sorted(set(counts)) and counts[-1] > 2.5 * counts[0]
    noise = np.random.default_rng(0).normal(size=(160, 160))
    assert el.detect(noise, detail=1).edges.mean() < 0.002


@pytest.mark.parametrize("blur", [0, 1, 2, 3, 5, 7])
@pytest.mark.parametrize("noise", [0, 0.01])
def test_a_blurred_disc_gives_one_ring_with_no_spurs(blur, noise):
    distance = np.hypot(*np.mgrid[-64:64, -70:70] + 0.3)
    image = el.add_noise(el.smooth(0.2 + 0.6 * (distance < 40), blur), noise)
    edges = el.detect(image).edges
    assert np.abs(distance[edges] - 40).max() < 1.5 + blur / 4
    assert ndimage.label(~edges)[1] == 2 and free_ends(edges) == 0


def test_cells_of_unequal_brightness_each_get_a_ring():
    image, inside = cells(200)
    edges = el.detect(image).edges
    assert ndimage.label(~edges)[1] == 1 + 25
    assert el.score(edges, rims(inside)).f > 0.93


@pytest.mark.parametrize("size", [12, 20, 42])
def test_print_is_outlined(size):
    page = Image.new("L", (320, 160), 230)
    words = "\n".join(["Walkers gather where the cost is low, and so"] * 12)
    ImageDraw.Draw(page).text((4, 4), words, 30, ImageFont.load_default(size))
    assert el.score(el.detect(page).edges, rims(np.asarray(page) > 160)).f > 0.88


@pytest.mark.parametrize("grey", [False, True])
def test_a_portrait_has_eyes_and_a_mouth(grey):
    image = el.sample_image("astronaut")
    edges = el.detect(el.to_grey(image) if grey else image).edges
    for x, y in (204, 101), (247, 103), (224, 145):  # model-labelled
        assert edges[y - 6 : y + 7, x - 11 : x + 12].sum() > 20


def test_an_edge_in_one_of_many_bands_is_found():
    image = np.random.default_rng(0).normal(0.5, 0.01, (48, 48, 6))
    image[:, 24:, 4] += 0.2
    image[:, 24:, 1] -= 0.2
    edges = el.detect(image).edges
    assert edges[:, 22:26].sum() == edges.sum() == 48


def test_a_large_photograph_is_shrunk_but_a_large_field_of_cells_is_not():
    choose = el.METHODS["learned"].choose_scale
    photograph = Image.fromarray(np.uint8(255 * el.sample_image("coffee")))
    assert choose(el.stretch(photograph)) == 1
    assert 3 < choose(el.stretch(photograph.resize((2400, 1600)))) < 5
    assert choose(el.stretch(cells(1600)[0])) <= 2
    assert choose(np.zeros((1000, 1000), np.float32)) > 1
    assert choose(np.zeros((20, 60_000), np.float32)) == 1


def test_corners_grow_no_spurs():
    assert sum(free_ends(el.detect(el.draw_scene(seed).image).edges) for seed in range(10)) == 0
