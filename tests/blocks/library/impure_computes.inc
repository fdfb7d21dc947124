// Each compute but the first must fail to compile, with one error.
#include "blocks/compute/compute.h"

using namespace gfsim;

struct Item : Payload {
  Item() : Payload("Item") {}
  NamedField size = add("size", 8);
};

struct Counter {
  Record<Item> operator()(const Record<Item>& item) const { return item.with(&Item::size, count); }
  Word count = 0;
};

void build(const System& system, const Stream<Item>& in, Word limit) {
  compute(system, in, [](auto item, auto most) { return item.with(&Item::size, most); }, limit);

  compute(system, in, [&limit](auto item) { return item.with(&Item::size, limit); });
  compute(system, in, [limit](auto item) { return item.with(&Item::size, limit); });
  compute(system, in, [in](auto item) { return item.with(&Item::size, in[&Item::size]); });
  compute(system, in, [count = Word{0}](auto item) mutable { return item.with(&Item::size, ++count); });
  compute(system, in, Counter());

  compute(system, in, [](auto item) mutable { return item; });
  compute(system, in, [](auto item) { return item; }, limit);
  compute(system, in, [](auto item) { return item[&Item::size]; });
  compute(system, in, [](auto item) { return item[&Item::size] > 3 ? item : item.with(&Item::size, 0); });
}
