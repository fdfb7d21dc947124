#pragma once

#define XXH_INLINE_ALL
#include <tsl/robin_map.h>
#include <xxhash.h>

#include <string_view>

namespace gfsim::pto {

struct TextHash {
  std::size_t operator()(std::string_view text) const { return XXH3_64bits(text.data(), text.size()); }
};

template <class Value>
using TextMap = tsl::robin_map<std::string_view, Value, TextHash, std::equal_to<>,
                               std::allocator<std::pair<std::string_view, Value>>, /*StoreHash=*/true>;

}  // namespace gfsim::pto
