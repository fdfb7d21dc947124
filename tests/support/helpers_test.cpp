#include "support/nearest.h"
#include "support/resources.h"
#include "support/sha256.h"
#include "tests/harness/catch.h"

using namespace gfsim;

TEST_CASE("edit distance counts a swap once and ignores case") {
  CHECK(edit_distance("kitten", "sitting") == 3);
  CHECK(edit_distance("entires", "entries") == 1);
  CHECK(edit_distance("TLoad", "tload") == 0);
  CHECK(edit_distance("", "abc") == 3);
}

TEST_CASE("the nearest name is the first of the closest") {
  CHECK(nearest_name("widht", {"depth", "width", "widths"}) == "width");
  CHECK(nearest_name("bat", {"cat", "hat"}) == "cat");
  CHECK(nearest_name("bat", {}).empty());
}

TEST_CASE("SHA-256 gives the published digests, whole or in parts") {
  CHECK(sha256("") == "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  CHECK(Sha256().update("a").update("bc").finish() ==
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST_CASE("only a bare name can mean a shipped file") {
  CHECK(local_or_shipped("softmax.pto", "traces") == resource_dir() + "/traces/softmax.pto");
  CHECK(local_or_shipped("./softmax.pto", "traces") == "./softmax.pto");
  CHECK(local_or_shipped("absent.pto", "traces") == "absent.pto");
}

TEST_CASE("a name is suggested only if it is near") {
  const std::vector<std::string_view> keys = {"vec.count", "rob.entries", "vec_cost.base",
                                              "tma.bandwidth_bytes"};
  for (const char* far : {"clock.ghz", "rob.size", "vec_cost.gain", "x", ""})
    CHECK(nearest_name(far, keys).empty());
  CHECK(nearest_name("vec.cnt", keys) == "vec.count");
  CHECK(nearest_name("rob.entry", keys) == "rob.entries");
  CHECK(nearest_name("entries", keys) == "rob.entries");
  CHECK(nearest_name("reorder.entries", keys) == "rob.entries");
  CHECK(nearest_name("tma.bandwidth", keys) == "tma.bandwidth_bytes");
  CHECK(suggestion("widht", {"depth", "width"}) == "; did you mean 'width'?");
  CHECK(suggestion("size", {"depth", "width"}) == "; the choices are depth, width");
  CHECK(suggestion("size", std::vector<std::string_view>(20, "depth")).empty());
}
