// BlockSpecs for people and for programs.
#pragma once

#include <string>
#include <vector>

#include "sim/spec.h"

namespace gfsim {

using BlockSpecs = std::vector<const BlockSpec*>;

// The blocks that users compose, in the catalog's order.
BlockSpecs public_blocks();
// Any block of the catalog, in any case. An unknown kind is an Error.
const BlockSpec& block_named(std::string_view kind);

// A line for each.
std::string block_list_text(const BlockSpecs& specs);
std::string block_text(const BlockSpec& spec);
// A list with an object for each.
std::string blocks_json(const BlockSpecs& specs);
// The manual's page.
std::string blocks_markdown(const BlockSpecs& specs);

}  // namespace gfsim
