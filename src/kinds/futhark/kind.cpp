// A Futhark program, whose test blocks name its data sets.
#include "kinds/futhark/backends.hpp"
#include "kinds/futhark/listing.hpp"
#include "kinds/futhark/programs.hpp"
#include "kinds/included_files.hpp"

namespace paceline {
namespace {

constexpr std::string_view futhark_extension = ".fut";

std::string name_in_import(std::string_view line) {
  const Strings parts = split(line, '"');
  if (!has_text(line, "import ") || parts.size() < 2) return "";
  return parts[1] + std::string(futhark_extension);
}

class FutharkKind : public Kind {
 public:
  FutharkKind() : Kind({.name = "futhark", .extensions = {std::string(futhark_extension)}}) {}

  // prog.fut, or a case's name such as prog.fut:entry/arg0=10@c.
  std::optional<Operand> recognise_file(const std::string& text,
                                        const Lookup& lookup) const override {
    for (auto at = text.find(futhark_extension); at != std::string::npos;
         at = text.find(futhark_extension, at + 1)) {
      const std::string file = text.substr(0, at + futhark_extension.size());
      const std::string rest = text.substr(file.size());
      if ((!rest.empty() && rest.find_first_of(":/@") != 0) || !lookup.is_file(file)) continue;
      const std::size_t column_at = std::min(rest.rfind('@'), rest.size());
      return Operand{this, text, lookup.path_of(file), parse_selector(rest.substr(column_at)),
                     rest.substr(0, column_at)};
    }
    return std::nullopt;
  }

  Strings backends() const override {
    Strings names;
    for (const FutharkBackend& backend : futhark_backends()) names.emplace_back(backend.name);
    return names;
  }

  void list(std::span<const Operand> operands, BuildContext& context,
            Listing& listing) const override {
    for (const Operand& operand : operands) list_futhark(operand, context, listing);
  }

  // Listing has said what does not reach it.
  void warn_of_unused_options(const Benchmark& /*benchmark*/,
                              BuildContext& /*context*/) const override {}

  void prepare(std::span<CaseGroup* const> groups, BuildContext& context) const override {
    build_futhark_programs(groups, context);
  }

  // It generates C, for which the C++ settings stand in where there are no others.
  std::set<std::string> settings_reaching(const CaseGroup& group,
                                          const Request& request) const override {
    std::set<std::string> reached{"entry", "cc", "cflags"};
    if (request.build.cc.empty()) reached.insert("cxx");
    if (request.build.cflags.empty()) reached.insert("cxxflags");
    if (find_futhark_backend(group.column().backend)->has_device) reached.insert("device");
    return reached;
  }

  Unavailable why_unsanitized(const Implementation& /*implementation*/) const override {
    return "--sanitize does not reach Futhark programs";
  }

  std::vector<fs::path> source_files(const Operand& operand,
                                     const Request& /*request*/) const override {
    return with_included_files(operand.path, {}, name_in_import);
  }

  std::vector<fs::path> data_files(const Operand& operand, const Request& request) const override {
    const FutharkOptions options = futhark_options_of(request);
    const FutharkFiles files(read_futhark_source(operand.path, operand.text, options),
                             options.compiler, options);
    return {files.data_files().begin(), files.data_files().end()};
  }

  std::uintmax_t clean(const Operand& operand, const Workdir& workdir) const override {
    return remove_builds_of(operand.path, workdir);
  }

  std::vector<Diagnosis> diagnose() const override {
    return {diagnose_tool("futhark", "install futhark, to run .fut files")};
  }
};

}  // namespace

const Kind& futhark_kind() {
  static const FutharkKind kind;
  return kind;
}

}  // namespace paceline
