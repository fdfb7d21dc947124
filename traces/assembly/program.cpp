// Plans a run: which functions are launched, on which cores and with which arguments.
#include "traces/assembly/program.h"

#include <fmt/format.h>

#include <set>

#include "support/error.h"
#include "support/nearest.h"
#include "support/parse.h"
#include "traces/assembly/compile/compiler.h"
#include "traces/assembly/compile/placement.h"
#include "traces/names.h"

namespace gfsim::pto::assembly {
namespace {

Word number_given(const std::string& text, const std::string& option) {
  const std::optional<Word> number = parse_literal(text);
  if (!number) throw Error(fmt::format("{} needs a number, not {}", option, in_quotes(text)));
  return *number;
}

// Whether an integer is within the signed or the unsigned range of `dtype`.
bool fits_in(const Word& integer, DType dtype) {
  const unsigned width = width_of(dtype);
  return width == 64 ||
         (integer.dtype == DType::int64 && (integer.bits >> width == 0 || integer.bits >> (width - 1) == -1));
}

class Planner {
 public:
  Planner(Program& program, const Launch& launch)
      : program_(program), launch_(launch), functions_(program), compiler_(program, functions_) {}

  void run() {
    program_.target = launch_.arch.value_or(functions_.target());
    program_.blocks = launch_.blocks.value_or(1);
    if (program_.blocks == 0 || program_.blocks > max_blocks)
      throw Error(fmt::format("a launch has from 1 to {} blocks, not {}", max_blocks, program_.blocks));
    if (launch_.fill) program_.fill = number_given(*launch_.fill, "--fill");
    for (const auto& [name, texts] : launch_.data) {
      const std::string option = "--data " + name;
      if (texts.empty()) throw Error(option + " lacks a value");
      for (const std::string& text : texts) program_.data[name].push_back(number_given(text, option));
    }
    const std::vector<std::size_t> entries = functions_.entries(launch_.functions);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      std::vector roots{entries[i]};
      if (i + 1 < entries.size() && form_a_pair(entries[i], entries[i + 1])) roots.push_back(entries[++i]);
      program_.kernels.push_back(plan_kernel(roots));
    }
    for (const auto& [name, value] : launch_.args)
      require_name(name, "--arg", "scalar argument", scalars_, pointers_);
    for (const auto& [name, values] : launch_.data)
      require_name(name, "--data", "pointer argument", pointers_, scalars_);
  }

 private:
  using Names = std::set<std::string_view>;

  void require_name(const std::string& name, std::string_view option, std::string_view what,
                    const Names& known, const Names& others) const {
    if (known.contains(name)) return;
    const std::string advice =
        others.contains(name) ? fmt::format("; that one goes with {}", option == "--arg" ? "--data" : "--arg")
                              : suggestion(name, {known.begin(), known.end()});
    throw Error(
        fmt::format("{}: {} has no {} {}{}", option, program_.source.name(), what, in_quotes(name), advice));
  }

  bool form_a_pair(std::size_t first, std::size_t second) const {
    const CoreKind one = functions_[first].kind, other = functions_[second].kind;
    return one != CoreKind::none && other != CoreKind::none && one != other &&
           functions_.mentions_from({first}).queue && functions_.mentions_from({second}).queue;
  }

  Kernel plan_kernel(const std::vector<std::size_t>& roots) {
    const std::vector<std::size_t> reached = functions_.reached_from(roots);
    Kernel kernel = compiler_.compile(reached);
    need_bits_.clear();
    for (const std::size_t root : roots) {
      Entry entry{static_cast<std::uint32_t>(std::ranges::lower_bound(reached, root) - reached.begin()), {}};
      const Op& function = *functions_[root].op;
      for (const Parameter& parameter : function.regions[0].parameters)
        entry.arguments.push_back(plan_argument(kernel, function, parameter, entry.arguments.size()));
      kernel.entries.push_back(std::move(entry));
    }
    plan_cores(kernel, functions_.mentions_from(roots));
    place_tiles(program_, kernel);
    return kernel;
  }

  void plan_cores(Kernel& kernel, const Mentions& mentions) const {
    kernel.has_both_kinds = mentions.cube && mentions.vector;
    if (mentions.subblock || (kernel.has_both_kinds && (program_.target != Target::a5 || mentions.split)))
      kernel.subblocks = 2;
    const auto add = [&](Unit unit, CoreKind kind) {
      for (std::uint32_t entry = 0; entry < kernel.entries.size(); ++entry) {
        const CoreKind confined_to = kernel.functions[kernel.entries[entry].function].kind;
        if (confined_to == kind || confined_to == CoreKind::none) kernel.cores.push_back({unit, entry});
      }
    };
    if (mentions.cube) add(Unit::cube, CoreKind::cube);
    if (mentions.vector) add(Unit::vector0, CoreKind::vector);
    if (mentions.vector && kernel.subblocks == 2) add(Unit::vector1, CoreKind::vector);
    if (kernel.cores.empty()) kernel.cores.push_back({});
  }

  Argument plan_argument(Kernel& kernel, const Op& function, const Parameter& parameter,
                         std::size_t position) {
    using Kind = Word::Kind;
    const Type& type = program_.type_of(parameter.type, function);
    const std::string_view name = parameter.name.text.substr(1);
    const std::uint64_t address = std::uint64_t{position + 1} << argument_shift;
    Argument argument;
    argument.word.dtype = type.dtype;
    if (type.kind == Type::Kind::scalar) {
      // What the user gives wins, so that one block of many can be run alone.
      if (!launch_.args.contains(std::string(name)))
        argument.source = launch_value_named(parameter.name.text);
      if (argument.source == Code::constant) argument.word = scalar_argument(kernel, name, type.dtype);
      kernel.depends_on_block |= argument.source == Code::block_index;
    } else if (type.kind == Type::Kind::tile || type.kind == Type::Kind::multi_tile) {
      argument.word.kind = type.kind == Type::Kind::tile ? Kind::tile : Kind::multi_tile;
      make_tile(argument.handle, type, 0);
    } else if (type.kind == Type::Kind::pointer || type.kind == Type::Kind::view) {
      argument.word = {static_cast<std::int64_t>(address), Kind::pointer, type.dtype};
      if (type.kind == Type::Kind::view) plan_view(kernel, function, name, type, argument);
      pointers_.insert(name);
      if (const auto data = program_.data.find(name); data != program_.data.end())
        argument.data = &data->second;
      if (kernel.loads_scalars)
        argument.need = need(kernel, fmt::format("--data {}=V,V,... (or --fill V)", name));
    }
    return argument;
  }

  Word scalar_argument(Kernel& kernel, std::string_view name, DType dtype) {
    scalars_.insert(name);
    const std::string option = fmt::format("--arg {}", name);
    const auto given = launch_.args.find(std::string(name));
    if (given == launch_.args.end()) {
      const std::int64_t bit = need(kernel, option + "=VALUE");
      kernel.missing_arguments |= bit;
      return {bit, Word::Kind::unknown, dtype};
    }
    const Word number = number_given(given->second, option);
    const std::optional<Word> value = parse_constant(given->second, dtype);
    if (!value || (!is_real(dtype) && !fits_in(number, dtype)))
      throw Error(fmt::format("{} is of type {}, which cannot hold {}", option, spelling(dtype),
                              in_quotes(given->second)));
    return *value;
  }

  // A view whose type leaves extents open takes its shape from `--arg NAME=16x128`.
  void plan_view(Kernel& kernel, const Op& function, std::string_view name, const Type& type,
                 Argument& argument) {
    std::vector<std::int64_t> extents = type.extents;
    if (std::ranges::count(extents, dynamic) > 0) {
      scalars_.insert(name);
      const auto given = launch_.args.find(std::string(name));
      if (given == launch_.args.end()) {
        const auto address = static_cast<std::uint64_t>(argument.word.bits);
        argument.word = {need(kernel, fmt::format("--arg {}=SHAPE (such as 16x128)", name)),
                         Word::Kind::unknown_shape, type.dtype};
        argument.handle = dense_view(type, {}, address);
        return;
      }
      const std::vector<std::string_view> texts = fields_of(given->second, 'x');
      for (std::size_t d = 0; d < extents.size(); ++d) {
        if (texts.size() != extents.size() || !parse_number(texts[d], extents[d]) ||
            (type.extents[d] != dynamic && type.extents[d] != extents[d])) {
          throw Error(
              fmt::format("--arg {} needs a shape that fits its type, with x between the extents", name));
        }
      }
    }
    argument.word.kind = Word::Kind::view;
    argument.handle = dense_view(type, extents, static_cast<std::uint64_t>(argument.word.bits));
    if (const char* const fault = fault_of_view(argument.handle))
      program_.fail(function, in_quotes(name) + ": " + fault);
  }

  // The bit that stands for an option that nobody gave.
  std::int64_t need(Kernel& kernel, const std::string& option) {
    const auto [found, is_new] =
        need_bits_.try_emplace(option, std::min<std::size_t>(kernel.needs.size(), 63));
    if (is_new) kernel.needs.push_back(option);
    return std::int64_t{1} << found->second;
  }

  Program& program_;
  const Launch& launch_;
  Functions functions_;
  Compiler compiler_;
  Names scalars_, pointers_;
  std::map<std::string, std::size_t> need_bits_;
};

}  // namespace

Program::Program(std::string text, std::string name, const Launch& launch)
    : source(std::move(text), std::move(name)), syntax(parse(source)) {
  Planner(*this, launch).run();
}

const Type& Program::type_of(const Token& token, const Op& op) {
  if (const auto found = types.find(token.text); found != types.end()) return found->second;
  try {
    return types[token.text] = parse_type(token.text, syntax.aliases);
  } catch (const Error& error) {
    source.fail(token.text, op.name, error.what());
  }
}

}  // namespace gfsim::pto::assembly
