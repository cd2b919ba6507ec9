// The main function of every benchmark program.
#include <fcntl.h>
#include <unistd.h>

#include "core/crash.hpp"
#include "core/host.hpp"
#include "core/open_case.hpp"
#include "core/registry.hpp"

namespace paceline::detail {
namespace {

// paceline recognises a benchmark program by the first line, without running it.
constexpr const char* usage = R"(paceline-benchmark-protocol-1
This is a benchmark for `paceline run`. By hand, it takes:
  describe                                      its benchmarks, as JSON
  device [device=NAME]                          the device that it would use
  open benchmark=NAME p.PARAM=VALUE...          every check, and some samples
  open benchmark=NAME p.PARAM=VALUE... once=1   one checked call
)";

bool report_device(Channel& channel, const Request& request) {
  try {
    const Device& opened = device({request.text("device")});
    channel.send("device", JsonObject().text("device", opened.facts().name));
    return true;
  } catch (const std::exception& error) {
    channel.send("ended", JsonObject().text("status", "failed").text("message", error.what()));
    return false;
  }
}

bool answer(Channel& channel, const Request& request) {
  if (request.verb == "open") return OpenCase(channel, request).run();
  if (request.verb == "device") return report_device(channel, request);
  if (request.verb == "describe") {
    channel.send("description", describe_program());
    return true;
  }
  std::fputs(usage, stderr);
  return false;
}

// A case that went wrong may have damaged the process, so it is the last.
bool serve() {
  constexpr int link = 3;
  if (fcntl(link, F_SETFD, FD_CLOEXEC) != 0) return false;
  report_crashes(link);
  Channel channel(fdopen(link, "r"), fdopen(fcntl(link, F_DUPFD_CLOEXEC, 0), "w"));
  while (const auto request = channel.receive()) {
    if (!answer(channel, *request)) return false;
  }
  return true;
}

}  // namespace
}  // namespace paceline::detail

int main(int argc, char** argv) {
  using namespace paceline::detail;
  paceline::host::processors();  // before any thread is pinned
  const Request request(Strings(argv + 1, argv + argc));
  if (request.verb == "serve") return serve() ? 0 : 1;
  report_crashes(STDOUT_FILENO);
  Channel channel(nullptr, stdout);
  return answer(channel, request) ? 0 : 1;
}
