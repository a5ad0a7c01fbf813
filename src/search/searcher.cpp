// The public Searcher: turns each kind of text into a source of chunks, and runs a pipeline over it.
#include "warpmatch/searcher.hpp"

#include "base/memory_source.hpp"
#include "io/file_source.hpp"
#include "io/record_source.hpp"
#include "plan/warnings.hpp"
#include "search/best_output.hpp"
#include "search/hit_output.hpp"
#include "search/query.hpp"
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

 private:
  struct Audience {
    Output& output;
    const Observer& observer;
  };

  void search_in(std::string_view text, Audience audience) { read(in_memory(text), audience); }
  void search_in(const Column& column, Audience audience) { read(in_memory(column.bytes, column.offsets), audience); }
  void search_in(File* file, Audience audience) { read({source_of(*file), file->path()}, audience); }
  void search_in(const Files* files, Audience audience) {
    read({*files, files->options, [this](File& file) { return source_of(file); }}, audience);
  }

  void search_in(const DeviceText& text, Audience audience) {
    if (text.size == 0) return;
    const gpu::Program& program = gpus.program_holding(text.bytes, text.size);
    program.device().wait_for(text.stream);
    const std::string_view bytes(static_cast<const char*>(text.bytes), text.size);
    if (text.offsets == nullptr) return read(in_memory(bytes), audience, &program, true);
    const std::vector<std::int64_t> offsets = fetch_offsets(text, program);
    read(in_memory(bytes, offsets), audience, &program, text.records == 1);
  }

  [[nodiscard]] Readings in_memory(const auto&... text) const {
    return {std::make_unique<MemorySource>(text..., plan.margins()), "-"};
  }

  std::unique_ptr<ChunkSource> source_of(File& file) const {
    io::Input& input = io::Input::of(file);
    if (input.format == InputFormat::jsonl) return io::read_whole_records(input, {plan.budget});
    return std::make_unique<io::FileSource>(input, plan.margins());
  }

  std::vector<std::int64_t> fetch_offsets(const DeviceText& text, const gpu::Program& program) {
    constexpr std::uint64_t kBeyondAnyMemory = std::uint64_t{1} << 56;
    const std::uint64_t size = (std::min(text.records, kBeyondAnyMemory) + 1) * sizeof(std::int64_t);
    if (&gpus.program_holding(text.offsets, size) != &program) {
      fail(ErrorKind::request, "the text and its offsets are on different GPUs");
    }
    plan.budget.require(size, "the records' offsets");
    std::vector<std::int64_t> offsets(text.records + 1);
    program.device().read(offsets.data(), text.offsets, size);
    return offsets;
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
