#include "reports/views/chrome_trace.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace gfsim {

// A thread with the id of a process would be taken for its main thread, so threads are numbered after those.
ChromeTrace::ChromeTrace(TextSink& out, CycleRange cycles)
    : text_(out), cycles_(cycles), last_thread_(max_graph_blocks + 1) {
  text_.put("{\"traceEvents\":[");
}

void ChromeTrace::describe(std::string_view kind, std::uint64_t process, std::uint64_t thread,
                           std::string_view name) {
  const std::string start = fmt::format(R"({{"ph":"M","pid":{},"tid":{},"name":"{}_)", process, thread, kind);
  text_.put("\n", start, R"(name","args":{"name":")", name, "\"}},\n");
  text_.put(start, R"(sort_index","args":{"sort_index":)", thread, "}}");
}

std::uint64_t ChromeTrace::add_process(std::string_view name) {
  if (!counters_.empty()) text_.put(",");
  counters_.emplace_back();
  describe("process", counters_.size(), counters_.size(), name);
  return counters_.size();
}

ChromeTrace::Track ChromeTrace::add_track(std::uint64_t process, std::string_view name) {
  text_.put(",");
  describe("thread", process, ++last_thread_, name);
  return {fmt::format(R"("pid":{},"tid":{},"ts":)", process, last_thread_)};
}

void ChromeTrace::add_counter(std::uint64_t process, std::string_view name, Machine& machine,
                              std::size_t index) {
  Counter counter{text_, fmt::format(",\n{{\"ph\":\"C\",\"pid\":{},\"name\":\"{}\",\"ts\":", process, name)};
  counters_[process - 1].emplace_back(cycles_, std::move(counter)).attach(machine, index);
}

void ChromeTrace::end_counters(std::uint64_t process, Time end) {
  for (LevelSpans<Counter>& counter : counters_[process - 1]) counter.pass(end);
}

void ChromeTrace::finish(const Omissions& omissions) {
  const nlohmann::ordered_json about = {{"format", "gfsim-perfetto"},
                                        {"format_version", 1},
                                        {"time", "1 us is 1 cycle"},
                                        {"omissions", omissions}};
  text_.put("\n],\"otherData\":", about.dump(), "}\n");
  text_.finish();
}

}  // namespace gfsim
