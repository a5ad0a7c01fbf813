// What a search finds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

namespace warpmatch {

enum class Strand : char { none = '.', forward = '+', reverse = '-' };

/// Hits come in order of record, end, pattern and strand.
struct Hit {
  std::uint64_t record = 0;  ///< From 0.
  std::uint64_t start = 0;   ///< From 0, in the record; on the forward strand for either strand.
  std::uint64_t end = 0;     ///< Exclusive.
  std::uint32_t pattern = 0;
  std::uint16_t cost = 0;
  Strand strand = Strand::none;

  friend bool operator==(const Hit&, const Hit&) = default;
};

/// A hit with its strings, which last until the sink returns.
struct Match {
  Hit hit;
  std::string_view record_name;  ///< A FASTA or FASTQ name, `.` for raw text, else the record's number from 1.
  std::string_view text;         ///< As stored.
  std::string_view cigar;        ///< In `=`, `X`, `D` (only in the text) and `I` (only in the pattern).
};

/// An array of hits that can be moved but not copied. Unlike a vector, it can be filled by many threads at once.
class Hits {
 public:
  Hits() = default;
  Hits(Hits&& other) noexcept : data_(std::move(other.data_)), size_(std::exchange(other.size_, 0)) {}
  Hits& operator=(Hits&& other) noexcept {
    data_ = std::move(other.data_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }
  ~Hits() = default;

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] Hit* data() noexcept { return data_.get(); }
  [[nodiscard]] const Hit* data() const noexcept { return data_.get(); }
  [[nodiscard]] Hit* begin() noexcept { return data(); }
  [[nodiscard]] const Hit* begin() const noexcept { return data(); }
  [[nodiscard]] Hit* end() noexcept { return data() + size_; }
  [[nodiscard]] const Hit* end() const noexcept { return data() + size_; }
  Hit& operator[](std::size_t index) noexcept { return data()[index]; }
  const Hit& operator[](std::size_t index) const noexcept { return data()[index]; }

 private:
  friend class HitOutput;
  struct Free {
    void operator()(Hit* hits) const noexcept;
  };
  std::unique_ptr<Hit, Free> data_;
  std::size_t size_ = 0;
};

}  // namespace warpmatch
