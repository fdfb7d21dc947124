// Costs from a spreadsheet's table.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>

#include "support/error.h"
#include "support/io/csv_reader.h"
#include "support/parse.h"
#include "support/text.h"
#include "sweep/ranking/costs.h"

namespace gfsim::sweep {
namespace {

constexpr std::size_t max_costs_bytes = std::size_t{1} << 20;

struct SheetRow {
  std::uint64_t line = 0;
  std::vector<std::string> cells;
};
using Sheet = std::vector<SheetRow>;

bool is_numeral(std::string_view cell) {
  return cell.find_first_not_of("0123456789.,+-eE ") == cell.npos &&
         cell.find_first_of("0123456789") != cell.npos;
}

bool is_term(std::string_view cell, const Config& config) {
  return config.find(trimmed(cell.substr(0, cell.find('*')))) != nullptr;
}

// With the separator under which most cells are keys or numbers, since a title row does not show it.
Sheet read_sheet(const std::string& path, const Config& config) {
  const std::string text = read_text(path, max_costs_bytes);
  Sheet best;
  std::ptrdiff_t most = -1;
  for (const char separator : {';', '\t', '|', ','}) {
    CsvReader reader(InputFile(text, path), separator);
    Sheet sheet;
    std::ptrdiff_t meaningful = 0;
    for (std::vector<std::string> cells; reader.next_of_any_width(cells);) {
      if (cells.front().starts_with('#')) continue;
      meaningful += std::ranges::count_if(
          cells, [&](const std::string& cell) { return is_numeral(cell) || is_term(cell, config); });
      sheet.push_back({reader.lines().number(), cells});
    }
    if (meaningful > most) best = std::move(sheet);
    most = std::max(most, meaningful);
  }
  return best;
}

struct CostColumns {
  std::size_t first_row = 0, key = 0, cost = 1;
  std::vector<std::string> header = {};  // empty if there is none
};

// The columns whose names are one of the words, or failing that, have one in them.
std::vector<std::size_t> columns_called(const std::vector<std::string>& header,
                                        const std::vector<std::string_view>& words) {
  std::vector<std::size_t> exact, partial;
  for (std::size_t column = 0; column < header.size(); ++column) {
    std::string name = header[column];
    for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    if (std::ranges::count(words, name) > 0) exact.push_back(column);
    if (std::ranges::any_of(words, [&](std::string_view word) { return name.find(word) != name.npos; }))
      partial.push_back(column);
  }
  return exact.empty() ? partial : exact;
}

std::vector<std::size_t> filled_columns(const SheetRow& row) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    if (!row.cells[column].empty()) columns.push_back(column);
  }
  return columns;
}

// The table starts at the first row that has a key, or that has a number and no header below it.
CostColumns find_columns(const Sheet& sheet, const std::string& path, const Config& config) {
  const auto has_term = [&](const SheetRow& row) {
    return std::ranges::any_of(row.cells, [&](const std::string& cell) {
      return is_term(cell.substr(0, cell.find_first_of(" =:")), config);
    });
  };
  const auto has_number = [](const SheetRow& row) { return std::ranges::any_of(row.cells, is_numeral); };
  const auto first_term = std::ranges::find_if(sheet, has_term);
  auto header = sheet.end();
  for (auto row = sheet.begin(); row != first_term; ++row) {
    if (filled_columns(*row).size() >= 2 && !has_number(*row)) header = row;
  }
  if (header == sheet.end()) {
    const auto first = std::find_if(sheet.begin(), first_term,
                                    [](const SheetRow& row) { return filled_columns(row).size() >= 2; });
    const std::size_t key = first == sheet.end() ? 0 : filled_columns(*first).front();
    return {static_cast<std::size_t>(first - sheet.begin()), key, key + 1};
  }
  std::vector<std::size_t> costs = columns_called(header->cells, {"cost"});
  std::vector<std::size_t> keys = columns_called(header->cells, {"key"});
  if (first_term != sheet.end()) {
    const auto term = std::ranges::find_if(first_term->cells,
                                           [&](const std::string& cell) { return is_term(cell, config); });
    if (keys.size() != 1 && term != first_term->cells.end())
      keys = {static_cast<std::size_t>(term - first_term->cells.begin())};
  }
  if (keys.empty()) keys = {filled_columns(*header).front()};
  if (costs.empty()) costs = filled_columns(*header);
  std::erase(costs, keys.front());
  for (const std::size_t column : columns_called(header->cells, {"count", "quantity", "number"})) {
    if (std::ranges::count(columns_called(header->cells, {"cost"}), column) == 0) std::erase(costs, column);
  }
  if (costs.size() != 1) {
    throw Error(path, header->line,
                printable(fmt::format("which of the columns {} has the costs? Call that one 'cost'",
                                      fmt::join(header->cells, ", "))));
  }
  return {static_cast<std::size_t>(header - sheet.begin()) + 1, keys.front(), costs.front(), header->cells};
}

// Reads 4,5 as 4.5, and refuses what could be a separator of thousands.
class CostReader {
 public:
  CostReader(std::span<const SheetRow> rows, std::size_t column) {
    for (const SheetRow& row : rows) {
      const std::string cell = column < row.cells.size() ? row.cells[column] : "";
      if (cell.find(',') != cell.npos && !could_group_thousands(cell, ',')) decimal_commas_ = true;
    }
  }

  double read(std::string cell) const {
    const bool has_comma = cell.find(',') != cell.npos;
    if (could_group_thousands(cell, decimal_commas_ ? '.' : ',') ||
        (has_comma && cell.find('.') != cell.npos)) {
      throw Error(
          fmt::format("the cost {} can be read in two ways; write it with no separator of thousands, and "
                      "with one kind of decimal mark throughout",
                      printable(cell)));
    }
    if (std::ranges::count(cell, ',') == 1) std::ranges::replace(cell, ',', '.');
    return parse_amount(cell, "a cost");
  }

 private:
  static bool could_group_thousands(std::string_view cell, char mark) {
    const std::size_t at = cell.find(mark);
    return at >= 1 && at <= 3 && cell.size() == at + 4 && cell.front() != '0';
  }

  bool decimal_commas_ = false;
};

void check_width(const SheetRow& row, const CostColumns& columns) {
  const std::vector<std::string>& cells = row.cells;
  if (cells.size() <= std::max(columns.key, columns.cost) || cells[columns.key].empty())
    throw Error("a row needs a key and its cost, in cells of their own");
  const std::size_t width = columns.header.empty() ? columns.cost + 1 : columns.header.size();
  if (cells.size() <= width) return;
  const bool split_number = is_numeral(cells[columns.cost + 1]);
  if (!split_number && filled_columns(row).back() < width) return;
  throw Error(fmt::format("this row has {} cells for {} columns; {}", cells.size(), width,
                          split_number
                              ? fmt::format("if {},{} has a decimal comma, write a point, and otherwise name "
                                            "the columns in a header with 'key' and 'cost'",
                                            printable(cells[columns.cost]), cells[columns.cost + 1])
                              : "name them all in a header with 'key' and 'cost'"));
}

}  // namespace

void Costs::load_csv(const std::string& path, const Config& config) {
  const Sheet sheet = read_sheet(path, config);
  const CostColumns columns = find_columns(sheet, path, config);
  const std::span<const SheetRow> rows = std::span(sheet).subspan(columns.first_row);
  const CostReader costs(rows, columns.cost);
  for (const SheetRow& row : rows) {
    try {
      check_width(row, columns);
      add(row.cells[columns.key], costs.read(row.cells[columns.cost]), config);
    } catch (const Error& error) {
      throw Error(path, row.line, error.what());
    }
  }
  if (columns.first_row > 1 || (columns.first_row == 1 && columns.header.empty())) {
    notes_.push_back(fmt::format(
        "{}: the lines above line {} are taken as a title", path,
        sheet[std::min(columns.first_row - (columns.header.empty() ? 0 : 1), sheet.size() - 1)].line));
  }
}

}  // namespace gfsim::sweep
