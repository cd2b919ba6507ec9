// `paceline init`: writes a benchmark to start from.
#include "commands/commands.hpp"
#include "model/error.hpp"
#include "process/files.hpp"

namespace paceline {
namespace {

constexpr const char* starter_text = R"(// Check and time it on every back end: paceline run {0}.cpp
#include <paceline/paceline.hpp>

// One call for each i. `real` is float or double.
PACELINE_KERNEL(Kernel, (long i, real a, const real* x, real* y), {{
  y[i] = a * x[i] + y[i];
}});

template <typename Real>
void benchmark(paceline::Case& c) {{
  const long n = c.param("n");
  auto x = c.input<Real>("x", n);   // seeded random values
  auto y = c.in_out<Real>("y", n);  // c.output<Real>("y", n) would start poisoned
  c.bytes(3 * n * sizeof(Real));
  c.flops(2 * n);

  // The right answer, written apart from the kernel. x[i] and y[i] are the initial values.
  c.reference([&] {{
    for (long i = 0; i < n; ++i) y.expected(i) = 2.0 * x[i] + y[i];
  }});
  c.run([&] {{ paceline::launch<Kernel<Real>>(n, Real{{2}}, x, y); }});
}}

// Prime sizes fit no tile, so a kernel that forgets the last few elements is caught.
PACELINE_BENCHMARK(benchmark, float, double).name("{0}").param("n", {{1'009, 1'000'003}});
)";

// It never replaces a file.
fs::path write_starter(const std::string& name) {
  fs::path file = name.ends_with(".cpp") ? name : name + ".cpp";
  const std::string stem = file.filename().string().substr(0, file.filename().string().size() - 4);
  const std::string_view allowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
  if (stem.empty() || stem.find_first_not_of(allowed) != std::string::npos) {
    throw UserError("\"{}\" cannot name a benchmark; use letters, digits, - and _", name);
  }
  if (fs::exists(fs::symlink_status(file)))
    throw UserError("{} exists already; choose another name", file.string());
  write_file(file, fmt::format(starter_text, stem));
  return file;
}

}  // namespace

int init_command(const Invocation& invocation) {
  Strings names;
  CommandFlags flags("paceline init", "Write NAME.cpp, a benchmark to start from.",
                     "paceline init blur");
  flags.operands("NAME", names, "of the benchmark and its file");
  if (!flags.parse(invocation.arguments)) return exit_status::success;
  if (names.size() != 1) throw UserError("init needs one name, as in `paceline init blur`");

  const std::string file = write_starter(names.front());
  print_result(fmt::format("wrote {}; try: {}\n", file, shell_line({"paceline", "run", file})));
  return exit_status::success;
}

}  // namespace paceline
