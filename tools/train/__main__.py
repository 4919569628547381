"""Train the network on BSDS500's train split and on drawn scenes, and write its weights.

python -m tools.train BSDS500_DIR -o data/learned.npz
"""

import argparse
import time
from pathlib import Path

import cv2
import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from tools.train.batches import POOL, Pool
from tools.train.model import UNet
from tools.train.muon import Muon
from tools.train.photographs import Photographs

STEPS = 26_000
RATE, DECAY = 0.003, 0.1  # the greatest learning rate, and the weight decay
WARM_UP = 100  # steps
COOLING = 0.5  # over this last share of the steps, the learning rate falls to 0
SETTLED = 0.88  # after this share of the steps, the normalisation is fixed and crops are larger
FINE = 0.15  # the weight of the map of fine edges in the loss
REPORT = 500  # steps between checkpoints


def planes(batch: torch.Tensor) -> list[torch.Tensor]:
    """A batch's bands and its two maps, each as (crops, channels, H / 2, W / 2)."""
    return [part.flatten(3).float().permute(0, 3, 1, 2) for part in batch.split([4, 2], dim=-1)]


def train(network: UNet, pool: Pool, args: argparse.Namespace) -> None:
    """Fit the two maps by cross-entropy, with Muon for the filters and AdamW for the rest."""
    steps, checkpoint = args.steps, args.checkpoint
    matrices = [weights for weights in network.parameters() if weights.ndim == 2]
    others = [weights for weights in network.parameters() if weights.ndim != 2]
    optimisers = [
        Muon(matrices, args.rate, DECAY),
        torch.optim.AdamW(others, args.rate, weight_decay=0, fused=True),
    ]
    parts, done = [network, *optimisers], 0
    if checkpoint and checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    def loss_of(batch: torch.Tensor) -> torch.Tensor:
        bands, maps = planes(batch)
        with torch.autocast("cpu", enabled=args.bfloat16):
            log_odds = network(bands)
        weights = torch.tensor(4 * [2, 2 * FINE]).view(-1, 1, 1)
        return cross_entropy(log_odds.float(), maps, weights)

    measure, total = torch.compile(loss_of, dynamic=False, disable=not args.compile), 0.0
    for step in range(done + 1, steps + 1):
        network.train(step < SETTLED * steps)
        crops = pool.batch(step, 8, 160) if network.training else pool.batch(step, 5, 224)
        loss = measure(torch.from_numpy(crops))
        loss.backward()
        rate = args.rate * min(step / WARM_UP, 1, (1 - step / (steps + 1)) / COOLING)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
            optimiser.zero_grad()
        total += loss.item()
        if step % REPORT == 0 or step == steps:
            np.savez_compressed(args.output, allow_pickle=False, **network.arrays())
            if checkpoint:
                torch.save([step, *(part.state_dict() for part in parts)], checkpoint)
            mean, total = total / ((step - 1) % REPORT + 1), 0.0
            print(f"step {step}: loss {mean:.4f}, {time.process_time() / 60:.1f} min", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.train", description=__doc__)
    parser.add_argument("folder", metavar="BSDS500_DIR", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, help="the .npz file to write")
    parser.add_argument("--checkpoint", type=Path, help="a file to save to, and to resume from")
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--hold-out", type=int, metavar="N", help="leave out every Nth photograph")
    parser.add_argument("--start", type=Path, help="a .npz file of weights to train further")
    parser.add_argument("--rate", type=float, default=RATE, help="the greatest learning rate")
    parser.add_argument("--compile", action="store_true", help="faster; needs a C++ compiler")
    parser.add_argument("--bfloat16", action="store_true", help="faster, if the processor has it")
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    cv2.setNumThreads(1)
    photographs = Photographs(args.folder, args.hold_out)
    pool = Pool(photographs, args.seed, min(POOL, 8 * args.steps))
    network = UNet()
    if args.start:
        typical = planes(torch.from_numpy(pool.batch(0, 64, 160)))[0]
        network.start_from(dict(np.load(args.start)), typical)
    train(network, pool, args)


if __name__ == "__main__":
    main()
