"""Counting the bits in which rows differ."""

import numpy as np

from idbench.arrays import Integers
from idbench.compiling import compiled

PAIRS, NIBBLES, BYTES, ONES = (np.uint64(0x0101010101010101 * byte) for byte in (0x55, 0x33, 0x0F, 0x01))


@compiled(inline="always")
def _ones(word: np.uint64) -> np.uint64:
    """The number of set bits. The compiler knows this form, and emits the processor's instruction for it."""
    word -= (word >> np.uint64(1)) & PAIRS
    word = (word & NIBBLES) + ((word >> np.uint64(2)) & NIBBLES)
    return (((word + (word >> np.uint64(4))) & BYTES) * ONES) >> np.uint64(56)


@compiled()
def hamming_histogram(words: Integers, first_partners: Integers) -> Integers:
    """The pairs at each distance, among rows of 64-bit words. Each row is paired with all from its first partner on."""
    histogram = np.zeros(64 * words.shape[1] + 1, np.int64)
    for row in range(len(words)):
        for other in range(first_partners[row], len(words)):
            distance = np.uint64(0)
            for word in range(words.shape[1]):
                distance += _ones(words[row, word] ^ words[other, word])
            histogram[distance] += 1
    return histogram
