gfsim_layer(reports PUBLIC gfsim_oracle
  PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto ZLIB::ZLIB)

gfsim_embed(gfsim_reports d3_bundle ${GFSIM_D3})
gfsim_embed(gfsim_reports d3_licence ${GFSIM_D3_LICENCE})
gfsim_embed(gfsim_reports page_frame html/page.html)
gfsim_embed(gfsim_reports page_style html/page.css html/report/report.css)
gfsim_embed(gfsim_reports page_helpers html/page.js)
set(scripts palette packed chunks rows swimlanes view plot keys search address instruction timeline
  answers explanation cores source kernel levels topology diff main)
list(TRANSFORM scripts REPLACE ".+" "html/report/\\0.js")
gfsim_embed(gfsim_reports report_script ${scripts})
