// A trace decoded under each of the semantics that a sweep takes.
#pragma once

#include <map>

#include "topologies/davinci/program.h"

namespace gfsim::sweep {

using Programs = std::map<pto::Semantics, davinci::Program>;

// As davinci::decode, but it reads the stream once for all, and decodes while it reads.
Programs decode_under(std::span<const pto::Semantics> semantics, pto::Reader& reader, std::uint32_t horizon);

}  // namespace gfsim::sweep
