// Compiles instructions, synchronization and the queues between cores.
#include <fmt/format.h>
#include <simdjson.h>

#include <charconv>

#include "support/parse.h"
#include "support/text.h"
#include "traces/assembly/compile/compiler.h"
#include "traces/names.h"

namespace gfsim::pto::assembly {
namespace {

struct InstructionSpec {
  std::string_view name;
  Opcode opcode;
  Form form;
  std::size_t data_inputs;
  std::string_view quoted_operands;
};

constexpr auto instruction_specs = [] {
  constexpr std::size_t all = max_inputs + 1;
  return std::to_array<InstructionSpec>({
#define PTO_INSTRUCTION(name, opcode, form, data_inputs, operands) \
  {"pto." name, Opcode::opcode, Form::form, data_inputs, operands},
#include "traces/assembly/compile/instructions.def"
#undef PTO_INSTRUCTION
  });
}();
static_assert(std::ranges::is_sorted(instruction_specs, {}, &InstructionSpec::name));

// The role of each operand of the quoted form. Empty if the operands do not fit the roles.
std::vector<std::string_view> quoted_roles(const Op& op, std::string_view order) {
  const std::vector<std::string_view> names = fields_of(order, ' ');
  std::vector<std::size_t> sizes;
  const Token* segments = op.attribute("operandSegmentSizes");
  if (segments == nullptr) segments = op.attribute("operand_segment_sizes");
  if (segments != nullptr) {
    const std::string_view text = segments->text, list = text.substr(text.find(':') + 1);
    for (const std::string_view size : fields_of(list.substr(0, list.find('>')), ',')) {
      if (!parse_number(trimmed(size), sizes.emplace_back()) || sizes.back() > op.operands.size()) return {};
    }
  } else {
    const auto required = static_cast<std::size_t>(
        std::ranges::count_if(names, [](auto name) { return !name.ends_with('?'); }));
    std::size_t spare = op.operands.size() - std::min(required, op.operands.size());
    for (const std::string_view name : names) {
      sizes.push_back(!name.ends_with('?') || spare > 0 ? 1 : 0);
      if (name.ends_with('?')) spare -= sizes.back();
    }
  }
  std::vector<std::string_view> roles;
  for (std::size_t i = 0; i < std::min(names.size(), sizes.size()); ++i)
    roles.insert(roles.end(), sizes[i], names[i]);
  if (roles.size() != op.operands.size()) roles.clear();
  return roles;
}

// MLIR writes a byte as `\XX`. A name that is not UTF-8 comes out empty.
std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* const digits = text.data() + at + 1;
    if (text[at] == '\\' && at + 2 < text.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      plain += static_cast<char>(byte);
      at += 2;
    } else {
      plain += text[text[at] == '\\' ? ++at : at];
    }
  }
  return simdjson::validate_utf8(plain) ? printable(plain) : "";
}

// `absent` if the word is neither a pipe nor a kind of work.
Pipe pipe_named(std::string_view word) {
  using enum Pipe;
  static constexpr auto kinds_of_work =
      std::to_array<std::pair<std::string_view, Pipe>>({{"TLOAD", mte2},
                                                        {"TSTORE_VEC", mte3},
                                                        {"TSTORE_ACC", fix},
                                                        {"TMOV_M2S", fix},
                                                        {"TMOV_V2M", fix},
                                                        {"TMOV_M2L", mte1},
                                                        {"TMOV_M2B", mte1},
                                                        {"TMATMUL", m},
                                                        {"TVEC", v},
                                                        {"TVECWAIT_EVENT", v},
                                                        {"TMOV_M2V", v}});
  for (const auto& [kind, pipe] : kinds_of_work) {
    if (kind == word) return pipe;
  }
  const auto* const found =
      word.starts_with("PIPE_") ? std::ranges::find(pipe_names, word.substr(5)) : pipe_names.end();
  return found == pipe_names.end() ? absent : static_cast<Pipe>(found - pipe_names.begin());
}

// The enumerations that `op` names. In the quoted form they are attributes, and the source must come first.
std::vector<std::string_view> enumerations_of(const Op& op) {
  std::vector<std::string_view> words;
  words.reserve(op.words.size() + op.attributes.size());
  for (const Token& word : op.words) words.push_back(word.content());
  for (const bool sources : {true, false}) {
    for (const Attribute& attribute : op.attributes) {
      if (attribute.key.starts_with("src") == sources) words.push_back(attribute.value.content());
    }
  }
  return words;
}

enum class SyncSort : std::uint8_t { flag, signal, token, barrier, fence, meeting };

struct SyncSpec {
  std::string_view name;
  Opcode opcode;
  SyncSort sort;
};

constexpr auto sync_specs = [] {
  using enum SyncSort;
  constexpr Opcode set = Opcode::RECORD_EVENT, wait = Opcode::WAIT_EVENT;
  return std::to_array<SyncSpec>({{"pto.set_flag", set, flag},
                                  {"pto.wait_flag", wait, flag},
                                  {"pto.set_flag_dyn", set, flag},
                                  {"pto.wait_flag_dyn", wait, flag},
                                  {"pto.record_event", set, flag},
                                  {"pto.wait_event", wait, flag},
                                  {"pto.sync.set", set, signal},
                                  {"pto.sync.wait", wait, signal},
                                  {"pto.set_cross_block", set, signal},
                                  {"pto.wait_cross_block", wait, signal},
                                  {"pto.set_intra_block", set, signal},
                                  {"pto.wait_intra_block", wait, signal},
                                  {"pto.rls_buf", set, token},
                                  {"pto.get_buf", wait, token},
                                  {"pto.rls_buf_dyn", set, token},
                                  {"pto.get_buf_dyn", wait, token},
                                  {"pto.barrier", Opcode::BARRIER, barrier},
                                  {"pto.barrier_sync", Opcode::BARRIER, barrier},
                                  {"pto.fence.barrier_all", Opcode::BARRIER, fence},
                                  {"pto.syncall", Opcode::BARRIER, meeting}});
}();

}  // namespace

Details& Compiler::add_details(Instruction& instruction, Opcode opcode) {
  const Op& op = *instruction.op;
  Details& details = program_.details.emplace_back();
  details.line = program_.source.line_of(op.place);
  details.opcode = opcode;
  if (const Origin& origin = op.origin; !origin.file.empty()) {
    const auto [file, is_new] = program_.origin_files.try_emplace(origin.file);
    if (is_new) file->second = unescaped(origin.file);
    if (!file->second.empty()) {
      details.annotations = &program_.annotations.emplace_back(Annotations{
          .source_file = file->second, .source_line = origin.line, .source_column = origin.column});
    }
  }
  instruction.details = &details;
  return details;
}

bool Compiler::compile_instruction(const Op& op) {
  const auto* const spec = std::ranges::lower_bound(instruction_specs, op.name, {}, &InstructionSpec::name);
  if (spec == instruction_specs.end() || spec->name != op.name) return false;
  const bool has_outs = spec->form == Form::ins_outs;
  std::vector<std::string_view> roles;
  if (op.is_quoted && has_outs) {
    roles = quoted_roles(op, spec->quoted_operands);
    if (roles.empty()) program_.fail(op, fmt::format("its operands must be: {}", spec->quoted_operands));
  }
  std::vector<Slot> operands, outputs;
  for (std::size_t i = 0; i < op.operands.size(); ++i) {
    const Operand& operand = op.operands[i];
    if (operand.token.kind != Token::Kind::value) continue;
    const bool is_output = has_outs && (op.is_quoted ? roles[i].starts_with("dst") : operand.tag == "outs");
    (is_output ? outputs : operands).push_back(slot_of(op, operand.token));
  }
  const std::size_t inputs = operands.size();
  const bool writes =
      spec->quoted_operands.find("dst") != std::string_view::npos || spec->opcode == Opcode::MSCATTER;
  if (writes && !op.is_quoted && (outputs.empty() || inputs == 0))
    program_.fail(op, "expected ins(...) and outs(...)");
  if (spec->opcode == Opcode::TSETVAL && !outputs.empty()) operands.insert(operands.begin(), outputs[0]);
  const std::size_t first_output = operands.size();
  operands.insert(operands.end(), outputs.begin(), outputs.end());
  if (operands.size() > max_inputs)
    program_.fail(op, fmt::format("an instruction may have at most {} operands", max_inputs));

  Instruction& instruction =
      emit_with_results(op, Code::tile_instruction, std::move(operands), op.results.empty() ? 0 : 1);
  if (!op.results.empty()) {
    const Type& type =
        result_type(op, spec->opcode == Opcode::TGETVAL ? Type::Kind::scalar : Type::Kind::other);
    if (type.kind == Type::Kind::scalar) instruction.dtype = type.dtype;
  }
  Details& details = add_details(instruction, spec->opcode);
  details.form = spec->form;
  details.first_output = first_output;
  details.data_inputs = spec->data_inputs;
  details.last_input_is_scratch = spec->opcode == Opcode::TMRGSORT &&
                                  (op.is_quoted ? std::ranges::count(roles, "tmp?") > 0
                                                : std::ranges::count(op.words, "no_tmp", &Token::text) == 0);
  details.last_output_is_scratch = op.name == "pto.tquant";
  details.bypasses_cache = op.attribute_text("cache") == "bypass";
  return true;
}

bool Compiler::compile_sync(const Op& op) {
  using enum SyncSort;
  const auto* const spec = std::ranges::find(sync_specs, op.name, &SyncSpec::name);
  if (spec == sync_specs.end()) return false;
  const SyncSort sort = spec->sort;
  if (std::ranges::count(op.operands, "outs", &Operand::tag) > 0)
    program_.fail(op, "it has no outs(...); is the name of an operation missing or misspelt?");
  std::vector<Pipe> pipes;
  std::vector<Slot> id;
  Sync sync{.has_id = sort == flag || sort == signal || sort == token};
  if (sync.has_id && !op.operands.empty()) id = {slot_of(op, op.operands[0].token)};
  for (const std::string_view word : enumerations_of(op)) {
    if (const Pipe pipe = pipe_named(word); pipe != Pipe::absent) pipes.push_back(pipe);
    if (sync.has_id && word.starts_with("EVENT_ID"))
      id = {slot_of(op, {word.substr(8), Token::Kind::number})};
  }
  if (sort == fence || sort == meeting) pipes = {Pipe::all};
  if (pipes.size() != (sort == flag ? 2 : 1) ||
      (sync.has_id && (id.empty() || std::ranges::count(pipes, Pipe::all) > 0))) {
    program_.fail(op, sort == flag
                          ? "expected two pipes and an event, such as [<PIPE_MTE2>, <PIPE_V>, <EVENT_ID0>]"
                      : sync.has_id ? "expected a pipe, such as <PIPE_V>, and a number"
                                    : "expected a pipe, such as <PIPE_V> or <PIPE_ALL>");
  }
  sync.first = pipes[0];
  if (sort == flag) sync.second = pipes[1];
  if (sort == token) sync.scope = Scope::buffer;
  if (sort == meeting) sync.scope = Scope::chip;
  if (sort == signal && spec->opcode == Opcode::RECORD_EVENT) {
    constexpr std::array by_mode{Scope::chip, Scope::vectors, Scope::group};
    sync.scope = by_mode[static_cast<std::size_t>(integer_attribute(op, "ffts_mode", 2, 0, 2))];
  }
  add_details(emit_with_results(op, Code::sync, std::move(id), 0), spec->opcode).sync = sync;
  return true;
}

// The operands are the global buffer, the tensor that describes a slot, and the consumer's buffer each way.
void Compiler::compile_queue_opening(const Op& op) {
  constexpr std::int64_t most_slots = 1 << 16;
  const std::int64_t directions = integer_attribute(op, "dir_mask", std::nullopt, 1, 3);
  const std::int64_t slots = integer_attribute(op, "slot_num", directions == 3 ? 4 : 8, 1, most_slots);
  const bool is_lowered = op.name.starts_with("pto.initialize");
  std::vector<Slot> operands(4, no_slot);
  if (is_lowered) {
    std::vector<Slot> buffers = all_operands(op);
    if (op.name == "pto.initialize_l2g2l_pipe" && !buffers.empty()) {
      operands[0] = operands[1] = buffers[0];
      buffers.erase(buffers.begin());
    }
    if (!buffers.empty()) operands = {operands[0], operands[1], buffers.front(), buffers.back()};
  } else {
    operands = {one_tagged(op, "gm_slot_buffer"), one_tagged(op, "gm_slot_tensor"),
                one_tagged(op, "c2v_consumer_buf"), one_tagged(op, "v2c_consumer_buf")};
    if (operands[0] == no_slot) operands[0] = operands[1];
  }
  Details& details = add_details(
      emit_with_results(op, Code::open_queue, std::move(operands), is_lowered ? 1 : 0), Opcode::TALLOC);
  details.names_queue = is_lowered;
  details.fifo.id = static_cast<std::uint32_t>(integer_attribute(op, "id", 0, 0, INT32_MAX));
  details.queue = {static_cast<std::uint64_t>(integer_attribute(op, "slot_size", std::nullopt, 1, INT32_MAX)),
                   static_cast<std::uint32_t>(slots),
                   static_cast<std::uint32_t>(integer_attribute(op, "local_slot_num", slots, 1, most_slots)),
                   static_cast<std::uint8_t>(directions)};
}

bool Compiler::compile_queue_op(const Op& op) {
  if (op.name == "pto.aic_initialize_pipe" || op.name == "pto.aiv_initialize_pipe" ||
      op.name == "pto.initialize_l2g2l_pipe" || op.name == "pto.initialize_l2l_pipe") {
    compile_queue_opening(op);
    return true;
  }
  struct Spec {
    std::string_view stem, c2v, v2c;
    Code code;
    Opcode opcode;
  };
  static constexpr auto specs =
      std::to_array<Spec>({{"pto.talloc", "_to_aiv", "_to_aic", Code::queue_allocate, Opcode::TALLOC},
                           {"pto.tpush", "_to_aiv", "_to_aic", Code::queue_push, Opcode::TPUSH},
                           {"pto.tpop", "_from_aic", "_from_aiv", Code::queue_pop, Opcode::TPOP},
                           {"pto.tfree", "_from_aic", "_from_aiv", Code::queue_free, Opcode::TFREE}});
  const auto* const spec =
      std::ranges::find_if(specs, [&](const Spec& one) { return op.name.starts_with(one.stem); });
  if (spec == specs.end()) return false;
  const std::string_view suffix = op.name.substr(spec->stem.size());
  if (!suffix.empty() && suffix != spec->c2v && suffix != spec->v2c) return false;

  const bool is_lowered = suffix.empty();
  const bool has_result =
      !is_lowered && (spec->code == Code::queue_allocate || spec->code == Code::queue_pop);
  const std::size_t least = std::size_t{is_lowered} + (has_result || spec->code == Code::queue_free ? 0 : 1);
  if (op.operands.size() < least) program_.fail(op, "it takes " + counted(least, "operand"));
  Instruction& instruction = emit_with_results(op, spec->code, all_operands(op), has_result ? 1 : 0);
  if (has_result) {
    const bool gives_view =
        spec->code == Code::queue_allocate || result_type(op, Type::Kind::other).kind == Type::Kind::view;
    instruction.type = &result_type(op, gives_view ? Type::Kind::view : Type::Kind::tile);
  }
  Details& details = add_details(instruction, spec->opcode);
  details.names_queue = is_lowered;
  details.fifo = {.id = static_cast<std::uint32_t>(integer_attribute(op, "id", 0, 0, INT32_MAX)),
                  .direction = suffix == spec->v2c ? Direction::v2c : Direction::c2v,
                  .split = static_cast<std::uint8_t>(integer_attribute(op, "split", 0, 0, 4))};
  return true;
}

}  // namespace gfsim::pto::assembly
