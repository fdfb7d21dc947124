#include <nlohmann/json.hpp>

#include "tests/harness/catch.h"
#include "tests/harness/files.h"

namespace gfsim::test {
namespace {

// A graph, an empty cache, and a compiler that counts its runs.
struct Workshop : Scratch {
  Workshop() {
    write("cxx", "#!/bin/sh\necho run >> \"$0.log\"\nexec c++ \"$@\" -O0\n");
    write("cxx.log", "");
    REQUIRE(shell("chmod +x cxx && gfsim graph --example first_pipeline -o g.json").status == 0);
  }

  Outcome run(const std::string& command) const {
    return shell("export GFSIM_CACHE_DIR=cache CXX=./cxx; " + command);
  }

  // What the summary says of the cache; the tokens must be those of the prebuilt form.
  std::string cache_status(const std::string& options = "--backend specialized",
                           const std::string& program = "gfsim") const {
    const Outcome outcome = run(
        program + " run --graph g.json --summary-out - --tokens-out got " + options +
        " && gfsim run --graph g.json --backend prebuilt --tokens-out wanted >/dev/null && cmp got wanted");
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    const nlohmann::json status = nlohmann::json::parse(outcome.out)["cache"];
    return status.is_null() ? "none" : status.get<std::string>();
  }

  std::size_t compiles() const { return split(read("cxx.log"), '\n').size(); }
};

}  // namespace

TEST_CASE("only the specialized back end compiles, and the default then takes its build", "[slow]") {
  const Workshop shop;
  CHECK(shop.cache_status("") == "none");
  CHECK(shop.compiles() == 0);
  CHECK(shop.cache_status() == "miss");
  CHECK(shop.cache_status() == "hit");
  CHECK(shop.cache_status("") == "hit");
  CHECK(shop.cache_status("--backend prebuilt") == "none");
  CHECK(shop.compiles() == 1);

  CHECK_THAT(shop.run("gfsim cache").out, has("first_pipeline\n1 entry"));
  CHECK_THAT(shop.run("gfsim cache prune").out, has("removed 0 entries"));
  CHECK(shop.run("gfsim cache list --all").status == 2);
  CHECK_THAT(shop.run("gfsim cache prune --all").out, has("removed 1 entry"));
  CHECK(shop.cache_status("") == "none");
}

TEST_CASE("another checkout hits, until a provider's source or the compiler changes", "[slow]") {
  const Workshop shop;
  REQUIRE(
      shop.shell("mkdir -p 'a copy/bin' 'a copy/share/gfsim' && cp \"$(command -v gfsim)\" 'a copy/bin' && "
                 "for part in support sim blocks backends configs; do cp -r '" +
                 source_dir().string() + "'/$part 'a copy/share/gfsim'; done")
          .status == 0);
  const std::string copy = "'a copy/bin/gfsim'";
  CHECK(shop.cache_status() == "miss");
  CHECK(shop.cache_status("", copy) == "hit");
  shop.shell("echo >> 'a copy/share/gfsim/blocks/route/provider.h'");
  CHECK(shop.cache_status("", copy) == "hit");  // the graph has no route
  shop.shell("echo >> 'a copy/share/gfsim/blocks/pipeline/stages.h'");
  CHECK(shop.cache_status("--backend specialized", copy) == "miss");
  CHECK(shop.cache_status("") == "hit");
  shop.shell("echo '# another release' >> cxx");
  CHECK(shop.cache_status("") == "none");
}

TEST_CASE("a damaged library is never loaded, and is rebuilt", "[slow]") {
  const Workshop shop;
  CHECK(shop.cache_status() == "miss");
  REQUIRE(shop.shell("truncate -s 5000 cache/specialized/*/circuit.so").status == 0);
  CHECK_THAT(shop.run("gfsim cache").out, has("(damaged)"));
  CHECK(shop.cache_status("") == "none");
  CHECK(shop.cache_status() == "miss");
  CHECK(shop.cache_status() == "hit");
}

TEST_CASE("two processes can want one key at once, even after a build of it was killed", "[slow]") {
  const Workshop shop;
  shop.write("cxx", "#!/bin/sh\nif rm doom; then kill -9 $PPID; exit; fi\n" + shop.read("cxx"));
  const std::string command = "gfsim run --graph g.json --backend specialized";
  REQUIRE(shop.run("touch doom; " + command).status == 137);
  CHECK(shop.run(command + " >a & " + command + " >b && wait $! && cmp a b").status == 0);
  CHECK(shop.compiles() == 1);
  CHECK(shop.run("gfsim cache prune >/dev/null; ls cache/specialized | wc -l").out == "1\n");
  CHECK(shop.cache_status() == "hit");
}

}  // namespace gfsim::test
