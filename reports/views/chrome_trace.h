// Chrome trace JSON, which Perfetto opens. A tick is written as a microsecond.
#pragma once

#include <deque>
#include <utility>

#include "reports/views/level_spans.h"
#include "support/io/text_pipe.h"

namespace gfsim {

// Events may come in any order. Names go into the file as they are, so any but an identifier needs `escaped`.
class ChromeTrace {
 public:
  // The members that place an event on a track, formatted once.
  struct Track {
    std::string members;
  };

  ChromeTrace(TextSink& out, CycleRange cycles);

  static std::string escaped(const std::string& text);

  // Processes and tracks are listed in the order in which they were added.
  std::uint64_t add_process();
  void name_process(std::uint64_t process, std::string_view name);
  std::uint64_t add_process(std::string_view name);
  Track add_track(std::uint64_t process, std::string_view name);
  // Follows one of the graph's gauges and then queues, until `end_counters`. Only the first process to have
  // counters writes them as they change, so that the file does not depend on how machines take turns.
  void add_counter(std::uint64_t process, std::string_view name, Machine& machine, std::size_t index);
  void end_counters(std::uint64_t process, Time end);

  // `args` are the parts of the members of a JSON object.
  template <class... Parts>
  void slice(const Track& track, std::string_view name, Time begin, Time end, const Parts&... args) {
    text_.put(",\n{\"ph\":\"X\",", track.members, begin, ",\"dur\":", end - begin, ",\"name\":\"", name,
              "\",\"args\":{", args..., "}}");
  }
  void instant(const Track& track, std::string_view name, Time time, std::string_view args) {
    text_.put(",\n{\"ph\":\"i\",\"s\":\"t\",", track.members, time, ",\"name\":\"", name, "\",\"args\":{",
              args, "}}");
  }
  // Both slices were written before, and each time lies in the slice of its track.
  void arrow(const Track& from, Time leaves, const Track& to, Time arrives) {
    ++arrows_;
    text_.put(",\n{\"ph\":\"s\",", from.members, leaves, ",\"id\":", arrows_, R"(,"cat":"d","name":"dep"})");
    text_.put(",\n{\"ph\":\"f\",", to.members, arrives, ",\"id\":", arrows_,
              R"(,"cat":"d","name":"dep","bp":"e"})");
  }

  void finish(const Omissions& omissions, const std::vector<std::string>& warnings);

 private:
  struct Counter {
    void held(Time begin, Time /*end*/, std::uint64_t level) {
      if (std::exchange(last_level, level) == level) return;
      if (live) return write(begin, level);
      waiting.emplace_back(begin, level);
    }
    void write(Time time, std::uint64_t level) { text.put(start, time, R"(,"args":{"used":)", level, "}}"); }

    TextPipe& text;
    std::string start;
    bool live;
    std::uint64_t last_level = never;
    std::vector<std::pair<Time, std::uint64_t>> waiting;
  };

  void describe(std::string_view kind, std::uint64_t process, std::uint64_t thread, std::string_view name);

  TextPipe text_;
  CycleRange cycles_;
  std::deque<std::deque<LevelSpans<Counter>>> counters_;  // of each process
  std::uint64_t last_thread_, live_process_ = 0, arrows_ = 0;
};

}  // namespace gfsim
