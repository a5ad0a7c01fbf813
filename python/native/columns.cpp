#include "columns.hpp"

#include <utility>

#include "ascii.hpp"

namespace warpmatch::python {
namespace {

nb::object object_of(std::string_view text, bool is_str) {
  PyObject* const object = is_str ? PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace")
                                  : PyBytes_FromStringAndSize(text.data(), std::ssize(text));
  if (object == nullptr) throw nb::python_error();
  return nb::steal(object);
}

nb::list split(const nb::ndarray<const std::uint8_t, nb::ndim<1>, nb::c_contig>& data,
               const nb::ndarray<const std::int64_t, nb::ndim<1>, nb::c_contig>& offsets, bool is_str) {
  const std::string_view bytes(reinterpret_cast<const char*>(data.data()), data.size());
  nb::list strings;
  for (std::size_t at = 1; at < offsets.size(); ++at) {
    const std::string_view through = bytes.substr(0, static_cast<std::size_t>(offsets(at)));
    strings.append(object_of(through.substr(static_cast<std::size_t>(offsets(at - 1))), is_str));
  }
  return strings;
}

}  // namespace

nb::tuple Texts::take(bool is_str) {
  Texts taken = std::exchange(*this, {});
  if (is_str && !is_all_ascii(taken.bytes_)) {
    for (std::size_t at = 1; at < taken.offsets_.size(); ++at) {
      const std::string_view text(taken.bytes_.data() + taken.offsets_[at - 1],
                                  taken.bytes_.data() + taken.offsets_[at]);
      if (is_all_ascii(text)) {
        add(text);
      } else {
        const auto valid = nb::borrow<nb::bytes>(object_of(text, true).attr("encode")());
        add({valid.c_str(), valid.size()});
      }
    }
    taken = std::exchange(*this, {});
  }
  return nb::make_tuple(array_of(std::move(taken.bytes_)), array_of(std::move(taken.offsets_)), is_str);
}

void bind_columns(nb::module_& module) { module.def("split", split); }

}  // namespace warpmatch::python
