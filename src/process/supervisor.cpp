// This process's side of its supervisors: making them, sending them requests, and reusing them.
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/wait.h>

#include <cstring>
#include <mutex>
#include <optional>

#include "process/parent.hpp"
#include "process/supervisor_process.hpp"

namespace paceline {
namespace {

using supervisor::Reply;
using supervisor::Request;

bool send_request(int socket, Request request, const std::vector<int>& descriptors,
                  const std::string& words = "") {
  request.descriptor_count = descriptors.size();
  request.word_bytes = words.size();
  std::string bytes = std::string(reinterpret_cast<const char*>(&request), sizeof request) + words;
  iovec rest{bytes.data(), bytes.size()};
  supervisor::DescriptorMessage control;
  msghdr message{.msg_iov = &rest, .msg_iovlen = 1};
  if (const std::size_t size = sizeof(int) * descriptors.size(); size > 0) {
    auto* header = reinterpret_cast<cmsghdr*>(control.bytes.data());
    header->cmsg_len = CMSG_LEN(size);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(header), descriptors.data(), size);
    message.msg_control = header;
    message.msg_controllen = CMSG_SPACE(size);
  }
  while (rest.iov_len > 0) {
    const ssize_t sent = sendmsg(socket, &message, MSG_NOSIGNAL);
    if (sent <= 0) return false;
    rest = {static_cast<char*>(rest.iov_base) + sent, rest.iov_len - sent};
    message.msg_controllen = 0;
  }
  return true;
}

// A supervisor is used again and again, since a new one's page faults would fall into a program's
// time.
class SupervisorPool {
 public:
  SupervisorPool() {
    std::signal(SIGCHLD, SIG_DFL);  // supervisors inherit it, and could not wait if it were ignored
    Ends ends = make_socket_pair();
    fork_server_ = fork();
    if (fork_server_ == 0) supervisor::make_supervisors(ends.theirs.get());
    if (fork_server_ < 0)
      throw StartError(fmt::format("cannot make a process: {}", std::strerror(errno)));
    socket_ = std::move(ends.ours);
  }
  SupervisorPool(const SupervisorPool&) = delete;
  SupervisorPool& operator=(const SupervisorPool&) = delete;
  ~SupervisorPool() {
    if (owner_ != getpid()) return;
    for (const Descriptor& each : idle_) shutdown(each.get(), SHUT_RDWR);
    shutdown(socket_.get(), SHUT_RDWR);
    waitpid(fork_server_, nullptr, 0);
  }

  static std::shared_ptr<SupervisorPool> of_this_process() {
    static std::mutex mutex;
    static std::shared_ptr<SupervisorPool> pool;
    const std::lock_guard lock(mutex);
    if (!pool || pool->owner_ != getpid()) pool = std::make_shared<SupervisorPool>();
    return pool;
  }

  Descriptor take() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) {
      Ends ends = make_socket_pair();
      send_request(socket_.get(), {}, {ends.theirs.get()});  // a failure shows at the first request
      return std::move(ends.ours);
    }
    Descriptor taken = std::move(idle_.back());
    idle_.pop_back();
    return taken;
  }

  void give_back(Descriptor socket) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(socket));
  }

 private:
  pid_t owner_ = getpid();
  pid_t fork_server_ = 0;
  Descriptor socket_;
  std::mutex mutex_;
  std::vector<Descriptor> idle_;
};

std::string words_of(const Command& command) {
  const Strings all =
      Command{{program_of(command)}}.with(command.argv).with(environment_of(command)).argv;
  std::string words;
  for (const std::string& word : all) words.append(word.c_str(), std::strlen(word.c_str()) + 1);
  if (words.size() > supervisor::most_word_bytes || all.size() > supervisor::most_words) {
    throw start_error(command, E2BIG);
  }
  return words;
}

class Supervisor : public Parent {
 public:
  Supervisor() = default;
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor() override {
    if (ask({Request::Kind::end_all}) && is_reusable_) pool_->give_back(std::move(socket_));
  }

  Spawned start(const Command& command, const std::map<int, int>& descriptors,
                int death_signal) override {
    const std::string words = words_of(command);
    const char* directory = command.directory.empty() ? "." : command.directory.c_str();
    const Descriptor folder(open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC));
    if (!folder.is_open()) throw start_error(command, errno);
    Ends exit_pipe = make_pipe();
    Lifeline lifeline;
    std::map<int, int> wiring = descriptors;
    wiring[Lifeline::number] = lifeline.childs_end();

    Request request{.kind = Request::Kind::start, .argument_count = command.argv.size()};
    sched_getaffinity(0, sizeof request.cores, &request.cores);
    std::vector<int> passed{exit_pipe.theirs.get(), folder.get()};
    for (const auto& [theirs, ours] : wiring) {
      request.numbers.at(passed.size()) = theirs;
      passed.push_back(ours);
    }
    const std::optional<Reply> reply = ask(request, passed, words);
    if (!reply || reply->error != 0) {
      is_reusable_ = false;  // finding the cause has made it larger
      throw start_error(command, reply ? reply->error : EAGAIN);
    }
    exit_event_ = std::move(exit_pipe.ours);
    return {reply->id, lifeline.tie(-reply->id, death_signal)};
  }

  int exit_event() const override { return exit_event_.get(); }

  bool is_stopped() override { return ask({Request::Kind::is_stopped}).value_or(Reply()).id > 0; }

  void await_exit() override {
    for (pollfd exited{exit_event(), POLLIN, 0}; poll(&exited, 1, -1) < 0 && errno == EINTR;) {
    }
  }

  // If the supervisor was killed, so was the program.
  Exit reap() override {
    await_exit();
    const Reply reply = ask({Request::Kind::reap}).value_or(Reply{.status = SIGKILL});
    return with_wait_status(
        {.wall_seconds = 1e-9 * static_cast<double>(reply.wall_nanoseconds),
         .user_seconds = 1e-6 * static_cast<double>(reply.user_microseconds),
         .system_seconds = 1e-6 * static_cast<double>(reply.system_microseconds),
         .peak_memory_bytes = 1024.0 * static_cast<double>(reply.peak_kibibytes)},
        reply.status);
  }

 private:
  std::optional<Reply> ask(const Request& request, const std::vector<int>& descriptors = {},
                           const std::string& words = "") const {
    Reply reply;
    if (!send_request(socket_.get(), request, descriptors, words)) return std::nullopt;
    if (recv(socket_.get(), &reply, sizeof reply, MSG_WAITALL) != sizeof reply) return std::nullopt;
    return reply;
  }

  std::shared_ptr<SupervisorPool> pool_ = SupervisorPool::of_this_process();
  Descriptor socket_ = pool_->take();
  Descriptor exit_event_;
  bool is_reusable_ = true;
};

}  // namespace

std::shared_ptr<Parent> new_supervisor() {
  return std::make_shared<Supervisor>();
}

void prepare_supervisors() {
  SupervisorPool::of_this_process();
}

}  // namespace paceline
