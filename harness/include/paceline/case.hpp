// What a benchmark function gets: its parameters, its arrays, and the calls that check and time it.
#pragma once

#include <string>

#include "paceline/benchmark.hpp"
#include "paceline/buffer.hpp"
#include "paceline/function_ref.hpp"
#include "paceline/own_test.hpp"
#include "paceline/precision.hpp"
#include "paceline/random.hpp"
#include "paceline/variant.hpp"

namespace paceline {

// Makes the compiler compute a value that nothing else uses.
template <typename T>
void keep(const T& value) {
  // Offered a register, g++ copies an object of any size.
  if constexpr (std::is_trivially_copyable_v<T> && !std::is_array_v<T> &&
                sizeof(T) <= sizeof(void*)) {
    asm volatile("" : : "r,m"(value) : "memory");
  } else {
    asm volatile("" : : "m"(value) : "memory");
  }
}

namespace detail {

class OpenCase;

enum class Role { input, in_out, output, scratch };

// The barrier keeps the compiler from merging calls or hoisting them out of the loop.
template <typename Work>
[[gnu::noinline]] void repeat(Work& work, long calls) {
  for (long call = 0; call < calls; ++call) {
    work();
    asm volatile("" : : : "memory");
  }
}

void parallel_ranges(long count, long grain, FunctionRef<long, long> work);

}  // namespace detail

class Case {
 public:
  explicit Case(detail::OpenCase& open_case) : case_(&open_case) {}

  long param(const std::string& name) const;
  long param(const std::string& name, long least) const;  // a smaller value is refused
  double number(const std::string& name) const;
  std::string text(const std::string& name) const;

  // For a parameter that has no default.
  bool has(const std::string& name) const;

  // A generator of its own for each name, from the run's seed.
  Random random(const std::string& name) const;

  // Read by the kernel. Timed values are random in [0.5, 1.5), or from 1 to 100 for integers.
  // Checks use harder ones too, unless `range` forbids that.
  template <typename T>
  Buffer<T> input(const std::string& name, long count) {
    return declare<T>(name, count, detail::Role::input);
  }

  // Read and written; restored between batches.
  template <typename T>
  Buffer<T> in_out(const std::string& name, long count) {
    return declare<T>(name, count, detail::Role::in_out);
  }

  // With values from `generator(i)`, `generator(random)` or `generator(i, random)`, in order of i.
  template <typename T, typename Generator>
  Buffer<T> input(const std::string& name, long count, Generator generator) {
    return generate<T>(name, count, detail::Role::input, generator);
  }
  template <typename T, typename Generator>
  Buffer<T> in_out(const std::string& name, long count, Generator generator) {
    return generate<T>(name, count, detail::Role::in_out, generator);
  }

  // Written by the kernel. It starts poisoned.
  template <typename T>
  Buffer<T> output(const std::string& name, long count) {
    return declare<T>(name, count, detail::Role::output);
  }

  // Working memory, which is not checked. It starts poisoned.
  template <typename T>
  Buffer<T> scratch(const std::string& name, long count) {
    return declare<T>(name, count, detail::Role::scratch);
  }

  // What one call must move and compute.
  template <typename Count>
  void bytes(Count count) {
    set_bytes(static_cast<double>(count));
  }
  template <typename Count>
  void flops(Count count) {
    set_flops(static_cast<double>(count));
  }

  // The kernel may round its operands to `inputs`, and keep its sums in `accumulator`, which is f32
  // unless the inputs are f64. The default tolerance and the device's peak follow.
  void precision(Precision inputs, Precision accumulator);
  void precision(Precision inputs) {
    precision(inputs, inputs == Precision::f64 ? Precision::f64 : Precision::f32);
  }

  // The function given to `run` makes this many calls by itself; times are per call.
  void calls(long count);

  // Records a number or a text with the case's result, such as a size that it chose by itself.
  void fact(const std::string& name, const Value& value);

  // Ends the case as `skipped`.
  [[noreturn]] static void skip(const std::string& reason);

  // Ends the case as `failed` for a bad parameter or file, and the command with exit status 2.
  [[noreturn]] static void refuse(const std::string& reason);

  // Sets the expected values. It is not called where they are known already, and for other inputs
  // it is called in copies of the process, where its side effects are lost.
  template <typename Reference>
  void reference(Reference reference) {
    compute_reference([&] { reference(); });
  }

  // check(arrays..., test), for results that have no one right value. After a call, `test` gets a
  // std::span of each array, and returns whether they are right, or a string that says why not.
  // Like a reference, it reads the call's inputs as x[i]. The reference leaves these arrays alone.
  template <typename Test>
  void check(Test test) {
    add_test(new detail::TestOf<Test>(std::move(test)));
  }
  template <typename A, typename Test>
  void check(const Buffer<A>& a, Test test) {
    add_test(new detail::TestOf<Test, A>(std::move(test)), a.array_);
  }
  template <typename A, typename B, typename Test>
  void check(const Buffer<A>& a, const Buffer<B>& b, Test test) {
    add_test(new detail::TestOf<Test, A, B>(std::move(test)), a.array_, b.array_);
  }
  template <typename A, typename B, typename C, typename Test>
  void check(const Buffer<A>& a, const Buffer<B>& b, const Buffer<C>& c, Test test) {
    add_test(new detail::TestOf<Test, A, B, C>(std::move(test)), a.array_, b.array_, c.array_);
  }

  // For a slow reference: `work(i)` for each i below `count`, on all cores.
  template <typename Work>
  static void parallel(long count, Work work) {
    detail::parallel_ranges(count, 1, [&](long begin, long end) {
      for (long i = begin; i < end; ++i) work(i);
    });
  }

  // Checks the call on several sets of inputs, then times it, and checks it meanwhile.
  template <typename Work>
  void run(Work work) {
    auto nothing = [] {};
    measure([&](long calls) { detail::repeat(work, calls); },
            [&](long calls) { detail::repeat(nothing, calls); });
  }

  // As under `--cache cold`, whatever the command says.
  template <typename Work>
  void run_cold(Work work) {
    flush_before_calls();
    run(work);
  }

  // For what a call costs the host. A sample is exactly `batch` calls by the host's clock, which
  // does not wait for the device. `then` follows each batch outside the clock, and must wait.
  template <typename Work, typename Then>
  void run_on_host(long batch, Work work, Then then) {
    const auto after_batch = [&] { then(); };
    use_host_timer(batch, after_batch);
    run(work);
  }

  // A sample is the upload of all inputs, one call and the download of all outputs, by the host's
  // clock. The three are further metrics: `upload`, `kernel` and `download`.
  template <typename Work>
  void run_with_transfers(Work work) {
    include_transfers();
    run(work);
  }

  // The CUDA stream to launch on.
  static CUstream_st* stream() { return paceline::stream(); }

 private:
  template <typename T>
  Buffer<T> declare(const std::string& name, long count, detail::Role role) {
    return Buffer<T>(add_array(name, count, detail::element_type<T>(), role));
  }

  template <typename T, typename Generator>
  Buffer<T> generate(const std::string& name, long count, detail::Role role, Generator& generator) {
    constexpr bool takes_both = std::is_invocable_v<Generator, long, Random&>;
    constexpr bool takes_index = !takes_both && std::is_invocable_v<Generator, long>;
    const auto fill = [&](void* target, Random random) {
      T* values = static_cast<T*>(target);
      for (long i = 0; i < count; ++i) {
        if constexpr (takes_both) {
          values[i] = static_cast<T>(generator(i, random));
        } else if constexpr (takes_index) {
          values[i] = static_cast<T>(generator(i));
        } else {
          values[i] = static_cast<T>(generator(random));
        }
      }
    };
    detail::ArrayAccess& array = add_array(name, count, detail::element_type<T>(), role);
    fill_array(array, fill, !takes_index);
    return Buffer<T>(array);
  }

  void fill_array(detail::ArrayAccess& array, detail::FunctionRef<void*, Random> fill,
                  bool is_random);
  detail::ArrayAccess& add_array(const std::string& name, long count,
                                 const detail::ElementType& type, detail::Role role);
  void set_bytes(double count);
  void set_flops(double count);
  void compute_reference(detail::FunctionRef<> reference);
  void add_test(detail::OwnTest* owned, detail::ArrayAccess* a = nullptr,
                detail::ArrayAccess* b = nullptr, detail::ArrayAccess* c = nullptr);
  void use_host_timer(long batch, detail::FunctionRef<> then);
  void include_transfers();
  void flush_before_calls();
  void measure(detail::FunctionRef<long> work, detail::FunctionRef<long> empty_loop);

  detail::OpenCase* case_;
};

}  // namespace paceline
