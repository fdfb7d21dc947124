// Numbers that NumPy takes over without a copy.
#pragma once

#include <cstdlib>
#include <memory>
#include <new>

#include "python/binding/binding.h"

namespace gfsim::python {

// It grows by realloc, which moves the pages of a large block where a vector would copy them.
class Column {
 public:
  Column() = default;
  Column(const Column&) = delete;
  Column(Column&&) = default;

  // Room for `count` more numbers, which the caller fills.
  Word* extend(std::size_t count) {
    if (size_ + count > capacity_) {
      capacity_ = std::max(2 * capacity_, size_ + count);
      void* grown = std::realloc(words_.get(), capacity_ * sizeof(Word));
      if (grown == nullptr) throw std::bad_alloc();
      std::ignore = words_.release();
      words_.reset(static_cast<Word*>(grown));
    }
    size_ += count;
    return words_.get() + size_ - count;
  }

  py::buffer_info buffer() const { return {words_.get(), static_cast<py::ssize_t>(size_)}; }

 private:
  struct Free {
    void operator()(Word* words) const { std::free(words); }
  };
  std::unique_ptr<Word, Free> words_;
  std::size_t size_ = 0, capacity_ = 0;
};

using Columns = ByName<Column>;

}  // namespace gfsim::python
