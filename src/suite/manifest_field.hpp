// A value of a TOML file that knows where it stands, so that each mistake names file, line and key.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "model/error.hpp"
#include "model/text.hpp"

namespace paceline {

struct ManifestField {
  enum class Kind { table, array, string, number, boolean, date };

  static ManifestField read(const std::filesystem::path& file);

  // These refuse a field of another kind.
  const std::vector<ManifestField>& entries() const;  // of a table, in the file's order
  const std::string& string() const;
  bool boolean() const;
  const std::string& word() const;  // a string, number or boolean

  // An array's elements, or else this field alone.
  std::vector<ManifestField> one_or_many() const;

  // The same of a table's entry; none if there is no such key.
  std::vector<ManifestField> all_of(const std::string& wanted) const;

  void allow_keys(const Strings& known) const;
  const ManifestField* find(const std::string& wanted) const;
  const ManifestField& require(const std::string& wanted, const std::string& example) const;

  [[noreturn]] void refuse(const std::string& cause) const;
  [[noreturn]] void refuse_kind(const std::string& expected) const;

  // Adds this field's place to a UserError that `read_value` throws.
  template <typename Function>
  auto locating_errors(const Function& read_value) const {
    try {
      return read_value();
    } catch (const UserError& error) {
      refuse(error.what());
    }
  }

  std::shared_ptr<const std::string> file;
  std::size_t line = 1;
  std::string key;
  std::string full_key;  // suite.mylib.cmake
  Kind kind = Kind::table;
  std::string text;
  std::vector<ManifestField> children;
};

}  // namespace paceline
