#include "support/error.h"
#include "tests/oracle/observed.h"
#include "tests/traces/trace_text.h"

namespace gfsim::test {
namespace {

const std::string clean_csv =
    "block,sequence,opcode,engine,lane,alloc,rename,dispatch,issue,start,complete,retire\n"
    "3,7,TEXP,vec,1,10,11,12,13,14,26,28\n"
    "3,8,TLOAD,tma,0,20,21,22,23,24,150,152\n";

const std::string dump_rows =
    "retire_index=0 opcode=TEXP engine=VEC block_idx=3 sequence_id=7 engine_id=1 alloc_cycle=10 "
    "rename_cycle=11 "
    "dispatch_cycle=12 issue_cycle=13 engine_pop_cycle=14 engine_complete_cycle=26 retire_cycle=28 "
    "in0_tag=5\n"
    "retire_index=1 opcode=TLOAD engine=TMA block_idx=3 sequence_id=8 engine_id=0 alloc_cycle=20 "
    "rename_cycle=21 "
    "dispatch_cycle=22 issue_cycle=23 engine_pop_cycle=24 engine_complete_cycle=150 retire_cycle=152\n";
const std::string clean_dump = dump_rows + "trace: \"t\"\nrecords: 2\nsimulated_cycles: 153\n";

const ObservedRun& two_records() {
  static const ObservedRun run(default_davinci(), loaded(pto::generate_trace({.records = 2})));
  return run;
}

oracle::Observations from_csv(const std::string& text) {
  return oracle::read_timestamps_csv(InputFile(text, "t.csv"), two_records().subject, two_records().ours);
}

oracle::Observations from_dump(const std::string& text) {
  return oracle::read_dump(InputFile(text, "t.txt"), two_records().subject);
}

bool has_the_two_rows(const oracle::Observations& seen) {
  return seen.rows ==
         std::vector<oracle::Observation>{{{10, 11, 12, 13, 14, 26, 28}, 7, 3, 1, 1, pto::Opcode::TEXP},
                                          {{20, 21, 22, 23, 24, 150, 152}, 8, 3, 3, 0, pto::Opcode::TLOAD}};
}

}  // namespace

TEST_CASE("a CSV reads the same however it was saved") {
  for (const std::string& text :
       {clean_csv, "\xEF\xBB\xBF" + swapped(clean_csv, "\n", "\r\n"), swapped(clean_csv, "\n", "\r"),
        clean_csv.substr(0, clean_csv.size() - 1), swapped(clean_csv, ",", ";"),
        swapped(clean_csv, ",", "\t"), swapped(clean_csv, ",", " , "),
        swapped(clean_csv, "\n", "\n\n") + ",,,\n", swapped(clean_csv, "52\n", "52.0\n"),
        "\"" + swapped(swapped(clean_csv, ",", "\",\""), "\n", "\"\n\"") + "\"",
        swapped(clean_csv, "\n", ",\"a, \"\"b\"\"\nc\"\n"),
        std::string("Retire,complete,engine_pop_cycle,issue,dispatch,rename,alloc,,LANE,engine,opcode,"
                    "sequence_id,block\n"
                    "28,26,14,13,12,11,10,0,1,VEC,texp,7,3\n152,150,24,23,22,21,20,1,0,TMA,TLOAD,8,3\n")}) {
    CAPTURE(text);
    CHECK(has_the_two_rows(from_csv(text)));
  }
}

TEST_CASE("a CSV needs only the sequence and the stages") {
  const oracle::Observations seen =
      from_csv("sequence,alloc,rename,dispatch,issue,start,complete,retire\n5,0,0,0,0,0,1,3\n");
  CHECK_FALSE((seen.has_opcodes || seen.has_engines || seen.has_lanes));
  CHECK(seen.rows.at(0).block == 0);
}

TEST_CASE("a bad CSV is refused with its line and field") {
  CHECK_THROWS_WITH(from_csv(swapped(clean_csv, "issue", "isue")),
                    has("t.csv:1:") && has("'issue'") && has("'isue'"));
  CHECK_THROWS_WITH(from_csv(swapped(clean_csv, "lane", "start")), has("two columns give 'start'"));
  CHECK_THROWS_WITH(from_csv(swapped(clean_csv, "TEXP", "TEXPP")), has("t.csv:2: opcode:") && has("'TEXP'"));
  for (const char* number : {"", "-23", "23.5", "2 3", "0x17", "99999999999999999999"})
    CHECK_THROWS_WITH(from_csv(swapped(clean_csv, "23", number)), has("t.csv:3: issue:"));
  CHECK_THROWS_WITH(from_csv(swapped(clean_csv, "TEXP,", "")), has("t.csv:2:") && has("11 fields"));
  CHECK_THROWS_WITH(from_csv(swapped(clean_csv, "TEXP", "\"TEXP")), has("inside quotes"));
  CHECK_THROWS_WITH(from_csv(clean_csv + std::string(2 << 20, '1')), has("t.csv:4:") && has("1 MiB"));
  CHECK_THROWS_WITH(from_csv(""), has("empty"));
  CHECK_THROWS_WITH(from_csv(clean_dump), has("--reference"));
}

TEST_CASE("a CSV cut within its last row is an error") {
  for (std::size_t size = clean_csv.rfind("3,8") + 1; size < clean_csv.size() - 1; ++size)
    CHECK_THROWS_WITH(from_csv(clean_csv.substr(0, size)), has("t.csv:3:") && has("cut short"));
}

TEST_CASE("a dump reads the same however it was saved") {
  for (const std::string& text : {clean_dump, "\xEF\xBB\xBF" + swapped(clean_dump, "\n", "\r\n"), dump_rows,
                                  "+ gfsim simulate\n\n" + swapped(clean_dump, " ", " \t") + "done"}) {
    CAPTURE(text);
    CHECK(has_the_two_rows(from_dump(text)));
  }
  CHECK(from_dump(clean_dump).stated_cycles == 153U);
}

TEST_CASE("a dump cut at any byte is an error, unless all of its timestamps are there") {
  for (std::size_t size = 0; size < clean_dump.size(); ++size) {
    CAPTURE(size);
    try {
      const oracle::Observations seen = from_dump(clean_dump.substr(0, size));
      CHECK(has_the_two_rows(seen));
      CHECK(seen.stated_cycles.value_or(153) == 153);
    } catch (const Error& error) {
      CHECK_THAT(error.what(), has("t.txt"));
    }
  }
}

TEST_CASE("a bad dump is refused with its cause") {
  CHECK_THROWS_WITH(from_dump(swapped(clean_dump, "issue_cycle=23", "")),
                    has("t.txt:2: issue_cycle: missing"));
  CHECK_THROWS_WITH(from_dump(swapped(clean_dump, "=23", "=x")), has("t.txt:2: issue_cycle:"));
  CHECK_THROWS_WITH(from_dump(clean_dump + clean_dump), has("more than one run"));
  CHECK_THROWS_WITH(from_dump("records: 2\nsimulated_cycles: 153\n"),
                    has("Run the reference with --dump-cycles"));
  CHECK_THROWS_WITH(from_dump(clean_csv), has("--expected"));
}

}  // namespace gfsim::test
