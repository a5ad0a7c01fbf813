// Sources that are Arrow arrays: strings or bytes with offsets, views or a fixed size, or a dictionary of those.
#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <numeric>
#include <vector>

#include "arrow_abi.hpp"
#include "source.hpp"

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

void read_by_views(const ArrowArray& array, std::int64_t first, Views views) {
  struct View {
    std::uint32_t size;
    std::uint32_t prefix;  // A short string lies here, and over what follows.
    std::uint32_t buffer;
    std::uint32_t offset;
  };
  constexpr std::uint32_t kLongestInline = 12;
  const auto* const sizes = buffer_of<std::uint64_t>(array, array.n_buffers - 1);
  for (std::string_view& string : views) {
    const View& view = buffer_of<View>(array, 1)[first];
    if (view.size <= kLongestInline) {
      string = {reinterpret_cast<const char*>(&view.prefix), view.size};
    } else if (view.buffer < array.n_buffers - 3 && std::uint64_t{view.offset} + view.size <= sizes[view.buffer]) {
      string = {buffer_of<char>(array, 2 + view.buffer) + view.offset, view.size};
    } else if (!is_null_at(array, first)) {
      refuse_as_damaged();
    }
    ++first;
  }
}

// How the arrays of one schema are read.
class Layout {
 public:
  explicit Layout(const ArrowSchema& schema) {
    const std::string_view format = schema.format;
    if (schema.dictionary != nullptr) {
      values_ = std::make_unique<Layout>(*schema.dictionary);
      width_ = std::int64_t{1} << (std::string_view("cCsSiIlL").find(format.front()) / 2 % 4);
    } else if (format.starts_with("w:")) {
      std::from_chars(format.begin() + 2, format.end(), width_);
    } else if (format == "+s") {
      nb::raise_type_error("expected one column of strings, not a table; pick one, as in table['text']");
    } else if (std::ranges::count(std::array{"u", "U", "vu", "z", "Z", "vz", "n"}, format) == 0) {
      nb::raise_type_error("expected a column of strings or bytes, not of Arrow's format '%s'", escape(format).c_str());
    }
    kind_ = format.front();
    is_str_ = values_ ? values_->is_str_ : format.ends_with('u') || format == "U";
  }

  [[nodiscard]] bool is_str() const { return is_str_; }

  // A null is empty, whatever lies under it.
  void read(const ArrowArray& array, std::int64_t index, Views views) const {
    const std::int64_t first = array.offset + index;
    if (values_ || kind_ == 'w') {
      for (std::int64_t place = first; std::string_view & view : views) view = read_one(array, place++);
    } else if (kind_ == 'v') {
      read_by_views(array, first, views);
    } else if (kind_ != 'n') {
      (kind_ == 'u' || kind_ == 'z' ? read_by_offsets<std::int32_t> : read_by_offsets<std::int64_t>)(array, first,
                                                                                                     views);
    }
    if (array.null_count == 0 && kind_ != 'n') return;
    for (std::int64_t place = first; std::string_view & view : views) {
      if (kind_ == 'n' || is_null_at(array, place++)) view = {};
    }
  }

  [[nodiscard]] std::optional<std::int64_t> first_null(const ArrowArray& array) const {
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

  // Roughly; with offsets, up to its last.
  [[nodiscard]] std::int64_t bytes(const ArrowArray& array) const {
    if (array.length == 0 || kind_ == 'n') return 0;
    if (values_) return array.length * (1 + (values_->bytes(*array.dictionary) / (array.dictionary->length + 1)));
    if (kind_ == 'w') return array.length * width_;
    if (kind_ == 'u' || kind_ == 'z') return buffer_of<std::int32_t>(array, 1)[array.offset + array.length];
    if (kind_ != 'v') return buffer_of<std::int64_t>(array, 1)[array.offset + array.length];
    const auto* const sizes = buffer_of<std::int64_t>(array, array.n_buffers - 1);
    return std::accumulate(sizes, sizes + array.n_buffers - 3, array.length * 12);
  }

  // The library's own layout, if it has that.
  [[nodiscard]] std::optional<Column> as_column(const ArrowArray& array) const {
    if (values_ || (kind_ != 'U' && kind_ != 'Z') || array.null_count != 0 || array.length == 0) return std::nullopt;
    return Column{{buffer_of<char>(array, 2), static_cast<std::size_t>(std::max<std::int64_t>(bytes(array), 0))},
                  {buffer_of<std::int64_t>(array, 1) + array.offset, static_cast<std::size_t>(array.length + 1)}};
  }

 private:
  [[nodiscard]] std::int64_t key_at(const ArrowArray& array, std::int64_t place) const {
    static_assert(std::endian::native == std::endian::little);
    std::int64_t key = 0;
    std::memcpy(&key, buffer_of<char>(array, 1) + (place * width_), static_cast<std::size_t>(width_));
    if (key < 0 || key >= array.dictionary->length) refuse_as_damaged();
    return key;
  }

  [[nodiscard]] std::string_view read_one(const ArrowArray& array, std::int64_t place) const {
    if (!values_) return {buffer_of<char>(array, 1) + (place * width_), static_cast<std::size_t>(width_)};
    std::string_view value;
    if (!is_null_at(array, place)) values_->read(*array.dictionary, key_at(array, place), {&value, 1});
    return value;
  }

  char kind_;
  bool is_str_;
  std::int64_t width_ = 0;  // Of a key, or of a string of fixed size.
  std::unique_ptr<Layout> values_;
};

struct Chunks {
  void add(Owned<ArrowArray> array) {
    if (array.value.length == 0) return;
    starts.push_back(starts.back() + static_cast<std::uint64_t>(array.value.length));
    arrays.push_back(std::move(array));
  }

  void read(std::uint64_t first, Views views) const {
    auto chunk = static_cast<std::size_t>(std::ranges::upper_bound(starts, first) - starts.begin()) - 1;
    for (; !views.empty(); first = starts[++chunk]) {
      const std::size_t count = std::min<std::uint64_t>(views.size(), starts[chunk + 1] - first);
      layout.read(arrays[chunk].value, static_cast<std::int64_t>(first - starts[chunk]), views.first(count));
      views = views.subspan(count);
    }
  }

  Layout layout;
  std::vector<Owned<ArrowArray>> arrays{};
  std::vector<std::uint64_t> starts{0};
};

template <class Structure>
Owned<Structure> take_from(nb::handle capsule) {
  auto* const structure = static_cast<Structure*>(PyCapsule_GetPointer(capsule.ptr(), Structure::kCapsule));
  if (structure == nullptr) throw nb::python_error();
  if (structure->release == nullptr) throw Error(ErrorKind::request, "this Arrow capsule has been read already");
  return Owned<Structure>(*structure);
}

std::shared_ptr<Chunks> read_chunks(nb::handle capsules) {
  if (nb::isinstance<nb::tuple>(capsules)) {
    auto chunks = std::make_shared<Chunks>(Layout(take_from<ArrowSchema>(capsules[0]).value));
    chunks->add(take_from<ArrowArray>(capsules[1]));
    return chunks;
  }
  Owned<ArrowStream> owned = take_from<ArrowStream>(capsules);
  ArrowStream& stream = owned.value;
  // Its producer may need the GIL on another thread.
  const auto call = [&](auto function, auto& result) {
    const nb::gil_scoped_release released;
    if (function(&stream, &result.value) == 0) return;
    const char* const why = stream.get_last_error(&stream);
    throw Error(ErrorKind::input, "the Arrow stream failed: " + escape(why != nullptr ? why : "it gave no reason"));
  };
  Owned<ArrowSchema> schema;
  call(stream.get_schema, schema);
  auto chunks = std::make_shared<Chunks>(Layout(schema.value));
  for (;;) {
    Owned<ArrowArray> array;
    call(stream.get_next, array);
    if (array.value.release == nullptr) return chunks;
    chunks->add(std::move(array));
  }
}

}  // namespace

Source source_of_arrow(nb::handle capsules) {
  const std::shared_ptr<Chunks> chunks = read_chunks(capsules);
  const Layout& layout = chunks->layout;
  Source source{.value = Scattered{chunks->starts.back(),
                                   [&all = *chunks](std::uint64_t first, Views views) { all.read(first, views); }},
                .owner = chunks,
                .count = chunks->starts.back(),
                .is_str = layout.is_str()};
  for (std::size_t chunk = 0; chunk < chunks->arrays.size(); ++chunk) {
    const ArrowArray& array = chunks->arrays[chunk].value;
    source.bytes += static_cast<std::uint64_t>(layout.bytes(array));
    if (source.first_null) continue;
    if (const auto index = layout.first_null(array))
      source.first_null = chunks->starts[chunk] + static_cast<std::uint64_t>(*index);
  }
  if (chunks->arrays.size() != 1) return source;
  if (const std::optional<Column> column = layout.as_column(chunks->arrays.front().value)) source.value = *column;
  return source;
}

}  // namespace warpmatch::python
