#include "io/mapped_lines.hpp"

#include <mutex>
#include <utility>

#include "base/bytes.hpp"
#include "base/turnstile.hpp"
#include "io/mapping.hpp"

namespace warpmatch::io {
namespace {

constexpr std::size_t kLeastMapped = kMiB;
constexpr std::size_t kMappedBehind = 64 * kMiB;
constexpr std::size_t kUnmappedAtOnce = 16 * kMiB;

class MappedLines final : public ChunkSource {
 public:
  MappedLines(Input& input, const RecordRules& rules, std::unique_ptr<Mapping> mapping)
      : file_(input.file),
        rules_(rules),
        mapping_(std::move(mapping)),
        text_(mapping_->bytes().substr(input.text_begin)) {
    input.take_stream();
  }

  bool next(Chunk& chunk, std::size_t bytes, Staging& /*staging*/) override {
    std::unique_lock lock(mutex_);
    const std::size_t from = taken_;
    if (from == text_.size()) return false;
    const std::size_t least = std::min(text_.size(), from + (kMappedChunkFactor * bytes));
    const std::size_t to = taken_ = std::min(text_.find(rules_.line_end, least - 1), text_.size() - 1) + 1;
    chunk.sequence = sequence_++;
    const std::size_t forget_from = forgotten_;
    const std::size_t forget_to = forgotten_ =
        subtract_to_zero(from, kMappedBehind) / kUnmappedAtOnce * kUnmappedAtOnce;
    lock.unlock();

    mapping_->forget(forget_from, forget_to);
    chunk.last = to == text_.size();
    chunk.input_bytes = to - from;
    chunk.damage = nullptr;
    chunk.layout = Layout::lines;
    chunk.text = chunk.stored.bytes = text_.substr(from, to - from);
    chunk.stored.offset = from;
    chunk.stored.is_binary = false;
    if (rules_.counts_lines) {
      const std::size_t lines = count_byte(chunk.text, rules_.line_end);
      if (!turnstile_.pass(chunk.sequence, [&] { chunk.stored.first_line = std::exchange(line_, line_ + lines); }))
        return false;
    }
    rules_.check_length(to - least, file_->name());
    return true;
  }

  [[nodiscard]] std::optional<std::uint64_t> remaining() const override { return text_.size() - taken_; }
  [[nodiscard]] std::optional<std::uint64_t> size() const override { return text_.size(); }

  void vouch() const override {
    if (!mapping_->is_intact()) file_->fail_as_shrunk();
  }

  void cancel() override {
    turnstile_.close_from(0);
    const std::lock_guard lock(mutex_);
    taken_ = text_.size();
  }

 private:
  const std::shared_ptr<FileStream> file_;
  const RecordRules rules_;
  const std::unique_ptr<Mapping> mapping_;
  const std::string_view text_;

  std::mutex mutex_;
  std::atomic<std::size_t> taken_ = 0;
  std::size_t forgotten_ = 0;
  std::uint64_t sequence_ = 0;
  Turnstile turnstile_;
  std::uint64_t line_ = 0;
};

}  // namespace

std::unique_ptr<ChunkSource> map_lines(Input& input, const RecordRules& rules) {
  const std::uint64_t size = input.file->size().value_or(0);
  if (input.is_decoded || size < input.text_begin + kLeastMapped) return nullptr;
  std::unique_ptr<Mapping> mapping = Mapping::of(input.file->descriptor(), size);
  return mapping ? std::make_unique<MappedLines>(input, rules, std::move(mapping)) : nullptr;
}

}  // namespace warpmatch::io
