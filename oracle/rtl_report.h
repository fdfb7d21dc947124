#pragma once

#include "oracle/rtl_check.h"

namespace gfsim::oracle {

// `waves_path` is where the waveform went, if the check wrote one.
std::string rtl_check_text(const RtlCheck& check, const std::string& waves_path);
std::string rtl_check_json(const RtlCheck& check, const std::string& waves_path);

}  // namespace gfsim::oracle
