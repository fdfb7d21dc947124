#pragma once

#include <unistd.h>

namespace gfsim {

// Closes a file descriptor when it goes out of scope. It is negative if the call that made it failed.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  operator int() const { return number_; }

 private:
  int number_;
};

}  // namespace gfsim
