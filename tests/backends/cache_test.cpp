#include "backends/cache.h"

#include <atomic>
#include <fstream>
#include <thread>

#include "tests/backends/small_graphs.h"

namespace gfsim::test {
namespace {

namespace fs = std::filesystem;

Build text_build(char digit = 'a') { return {"specialized", std::string(64, digit), "text", {"product"}}; }

void make_text(const std::string& folder) {
  std::ofstream(folder + "/product") << "right";
  std::ofstream(folder + "/by-product") << "waste";
}

std::size_t files_below(const std::string& folder) {
  return static_cast<std::size_t>(std::ranges::distance(fs::recursive_directory_iterator(folder)));
}

}  // namespace

TEST_CASE("the cache is GFSIM_CACHE_DIR, or else the XDG cache") {
  const ScopedVariable home("HOME", "/h"), xdg("XDG_CACHE_HOME", "/x"), own("GFSIM_CACHE_DIR", "/g");
  CHECK(cache_dir() == "/g");
  const ScopedVariable no_own("GFSIM_CACHE_DIR", "");
  CHECK(cache_dir() == "/x/gfsim");
  const ScopedVariable relative_xdg("XDG_CACHE_HOME", "x");
  CHECK(cache_dir() == "/h/.cache/gfsim");
  const ScopedVariable no_home("HOME", nullptr);
  CHECK_FALSE(find_build(text_build()));
  CHECK_THROWS_WITH(find_or_build(text_build(), make_text), has("set GFSIM_CACHE_DIR"));
}

TEST_CASE("an entry is built once, and holds only its products and a manifest") {
  const OwnCache cache;
  CHECK_FALSE(find_build(text_build()));
  CHECK_FALSE(find_or_build(text_build(), make_text).hit);
  const CacheEntry entry =
      find_or_build(text_build(), [](const std::string&) { FAIL("it was built again"); });
  CHECK(entry.hit);
  CHECK(read_file(entry.directory + "/product") == "right");
  CHECK(files_below(cache.path("cache/specialized")) == 3);
}

TEST_CASE("an entry that is damaged in any way is not found, and is rebuilt") {
  const OwnCache cache;
  find_or_build(text_build('b'), make_text);
  const std::string entry = find_or_build(text_build(), make_text).directory;
  const std::string damage = GENERATE(
      "printf wrong > product", ": > product", "rm product", "rm product; mkfifo product", "rm manifest.json",
      "truncate -s 40 manifest.json", "echo [] > manifest.json", "sed -i /product/d manifest.json",
      "cp ../bb*/manifest.json .", R"(rm -r "$PWD"; touch "$PWD")");
  CAPTURE(damage);
  REQUIRE(cache.shell("cd '" + entry + "' && { " + damage + "; }").status == 0);
  CHECK_FALSE(find_build(text_build()));
  CHECK_FALSE(find_or_build(text_build(), make_text).hit);
  CHECK(read_file(find_build(text_build()).value().directory + "/product") == "right");
}

TEST_CASE("a build that fails leaves nothing") {
  const OwnCache cache;
  const auto fail = [](const std::string& folder) {
    make_text(folder);
    throw Error("broken");
  };
  CHECK_THROWS_WITH(find_or_build(text_build(), fail), "broken");
  CHECK_THROWS_WITH(find_or_build(text_build(), [](const std::string&) {}), has("made no product"));
  CHECK(files_below(cache.path("cache/specialized")) == 0);
}

TEST_CASE("a cache that cannot be written is an error that says what to set") {
  const OwnCache cache;
  cache.write("cache", "a file");
  CHECK_FALSE(find_build(text_build()));
  CHECK_THROWS_WITH(find_or_build(text_build(), make_text), has("set GFSIM_CACHE_DIR"));
}

TEST_CASE("of threads that want one key, one builds, and pruning leaves its work alone") {
  const OwnCache cache;
  std::atomic<int> builds = 0, hits = 0;
  const auto make_slowly = [&](const std::string& folder) {
    ++builds;
    make_text(folder);
    prune_cache(0);
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
  };
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads)
    thread = std::jthread([&] { hits += find_or_build(text_build(), make_slowly).hit; });
  threads.clear();
  CHECK(builds == 1);
  CHECK(hits == 3);
}

TEST_CASE("pruning removes what is idle, damaged or left over, and nothing that is not the cache's") {
  const OwnCache cache;
  for (const char digit : {'a', 'b', 'c', 'd'}) find_or_build(text_build(digit), make_text);
  cache.write("cache/specialized/" + std::string(64, 'e') + ".part-123456/entry/half", "");
  cache.write("cache/specialized/notes.txt", "mine");
  REQUIRE(cache.shell("cd cache/specialized; touch -d '-3 days' aa*/m* bb*/m*; rm cc*/product").status == 0);
  REQUIRE(find_build(text_build('b')));
  REQUIRE(list_cache().size() == 4);
  CHECK(list_cache().back().key == text_build('a').key);

  CHECK(prune_cache(86400).size() == 2);
  CHECK(find_build(text_build('b')));
  CHECK(find_build(text_build('d')));
  CHECK(prune_cache(0).size() == 2);
  CHECK(files_below(cache.path("cache/specialized")) == 1);
  CHECK(cache.read("cache/specialized/notes.txt") == "mine");
}

}  // namespace gfsim::test
