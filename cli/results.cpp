#include "results.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "terminal.hpp"

namespace warpmatch::cli {

Results::Results(const FindRequest& request, const Searcher& searcher) : request_(request), searcher_(searcher) {
  if (request.wanted == Wanted::counts_by_pattern) counts_ = searcher.count_by_pattern("");
  if (request.wanted != Wanted::rows || !request.header) return;
  if (request.format == RowFormat::sam) {
    sam_.emplace();
  } else {
    print(row_header(request.format));
  }
}

void Results::add(File& file, Observer observer) {
  if (request_.wanted == Wanted::count) {
    count_ += searcher_.count(file, observer);
  } else if (request_.wanted == Wanted::counts_by_pattern) {
    std::ranges::transform(counts_, searcher_.count_by_pattern(file, observer), counts_.begin(), std::plus<>());
  } else {
    if (sam_) observer.record = [&](std::string_view name, std::uint64_t length) { sam_->add_record(name, length); };
    const auto sink = [&](std::string_view rows) {
      sam_ ? sam_->add_rows(rows) : print(rows);
      return true;
    };
    searcher_.write_rows(file, request_.format, sink, observer);
  }
}

void Results::finish() {
  if (request_.wanted == Wanted::count) print(std::to_string(count_) + "\n");
  if (request_.wanted == Wanted::counts_by_pattern) print_table();
  if (sam_) sam_->finish();
}

void Results::print_table() const {
  constexpr std::size_t kBlock = std::size_t{1} << 16;
  const std::size_t costs = request_.search.max_errors + 1;
  std::string text;
  if (request_.header) {
    text = "pattern";
    for (std::size_t cost = 0; cost < costs; ++cost) text += "\tcost" + std::to_string(cost);
    text += '\n';
  }
  for (std::size_t pattern = 0; pattern < searcher_.patterns().size(); ++pattern) {
    text += escape(searcher_.patterns().name(pattern));
    for (std::size_t cost = 0; cost < costs; ++cost)
      (text += '\t') += std::to_string(counts_[(pattern * costs) + cost]);
    text += '\n';
    if (text.size() > kBlock) print(std::exchange(text, {}));
  }
  print(text);
}

}  // namespace warpmatch::cli
