#pragma once

#include "traces/feed/program.h"

namespace gfsim::davinci {

using pto::CoreProgram, pto::decode, pto::decode_under, pto::Decoder, pto::Instruction, pto::measure;
using pto::OpcodeUse, pto::Program, pto::Programs, pto::work_bits;
using TraceFacts = pto::TraceOverview;

}  // namespace gfsim::davinci
