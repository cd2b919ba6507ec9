// Reads the results of LLVM's test suite: the JSON of `lit -o`, and LNT reports of versions 1
// and 2.
#include <set>
#include <unordered_map>

#include "formats/foreign.hpp"
#include "formats/json_fields.hpp"
#include "formats/llvm_metrics.hpp"
#include "formats/scan.hpp"
#include "import/readers.hpp"

namespace paceline {
namespace {

constexpr const char* lit_children_key = "MicroBenchmarks";

using LitParents = std::set<std::string, std::less<>>;

Status lit_status(const std::string& code) {
  if (code == "PASS" || code == "FLAKYPASS") return Status::ok;
  if (code == "TIMEOUT") return Status::timeout;
  const bool skipped =
      code == "UNSUPPORTED" || code == "SKIPPED" || code == "EXCLUDED" || code == "XFAIL";
  return skipped ? Status::skipped : Status::failed;
}

// Its name is PARENT:NAME.
bool is_lit_child(std::string_view name, const LitParents& parents) {
  for (auto colon = name.find(':'); colon != std::string_view::npos;
       colon = name.find(':', colon + 1)) {
    if (parents.contains(name.substr(0, colon))) return true;
  }
  return false;
}

void note_lit_parent(const Json& test, LitParents& parents) {
  const std::string name = field_as(test, "name");
  if (test.contains("metrics") && test.at("metrics").contains(lit_children_key))
    parents.insert(name);
}

void add_lit_metrics(Result& result, const Json& metrics, bool is_child) {
  for (const auto& [name, value] : metrics.get_ref<const Json::object_t&>()) {
    const auto number = llvm_number(name, value);
    if (!number || name == lit_children_key || name.starts_with("hash")) continue;
    if (is_child && name == "exec_time") {
      pool_sample(result, {name, "", Better::lower, *number});
      result.doubts.push_back({"lit does not record the unit of a microbenchmark's time"});
    } else {
      pool_sample(result, llvm_metric(name, *number));
    }
  }
}

Result lit_result(const Json& test, const LitParents& parents) {
  Result result{{.benchmark = field_as(test, "name"), .backend = "lit"}};
  const std::string code = field_as(test, "code");
  result.status = lit_status(code);
  if (result.status != Status::ok) result.message = "lit reported " + code;
  if (test.contains("metrics")) {
    add_lit_metrics(result, field_of_kind(test, "metrics", Json::value_t::object),
                    is_lit_child(result.id.benchmark, parents));
  }
  const auto elapsed = field_or<Value>(test, "elapsed", "");
  const auto seconds = finite_number(to_string(elapsed));
  if (result.metrics.empty() && seconds) pool_sample(result, llvm_metric("elapsed", *seconds));
  settle_llvm_result(result);
  return result;
}

bool is_lit_json(const Json& file) {
  if (!file.contains("tests")) return false;
  const Json& tests = file.at("tests");
  return tests.is_array() && !tests.empty() && tests.front().contains("code");
}

Run run_from_lit_json(const Json& file) {
  LitParents parents;
  for_each_in_field(file, "tests", [&](const Json& test) { note_lit_parent(test, parents); });
  Run run;
  for_each_in_field(file, "tests",
                    [&](const Json& test) { run.results.push_back(lit_result(test, parents)); });
  return run;
}

// For a file that starts as lit writes it: read test by test, without the whole tree in memory.
bool opens_as_lit_json(std::string_view text) {
  return (opens_with_field(text, "__version__") || opens_with_field(text, "tests")) &&
         has_text(text.substr(0, 1000), "\"code\"");
}

Run run_from_lit_text(std::string_view text, const std::string& origin) {
  LitParents parents;
  if (has_text(text, lit_children_key)) {
    parse_json_list(text, origin, "tests",
                    [&](const Json& test) { note_lit_parent(test, parents); });
  }
  Run run;
  parse_json_list(text, origin, "tests",
                  [&](const Json& test) { run.results.push_back(lit_result(test, parents)); });
  return run;
}

// A test may be listed several times; its samples are pooled.
class LntTests {
 public:
  void add(const std::string& test, const std::string& field, const Json& values) {
    const auto [known, is_new] = index_of_.try_emplace(test, results_.size());
    if (is_new) results_.push_back({{.benchmark = test, .backend = "lnt"}});
    if (field.starts_with("hash")) return;
    for (const Json& each : values) add_value(results_[known->second], field, each);
  }

  std::vector<Result> finish() {
    for (Result& result : results_) settle_llvm_result(result);
    return std::move(results_);
  }

 private:
  static void add_value(Result& result, const std::string& field, const Json& json) {
    const auto value = llvm_number(field, json);
    if (!value) return;
    if (!field.ends_with("_status")) {
      pool_sample(result, llvm_metric(field, *value));
    } else if (*value != 0) {
      result.status = *value == 2 ? Status::skipped : Status::failed;  // 2 is an expected failure
      result.message = fmt::format("its {} is {}", field, *value);
    }
  }

  std::unordered_map<std::string, std::size_t> index_of_;
  std::vector<Result> results_;
};

// Of a value that may be text, a number or missing.
std::string lnt_text(const Json& file, const char* pointer) {
  const Json::json_pointer place(pointer);
  if (!file.contains(place) || file.at(place).is_null()) return "";
  return file.at(place).is_string() ? file.at(place).get<std::string>() : dump_json(file.at(place));
}

// The name is SUITE.TEST.METRIC, perhaps followed by .status.
void add_lnt_v1_test(LntTests& tests, const Json& test) {
  std::string name = field_as(test, "Name");
  const bool is_status = name.ends_with(".status");
  if (is_status) name.resize(name.rfind('.'));
  const auto first = name.find('.');
  const auto last = name.rfind('.');
  if (first == last)
    throw FieldError(fmt::format("expected SUITE.TEST.METRIC, found {}", name), "Name");
  std::string field = name.substr(last + 1);
  if (field == "exec") field = "execution";
  if (is_status) field += "_status";
  if (field == "execution" || field == "compile") field += "_time";
  if (field == "mem") field = "mem_bytes";
  tests.add(name.substr(first + 1, last - first - 1), field,
            field_of_kind(test, "Data", Json::value_t::array));
}

void add_lnt_v2_test(LntTests& tests, const Json& test) {
  const std::string name = field_as(test, "name");
  for (const auto& [field, values] : test.get_ref<const Json::object_t&>()) {
    const bool is_measured =
        field != "name" && field != "id" && field != "run_id" && !values.is_object();
    tests.add(name, field, is_measured ? values : Json());
  }
}

bool is_lnt_json(const Json& file) {
  return (file.contains("tests") && file.contains("machine")) ||
         (file.contains("Tests") && file.contains("Machine"));
}

Run run_from_lnt_json(const Json& file) {
  const bool old = file.contains("Tests");
  LntTests tests;
  for_each_in_field(file, old ? "Tests" : "tests", [&](const Json& test) {
    (old ? add_lnt_v1_test : add_lnt_v2_test)(tests, test);
  });
  const auto text = [&](const char* in_v1, const char* in_v2) {
    return lnt_text(file, old ? in_v1 : in_v2);
  };
  Run run{.results = tests.finish()};
  run.about.started = utc_time(text("/Run/Start Time", "/run/start_time"));
  run.about.revision = text("/Run/Info/run_order", "/run/llvm_project_revision");
  const std::string compiler = text("/Run/Info/cc_version", "/run/compiler_version");
  if (!compiler.empty()) run.about.toolchain["cxx"] = compiler;
  run.about.machines[local_machine] = {.hostname = text("/Machine/Name", "/machine/name"),
                                       .os = text("/Machine/Info/os", "/machine/os"),
                                       .cpu = text("/Machine/Info/hardware", "/machine/hardware")};
  return run;
}

}  // namespace

KnownFormats lit_formats() {
  return {streamed_format<run_from_lit_text>("lit", opens_as_lit_json),
          json_format<run_from_lit_json>("lit", is_lit_json)};
}

KnownFormats lnt_formats() {
  return {json_format<run_from_lnt_json>("lnt", is_lnt_json)};
}

}  // namespace paceline
