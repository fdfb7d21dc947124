#include "backends/graph/file.h"

#include <fmt/format.h>

#include <set>

#include "backends/graph/nodes.h"
#include "sim/description_json.h"
#include "sim/freeze/resize.h"
#include "sim/graph_json.h"
#include "sim/outline.h"
#include "support/nearest.h"
#include "support/number.h"
#include "support/output.h"

namespace gfsim {
namespace {

// Cuts the file into its members first, since they may come in any order and the version decides the rest.
class GraphReader {
 public:
  explicit GraphReader(InputFile file) : json_(std::move(file)) {
    if (!json_.skip_space()) throw Error(json_.file().name() + " is empty");
    json_.expect('{', "the '{' that starts a graph file, such as `gfsim graph` prints");
    if (json_.accept('}')) return;
    do {
      take_member();
    } while (json_.accept(','));
    json_.expect('}', "',' or '}'");
  }

  Graph read() {
    using namespace graph_file;
    check_format();
    Graph graph{.name = single("name", as_name)};
    graph.layouts = list("layouts", max_graph_layouts, as_layout);
    graph.queues =
        list("queues", max_items, [&](pto::Json item) { return as_queue(item, graph.layouts.size()); });
    ByName<std::size_t> queues;
    for (const QueueNode& queue : graph.queues) {
      if (!queues.emplace(queue.name, queues.size()).second)
        refuse("two queues are called " + pto::excerpt(queue.name));
    }
    graph.blocks = list("blocks", max_graph_blocks, [&](pto::Json item) { return as_block(item, queues); });
    if (members_.contains("description")) {
      graph.description = single("description", [](pto::Json object) {
        try {
          return parse_description(simdjson::minify(object));
        } catch (const Error& error) {
          throw pto::FieldError(error.what());
        }
      });
    }
    if (members_.contains("ranges")) {
      single("ranges", [&](pto::Json object) {
        for_each_member(
            object, [&](const std::string& name, pto::Json range) { graph.ranges[name] = as_range(range); });
      });
    }
    if (!members_.contains("constants")) return graph;
    single("constants", [&](pto::Json object) {
      for_each_member(
          object, [&](const std::string& name, pto::Json value) { graph.constants[name] = as_word(value); });
    });
    return graph;
  }

  [[noreturn]] void refuse(const std::string& why) const {
    throw Error(json_.file().name() + ": " + printable(why));
  }

 private:
  static constexpr std::size_t max_items = 1U << 17, max_members = 64;

  struct Member {
    std::uint64_t line = 0;
    std::vector<JsonSlice> slices;
  };

  static bool is_list(std::string_view key) { return key == "layouts" || key == "queues" || key == "blocks"; }

  JsonSlice take() {
    JsonSlice slice = json_.take();
    bytes_ += slice.text.size();
    if (bytes_ > max_graph_file_bytes)
      refuse(fmt::format("it is larger than the limit of {} MiB", max_graph_file_bytes >> 20));
    return slice;
  }

  void take_member() {
    const std::string key = json_.decode(take(), "", graph_file::as_name);
    const auto [member, is_new] = members_.try_emplace(key, Member{json_.line()});
    if (!is_new) json_.fail("the key " + pto::excerpt(key) + " is repeated");
    if (members_.size() > max_members) refuse_other_file();
    std::vector<JsonSlice>& slices = member->second.slices;
    json_.expect(':', "':'");
    if (!is_list(key)) return slices.push_back(take());
    json_.expect('[', "the list of " + key);
    if (json_.accept(']')) return;
    do {
      if (slices.size() == max_items)
        json_.fail(fmt::format("{}: the list passes the limit of {} items", key, max_items));
      slices.push_back(take());
    } while (json_.accept(','));
    json_.expect(']', "',' or ']'");
  }

  [[noreturn]] void refuse_other_file() const {
    refuse(R"(it is no graph file, which has "format": "gfsim-graph"; `gfsim graph` prints one)");
  }

  void check_format() {
    if (!members_.contains("format") || single("format", graph_file::as_name) != "gfsim-graph")
      refuse_other_file();
    if (const Word version = single("format_version", graph_file::as_word);
        version < 1 || version > graph_format_version) {
      refuse(fmt::format("its format_version is {}, and this gfsim reads 1 to {}", version,
                         graph_format_version));
    }
    const std::vector<std::string_view> known{"format",  "format_version", "name",   "constants",  "ranges",
                                              "layouts", "queues",         "blocks", "description"};
    for (const auto& [key, member] : members_) {
      if (std::ranges::count(known, key) > 0) continue;
      throw Error(json_.file().name(), member.line,
                  fmt::format("unknown key {}{}", pto::excerpt(key), suggestion(key, known)));
    }
    if (json_.skip_space()) json_.fail_expecting("the end of the file");
  }

  const std::vector<JsonSlice>& slices_of(const std::string& key) const {
    const auto found = members_.find(key);
    if (found == members_.end() || found->second.slices.empty()) refuse("it has no '" + key + "'");
    return found->second.slices;
  }

  template <class Read>
  std::invoke_result_t<Read, pto::Json> single(const std::string& key, Read read) {
    return json_.decode(slices_of(key).front(), key, read);
  }

  template <class Read>
  std::vector<std::invoke_result_t<Read, pto::Json>> list(const std::string& key, std::size_t max_size,
                                                          Read read) {
    const std::vector<JsonSlice>& slices = slices_of(key);
    if (slices.size() > max_size)
      refuse(fmt::format("it has {} {}, and the limit is {}", slices.size(), key, max_size));
    std::vector<std::invoke_result_t<Read, pto::Json>> items;
    items.reserve(slices.size());
    for (const JsonSlice& slice : slices)
      items.push_back(json_.decode(slice, fmt::format("{}[{}]", key, items.size()), read));
    return items;
  }

  JsonSlicer json_;
  ByName<Member> members_;
  std::size_t bytes_ = 0;
};

// A misspelt constant would otherwise leave the right one at its default.
void refuse_unused_constants(const Graph& graph) {
  std::set<std::string, std::less<>> used;
  for (const BlockNode& block : graph.blocks) {
    for (const ParamSpec& param : block.spec->params) {
      if (param.kind == ParamKind::constant) used.insert(fmt::format("{}.{}", block.path, param.name));
      if (param.kind != ParamKind::expression) continue;
      for (const Expression::Node& node : BlockView(graph, block).expression(param.name).nodes) {
        if (node.op == Op::constant) used.insert(node.name);
      }
    }
  }
  for (const auto& [name, value] : graph.constants) {
    if (used.contains(name)) continue;
    const std::string mend =
        used.empty() ? "; it has none at all" : suggestion(name, {used.begin(), used.end()});
    throw Error(fmt::format("the graph uses no constant '{}'{}", name, mend));
  }
}

}  // namespace

void save_graph(const Graph& graph, const std::string& path) {
  OutputFile file(path);
  file.write(to_json(graph) + "\n");
  file.commit();
}

FrozenGraph load_graph(InputFile file) {
  GraphReader reader(std::move(file));
  Graph draft = reader.read();
  try {
    FrozenGraph graph = freeze_edited(std::move(draft));
    refuse_unused_constants(*graph);
    const Outline checked(*graph);
    return graph;
  } catch (const Error& error) {
    reader.refuse(error.what());
  }
}

}  // namespace gfsim
