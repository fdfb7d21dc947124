#include "reports/views/chrome_trace.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace gfsim {

// A thread with the id of a process would be taken for its main thread, so threads are numbered after those.
ChromeTrace::ChromeTrace(TextSink& out, CycleRange cycles)
    : text_(out), cycles_(cycles), last_thread_(max_graph_blocks + 1) {
  // With an event that every file has, all others can start with a comma.
  text_.put(
      R"({"traceEvents":[{"ph":"M","pid":1,"tid":1,"name":"process_sort_index","args":{"sort_index":1}})");
}

std::string ChromeTrace::escaped(const std::string& text) {
  const std::string quoted =
      nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return quoted.substr(1, quoted.size() - 2);
}

void ChromeTrace::describe(std::string_view kind, std::uint64_t process, std::uint64_t thread,
                           std::string_view name) {
  const std::string start = fmt::format(R"({{"ph":"M","pid":{},"tid":{},"name":"{}_)", process, thread, kind);
  text_.put(",\n", start, R"(name","args":{"name":")", name, "\"}},\n");
  text_.put(start, R"(sort_index","args":{"sort_index":)", thread, "}}");
}

std::uint64_t ChromeTrace::add_process() {
  counters_.emplace_back();
  return counters_.size();
}

void ChromeTrace::name_process(std::uint64_t process, std::string_view name) {
  describe("process", process, process, name);
}

std::uint64_t ChromeTrace::add_process(std::string_view name) {
  const std::uint64_t process = add_process();
  name_process(process, name);
  return process;
}

ChromeTrace::Track ChromeTrace::add_track(std::uint64_t process, std::string_view name) {
  describe("thread", process, ++last_thread_, name);
  return {fmt::format(R"("pid":{},"tid":{},"ts":)", process, last_thread_)};
}

void ChromeTrace::add_counter(std::uint64_t process, std::string_view name, Machine& machine,
                              std::size_t index) {
  if (live_process_ == 0) live_process_ = process;
  Counter counter{text_, fmt::format(",\n{{\"ph\":\"C\",\"pid\":{},\"name\":\"{}\",\"ts\":", process, name),
                  process == live_process_};
  counters_[process - 1].emplace_back(cycles_, std::move(counter)).attach(machine, index);
}

void ChromeTrace::end_counters(std::uint64_t process, Time end) {
  for (LevelSpans<Counter>& counter : counters_[process - 1]) {
    counter.pass(end);
    for (const auto& [time, level] : counter.consumer().waiting) counter.consumer().write(time, level);
  }
}

void ChromeTrace::finish(const Omissions& omissions, const std::vector<std::string>& warnings) {
  const nlohmann::ordered_json about = {{"format", "gfsim-perfetto"},
                                        {"format_version", 1},
                                        {"time", "1 us is 1 cycle"},
                                        {"omissions", omissions},
                                        {"warnings", warnings}};
  text_.put("\n],\"otherData\":", about.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
            "}\n");
  text_.finish();
}

}  // namespace gfsim
