// Bytes that grow without being cleared, so that pages which are never used are never touched.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string_view>

namespace warpmatch {

class Buffer {
 public:
  // Room for `bytes` more at the end, which count once they are committed.
  char* prepare(std::size_t bytes) {
    if (size_ + bytes > capacity_) {
      capacity_ = std::max(size_ + bytes, capacity_ * 2);
      auto grown = std::make_unique_for_overwrite<char[]>(capacity_);
      std::copy_n(data_.get(), size_, grown.get());
      data_ = std::move(grown);
    }
    return data_.get() + size_;
  }
  void commit(const char* end) { size_ = static_cast<std::size_t>(end - data_.get()); }
  void append(std::string_view text) { commit(std::ranges::copy(text, prepare(text.size())).out); }
  void push_back(char byte) {
    *prepare(1) = byte;
    ++size_;
  }
  void clear() { size_ = 0; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::string_view view() const { return {data_.get(), size_}; }

 private:
  std::unique_ptr<char[]> data_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace warpmatch
