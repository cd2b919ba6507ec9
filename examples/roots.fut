-- Two ways to add up square roots, on the same data sets:
--
--   paceline run roots.fut -b c,multicore
--   paceline ab roots.fut:direct roots.fut:by_power -b c
--   paceline sneaker -k 1 -b c,multicore roots.fut
--
-- The sum of sqrt(i) for i < n is 2/3 n^1.5 - 1/2 n^0.5 - 0.2079 and a little.

-- ==
-- entry: direct by_power
-- input { 1.0 1000000i64 } output { 666666166.46 }
-- input { 0.5 4000000i64 } output { 2666666166.56 }

entry direct (scale: f64) (n: i64) : f64 =
  scale * f64.sum (tabulate n (\i -> f64.sqrt (f64.i64 i)))

entry by_power (scale: f64) (n: i64) : f64 =
  scale * f64.sum (tabulate n (\i -> f64.i64 i ** 0.5))
