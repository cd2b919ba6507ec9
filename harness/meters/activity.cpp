#include "meters/activity.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include "core/channel.hpp"

namespace paceline::detail {
namespace {

void sort_as_requested(std::vector<Activity>& activities) {
  std::ranges::sort(activities, {},
                    [](const Activity& each) { return std::tuple(each.request, each.start); });
}

void count_launch(std::vector<KernelFacts>& kernels, const KernelFacts& kernel) {
  const auto same = std::ranges::find_if(kernels, [&](const KernelFacts& other) {
    return other.name == kernel.name && other.threads == kernel.threads &&
           other.shared_bytes == kernel.shared_bytes;
  });
  if (same == kernels.end()) {
    kernels.push_back(kernel);
  } else {
    ++same->launches;
  }
}

}  // namespace

CallProfile profile_of(std::vector<Activity> call) {
  sort_as_requested(call);
  CallProfile profile;
  profile.launches = std::ssize(call);
  profile.is_graph = std::ranges::adjacent_find(call, {}, &Activity::request) != call.end();
  std::map<std::uint32_t, long> on_stream;
  for (const Activity& each : call) {
    profile.launches_in_series = std::max(profile.launches_in_series, ++on_stream[each.stream]);
    if (each.kernel) count_launch(profile.kernels, *each.kernel);
  }
  return profile;
}

double idle_between_calls(std::vector<Activity> batch, long calls) {
  if (calls < 2 || batch.empty() || std::ssize(batch) % calls != 0) return 0;
  sort_as_requested(batch);
  const std::size_t each_call = batch.size() / calls;
  std::vector<std::uint64_t> gaps;
  std::uint64_t last_end = 0;
  for (std::size_t first = 0; first < batch.size(); first += each_call) {
    const std::span call = std::span(batch).subspan(first, each_call);
    const std::uint64_t start = std::ranges::min_element(call, {}, &Activity::start)->start;
    if (first > 0) gaps.push_back(start - std::min(start, last_end));
    last_end = std::max(last_end, std::ranges::max_element(call, {}, &Activity::end)->end);
  }
  std::ranges::sort(gaps);
  return 1e-9 * static_cast<double>(gaps[(gaps.size() - 1) / 2]);
}

std::string kernels_json(const std::vector<KernelFacts>& kernels) {
  Strings encoded;
  for (const KernelFacts& kernel : kernels) {
    JsonObject fields;
    const auto count = [&](const char* key, long value) {
      fields.encoded(key, std::to_string(value));
    };
    fields.text("name", kernel.name);
    count("launches", kernel.launches);
    count("threads", kernel.threads);
    count("registers", kernel.registers);
    if (kernel.local_bytes) count("local_bytes", *kernel.local_bytes);
    count("shared_bytes", kernel.shared_bytes);
    if (kernel.occupancy) fields.number("occupancy", *kernel.occupancy);
    encoded.push_back(fields.json());
  }
  return json_array(encoded);
}

}  // namespace paceline::detail
