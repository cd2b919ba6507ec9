#include "pipeline/execute/serve.hpp"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <unordered_set>

#include "model/error.hpp"
#include "model/secrets.hpp"
#include "pipeline/execute/array_folder.hpp"
#include "pipeline/execute/job.hpp"
#include "pipeline/prepare/named_sources.hpp"
#include "process/interrupt.hpp"
#include "protocol/codec.hpp"

namespace paceline {
namespace {

class JobShare : public Forwarder {
 public:
  JobShare(const Errand& errand, ArrayFolder folder, int job, Listener& events)
      : Forwarder(events), errand_(&errand), folder_(std::move(folder)), job_(job) {}

  void begin(const fs::path& workdir) {
    sources_ = adopt_named_sources(folder_.path);
    changed_code_ = code_changed_since_saving(folder_.path, workdir);
  }

  void on_agenda(const Agenda& own) override {
    Agenda offered = own;
    offered.builds = {{"the code that was submitted", sources_}};  // builds differ between nodes
    for (Result& failure : offered.failures) failure.node = node_;
    for (CaseVerdict& verdict : offered.comparison.cases) verdict.node = node_;
    folder_.offer_agenda(offered, job_);

    std::unordered_set<std::string> runnable;
    for (const CaseId& id : own.cases) runnable.insert(id.name());
    const std::vector<CaseId> listed = folder_.agenda().value().cases;
    const std::vector<int> dealt = deal_cases(listed, errand_->jobs);
    for (std::size_t i = 0; i < listed.size(); ++i) {
      if (dealt[i] != job_) continue;
      share_.insert(listed[i].name());
      if (!runnable.contains(listed[i].name())) report_missing(listed[i], own);
    }
  }
  bool wants(const CaseId& id) const override { return share_.contains(id.name()); }

  void on_result(std::size_t index, const Result& measured) override {
    Result result = measured;
    result.node = node_;
    Forwarder::on_result(index, result);
  }
  void on_verdict(std::size_t index, const CaseVerdict& judged, bool final) override {
    if (!final) return;
    CaseVerdict verdict = judged;
    verdict.node = node_;
    Forwarder::on_verdict(index, verdict, true);
  }
  void on_start(std::size_t /*index*/) override {}
  void on_used_code(const Settings& identities) override {
    for (const auto& [file, identity] : identities) {
      if (!identity.empty() && changed_code_.contains(file)) throw changed_in_queue(file);
    }
  }

 private:
  void report_missing(const CaseId& id, const Agenda& own) {
    const auto known = std::ranges::find(own.failures, id, &Result::id);
    const Result missing{
        .id = id,
        .status = Status::failed,
        .message =
            node_ +
            " cannot run it, though another node can; choose like nodes with --slurm-option"};
    report_failed_case(known == own.failures.end() ? missing : *known, 0,
                       errand_->kind == Errand::Kind::ab, *this);
  }

  const Errand* errand_;
  ArrayFolder folder_;
  int job_;
  std::string sources_;
  std::set<fs::path> changed_code_;
  std::string node_ = variable_or("SLURMD_NODENAME", "");
  std::unordered_set<std::string> share_;
};

bool serve_errand(
    const Errand& errand, Context& context, EventWriter& events, Listener& listener,
    const std::function<void()>& begin = [] {}) {
  context.console().redirect([&events](const std::string& text) { events.on_note(text); });
  try {
    begin();
    perform_errand(errand, context, listener);
    return true;
  } catch (const Interrupted&) {
    throw;  // whoever sent the signal has the reason
  } catch (const fs::filesystem_error& error) {
    events.write_error(UserError("{}", masked(error.what())));
  } catch (const UserError& error) {
    events.write_error(UserError("{}", masked(error.what())));
  } catch (const std::exception& error) {
    events.write_error(std::runtime_error(masked(error.what())));
  }
  return false;
}

}  // namespace

bool serve_link(Context& context) {
  constexpr std::size_t most_errand_bytes = std::size_t{1} << 30;
  std::size_t length = 0;
  if (isatty(STDIN_FILENO) != 0 || !(std::cin >> length) || length > most_errand_bytes)
    throw UserError("paceline starts `paceline serve` by itself; see `paceline --help`");
  std::string bytes(length, '\0');
  std::cin.ignore().read(bytes.data(), std::ssize(bytes));
  end_with_input(true);
  EventWriter events([](const std::string& event) { std::cout << event << '\n' << std::flush; });
  return serve_errand(errand_from_bytes(bytes), context, events, events);
}

bool serve_array_job(const fs::path& folder, Context& context) {
  const ArrayFolder files{folder};
  const int job = std::stoi(variable_or("SLURM_ARRAY_TASK_ID", "0"));
  std::ofstream stream(files.events(job), std::ios::app);
  EventWriter events([&](const std::string& event) {
    if (!(stream << event << '\n' << std::flush))
      throw std::runtime_error("cannot write " + files.events(job).string());
  });
  // Otherwise a job that is requeued again and again would keep its submitter waiting for good.
  if (std::stoi(variable_or("SLURM_RESTART_COUNT", "0")) > 0) {
    events.write_error(std::runtime_error("it was requeued"));
    return false;
  }
  const Errand errand = unseal_errand(read_file(files.errand()));
  JobShare share(errand, files, job, events);
  if (!serve_errand(errand, context, events, share, [&] { share.begin(context.workdir_root()); }))
    return false;
  events.on_answer("done");
  return true;
}

}  // namespace paceline
