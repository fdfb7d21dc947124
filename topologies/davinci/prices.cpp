#include "topologies/davinci/prices.h"

#include <fmt/format.h>

namespace gfsim::davinci {
namespace {

using pto::DType;
using pto::EngineKind;
using pto::PriceClass;
using enum pto::Opcode;

class OpcodeSet {
 public:
  constexpr OpcodeSet(std::initializer_list<pto::Opcode> opcodes) {
    for (const pto::Opcode opcode : opcodes) {
      words_[static_cast<std::size_t>(opcode) / 64] |= Word{1} << (static_cast<Word>(opcode) % 64);
    }
  }

  template <class V>
  V has(const V& opcode) const {
    return select(opcode < 64, words_[0], select(opcode < 128, words_[1], words_[2])) >> (opcode & 63) & 1;
  }

 private:
  static_assert(pto::opcodes.size() <= 192);
  std::array<Word, 3> words_{};
};

// The vector opcodes that the reference prices by size.
constexpr OpcodeSet v1_adds{TADD, TADDC};
constexpr OpcodeSet v1_moves{TMOV, TMOV_FP, TTRANS, TEXTRACT};
constexpr OpcodeSet v1_reductions{TROWMAX, TROWSUM, TROWMIN, TCOLMAX, TCOLSUM, TCOLMIN};

// V is Word or Var.
template <class V>
struct Pricing {
  // Every price is bytes / bandwidth + fixed, so the hardware needs that divider once.
  struct Tariff {
    V bytes, bandwidth, fixed;
  };

  V cycles() const {
    const bool sized = config.price_policy() == PricePolicy::sized_v2;
    Tariff tariff = either(is(engine, EngineKind::cube), cube(), scalar());
    tariff = either(is(engine, EngineKind::vec), sized ? sized_vec() : v1_vec(), tariff);
    tariff = either(is(engine, EngineKind::tma), sized ? transfer(work) : v1_tma(), tariff);
    return ceil_div(tariff.bytes, tariff.bandwidth) + tariff.fixed;
  }

  Tariff scalar() const {
    const V unknown = key(Key::scalar_unknown_latency);
    return flat(select(is(opcode, TASSIGN), key(Key::tassign_latency),
                       select(unknown, unknown, key(Key::scalar_default_latency))));
  }

  Tariff cube() const {
    V rate = key(Key::macs_fp32);
    for (const auto& [dtype, macs] : {std::pair{DType::float16, Key::macs_fp16},
                                      {DType::bfloat16, Key::macs_bf16},
                                      {DType::float8, Key::macs_fp8},
                                      {DType::int8, Key::macs_int8},
                                      {DType::float4, Key::macs_fp4}}) {
      rate = select(is(a_type, dtype), key(macs), rate);
    }
    const V bandwidth = key(Key::cube_bandwidth), compute = ceil_div(work, rate);
    const V extra = select(is(price_class, PriceClass::accumulate), key(Key::accumulate_cycles), 0);
    return either(key(Key::overlap_mode),
                  {first_bytes, bandwidth, larger(ceil_div(second_bytes, bandwidth), compute) + extra},
                  {first_bytes + second_bytes, bandwidth, compute + extra});
  }

  V v1_vec_is_flat() const {
    return key(Key::vec_unknown_latency) &&
           !(v1_adds.has(opcode) | v1_moves.has(opcode) | v1_reductions.has(opcode));
  }
  V v1_tma_is_flat() const { return is(price_class, PriceClass::transfer); }

  Tariff v1_vec() const {
    const V bytes = select(is(opcode, TROWMAX), first_bytes, second_bytes);
    return either(v1_vec_is_flat(), flat(key(Key::vec_unknown_latency)),
                  fast_vec(bytes, v1_moves.has(opcode), v1_reductions.has(opcode)));
  }

  Tariff v1_tma() const {
    return either(v1_tma_is_flat(), flat(key(Key::tma_unknown_latency)), transfer(first_bytes));
  }

  Tariff sized_vec() const {
    return either(is(price_class, PriceClass::slow), {work, key(Key::slow_bandwidth), key(Key::slow_cycles)},
                  fast_vec(work, is(price_class, PriceClass::move), is(price_class, PriceClass::reduction)));
  }

  Tariff transfer(const V& bytes) const {
    const V unless_load =
        select(is(price_class, PriceClass::store), key(Key::store_overhead), key(Key::move_overhead));
    return {bytes, key(Key::tma_bandwidth),
            select(is(price_class, PriceClass::load), key(Key::load_overhead), unless_load)};
  }

  Tariff fast_vec(const V& bytes, const V& moves, const V& reduces) const {
    const V unless_reduction = select(moves, key(Key::vec_move_cycles), key(Key::elementwise_cycles));
    return {bytes, key(Key::fast_bandwidth),
            select(reduces, key(Key::reduction_cycles) + key(Key::reduction_merge_cycles), unless_reduction)};
  }

  V key(Key which) const {
    if constexpr (std::is_same_v<V, Var>) {
      const KeySpec& spec = spec_of(which);
      return Var::constant(std::string(spec.name), config[which], spec.min, spec.max);
    } else {
      return config[which];
    }
  }

  static V is(const V& field, auto choice) { return field == static_cast<Word>(choice); }
  static Tariff flat(const V& cycles) { return {0, 1, cycles}; }
  static Tariff either(const V& condition, const Tariff& yes, const Tariff& no) {
    return {select(condition, yes.bytes, no.bytes), select(condition, yes.bandwidth, no.bandwidth),
            select(condition, yes.fixed, no.fixed)};
  }

  const Config& config;
  V opcode, engine, a_type, price_class, first_bytes, second_bytes, work;
};

Pricing<Word> pricing_of(const Config& config, const Instruction& instruction) {
  return {config,
          static_cast<Word>(instruction.opcode),
          static_cast<Word>(pto::engine_of(instruction.opcode)),
          static_cast<Word>(instruction.a_type),
          static_cast<Word>(instruction.price_class),
          instruction.first_bytes,
          instruction.second_bytes,
          instruction.work};
}

}  // namespace

Word price(const Config& config, const Instruction& instruction) {
  return std::max<Word>(pricing_of(config, instruction).cycles(), 1);
}

Var price(const Config& config, const PtoInst& token) {
  const auto read = [](const NamedField& field) { return Var::field(field.name); };
  return Pricing<Var>{config,
                      read(token.opcode),
                      read(token.engine),
                      read(token.a_type),
                      read(token.price_class),
                      read(token.first_bytes),
                      read(token.second_bytes),
                      read(token.work)}
      .cycles();
}

bool has_flat_price(const Config& config, pto::Opcode opcode) {
  if (config.price_policy() == PricePolicy::sized_v2) return false;
  const Pricing<Word> pricing =
      pricing_of(config, {.opcode = opcode, .price_class = pto::info_of(opcode).price_class});
  const EngineKind engine = pto::engine_of(opcode);
  return (engine == EngineKind::vec && pricing.v1_vec_is_flat() != 0) ||
         (engine == EngineKind::tma && pricing.v1_tma_is_flat() != 0);
}

std::optional<std::string> flat_price_note(const Config& config, const TraceFacts& trace) {
  std::uint64_t count = 0;
  std::size_t first = 0;
  for (std::size_t opcode = 0; opcode < trace.opcodes.size(); ++opcode) {
    const OpcodeUse& use = trace.opcodes[opcode];
    if (use.count == 0 || !has_flat_price(config, static_cast<pto::Opcode>(opcode))) continue;
    if (count == 0 || use.first_line < trace.opcodes[first].first_line) first = opcode;
    count += use.count;
  }
  if (count == 0) return std::nullopt;
  return fmt::format(
      "{}: {} instruction{} a flat price, the same for tiles of any size, so the cycles may be far off. The "
      "first "
      "is the {} on line {}. Cause: model.price_policy is \"davincioo-v1\"; \"sized-v2\" prices them by size",
      trace.name, count, count == 1 ? " has" : "s have", pto::opcodes[first].name,
      trace.opcodes[first].first_line);
}

}  // namespace gfsim::davinci
