// One column of a table, as spreadsheets save it.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "io/input.hpp"

namespace warpmatch::io {

struct TableRow {
  std::size_t line;
  std::string_view cell;  // Trimmed; it may be empty.
  std::string_view name;  // From the column `name` or `id`, if there is one.
  bool is_blank;
};

// Visits the rows under the header, but for the blank ones of a table with several columns.
// `column` is the heading; empty for the usual ones of patterns. `for_no_table` is advice for a file without it.
void read_table(std::string text, const Input& input, std::string_view column, std::string_view for_no_table,
                const std::function<void(const TableRow&)>& visit,
                const std::function<void(std::size_t line, std::string_view)>& warn);

}  // namespace warpmatch::io
