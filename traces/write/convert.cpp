#include "traces/write/convert.h"

#include <fmt/format.h>

#include "support/error.h"
#include "traces/write/writer.h"

namespace gfsim::pto {

Conversion convert_trace(Reader& reader, Format format, TextSink& out, bool lossy) {
  const auto writer = make_writer(format, out);
  std::uint64_t records = 0, timed = 0;
  for (Batch batch; reader.next(batch); records += batch.records.size()) {
    for (const Record& record : batch.records) {
      if (const Annotations* const more = record.annotations) {
        timed += !more->dependencies.empty() || more->issue_time > 0;
      }
      if (timed > 0 && !lossy) {
        throw Error(
            reader.name(), record.line,
            fmt::format("sequence_id {} has dependencies or an issue_time, which converting would drop, "
                        "and the timing could change; run the document as it is, or pass --lossy",
                        record.sequence));
      }
      writer->write(record);
    }
  }
  writer->finish();

  Conversion conversion{records, reader.notes()};
  const auto mention = [&](std::uint64_t count, std::string_view what) {
    if (count > 0) conversion.notes.push_back(fmt::format("{} of the records {}", count, what));
  };
  mention(timed, "lost their dependencies or issue_time, so the timing may differ");

  mention(writer->renumbered(), "got a new sequence_id, because a document's ids must rise");
  if (reader.format() == Format::canonical) {
    conversion.notes.emplace_back(
        "the metadata is not carried over, and operands are taken from attributes.davincioo");
  }
  return conversion;
}

}  // namespace gfsim::pto
