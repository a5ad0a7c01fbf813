#include "align/targets.hpp"

#include <algorithm>
#include <map>

#include "plan/align_tuning.hpp"

namespace warpmatch::alignment {
namespace {

// Each worker may hold a block, and a target takes about a hundred bytes beside its letters.
io::BlockSize block_size(const Job& job) {
  const u64 room = job.budget.limit() / (std::size_t{8} * tuning::kWorkersPerGpu * job.slots(true));
  const std::size_t forced = job.options.overrides.chunk_size;
  return {forced != 0 ? std::min(forced, kGiB) : std::clamp<u64>(room, 1, tuning::kTargetBlockBytes),
          std::clamp<u64>(room / 100, 1, tuning::kTargetsPerBlock)};
}

// The bytes are there twice for a while.
void require_to_keep(Job& job, u64 bytes, u64 stretches) {
  constexpr u64 kBytesPerStretch = 192;
  job.require_for_targets((2 * bytes) + (stretches * kBytesPerStretch));
}

// Copies of stretches, side by side and each made once.
class Shelf {
 public:
  explicit Shelf(Job& job) : job_(job) {}

  // `copy` gets room for the letters. Returns where they begin.
  u64 add(const Stretch& stretch, const std::function<void(char*)>& copy) {
    const auto [entry, is_new] = places_.try_emplace(stretch, letters_.size());
    if (is_new) {
      require_to_keep(job_, letters_.size() + stretch.size, places_.size());
      letters_.resize(letters_.size() + stretch.size);
      copy(letters_.data() + entry->second);
    }
    return entry->second;
  }
  [[nodiscard]] std::string_view letters() const { return {letters_.data(), letters_.size()}; }

 private:
  Job& job_;
  HugeVector<char> letters_;
  std::map<Stretch, u64> places_;
};

class ListedTargets final : public Targets {
 public:
  ListedTargets(const Strings& strings, Job& job) : job_(job), shelf_(job) {
    const auto* const text = std::get_if<DeviceText>(&strings);
    is_on_gpu_ = text != nullptr && text->size > 0;
    column_ = is_on_gpu_ ? job.in_place(*text, fetched_) : job.on_host(strings, fetched_);
    if (column_.offsets.empty()) column_.offsets = fetched_.offsets = {0};
  }

  std::shared_ptr<const Block> next() override {
    const auto [most_bytes, most_records] = block_size(job_);
    const auto rest = column_.offsets.subspan(first_, std::min(most_records, count() - first_) + 1);
    const auto last = std::lower_bound(rest.begin(), rest.end() - 1, rest[0] + static_cast<std::int64_t>(most_bytes));
    auto block = std::make_shared<Block>();
    block->offsets = {rest.begin(), last + 1};
    block->letters = {
        {column_.bytes.data() + rest[0], static_cast<std::size_t>(*last - rest[0])}, job_.next_serial(), is_on_gpu_};
    block->first = std::exchange(first_, first_ + block->offsets.size() - 1);
    block->is_last = first_ == count();
    block->share = static_cast<double>(*last - rest[0]) /
                   static_cast<double>(std::max<std::int64_t>(column_.offsets.back() - column_.offsets[0], 1));
    return block;
  }

  u64 locate(const Stretch& stretch) override {
    const u64 place = static_cast<u64>(column_.offsets[stretch.target]) + stretch.start;
    const auto copy = [&](char* room) {
      if (!is_on_gpu_) std::copy_n(column_.bytes.data() + place, stretch.size, room);
      if (is_on_gpu_ && stretch.size > 0) job_.first_gpu().read(room, column_.bytes.data() + place, stretch.size);
    };
    return shelf_.add(stretch, copy);
  }

  [[nodiscard]] std::string_view kept_letters() const override { return shelf_.letters(); }
  [[nodiscard]] std::size_t count() const override { return column_.offsets.size() - 1; }

 private:
  Job& job_;
  compare::Fetched fetched_;
  Column column_;
  bool is_on_gpu_ = false;
  std::size_t first_ = 0;
  Shelf shelf_;
};

class FileTargets final : public Targets {
 public:
  FileTargets(const std::string& path, const RecordFileOptions& options, Job& job)
      : job_(job), options_(completed(options, job.options)), reader_(path, options_, job.threads), shelf_(job) {}

  std::shared_ptr<const Block> next() override {
    auto block = std::make_shared<Block>();
    const io::Records& records = block->records = reader_.next(block_size(job_));
    block->offsets = records.offsets;
    const auto letters = records.column().bytes.substr(0, static_cast<std::size_t>(records.offsets.back()));
    block->letters = {letters.substr(static_cast<std::size_t>(records.offsets[0])), job_.next_serial()};
    block->first = records.first;
    block->is_last = reader_.has_ended();
    if (const std::optional<double> share = reader_.share_read()) block->share = *share - std::exchange(share_, *share);
    block->skips_empty = records.format == InputFormat::lines;
    return block;
  }

  void keep(const Block& block, const Stretch& stretch) override {
    Kept& kept = kept_[stretch];
    if (kept.queries++ > 0) return;
    const std::size_t index = stretch.target - block.first;
    kept.name = block.records.name(index);
    require_to_keep(job_, kept_bytes_ += stretch.size + kept.name.size(), kept_.size());
    kept.letters.assign(block.records.bytes.data() + block.offsets[index] + stretch.start, stretch.size);
  }

  void drop(const Stretch& stretch) override {
    Kept& kept = kept_.at(stretch);
    if (--kept.queries > 0) return;
    kept_bytes_ -= stretch.size + kept.name.size();
    kept_.erase(stretch);
  }

  u64 locate(const Stretch& stretch) override {
    return shelf_.add(stretch, [&](char* room) {
      const std::string letters = std::move(kept_.at(stretch).letters);
      std::ranges::copy(letters, room);
    });
  }
  [[nodiscard]] std::string_view kept_letters() const override { return shelf_.letters(); }
  [[nodiscard]] std::string name(const Stretch& stretch) const override { return kept_.at(stretch).name; }

 private:
  struct Kept {
    std::string name;
    std::string letters;
    std::size_t queries = 0;
  };

  static RecordFileOptions completed(RecordFileOptions options, const AlignOptions& general) {
    if (options.max_memory == 0) options.max_memory = general.resources.max_memory;
    if (!options.warn) options.warn = general.warn;
    return options;
  }

  Job& job_;
  const RecordFileOptions options_;
  io::RecordReader reader_;
  double share_ = 0;
  std::map<Stretch, Kept> kept_;
  u64 kept_bytes_ = 0;
  Shelf shelf_;
};

}  // namespace

std::unique_ptr<Targets> targets_in(const Strings& strings, Job& job) {
  return std::make_unique<ListedTargets>(strings, job);
}

std::unique_ptr<Targets> targets_in_file(const std::string& path, const RecordFileOptions& options, Job& job) {
  return std::make_unique<FileTargets>(path, options, job);
}

}  // namespace warpmatch::alignment
