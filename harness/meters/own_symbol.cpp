#include "meters/own_symbol.hpp"

#include <link.h>

#include <fstream>
#include <vector>

namespace paceline::detail {
namespace {

// With one more value, which is zero.
template <typename T>
std::vector<T> read_table(std::ifstream& file, std::size_t offset, std::size_t bytes) {
  std::vector<T> values(bytes / sizeof(T) + 1);
  file.seekg(static_cast<std::streamoff>(offset));
  file.read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(bytes));
  return values;
}

// The loader lists the program first.
ElfW(Addr) load_address() {
  ElfW(Addr) address = 0;
  const auto take_first = [](dl_phdr_info* object, std::size_t /*size*/, void* found) {
    *static_cast<ElfW(Addr)*>(found) = object->dlpi_addr;
    return 1;
  };
  dl_iterate_phdr(take_first, &address);
  return address;
}

}  // namespace

const void* own_symbol(const std::string& mangled_name) {
  std::ifstream file("/proc/self/exe", std::ios::binary);
  const auto header = read_table<ElfW(Ehdr)>(file, 0, sizeof(ElfW(Ehdr))).front();
  const auto sections =
      read_table<ElfW(Shdr)>(file, header.e_shoff, header.e_shnum * sizeof(ElfW(Shdr)));
  std::vector<ElfW(Addr)> found;
  for (const auto& table : sections) {
    if (table.sh_type != SHT_SYMTAB) continue;
    const auto& strings = sections.at(table.sh_link);
    const auto names = read_table<char>(file, strings.sh_offset, strings.sh_size);
    for (const auto& symbol : read_table<ElfW(Sym)>(file, table.sh_offset, table.sh_size)) {
      if (symbol.st_value != 0 && mangled_name == &names.at(symbol.st_name)) {
        found.push_back(symbol.st_value);
      }
    }
  }
  if (found.size() != 1) return nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<const void*>(load_address() + found.front());
}

}  // namespace paceline::detail
