// Makes records. Those that say the same share one Operation, and operations share their Tiles.
#pragma once

#include "traces/assembly/program.h"
#include "traces/read/arena.h"

namespace gfsim::pto::assembly {

// The compiler refuses an instruction with more operands than fit.
template <class T>
class OperandList {
 public:
  void add(const T& item) { items_[size_++] = item; }
  T remove_last() { return items_[--size_]; }
  void clear() { size_ = 0; }
  std::size_t size() const { return size_; }
  const T& operator[](std::size_t index) const { return items_[index]; }
  const T* begin() const { return items_.data(); }
  const T* end() const { return begin() + size_; }

 private:
  std::array<T, max_inputs> items_{};
  std::size_t size_ = 0;
};

// A record in terms of a core's values.
struct Draft {
  const Details* details = nullptr;
  OperandList<const Handle*> inputs, outputs, scratch;
  OperandList<Word> scalars;
  Opcode opcode = Opcode::BARRIER;
  std::uint32_t sync_id = 0;
  std::optional<Fifo> fifo;

  void start(const Details& of) {
    details = &of;
    opcode = of.opcode;
    inputs.clear();
    outputs.clear();
    scratch.clear();
    scalars.clear();
    sync_id = 0;
    fifo.reset();
  }
};

class RecordMaker {
 public:
  explicit RecordMaker(std::shared_ptr<const Program> program) : program_(std::move(program)) {}

  void start(Batch& batch);
  void add(const Draft& draft, Unit unit, std::uint32_t block, std::uint64_t sequence);
  bool is_full() const { return batch_->records.size() >= batch_records; }

 private:
  static constexpr std::size_t batch_records = 1024;

  // The words that tell one tile or operation from all others.
  class Key {
   public:
    Key() {}  // clearing the words would cost more than using them
    void add(std::uint64_t word) {
      words_[size_++] = word;
      hash_ = (std::rotl(hash_, 23) ^ word) * 0x9e3779b97f4a7c15;
    }
    void add(std::int64_t word) { add(static_cast<std::uint64_t>(word)); }
    void add(const void* pointer) { add(std::uint64_t{reinterpret_cast<std::uintptr_t>(pointer)}); }
    std::span<const std::uint64_t> words() const { return {words_.data(), size_}; }
    std::uint64_t hash() const { return hash_; }
    // Keys are too short for memcmp to pay.
    bool has_words(std::span<const std::uint64_t> others) const {
      std::size_t same = 0;
      while (same < size_ && same < others.size() && words_[same] == others[same]) ++same;
      return same == size_ && same == others.size();
    }

   private:
    std::array<std::uint64_t, 2 * max_inputs + 8> words_;
    std::size_t size_ = 0;
    std::uint64_t hash_ = 0;
  };

  // Keeps the latest thing made for each hash.
  template <class T>
  class Memo {
   public:
    template <class Make>
    const T* find_or_make(const Key& key, Arena& arena, Make make);

   private:
    static constexpr unsigned hash_bits = 11;
    struct Entry {
      const T* made;
      std::span<const std::uint64_t> key;
    };
    std::array<const Entry*, std::size_t{1} << hash_bits> entries_{};
  };

  struct Storage {
    std::shared_ptr<const Program> program;
    Arena arena;
  };

  const Tile* tile_of(const Handle& handle, bool bypasses_cache);
  const Tile* find_tile(const Handle& handle, bool bypasses_cache);
  const Operation* make_operation(const Draft& draft, Unit unit, std::span<const Tile* const> tiles);

  std::shared_ptr<const Program> program_;
  std::shared_ptr<Storage> storage_;
  std::uint64_t storages_ = 0;  // made so far
  Memo<Tile> tiles_;
  Memo<Operation> operations_;
  Batch* batch_ = nullptr;
};

}  // namespace gfsim::pto::assembly
