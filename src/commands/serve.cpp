#include "pipeline/execute/serve.hpp"
#include "commands/commands.hpp"

namespace paceline {

int serve_command(const Invocation& invocation) {
  std::string job_folder;
  CommandFlags flags("paceline serve",
                     "paceline starts this by itself, on an ssh host or in a Slurm job.",
                     "paceline run stream --on ssh://box");
  flags.text("--job DIR", job_folder, "the array's folder; without it, the job is on stdin");
  if (!flags.parse(invocation.arguments)) return exit_status::success;

  Context context = flags.context(invocation);
  const bool is_done =
      job_folder.empty() ? serve_link(context) : serve_array_job(job_folder, context);
  return is_done ? exit_status::success : exit_status::case_failed;
}

}  // namespace paceline
