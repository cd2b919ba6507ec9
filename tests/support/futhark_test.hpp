// Command tests with a stand-in for the Futhark compiler.
#pragma once

#include <fmt/format.h>

#include <set>

#include "support/command_test.hpp"

namespace paceline::test {

// Like the real one, it writes beside the program. A data set takes as many microseconds as its
// first number, twice that at the entry point `slow`, and half on multicore. Words in the data set
// or the program make it fail. Each call is a line in $0.calls, and a benchmark runs $ON_BENCH.
inline constexpr const char* fake_futhark = R"fake(
echo "$*" >> "$0.calls"
verb=$1; shift
for word; do
  case $word in
    --backend=*) backend=${word#*=} ;;
    --spec-file=*) spec=${word#*=} ;;
    --json=*) json=${word#*=} ;;
    --bogus) printf 'unrecognized option\nUsage:\n' >&2; exit 1 ;;
    *.fut) program=$word ;;
  esac
done
case $verb in
  --version) echo "Futhark 0.0.1."; exit ;;
  imports) if grep -q ill-typed "$program"; then echo "Error at $program:9: bad type" >&2; exit 1; fi
     sed -n 's/^import "\(.*\)"/\1.fut/p' "$program"; exit ;;
  bench) ;;
  opencl) printf 'cc failed:\nprog.c:1: fatal error: CL/cl.h: No such file\nstopped\n' >&2; exit 1 ;;
  *) touch "${program%.fut}"; exit ;;
esac
touch "${program%.fut}.c"
if [ -z "$spec" ]; then
  echo "Compiling $program..."
  if [ "$backend" = opencl ]; then echo "no platform"; exit 1; fi
  if [ "$backend" = cuda ]; then
    printf 'cc failed with code 1:\n/usr/bin/ld: cannot find -lcuda\ncollect2: error: ld returned 1\n\n'
    printf 'If you find this error message confusing, please open an issue:\n  an address\n'; exit 1
  fi
  printf '\n%s (no tuning file):\n' "$program"
  printf '#0 ("2.0f32 100i64"):  %s\316\274s (95%% CI: [ 1.0, 2.0])\n' "${#backend}0"
  exit
fi
eval "${ON_BENCH:-}"
report() { printf '{"%s":{"datasets":{"x":%s}}}' "$program" "$1" > "$json"; }
if grep -q hangs "$spec"; then sleep 600; fi
if grep -q crashes "$spec"; then echo '{}' > "$json"; echo "server died"; exit 1; fi
if grep -q raises "$spec"; then report '"Error: division by zero"'; exit 1; fi
if grep -q differs "$spec"; then report '"a and b do not match:\nexpected 1, got 2"'; exit 1; fi
time=$(grep -o '[0-9][0-9]*' "$spec" | head -n 1)
if grep -q 'entry: slow' "$spec"; then time=$((time * 2)); fi
if [ "$backend" = multicore ]; then time=$((time / 2)); fi
report "{\"bytes\":{\"device\":64},\"runtimes\":[$time,$time,$time,$time,$time,$time,$time,$time]}"
)fake";

class FutharkTest : public CommandTest {
 protected:
  // Its builds are of no use to another test.
  FutharkTest() {
    workdir = outside.path() / "own work dir";
    outside.script("bin/futhark", fake_futhark);
  }

  // What lies in the user's folder.
  std::set<std::string> users_files() const {
    std::set<std::string> names;
    for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
      names.insert(entry.path().lexically_relative(folder.path()));
    }
    return names;
  }

  // The start of a line that runs paceline with the stand-in.
  std::string faked() const {
    return "PATH=" + shell_line({outside.path() / "bin"}) + ":$PATH paceline ";
  }

  std::string futhark_calls() const { return read_file(outside.path() / "bin/futhark.calls"); }
};

}  // namespace paceline::test
