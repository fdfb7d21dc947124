// Runs a topology on given tokens, and records every transfer.
#pragma once

#include "sim/builder/system.h"
#include "sim/machine.h"

namespace gfsim::test {

// The value of a field, or the first elements of an array. Fields that are left out are 0.
struct Value {
  Value(std::string field, Word value) : field(std::move(field)), elements{value} {}
  Value(std::string field, std::initializer_list<Word> values) : field(std::move(field)), elements(values) {}
  std::string field;
  std::vector<Word> elements;
};
using Values = std::vector<Value>;
using Times = std::vector<Time>;
using Words = std::vector<Word>;

struct Seen {
  Time time;
  Words token;
  bool operator==(const Seen&) const = default;
};

class Bench {
 public:
  explicit Bench(const System& system, const BackendChoice& backend = prebuilt)
      : Bench(system.freeze(), backend) {}
  explicit Bench(const FrozenGraph& graph, const BackendChoice& backend = prebuilt);
  Bench(const Bench&) = delete;

  Bench& feed(std::string_view source, const std::vector<Values>& tokens);
  // A token for each of `values`, with that one field set.
  Bench& feed(std::string_view source, const std::string& field, const Words& values);
  // Closes the feeds first.
  Status run(Time until = never);
  // Runs to the end while each sink takes a random number of tokens, often none, in each tick.
  Status run_with_back_pressure(std::uint64_t seed);

  Times times(std::string_view queue, Transfer transfer = Transfer::push) const;
  Words values(std::string_view queue, std::string_view field, std::size_t element = 0) const;  // as pushed
  // The pushes and then the pops of each queue.
  const std::vector<std::vector<Seen>>& transcript() const { return seen_; }
  Machine& machine() { return *machine_; }

 private:
  const std::vector<Seen>& seen(std::string_view queue, Transfer transfer) const;

  std::unique_ptr<Machine> machine_;
  std::vector<std::vector<Seen>> seen_;
};

}  // namespace gfsim::test
