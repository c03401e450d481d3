"""Estimators that fail in every way that research code does."""

import ctypes
import os
import signal
import sys
import time

import numpy as np

import idbench

print("noise on import")


@idbench.estimator
def hangs_in_c(cloud):
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    ctypes.PyDLL(None).sleep(600)  # holds the interpreter's lock


@idbench.estimator
def loops(cloud):
    while True:
        time.sleep(0.01)


@idbench.estimator
def segfaults(cloud):
    ctypes.string_at(0)


@idbench.estimator
def exits(cloud, status=0):
    os._exit(status)


@idbench.estimator
def quits(cloud):
    sys.exit("enough")


@idbench.estimator
def hoards(cloud):
    held = [np.ones(1 << 22) for _ in range(32)]  # 1 GB
    time.sleep(600)
    return len(held)


@idbench.estimator
def returns(cloud, what="nan"):
    return {"nan": np.nan, "negative": -1.0, "text": "three", "nothing": None}[what]


@idbench.estimator
def raises(cloud):
    raise KeyError("lost \udc80")


@idbench.estimator
def asks(cloud):
    return float(input())


@idbench.estimator
def prints(cloud):
    print("noise from Python" * 10_000)
    os.write(1, b"noise from C\xff\n")
    os.write(2, b"noise on standard error\n")
    return 2


@idbench.estimator
def scribbles(cloud):
    ctypes.memset(cloud.points.ctypes.data, 0, cloud.points.nbytes // 2)
    np.seterr(all="raise")
    return 2


@idbench.estimator
def forks(cloud):
    os.fork()
    return 2
