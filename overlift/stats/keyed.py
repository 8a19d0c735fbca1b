"""Random numbers that depend only on a key and a counter, so that no generator has any state."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]


def subkeys(keys: Keys, counters: Any) -> Keys:
    """Output number `counters` of the SplitMix64 stream (Steele, Lea and Flood, 2014) at each key."""
    steps = (np.atleast_1d(counters).astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed: Keys = keys + steps
    mixed ^= mixed >> np.uint64(30)
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    mixed ^= mixed >> np.uint64(27)
    mixed *= np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> np.uint64(31)
    return mixed


def uniforms(keys: Keys, counters: Any) -> NDArray[np.float64]:
    """Uniform numbers strictly between 0 and 1. Keys and counters broadcast."""
    numbers = (subkeys(keys, counters) >> np.uint64(12)).view(np.int64) + 0.5
    numbers *= 2.0**-52
    return numbers
