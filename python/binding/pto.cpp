// What agentic_circuit.pto is made from: the opcodes, the fields that a trace fills, and DavinciOO's keys and
// prices.
#include "blocks/rename/rename.h"
#include "python/binding/binding.h"
#include "topologies/davinci/model.h"
#include "topologies/davinci/prices.h"
#include "traces/feed/packer.h"

namespace gfsim::python {
namespace {

// DavinciOO's default price for each opcode, on operands that are square fp32 tiles of a side.
std::vector<Word> typical_prices(std::uint64_t side) {
  const Config config(davinci::model());
  const std::uint64_t bytes = side * side * sizeof(float);
  std::vector<Word> prices;
  prices.reserve(pto::opcodes.size());
  for (const pto::OpcodeInfo& info : pto::opcodes) {
    pto::Instruction instruction{.first_bytes = bytes, .second_bytes = bytes};
    instruction.work = info.engine == pto::EngineKind::cube ? side * side * side
                       : info.size == pto::SizeRule::zero   ? 0
                                                            : bytes;
    instruction.opcode = static_cast<pto::Opcode>(prices.size());
    instruction.a_type = pto::DType::float32;
    instruction.price_class =
        info.price_class == pto::PriceClass::either ? pto::PriceClass::product : info.price_class;
    prices.push_back(davinci::price(config, instruction));
  }
  return prices;
}

}  // namespace

void bind_pto(py::module_& module) {
  module.attr("engine_names") = pto::engine_names;
  py::list opcodes, fields;
  for (const pto::OpcodeInfo& info : pto::opcodes)
    opcodes.append(py::make_tuple(info.name, static_cast<unsigned>(info.engine)));
  for (const pto::FeedField& field : pto::feed_fields())
    fields.append(py::make_tuple(field.name, field.width, field.count, field.help));
  module.attr("opcodes") = opcodes;
  module.attr("feed_fields") = fields;
  module.def("tag_bits", tag_bits);
  module.def("typical_prices", typical_prices);
  module.def("davinci_model", [] { return std::make_shared<Model>(*davinci::model()); });
  module.def("davinci_price", [](const Config& config) { return davinci::price(config); });
}

}  // namespace gfsim::python
