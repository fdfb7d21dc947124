#pragma once

#include <list>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sim/types.h"

namespace gfsim::providers {

// Which entry of an associative table holds which key. A key belongs to set key % sets.
class LruSets {
 public:
  LruSets(std::size_t entries, std::size_t ways) : ways_(ways), sets_(ways == 0 ? 0 : entries / ways) {}

  // With `use`, the entry becomes the newest of its set.
  std::optional<std::size_t> find(Word key, bool use) {
    const auto found = places_.find(key);
    if (found == places_.end()) return std::nullopt;
    Set& set = sets_[key % sets_.size()];
    if (use) set.splice(set.end(), set, found->second);
    return found->second->entry;
  }

  // Gives a key that has no entry the lowest unused one of its set, or else the least recently used.
  std::size_t insert(Word key) {
    const std::size_t index = key % sets_.size();
    Set& set = sets_[index];
    if (set.size() < ways_) {
      set.push_back({key, index * ways_ + set.size()});
    } else {
      places_.erase(std::exchange(set.front().key, key));
      set.splice(set.end(), set, set.begin());
    }
    places_[key] = std::prev(set.end());
    return set.back().entry;
  }

 private:
  struct Way {
    Word key;
    std::size_t entry;
  };
  using Set = std::list<Way>;  // least recently used first

  std::size_t ways_;
  std::vector<Set> sets_;
  std::unordered_map<Word, Set::iterator> places_;
};

}  // namespace gfsim::providers
