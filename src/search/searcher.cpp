// The public Searcher: turns each kind of text into a source of chunks, and runs a pipeline over it.
#include "warpmatch/searcher.hpp"

#include "base/formatted.hpp"
#include "base/isa.hpp"
#include "base/memory_source.hpp"
#include "io/file_source.hpp"
#include "plan/warnings.hpp"
#include "search/best_output.hpp"
#include "search/hit_output.hpp"
#include "search/pipeline.hpp"

namespace warpmatch {

class Searcher::Impl {
 public:
  Impl(PatternList patterns, const SearchOptions& options)
      : patterns_(std::move(patterns)), plan_(patterns_, options), sizes_(plan_), gpus_(plan_) {}

  void search(const Text& text, Output& output, const Observer& observer) {
    BestOutput best(output, plan_.budget);
    Output& first = plan_.picks_best() ? best : output;
    const bool has_ended =
        std::visit([&](const auto& value) { return search_in(value, first, observer); }, text.value_);
    if (has_ended && best.release()) output.help();
  }

  static std::string_view path_of(const Text& text) {
    const auto* file = std::get_if<File*>(&text.value_);
    return file != nullptr ? std::string_view(io::input_of((*file)->input_).path) : "-";
  }

  [[nodiscard]] const PatternList& patterns() const { return patterns_; }
  [[nodiscard]] const Plan& plan() const { return plan_; }

  [[nodiscard]] std::string explain() const {
    std::string text = warpmatch::explain(plan_);
    const gpu::Program* program = gpus_.program_for(0);
    text += formatted("threads: up to {}, with {}\n", sizes_.workers(plan_, Detail::count), name_of(active_isa()));
    text += formatted("chunks: {} bytes on the CPU, {} on a GPU\n", sizes_.cpu_chunk, sizes_.gpu_chunk);
    if (gpus_.is_automatic()) return text + "device: the CPU, and any GPU once that is worth its start\n";
    return text + formatted("device: {}, as asked\n", program != nullptr ? program->device().description() : "the CPU");
  }

  [[nodiscard]] Usage usage() const {
    Usage usage{.devices = {}, .gpu_decision = gpus_.decision()};
    const std::lock_guard lock(mutex_);
    for (const auto& [ordinal, device] : usage_) usage.devices.push_back(device);
    return usage;
  }

 private:
  // Each returns whether it came to the text's end.
  bool search_in(std::string_view text, Output& output, const Observer& observer) {
    MemorySource source(text, plan_.margins());
    return run({plan_, sizes_, gpus_, source, output, observer});
  }

  bool search_in(const Column& column, Output& output, const Observer& observer) {
    MemorySource source(column.bytes, column.offsets, plan_.margins());
    return run({plan_, sizes_, gpus_, source, output, observer});
  }

  bool search_in(File* file, Output& output, const Observer& observer) {
    io::Input& input = io::input_of(file->input_);
    io::FileSource source(input, plan_.margins());
    return run({plan_, sizes_, gpus_, source, output, observer});
  }

  bool search_in(const DeviceText& text, Output& output, const Observer& observer) {
    if (text.size == 0) return true;
    const gpu::Program& program = gpus_.program_holding(text.bytes, text.size);
    program.device().wait_for(text.stream);
    const std::string_view bytes(static_cast<const char*>(text.bytes), text.size);
    if (text.offsets == nullptr) {
      MemorySource source(bytes, plan_.margins());
      return run({plan_, sizes_, gpus_, source, output, observer, &program, true});
    }
    const std::vector<std::int64_t> offsets = fetch_offsets(text, program);
    MemorySource source(bytes, offsets, plan_.margins());
    return run({plan_, sizes_, gpus_, source, output, observer, &program, text.records == 1});
  }

  std::vector<std::int64_t> fetch_offsets(const DeviceText& text, const gpu::Program& program) {
    constexpr std::uint64_t kBeyondAnyMemory = std::uint64_t{1} << 56;
    const std::uint64_t size = (std::min(text.records, kBeyondAnyMemory) + 1) * sizeof(std::int64_t);
    if (&gpus_.program_holding(text.offsets, size) != &program) {
      fail(ErrorKind::request, "the text and its offsets are on different GPUs");
    }
    plan_.budget.require(size, "the records' offsets");
    std::vector<std::int64_t> offsets(text.records + 1);
    program.device().read(offsets.data(), text.offsets, size);
    return offsets;
  }

  bool run(const SearchJob& job) {
    Pipeline pipeline(job);
    const std::exception_ptr error = pipeline.run();
    const std::lock_guard lock(mutex_);
    for (const auto& [ordinal, work] : pipeline.tally()) {
      Usage::Device& device = usage_[ordinal];
      if (device.name.empty()) device.name = ordinal == kCpuOrdinal ? "cpu" : formatted("cuda:{}", ordinal);
      device.bytes += work.bytes;
      device.bytes_too_repetitive += work.given_way;
      device.seconds += work.ended - work.began;
    }
    if (error) std::rethrow_exception(error);
    return !pipeline.was_stopped();
  }

  const PatternList patterns_;
  const Plan plan_;
  const Sizes sizes_;
  Gpus gpus_;
  mutable std::mutex mutex_;
  std::map<int, Usage::Device> usage_;
};

Searcher::Searcher(PatternList patterns, const SearchOptions& options) {
  active_isa();  // A wrong $WARPMATCH_ISA is an error of the request, not of some later search.
  impl_ = std::make_shared<Impl>(std::move(patterns), options);
}

Hits Searcher::find_all(Text text, const Observer& observer) const {
  HitOutput output(impl_->plan().budget);
  impl_->search(text, output, observer);
  return output.take();
}

std::uint64_t Searcher::count(Text text, const Observer& observer) const {
  CountOutput output;
  impl_->search(text, output, observer);
  return output.count();
}

std::vector<std::uint64_t> Searcher::count_by_pattern(Text text, const Observer& observer) const {
  TableOutput output(impl_->plan(), impl_->patterns().size());
  impl_->search(text, output, observer);
  return output.take();
}

void Searcher::find(Text text, const std::function<bool(std::span<const Match>)>& sink,
                    const Observer& observer) const {
  MatchOutput output(sink);
  impl_->search(text, output, observer);
}

void Searcher::write_rows(Text text, RowFormat format, const std::function<bool(std::string_view)>& sink,
                          const Observer& observer) const {
  RowOutput output(format, Impl::path_of(text), impl_->patterns(), impl_->plan().options, sink);
  impl_->search(text, output, observer);
}

const PatternList& Searcher::patterns() const { return impl_->patterns(); }
std::string Searcher::explain() const { return impl_->explain(); }
std::vector<std::string> Searcher::warnings() const { return warnings_for(impl_->patterns(), impl_->plan().options); }
Usage Searcher::usage() const { return impl_->usage(); }

}  // namespace warpmatch
