#include "topologies/davinci/prices.h"

namespace gfsim::davinci {
namespace {

using pto::DType;
using pto::EngineKind;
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

constexpr OpcodeSet stores{TSTORE, TSTORE_FP};
constexpr OpcodeSet v1_adds{TADD, TADDC};
constexpr OpcodeSet v1_moves{TMOV, TMOV_FP, TTRANS, TEXTRACT};
constexpr OpcodeSet v1_reductions{TROWMAX, TROWSUM, TROWMIN, TCOLMAX, TCOLSUM, TCOLMIN};
constexpr OpcodeSet sized_moves{TMOV, TMOV_FP, TTRANS, TEXTRACT, TEXTRACT_FP, TINSERT, TINSERT_FP};
constexpr OpcodeSet sized_reductions{TROWMAX, TROWSUM, TROWMIN, TROWPROD, TROWARGMAX, TROWARGMIN,
                                     TCOLMAX, TCOLSUM, TCOLMIN, TCOLPROD, TCOLARGMAX, TCOLARGMIN};
constexpr OpcodeSet sized_slow{TDIV,   TDIVS, TROWEXPANDDIV,    TCOLEXPANDDIV,    TRECIP, TREM,  TREMS, TFMOD,
                               TFMODS, TEXP,  TROWEXPANDEXPDIF, TCOLEXPANDEXPDIF, TLOG,   TSQRT, TRSQRT};

// V is Word or Var.
template <class V>
struct Pricing {
  // Every price is bytes / bandwidth + fixed, so the hardware needs that divider once.
  struct Tariff {
    V bytes, bandwidth, fixed;
  };

  V cycles() const {
    const bool sized = config.price_policy() == PricePolicy::sized_v1;
    Tariff tariff = either(is(engine, EngineKind::cube), cube(), scalar());
    tariff = either(is(engine, EngineKind::vec), sized ? sized_vec() : v1_vec(), tariff);
    tariff = either(is(engine, EngineKind::tma), sized ? sized_tma() : v1_tma(), tariff);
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
    const V extra = select(accumulates, key(Key::accumulate_cycles), 0);
    return either(key(Key::overlap_mode),
                  {first_bytes, bandwidth, larger(ceil_div(second_bytes, bandwidth), compute) + extra},
                  {first_bytes + second_bytes, bandwidth, compute + extra});
  }

  V v1_vec_is_flat() const {
    return key(Key::vec_unknown_latency) &&
           !(v1_adds.has(opcode) | v1_moves.has(opcode) | v1_reductions.has(opcode));
  }
  V v1_tma_is_flat() const { return !(is(opcode, TLOAD) | stores.has(opcode)); }

  Tariff v1_vec() const {
    const V bytes = select(is(opcode, TROWMAX), first_bytes, second_bytes);
    return either(v1_vec_is_flat(), flat(key(Key::vec_unknown_latency)),
                  fast_vec(bytes, v1_moves, v1_reductions));
  }

  Tariff v1_tma() const {
    const V overhead = select(is(opcode, TLOAD), key(Key::load_overhead), key(Key::store_overhead));
    return either(v1_tma_is_flat(), flat(key(Key::tma_unknown_latency)),
                  {first_bytes, key(Key::tma_bandwidth), overhead});
  }

  Tariff sized_vec() const {
    return either(sized_slow.has(opcode), {work, key(Key::slow_bandwidth), key(Key::slow_cycles)},
                  fast_vec(work, sized_moves, sized_reductions));
  }

  Tariff sized_tma() const {
    const V unless_load = select(stores.has(opcode), key(Key::store_overhead), key(Key::move_overhead));
    return {work, key(Key::tma_bandwidth), select(is(opcode, TLOAD), key(Key::load_overhead), unless_load)};
  }

  Tariff fast_vec(const V& bytes, const OpcodeSet& moves, const OpcodeSet& reductions) const {
    const V unless_reduction =
        select(moves.has(opcode), key(Key::vec_move_cycles), key(Key::elementwise_cycles));
    return {bytes, key(Key::fast_bandwidth),
            select(reductions.has(opcode), key(Key::reduction_cycles) + key(Key::reduction_merge_cycles),
                   unless_reduction)};
  }

  V key(Key which) const {
    if constexpr (std::is_same_v<V, Var>) {
      return Var::constant(std::string(spec_of(which).name), config[which]);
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
  V opcode, engine, a_type, accumulates, first_bytes, second_bytes, work;
};

Pricing<Word> pricing_of(const Config& config, const Instruction& instruction) {
  return {config,
          static_cast<Word>(instruction.opcode),
          static_cast<Word>(pto::engine_of(instruction.opcode)),
          static_cast<Word>(instruction.a_type),
          instruction.accumulates,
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
                      read(token.accumulates),
                      read(token.first_bytes),
                      read(token.second_bytes),
                      read(token.work)}
      .cycles();
}

bool has_flat_price(const Config& config, pto::Opcode opcode) {
  if (config.price_policy() == PricePolicy::sized_v1) return false;
  const Pricing<Word> pricing = pricing_of(config, {.opcode = opcode});
  const EngineKind engine = pto::engine_of(opcode);
  return (engine == EngineKind::vec && pricing.v1_vec_is_flat() != 0) ||
         (engine == EngineKind::tma && pricing.v1_tma_is_flat() != 0);
}

}  // namespace gfsim::davinci
