#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace gfsim::pto {

// Memory for many small things that are dropped together. It grows in chunks of one modest size, which the
// allocator hands out again without asking the system for fresh pages.
class Arena {
 public:
  template <class T>
  std::span<T> make_array(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= alignment);
    T* const first = static_cast<T*>(take(count * sizeof(T)));  // NOLINT(bugprone-sizeof-expression)
    std::uninitialized_default_construct_n(first, count);
    return {first, count};
  }

  template <class T, class... Members>
  T& make(const Members&... members) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= alignment);
    return *new (take(sizeof(T))) T{members...};
  }

  template <class T>
  std::span<const T> copy(std::span<const T> items) {
    const std::span<T> copied = make_array<T>(items.size());
    std::ranges::copy(items, copied.begin());
    return copied;
  }

  std::string_view copy(std::string_view text) {
    char* const first = make_array<char>(text.size()).data();
    return {first, text.copy(first, text.size())};
  }

  std::size_t bytes() const { return bytes_; }

 private:
  static constexpr std::size_t alignment = 8, chunk_bytes = std::size_t{1} << 15;

  void* take(std::size_t size) {
    size = (size + alignment - 1) / alignment * alignment;
    if (size > free_.size()) grow(std::max(size, chunk_bytes));
    void* const taken = free_.data();
    free_ = free_.subspan(size);
    return taken;
  }

  [[gnu::noinline]] void grow(std::size_t size) {
    free_ = {chunks_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(size)).get(), size};
    bytes_ += size;
  }

  std::vector<std::unique_ptr<std::byte[]>> chunks_;
  std::span<std::byte> free_;
  std::size_t bytes_ = 0;
};

}  // namespace gfsim::pto
