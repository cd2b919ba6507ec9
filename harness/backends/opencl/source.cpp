// Writes the OpenCL C program for a portable kernel.
#include <algorithm>
#include <array>
#include <sstream>
#include <string_view>
#include <thread>

#include "arrays/record.hpp"
#include "backends/opencl/half_types.hpp"
#include "backends/opencl/runtime.hpp"
#include "core/case_errors.hpp"
#include "core/registry.hpp"
#include "paceline_backend.hpp"

namespace paceline::backend {
namespace {

constexpr const char* prelude = R"(
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define PACELINE_GLOBAL global
#define __restrict__ restrict
#define alignas(bytes) __attribute__((aligned(bytes)))
#define int8_t char
#define uint8_t uchar
#define int16_t short
#define uint16_t ushort
#define int32_t int
#define uint32_t uint
#define int64_t long
#define uint64_t ulong
)";

// OpenCL has atomic additions for integers only.
constexpr const char* atomics = R"(
#define PACELINE_ADD(T) __attribute__((overloadable)) T paceline_add(volatile global T* p, T amount)
#define PACELINE_ADD_BY_EXCHANGE(T, Bits, exchange) PACELINE_ADD(T) { \
  for (;;) { \
    const T before = *p; \
    const Bits seen = exchange((volatile global Bits*)p, as_##Bits(before), as_##Bits(before + amount)); \
    if (seen == as_##Bits(before)) return before; \
  } \
}
PACELINE_ADD(int) { return atomic_add(p, amount); }
PACELINE_ADD(uint) { return atomic_add(p, amount); }
PACELINE_ADD_BY_EXCHANGE(float, uint, atomic_cmpxchg)
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
PACELINE_ADD(long) { return atom_add(p, amount); }
PACELINE_ADD(ulong) { return atom_add(p, amount); }
#ifdef cl_khr_fp64
PACELINE_ADD_BY_EXCHANGE(double, ulong, atom_cmpxchg)
#endif
#endif
#undef atomic_add
#define atomic_add paceline_add
)";

constexpr const char* launch_entry = R"(
kernel void entry(long outer, long middle, long inner PARAMETERS) {
  const long i = get_global_id(2), j = get_global_id(1), k = get_global_id(0);
  if (i < outer && j < middle && k < inner) paceline_body(INDICES ARGUMENTS);
}
)";

constexpr long longest_stretch = 2048;  // of sums, which stay in the first cache

// Four steps at a time save three loads and stores of each sum. The calls are independent, which
// the pragma tells the compiler.
constexpr const char* rows_entry = R"cl(
#define PACELINE_ROW _Pragma("clang loop vectorize(assume_safety)") \
  for (long k = start; k < start + count; ++k)
#define PACELINE_STEP(step, sum) paceline_step(step, sum, INDICES ARGUMENTS)
kernel void entry(long inner, long stretch PARAMETERS) {
  const long i = get_global_id(2), j = get_global_id(1), start = get_global_id(0) * stretch;
  const long count = min(stretch, inner - start), k = start;
  const long end = paceline_end(INDICES ARGUMENTS);
  long step = paceline_first(INDICES ARGUMENTS);
  Accum sums[LONGEST];
  PACELINE_ROW sums[k - start] = 0;
  for (; step + 4 <= end; step += 4) {
    PACELINE_ROW {
      const Accum sum = PACELINE_STEP(step + 1, PACELINE_STEP(step, sums[k - start]));
      sums[k - start] = PACELINE_STEP(step + 3, PACELINE_STEP(step + 2, sum));
    }
  }
  for (; step < end; ++step) {
    PACELINE_ROW sums[k - start] = PACELINE_STEP(step, sums[k - start]);
  }
  PACELINE_ROW paceline_finish(sums[k - start], INDICES ARGUMENTS);
}
)cl";

// On a GPU, neighbouring items take neighbouring terms. On a CPU the items of a group run one after
// the other, so each takes a stretch of its own.
constexpr const char* sum_entry = R"(
kernel void entry(long count, global Accum* sums, global real* result PARAMETERS) {
  local Accum parts[256];
  const long items = get_global_size(0), item = get_global_id(0), own = get_local_id(0);
  const long stretch = (count + items - 1) / items;
  const long begin = IS_CPU ? item * stretch : item;
  const long end = IS_CPU ? min(begin + stretch, count) : count;
  Accum part = 0;
  for (long k = begin; k < end; k += IS_CPU ? 1 : items) part += paceline_body(k ARGUMENTS);
  parts[own] = part;
  for (long step = get_local_size(0) / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < step) parts[own] += parts[own + step];
  }
  if (own == 0 && get_num_groups(0) > 1) sums[get_group_id(0)] = parts[0];
  if (own == 0 && get_num_groups(0) == 1) *result = to_real(parts[0]);
}
)";

std::string type_text(const detail::ElementType& type) {
  for (const detail::Field& field : detail::fields_of(type)) {
    if (field.type == &detail::element_type<double>() && !opencl::runtime().has_doubles) {
      throw detail::Skipped("the device has no f64");
    }
  }
  const auto is_its_text = [&](const detail::StructText& text) {
    return text.name == std::string_view(type.name);
  };
  if (type.record && !type.record->is_complex &&
      std::ranges::none_of(detail::registry().structs, is_its_text)) {
    throw detail::Skipped(std::string("OpenCL needs the text of ") + type.name +
                          ": declare it with PACELINE_STRUCT");
  }
  return type.opencl_name;
}

void replace_in(std::string& text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

// `real`, and what kernel.hpp gives a kernel besides.
std::string real_text(const detail::ElementType& real) {
  const std::string name = type_text(real);
  const bool is_half = real.record == nullptr && detail::is_narrow_float(real);
  std::ostringstream text;
  text << "typedef " << name << " real;\ntypedef " << (is_half ? "float" : name) << " Accum;\n"
       << "typedef Accum accum;\n"
       << "Accum to_accum(real x) { return " << (is_half ? "to_float" : "") << "(x); }\n"
       << "real to_real(Accum x) { return " << (is_half ? "to_" + name : "") << "(x); }\n";
  return text.str();
}

// The definitions of the types that the program mentions, before it.
std::string with_types(std::string program) {
  const std::vector<detail::StructText>& structs = detail::registry().structs;
  for (std::size_t index = structs.size(); index-- > 0;) {
    const detail::StructText& each = structs[index];
    if (program.find(each.name) == std::string::npos) continue;
    std::ostringstream text;
    text << "typedef struct " << each.fields << " " << each.name << ";\ntypedef char " << each.name
         << "_has_another_size_than_in_cpp[sizeof(" << each.name << ") == " << each.bytes
         << " ? 1 : -1];\n";
    program.insert(0, text.str());
  }
  const bool has_halves = std::ranges::any_of(
      std::array{"f16", "e4m3", "e5m2"},
      [&](const char* mention) { return program.find(mention) != std::string::npos; });
  replace_in(program, "paceline::", "");
  replace_in(program, "long long", "long");  // which has 128 bits in OpenCL C
  replace_in(program, "std::complex<float>", "float2");
  replace_in(program, "std::complex<double>", "double2");
  return has_halves ? half_types_source + program : program;
}

std::string in_global_memory(const std::string& declaration) {
  const bool needed = declaration.find('*') != std::string::npos &&
                      declaration.find("PACELINE_GLOBAL") == std::string::npos;
  return needed ? " global " + declaration : declaration;
}

std::string function_text(const detail::KernelText& text, const std::string& name) {
  std::istringstream declarations(text.parameters + 1);  // past the parenthesis
  std::string parameters;
  for (std::string each; std::getline(declarations, each, ',');) {
    parameters += (parameters.empty() ? "(" : ",") + in_global_memory(each);
  }
  return in_global_memory(text.result) + " " + name + parameters + "\n" + text.body + "\n";
}

// A kernel's functions after the helpers that they mention: others may not compile for its type.
std::string with_helpers(std::string text) {
  const std::vector<detail::KernelText>& helpers = detail::registry().helpers;
  for (std::size_t index = helpers.size(); index-- > 0;) {
    const detail::KernelText& helper = helpers[index];
    if (text.find(helper.name) == std::string::npos) continue;
    // In C++, a helper's `real` is the type of its arguments, which for numbers is the accumulator.
    const bool takes_arrays = std::string_view(helper.parameters).find('*') != std::string::npos;
    text.insert(0, "#undef real\n");
    text.insert(0, function_text(helper, helper.name));
    if (!takes_arrays) text.insert(0, "#define real Accum\n");
  }
  return text.find("atomic_add") == std::string::npos ? text : atomics + text;
}

std::string loop_parts_text(const detail::KernelText& kernel, const detail::LoopText& loop) {
  const auto part = [&](const char* result, const char* name, const std::string& leading,
                        const std::string& body) {
    const std::string parameters = "(" + leading + (kernel.parameters + 1);
    return "__attribute__((always_inline)) " +
           function_text({result, name, parameters.c_str(), body.c_str()}, name);
  };
  const std::string sum = loop.sum;
  return part("long", "paceline_first", "", std::string("{ return ") + loop.first + "; }") +
         part("long", "paceline_end", "", std::string("{ return ") + loop.end + "; }") +
         part("Accum", "paceline_step", std::string("long ") + loop.index + ", Accum " + sum + ", ",
              std::string("{ ") + loop.step + " return " + sum + "; }") +
         part("void", "paceline_finish", "Accum " + sum + ", ", loop.finish);
}

std::string indices_macro(int dimensions) {
  constexpr std::array indices{"k", "j, k", "i, j, k"};
  return std::string("#define INDICES ") + indices.at(dimensions - 1) + "\n";
}

opencl::Kernel compile(const std::string& functions, const detail::ElementType& real,
                       ArgumentTypes arguments, const std::string& entry) {
  std::string parameters;
  std::string names;
  int index = 0;
  for (const ArgumentType& argument : arguments) {
    const std::string name = "argument" + std::to_string(index++);
    const std::string type = type_text(argument.element);
    parameters += argument.is_pointer ? ", global " + type + "* " : ", " + type + " ";
    parameters += name;
    names += ", " + name;
  }
  std::ostringstream source;
  source << real_text(real) << with_helpers(functions) << "#define PARAMETERS " << parameters
         << "\n"
         << "#define ARGUMENTS " << names << "\n"
         << entry;
  return {prelude + with_types(source.str()), "entry"};
}

}  // namespace

opencl::Kernel compile_launch(const detail::KernelText& text, const detail::ElementType& real,
                              int dimensions, ArgumentTypes arguments) {
  return compile(function_text(text, "paceline_body"), real, arguments,
                 indices_macro(dimensions) + launch_entry);
}

opencl::Kernel compile_loop_over_rows(const detail::KernelText& text, const detail::LoopText& loop,
                                      const detail::ElementType& real, int dimensions,
                                      ArgumentTypes arguments) {
  const std::string longest = "#define LONGEST " + std::to_string(longest_stretch);
  return compile(loop_parts_text(text, loop), real, arguments,
                 indices_macro(dimensions) + longest + rows_entry);
}

// Rows are cut until each core has a few pieces, but into none shorter than a cache line.
long stretch_for(const detail::Grid& grid) {
  static const long wanted = 4L * std::max(std::thread::hardware_concurrency(), 1U);
  const long pieces = std::max(detail::groups_over(wanted, grid.outer * grid.middle),
                               detail::groups_over(grid.inner, longest_stretch));
  return 16 * detail::groups_over(grid.inner, 16 * pieces);
}

opencl::Kernel compile_sum(const detail::KernelText& text, const detail::ElementType& real,
                           ArgumentTypes arguments) {
  const std::string macro = opencl::runtime().is_cpu ? "#define IS_CPU 1" : "#define IS_CPU 0";
  return compile(function_text(text, "paceline_body"), real, arguments, macro + sum_entry);
}

}  // namespace paceline::backend
