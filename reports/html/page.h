// One HTML file that works offline: the style sheet, D3, the helpers of page.js, a script and its data.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "support/output.h"

namespace gfsim {

// `script` is our own code, from gfsim_embed in CMake; it builds the page from the constant `data`.
// Users' text belongs in `data` alone, where it stays text.
void write_page(std::string_view script, const nlohmann::ordered_json& data, TextSink& out);

// A path's last part. Pages hold no more of one, so that they are the same wherever the inputs lie.
inline std::string file_name(std::string_view path) { return std::string(path.substr(path.rfind('/') + 1)); }

}  // namespace gfsim
