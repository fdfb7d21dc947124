#include "support/output.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "tests/harness/catch.h"
#include "tests/harness/files.h"

using namespace gfsim;
using test::has;

TEST_CASE("a file takes its new contents only at commit, and keeps its permissions") {
  const test::Scratch scratch;
  const std::string path = scratch.write("result", "old"), text(200000, 'n');
  REQUIRE(scratch.shell("chmod 640 result").status == 0);
  OutputFile file(path);
  file.write("<");
  file.write(text);
  file.write(">");
  file.flush();
  CHECK(scratch.read("result") == "old");
  file.commit();
  CHECK(scratch.read("result") == "<" + text + ">");
  CHECK(scratch.shell("stat -c %a result; ls -A").out == "640\nresult\n");
}

TEST_CASE("text comes out in order whether it ends before, at or after the end of a piece") {
  const test::Scratch scratch;
  constexpr std::size_t piece = output_piece_bytes;
  OutputFile file(scratch.path("result"));
  std::string all;
  char letter = 'a';
  for (const std::size_t size :
       {piece, piece - 1, std::size_t{1}, 2 * piece + 1, std::size_t{0}, 3 * piece}) {
    const std::string text(size, letter++);
    file.write(text);
    all += text;
  }
  file.commit();
  CHECK((scratch.read("result") == all));
}

TEST_CASE("an output that is never committed leaves nothing") {
  const test::Scratch scratch;
  OutputFile(scratch.path("result")).write(std::string(2 * output_piece_bytes, 'n'));
  CHECK(scratch.shell("ls -A").out.empty());
}

TEST_CASE("Ctrl-C or a kill while writing leaves the earlier file") {
  const int signal = GENERATE(SIGINT, SIGKILL);
  const test::Scratch scratch;
  const std::string path = scratch.write("result", "old");
  const pid_t child = fork();
  if (child == 0) {
    OutputFile file(path);
    file.write(std::string(200000, 'n'));
    std::signal(SIGINT, SIG_DFL);  // the test framework catches it
    std::raise(signal);
    _exit(0);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(WIFSIGNALED(status));
  CHECK(scratch.read("result") == "old");
}

TEST_CASE("when one output meets a full disk, none of the others appears") {
  const test::Scratch scratch;
  Outputs outputs({});
  outputs.open(scratch.write("first", "old"))->write("new");
  outputs.open("/dev/full")->write("new");
  CHECK_THROWS_WITH(outputs.commit(), has("cannot write /dev/full: No space left"));
  CHECK(scratch.read("first") == "old");
}

TEST_CASE("an output that is an input is refused under any name") {
  const test::Scratch scratch;
  Outputs outputs({scratch.write("input", "precious")});
  REQUIRE(scratch.shell("ln -s input soft && ln input hard && mkdir sub").status == 0);
  for (const char* name : {"input", "soft", "hard", "sub/../input"}) {
    CHECK_THROWS_WITH(outputs.open(scratch.path(name)), has("is an input"));
  }
}

TEST_CASE("an output path that cannot work fails when it is opened") {
  const test::Scratch scratch;
  Outputs outputs({});
  CHECK(outputs.open("") == nullptr);
  outputs.open(scratch.path("result"));
  CHECK_THROWS_WITH(outputs.open(scratch.path("./result")), has("two outputs"));
  CHECK_THROWS_WITH(outputs.open(scratch.path("absent/result")), has("No such file"));
  CHECK_THROWS_WITH(outputs.open(scratch.path()), has("Is a directory"));
}

TEST_CASE("writing through a symbolic link keeps the link") {
  const test::Scratch scratch;
  scratch.write("real", "old");
  REQUIRE(scratch.shell("ln -s real link").status == 0);
  OutputFile file(scratch.path("link"));
  file.write("new");
  file.commit();
  CHECK(scratch.shell("readlink link; cat real").out == "real\nnew");
}

TEST_CASE("a closed standard stream leaves the files clean") {
  const test::Scratch scratch;
  const std::string run = "gfsim run --trace softmax.pto --summary-out ";
  REQUIRE(scratch.shell(run + "clean").status == 0);
  CHECK(scratch.shell(run + "s " + GENERATE(">&-", "2>&-", "<&- >&- 2>&-")).status == 0);
  CHECK(scratch.read("s") == scratch.read("clean"));
  CHECK_THAT(scratch.shell(run + "- >&-").err, has("cannot write standard output"));
}

TEST_CASE("a descriptor is appended to, a link is followed, and an empty or shared path is refused") {
  const test::Scratch scratch;
  const std::string run = "gfsim run --trace softmax.pto --summary-out ";
  REQUIRE(scratch.shell("ln -s target link && " + run + "link && test -L link").status == 0);
  for (const char* name : {"/dev/fd/3", "/proc/self/fd/3"}) {
    scratch.write("log", "earlier\n");
    CHECK(scratch.shell(run + name + " 3>>log").status == 0);
    CHECK(scratch.read("log") == "earlier\n" + scratch.read("target"));
  }
  CHECK_THAT(scratch.shell(run + "''").err, has("the path is empty"));
  CHECK_THAT(scratch.shell("ln -s loop loop; " + run + "loop").err, has("symbolic links"));
  for (const char* both :
       {"- --timestamps-out -", "- --timestamps-out /dev/fd/1 | cat", "new --timestamps-out later"})
    CHECK_THAT(scratch.shell("ln -sf new later; " + run + both).err, has("named for two outputs"));
}
