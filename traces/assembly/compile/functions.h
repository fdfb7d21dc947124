// The functions of a program, and how they are grouped into launches.
#pragma once

#include "traces/assembly/program.h"

namespace gfsim::pto::assembly {

// What the text of some functions mentions.
struct Mentions {
  bool cube = false, vector = false, subblock = false, split = false, queue = false;

  void add(const Mentions& more);
};

struct Definition {
  const Op* op = nullptr;
  const Op* module = nullptr;  // null outside all modules
  CoreKind kind = CoreKind::none;
  Mentions mentions;
  std::vector<const Op*> calls;
  std::map<std::string_view, const Op*> buffers;  // its `reserve_buffer`s, by name
};

// Functions with a body, numbered in text order.
class Functions {
 public:
  explicit Functions(const Program& program);

  const Definition& operator[](std::size_t function) const { return definitions_[function]; }
  // The target that the modules ask for.
  Target target() const { return target_; }
  // The one that `name` means in the module of function `from`; nothing if there is none.
  std::optional<std::size_t> find(std::string_view name, std::size_t from) const;
  // The functions named, or else those that nobody calls, in text order.
  std::vector<std::size_t> entries(const std::vector<std::string>& names) const;
  // `roots` and all that they call, in text order.
  std::vector<std::size_t> reached_from(const std::vector<std::size_t>& roots) const;
  Mentions mentions_from(const std::vector<std::size_t>& roots) const;

 private:
  void collect(const std::vector<Op>& ops, const Op* module, CoreKind kind);
  CoreKind kind_of(const Op& op, CoreKind inherited) const;

  const Program& program_;
  std::vector<Definition> definitions_;
  std::map<std::string_view, std::size_t> first_named_;
  std::map<std::pair<const Op*, std::string_view>, std::size_t> in_module_;
  Target target_ = Target::a3;
};

// What an argument with one of PyPTO's reserved names is filled with; `constant` for any other.
Code launch_value_named(std::string_view parameter);

}  // namespace gfsim::pto::assembly
