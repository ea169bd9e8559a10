#!/usr/bin/env python3
"""Quantises a NumPy matrix to Q4_K, multiplies by it through ctypes, and checks the result against float64.

Usage: matmul.py [PATH/libtilewright.so.0]
"""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, byref, c_char_p, c_int32, c_int64, c_size_t, c_uint32, c_void_p
from typing import Any

import numpy as np
from numpy.ctypeslib import ndpointer

Q4_K = 12
TOLERANCE = 0.007

# ndpointer passes an array without a copy, and refuses one of another type or layout.
FLOATS = ndpointer(np.float32, flags=("C_CONTIGUOUS", "ALIGNED"))
BYTES = ndpointer(np.uint8, flags="C_CONTIGUOUS")
SIGNATURES: dict[str, list[Any]] = {
    "tw_format_bytes": [c_int32, c_int64, c_int64, POINTER(c_int64)],
    "tw_quantize": [c_int32, FLOATS, c_size_t, BYTES, c_size_t],
    "tw_dequantize": [c_int32, BYTES, c_size_t, FLOATS, c_size_t],
    "tw_context_create": [c_char_p, c_int32, POINTER(c_void_p)],
    "tw_executor_create": [c_void_p, c_int32, c_int64, c_int64, BYTES, c_size_t, c_uint32, POINTER(c_void_p)],
    "tw_matmul": [c_void_p, c_int64, FLOATS, c_size_t, FLOATS, c_size_t],
}


def load(path: str) -> ctypes.CDLL:
    """The library, with each failing status turned into an exception."""
    library = ctypes.CDLL(path)
    library.tw_last_error.restype = c_char_p

    def check(status: int) -> None:
        if status != 0:
            raise RuntimeError(library.tw_last_error().decode(errors="replace"))

    for name, arguments in SIGNATURES.items():
        function = getattr(library, name)
        function.argtypes = arguments
        function.restype = check
    return library


@contextmanager
def created(library: ctypes.CDLL, kind: str, *arguments: object) -> Iterator[c_void_p]:
    """A handle from tw_KIND_create(), which is destroyed at the end of the block."""
    handle = c_void_p()
    getattr(library, f"tw_{kind}_create")(*arguments, byref(handle))
    try:
        yield handle
    finally:
        getattr(library, f"tw_{kind}_destroy")(handle)


def main() -> int:
    tw = load(sys.argv[1] if len(sys.argv) > 1 else "libtilewright.so.0")
    m, n, k = 16, 512, 1024
    random = np.random.default_rng(0)
    w = random.standard_normal((n, k), dtype=np.float32)
    x = random.standard_normal((m, k), dtype=np.float32)

    size = c_int64()
    tw.tw_format_bytes(Q4_K, n, k, byref(size))
    blocks = np.empty(size.value, np.uint8)
    tw.tw_quantize(Q4_K, w, w.size, blocks, blocks.size)

    y = np.full((m, n), np.nan, np.float32)
    with (
        created(tw, "context", b"cpu", 0) as context,
        created(tw, "executor", context, Q4_K, n, k, blocks, blocks.size, 0) as executor,
    ):
        tw.tw_matmul(executor, m, x, x.size, y, y.size)

    tw.tw_dequantize(Q4_K, blocks, blocks.size, w, w.size)
    reference = x.astype(np.float64) @ w.astype(np.float64).T
    error = np.linalg.norm(y - reference) / np.linalg.norm(reference)
    print(f"{m} x {n} x {k}, relative error {error:.2g}")
    return 0 if error <= TOLERANCE else 1


if __name__ == "__main__":
    sys.exit(main())
