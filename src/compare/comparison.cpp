#include "compare/comparison.hpp"

#include <fmt/ranges.h>
#include <algorithm>

#include "base/limits.hpp"
#include "cpu/comparer.hpp"
#include "gpu/comparer.hpp"

namespace warpmatch::compare {

Engine checked_engine(const CompareOptions& options) {
  check_threads(options.resources.threads);
  static constexpr std::array<std::string_view, 7> kNames{"auto",  "diagonals", "band",  "table",
                                                          "dense", "pairs",     "pieces"};
  const auto* const found = std::ranges::find(kNames, options.overrides.engine);
  if (found == kNames.end())
    fail(ErrorKind::request, "there is no engine {} for comparing; choose one of {}", quote(options.overrides.engine),
         fmt::join(kNames, ", "));
  return static_cast<Engine>(found - kNames.begin());
}

void check_hamming(const Segment& left, const Segment& right) {
  if (left.size == right.size) return;
  fail(ErrorKind::request, "hamming needs equal lengths, but left string {} has {} symbols and right string {} has {}",
       left.index + 1, left.size, right.index + 1, right.size);
}

Comparison::Comparison(const Strings& left, const Strings* right, const CompareOptions& given, MatrixMemory matrix)
    : Crew(given.resources, given.summary), options(given), engine(checked_engine(given)), is_self_(right == nullptr) {
  if (matrix.is_on_gpu && matrix.size > 0) stay_on_holder(matrix.costs, matrix.size * sizeof(u32));
  std::array<Fetched, 2> fetched;
  coded_ = code_lists({on_host(left, fetched[0]), is_self_ ? Column{} : on_host(*right, fetched[1])}, options, threads);
  on_cpu_ = cpu::make_comparer(codes(), threads);
  if (explains()) {
    constexpr std::array kAlphabets{"bytes", "utf8", "dna"};
    explain(formatted("alphabet: {}{}; {} different symbols, in {} bits each",
                      kAlphabets.at(static_cast<std::size_t>(options.alphabet)),
                      options.ignore_case ? ", ignoring case" : "", coded_.different, codes().planes));
  }
  begin();
  on_gpus_.resize(slots(true));
}

void Comparison::run(bool on_gpu, u64 symbols, const std::function<void(Comparer&)>& work, unsigned slot) {
  const auto work_on = [&](gpu::Device* gpu) {
    if (gpu != nullptr && !on_gpus_[slot]) on_gpus_[slot] = gpu::make_comparer(codes(), *gpu);
    work(gpu != nullptr ? *on_gpus_[slot] : *on_cpu_);
  };
  run_on(on_gpu, symbols << codes().shift(), work_on, slot);
}

void Comparison::copy_to_gpu(void* target, std::span<const u32> costs) const {
  const gpu::Context& context = first_gpu().context();
  const gpu::Current current(context);
  gpu::Stream stream(context);
  stream.upload(target, costs.data(), costs.size_bytes());
  stream.wait();
}

void Comparison::report_progress(u64 done) const {
  if (options.progress) options.progress(done, left().size());
}

}  // namespace warpmatch::compare
