#include "sweep/batch/shard_description.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "sim/model.h"
#include "support/error.h"
#include "support/parse.h"

namespace gfsim::sweep {
namespace {

using nlohmann::json;

constexpr std::string_view shard_format = "gfsim-shard-2", first_shard_format = "gfsim-shard-1";

// Its words are the format, the shard, the identity, the numbers of traces and of sampled points, the seed,
// and then set:KEY=VALUE or vary:KEY=VALUES.
json from_first_format(std::string_view text, const Model& model) {
  const std::vector<std::string_view> words = fields_of(text, ' ');
  if (words.size() < 6) throw Error("the description of the sweep is cut short");
  const Caveat older{"older_release", 1,
                     "release 0.1.0 simulated these rows, and some of its defaults differ from those shown; "
                     "CHANGELOG.md says how"};
  json described{{"shard", words[1]},
                 {"identity", words[2]},
                 {"traces", json::parse(words[3])},
                 {"sample", json::parse(words[4])},
                 {"seed", json::parse(words[5])},
                 {"model", model.name},
                 {"set", json::array()},
                 {"vary", json::array()},
                 {"caveats", json::array({json::array({0, older.name, older.count, older.text})})}};
  for (const std::string_view word : std::span(words).subspan(6))
    described[word.starts_with("set:") ? "set" : "vary"].push_back(word.substr(word.find(':') + 1));
  return described;
}

json keys_as_json(const Config& config) {
  json keys = json::array();
  for (const auto& [key, text, spec] : config.settings()) {
    keys.push_back(json::array({key, spec->type, config[key], spec->min, spec->max, spec->choices, spec->help,
                                spec->decimals, spec->type == KeySpec::Type::text ? text : ""}));
  }
  return keys;
}

// It has costs and a config, but cannot be run.
ModelPtr model_of_keys(const std::string& name, const json& keys) {
  Model model{.name = name};
  for (const json& key : keys) {
    model.keys.push_back(
        {key.at(0), key.at(1), key.at(2), key.at(3), key.at(4), key.at(5), key.at(6), key.at(7), key.at(8)});
    const KeySpec& spec = model.keys.back();
    const bool has_choices = spec.type != KeySpec::Type::number && spec.type != KeySpec::Type::text;
    if (spec.decimals > 18 || (has_choices && std::max(spec.max, spec.initial) >= spec.choices.size()))
      throw Error("the description of the sweep is damaged");
  }
  return std::make_shared<const Model>(std::move(model));
}

ModelPtr described_model(const json& described, std::span<const ModelPtr> models) {
  const std::string name = described.at("model");
  const json keys = described.value("keys", json::array());
  for (const ModelPtr& model : models) {
    const auto has = [config = Config(model)](const json& key) {
      return config.find(key.at(0).get<std::string>()) != nullptr;
    };
    if (model->name == name && std::ranges::all_of(keys, has)) return model;
  }
  return model_of_keys(name, keys);
}

}  // namespace

std::string describe_shard(const Results& results, Shard shard, const std::string& identity) {
  const Study& study = results.study;
  json described{{"shard", shard.text()},
                 {"identity", identity},
                 {"traces", study.traces.size()},
                 {"sample", study.space.sample().points},
                 {"seed", study.space.sample().seed},
                 {"model", study.base.model().name},
                 {"set", given_assignments(study.base)},
                 {"vary", json::array()},
                 {"caveats", json::array()}};
  described["keys"] = keys_as_json(study.base);
  for (const Axis& axis : study.space.axes()) described["vary"].push_back(axis.text());
  for (const auto& [about, caveat] : results.caveats)
    described["caveats"].push_back(json::array({about.first, caveat.name, caveat.count, caveat.text}));
  return fmt::format("{} {}", shard_format, described.dump(-1, ' ', false, json::error_handler_t::replace));
}

ShardDescription ShardDescription::parse(const std::string& text, std::span<const ModelPtr> models) try {
  const std::string_view format = std::string_view(text).substr(0, text.find(' '));
  const bool is_first = format == first_shard_format;
  if (!is_first && format != shard_format)
    throw Error(fmt::format("this does not describe a sweep in the format {}", shard_format));
  const json described =
      is_first ? from_first_format(text, *models.front()) : json::parse(text.substr(format.size()));
  ShardDescription found{Shard::parse(described.at("shard").get<std::string>()),
                         described.at("identity"),
                         Config(described_model(described, models)),
                         described.at("traces"),
                         {described.at("sample"), described.at("seed")}};
  if (found.traces > max_traces) throw Error("the description of the sweep is damaged");
  for (const json& assignment : described.at("set")) found.base.set(assignment.get<std::string>());
  for (const json& assignment : described.at("vary")) {
    found.axes.emplace_back(assignment.get<std::string>(), found.base);
    if (is_first) found.axes.back().restore_former_names();
  }
  for (const json& caveat : described.at("caveats"))
    found.caveats.add(caveat.at(0), {caveat.at(1), caveat.at(2), caveat.at(3)});
  return found;
} catch (const json::exception&) {
  throw Error("the description of the sweep is damaged");
}

std::vector<std::string> given_assignments(const Config& config) {
  std::vector<std::string> assignments;
  for (const Setting& setting : config.settings()) {
    if (config.given(setting.key)) assignments.push_back(setting.key + "=" + setting.text);
  }
  return assignments;
}

}  // namespace gfsim::sweep
