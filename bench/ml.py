#!/usr/bin/env python3
"""Tuned softmax and RMSNorm in bf16 on an NVIDIA GPU, beside its bandwidth and PyTorch."""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from statistics import median

import torch
from common import Report, rates
from torch.profiler import ProfilerActivity, profile

ELEMENTS = 128 << 20  # 512 MiB read and written, ten times an H100's cache
COLUMNS = (1024, 4096, 8192, 32768)
CALLS = 50
KERNELS = ("softmax", "rmsnorm")
STREAMS = ("copy", "triad", "dot", "sum")


def kernel_seconds(call: Callable[[], object]) -> float:
    """The median time that a call's kernels take, without the launches or the gaps between them."""
    for _ in range(CALLS):
        call()
    torch.cuda.synchronize()
    with profile(activities=[ProfilerActivity.CUDA], acc_events=True) as profiler:
        for _ in range(CALLS):
            call()
        torch.cuda.synchronize()
    kernels = [each for each in profiler.events() if each.device_type.name == "CUDA"]
    kernels.sort(key=lambda each: each.time_range.start)
    if not kernels or len(kernels) % CALLS != 0:
        sys.exit(f"PyTorch's profiler saw {len(kernels)} kernels in {CALLS} calls")
    count = len(kernels) // CALLS
    times: list[float] = [each.device_time * 1e-6 for each in kernels]
    return median(sum(times[first : first + count]) for first in range(0, len(times), count))


def pytorch_rate(name: str, rows: int, columns: int) -> float:
    """Bytes a second, on values from the same range and counted as the benchmark counts them."""
    x = (torch.rand(rows, columns, device="cuda") + 0.5).bfloat16()
    if name == "softmax":
        return float(2 * x.nbytes / kernel_seconds(partial(torch.softmax, x, -1)))
    weights = x[0].clone()
    call = partial(torch.nn.functional.rms_norm, x, (columns,), weights, 1e-5)
    return float((2 * x.nbytes + weights.nbytes) / kernel_seconds(call))


def own_rate(case: str) -> float:
    [rate] = rates("bytes", f"{case}@cuda:tuned", "--budget", 0.25)
    return rate


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--columns", nargs="+", type=int, default=COLUMNS, help="row lengths")
    parser.add_argument("--only", nargs="+", choices=KERNELS, default=KERNELS)
    given = parser.parse_args()
    shapes = [(name, ELEMENTS // n, n) for name in given.only for n in given.columns]
    streams = {name: own_rate(f"stream/{name}/n={ELEMENTS}/type=f32") for name in STREAMS}
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    print(", ".join(f"{name} {rate / 1e9:.1f} GB/s" for name, rate in streams.items()))
    report = Report()
    for name, rows, n in shapes:
        rate = own_rate(f"ml/{name}/rows={rows}/columns={n}/type=bf16")
        work = f"bf16 {name} of {rows} x {n}"
        report.ratio(f"{work} against the best stream", rate, max(streams.values()), "GB/s", 0.9)
        report.ratio(f"{work} against PyTorch", rate, pytorch_rate(name, rows, n), "GB/s", 1)
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main())
