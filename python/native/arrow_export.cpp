// A table as an Arrow record batch. It has its own copy of the columns, so any thread may release it without the GIL.
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <cerrno>
#include <cstring>
#include <tuple>

#include "arrow_abi.hpp"
#include "columns.hpp"

namespace warpmatch::python {
namespace {

using Contiguous = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
// Its name, its format, and its buffers but for that of validity.
using GivenColumn = std::tuple<std::string, std::string, std::vector<Contiguous>>;
using Names = std::vector<std::pair<std::string, std::string>>;

// What a structure points to. A consumer may move its children out.
template <class Structure>
struct Parts {
  static void release(Structure* structure) {
    delete static_cast<Parts*>(structure->private_data);
    structure->release = nullptr;
  }

  static Owned<Structure> attach(std::unique_ptr<Parts> parts, Structure structure) {
    for (Owned<Structure>& child : parts->children) parts->child_pointers.push_back(&child.value);
    structure.n_children = std::ssize(parts->children);
    structure.children = parts->child_pointers.data();
    structure.release = release;
    structure.private_data = parts.release();
    return Owned<Structure>(structure);
  }

  const void* keep(const void* bytes, std::size_t size) {
    return std::memcpy(memory.emplace_back(std::make_unique_for_overwrite<char[]>(size + 1)).get(), bytes, size);
  }

  std::vector<std::unique_ptr<char[]>> memory;
  std::vector<const void*> buffers;
  std::vector<Owned<Structure>> children;
  std::vector<Structure*> child_pointers;
};

Owned<ArrowSchema> make_schema(const std::string& name, const std::string& format, const Names& children = {}) {
  constexpr std::int64_t kNullable = 2;  // As tables made by pyarrow are, which could otherwise not be joined to it.
  auto parts = std::make_unique<Parts<ArrowSchema>>();
  for (const auto& child : children) parts->children.push_back(make_schema(child.first, child.second));
  ArrowSchema schema{};
  schema.format = static_cast<const char*>(parts->keep(format.c_str(), format.size() + 1));
  schema.name = static_cast<const char*>(parts->keep(name.c_str(), name.size() + 1));
  schema.flags = children.empty() ? kNullable : 0;
  return Parts<ArrowSchema>::attach(std::move(parts), schema);
}

Owned<ArrowArray> make_array(std::int64_t rows, const std::vector<Contiguous>& buffers,
                             const std::vector<GivenColumn>& children = {}) {
  auto parts = std::make_unique<Parts<ArrowArray>>();
  for (const GivenColumn& child : children) parts->children.push_back(make_array(rows, std::get<2>(child)));
  parts->buffers = {nullptr};
  for (const Contiguous& buffer : buffers) parts->buffers.push_back(parts->keep(buffer.data(), buffer.nbytes()));
  ArrowArray array{};
  array.length = rows;
  array.n_buffers = std::ssize(parts->buffers);
  array.buffers = parts->buffers.data();
  return Parts<ArrowArray>::attach(std::move(parts), array);
}

template <class Structure>
void hand_over(Owned<Structure>& owned, Structure* out) {
  *out = std::exchange(owned.value, {});
}

struct OneBatch {
  static OneBatch& of(ArrowStream* stream) { return *static_cast<OneBatch*>(stream->private_data); }

  Names names;
  Owned<ArrowArray> batch;
};

nb::capsule export_stream(std::int64_t rows, const std::vector<GivenColumn>& columns) {
  Names names;
  for (const auto& [name, format, buffers] : columns) names.emplace_back(name, format);
  ArrowStream stream{};
  stream.get_schema = [](ArrowStream* self, ArrowSchema* out) noexcept {
    try {
      Owned<ArrowSchema> schema = make_schema("", "+s", OneBatch::of(self).names);
      hand_over(schema, out);
      return 0;
    } catch (const std::bad_alloc&) {
      return ENOMEM;
    }
  };
  stream.get_next = [](ArrowStream* self, ArrowArray* out) {
    hand_over(OneBatch::of(self).batch, out);
    return 0;
  };
  stream.get_last_error = [](ArrowStream*) { return "out of memory"; };
  stream.release = [](ArrowStream* self) {
    delete &OneBatch::of(self);
    self->release = nullptr;
  };
  stream.private_data = new OneBatch{std::move(names), make_array(rows, {}, columns)};
  // The structure is the first member, so the capsule points to both.
  return {new Owned<ArrowStream>(stream), ArrowStream::kCapsule,
          [](void* owned) noexcept { delete static_cast<Owned<ArrowStream>*>(owned); }};
}

}  // namespace

void bind_arrow_export(nb::module_& module) { module.def("export_stream", export_stream); }

}  // namespace warpmatch::python
