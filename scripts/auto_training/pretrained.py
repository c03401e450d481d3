"""Features of a trained network on random scenes. It is not a network that any data set of the benchmark names."""

from functools import cache, lru_cache

import numpy as np

from auto_training import scenes
from auto_training.chance import Rng, between
from idbench.arrays import Floats

MODEL = "microsoft/resnet-50"
CASES_TO_A_SCENE = 8  # the forward pass is the dear part, so each gives several layers and samples
CALM_SCENES = 160  # in later scenes things move by many strides of the network, whose aliasing then rules
BATCH = 100


@cache
def _blocks():
    import torch
    import transformers

    network = transformers.AutoModel.from_pretrained(MODEL).eval().to(torch.bfloat16, memory_format=torch.channels_last)
    return [network.embedder, *(block for stage in network.encoder.stages for block in stage.layers)]


def _pictures(rng: Rng, n: int, d: int, reach: float) -> Floats:
    side, parameters, kind = int(rng.choice([24, 32, 32, 48])), rng.uniform(-1, 1, (n, d)), rng.random()
    if kind < 0.6:
        return scenes.sprites(rng, parameters, side, rng.choice([1, 3, 3]), reach)
    if kind < 0.85 or d < 4:
        return scenes.warped(rng, parameters, side, reach) * rng.uniform(0.6, 1, 3)
    behind, front = np.split(parameters, [rng.integers(2, d - 1)], axis=1)
    return (scenes.warped(rng, behind, side, reach) + scenes.sprites(rng, front, side, 3, reach)) / 2


@lru_cache(1)
def layers(scene: int) -> tuple[list[Floats], int]:
    """The output of each block, averaged over the picture, and the number of parameters of the scene."""
    import torch

    rng = np.random.default_rng([50, scene])
    n, d = int(between(rng, 900, 2800)), int(np.clip(round(8 * np.exp(0.7 * rng.normal())), 1, 36))
    reach = 1 if scene < CALM_SCENES else between(rng, 2, 6)
    pixels = torch.from_numpy(np.float32(np.round(np.clip(_pictures(rng, n, d, reach), 0, 1) * 255) / 64 - 1.8))
    pixels, side = (
        pixels.permute(0, 3, 1, 2).expand(-1, 3, -1, -1),
        int(rng.choice([48, 48, 64] if reach == 1 else [64, 64, 96])),
    )
    blocks = _blocks()[: rng.choice([8, 14, 17] if side < 96 else [4, 8, 11])]
    pooled = [[] for _ in blocks]
    with torch.inference_mode():
        for batch in pixels.split(BATCH):
            maps = torch.nn.functional.interpolate(batch, side, mode="bilinear")
            maps = maps.to(torch.bfloat16, memory_format=torch.channels_last)
            for block, outputs in zip(blocks, pooled, strict=True):
                maps = block(maps)
                outputs.append(maps.mean((2, 3), dtype=torch.float32).numpy())
    return [np.vstack(outputs) for outputs in pooled], d


def features(rng: Rng, seed: int) -> tuple[Floats, int]:
    """Some rows and channels of one layer."""
    outputs, d = layers(seed // CASES_TO_A_SCENE)
    values = outputs[rng.integers(len(outputs))]
    rows = len(values) if rng.random() < 0.6 else int(between(rng, 200, len(values)))
    channels = rng.permutation(values.shape[1])[: int(between(rng, max(64, 4 * d), 800))]
    return values[:rows, channels].astype(float), d
