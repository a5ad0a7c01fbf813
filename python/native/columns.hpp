// Results as NumPy arrays, which take over their memory, and as Arrow batches.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <memory>
#include <string>
#include <vector>

namespace warpmatch::python {

namespace nb = nanobind;

// Of bytes, for Python to view as what they are.
template <class Container>
nb::object array_of(Container items) {
  auto kept = std::make_unique<Container>(std::move(items));
  static std::uint64_t nothing = 0;  // NumPy takes no null pointer.
  void* const data = kept->empty() ? &nothing : static_cast<void*>(kept->data());
  const std::size_t size = kept->size() * sizeof(*kept->data());
  const nb::capsule owner(kept.release(), [](void* owned) noexcept { delete static_cast<Container*>(owned); });
  return nb::ndarray<nb::numpy, std::uint8_t>(data, {size}, owner).cast();
}

// A column of strings in the making.
class Texts {
 public:
  void add(std::string_view text) { offsets_.push_back(std::ssize(bytes_ += text)); }
  [[nodiscard]] std::size_t weight() const { return bytes_.size() + (offsets_.size() * sizeof(std::int64_t)); }
  // Its bytes and offsets; it is empty again. Those of a str spell what is not UTF-8 as `\xNN`.
  nb::tuple take(bool is_str);

 private:
  std::string bytes_;
  std::vector<std::int64_t> offsets_{0};
};

void bind_columns(nb::module_& module);
void bind_arrow_export(nb::module_& module);

}  // namespace warpmatch::python
