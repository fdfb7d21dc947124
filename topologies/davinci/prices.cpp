#include "topologies/davinci/prices.h"

#include "sim/model.h"
#include "topologies/davinci/engines.h"
#include "topologies/davinci/model.h"

namespace gfsim::davinci {
namespace {

using pto::DType;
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

template <class V>
V v1_prices_by_size(const V& opcode) {
  return v1_adds.has(opcode) | v1_moves.has(opcode) | v1_reductions.has(opcode);
}

// V is Word or Var.
template <class V>
V value_of(const Config& config, std::string_view key) {
  if constexpr (std::is_same_v<V, Var>) {
    return constant_of(config, key);
  } else {
    return config[key];
  }
}

template <class V>
struct Pricing {
  // Every price is bytes / bandwidth + fixed, so the hardware needs that divider once.
  struct Tariff {
    V bytes, bandwidth, fixed;
  };

  // The class decides, and not the engine, which an `[opcode.X]` table may change.
  V cycles() const {
    const bool sized = has_sized_prices(config);
    Tariff tariff =
        either(price_class < number(PriceClass::product), sized ? transfer(work) : v1_tma(), cube());
    tariff = either(price_class < number(PriceClass::load), sized ? sized_vec() : v1_vec(), tariff);
    tariff = either(is(price_class, PriceClass::none), scalar(), tariff);
    for (const pto::Opcode own : opcodes_with_tables(config)) tariff = with_table(own, tariff);
    return ceil_div(tariff.bytes, tariff.bandwidth) + tariff.fixed;
  }

  Tariff with_table(pto::Opcode own, const Tariff& usual) const {
    const std::string cycles_key = opcode_key(own, "cycles"),
                      bandwidth_key = opcode_key(own, "bytes_per_cycle");
    const bool is_matrix = pto::engine_of(own) == pto::EngineKind::cube;
    const bool has_cycles = config.given(cycles_key), has_bandwidth = config.given(bandwidth_key);
    if (!has_cycles && !has_bandwidth) return usual;
    Tariff tariff = usual;
    if (has_cycles) tariff.fixed = key(cycles_key);
    // With no product to overlap, all of B is read.
    if (has_cycles && is_matrix) tariff.bytes = first_bytes + second_bytes;
    if (has_bandwidth) {
      const V bandwidth = key(bandwidth_key);
      tariff.bytes = select(bandwidth, is_matrix ? tariff.bytes : work, 0);
      tariff.bandwidth = select(bandwidth, bandwidth, 1);
    }
    return either(is(opcode, own), tariff, usual);
  }

  Tariff scalar() const {
    const V unknown = key("scalar_cost.unknown_latency");
    return flat(select(is(opcode, TASSIGN), key("scalar_cost.tassign_latency"),
                       select(unknown, unknown, key("scalar_cost.default_latency"))));
  }

  Tariff cube() const {
    V rate = key("cube_cost.macs_per_cycle_fp32");
    for (const auto& [dtype, macs] : {std::pair{DType::float16, "cube_cost.macs_per_cycle_fp16"},
                                      {DType::bfloat16, "cube_cost.macs_per_cycle_bf16"},
                                      {DType::float8, "cube_cost.macs_per_cycle_fp8"},
                                      {DType::int8, "cube_cost.macs_per_cycle_int8"},
                                      {DType::float4, "cube_cost.macs_per_cycle_fp4"}}) {
      rate = select(is(a_type, dtype), key(macs), rate);
    }
    const V bandwidth = key("cube_cost.input_bandwidth_bytes_per_cycle"), compute = ceil_div(work, rate);
    const V extra =
        select(is(price_class, PriceClass::accumulate), key("cube_cost.accumulate_extra_cycles"), 0);
    return either(key("cube_cost.overlap_mode"),
                  {first_bytes, bandwidth, larger(ceil_div(second_bytes, bandwidth), compute) + extra},
                  {first_bytes + second_bytes, bandwidth, compute + extra});
  }

  Tariff v1_vec() const {
    const V flat_cycles = key("vec_cost.unknown_latency"),
            bytes = select(is(opcode, TROWMAX), first_bytes, second_bytes);
    return either(flat_cycles && !v1_prices_by_size(opcode), flat(flat_cycles),
                  fast_vec(bytes, v1_moves.has(opcode), v1_reductions.has(opcode)));
  }

  Tariff v1_tma() const {
    return either(is(price_class, PriceClass::transfer), flat(key("tma_cost.unknown_latency")),
                  transfer(first_bytes));
  }

  Tariff sized_vec() const {
    return either(is(price_class, PriceClass::slow),
                  {work, key("vec_cost.slow_bandwidth_bytes_per_cycle"), key("vec_cost.slow_compute_cycles")},
                  fast_vec(work, is(price_class, PriceClass::move), is(price_class, PriceClass::reduction)));
  }

  Tariff transfer(const V& bytes) const {
    const V unless_load = select(is(price_class, PriceClass::store), key("tma_cost.store_overhead_cycles"),
                                 key("tma_cost.move_overhead_cycles"));
    return {bytes, key("tma_cost.bandwidth_bytes_per_cycle"),
            select(is(price_class, PriceClass::load), key("tma_cost.load_overhead_cycles"), unless_load)};
  }

  Tariff fast_vec(const V& bytes, const V& moves, const V& reduces) const {
    const V unless_reduction =
        select(moves, key("vec_cost.move_compute_cycles"), key("vec_cost.elementwise_compute_cycles"));
    return {bytes, key("vec_cost.fast_bandwidth_bytes_per_cycle"),
            select(reduces, key("vec_cost.reduction_compute_cycles") + key("vec_cost.reduction_merge_cycles"),
                   unless_reduction)};
  }

  V key(std::string_view name) const { return value_of<V>(config, name); }
  static Word number(auto choice) { return static_cast<Word>(choice); }
  static V is(const V& field, auto choice) { return field == number(choice); }
  static Tariff flat(const V& cycles) { return {0, 1, cycles}; }
  static Tariff either(const V& condition, const Tariff& yes, const Tariff& no) {
    return {select(condition, yes.bytes, no.bytes), select(condition, yes.bandwidth, no.bandwidth),
            select(condition, yes.fixed, no.fixed)};
  }

  const Config& config;
  V opcode, a_type, price_class, first_bytes, second_bytes, work;
};

}  // namespace

Word price(const Config& config, const pto::Instruction& instruction) {
  const Pricing<Word> pricing{config,
                              static_cast<Word>(instruction.opcode),
                              static_cast<Word>(instruction.a_type),
                              static_cast<Word>(instruction.price_class),
                              instruction.first_bytes,
                              instruction.second_bytes,
                              instruction.work};
  return std::max<Word>(pricing.cycles(), 1);
}

Var price(const Config& config) {
  return Pricing<Var>{config,
                      Var::field("opcode"),
                      Var::field("a_type"),
                      Var::field("price_class"),
                      Var::field("first_bytes"),
                      Var::field("second_bytes"),
                      Var::field("work")}
      .cycles();
}

std::optional<Var> latency(const Config& config) {
  std::optional<Var> cycles;
  for (const pto::Opcode opcode : opcodes_with_tables(config)) {
    const std::string key = opcode_key(opcode, "latency");
    if (config.given(key))
      cycles = select(Var::field("opcode") == opcode, value_of<Var>(config, key), cycles.value_or(0));
  }
  return cycles;
}

std::vector<pto::Opcode> flat_priced_opcodes(const Config& config) {
  std::vector<pto::Opcode> flat;
  if (has_sized_prices(config)) return flat;
  const bool vec_is_flat = config["vec_cost.unknown_latency"] != 0;
  for (Word number = 0; number < pto::opcodes.size(); ++number) {
    const pto::OpcodeInfo& info = pto::opcodes[number];
    if (info.price_class == PriceClass::transfer ||
        (info.engine == pto::EngineKind::vec && vec_is_flat && v1_prices_by_size(number) == 0))
      flat.push_back(static_cast<pto::Opcode>(number));
  }
  for (const pto::Opcode opcode : opcodes_with_tables(config))
    if (config.given(opcode_key(opcode, "bytes_per_cycle"))) std::erase(flat, opcode);
  return flat;
}

}  // namespace gfsim::davinci
