// The bandwidth of a cache level or of memory, under five patterns of reading and writing.
#include <algorithm>
#include <array>
#include <paceline/paceline.hpp>

#include "limits/limits.hpp"
#include "tuned/sweeps.hpp"

using namespace paceline::suites;

PACELINE_SUM(Read, (long i, const real* x), { return x[i]; });
PACELINE_KERNEL(Copy, (long i, const real* x, real* out), { out[i] = x[i]; });
PACELINE_KERNEL(Add, (long i, const real* x, const real* y, real* out), { out[i] = x[i] + y[i]; });
PACELINE_KERNEL(Update, (long i, real* out), { out[i] += 1; });
PACELINE_KERNEL(Accumulate, (long i, const real* x, real* out), { out[i] += x[i]; });

struct Traffic {
  const char* name;
  Pattern pattern;
  long inputs;    // arrays that are only read
  long accesses;  // for each element
};

inline Traffic traffic_of(const std::string& name) {
  constexpr std::array all{Traffic{"read", Pattern::read, 1, 1},
                           Traffic{"copy", Pattern::copy, 1, 2}, Traffic{"add", Pattern::add, 2, 3},
                           Traffic{"update", Pattern::update, 0, 2},
                           Traffic{"accumulate", Pattern::accumulate, 1, 3}};
  for (const Traffic& each : all) {
    if (name == each.name) return each;
  }
  paceline::Case::refuse("pattern=" + name + ": it is read, copy, add, update or accumulate");
}

inline int level_of(const std::string& name) {
  for (const int level : {1, 2, 3}) {
    if (name == "L" + std::to_string(level)) return level;
  }
  if (name == "memory") return in_memory;
  paceline::Case::refuse("level=" + name + ": it is L1, L2, L3 or memory");
}

// Well inside the level, and well outside the one before.
inline long working_bytes(int level) {
  if (level == in_memory) {
    const long wanted = std::max(8 * paceline::cache_bytes(), 512L << 20);
    const double room = paceline::free_device_bytes() / 8;  // the check keeps copies
    const long bytes = std::min(paceline::is_on_cpu() ? wanted : 2L << 30, 2L << 30);
    return static_cast<long>(std::min(static_cast<double>(bytes), room));
  }
  const long capacity = paceline::cache_bytes_at(level);
  if (capacity == 0) paceline::Case::skip("the device reports no such cache");
  // A GPU's variant passes its first level by, and its second may keep a line twice.
  if (!paceline::is_on_cpu()) return capacity / 3;
  if (level == 1) return capacity / 2;
  const long inner = paceline::cache_bytes_at(level - 1);
  return std::min(inner + capacity / 2, 4 * inner);
}

// Enough to hide the launch, or the waking of the threads.
inline long passes_over(long bytes, int level) {
  const long enough = paceline::is_on_cpu() ? (32L << 20) * paceline::threads() : 8L << 30;
  return level == in_memory ? 1 : std::max(enough / bytes, 2L);
}

using Words = paceline::Buffer<Word>;

inline void sweep_once(Pattern pattern, long n, const Words& x, const Words& y, const Words& out) {
  if (pattern == Pattern::read) paceline::sum<Read<Word>>(n, out, x);
  if (pattern == Pattern::copy) paceline::launch<Copy<Word>>(n, x, out);
  if (pattern == Pattern::add) paceline::launch<Add<Word>>(n, x, y, out);
  if (pattern == Pattern::update) paceline::launch<Update<Word>>(n, out);
  if (pattern == Pattern::accumulate) paceline::launch<Accumulate<Word>>(n, x, out);
}

inline void expect(Pattern pattern, long n, Word passes, const Words& x, const Words& y,
                   const Words& out) {
  const Word* first = x.initial().data();
  const Word* second = y.initial().data();
  Word* expected = out.expected().data();
  Word total = 0;
  for (long i = 0; i < n; ++i) {
    if (pattern == Pattern::read) total += passes * first[i];
    if (pattern == Pattern::copy) expected[i] = first[i];
    if (pattern == Pattern::add) expected[i] = first[i] + second[i];
    if (pattern == Pattern::update) expected[i] += passes;
    if (pattern == Pattern::accumulate) expected[i] += passes * first[i];
  }
  if (pattern == Pattern::read) expected[0] = total;
}

void bandwidth(paceline::Case& c) {
  const Traffic traffic = traffic_of(c.text("pattern"));
  const Pattern pattern = traffic.pattern;
  const int level = level_of(c.text("level"));
  const auto tuned = paceline::replaceable<void(const Sweeps&)>("Sweeps", nullptr);
  if (!tuned && level != in_memory) paceline::Case::skip("only tuned code keeps a cache busy");

  const long arrays = traffic.inputs + (pattern == Pattern::read ? 0 : 1);
  const long step = sweep_step * paceline::threads();
  const long n = std::max(working_bytes(level) / arrays / long{sizeof(Word)} / step, 1L) * step;
  const long passes = passes_over(arrays * n * long{sizeof(Word)}, level);
  auto x = c.input<Word>("x", traffic.inputs >= 1 ? n : 1);
  auto y = c.input<Word>("y", traffic.inputs >= 2 ? n : 1);
  const bool only_writes = pattern == Pattern::copy || pattern == Pattern::add;
  auto out = [&] {
    if (pattern == Pattern::read) return c.in_out<Word>("total", 1, [](long) { return 0; });
    return only_writes ? c.output<Word>("out", n) : c.in_out<Word>("out", n);
  }();
  c.bytes(traffic.accesses * n * passes * sizeof(Word));
  if (level != in_memory) c.fact("capacity", paceline::cache_bytes_at(level));
  record_limit(c, bandwidth_limit(level));

  c.reference([&] { expect(pattern, n, passes, x, y, out); });
  c.run([&] {
    if (tuned) {
      tuned({pattern, level, n, passes, x.on_device(), y.on_device(), out.on_device()});
    } else {
      sweep_once(pattern, n, x, y, out);
    }
  });
}

PACELINE_BENCHMARK(bandwidth)
    .about("reading and writing arrays that fit a cache level, or none")
    .param("level", {"L1", "L2", "L3", "memory"})
    .param("pattern", {"read", "copy", "add", "update", "accumulate"});
