#include "backends/cache.h"

#include <fmt/format.h>

#include "cli/command.h"
#include "support/error.h"
#include "support/output.h"

namespace gfsim::cli {
namespace {

constexpr std::int64_t seconds_in_a_day = 86400;

std::string cache_table(const std::vector<CacheListing>& entries, std::string_view verb) {
  std::string text;
  if (!entries.empty())
    text = fmt::format("{:<13}{:<18}{:>8}{:>11}  {}\n", "kind", "key", "KiB", "days idle", "graph");
  std::uint64_t bytes = 0;
  for (const CacheListing& entry : entries) {
    text +=
        fmt::format("{:<13}{:<18.16}{:>8}{:>11}  {}\n", entry.kind, entry.key, (entry.bytes + 1023) / 1024,
                    entry.idle_seconds / seconds_in_a_day, entry.damaged ? "(damaged)" : entry.description);
    bytes += entry.bytes;
  }
  return text + fmt::format("{}{} {}, {} KiB\n", verb, entries.size(),
                            entries.size() == 1 ? "entry" : "entries", (bytes + 1023) / 1024);
}

class CacheCommand final : public Command {
 public:
  Options options() override {
    return {{"action",
             &action_,
             "ACTION",
             "List the entries, or remove those that are damaged or long unused",
             false,
             {"list", "prune"}},
            {"--older-than", &days_, "DAYS", "Prune what has been unused for this many days; default 30"},
            {"--all", &all_, "", "Prune everything"}};
  }

  Exit run() override {
    const bool has_days = days_ != not_given;
    if (action_ == "list" && (all_ || has_days))
      throw Error("--all and --older-than go with `gfsim cache prune`");
    if (all_ && has_days) throw Error("give --all or --older-than, not both");
    if (cache_dir().empty()) throw Error("there is no home folder for the cache; set GFSIM_CACHE_DIR");
    const auto days = static_cast<std::int64_t>(all_       ? 0
                                                : has_days ? std::min<std::uint64_t>(days_, UINT32_MAX)
                                                           : 30);
    const bool prune = action_ == "prune";
    const auto entries = prune ? prune_cache(days * seconds_in_a_day) : list_cache();
    print("cache: " + cache_dir() + "\n" + cache_table(entries, prune ? "removed " : ""));
    return Exit::fine;
  }

 private:
  static constexpr std::uint64_t not_given = UINT64_MAX;
  std::string action_ = "list";
  std::uint64_t days_ = not_given;
  bool all_ = false;
};

const Registration<CacheCommand> cache_command({.name = "cache",
                                                .summary = "List or prune the compiled models in the cache",
                                                .example = "gfsim cache list"});

}  // namespace
}  // namespace gfsim::cli
