// Finds a function of this program by its name, also one that the program does not export.
#pragma once

#include <dlfcn.h>
#include <link.h>

#include <fstream>
#include <string>
#include <vector>

namespace paceline::detail {

// Null if there is none, or several, or the program is stripped.
inline const void* own_symbol(const std::string& mangled_name) {
  std::ifstream file("/proc/self/exe", std::ios::binary);
  const auto read = [&]<typename T>(T /*type*/, std::size_t offset, std::size_t bytes) {
    std::vector<T> values(bytes / sizeof(T) + 1);  // the last stays zero
    file.seekg(static_cast<std::streamoff>(offset));
    file.read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(bytes));
    return values;
  };
  const Elf64_Ehdr header = read(Elf64_Ehdr{}, 0, sizeof header).front();
  const auto sections = read(Elf64_Shdr{}, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
  std::vector<Elf64_Addr> found;
  for (const Elf64_Shdr& table : sections) {
    if (table.sh_type != SHT_SYMTAB) continue;
    const Elf64_Shdr& strings = sections.at(table.sh_link);
    const std::vector<char> names = read(char{}, strings.sh_offset, strings.sh_size);
    for (const Elf64_Sym& symbol : read(Elf64_Sym{}, table.sh_offset, table.sh_size)) {
      if (symbol.st_value != 0 && mangled_name == &names.at(symbol.st_name)) {
        found.push_back(symbol.st_value);
      }
    }
  }
  link_map* program = nullptr;
  if (found.size() != 1 || dlinfo(dlopen(nullptr, RTLD_NOW), RTLD_DI_LINKMAP, &program) != 0) {
    return nullptr;
  }
  return reinterpret_cast<const void*>(program->l_addr + found.front());
}

}  // namespace paceline::detail
