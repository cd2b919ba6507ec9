#include "core/crash.hpp"

#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#include <array>
#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdint>
#include <span>
#include <string_view>

#ifdef __SANITIZE_ADDRESS__
#define PACELINE_HAS_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define PACELINE_HAS_ASAN
#endif
#endif

namespace paceline::detail {
namespace {

#ifdef PACELINE_HAS_ASAN
constexpr bool sanitizer_reports_crashes = true;
#else
constexpr bool sanitizer_reports_crashes = false;
#endif

constexpr std::array crash_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
constexpr unsigned crash_report_seconds = 5;
constexpr std::size_t most_crash_frames = 48;
constexpr std::size_t longest_crash_text = 512;

// A line of JSON, made without the heap.
class CrashLine {
 public:
  void add(std::string_view text) {
    for (const char letter : text) bytes_[size_++] = letter;
  }

  void add_quoted(std::string_view text) {
    add("\"");
    for (const char letter : text.substr(0, longest_crash_text)) {
      if (letter == '"' || letter == '\\') add("\\");
      bytes_[size_++] = static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
    add("\"");
  }

  void add_address(std::uintptr_t address) {
    constexpr std::string_view digits = "0123456789abcdef";
    add("\"0x");
    for (int shift = 8 * sizeof address - 4; shift >= 0; shift -= 4) {
      if (shift == 0 || address >> shift != 0) add(digits.substr((address >> shift) % 16, 1));
    }
    add("\"");
  }

  void write_to(int descriptor) const {
    for (std::size_t done = 0; done < size_;) {
      const ssize_t count = write(descriptor, bytes_.data() + done, size_ - done);
      if (count <= 0) return;
      done += count;
    }
  }

 private:
  // Room for every frame and the fault, with each letter of their texts escaped.
  std::array<char, (most_crash_frames + 1) * (2 * longest_crash_text + 64)> bytes_{};
  std::size_t size_ = 0;
};

// The handler's memory. It is static, because the stack may be what has run out.
struct CrashState {
  int descriptor = 0;
  std::atomic<long> reporting_thread = 0;
  int signal = 0;
  bool is_unwinding = false;
  sigjmp_buf after_unwinding{};
  bool has_reached_fault = false;
  std::size_t frame_count = 0;
  std::array<std::uintptr_t, most_crash_frames> frames{};
  CrashLine line;
  std::array<char, std::size_t{128} << 10> stack{};
};

CrashState crash_state;

_Unwind_Reason_Code keep_crash_frame(_Unwind_Context* context, void* /*unused*/) {
  int was_interrupted = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
  if (was_interrupted != 0 && !crash_state.has_reached_fault) {
    crash_state.has_reached_fault = true;
    crash_state.frame_count = 0;  // those so far are the handler's
  }
  if (address == 0 || crash_state.frame_count == most_crash_frames) return _URC_END_OF_STACK;
  // A return address may belong to the line after the call.
  crash_state.frames[crash_state.frame_count++] = was_interrupted != 0 ? address : address - 1;
  return _URC_NO_REASON;
}

// On a damaged stack the unwinder itself crashes, and the frames up to there are kept.
void collect_crash_frames() {
  crash_state.is_unwinding = true;
  if (sigsetjmp(crash_state.after_unwinding, 1) == 0) _Unwind_Backtrace(keep_crash_frame, nullptr);
  crash_state.is_unwinding = false;
}

// An address as addr2line takes it. The program's own file has no name.
struct CrashFrame {
  std::uintptr_t address;
  const char* file = nullptr;
};

int locate_crash_frame(dl_phdr_info* object, std::size_t /*size*/, void* data) {
  auto& frame = *static_cast<CrashFrame*>(data);
  const std::uintptr_t inside = frame.address - object->dlpi_addr;
  for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    if (segment.p_type != PT_LOAD || inside - segment.p_vaddr >= segment.p_memsz) continue;
    frame = {inside, object->dlpi_name != nullptr ? object->dlpi_name : ""};
    return 1;
  }
  return 0;
}

void write_crash_event(const char* fault) {
  CrashLine& line = crash_state.line;
  line.add(R"({"event":"crash","fault":)");
  line.add_quoted(fault != nullptr ? fault : "");
  line.add(R"(,"frames":[)");
  std::string_view separator;
  for (const std::uintptr_t address :
       std::span(crash_state.frames.data(), crash_state.frame_count)) {
    CrashFrame frame{address};
    if (dl_iterate_phdr(locate_crash_frame, &frame) == 0) continue;
    line.add(separator);
    line.add(R"({"file":)");
    line.add_quoted(frame.file);
    line.add(R"(,"address":)");
    line.add_address(frame.address);
    line.add("}");
    separator = ",";
  }
  line.add("]}\n");
  line.write_to(crash_state.descriptor);
}

void die_by_crash_signal(int /*unused*/) {
  std::signal(crash_state.signal, SIG_DFL);
  std::raise(crash_state.signal);
}

void on_crash_signal(int signal, siginfo_t* info, void* /*context*/) {
  const long thread = syscall(SYS_gettid);
  long reporter = 0;
  if (!crash_state.reporting_thread.compare_exchange_strong(reporter, thread)) {
    if (reporter != thread) {
      for (;;) pause();  // the first thread to crash ends the process
    }
    if (crash_state.is_unwinding) siglongjmp(crash_state.after_unwinding, 1);
    die_by_crash_signal(signal);
  }
  crash_state.signal = signal;
  // The unwinder may need a lock that the crashed code holds.
  std::signal(SIGALRM, die_by_crash_signal);
  alarm(crash_report_seconds);

  const bool has_address = (signal == SIGSEGV || signal == SIGBUS) && info->si_code > 0;
  const char* fault = has_address && describe_fault_address != nullptr
                          ? describe_fault_address(info->si_addr)
                          : nullptr;
  collect_crash_frames();
  write_crash_event(fault);
  die_by_crash_signal(signal);
}

}  // namespace

void report_crashes(int descriptor) {
  if (sanitizer_reports_crashes) return;
  crash_state.descriptor = descriptor;
  stack_t stack{};
  stack.ss_sp = crash_state.stack.data();
  stack.ss_size = crash_state.stack.size();
  sigaltstack(&stack, nullptr);

  struct sigaction action{};
  action.sa_sigaction = on_crash_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int signal : crash_signals) {
    struct sigaction before{};
    sigaction(signal, nullptr, &before);
    if (before.sa_handler == SIG_DFL) sigaction(signal, &action, nullptr);  // a library's own stays
  }
}

void stop_reporting_crashes() {
  for (const int signal : crash_signals) {
    struct sigaction current{};
    sigaction(signal, nullptr, &current);
    if (current.sa_sigaction == on_crash_signal) std::signal(signal, SIG_DFL);
  }
}

}  // namespace paceline::detail
