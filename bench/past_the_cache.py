"""Tuned kernels whose data fit no cache, beside the best of the tuned stream kernels."""

from common import Report, median_rates

# Each has at least 500 MB in f32. jacobi-2d starts with one copy, which its bytes do not count.
KERNELS = (
    "polybench/atax/m=12000/n=12000",
    "polybench/mvt/n=12000",
    "polybench/jacobi-2d/n=9000/tsteps=10",
    "parboil/spmv/n=4000000",
)


def race_streams(report: Report, backend: str, length: str, turns: int = 3) -> None:
    streams = [f"stream/{name}/n={length}/type=f64" for name in ("copy", "triad", "dot", "sum")]
    kernels = [f"{kernel}/type={kind}" for kernel in KERNELS for kind in ("f32", "f64")]
    cases = [f"{case}@{backend}:tuned" for case in (*streams, *kernels)]
    medians = median_rates(turns, "bytes", *cases, "--budget", len(cases) / 3)
    bandwidth = max(medians[: len(streams)])
    for kernel, rate in zip(kernels, medians[len(streams) :], strict=True):
        report.ratio(f"{kernel}@{backend}:tuned", rate, bandwidth, "GB/s", 0.8)
