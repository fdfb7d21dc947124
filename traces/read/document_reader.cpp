// The canonical pto-trace document, streamed whatever the order of its keys.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "support/error.h"
#include "traces/read/document_record.h"
#include "traces/read/id_history.h"
#include "traces/read/json_reader.h"
#include "traces/write/canonical_text.h"
#include "traces/write/content_hash.h"

namespace gfsim::pto {
namespace {

// Whether the document that has this ending is sure to state no hash, which is dear to work out in vain. If
// what follows a key closes just one object, then that key is the document's own.
bool ends_with_no_hash(std::string_view ending) {
  const std::size_t key = ending.rfind(R"("metadata")");
  if (key == ending.npos) return false;
  simdjson::dom::parser parser;
  return parser.parse('{' + std::string(ending.substr(key)))["metadata"]["content_hash"].error() ==
         simdjson::NO_SUCH_FIELD;
}

class DocumentReader final : public JsonReader {
 public:
  explicit DocumentReader(JsonCursor cursor) : JsonReader(std::move(cursor)) {}
  Format format() const override { return Format::canonical; }

 private:
  static constexpr std::string_view document_keys[] = {"schema", "version", "contract_epoch", "metadata",
                                                       "records"};

  bool find_record() override {
    if (lines_.empty()) open_document();
    if (next_item()) return true;
    while (cursor_.accept(',')) read_member();
    close_document();
    return false;
  }

  void open_document() {
    cursor_.expect('{', "'{'");
    while (read_member() != "records") {
      if (!cursor_.accept(',')) close_document();
    }
    if (lines_.contains("metadata") ? stated_hash_.has_value() : !ends_with_no_hash(cursor_.file().ending()))
      hash_.emplace();
    records_.want_canonical_text(hash_.has_value());
  }

  // Reads a key and its value, but of `records` only the opening bracket.
  std::string_view read_member() {
    if (!cursor_.skip_space() || !cursor_.buffered().starts_with('"')) cursor_.fail_expecting("a key");
    const std::string_view typed = as_text(read_value());
    const auto* const key = std::ranges::find(document_keys, typed);
    if (key == std::end(document_keys)) refuse_name("key", typed, {std::begin(document_keys), key});
    if (!lines_.emplace(*key, cursor_.line()).second) refuse_repeated_key(*key);
    cursor_.expect(':', "':'");
    if (*key == "records") {
      cursor_.expect('[', "the list of records");
      return *key;
    }
    try {
      *key == "metadata" ? read_metadata(read_value()) : read_identity(*key, as_text(read_value()));
    } catch (FieldError& error) {
      error.prepend(*key);
      fail_at(*key, error.message());
    }
    return *key;
  }

  void read_identity(std::string_view key, std::string_view text) {
    if (key == "schema" && text != "pto-trace")
      throw FieldError("expected 'pto-trace', not " + excerpt(text));
    if (key == "version") version_ = text;
    if (key == "contract_epoch") epoch_ = text;
    if (!version_ || !epoch_) return;
    const bool published = version_ == "0.1"
                               ? epoch_ == "0.1" || epoch_ == "0.2" || epoch_ == "0.4" || epoch_ == "0.5"
                               : version_ == "0.2" && epoch_ == "0.2";
    if (published) return;
    throw FieldError(
        fmt::format("version {} with contract_epoch {} is not known; the known pairs are 0.1 with 0.1, "
                    "0.2, 0.4 or 0.5, and 0.2 with 0.2",
                    excerpt(*version_), excerpt(*epoch_)));
  }

  void read_metadata(Json value) {
    enum : std::size_t { record_count, content_hash, address_spaces, first_text };
    static constexpr std::string_view keys[] = {"record_count", "content_hash", "address_spaces",
                                                "producer",     "pto_identity", "source_program",
                                                "data_layout"};
    const Fields fields(value, keys, nullptr);
    if (fields.has(record_count)) stated_count_ = fields.get(record_count, whole_up_to(max_exact_integer));
    if (fields.has(content_hash)) stated_hash_ = fields.get(content_hash, as_text);
    if (fields.has(address_spaces)) fields.get(address_spaces, [](Json list) { as_list(list); });
    for (std::size_t key = first_text; key < std::size(keys); ++key) {
      if (fields.has(key)) fields.get(key, as_text);
    }
  }

  void close_document() {
    cursor_.expect('}', "',' or the '}' that closes the document");
    expect_end();
    for (const std::string_view key : document_keys) {
      if (!lines_.contains(key)) throw FieldError(fmt::format("the document's '{}' is missing", key));
    }
    if (stated_count_ && *stated_count_ != records_read()) {
      fail_at("metadata", fmt::format("metadata.record_count: it says {}, but the document has {} records",
                                      *stated_count_, records_read()));
    }
    if (stated_hash_ && !hash_) throw Error(name() + " changed while it was being read");
    check_hash();
  }

  void check_hash() {
    if (!stated_hash_) return;
    if (const std::string hash = hash_->finish(); hash != *stated_hash_) {
      fail_at("metadata",
              fmt::format("metadata.content_hash: it says {}, but the records hash to {}; if they "
                          "were edited on purpose, update or remove it",
                          excerpt(*stated_hash_), hash));
    }
  }

  [[noreturn]] void fail_at(std::string_view key, const std::string& message) const {
    throw Error(name(), lines_.at(key), message);
  }

  bool is_hashed() const override { return hash_.has_value(); }
  DecodedRecord decode(Json value) override { return records_.decode(value); }

  void admit(const DecodedRecord& record, std::string_view text, std::uint64_t position) override {
    const std::uint64_t id = *record.sequence;
    const IdHistory::Place place{record.block, position};
    if (const auto latest = ids_.latest(); latest && id <= *latest) {
      throw FieldError(fmt::format("sequence_id must rise, but {} follows {}", id, *latest));
    }
    for (std::uint64_t& dependency : record.dependencies) dependency = distance_to(dependency, id, place);
    ids_.add(id, place);
    if (hash_) hash_->add(record.respelt.empty() ? text : record.respelt);
  }

  std::uint64_t distance_to(std::uint64_t producer, std::uint64_t consumer, IdHistory::Place place) const {
    const auto found = ids_.find(producer);
    if (found && found->block == place.block) return place.position - found->position;
    std::string problem = "which no earlier record has";
    if (producer >= consumer) problem = "a forward dependency: it must name an earlier record";
    if (found)
      problem = fmt::format("which is in block {}, not {}; cores are independent", found->block, place.block);
    if (ids_.forgotten(producer))
      problem = fmt::format("which is past the limit of {} records back", max_dependency_reach);
    throw FieldError(
        fmt::format("dependencies: sequence_id {} depends on {}, {}", consumer, producer, problem));
  }

  DocumentRecordDecoder records_{operations_, remarks_};
  IdHistory ids_;
  std::map<std::string_view, std::uint64_t> lines_;  // of the keys read so far
  std::optional<std::string> version_, epoch_, stated_hash_;
  std::optional<std::uint64_t> stated_count_;
  std::optional<ContentHash> hash_;
};

}  // namespace

std::unique_ptr<Reader> read_canonical_document(JsonCursor cursor) {
  return std::make_unique<DocumentReader>(std::move(cursor));
}

}  // namespace gfsim::pto
