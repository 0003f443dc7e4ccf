"""Bring high-dynamic-range pictures (PQ and HLG, ITU-R BT.2100) down to what an ordinary screen shows."""

from functools import cache

import numpy as np

from reelmatch.arrays import Floats, Ints, Pixels

PQ, HLG = 16, 18
"""Their numbers among the transfer characteristics of ITU-T H.273, as FFmpeg gives them."""

WHITE_NITS = 203
"""How bright a sheet of paper is in HDR (ITU-R BT.2408)."""
KNEE = 0.6
"""Light up to this share of paper white is kept as it is; all above it is eased into what is left."""
LEVELS = 4096
BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], np.float32
)


def tone_mapped(picture: Ints, transfer: int) -> Pixels:
    """8-bit BT.709 RGB from 16-bit BT.2020 RGB [height, width, 3]."""
    light = (_light_of_level(transfer)[picture >> 4] @ BT2020_TO_BT709.T).clip(0)
    # All three channels are dimmed alike, which keeps the hue of highlights.
    peak = np.maximum(light.max(axis=2, keepdims=True), KNEE)
    eased = KNEE + (1 - KNEE) * (peak - KNEE) / (peak - KNEE + 1 - KNEE)
    return (255 * (light * (eased / peak)) ** (1 / 2.4) + 0.5).astype(np.uint8)


@cache
def _light_of_level(transfer: int) -> Floats:
    """[LEVELS]: the light that each 12-bit level stands for, where paper white is 1."""
    level = np.linspace(0, 1, LEVELS)
    if transfer == PQ:
        root = level ** (1 / 78.84375)
        nits = 10000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (
            1 / 0.1593017578125
        )
    else:
        scene = np.where(
            level <= 0.5, level**2 / 3, (np.exp((level - 0.55991073) / 0.17883277) + 0.28466892) / 12
        )
        nits = 1000 * scene**1.2
    return (nits / WHITE_NITS).astype(np.float32)
