#include "oracle/values.h"

#include "support/mix.h"

namespace gfsim::oracle {
namespace {

std::uint64_t own_value(const pto::Operation& operation) {
  std::uint64_t value = mix(static_cast<std::uint64_t>(operation.opcode));
  for (const pto::Scalar& scalar : operation.scalars) {
    for (const unsigned char c : scalar.value) value = mix(value ^ c);
    value = mix(value);
  }
  return value;
}

}  // namespace

bool started_before(const Subject& subject, const Observation* consumer, const Observation* producer) {
  if (consumer == nullptr || producer == nullptr) return false;
  const Time complete = producer->stamps[subject.complete_stage()];
  return complete != never && consumer->stamps[subject.start_stage()] < complete;
}

std::vector<std::uint64_t> replay_values(const Subject& subject, std::span<const pto::Record> records,
                                         const pto::Producers& producers, const PlacedRows& rows) {
  constexpr std::uint64_t unwritten = 0;
  std::vector<std::uint64_t> values(records.size());
  for (std::size_t i = 0; i < records.size(); ++i) {
    values[i] = own_value(*records[i].operation);
    for (const std::uint32_t producer : producers.of(i))
      values[i] =
          mix(values[i] ^ (started_before(subject, rows[i], rows[producer]) ? unwritten : values[producer]));
  }
  return values;
}

}  // namespace gfsim::oracle
