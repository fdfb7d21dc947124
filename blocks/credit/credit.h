#pragma once

#include "sim/builder/stream.h"

namespace gfsim {

const BlockSpec& credit_spec();

template <class T, class Return = T>
struct CreditOptions {
  std::string name;
  std::uint64_t credits = 1;
  FieldOf<Return> amount;
  FieldOf<T> cost;
  std::uint64_t keys = 1;
  FieldOf<T> key;
  FieldOf<Return> return_key;
  std::string surplus = "error";
};

template <class T, class Return>
Stream<T> credit(const System& system, const Stream<T>& in, const Stream<Return>& returned,
                 const CreditOptions<T, Return>& options = {}) {
  BlockBuilder block = system.add(credit_spec(), options.name);
  block.input("in", in).input("returned", returned);
  block.set("credits", options.credits).set("keys", options.keys).set("surplus", options.surplus);
  block.set("amount", returned.name_of(options.amount)).set("cost", in.name_of(options.cost));
  block.set("key", in.name_of(options.key)).set("return_key", returned.name_of(options.return_key));
  return in.like(block.build().one());
}

}  // namespace gfsim
