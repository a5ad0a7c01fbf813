// The public Searcher: turns each kind of text into a source of chunks, and runs a pipeline over it.
#include "warpmatch/searcher.hpp"

#include "base/scattered_source.hpp"
#include "gpu/offsets.hpp"
#include "io/file_source.hpp"
#include "io/ranges.hpp"
#include "io/record_source.hpp"
#include "plan/warnings.hpp"
#include "search/best_output.hpp"
#include "search/hit_output.hpp"
#include "search/query.hpp"
#include "search/record_output.hpp"
#include "search/worker.hpp"

namespace warpmatch {

class Searcher::Impl : public PreparedQuery {
 public:
  using PreparedQuery::PreparedQuery;

  void search(const Text& text, Output& output, const Observer& observer) {
    BestOutput best(output, plan.budget);
    std::visit([&](const auto& value) { search_in(value, {plan.picks_best() ? best : output, observer}); },
               text.value_);
  }

  static bool is_many(const Text& text) { return std::holds_alternative<const Files*>(text.value_); }

  template <class Number>
  std::vector<Number> by_record(const Text& text, const Observer& observer) {
    if (is_many(text)) fail(ErrorKind::request, "records are counted in one file at a time");
    RecordOutput<Number> output(std::visit([](const auto& value) { return records_of(value); }, text.value_),
                                plan.budget);
    search(text, output, observer);
    return output.take_numbers();
  }

 private:
  struct Audience {
    Output& output;
    const Observer& observer;
  };

  using Records = std::optional<std::uint64_t>;
  static Records records_of(std::string_view /*text*/) { return 1; }
  static Records records_of(const Column& column) { return subtract_to_zero(column.offsets.size(), 1); }
  static Records records_of(const Scattered* strings) { return strings->count; }
  static Records records_of(const DeviceText& text) { return gpu::records_of(text); }
  static Records records_of(const void* /*files*/) { return std::nullopt; }

  void search_in(std::string_view text, Audience audience) { read(in_memory(text), audience); }
  void search_in(const Column& column, Audience audience) { read(in_memory(column.bytes, column.offsets), audience); }
  void search_in(File* file, Audience audience) { read({source_of(*file), file->path()}, audience); }

  void search_in(const Scattered* strings, Audience audience) {
    ScatteredIndex index(*strings, plan.options.resources.threads);
    read({std::make_unique<ScatteredSource>(std::move(index), plan.margins()), "-"}, audience);
  }

  void search_in(const Files* files, Audience audience) {
    const bool needs_whole_records = plan.picks_best() || audience.observer.record;
    const auto make_source = [&](File& file, std::uint64_t index) -> std::unique_ptr<ChunkSource> {
      if (files->range_of && !io::narrow(io::Input::of(file), files->range_of(index),
                                         {plan.margins(), needs_whole_records, plan.options.resources.threads}))
        return std::make_unique<MemorySource>(std::string_view(), Margins{});
      return source_of(file);
    };
    read({*files, files->options, make_source}, audience);
  }

  void search_in(const DeviceText& text, Audience audience) {
    const std::vector<std::int64_t> offsets = gpu::fetch_offsets(text, gpus.choice(), plan.budget);
    if (text.size == 0) return check_offsets(offsets, 0);
    const gpu::Program& program = gpus.program_holding(text.bytes, text.size);
    program.device().wait_for(text.stream);
    const std::string_view bytes(static_cast<const char*>(text.bytes), text.size);
    read(gpu::has_offsets(text) ? in_memory(bytes, offsets) : in_memory(bytes), audience, &program,
         offsets.size() == 2);
  }

  [[nodiscard]] Readings in_memory(const auto&... text) const {
    return {std::make_unique<MemorySource>(text..., plan.margins()), "-"};
  }

  std::unique_ptr<ChunkSource> source_of(File& file) const {
    io::Input& input = io::Input::of(file);
    if (input.format == InputFormat::jsonl) return io::read_whole_records(input, {plan.budget});
    return std::make_unique<io::FileSource>(input, plan.margins());
  }

  void read(Readings readings, Audience audience, const gpu::Program* resident = nullptr, bool is_one_record = false) {
    const auto work = [](Pipeline& pipeline, unsigned index) { Worker(pipeline, index).run(); };
    run({plan, sizes, gpus, readings, audience.output, audience.observer, work, resident, is_one_record});
  }
};

Searcher::Searcher(PatternList patterns, const SearchOptions& options)
    : impl_(std::make_shared<Impl>(std::move(patterns), options, ShortPatterns::refused)) {}

Hits Searcher::find_all(Text text, const Observer& observer) const {
  HitOutput output(impl_->plan.budget);
  impl_->search(text, output, observer);
  return output.take_hits();
}

std::uint64_t Searcher::count(Text text, const Observer& observer) const {
  CountOutput output;
  impl_->search(text, output, observer);
  return output.count();
}

std::vector<std::uint64_t> Searcher::count_by_pattern(Text text, const Observer& observer) const {
  TableOutput output(impl_->plan, impl_->patterns.size(), Impl::is_many(text));
  impl_->search(text, output, observer);
  return output.take_counts();
}

std::vector<std::uint64_t> Searcher::count_by_record(Text text, const Observer& observer) const {
  return impl_->by_record<std::uint64_t>(text, observer);
}

std::vector<std::uint8_t> Searcher::contains(Text text, const Observer& observer) const {
  return impl_->by_record<std::uint8_t>(text, observer);
}

void Searcher::find(Text text, const std::function<bool(std::span<const Match>)>& sink,
                    const Observer& observer) const {
  MatchOutput output(sink);
  impl_->search(text, output, observer);
}

void Searcher::write_rows(Text text, RowFormat format, const std::function<bool(std::string_view)>& sink,
                          const Observer& observer) const {
  RowOutput output(format, impl_->patterns, impl_->plan.options, sink);
  impl_->search(text, output, observer);
}

const PatternList& Searcher::patterns() const { return impl_->patterns; }
std::string Searcher::explain() const { return impl_->explain(); }
std::vector<std::string> Searcher::warnings() const { return warnings_for(impl_->patterns, impl_->plan.options); }
Usage Searcher::usage() const { return impl_->usage(); }

}  // namespace warpmatch
