-- Counts the values of each remainder. `auto output` checks every other back end against c:
--
--   paceline run tally.fut

-- ==
-- random input { 256i64 [1000000]u32 } auto output
-- random input { 65536i64 [1000000]u32 } auto output
-- "all in one bin" script input { crowded 1000000i64 } auto output

entry crowded (n: i64) : (i64, []u32) = (256, replicate n 7)

def main (bins: i64) (values: []u32) : []i32 =
  hist (+) 0 bins (map (\v -> i64.u32 v % bins) values) (map (const 1) values)
