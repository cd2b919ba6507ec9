// A machine with two NVIDIA GPUs, as NVML shows it. Its state is the file $SIMULATED_WORK, with a
// line for each stay of a process on a GPU: process, GPU, start, end, busy share, and 1 under MPS.
// Times are in seconds since 1970. With $SIMULATED_MIG, the GPUs do not tell how busy they are.
#pragma once

// Adds this process's stay from now on. Its id is raised by $SIMULATED_ID_OFFSET, as a container's
// may be. True if another process is working on that GPU now.
bool simulate_stay(unsigned gpu, double seconds, double busy_share, bool is_under_mps);
