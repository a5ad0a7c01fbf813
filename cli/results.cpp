#include "results.hpp"

#include <array>
#include <string>
#include <utility>

#include "sam_file.hpp"

namespace warpmatch::cli {
namespace {

void print_table(const FindRequest& request, const PatternList& patterns, std::span<const std::uint64_t> counts) {
  constexpr std::size_t kBlock = std::size_t{1} << 16;
  const std::size_t costs = request.search.max_errors + 1;
  std::string text;
  if (request.header) {
    text = "pattern";
    for (std::size_t cost = 0; cost < costs; ++cost) text += "\tcost" + std::to_string(cost);
    text += '\n';
  }
  for (std::size_t pattern = 0; pattern < patterns.size(); ++pattern) {
    text += escape(patterns.name(pattern));
    for (std::size_t cost = 0; cost < costs; ++cost) (text += '\t') += std::to_string(counts[(pattern * costs) + cost]);
    text += '\n';
    if (text.size() > kBlock) print(std::exchange(text, {}));
  }
  print(text);
}

// The file, record and match, in grep's colours. No field holds a tab or a line end.
std::string coloured_tsv(std::string_view rows) {
  const GrepColours colours;
  const std::array<std::string_view, 9> by_field{colours.path, colours.line_number, "", "", "", "",
                                                 "",           colours.match,       ""};
  std::string text;
  for (std::size_t field = 0; !rows.empty(); field = (field + 1) % by_field.size()) {
    const std::size_t end = rows.find_first_of("\t\n");
    text.append(painted(rows.substr(0, end), by_field[field])) += rows[end];
    rows.remove_prefix(end + 1);
  }
  return text;
}

void print_rows(const FindRequest& request, const Searcher& searcher, const Files& files, Observer observer) {
  std::optional<SamFile> sam;
  if (request.header && request.format == RowFormat::sam) {
    observer.record = [&file = sam.emplace()](std::string_view name, std::uint64_t length) {
      file.add_record(name, length);
    };
  } else if (request.header) {
    print(row_header(request.format));
  }
  const bool is_coloured = request.format == RowFormat::tsv && shows_colour(request.colour);
  const auto sink = [&](std::string_view rows) {
    sam ? sam->add_rows(rows) : is_coloured ? print(coloured_tsv(rows)) : print(rows);
    return true;
  };
  searcher.write_rows(files, request.format, sink, observer);
  if (sam) sam->finish();
}

}  // namespace

void print_results(const FindRequest& request, const Searcher& searcher, const Files& files, Observer observer) {
  if (request.wanted == Wanted::count) return print(std::to_string(searcher.count(files, observer)) + "\n");
  if (request.wanted == Wanted::rows) return print_rows(request, searcher, files, std::move(observer));
  print_table(request, searcher.patterns(), searcher.count_by_pattern(files, observer));
}

}  // namespace warpmatch::cli
