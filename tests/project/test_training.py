"""The examples that the network is trained on. PyTorch is not needed for these."""

from types import SimpleNamespace

import numpy as np
import pytest

import edgelib as el
from tools.train import lettering, scenes, specimens
from tools.train.batches import KINDS, Pool


@pytest.mark.parametrize("make", [scenes.step, scenes.pattern, specimens.cells, lettering.page])
def test_the_truth_of_a_drawn_example_lies_on_its_gradient(make):
    for seed in range(2):
        picture, outlines, _ = make(np.random.default_rng(seed))
        slope = el.gradient(picture, 0.8).magnitude
        assert slope[outlines > 0.7].mean() > 2 * slope[outlines < 0.05].mean()


def test_a_resumed_run_sees_the_same_crops():
    photographs = SimpleNamespace(whole=scenes.portrait, face=scenes.portrait)
    steady, resumed = (Pool(photographs, seed=1, size=3) for _ in range(2))
    for step in range(1, 8):
        last = steady.batch(step, 2, 64)
    np.testing.assert_array_equal(resumed.batch(7, 2, 64), last)
    assert sum(row[0] for row in KINDS.values()) == pytest.approx(1)
