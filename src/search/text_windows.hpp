// The bytes around a chunk's ends, wherever the chunk lies. From a GPU, only those that are asked for are fetched.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "plan/scanner.hpp"

namespace warpmatch {

class TextWindows {
 public:
  void reset(std::string_view text, RemoteText* remote) {
    text_ = text;
    remote_ = remote;
    parts_.clear();
  }

  // Their end never decreases from one call to the next.
  void ask_for(Range bytes) {
    auto [from, to] = bytes;
    for (; !parts_.empty() && from <= parts_.back().to; parts_.pop_back()) from = std::min(from, parts_.back().from);
    parts_.push_back({from, to});
  }

  void fetch() {
    if (parts_.empty()) return;
    text_ = remote_->fetch(parts_);
    offsets_.assign(1, 0);
    for (const Range part : parts_) offsets_.push_back(offsets_.back() + (part.to - part.from));
  }

  // The bytes [from, to) of the chunk. If it is remote, each of them was asked for.
  [[nodiscard]] std::string_view view(u32 from, u32 to) const {
    if (remote_ == nullptr) return text_.substr(from, to - from);
    const auto part = std::ranges::lower_bound(parts_, to, {}, &Range::to);
    return text_.substr(offsets_[static_cast<std::size_t>(part - parts_.begin())] + (from - part->from), to - from);
  }

  [[nodiscard]] std::span<const u8> bytes(u32 from, u32 to) const {
    return {as_bytes(view(from, to).data()), to - from};
  }

 private:
  std::string_view text_;
  RemoteText* remote_ = nullptr;
  std::vector<Range> parts_;
  std::vector<u32> offsets_;
};

}  // namespace warpmatch
