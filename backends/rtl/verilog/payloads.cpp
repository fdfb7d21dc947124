#include "backends/rtl/verilog/payloads.h"

#include <fmt/format.h>

#include <ranges>

#include "backends/rtl/verilog/modules.h"
#include "backends/rtl/verilog/names.h"

namespace gfsim::rtl {
namespace {

bool is_bit_vector(const Field& field) { return field.count > 1 && field.width == 1; }

std::string struct_of(const Layout& layout, const std::string& type) {
  std::vector<std::string> members;  // from bit 0 up
  std::uint64_t end = 0;
  const auto append = [&](std::uint64_t width, const std::string& name) {
    if (width > 0)
      members.push_back(fmt::format("    logic [{}:0] {};  // from bit {}\n", width - 1, name, end));
    end += width;
  };
  const auto pad_to = [&](std::uint64_t offset) { append(offset - end, fmt::format("zero{}", end)); };
  for (const NamedField& field : layout.fields()) {
    for (std::size_t element = 0; element < (is_bit_vector(field) ? 1 : field.count); ++element) {
      pad_to(field.offset + element * field.stride);
      is_bit_vector(field) ? append(field.count, field.name + "_f")
                           : append(field.width, member_of(field, element));
    }
  }
  pad_to(wire_bits(layout.bits()));

  std::string text = "  typedef struct packed {\n";
  for (const std::string& member : std::views::reverse(members)) text += member;
  return text + "  } " + type + ";\n";
}

}  // namespace

std::string member_of(const NamedField& field, std::size_t element) {
  if (field.count == 1) return field.name + "_f";
  return is_bit_vector(field) ? fmt::format("{}_f[{}]", field.name, element)
                              : fmt::format("{}_f{}", field.name, element);
}

PayloadPackage::PayloadPackage(const Graph& graph)
    : file{"gfsim_payloads.sv", std::string(generated_banner)} {
  Names names;
  file.text += "package gfsim_payloads;\n";
  for (const Layout& layout : graph.layouts) {
    const std::string type = names.claim(layout.name() + "_t");
    file.text += (types.empty() ? "" : "\n") + struct_of(layout, type);
    types.push_back("gfsim_payloads::" + type);
  }
  file.text += "endpackage\n";
}

}  // namespace gfsim::rtl
