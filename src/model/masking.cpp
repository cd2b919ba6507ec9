#include "model/masking.hpp"

#include "model/error.hpp"
#include "model/secret_syntax.hpp"
#include "model/secrets.hpp"

namespace paceline {
namespace {

void mask_text(std::string& text) {
  if (!text.empty()) text = masked(text);
}

void learn_shell_line(const std::string& line) {
  if (secret_slots(line).empty()) return;
  try {
    learn_arguments(shell_words(line));
  } catch (const UserError&) {  // another tool's line may have an open quote
    learn_secrets(line);
  }
}

void mask_shell_line(std::string& line) {
  learn_shell_line(line);
  mask_text(line);
}

void learn_settings(const Settings& settings) {
  for (const auto& [name, value] : settings) learn_variable(name, value);
}

void mask_params(Params& params) {
  for (auto& [name, value] : params) {
    auto* text = std::get_if<std::string>(&value);
    if (text == nullptr) continue;
    learn_secrets(name + "=" + *text);
    *text = masked_value(name, *text);
  }
}

void mask_details(Details& details) {
  for (KernelUse& kernel : details.kernels) mask_text(kernel.name);
}

// An earlier release named a log after its case, secrets and all.
void mask_case(CaseId& id, std::string& text_with_log) {
  const CaseId real = id;
  mask_secrets(id);
  if (id == real) return;
  const std::size_t end = text_with_log.find("-" + digest(real.name()));
  if (end == std::string::npos) return;
  const std::size_t start = text_with_log.rfind('/', end) + 1;
  text_with_log.replace(start, end - start, secret_mask);
}

void mask_provenance(Provenance& about) {
  learn_settings(about.environment);
  mask_shell_line(about.command_line);
  mask_secrets(about.environment);
  mask_secrets(about.toolchain);
  about.repository = masked_name(about.repository);
  for (auto& [label, machine] : about.machines) mask_secrets(machine.environment);
}

}  // namespace

void mask_secrets(Settings& settings) {
  learn_settings(settings);
  for (auto& [name, value] : settings) value = masked_value(name, value);
}

void mask_secrets(CaseId& id) {
  learn_secrets(id.benchmark);
  id.benchmark = masked_name(id.benchmark);
  mask_params(id.params);
}

void mask_secrets(Result& result) {
  mask_case(result.id, result.log);
  mask_shell_line(result.command);
  mask_text(result.message);
  for (auto& [name, fact] : result.facts) {
    if (auto* text = std::get_if<std::string>(&fact)) *text = masked_value(name, *text);
  }
  for (Doubt& doubt : result.doubts) mask_text(doubt.text);
  mask_details(result.details);
}

void mask_secrets(CaseVerdict& verdict) {
  mask_case(verdict.id, verdict.note);
  mask_shell_line(verdict.base_command);
  mask_shell_line(verdict.next_command);
  mask_text(verdict.note);
  for (std::string& log : verdict.logs) mask_text(log);
  mask_details(verdict.base_details);
  mask_details(verdict.next_details);
}

void mask_secrets(Run& run) {
  mask_provenance(run.about);
  for (Result& result : run.results) mask_secrets(result);
}

void mask_secrets(Comparison& comparison) {
  for (Side* side : {&comparison.base, &comparison.next}) {
    mask_secrets(side->settings);
    learn_secrets(side->label);
    side->label = masked_name(side->label);
  }
  mask_provenance(comparison.about);
  for (CaseVerdict& verdict : comparison.cases) mask_secrets(verdict);
  for (std::string& warning : comparison.warnings) mask_text(warning);
}

void mask_secrets(Record& record) {
  std::visit([](auto& held) { mask_secrets(held); }, record);
}

}  // namespace paceline
