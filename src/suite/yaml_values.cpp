#include "suite/yaml_values.hpp"

#include <yaml.h>

#include <memory>
#include <span>

#include "model/error.hpp"

namespace paceline {
namespace {

// An alias can lead back to the mapping that holds it.
constexpr int deepest_yaml_key = 4;

std::string yaml_text(const yaml_node_t& node) {
  if (node.type != YAML_SCALAR_NODE) return "";
  return {node.data.scalar.value, node.data.scalar.value + node.data.scalar.length};
}

void add_yaml_values(yaml_document_t& document, const yaml_node_t& node, const std::string& path,
                     int depth, Settings& values) {
  if (node.type == YAML_SCALAR_NODE) values[path] = yaml_text(node);
  if (node.type != YAML_MAPPING_NODE || depth == deepest_yaml_key) return;
  for (const auto& pair : std::span(node.data.mapping.pairs.start, node.data.mapping.pairs.top)) {
    const std::string key = yaml_text(*yaml_document_get_node(&document, pair.key));
    add_yaml_values(document, *yaml_document_get_node(&document, pair.value),
                    path.empty() ? key : fmt::format("{}.{}", path, key), depth + 1, values);
  }
}

}  // namespace

Settings read_yaml_values(const fs::path& file) {
  const std::string text = read_file(file);
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  const std::unique_ptr<yaml_parser_t, void (*)(yaml_parser_t*)> parsing(&parser,
                                                                         yaml_parser_delete);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(text.data()),
                               text.size());
  yaml_document_t document;
  if (yaml_parser_load(&parser, &document) == 0) {
    throw UserError("{}:{}: it is not valid YAML: {}", file.string(), parser.problem_mark.line + 1,
                    parser.problem == nullptr ? "out of memory" : parser.problem);
  }
  const std::unique_ptr<yaml_document_t, void (*)(yaml_document_t*)> loaded(&document,
                                                                            yaml_document_delete);
  Settings values;
  if (const yaml_node_t* root = yaml_document_get_root_node(&document)) {
    add_yaml_values(document, *root, "", 0, values);
  }
  return values;
}

}  // namespace paceline
