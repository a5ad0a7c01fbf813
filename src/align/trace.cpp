#include "align/trace.hpp"

#include <algorithm>

#include "align/leaves.hpp"
#include "align/station.hpp"
#include "base/bytes.hpp"
#include "base/parallel.hpp"
#include "plan/align_tuning.hpp"
#include "plan/tuning.hpp"

namespace warpmatch::alignment {
namespace {

using affine::Cell;
using affine::Edge;
using affine::Mode;
using affine::Table;

// What is known of an alignment before it is traced.
struct Lead {
  Table table;
  Cell end;
};

// At all the levels.
double cells_to_halve(std::span<const Part> parts) {
  double cells = 0;
  for (const Part& part : parts) cells += part.is_leaf() ? 0 : static_cast<double>(part.table.cells());
  return tuning::kPassesOfHalving * cells;
}

class Tracer {
 public:
  Tracer(Job& job, std::string_view letters)
      : job_(job), scheme_(job.scoring.scheme), letters_{letters, job.next_serial()}, station_(job, 0) {}

  // Each alignment's `target_start` is that of its table. `is_last` says that no batch follows.
  void trace(std::span<Lead> leads, std::span<Alignment> alignments, bool is_last) {
    std::vector<Part> parts(leads.size());
    for (u32 at = 0; at < leads.size(); ++at) parts[at] = {leads[at].table, false, at};
    if (job_.scoring.mode != Mode::global) {
      cut_after_ends(leads, parts);
      cut_before_starts(leads, parts);
    }
    for (const auto& [table, ends_in_gap, at] : parts) {
      Alignment& alignment = alignments[at];
      alignment.query_start = static_cast<u32>(table.rows.begin - leads[at].table.rows.begin);
      alignment.query_end = alignment.query_start + table.rows.size;
      alignment.target_start += static_cast<u32>(table.columns.begin - leads[at].table.columns.begin);
      alignment.target_end = alignment.target_start + table.columns.size;
    }
    while (!std::ranges::all_of(parts, &Part::is_leaf))
      parts = halved(parts, is_last ? std::optional(cells_to_halve(parts)) : std::nullopt);
    write_cigars(parts, alignments);
  }

 private:
  // An empty table's path is its column 0.
  std::vector<Cell> ends_of(std::vector<Table> tables) {
    std::vector<Cell> ends;
    ends.reserve(tables.size());
    for (const Table& table : tables) ends.push_back({0, table.rows.size, 0});
    std::vector<std::size_t> filled;
    for (std::size_t at = 0; at < tables.size(); ++at) {
      if (tables[at].cells() > 0) filled.push_back(at);
    }
    std::erase_if(tables, [](const Table& table) { return table.cells() == 0; });
    std::vector<Cell> found(tables.size());
    station_.fill(letters_, job_.scoring.mode, tables, found);
    for (std::size_t at = 0; at < found.size(); ++at) ends[filled[at]] = found[at];
    return ends;
  }

  void cut_after_ends(std::span<const Lead> leads, std::span<Part> parts) {
    std::vector<Table> unknown;
    for (const Lead& lead : leads) {
      if (lead.end.row == 0) unknown.push_back(lead.table);
    }
    const std::vector<Cell> ends = ends_of(std::move(unknown));
    for (auto next = ends.begin(); auto& [table, ends_in_gap, at] : parts) {
      const Cell end = leads[at].end.row == 0 ? *next++ : leads[at].end;
      table = {table.rows.part(0, end.row), table.columns.part(0, end.column), false};
    }
  }

  // No best path ends earlier, so backwards each begins in the corner.
  void cut_before_starts(std::span<const Lead> leads, std::span<Part> parts) {
    std::vector<Table> backwards;
    for (const auto& [table, ends_in_gap, at] : parts) {
      const auto width =
          static_cast<u32>(std::min<u64>(table.columns.size, job_.widest(table.rows.size, leads[at].end.score)));
      backwards.push_back({table.rows.reversed(), table.columns.reversed().part(0, width), false});
    }
    const std::vector<Cell> starts = ends_of(backwards);
    for (auto& [table, ends_in_gap, at] : parts) {
      table = {backwards[at].rows.part(0, starts[at].row).reversed(),
               backwards[at].columns.part(0, starts[at].column).reversed(), false};
    }
  }

  std::vector<Part> halved(std::span<const Part> parts, std::optional<double> cells_left) {
    std::vector<Part> halves;
    while (!parts.empty()) {
      std::vector<Table> tables;
      std::size_t count = 0;
      std::size_t columns = 0;
      for (; count < parts.size() && columns < tuning::kEdgesPerCall; ++count) {
        if (parts[count].is_leaf()) continue;
        const auto& [rows, own_columns, is_in_gap] = parts[count].table;
        tables.push_back({rows.part(0, rows.size / 2), own_columns, is_in_gap});
        tables.push_back(
            {rows.part(rows.size / 2, rows.size).reversed(), own_columns.reversed(), parts[count].ends_in_gap});
        columns += std::size_t{2} * own_columns.size;
      }
      job_.budget.require(columns * sizeof(Edge), "tracing these alignments");
      edges_.resize(columns);
      std::vector<Cell> ends(tables.size());
      station_.fill(letters_, Mode::global, tables, ends, edges_, cells_left);
      const Table* pair = tables.data();
      const Edge* edges = edges_.data();
      for (const Part& part : parts.first(count)) {
        if (part.is_leaf()) {
          halves.push_back(part);
          continue;
        }
        cut(part, pair, edges, halves);
        pair += 2;
        edges += std::size_t{2} * part.table.columns.size;
      }
      parts = parts.subspan(count);
    }
    return halves;
  }

  // `pair` is its upper half and its lower half backwards, and `edges` their last rows.
  void cut(const Part& part, const Table* pair, const Edge* edges, std::vector<Part>& halves) const {
    const auto& [rows, columns, is_in_gap] = part.table;
    const auto edge_at = [&](std::size_t half, u32 column) {
      if (column > 0) return edges[(half * columns.size) + column - 1];
      const i64 score = pair[half].left(scheme_, Mode::global, pair[half].rows.size);
      return Edge{score, score - scheme_.extend};
    };
    i64 best = INT64_MIN;
    u32 best_column = 0;
    u32 gap = 0;  // The rows of each half that a gap across the middle takes.
    for (u32 column = 0; column <= columns.size; ++column) {
      const Edge upper = edge_at(0, column);
      const Edge lower = edge_at(1, columns.size - column);
      // Each `down` has paid for opening the gap, and for a row of the other half.
      const i64 in_gap = upper.down + lower.down + scheme_.first() + scheme_.extend;
      if (std::max(upper.score + lower.score, in_gap) <= best) continue;
      best = std::max(upper.score + lower.score, in_gap);
      best_column = column;
      gap = in_gap > upper.score + lower.score ? 1 : 0;
    }
    const u32 middle = rows.size / 2;
    halves.push_back({{rows.part(0, middle - gap), columns.part(0, best_column), is_in_gap}, gap > 0, part.owner});
    if (gap > 0) halves.push_back({{rows.part(middle - 1, middle + 1), columns.part(0, 0), true}, true, part.owner});
    halves.push_back({{rows.part(middle + gap, rows.size), columns.part(best_column, columns.size), gap > 0},
                      part.ends_in_gap,
                      part.owner});
  }

  void write_cigars(std::span<const Part> parts, std::span<Alignment> alignments) const {
    constexpr std::size_t kLeavesAtOnce = 16;
    const cpu::Texts texts{job_.scoring, as_bytes(job_.query_letters.bytes.data()), as_bytes(letters_.bytes.data())};
    std::vector<std::vector<Run>> runs(parts.size());
    for_each_part(divide_up(parts.size(), kLeavesAtOnce), job_.threads, [&](std::size_t group) {
      cpu::KeptCells kept;
      for (std::size_t at = group * kLeavesAtOnce; at < std::min(parts.size(), (group + 1) * kLeavesAtOnce); ++at)
        runs[at] = trace_leaf(texts, parts[at], kept);
    });
    Run open{};
    const auto close = [&](u32 owner) {
      if (open.count > 0) alignments[owner].cigar.append(std::to_string(open.count)) += open.operation;
      open = {};
    };
    for (std::size_t at = 0; at < parts.size(); ++at) {
      for (const Run& run : runs[at]) {
        if (run.operation != open.operation) close(parts[at].owner);
        open = {open.count + run.count, run.operation};
      }
      if (at + 1 == parts.size() || parts[at + 1].owner != parts[at].owner) close(parts[at].owner);
    }
  }

  Job& job_;
  const affine::Scheme& scheme_;
  const Letters letters_;
  Station station_;
  HugeVector<Edge> edges_;
};

// How many of these are traced together. Edges and runs take up to about two Edges for each letter.
std::size_t batch_size(std::span<const Lead> leads, u64 room) {
  constexpr u64 kBytesPerLead = 512;
  std::size_t count = 0;
  for (u64 bytes = 0; count < std::min(leads.size(), tuning::kTablesPerCall) && bytes <= room; ++count)
    bytes += kBytesPerLead + (2 * sizeof(Edge) * (u64{leads[count].table.rows.size} + leads[count].table.columns.size));
  return count;
}

}  // namespace

std::vector<Alignment> trace(Job& job, Targets& targets, std::span<const std::vector<Candidate>> best) {
  std::vector<Alignment> alignments;
  std::vector<Lead> leads;
  std::size_t total = 0;
  for (const std::vector<Candidate>& own : best) total += own.size();
  alignments.reserve(total);
  leads.reserve(total);
  for (std::size_t query = 0; query < best.size(); ++query) {
    for (const auto& [stretch, end] : best[query]) {
      alignments.push_back({.query = query,
                            .target = stretch.target,
                            .score = end.score,
                            .target_start = stretch.start,
                            .target_name = targets.name(stretch)});
      leads.push_back({{job.query(query), {targets.locate(stretch), stretch.size, false}, false}, end});
    }
  }
  job.inspect_best(targets.kept_letters());
  Tracer tracer(job, targets.kept_letters());
  for (std::size_t first = 0, count = 0; first < leads.size(); first += count) {
    count = batch_size(std::span(leads).subspan(first), job.budget.limit() / 4);
    const auto batch = std::span(alignments).subspan(first, count);
    tracer.trace(std::span(leads).subspan(first, count), batch, first + count == leads.size());
    for (const Alignment& alignment : batch) job.add_to_alignments(alignment.cigar.capacity());
  }
  return alignments;
}

}  // namespace warpmatch::alignment
