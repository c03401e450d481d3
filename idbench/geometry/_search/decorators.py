"""How the geometry's kernels are compiled."""

from functools import partial

from idbench.compiling import compiled

# Kernels allocate nothing, so they do without numba's runtime, whose reference counts would dominate inner loops.
_lean = partial(compiled, error_model="numpy", _nrt=False, no_cfunc_wrapper=True)

kernel = _lean()  # called from Python
routine = _lean(no_cpython_wrapper=True)  # called only by kernels
inlined = _lean(no_cpython_wrapper=True, forceinline=True)  # so hot that a call would cost more than its work
reordered = _lean(no_cpython_wrapper=True, fastmath={"reassoc", "nnan", "nsz", "contract"})  # only guides the search
