#include "import/lit_json.hpp"

#include <set>

#include "formats/foreign.hpp"
#include "formats/json_fields.hpp"
#include "formats/json_list.hpp"
#include "formats/llvm_metrics.hpp"
#include "formats/scan.hpp"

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

}  // namespace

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

}  // namespace paceline
