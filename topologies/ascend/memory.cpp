#include "topologies/ascend/memory.h"

#include "blocks/cache/cache.h"
#include "blocks/compute/compute.h"
#include "blocks/link/link.h"
#include "topologies/ascend/keys.h"

namespace gfsim::ascend {
namespace {

using Accesses = Stream<Payload>;

constexpr Word line_bytes = 4096, row_alignment = 512, conflicting_pitch = 32768;

// Works out the bytes that an access is charged, and the entries of L2 that it touches. One row touches each
// line that it overlaps. Several rows are one entry, which keeps a strided tile to one look-up. A bypass
// leaves an entry of no size, only so that others of the same address can see it.
Accesses charge(const System& system, const Config& config, const Accesses& in, const std::string& name) {
  const auto function = [](auto access, auto narrow_row) {
    const Var address = access["address"], rows = access["rows"], row = access["row_bytes"];
    const Var bypasses = access["bypasses"], strided = rows > 1, whole = strided | bypasses;
    const Var offsets = address | access["pitch"] | row_alignment, alignment = offsets & (0 - offsets);
    const Var charged_row = row + (strided & (alignment < row_alignment) & (row > alignment)) * row_alignment;
    const Var first_line = address >> 12, lines = ((address + row + (line_bytes - 1)) >> 12) - first_line;
    return access.with("address", select(whole, address | Word{1} << 63 | bypasses << 62, first_line))
        .with("keys", select(access["hits"], 0, select(whole, 1, smaller(lines, Var(0xffff)))))
        .with("entry_bytes", select(bypasses, 0, larger(strided * rows * row, Var(line_bytes))))
        .with("read_bytes", rows * charged_row)
        .with("port_bytes", rows * larger(charged_row, strided * narrow_row));
  };
  return compute(system, in, {.name = name}, function, constant_of(config, "port.narrow_row_bytes"))
      .via({.latency = 0});
}

// Divides an access among the links, and gives a load its time at the port. L2 has left the number of misses
// in `missed_bytes`, and the bytes that it wrote back in `hbm_bytes`.
Accesses share_out(const System& system, const Config& config, const Accesses& in) {
  const auto function = [](auto access, auto conflict_percent, auto rivalry, auto miss_row, auto miss_rate,
                           auto hit_rate) {
    const Var rows = access["rows"], link = access["read_bytes"], port = access["port_bytes"],
              age = access["age"];
    const Var loads = !access["stores"], bypasses = access["bypasses"], misses = access["missed_bytes"];
    const Var strided = rows > 1;
    const Var missed = loads * select(bypasses, link, link * misses / access["keys"]);
    const Var fetched = select(bypasses, port, loads * misses * select(strided, link, line_bytes));

    // Rows that fall on one channel of HBM wait for each other, and so do cores that bypass L2 at one
    // address.
    const Var conflicts =
        (strided & !(access["pitch"] & (conflicting_pitch - 1))) | (bypasses & (age < rivalry));
    const Var conflict = conflicts * smaller(port, rows * row_alignment) * conflict_percent / 100;
    const Var overhead = rows * miss_row + conflict;
    const Var own = select(missed, ceil_div(missed + overhead, miss_rate) + ceil_div(link - missed, hit_rate),
                           ceil_div(port, hit_rate));
    // A hit may be on data that another load is still fetching.
    const Var fill = ceil_div(link + overhead, miss_rate), pending = select(age < fill, fill - age, 0);
    const Var loaded = loads * link;
    // What misses flows through L2's link as it comes from HBM, which is the slower of the two.
    return access.with("missed_bytes", missed)
        .with("hbm_bytes", access["hbm_bytes"] + select(fetched, fetched + conflict, 0))
        .with("loaded_bytes", loaded)
        .with("hit_bytes", loaded - missed)
        .with("written_bytes", link - loaded)
        .with("load_cycles", loads * larger(own, pending))
        .with("awaits_hbm", loads & ((missed > 0) | (pending > own)));
  };
  const auto key = [&](const char* name) { return constant_of(config, name); };
  return compute(system, in, {.name = "share_out"}, function, key("hbm.conflict_percent"),
                 key("hbm.rivalry_cycles"), key("port.miss_row_bytes"), key("port.miss_bytes"),
                 key("port.hit_bytes"))
      .via({.latency = 0});
}

Word bytes_per_cycle(const Config& config, std::string_view key) {
  const Word divisor = config["clock.mhz"] * config["chip.contending"];
  return std::max<Word>((config[key] * 1000 + divisor / 2) / divisor, 1);
}

}  // namespace

std::vector<KeySpec> memory_keys() {
  const auto number = &KeySpec::number;
  return {
      number("clock.mhz", 1850, 1, 100'000, "The cores' clock. Sourced: Huawei's platform file"),
      number("chip.contending", 1, 1, 1024,
             "The run gets one in so many shares of each link, as a task among others does"),
      number("l2.kib", 196'608, 4, 1U << 22, "Sourced: Huawei's platform file"),
      KeySpec::choice("l2.start", {"cold", "warm"},
                      "L2 starts empty, or as an earlier run of the same launch left it"),
      number("l2.read_gbps", 5200, 1, 1'000'000,
             "GB/s out of L2, for all cores. Sourced: Ascend C's best practices"),
      number("l2.write_gbps", 5200, 1, 1'000'000, "GB/s into L2. Assumed: as for reads"),
      number("l2.store_cycles", 488, 0, most_cycles,
             "What L2 adds to a store's latency, until others can see it. Fitted"),
      number("hbm.gbps", 1456, 1, 1'000'000, "GB/s that HBM sustains, of a peak of 1800. Fitted"),
      number("hbm.latency", 336, 0, most_cycles, "Cycles that a miss adds to a load's latency. Fitted"),
      number("hbm.conflict_percent", 62, 0, 1000,
             "How much longer the first 512 bytes of a row take in a conflict on a channel of HBM. Fitted"),
      number("hbm.rivalry_cycles", 4000, 0, most_cycles,
             "Loads that bypass L2 at one address conflict if they are this close. Fitted"),
      number("port.hit_bytes", 110, 1, 65'536,
             "Bytes a cycle that a core loads from L2. Sourced: Huawei's platform file"),
      number("port.miss_bytes", 110, 1, 65'536,
             "Bytes a cycle that a core loads from HBM. Assumed: as from L2"),
      number("port.miss_row_bytes", 497, 0, 65'536, "Port time, in bytes, that each missed row adds. Fitted"),
      number("port.narrow_row_bytes", 202, 0, 65'536,
             "A shorter row takes the port as long as one of this size. Fitted"),
      number("port.gap_cycles", 21, 1, most_cycles,
             "The least time from one transfer of a pipe to its next. Fitted")};
}

Wire memory_system(const System& system, const Config& config, const Wire& accesses,
                   const std::optional<Wire>& warming) {
  const Payload& payload = accesses.layout();
  CacheOptions<Payload> l2{.name = "l2",
                           .entries = 2 * config["l2.kib"] * 1024 / line_bytes,
                           .capacity = config["l2.kib"] * 1024,
                           .key = "address",
                           .keys = "keys",
                           .size = "entry_bytes",
                           .dirties = "stores",
                           .misses = "missed_bytes",
                           .written_back = "hbm_bytes",
                           .age = "age"};
  if (warming) l2.fills = charge(system, config, {*warming, payload}, "charge_warming");
  const Accesses looked_up =
      cache(system, charge(system, config, {accesses, payload}, "charge"), l2).via({.latency = 0});
  Accesses flowing = share_out(system, config, looked_up);

  Description& description = system.description();
  const std::string counted = flowing.name();
  using Kind = Description::Total::Kind;
  const auto add_link = [&](const std::string& name, const char* bytes, const char* rate_key,
                            const char* total_field, const char* cause) {
    const Word rate = bytes_per_cycle(config, rate_key);
    flowing = link(system, flowing, {.name = name, .bytes = bytes, .bytes_per_cycle = rate, .entries = 256})
                  .via({.latency = 0});
    description.totals.push_back({name, Kind::bytes, {counted}, total_field, "", rate});
    description.causes[system.path(name)] = cause;
  };
  add_link("hbm", "hbm_bytes", "hbm.gbps", "hbm_bytes", "shared link: HBM (L2 misses and write-backs)");
  add_link("l2_reads", "hit_bytes", "l2.read_gbps", "loaded_bytes", "shared link: L2 reads");
  add_link("l2_writes", "written_bytes", "l2.write_gbps", "written_bytes", "shared link: L2 writes");
  description.totals.push_back({"l2_hit_rate", Kind::sum, {counted}, "hit_bytes", "l2_reads"});
  description.causes[system.path("l2")] = "L2 look-up";
  description.clock_mhz = config["clock.mhz"];
  description.what_ifs.insert(
      description.what_ifs.end(),
      {{"twice the bandwidth of HBM", {{"hbm.gbps", 2}}},
       {"twice the bandwidth of L2", {{"l2.read_gbps", 2}, {"l2.write_gbps", 2}}},
       {"twice the L2", {{"l2.kib", 2}}},
       {"loads twice as fast at each core", {{"port.hit_bytes", 2}, {"port.miss_bytes", 2}}}});
  return flowing.via({.latency = 1});
}

Var port_cycles(const Config& config, const Var& store_bytes_per_cycle) {
  const Var load = Var::field("load_cycles");
  return larger(select(load, load, ceil_div(Var::field("port_bytes"), store_bytes_per_cycle)),
                constant_of(config, "port.gap_cycles"));
}

Var miss_latency(const Config& config) {
  return select(Var::field("missed_bytes"), constant_of(config, "hbm.latency"), 0);
}

}  // namespace gfsim::ascend
