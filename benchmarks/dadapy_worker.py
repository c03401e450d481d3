"""Time one of DADApy's estimators and print the seconds: `dadapy_worker.py twonn|gride POINTS.npy`.

It runs in an environment of its own, since DADApy needs numpy 1.26.
"""

import sys
import timeit

import numpy as np
from dadapy import IdEstimation

REPEATS = 5


def twonn(points: np.ndarray) -> None:
    IdEstimation(points, maxk=2).compute_id_2NN()


def gride(points: np.ndarray) -> None:
    data = IdEstimation(points, maxk=8)
    data.compute_distances()  # left to itself, it takes a slower search
    data.return_id_scaling_gride(range_max=8)


if __name__ == "__main__":
    work, points = {"twonn": twonn, "gride": gride}[sys.argv[1]], np.load(sys.argv[2])
    print(min(timeit.repeat(lambda: work(points), number=1, repeat=REPEATS)))
