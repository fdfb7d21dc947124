// Typed handles on queues, and typed choices of their fields.
#pragma once

#include "sim/builder/system.h"

namespace gfsim {

// A field of T, as `&T::name`. Fields that a block added, and untyped payloads, go by name.
template <class T>
class FieldOf {
 public:
  FieldOf() = default;
  template <class Base>
    requires std::derived_from<T, Base>
  FieldOf(NamedField Base::* member) : member_(member) {}
  FieldOf(std::string name) : name_(std::move(name)) {}
  FieldOf(const char* name) : name_(name) {}

  // Empty if no field was chosen.
  std::string name_in(const T& payload) const { return member_ != nullptr ? (payload.*member_).name : name_; }

 private:
  NamedField T::* member_ = nullptr;
  std::string name_;
};

// A queue of T. Its layout is T's, followed by any fields that blocks on the way have added.
template <class T>
class Stream : public Wire {
 public:
  Stream(Wire wire, std::shared_ptr<const T> payload) : Wire(std::move(wire)), payload_(std::move(payload)) {}
  Stream(Wire wire, const T& payload) : Stream(std::move(wire), std::make_shared<const T>(payload)) {}

  // Shapes or names the queue. Do so before passing it on: a block's outputs take their rate from its inputs.
  Stream via(const ShapeChange& change) const {
    change_shape(change);
    return *this;
  }
  Stream via(const std::same_as<QueueShape> auto& shape) const {
    set_shape(shape);
    return *this;
  }
  Stream named(std::string_view name) const {
    set_name(name);
    return *this;
  }

  const T& payload() const { return *payload_; }
  std::string name_of(const FieldOf<T>& field) const { return field.name_in(*payload_); }
  // The field's value in a token of this queue, for a price.
  Var operator[](const FieldOf<T>& field) const { return Var::field(name_of(field)); }
  // Another queue of the same type.
  Stream like(Wire wire) const { return {std::move(wire), payload_}; }
  std::vector<Stream> like(const Wires& wires) const {
    std::vector<Stream> streams;
    streams.reserve(wires.size());
    for (const Wire& wire : wires) streams.push_back(like(wire));
    return streams;
  }

 private:
  std::shared_ptr<const T> payload_;
};

template <class T>
using Streams = std::vector<Stream<T>>;

// A back edge: a queue that is consumed first, and connected to its producer later.
template <class T>
class Feedback : public Stream<T> {
 public:
  using Stream<T>::Stream;
  void connect(const Stream<T>& produced) const { this->join_to(produced); }
};

template <class T>
Feedback<T> feedback(const System& system, const T& payload = {}, std::uint64_t rate = 1) {
  return {system.add_unfed_queue(payload, rate), payload};
}

}  // namespace gfsim
