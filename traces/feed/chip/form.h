// What a record asks of a chip's pipes. Records that differ only in a global address share one form.
#pragma once

#include <map>
#include <tuple>
#include <unordered_map>

#include "traces/flow/accesses.h"
#include "traces/target.h"

namespace gfsim::pto::chip {

// The values of a token's field `role`.
enum class Role : std::uint8_t {
  pass,         // takes its turn in a pipe, and does nothing
  work,         // within the unit
  transfer,     // to or from global memory
  set_flag,     //
  wait_flag,    //
  barrier,      // on one pipe
  fence,        // a barrier on all pipes
  signal,       // to other units
  wait_signal,  //
  start,        // of a block on a unit
  launch        // the same for the first blocks of a launch that has several
};

// A flag, a signal, or one direction of a queue's handshake. They are numbered from 0 as they appear.
struct Channel {
  enum class Kind : std::uint8_t { flag, signal, queue_full, queue_room, meeting };
  Kind kind = Kind::flag;
  Scope scope = Scope::absent;
  std::uint32_t id = 0;
  Pipe first = Pipe::absent, second = Pipe::absent;  // of a flag
  bool of_cubes = false;  // a queue's sender, or the kind of unit that shares a signal over the chip
  auto operator<=>(const Channel&) const = default;
};
inline constexpr std::size_t max_channels = 432;

constexpr bool moves_data(Pipe pipe) { return pipe == Pipe::mte2 || pipe == Pipe::mte3 || pipe == Pipe::fix; }

struct Action {
  Role role = Role::pass;
  Pipe pipe = Pipe::s;
  std::uint16_t channel = 0;
};

// An operand as runs of contiguous bytes, a pitch apart.
struct Extent {
  std::uint64_t rows = 1, row_bytes = 0, pitch = 0;
  std::uint64_t element_bytes = 0;
  std::uint64_t tile_rows = 1;  // of its shape, contiguous or not

  std::uint64_t bytes() const { return rows * row_bytes; }
};
Extent extent_of(const Tile& tile);

struct Touch {
  Region region;  // in global memory, from the step's address
  Memory memory = Memory::unnamed;
  bool writes = false;
  std::uint64_t end = 0;  // of the whole tile, its invalid part included

  bool overlaps(const Touch& other) const {
    return memory == other.memory && region.range.overlaps(other.region.range);
  }
};

struct Form {
  Opcode opcode{};
  Unit unit = Unit::absent;  // if the record tells
  bool states_unit = false;
  std::vector<Action> actions;  // several for a queue's operations and for a meeting of all cores
  std::size_t main_action = 0;  // the one whose times are the record's
  std::vector<Touch> touches;
  Extent output, first_input, largest, global;
  Memory destination = Memory::unnamed;
  std::uint64_t columns = 0, macs = 0;  // of a product, whose Left tile is `first_input`
  bool stores = false, bypasses_cache = false;
  // Only in a what-if. A buffer that is doubled marks the records that fill it, and their waits for room.
  bool always_hits = false, has_second_buffer = false;
  std::uint64_t first_line = 0, uses = 0;
};

class FormTable {
 public:
  struct Found {
    std::uint32_t form;
    std::uint64_t address;  // of the record's Global operand
  };

  FormTable(std::string trace_name, Target target) : trace_name_(std::move(trace_name)), target_(target) {}
  // `scopes` is the block's memory of the scope in which each id was last signalled.
  Found find(const Record& record, std::map<std::uint32_t, Scope>& scopes);

  std::vector<Form> forms;
  std::vector<Channel> channels;
  AccessFinder finder;

 private:
  struct KeyHash {
    std::size_t operator()(const std::vector<std::uint64_t>& key) const;
  };

  void add_to_key(const Tile& tile, bool with_address);
  Form make(const Record& record, const Tile* global, Scope scope);
  void add_touches(Form& form, const Operation& operation, const Tile* global);
  void add_sync(Form& form, const Record& record, Scope scope);
  void add_queue_steps(Form& form, const Record& record);
  std::uint16_t number_of(const Channel& channel, const Record& record);

  std::string trace_name_;
  Target target_;
  std::unordered_map<std::vector<std::uint64_t>, std::uint32_t, KeyHash> known_;
  std::vector<std::uint64_t> key_;
  Accesses accesses_;
  bool has_views_ = false;
};

}  // namespace gfsim::pto::chip
