"""Training the network. The tests that need PyTorch skip without it."""

from types import SimpleNamespace

import numpy as np
import pytest

import edgelib as el
from edgelib.filters import unet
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


def test_muon_steps_as_pytorchs_does():
    torch = pytest.importorskip("torch")
    from tools.train.muon import Muon

    torch.manual_seed(0)
    start = torch.randn(8, 72)
    ours, theirs = (start.clone().requires_grad_() for _ in range(2))
    optimisers = (
        Muon([ours], 0.01, 0.1),
        torch.optim.Muon([theirs], 0.01, 0.1, adjust_lr_fn="match_rms_adamw"),
    )
    for _ in range(5):
        ours.grad = theirs.grad = torch.randn(8, 72)
        for optimiser in optimisers:
            optimiser.step()
    assert (ours - theirs).norm() < 0.02 * (theirs - start).norm()


def test_training_can_start_from_the_weights_that_we_ship():
    torch = pytest.importorskip("torch")
    from tools.train.model import UNet

    torch.manual_seed(0)
    network = UNet()
    network.start_from(unet.weights(), torch.randn(4, 16, 32, 32))
    for name, array in network.arrays().items():
        np.testing.assert_allclose(array, unet.weights()[name], atol=1e-3, err_msg=name)
