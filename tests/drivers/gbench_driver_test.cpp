#include <gmock/gmock.h>

#include <regex>

#include "drivers/driver.hpp"
#include "drivers/session.hpp"
#include "kinds/gbench/driver/names.hpp"
#include "process/files.hpp"
#include "stats/summary.hpp"
#include "support/temp_dir.hpp"

namespace paceline {
namespace {

using testing::HasSubstr;

// Behaves as version 1.$MINOR does. An iteration costs $COST ns, and reading the clock 200 ns.
constexpr const char* fake_gbench = R"sh(
filter=. repetitions=1
for flag; do
  value=${flag#*=}
  case $flag in
    --help) [ "$MINOR" -lt 8 ] || echo '[--benchmark_min_time=`<integer>x` OR `<float>s` ]'; exit;;
    --benchmark_list_tests=true) list=1;;
    --benchmark_filter=*) filter=$value;;
    --benchmark_min_time=*[xs]) [ "$MINOR" -ge 8 ] || exit 1; least=$value;;
    --benchmark_min_time=*) least=$value;;
    --benchmark_repetitions=*) repetitions=$value;;
    --benchmark_out=*) out=$value;;
    --benchmark_out_format=json | --benchmark_report_aggregates_only=*) ;;
    *) echo "unrecognized flag $flag" >&2; exit 1;;
  esac
done
names=$(printf '%s\n' f/1 f/16 twice twice error skip crash hang | grep -E -e "$filter")
echo 'loading {data}'
[ -n "$names" ] || { echo 'Failed to match any benchmarks' >&2; exit; }
[ -z "$list" ] || { echo "$names"; exit; }
[ ! -e "$0.interrupt" ] || { rm "$0.interrupt"; case $least in *x) ;; *) least=0;; esac; }
case $names in
  crash) ulimit -c 0
    printf '2027-01-01T10:00:00+00:00\nRunning ./bench\nRun on (2 X 3000 MHz CPU s)\nCPU Caches:\n'
    printf '  L1 Data 32 KiB (x1)\nLoad Average: 0.1, 0.1, 0.1\n***WARNING*** Library was built as DEBUG.\n'
    printf '%s\n' ----------- 'Benchmark   Time   CPU   Iterations' 'crash   1.0 ns   1.0 ns   10'
    [ "$MINOR" -lt 8 ] ||
      printf -- '-- LOG(0): Value passed to --benchmark_min_time should have a suffix. Eg., `30s` for 30-seconds.'
    printf %s "${LAST_WORDS:-}"; kill -ABRT $$;;
  hang) sleep 600;;
  error) more=', "error_occurred": true, "error_message": "no input"';;
  skip) more=', "skipped": true, "skip_message": "no AVX"';;
esac
echo "$names" | LC_ALL=C awk -v least="$least" -v n="$repetitions" -v more="$more" '
  function row(name, kind, time) {
    printf "%s{\"name\": \"%s\", \"run_name\": \"%s\", \"run_type\": %s, \"iterations\": %d, ",
           comma, name, $0, kind, count
    printf "\"real_time\": %g, \"cpu_time\": 1, \"time_unit\": \"ns\", \"hits\": 7%s}", time, more
    comma = ","
  }
  BEGIN {
    cost = ENVIRON["COST"]; count = 1
    if (least ~ /x$/) count = substr(least, 1, length(least) - 1) + 0
    else while (count < 1e9 && 200 + count * cost < least * 1e9) count *= 10
    print "{\"context\": {}, \"benchmarks\": ["
  }
  {
    for (i = 0; i < n; ++i) row($0, "\"iteration\"", cost + 200 / count)
    if (n > 1) row($0 "_stddev", "\"aggregate\", \"aggregate_name\": \"stddev\"", 0)
  }
  END { print "]}" }' > "$out")sh";

class GbenchVersion : public testing::TestWithParam<int> {
 protected:
  Session& open(const std::string& name, const OpenOptions& options = {}, double timeout = 60) {
    session = sessions_for({.timeout = timeout})(program);
    session->open({.own_name = name}, options);
    return *session;
  }

  std::string ending_of(const std::string& name, double timeout = 60) {
    try {
      open(name, {}, timeout).sample(0);
    } catch (const CaseEnded& ended) {
      return std::string(to_string(ended.status)) + ": " + ended.what();
    }
    return "ok";
  }

  test::TempDir folder;
  Program program{.driver = gbench_driver,
                  .command = {{folder.script("bench", fake_gbench)},
                              {{"MINOR", std::to_string(GetParam())}, {"COST", "1000"}}}};
  std::unique_ptr<Session> session;
};

TEST_P(GbenchVersion, ListsEachBenchmarkWithoutTheProgramsOwnTalk) {
  EXPECT_EQ(list_gbench_cases(program.command, 60),
            (Strings{"f/1", "f/16", "twice\n1", "twice\n2", "error", "skip", "crash", "hang"}));
}

TEST_P(GbenchVersion, RepetitionsAreSamplesInSecondsAndCountersAreMetrics) {
  const Method method = open("f/1").facts().method;
  EXPECT_EQ(method.takes_batch_size, GetParam() >= 8);
  const Slice slice = session->sample(3.5 * method.sample_seconds);
  EXPECT_GT(slice.metrics.at(0).samples.size(), 1);
  EXPECT_THAT(slice.metrics.at(0).samples, testing::Each(testing::DoubleNear(1e-6, 1e-8)));
  EXPECT_EQ(slice.metrics.back().name, "hits");
  EXPECT_EQ(slice.metrics.back().samples.at(0), 7);
}

TEST_P(GbenchVersion, ARoundUsesTheMethodThatItIsGiven) {
  const Method method{1000, "host", 1e-6, 1e-3, GetParam() >= 8};
  const Slice slice = open("f/16", {.check = false, .method = method}).sample(0);
  EXPECT_NEAR(slice.metrics.at(0).samples.at(0), 1000.2e-9, 1e-12);
}

TEST_P(GbenchVersion, ACallThatAnInterruptionCutShortIsMadeAgain) {
  open("f/1");
  folder.write("bench.interrupt", "");
  EXPECT_NEAR(session->sample(0).metrics.at(0).samples.at(0), 1e-6, 1e-8);
}

TEST_P(GbenchVersion, OnceIsOneIteration) {
  EXPECT_NEAR(open("f/1", {.once = true}).sample(1).metrics.at(0).samples.at(0), 1200e-9, 1e-12);
}

TEST_P(GbenchVersion, WorkThatWasOptimisedAwayStaysAtTheFloor) {
  program.command.environment["COST"] = "0";
  const Slice slice = open("f/1").sample(0);
  EXPECT_LT(median(slice.metrics.at(0).samples), session->facts().empty_loop_seconds);
}

TEST_P(GbenchVersion, WhatGoesWrongIsNoResultEvenWithExitCodeZero) {
  EXPECT_EQ(ending_of("error"), "failed: no input");
  EXPECT_THAT(ending_of("gone"), HasSubstr("failed: the program reported 0 benchmarks"));
  EXPECT_THAT(ending_of("crash"), HasSubstr("failed: the benchmark crashed (Aborted)"));
  EXPECT_THAT(ending_of("hang", 0.1), HasSubstr("timeout: "));
  if (GetParam() >= 8) {
    EXPECT_EQ(ending_of("skip"), "skipped: no AVX");
  }
}

TEST_P(GbenchVersion, ACrashIsNotBlamedOnWhatTheLibraryPrints) {
  EXPECT_EQ(ending_of("crash"), "failed: the benchmark crashed (Aborted): loading {data}");
  program.command.environment["LAST_WORDS"] = "Running out of memory";
  EXPECT_EQ(ending_of("crash"), "failed: the benchmark crashed (Aborted): Running out of memory");
}

INSTANTIATE_TEST_SUITE_P(Minor, GbenchVersion, testing::Values(5, 7, 9),
                         testing::PrintToStringParamName());

TEST(GbenchFilter, SelectsExactlyItsNames) {
  const Strings names{"f/1", "f/16", "f/128", "af/1",    "f<int, 2>/1", "a+b", "aab", "g(x)", "gx",
                      "a.b", "a|b",  "a",     "v[3]{2}", "p*?",         "^$",  "-f",  "a\\b"};
  for (const std::string& name : names) {
    const std::regex filter(gbench_filter_for({name}), std::regex::extended);
    for (const std::string& other : names) {
      EXPECT_EQ(std::regex_search(other, filter), other == name) << name << " on " << other;
    }
  }
  for (std::size_t left_out = 0; left_out < names.size(); ++left_out) {
    Strings others = names;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(left_out));
    const std::regex filter(gbench_filter_for(others), std::regex::extended);
    for (const std::string& name : names) {
      EXPECT_EQ(std::regex_search(name, filter), name != names[left_out]) << name;
    }
  }
  EXPECT_EQ(gbench_filter_for({"w/2", "w/10", "w/1"}), "^w/(1(0)?|2)$");
  EXPECT_EQ(gbench_filter_for({"f<a+b>/1"}), R"(^f<a\+b>/1$)");
}

}  // namespace
}  // namespace paceline
