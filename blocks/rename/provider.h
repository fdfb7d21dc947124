#pragma once

#include <utility>

#include "blocks/queue/moves.h"
#include "blocks/rename/limits.h"
#include "sim/kernel/id_pool.h"

namespace gfsim::providers {

template <class B>
class Rename final : public Block {
 public:
  using Block::Block;

  void work(Turn& now) {
    consume_tokens(released_.reader(now), tokens, [&](const Token* run) { release(now, run); });
    move_tokens(
        now, in_, out_, [&](const Token* token) { return has_resources_for(token); },
        [&](Token* token) { rename(now, token); });
  }

 private:
  enum Generations : std::uint8_t { alternate, none };

  bool has_resources_for(const Token* token) const {
    if (renamed_ - retired_ == entries_) return false;
    if (limits_bytes() && live_bytes_->level() + bytes_written_by(token) > bytes_) return false;
    const std::uint64_t free_tags = tags_ - held_.level();
    return free_tags >= writes_.count || free_tags >= writes_.for_each(token, [](Word, std::size_t) {});
  }

  bool limits_bytes() const { return sizes_.count != 0 && bytes_ < max_live_bytes; }

  Word bytes_written_by(const Token* token) const {
    Word bytes = 0;
    writes_.for_each(token, [&](Word, std::size_t element) { bytes += sizes_.get(token, element); });
    return bytes;
  }

  std::size_t id_of(std::uint32_t tag) const { return (tag & (writes_.mask() >> 1)) - 1; }

  std::uint32_t& tag_of(Time now, Word key) {
    if (key > tags_) refuse(now, "a key above the number of tags", key);
    return tag_of_key_[key];
  }

  void rename(Time now, Token* token) {
    std::size_t mapped = 0;
    const std::size_t reads = reads_.for_each(token, [&](Word key, std::size_t) {
      if (const Word tag = tag_of(now, key); tag != 0) reads_.set(token, tag, mapped++);
    });
    while (mapped < reads) reads_.set(token, 0, mapped++);
    writes_.for_each(token, [&](Word key, std::size_t element) {
      const std::uint32_t tag = take_tag();
      const std::uint32_t displaced = std::exchange(tag_of(now, key), tag);
      displaced_[displaced_end_ & displaced_mask_] = displaced;
      displaced_end_ += displaced != 0 ? 1 : 0;
      writes_.set(token, tag, element);
      held_.enter(now);
      if (sizes_.count == 0) return;
      size_of_id_[id_of(tag)] = sizes_.get(token, element);
      live_bytes_->enter(now, size_of_id_[id_of(tag)]);
    });
    displaced_end_after_[++renamed_ & token_mask_] = displaced_end_;
  }

  std::uint32_t take_tag() {
    const std::size_t id = free_.take();
    if (generations_ == none) return static_cast<std::uint32_t>(id + 1);
    const Word generation = std::exchange(next_generation_[id], !next_generation_[id]);
    return static_cast<std::uint32_t>((id + 1) | generation << (writes_.width - 1));
  }

  void release(Time now, const Token* run) {
    const Word count = count_.get(run);
    if (count > renamed_ - retired_) refuse(now, "a release of more tokens than are in flight", count);
    retired_ += count;
    const std::uint32_t end = displaced_end_after_[retired_ & token_mask_];
    held_.leave(now, end - displaced_begin_);
    Word freed_bytes = 0;
    for (; displaced_begin_ != end; ++displaced_begin_) {
      const std::size_t id = id_of(displaced_[displaced_begin_ & displaced_mask_]);
      free_.give_back(id);
      if (sizes_.count != 0) freed_bytes += size_of_id_[id];
    }
    if (freed_bytes != 0) live_bytes_->leave(now, freed_bytes);
  }

  Port<B, "in"> in_{site};
  Port<B, "released"> released_{site};
  Port<B, "out"> out_{site};
  Number<B, "tags"> tags_{site};
  Number<B, "entries"> entries_{site};
  Number<B, "generations"> generations_{site};
  Bits<B, "reads"> reads_{site};
  Bits<B, "writes"> writes_{site};
  Bits<B, "count"> count_{site};
  Bits<B, "sizes"> sizes_{site};
  Gauge& held_ = *site.gauges("tags");
  Gauge* live_bytes_ = site.gauges("bytes");
  const Word bytes_ = site.number("bytes");

  IdPool free_{tags_};
  Zeroed<bool> next_generation_{tags_};
  Zeroed<std::uint32_t> tag_of_key_{tags_ + 1};
  Zeroed<Word> size_of_id_{sizes_.count != 0 ? std::size_t{tags_} : 1};
  // Two rings: displaced tags in program order, and how far each token in flight got in the first.
  std::size_t displaced_mask_ = std::bit_ceil(entries_ * writes_.count + 1) - 1;
  std::size_t token_mask_ = std::bit_ceil(entries_ + 1) - 1;
  Zeroed<std::uint32_t> displaced_{displaced_mask_ + 1}, displaced_end_after_{token_mask_ + 1};
  std::uint32_t displaced_begin_ = 0, displaced_end_ = 0;
  std::uint64_t renamed_ = 0, retired_ = 0;
};

}  // namespace gfsim::providers
