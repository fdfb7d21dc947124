#include "backends/cache.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "support/error.h"
#include "support/input.h"
#include "support/io/descriptor.h"
#include "support/output.h"
#include "support/sha256.h"

namespace gfsim {
namespace fs = std::filesystem;
namespace {

constexpr unsigned manifest_version = 1;
constexpr std::size_t max_manifest_bytes = 1U << 16;
constexpr const char* manifest_name = "manifest.json";
constexpr std::size_t key_digits = 64;
// What follows the key in the names of a lock, and of a folder that is being filled or emptied.
constexpr const char* lock_suffix = ".lock";
constexpr const char* scratch_suffix = ".part-";
constexpr std::string_view journal_prefix = "sweep-", journal_suffix = ".resume";

[[noreturn]] void refuse_cache(const std::string& why) {
  throw Error(fmt::format("cannot use the cache {}: {}; set GFSIM_CACHE_DIR to a folder that you can write",
                          cache_dir(), why));
}

// Empty if the file cannot be read.
std::string file_checksum(const fs::path& path) {
  if (!fs::is_regular_file(path)) return "";
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  Sha256 hash;
  std::string buffer(std::size_t{1} << 16, '\0');
  ssize_t got = 0;
  while ((got = ::read(file, buffer.data(), buffer.size())) > 0) {
    hash.update({buffer.data(), static_cast<std::size_t>(got)});
  }
  return got < 0 ? "" : hash.finish();
}

// What an entry holds, unless it is absent or damaged in any way.
std::optional<Build> verified_entry(const fs::path& entry) {
  std::error_code ignored;
  if (!fs::is_regular_file(entry / manifest_name, ignored)) return std::nullopt;
  try {
    const auto manifest = nlohmann::json::parse(read_text(entry / manifest_name, max_manifest_bytes));
    Build build{manifest.at("kind"), manifest.at("key"), manifest.at("description"), {}};
    if (manifest.at("format_version") != manifest_version || build.key != entry.filename()) return {};
    for (const auto& [name, checksum] : manifest.at("sha256").items()) {
      if (checksum != file_checksum(entry / name)) return std::nullopt;
      build.products.push_back(name);
    }
    return build;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

void write_manifest(const Build& build, const fs::path& folder) {
  nlohmann::json manifest = {{"format", "gfsim-build"},
                             {"format_version", manifest_version},
                             {"kind", build.kind},
                             {"key", build.key},
                             {"description", build.description}};
  for (const std::string& product : build.products) {
    const std::string checksum = file_checksum(folder / product);
    if (checksum.empty()) throw Error(fmt::format("the {} build made no {}", build.kind, product));
    manifest["sha256"][product] = checksum;
  }
  OutputFile file(folder / manifest_name);
  file.write(manifest.dump(2) + "\n");
  file.commit();
}

// Held while an entry is built or removed. The system lets go of it when its process dies.
class EntryLock {
 public:
  EntryLock(const fs::path& entry, int flags) : path_(entry.string() + lock_suffix) {
    // The last holder unlinks the file, so a lock counts only if its file is still the one of that name.
    struct stat locked{}, named{};
    do {
      file_.emplace(::open(path_.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666));
      if (*file_ < 0) refuse_cache(std::strerror(errno));
      if (::flock(*file_, LOCK_EX | flags) != 0 && errno != EINTR) return;
      held = ::flock(*file_, LOCK_EX | LOCK_NB) == 0 && ::fstat(*file_, &locked) == 0 &&
             ::stat(path_.c_str(), &named) == 0 && locked.st_ino == named.st_ino;
    } while (!held);
  }
  ~EntryLock() {
    if (held) ::unlink(path_.c_str());
  }

  bool held = false;  // not if someone else has it and we would not wait, or the file system has no locks

 private:
  std::string path_;
  std::optional<Descriptor> file_;
};

// Each has a new name, because the compiler of a killed build may still be writing to the last.
struct ScratchFolder {
  explicit ScratchFolder(const fs::path& entry) : path(entry.string() + scratch_suffix + "XXXXXX") {
    if (::mkdtemp(path.data()) == nullptr) refuse_cache(std::strerror(errno));
  }
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
  std::string path;
};

// Moves it aside first, so that nobody sees half of it.
void discard_entry(const fs::path& entry) {
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(entry, ignored))) return;
  const ScratchFolder bin(entry);
  fs::rename(entry, fs::path(bin.path) / "entry", ignored);
}

std::vector<fs::path> children_of(const fs::path& folder) {
  std::error_code ignored;
  return {fs::directory_iterator(folder, ignored), fs::directory_iterator()};
}

// The key that a file is named after; empty if the file is not one of ours.
std::string key_in_name(const fs::path& path) {
  const std::string name = path.filename();
  if (std::min(name.find_first_not_of("0123456789abcdef"), name.size()) != key_digits) return "";
  const std::string rest = name.substr(key_digits);
  const bool ours = rest.empty() || rest == lock_suffix || rest.starts_with(scratch_suffix);
  return ours ? name.substr(0, key_digits) : "";
}

// Only what we made, since GFSIM_CACHE_DIR may be a folder that holds other things too.
std::vector<fs::path> cache_contents() {
  std::vector<fs::path> contents;
  if (cache_dir().empty()) return contents;
  for (const char* kind : {"specialized", "rtl"}) {
    std::ranges::copy_if(children_of(fs::path(cache_dir()) / kind), std::back_inserter(contents),
                         [](const fs::path& path) { return !key_in_name(path).empty(); });
  }
  return contents;
}

CacheListing describe_entry(const fs::path& entry) {
  const std::optional<Build> build = verified_entry(entry);
  CacheListing listing{.kind = entry.parent_path().filename(),
                       .key = entry.filename(),
                       .description = build ? build->description : "",
                       .damaged = !build};
  struct stat file{};
  for (const fs::path& child : children_of(entry)) {
    if (::stat(child.c_str(), &file) != 0) continue;
    listing.bytes += static_cast<std::uint64_t>(file.st_size);
    if (child.filename() == manifest_name) {
      listing.idle_seconds = std::max<std::int64_t>(0, std::time(nullptr) - file.st_mtime);
    }
  }
  return listing;
}

std::vector<std::pair<fs::path, CacheListing>> cached_journals() {
  std::vector<std::pair<fs::path, CacheListing>> journals;
  for (const fs::path& path : children_of(cache_dir())) {
    const std::string name = path.filename();
    if (!name.starts_with(journal_prefix) || !name.ends_with(journal_suffix)) continue;
    const std::string key = key_in_name(name.substr(journal_prefix.size(), key_digits));
    struct stat file{};
    if (key.empty() || ::stat(path.c_str(), &file) != 0) continue;
    journals.emplace_back(path, CacheListing{"sweep", key, "(rows of an unfinished sweep)",
                                             static_cast<std::uint64_t>(file.st_size),
                                             std::max<std::int64_t>(0, std::time(nullptr) - file.st_mtime)});
  }
  return journals;
}

}  // namespace

std::string cache_dir() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value != nullptr ? value : "");
  };
  if (const fs::path chosen = variable("GFSIM_CACHE_DIR"); !chosen.empty()) return fs::absolute(chosen);
  if (const fs::path xdg = variable("XDG_CACHE_HOME"); xdg.is_absolute()) return xdg / "gfsim";
  const fs::path home = variable("HOME");
  return home.empty() ? "" : fs::absolute(home) / ".cache" / "gfsim";
}

std::optional<CacheEntry> find_build(const Build& build) {
  if (cache_dir().empty()) return std::nullopt;
  const fs::path entry = fs::path(cache_dir()) / build.kind / build.key;
  const std::optional<Build> found = verified_entry(entry);
  if (!found || !std::ranges::is_permutation(found->products, build.products)) return std::nullopt;
  ::utimensat(AT_FDCWD, (entry / manifest_name).c_str(), nullptr, 0);  // a read-only cache still serves
  return CacheEntry{entry, true};
}

CacheEntry find_or_build(const Build& build, const std::function<void(const std::string&)>& make) {
  if (auto found = find_build(build)) return *found;
  if (cache_dir().empty()) throw Error("there is no home folder for the cache; set GFSIM_CACHE_DIR");
  const fs::path entry = fs::path(cache_dir()) / build.kind / build.key;
  std::error_code failure;
  fs::create_directories(entry.parent_path(), failure);
  if (failure) refuse_cache(failure.message());

  const EntryLock lock(entry, 0);
  if (auto found = find_build(build)) return *found;
  const ScratchFolder scratch(entry);
  const fs::path folder = fs::path(scratch.path) / "entry";  // unlike its parent, it follows the umask
  if (!fs::create_directory(folder, failure)) refuse_cache(failure.message());
  make(folder);
  for (const fs::path& child : children_of(folder)) {
    if (std::ranges::count(build.products, child.filename().string()) == 0) fs::remove_all(child, failure);
  }
  write_manifest(build, folder);
  // Where there are no locks, someone else may have finished first.
  if (!find_build(build)) discard_entry(entry);
  fs::rename(folder, entry, failure);
  if (failure && !find_build(build)) refuse_cache(failure.message());
  return {entry, false};
}

void* load_symbol(const std::string& library, const std::string& symbol) {
  void* handle = ::dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* address = handle != nullptr ? ::dlsym(handle, symbol.c_str()) : nullptr;
  if (address == nullptr) throw Error(fmt::format("cannot load a compiled model: {}", ::dlerror()));
  return address;
}

std::string cached_journal(const std::string& key, const std::string& part) {
  return fmt::format("{}/{}{}-{}{}", cache_dir(), journal_prefix, key, part, journal_suffix);
}

std::vector<CacheListing> list_cache() {
  std::vector<CacheListing> listings;
  for (const auto& [path, listing] : cached_journals()) listings.push_back(listing);
  for (const fs::path& path : cache_contents()) {
    if (path.filename() == key_in_name(path)) listings.push_back(describe_entry(path));
  }
  std::ranges::sort(listings, {},
                    [](const CacheListing& entry) { return std::tie(entry.idle_seconds, entry.key); });
  return listings;
}

std::vector<CacheListing> prune_cache(std::int64_t idle_seconds) {
  std::vector<CacheListing> removed;
  for (const auto& [path, listing] : cached_journals()) {
    const Descriptor file(::open(path.c_str(), O_RDWR | O_CLOEXEC));
    const bool in_use = ::flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!in_use && listing.idle_seconds >= idle_seconds && ::unlink(path.c_str()) == 0)
      removed.push_back(listing);
  }
  for (const fs::path& path : cache_contents()) {
    const fs::path entry = path.parent_path() / key_in_name(path);
    const EntryLock lock(entry, LOCK_NB);
    if (!lock.held) continue;
    std::error_code ignored;
    if (path.extension().string().starts_with(scratch_suffix)) fs::remove_all(path, ignored);
    if (path != entry) continue;
    const CacheListing listing = describe_entry(entry);
    if (!listing.damaged && listing.idle_seconds < idle_seconds) continue;
    discard_entry(entry);
    removed.push_back(listing);
  }
  return removed;
}

}  // namespace gfsim
