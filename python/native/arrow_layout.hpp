// Reading Arrow's strings or bytes: with offsets, as views, of a fixed size, or as a dictionary of those.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "arrow_abi.hpp"
#include "warpmatch/text.hpp"

namespace warpmatch::python {

// For the arrays of one schema. A null is empty, whatever lies under it.
class ArrowLayout {
 public:
  // It needs the GIL, and refuses other types.
  explicit ArrowLayout(const ArrowSchema& schema);

  [[nodiscard]] bool is_str() const { return is_str_; }
  void read(const ArrowArray& array, std::int64_t index, std::span<std::string_view> views) const;
  [[nodiscard]] Scattered::Extent measure(const ArrowArray& array, std::int64_t index, std::int64_t count) const;
  // Asks the memory for a string's offset or view.
  void prefetch(const ArrowArray& array, std::int64_t index) const;
  [[nodiscard]] std::optional<std::int64_t> first_null(const ArrowArray& array) const;
  // Roughly, and at once.
  [[nodiscard]] std::int64_t bytes(const ArrowArray& array) const;

 private:
  [[nodiscard]] std::int64_t key_at(const ArrowArray& array, std::int64_t place) const;
  [[nodiscard]] std::string_view read_one(const ArrowArray& array, std::int64_t place) const;

  char kind_;  // The first letter of the format.
  bool is_str_;
  std::int64_t width_ = 0;  // Of a key, or of a string of fixed size.
  std::unique_ptr<ArrowLayout> values_;
};

}  // namespace warpmatch::python
