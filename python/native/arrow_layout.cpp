#include "arrow_layout.hpp"

#include <nanobind/nanobind.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <numeric>

namespace warpmatch::python {
namespace {

using Views = std::span<std::string_view>;

[[noreturn]] void refuse_as_damaged() {
  throw Error(ErrorKind::request, "the Arrow array is damaged: a string lies outside its buffers");
}

template <class Item>
const Item* buffer_of(const ArrowArray& array, std::int64_t index) {
  return static_cast<const Item*>(array.buffers[index]);
}

// Places count from the buffers' start, not from the array's offset.
bool is_null_at(const ArrowArray& array, std::int64_t place) {
  if (array.null_count == 0) return false;
  const auto* bits = array.n_buffers > 0 ? buffer_of<std::uint8_t>(array, 0) : nullptr;
  return bits != nullptr ? ((bits[place / 8] >> (place % 8)) & 1) == 0 : array.null_count > 0;
}

template <class Offset>
void read_by_offsets(const ArrowArray& array, std::int64_t first, Views views) {
  const Offset* const offsets = buffer_of<Offset>(array, 1) + first;
  const Offset end = buffer_of<Offset>(array, 1)[array.offset + array.length];
  const char* const bytes = buffer_of<char>(array, 2);
  Offset signs = offsets[0] | (end - offsets[views.size()]);
  for (std::size_t at = 0; at < views.size(); ++at) {
    const Offset size = offsets[at + 1] - offsets[at];
    signs |= size;
    views[at] = {bytes + offsets[at], static_cast<std::size_t>(size)};
  }
  if (signs < 0) refuse_as_damaged();
}

// Whether no null among these has bytes under it.
bool are_nulls_empty(const ArrowArray& array, std::int64_t first, std::int64_t count, auto size_at) {
  const auto* const bits = buffer_of<std::uint8_t>(array, 0);
  if (array.null_count == 0 || bits == nullptr) return array.null_count <= 0;
  for (std::int64_t byte = first / 8; byte * 8 < first + count; ++byte) {
    for (unsigned nulls = bits[byte] ^ 0xFFU; nulls != 0; nulls &= nulls - 1) {
      const std::int64_t place = (byte * 8) + std::countr_zero(nulls);
      if (place >= first && place < first + count && size_at(place) != 0) return false;
    }
  }
  return true;
}

template <class Offset>
std::optional<Scattered::Extent> measure_by_offsets(const ArrowArray& array, std::int64_t first, std::int64_t count) {
  const auto* const offsets = buffer_of<Offset>(array, 1);
  const Offset begin = offsets[first];
  const Offset end = offsets[first + count];
  if (begin < 0 || begin > end || end > offsets[array.offset + array.length]) refuse_as_damaged();
  if (!are_nulls_empty(array, first, count, [&](std::int64_t place) { return offsets[place + 1] - offsets[place]; }))
    return std::nullopt;
  return Scattered::Extent{static_cast<std::uint64_t>(end - begin), buffer_of<char>(array, 2) + begin};
}

struct View {
  std::uint32_t size;
  std::uint32_t prefix;  // A short string lies here, and over what follows.
  std::uint32_t buffer;
  std::uint32_t offset;
};

std::optional<Scattered::Extent> measure_views(const ArrowArray& array, std::int64_t first, std::int64_t count) {
  const auto* const views = buffer_of<View>(array, 1);
  if (!are_nulls_empty(array, first, count, [&](std::int64_t place) { return views[place].size; })) return std::nullopt;
  std::uint64_t size = 0;
  for (std::int64_t place = first; place < first + count; ++place) size += views[place].size;
  return Scattered::Extent{size};
}

void read_by_views(const ArrowArray& array, std::int64_t first, Views views) {
  constexpr std::uint32_t kLongestInline = 12;
  constexpr std::int64_t kViewsAhead = 256;
  const auto* const sizes = buffer_of<std::uint64_t>(array, array.n_buffers - 1);
  const auto* const buffers = reinterpret_cast<const char* const*>(array.buffers + 2);
  const std::int64_t buffer_count = array.n_buffers - 3;
  const auto* const given = buffer_of<View>(array, 1);
  for (std::string_view& string : views) {
    if (views.size() > 1) __builtin_prefetch(given + first + kViewsAhead);
    const View view = given[first];
    if (view.size <= kLongestInline) {
      string = {reinterpret_cast<const char*>(&given[first].prefix), view.size};
    } else if (view.buffer < buffer_count && std::uint64_t{view.offset} + view.size <= sizes[view.buffer]) {
      string = {buffers[view.buffer] + view.offset, view.size};
    } else if (!is_null_at(array, first)) {
      refuse_as_damaged();
    }
    ++first;
  }
}

}  // namespace

ArrowLayout::ArrowLayout(const ArrowSchema& schema) {
  const std::string_view format = schema.format;
  if (schema.dictionary != nullptr) {
    values_ = std::make_unique<ArrowLayout>(*schema.dictionary);
    width_ = std::int64_t{1} << (std::string_view("cCsSiIlL").find(format.front()) / 2 % 4);
  } else if (format.starts_with("w:")) {
    std::from_chars(format.begin() + 2, format.end(), width_);
  } else if (format == "+s") {
    nanobind::raise_type_error("expected one column of strings, not a table; pick one, as in table['text']");
  } else if (std::ranges::count(std::array{"u", "U", "vu", "z", "Z", "vz", "n"}, format) == 0) {
    nanobind::raise_type_error(
        "expected a column of strings or bytes, not of another type (Arrow's format '%s'); cast it",
        escape(format).c_str());
  }
  kind_ = format.front();
  is_str_ = values_ ? values_->is_str_ : format.ends_with('u') || format == "U";
}

void ArrowLayout::read(const ArrowArray& array, std::int64_t index, Views views) const {
  const std::int64_t first = array.offset + index;
  if (values_ || kind_ == 'w') {
    for (std::int64_t place = first; std::string_view & view : views) view = read_one(array, place++);
  } else if (kind_ == 'v') {
    read_by_views(array, first, views);
  } else if (kind_ != 'n') {
    (kind_ == 'u' || kind_ == 'z' ? read_by_offsets<std::int32_t> : read_by_offsets<std::int64_t>)(array, first, views);
  }
  if (array.null_count == 0 && kind_ != 'n') return;
  for (std::int64_t place = first; std::string_view & view : views) {
    if (kind_ == 'n' || is_null_at(array, place++)) view = {};
  }
}

void ArrowLayout::prefetch(const ArrowArray& array, std::int64_t index) const {
  if (kind_ == 'n') return;
  const std::int64_t width = values_ || kind_ == 'w'        ? width_
                             : kind_ == 'v'                 ? 16
                             : kind_ == 'u' || kind_ == 'z' ? 4
                                                            : 8;
  __builtin_prefetch(buffer_of<char>(array, 1) + ((array.offset + index) * width));
}

std::optional<std::int64_t> ArrowLayout::first_null(const ArrowArray& array) const {
  const bool may_refer_to_null = values_ && values_->first_null(*array.dictionary);
  if (array.null_count == 0 && !may_refer_to_null && kind_ != 'n') return std::nullopt;
  for (std::int64_t index = 0; index < array.length; ++index) {
    const std::int64_t place = array.offset + index;
    if (kind_ == 'n' || is_null_at(array, place) ||
        (may_refer_to_null && is_null_at(*array.dictionary, array.dictionary->offset + key_at(array, place))))
      return index;
  }
  return std::nullopt;
}

std::int64_t ArrowLayout::bytes(const ArrowArray& array) const {
  if (array.length == 0 || kind_ == 'n') return 0;
  if (values_) return array.length * (1 + (values_->bytes(*array.dictionary) / (array.dictionary->length + 1)));
  if (kind_ == 'w') return array.length * width_;
  if (kind_ == 'u' || kind_ == 'z') return buffer_of<std::int32_t>(array, 1)[array.offset + array.length];
  if (kind_ != 'v') return buffer_of<std::int64_t>(array, 1)[array.offset + array.length];
  const auto* const sizes = buffer_of<std::int64_t>(array, array.n_buffers - 1);
  return std::accumulate(sizes, sizes + array.n_buffers - 3, array.length * 12);
}

Scattered::Extent ArrowLayout::measure(const ArrowArray& array, std::int64_t index, std::int64_t count) const {
  const std::int64_t first = array.offset + index;
  std::optional<Scattered::Extent> extent;
  if (!values_ && kind_ == 'v') extent = measure_views(array, first, count);
  if (!values_ && (kind_ == 'u' || kind_ == 'z')) extent = measure_by_offsets<std::int32_t>(array, first, count);
  if (!values_ && (kind_ == 'U' || kind_ == 'Z')) extent = measure_by_offsets<std::int64_t>(array, first, count);
  if (extent) return *extent;
  std::uint64_t size = 0;
  std::array<std::string_view, 64> room;
  for (; count > 0; count -= std::ssize(room), index += std::ssize(room)) {
    const auto views = std::span(room).first(std::min(room.size(), static_cast<std::size_t>(count)));
    read(array, index, views);
    for (const std::string_view view : views) size += view.size();
  }
  return {size};
}

std::int64_t ArrowLayout::key_at(const ArrowArray& array, std::int64_t place) const {
  static_assert(std::endian::native == std::endian::little);
  std::int64_t key = 0;
  std::memcpy(&key, buffer_of<char>(array, 1) + (place * width_), static_cast<std::size_t>(width_));
  if (key < 0 || key >= array.dictionary->length) refuse_as_damaged();
  return key;
}

std::string_view ArrowLayout::read_one(const ArrowArray& array, std::int64_t place) const {
  if (!values_) return {buffer_of<char>(array, 1) + (place * width_), static_cast<std::size_t>(width_)};
  std::string_view value;
  if (!is_null_at(array, place)) values_->read(*array.dictionary, key_at(array, place), {&value, 1});
  return value;
}

}  // namespace warpmatch::python
