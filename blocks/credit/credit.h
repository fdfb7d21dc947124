#pragma once

#include "sim/stream.h"

namespace gfsim {

const BlockSpec& credit_spec();

template <class Return>
struct CreditOptions {
  std::string name;
  std::uint64_t credits = 1;
  FieldOf<Return> amount;
};

template <class T, class Return>
Stream<T> credit(const System& system, const Stream<T>& in, const Stream<Return>& returned,
                 const CreditOptions<Return>& options = {}) {
  BlockBuilder block = system.add(credit_spec(), options.name);
  block.input("in", in).input("returned", returned);
  block.set("credits", options.credits).set("amount", returned.name_of(options.amount));
  return in.like(block.output("out", in.layout(), in.shape().rate));
}

}  // namespace gfsim
