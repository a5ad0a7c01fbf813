// Packet captures, whose records are payloads. Only a block's length tells where the next begins, so headers are read
// in order; the payloads then move in parallel. What comes before any damage is still searched.
#include <vector>

#include "io/capture_blocks.hpp"
#include "io/parser.hpp"

namespace warpmatch::io {
namespace {

class CaptureParser final : public Parser {
 public:
  explicit CaptureParser(std::string file_name) : blocks_(std::move(file_name)) {}

  [[nodiscard]] Layout layout() const override { return Layout::numbered; }

  Parsed parse(const Piece& piece, Chunk& chunk) override {
    std::vector<std::string_view> payloads;
    piece.in_order([&] {
      if (is_damaged_) throw Abandoned{};
      try {
        read(piece.view(), chunk, payloads);
        if (piece.last)
          blocks_.finish(!head_.empty() || passed_ < block_.size, passed_ < block_.size && block_.is_packet);
      } catch (const Error&) {
        is_damaged_ = true;
        chunk.damage = std::current_exception();
      }
    });
    return parted_records(close_up(piece, payloads), chunk);
  }

 private:
  void read(std::string_view bytes, Chunk& chunk, std::vector<std::string_view>& payloads) {
    for (std::size_t text_size = 0; !bytes.empty();) {
      if (passed_ >= block_.size) {
        if (!begin_block(bytes)) return;
        if (block_.is_packet) begin_record(chunk, text_size);
      }
      const std::size_t taken = std::min(bytes.size(), block_.size - passed_);
      const std::size_t from = std::max(passed_, block_.payload.from);
      if (const std::size_t to = std::min(passed_ + taken, block_.payload.to); from < to)
        text_size += payloads.emplace_back(bytes.substr(from - passed_, to - from)).size();
      passed_ += taken;
      bytes.remove_prefix(taken);
    }
  }

  // False if the piece ends within the headers. They are then held back, but never any payload.
  bool begin_block(std::string_view bytes) {
    constexpr std::size_t kUsualHeaders = 256;
    const std::size_t held = head_.size();
    std::optional<CaptureBlock> block = held == 0 ? blocks_.read(bytes) : std::nullopt;
    while (!block && head_.size() < held + bytes.size()) {
      head_ += bytes.substr(head_.size() - held, std::max(head_.size(), kUsualHeaders));
      block = blocks_.read(head_);
    }
    if (!block) return false;
    block_ = *block;
    passed_ = held;
    head_.clear();
    return true;
  }

  CaptureBlocks blocks_;
  CaptureBlock block_{0};
  std::size_t passed_ = 0;  // Bytes of it.
  std::string head_;        // Of the next block, from earlier pieces.
  bool is_damaged_ = false;
};

}  // namespace

std::unique_ptr<Parser> make_capture_parser(const std::string& file_name) {
  return std::make_unique<CaptureParser>(file_name);
}

}  // namespace warpmatch::io
