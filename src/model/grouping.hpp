// Groups of items that share a key.
#pragma once

#include <functional>
#include <map>
#include <vector>

namespace paceline {

template <typename Item>
std::vector<const Item*> pointers_to(const std::vector<Item>& items) {
  std::vector<const Item*> pointers;
  pointers.reserve(items.size());
  for (const Item& item : items) pointers.push_back(&item);
  return pointers;
}

// Pairs of a key and its items, in the order in which the keys are first met.
template <typename Item, typename KeyOf>
auto group_in_order(const std::vector<Item>& items, KeyOf key_of) {
  using Key = std::decay_t<std::invoke_result_t<KeyOf, const Item&>>;
  std::vector<std::pair<Key, std::vector<Item>>> groups;
  std::map<Key, std::size_t> places;
  for (const Item& item : items) {
    const auto [place, is_new] = places.emplace(std::invoke(key_of, item), groups.size());
    if (is_new) groups.push_back({place->first, {}});
    groups[place->second].second.push_back(item);
  }
  return groups;
}

}  // namespace paceline
