"""Whether ssh changes a GPU's times. Run it under tests/testbed/with-sshd, with nvcc and a g++ that
offloads to nvptx in the login's PATH."""

import sys

from common import Report, run_races
from remote import compare_medians

BACKENDS = "cuda:portable,opencl:portable,omp-target:portable"


def race_medians(report: Report) -> None:
    compare_medians(
        report, ["run", "stream/triad", "-b", BACKENDS, "-p", "type=f32", "-p", "n=16Mi"]
    )


if __name__ == "__main__":
    sys.exit(run_races(__doc__, {"medians": race_medians}))
