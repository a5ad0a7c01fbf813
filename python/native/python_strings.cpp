// Sources that are Python's own objects. ASCII and bytes are read in place. Other text is encoded here, since Python
// would keep its UTF-8 for as long as the str lives.
#include <algorithm>
#include <cmath>
#include <vector>

#include "gil.hpp"
#include "source.hpp"

namespace warpmatch::python {
namespace {

class Encoder {
 public:
  // The result lasts as long as this does. It needs no GIL.
  std::string_view encode(PyObject* string) {
    const auto length = static_cast<std::size_t>(PyUnicode_GET_LENGTH(string));
    if (PyUnicode_KIND(string) == PyUnicode_1BYTE_KIND) return encode(PyUnicode_1BYTE_DATA(string), length, 2);
    if (PyUnicode_KIND(string) == PyUnicode_2BYTE_KIND) return encode(PyUnicode_2BYTE_DATA(string), length, 3);
    return encode(PyUnicode_4BYTE_DATA(string), length, 4);
  }

  std::string_view keep(std::string_view bytes) {
    char* const begin = room_for(bytes.size());
    return commit(begin + bytes.copy(begin, bytes.size()));
  }

  [[nodiscard]] bool has_met_surrogates() const { return has_met_surrogates_; }

 private:
  template <class Unit>
  std::string_view encode(const Unit* units, std::size_t length, std::size_t most_bytes_each) {
    constexpr std::size_t kGroup = 16;
    char* out = room_for(length * most_bytes_each);
    for (std::size_t at = 0; at < length; at += kGroup) {
      if (length - at >= kGroup) {
        Unit any = 0;
        for (std::size_t lane = 0; lane < kGroup; ++lane) any |= units[at + lane];
        if (any < 0x80) {
          out = std::transform(units + at, units + at + kGroup, out, [](Unit unit) { return static_cast<char>(unit); });
          continue;
        }
      }
      for (std::size_t next = at; next < std::min(length, at + kGroup); ++next) out = write(out, units[next]);
    }
    return commit(out);
  }

  char* write(char* out, std::uint32_t point) {
    const bool is_surrogate = point >= 0xD800 && point < 0xE000;
    has_met_surrogates_ |= is_surrogate;
    const unsigned following = point < 0x80 || is_surrogate ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    constexpr unsigned kLeads[]{0, 0xC0, 0xE0, 0xF0};
    *out++ = static_cast<char>(is_surrogate ? 0xFF : kLeads[following] | (point >> (6 * following)));
    for (unsigned left = following; left-- > 0;) *out++ = static_cast<char>(0x80 | ((point >> (6 * left)) & 0x3F));
    return out;
  }

  char* room_for(std::size_t bytes) {
    if (bytes > static_cast<std::size_t>(end_ - next_)) {
      const std::size_t size = std::max(bytes, std::size_t{256} << std::min<std::size_t>(blocks_.size(), 14));
      next_ = blocks_.emplace_back(std::make_unique_for_overwrite<char[]>(size)).get();
      end_ = next_ + size;
    }
    return next_;
  }

  std::string_view commit(char* end) { return {std::exchange(next_, end), end}; }

  std::vector<std::unique_ptr<char[]>> blocks_;
  char* next_ = nullptr;
  char* end_ = nullptr;
  bool has_met_surrogates_ = false;
};

// Its exporter cannot resize or close it meanwhile.
struct HeldBuffer {
  explicit HeldBuffer(nb::handle exporter) {
    if (PyObject_GetBuffer(exporter.ptr(), &view, PyBUF_SIMPLE) != 0) throw nb::python_error();
  }
  HeldBuffer(const HeldBuffer&) = delete;
  HeldBuffer& operator=(const HeldBuffer&) = delete;
  ~HeldBuffer() { PyBuffer_Release(&view); }

  Py_buffer view{};
};

std::string_view view_of(const void* bytes, Py_ssize_t size) {
  return {static_cast<const char*>(bytes), static_cast<std::size_t>(size)};
}

std::string_view ascii_of(PyObject* string) { return view_of(PyUnicode_DATA(string), PyUnicode_GET_LENGTH(string)); }
std::string_view bytes_of(PyObject* bytes) { return view_of(PyBytes_AS_STRING(bytes), PyBytes_GET_SIZE(bytes)); }

bool is_null(PyObject* item) {
  return item == Py_None || (PyFloat_Check(item) && std::isnan(PyFloat_AS_DOUBLE(item))) ||
         std::string_view(Py_TYPE(item)->tp_name).ends_with("NAType");
}

}  // namespace

Source source_of_string(nb::handle string) {
  PyObject* const object = string.ptr();
  Source source{.value = {}, .is_single = true, .is_str = PyUnicode_Check(object) != 0};
  std::string_view bytes;
  if (source.is_str && PyUnicode_IS_ASCII(object)) {
    source.is_ascii = true;
    bytes = ascii_of(object);
  } else if (source.is_str) {
    constexpr Py_ssize_t kLong = 1 << 16;
    const auto encoder = std::make_shared<Encoder>();
    std::optional<WithoutGil> released;
    if (PyUnicode_GET_LENGTH(object) > kLong) released.emplace();
    bytes = encoder->encode(object);
    source.has_surrogates = encoder->has_met_surrogates();
    source.owner = encoder;
  } else if (PyBytes_Check(object)) {
    bytes = bytes_of(object);
  } else {
    if (PyObject_CheckBuffer(object) == 0)
      nb::raise_type_error("expected one str or bytes, not %s; cdist and cpdist take lists", Py_TYPE(object)->tp_name);
    const auto buffer = std::make_shared<HeldBuffer>(string);
    if (buffer->view.itemsize != 1) nb::raise_type_error("expected a buffer of bytes, not of wider items");
    bytes = view_of(buffer->view.buf, buffer->view.len);
    source.owner = buffer;
  }
  source.value = bytes;
  source.bytes = bytes.size();
  return source;
}

Source source_of_tuple(nb::tuple strings) {
  constexpr std::size_t kAhead = 32;
  struct Kept {
    nb::tuple strings;
    std::vector<std::string_view> views{};
    Encoder encoder{};
  };
  const auto kept = std::make_shared<Kept>(std::move(strings));
  Source source{.value = {}, .owner = kept, .count = kept->strings.size(), .is_ascii = true};
  kept->views.reserve(source.count);
  bool has_bytes = false;
  for (std::size_t index = 0; index < source.count; ++index) {
    __builtin_prefetch(PyTuple_GET_ITEM(kept->strings.ptr(), std::min(index + kAhead, source.count - 1)));
    PyObject* const item = PyTuple_GET_ITEM(kept->strings.ptr(), index);
    std::string_view bytes;
    if (PyUnicode_Check(item)) {
      source.is_str = true;
      source.is_ascii = source.is_ascii && PyUnicode_IS_ASCII(item);
      bytes = PyUnicode_IS_ASCII(item) ? ascii_of(item) : kept->encoder.encode(item);
    } else if (PyBytes_Check(item) || PyByteArray_Check(item)) {
      has_bytes = true;
      bytes = PyBytes_Check(item)
                  ? bytes_of(item)
                  : kept->encoder.keep(view_of(PyByteArray_AS_STRING(item), PyByteArray_GET_SIZE(item)));
    } else if (is_null(item)) {
      source.first_null = source.first_null.value_or(index);
    } else {
      nb::raise_type_error("item %zu is %s, not str or bytes", index, Py_TYPE(item)->tp_name);
    }
    if (has_bytes && source.is_str) nb::raise_type_error("item %zu mixes str and bytes in one list", index);
    source.bytes += kept->views.emplace_back(bytes).size();
  }
  source.has_kind = has_bytes || source.is_str;
  source.has_surrogates = kept->encoder.has_met_surrogates();
  source.value =
      Scattered{source.count, [all = kept->views.data()](std::uint64_t first, std::span<std::string_view> views) {
                  std::copy_n(all + first, views.size(), views.begin());
                }};
  return source;
}

}  // namespace warpmatch::python
