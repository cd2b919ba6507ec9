# For CTest. These tests assert that a result has no flag, and a busy neighbour rightly earns it one.
set_tests_properties(
  commands.Checking.AShortKernelIsBatchedThoughItsRuntimesThreadsWaitForEachOther
  commands.SharedGpu.PassingWorkIsWaitedForAndIsInNoSample
  commands.SharedGpu.TheOptionFlagsNothingOnAnIdleGpu
  commands.SharedGpu.TheOptionWaitsForWorkThatPassesAtOnce
  PROPERTIES RUN_SERIAL TRUE)
