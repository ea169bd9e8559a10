#!/usr/bin/env python3
"""A Q4_K linear layer for PyTorch through ctypes: on PyTorch's tensors and stream, and inside a CUDA graph.

Usage: torch_graph.py [PATH/libtilewright.so.0]
"""

import sys
from contextlib import ExitStack
from ctypes import CDLL, POINTER, byref, c_int32, c_int64, c_size_t, c_void_p

import numpy as np
import torch  # type: ignore[import-not-found, unused-ignore]
from matmul import Q4_K, TOLERANCE, created, load

BF16 = 2
OPTION_X_TYPE, OPTION_Y_TYPE = 0, 1
PLAN_WORKSPACE_BYTES = 8


def declare_full_call(tw: CDLL) -> None:
    for name, arguments in {
        "tw_plan_options_create": [POINTER(c_void_p)],
        "tw_plan_options_set": [c_void_p, c_int32, c_int64],
        "tw_plan_create": [c_void_p, c_int64, c_void_p, POINTER(c_void_p)],
        "tw_plan_get": [c_void_p, c_int32, POINTER(c_int64)],
        "tw_execute": [c_void_p, c_void_p, *[c_void_p, c_size_t] * 3, c_void_p],
    }.items():
        getattr(tw, name).argtypes = arguments
        getattr(tw, name).restype = tw.tw_matmul.restype


def main() -> int:
    tw = load(sys.argv[1] if len(sys.argv) > 1 else "libtilewright.so.0")
    declare_full_call(tw)
    m, n, k = 24, 2048, 4096
    w = np.random.default_rng(0).standard_normal((n, k), dtype=np.float32)
    size = c_int64()
    tw.tw_format_bytes(Q4_K, n, k, byref(size))
    blocks = np.empty(size.value, np.uint8)
    tw.tw_quantize(Q4_K, w, w.size, blocks, blocks.size)
    tw.tw_dequantize(Q4_K, blocks, blocks.size, w, w.size)

    with ExitStack() as handles:
        # Everything that allocates comes before the capture.
        context = handles.enter_context(created(tw, "context", b"cuda:%d" % torch.cuda.current_device(), 0))
        executor = handles.enter_context(created(tw, "executor", context, Q4_K, n, k, blocks, blocks.size, 0))
        options = handles.enter_context(created(tw, "plan_options"))
        tw.tw_plan_options_set(options, OPTION_X_TYPE, BF16)
        tw.tw_plan_options_set(options, OPTION_Y_TYPE, BF16)
        plan = handles.enter_context(created(tw, "plan", executor, m, options))
        tw.tw_plan_get(plan, PLAN_WORKSPACE_BYTES, byref(size))
        workspace = torch.empty(size.value, dtype=torch.uint8, device="cuda")

        def linear(x: torch.Tensor) -> torch.Tensor:
            y = x.new_empty((m, n))
            buffers = [field for tensor in (x, y, workspace) for field in (tensor.data_ptr(), tensor.nbytes)]
            tw.tw_execute(plan, executor, *buffers, torch.cuda.current_stream().cuda_stream)
            return y

        x = torch.zeros((m, k), dtype=torch.bfloat16, device="cuda")
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            y = torch.relu(linear(2 * x))

        errors = []
        for _ in range(3):
            x.normal_()
            graph.replay()
            reference = torch.relu(2 * x.double() @ torch.from_numpy(w).cuda().double().T)
            errors.append(float((y.double() - reference).norm() / reference.norm()))

    print(f"{m} x {n} x {k} in a graph, relative errors", *(f"{error:.2g}" for error in errors))
    return 0 if all(error <= TOLERANCE for error in errors) else 1


if __name__ == "__main__":
    sys.exit(main())
