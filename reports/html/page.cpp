#include "reports/html/page.h"

#include <nlohmann/json.hpp>

namespace gfsim {

extern const std::string_view page_frame, page_style, page_helpers, d3_bundle, d3_licence;

namespace {

// In JSON a "<" can only be part of a string, and without one nothing can end the script element.
void write_inert(std::string_view json, TextSink& out) {
  for (std::size_t at = json.find('<'); at != json.npos; at = json.find('<')) {
    out.write(json.substr(0, at));
    out.write("\\u003c");
    json.remove_prefix(at + 1);
  }
  out.write(json);
}

}  // namespace

void write_page(std::string_view script, const nlohmann::ordered_json& data, TextSink& out) {
  std::string_view frame = page_frame;
  const auto up_to = [&](std::string_view marker) -> TextSink& {
    const std::size_t at = frame.find(marker);
    out.write(frame.substr(0, at));
    frame.remove_prefix(at + marker.size());
    return out;
  };
  up_to("@style@").write(page_style);
  up_to("@licence@").write(d3_licence);
  up_to("@d3@").write(d3_bundle);
  write_inert(data.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace), up_to("@data@"));
  up_to("@helpers@").write(page_helpers);
  up_to("@script@").write(script);
  out.write(frame);
}

}  // namespace gfsim
