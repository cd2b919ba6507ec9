#include "pipeline/execute/serve.hpp"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <unordered_set>

#include "model/error.hpp"
#include "model/secrets.hpp"
#include "pipeline/execute/array_folder.hpp"
#include "pipeline/execute/perform.hpp"
#include "pipeline/prepare/named_sources.hpp"
#include "process/interrupt.hpp"
#include "protocol/codec.hpp"
#include "request/job.hpp"

namespace paceline {
namespace {

// One task of a Slurm array.
class ArrayShare {
 public:
  ArrayShare(ArrayFolder folder, int index, EventSink events, Context& context)
      : folder_(std::move(folder)),
        index_(index),
        events_(std::move(events)),
        context_(&context),
        job_(unseal_job(read_file(folder_.job_file()))),
        sources_(adopt_named_sources(folder_.path)),
        changed_code_(code_changed_since_saving(folder_.path, context.workdir_root())) {}

  void perform() {
    const EventSink events = [this](Event event) { report(std::move(event)); };
    if (job_.is<BisectWork>()) {
      perform_job(job_, *context_, events);
    } else {
      PreparedJob prepared = prepare_job(job_, *context_);
      mask_secrets(prepared.announcement);
      const std::unordered_set<std::string> share = take_share(prepared.announcement);
      keep_cases(prepared.plan, [&](const std::string& name) { return share.contains(name); });
      execute_job(job_, prepared.plan, *context_, events);
    }
    events_(event::Finished{});
  }

 private:
  // The names of this task's cases. Those that its node cannot run are reported as failed.
  std::unordered_set<std::string> take_share(event::Prepared own) const {
    own.builds = {{"the code that was submitted", sources_}};  // builds differ between nodes
    for (Result& failure : own.failures) failure.node = node_;
    for (CaseVerdict& verdict : own.comparison.cases) verdict.node = node_;
    folder_.announce_if_first(own, index_);

    std::unordered_set<std::string> runnable;
    for (const CaseId& id : own.cases) runnable.insert(id.name());
    std::unordered_set<std::string> share;
    const std::vector<CaseId> listed = folder_.announcement().value().cases;
    const std::vector<int> dealt = deal_cases(listed, job_.array_size);
    for (std::size_t i = 0; i < listed.size(); ++i) {
      if (dealt[i] != index_) continue;
      share.insert(listed[i].name());
      if (!runnable.contains(listed[i].name())) report_missing(listed[i], own.failures);
    }
    return share;
  }

  void report_missing(const CaseId& id, const std::vector<Result>& failures) const {
    const auto known = std::ranges::find(failures, id, &Result::id);
    const Result missing{
        .id = id,
        .status = Status::failed,
        .message =
            node_ +
            " cannot run it, though another node can; choose like nodes with --slurm-option"};
    report(failed_case(known == failures.end() ? missing : *known, 0, job_.is<AbWork>()));
  }

  // Progress stays here: the submitter reads the file only now and then.
  void report(Event event) const {
    bool is_written = false;
    on_event(
        event,
        [&](event::Measured& measured) {
          measured.result.node = node_;
          is_written = true;
        },
        [&](event::Judged& judged) {
          judged.verdict.node = node_;
          is_written = judged.final;
        },
        [&](event::Bisected& bisected) {
          for (CaseVerdict& verdict : bisected.comparison.cases) verdict.node = node_;
          is_written = true;
        },
        [&](const event::UsedCode& used) {
          for (const auto& [file, identity] : used.identities) {
            if (!identity.empty() && changed_code_.contains(file)) throw changed_in_queue(file);
          }
        },
        [&](const event::OnMachine& /*on*/) { is_written = true; },
        [&](const event::Warning& /*warning*/) { is_written = true; },
        [&](const event::Note& /*note*/) { is_written = true; });
    if (is_written) events_(std::move(event));
  }

  ArrayFolder folder_;
  int index_;
  EventSink events_;
  Context* context_;
  Job job_;
  std::string sources_;
  std::set<fs::path> changed_code_;
  std::string node_ = variable_or("SLURMD_NODENAME", "");
};

EventSink writing_to(std::ostream& stream, const std::string& name) {
  return [&stream, name](const Event& event) {
    if (std::holds_alternative<event::Idle>(event)) return;
    if (!(stream << event_to_line(event) << '\n' << std::flush))
      throw std::runtime_error("cannot write " + name);
  };
}

bool serve(Context& context, const EventSink& events, const std::function<void()>& work) {
  context.console().redirect([events](const std::string& text) { events(event::Note{text}); });
  try {
    work();
    return true;
  } catch (const Interrupted&) {
    throw;  // whoever sent the signal has the reason
  } catch (const fs::filesystem_error& error) {
    masking(events)(event::Failed{error.what(), true});
  } catch (const UserError& error) {
    masking(events)(event::Failed{error.what(), true});
  } catch (const std::exception& error) {
    masking(events)(event::Failed{error.what(), false});
  }
  return false;
}

}  // namespace

bool serve_link(Context& context) {
  constexpr std::size_t most_job_bytes = std::size_t{1} << 30;
  std::size_t length = 0;
  if (isatty(STDIN_FILENO) != 0 || !(std::cin >> length) || length > most_job_bytes)
    throw UserError("paceline starts `paceline serve` by itself; see `paceline --help`");
  std::string bytes(length, '\0');
  std::cin.ignore().read(bytes.data(), std::ssize(bytes));
  end_with_input(true);
  const EventSink events = writing_to(std::cout, "to the link");
  return serve(context, events, [&] { perform_job(job_from_bytes(bytes), context, events); });
}

bool serve_array_job(const fs::path& folder, Context& context) {
  const ArrayFolder files{folder};
  const int index = std::stoi(variable_or("SLURM_ARRAY_TASK_ID", "0"));
  std::ofstream stream(files.events(index), std::ios::app);
  const EventSink events = writing_to(stream, files.events(index));
  return serve(context, events, [&] {
    // Otherwise a job that is requeued again and again would keep its submitter waiting for good.
    if (std::stoi(variable_or("SLURM_RESTART_COUNT", "0")) > 0)
      throw std::runtime_error("it was requeued");
    ArrayShare(files, index, events, context).perform();
  });
}

}  // namespace paceline
