// The compile cache. An entry is the folder <cache>/<kind>/<key>/, with its products and a manifest.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace gfsim {

// GFSIM_CACHE_DIR, or else gfsim in the XDG cache. Empty if the environment names neither, nor a home.
std::string cache_dir();

struct Build {
  std::string kind;                   // "specialized" or "rtl"
  std::string key;                    // from BuildKey
  std::string description;            // for `gfsim cache`, such as the topology's name
  std::vector<std::string> products;  // the names of the files that an entry holds
};

struct CacheEntry {
  std::string directory;
  bool hit = false;
};

// The entry, if every product still has the checksum in its manifest. It starts no process.
std::optional<CacheEntry> find_build(const Build& build);

// The same, or else calls `make` to put the products in an empty folder; whatever else it leaves is removed.
// An entry appears whole or not at all. Of those who want one key at once, one builds and the rest wait.
CacheEntry find_or_build(const Build& build, const std::function<void(const std::string& directory)>& make);

// A symbol of a shared library. The library is never unloaded, because exceptions can outlive its objects.
void* load_symbol(const std::string& library, const std::string& symbol);

// Where a sweep that writes no CSV file keeps its finished rows. It holds a lock on the file while it runs.
std::string cached_journal(const std::string& key, const std::string& part);

struct CacheListing {
  std::string kind, key, description;
  std::uint64_t bytes = 0;
  std::int64_t idle_seconds = 0;  // since it was last used
  bool damaged = false;
};

// The most recently used first.
std::vector<CacheListing> list_cache();

// Removes damaged entries, what interrupted builds left, and entries idle for that long. Returns the entries.
std::vector<CacheListing> prune_cache(std::int64_t idle_seconds);

}  // namespace gfsim
