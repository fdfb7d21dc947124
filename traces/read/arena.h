#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <type_traits>

namespace gfsim::pto {

// Typed allocation of many small things that are dropped together.
class Arena {
 public:
  template <class T>
  std::span<T> make_array(std::size_t count) {
    T* const first = allocate<T>(count);
    std::uninitialized_default_construct_n(first, count);
    return {first, count};
  }

  template <class T, class... Members>
  T& make(const Members&... members) {
    return *new (allocate<T>(1)) T{members...};
  }

  template <class T>
  std::span<const T> copy(std::span<const T> items) {
    if (items.empty()) return {};
    T* const first = allocate<T>(items.size());
    return {first, std::uninitialized_copy(items.begin(), items.end(), first)};
  }

  std::string_view copy(std::string_view text) { return {copy(std::span(text)).data(), text.size()}; }

  std::size_t bytes() const { return bytes_; }

 private:
  template <class T>
  T* allocate(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= alignof(void*));
    const std::size_t size = count * sizeof(T);  // NOLINT(bugprone-sizeof-expression)
    bytes_ += size;
    return static_cast<T*>(memory_.allocate(size, alignof(void*)));
  }

  std::pmr::monotonic_buffer_resource memory_{std::size_t{1} << 15};
  std::size_t bytes_ = 0;
};

}  // namespace gfsim::pto
