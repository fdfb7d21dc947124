#include "traces/write/writer.h"

#include <fmt/format.h>

#include "traces/names.h"
#include "traces/write/canonical_text.h"
#include "traces/write/content_hash.h"

namespace gfsim::pto {
namespace {

using namespace std::string_view_literals;

// Builds one record's text. Every item is followed by a comma, which `close` takes back.
class RecordText {
 public:
  template <class... Parts>
  void add(const Parts&... parts) {
    (add_part(parts), ...);
  }
  void close(char bracket) {
    if (text.back() == ',') text.pop_back();
    add(bracket, ',');
  }

  struct Hex {
    std::uint64_t value;
  };
  struct Quoted {
    std::string_view text;
  };

  void add_numbers(std::string_view key, std::span<const std::int64_t> numbers, bool even_if_empty = false) {
    if (numbers.empty() && !even_if_empty) return;
    add('"', key, R"(":[)"sv);
    for (const std::int64_t number : numbers) add(number, ',');
    close(']');
  }
  void add_number(std::string_view key, std::uint64_t number) { add('"', key, R"(":)"sv, number, ','); }
  // Nothing if it is absent.
  void add_name(std::string_view key, std::string_view name) {
    if (!name.empty()) add('"', key, R"(":")"sv, name, R"(",)"sv);
  }
  void add_layout(const Tile& tile) {
    if (!tile.layout.empty()) add(R"("layout":)"sv, Quoted{tile.layout}, ',');
  }

  // JSON Lines has the emitter's order of keys. A document's are sorted.
  void add_tile(const Tile& tile, Format format) {
    const std::string_view cache = tile.bypasses_cache ? "bypass" : "";
    add(R"({"address":")"sv, Hex{tile.address}, R"(",)"sv);
    if (format == Format::canonical) {
      add_name("cache", cache), add_name("dtype", spelling(tile.dtype)), add_layout(tile);
      add_numbers("physical", tile.physical), add_numbers("shape", tile.shape, true);
      add_numbers("strides", tile.strides), add_name("tile_type", spelling(tile.type));
    } else {
      add_name("tile_type", spelling(tile.type)), add_numbers("shape", tile.shape, true), add_layout(tile);
      add_name("dtype", spelling(tile.dtype)), add_numbers("strides", tile.strides);
      add_numbers("physical", tile.physical), add_name("cache", cache);
    }
    close('}');
  }
  void add_tiles(std::string_view key, std::span<const Tile* const> tiles, Format format) {
    add('"', key, R"(":[)"sv);
    for (const Tile* tile : tiles) add_tile(*tile, format);
    close(']');
  }

  void add_sync(const Sync& sync) {
    if (!sync.present()) return;
    add(R"("sync":{)"sv);
    if (sync.has_id) add_number("id", sync.id);
    add(R"("pipes":[")"sv, spelling(sync.first), sync.is_flag() ? R"(",")"sv : ""sv, spelling(sync.second),
        R"("],)"sv);
    add_name("scope", spelling(sync.scope));
    close('}');
  }
  void add_fifo(const Fifo* fifo) {
    if (fifo == nullptr) return;
    add(R"("fifo":{)"sv);
    add_name("direction", spelling(fifo->direction)), add_number("id", fifo->id),
        add_number("index", fifo->index);
    add_number("slots", fifo->slots), add_number("split", fifo->split);
    close('}');
  }
  void add_source(const Annotations* more) {
    if (more == nullptr || more->source_file.empty()) return;
    add(R"("source":{)"sv);
    if (more->source_column > 0) add_number("column", more->source_column);
    add(R"("file":)"sv, Quoted{more->source_file}, ',');
    if (more->source_line > 0) add_number("line", more->source_line);
    close('}');
  }

  void add_scalars(std::span<const Scalar> scalars) {
    add(R"("scalar_inputs":[)"sv);
    for (const Scalar& scalar : scalars) {
      add(R"({"dtype":)"sv, Quoted{scalar.dtype}, R"(,"value":)"sv, Quoted{scalar.value}, "},"sv);
    }
    close(']');
  }

  std::string text;

 private:
  void add_part(char c) { text += c; }
  void add_part(std::string_view part) { text += part; }
  void add_part(std::uint64_t number) { append_digits(text, number); }
  void add_part(std::int64_t number) { append_canonical(text, number); }
  void add_part(Hex number) { append_digits(text += "0x", number.value, 16); }
  void add_part(Quoted quoted) { append_canonical(text, quoted.text); }
};

class LinesWriter final : public Writer {
 public:
  explicit LinesWriter(TextSink& out) : out_(out) {}

  void write(const Record& record) override {
    const Operation& operation = *record.operation;
    line_.text.clear();
    line_.add(R"({"block_idx":)"sv, std::uint64_t{record.block}, R"(,"sequence_id":)"sv, record.sequence,
              R"(,"opcode":")"sv, name_of(operation.opcode), R"(",)"sv);
    line_.add_tiles("input_tiles", operation.inputs, Format::json_lines);
    line_.add_scalars(operation.scalars);
    line_.add_tiles("output_tiles", operation.outputs, Format::json_lines);
    if (operation.fault) line_.add(R"("fault":true,)"sv);
    if (record.program_line > 0) line_.add_number("line", record.program_line);
    line_.add_name("pipe", spelling(operation.pipe));
    line_.add_name("unit", spelling(operation.unit));
    if (!operation.scratch.empty()) line_.add_tiles("scratch", operation.scratch, Format::json_lines);
    line_.add_sync(operation.sync);
    line_.add_fifo(operation.fifo);
    line_.add_source(record.annotations);
    line_.close('}');
    line_.text.back() = '\n';
    out_.write(line_.text);
  }

 private:
  TextSink& out_;
  RecordText line_;
};

// Writes a record a line, in RFC 8785 form. The metadata comes last, so that nothing has to be held back.
class DocumentWriter final : public Writer {
 public:
  explicit DocumentWriter(TextSink& out) : out_(out) {
    out_.write(R"({"schema":"pto-trace","version":"0.1","contract_epoch":"0.1","records":[)");
  }

  void write(const Record& record) override {
    const bool keeps_id = record.sequence >= lowest_id_ && record.sequence <= max_exact_integer / 2;
    const std::uint64_t id = keeps_id ? record.sequence : lowest_id_;
    renumbered_ += !keeps_id;
    lowest_id_ = id + 1;
    line_.text.clear();
    add_attributes(record);
    line_.add(R"("dependencies":[],"opcode":")"sv, name_of(record.operation->opcode), R"(",)"sv);
    add_operands(*record.operation, record.block);
    line_.add_number("sequence_id", id);
    line_.add_source(record.annotations);
    line_.text.back() = '}';
    hash_.add(line_.text);
    out_.write(count_++ == 0 ? "\n" : ",\n");
    out_.write(line_.text);
  }

  void finish() override {
    out_.write(
        fmt::format("\n"
                    R"(],"metadata":{{"content_hash":"{}","data_layout":"davincioo-tile-address-v1",)"
                    R"("producer":"gfsim","record_count":{}}}}})"
                    "\n",
                    hash_.finish(), count_));
  }

  std::uint64_t renumbered() const override { return renumbered_; }

 private:
  void add_attributes(const Record& record) {
    const Operation& operation = *record.operation;
    line_.add(R"({"attributes":{"davincioo":{"block_idx":)"sv, std::uint64_t{record.block}, ',');
    if (operation.fault) line_.add(R"("fault":true,)"sv);
    line_.add_fifo(operation.fifo);
    line_.add_tiles("input_tiles", operation.inputs, Format::canonical);
    if (record.program_line > 0) line_.add_number("line", record.program_line);
    line_.add(R"("operand_roles":[)"sv);
    for (std::size_t i = 0; i < operation.inputs.size(); ++i) line_.add(R"("input_tile",)"sv);
    for (std::size_t i = 0; i < operation.scalars.size(); ++i) line_.add(R"("scalar_input",)"sv);
    for (std::size_t i = 0; i < operation.outputs.size(); ++i) line_.add(R"("output_tile",)"sv);
    line_.close(']');
    line_.add_tiles("output_tiles", operation.outputs, Format::canonical);
    line_.add_name("pipe", spelling(operation.pipe));
    line_.add_scalars(operation.scalars);
    if (!operation.scratch.empty()) line_.add_tiles("scratch", operation.scratch, Format::canonical);
    line_.add_sync(operation.sync);
    line_.add_name("unit", spelling(operation.unit));
    line_.close('}');
    line_.close('}');
  }

  void add_operands(const Operation& operation, std::uint64_t block) {
    const auto add_tile = [&](const Tile* tile) {
      line_.add(R"({"id":"block/)"sv, block, "/tile/"sv, RecordText::Hex{tile->address},
                R"(","kind":"tile"},)"sv);
    };
    line_.add(R"("operands":[)"sv);
    for (const Tile* tile : operation.inputs) add_tile(tile);
    for (const Scalar& scalar : operation.scalars) {
      line_.add(R"({"kind":"immediate","type":)"sv, RecordText::Quoted{scalar.dtype}, R"(,"value":)"sv,
                RecordText::Quoted{scalar.value}, "},"sv);
    }
    for (const Tile* tile : operation.outputs) add_tile(tile);
    line_.close(']');
  }

  TextSink& out_;
  RecordText line_;
  ContentHash hash_;
  std::uint64_t count_ = 0, lowest_id_ = 0, renumbered_ = 0;
};

}  // namespace

std::unique_ptr<Writer> make_writer(Format format, TextSink& out) {
  if (format == Format::canonical) return std::make_unique<DocumentWriter>(out);
  return std::make_unique<LinesWriter>(out);
}

}  // namespace gfsim::pto
