// Sources that are Arrow arrays, or streams of them.
#include <algorithm>
#include <vector>

#include "arrow_layout.hpp"
#include "gil.hpp"
#include "source.hpp"

namespace warpmatch::python {
namespace {

struct Chunks {
  void add(Owned<ArrowArray> array) {
    if (array.value.length == 0) return;
    starts.push_back(starts.back() + static_cast<std::uint64_t>(array.value.length));
    arrays.push_back(std::move(array));
  }

  // visit(array, index in it, strings before it, count)
  void split(std::uint64_t first, std::uint64_t count, auto visit) const {
    auto chunk = static_cast<std::size_t>(std::ranges::upper_bound(starts, first) - starts.begin()) - 1;
    for (std::uint64_t done = 0; done < count; ++chunk) {
      const std::uint64_t own = std::min(count - done, starts[chunk + 1] - first - done);
      visit(arrays[chunk].value, static_cast<std::int64_t>(first + done - starts[chunk]), done, own);
      done += own;
    }
  }

  void read(std::uint64_t first, std::span<std::string_view> views) const {
    split(first, views.size(),
          [&](const ArrowArray& array, std::int64_t index, std::uint64_t before, std::uint64_t own) {
            layout.read(array, index, views.subspan(before, own));
          });
  }

  [[nodiscard]] Scattered::Extent measure(std::uint64_t first, std::uint64_t count) const {
    Scattered::Extent all;
    split(first, count, [&](const ArrowArray& array, std::int64_t index, std::uint64_t before, std::uint64_t own) {
      const Scattered::Extent part = layout.measure(array, index, static_cast<std::int64_t>(own));
      all = {all.size + part.size, before == 0 ? part.bytes : nullptr};
    });
    return all;
  }

  void prefetch(std::uint64_t record) const {
    split(record, 1, [&](const ArrowArray& array, std::int64_t index, auto...) { layout.prefetch(array, index); });
  }

  ArrowLayout layout;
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
    auto chunks = std::make_shared<Chunks>(ArrowLayout(take_from<ArrowSchema>(capsules[0]).value));
    chunks->add(take_from<ArrowArray>(capsules[1]));
    return chunks;
  }
  Owned<ArrowStream> owned = take_from<ArrowStream>(capsules);
  ArrowStream& stream = owned.value;
  // Its producer may need the GIL on another thread.
  const auto call = [&](auto function, auto& result) {
    const WithoutGil released;
    if (function(&stream, &result.value) == 0) return;
    const char* const why = stream.get_last_error(&stream);
    throw Error(ErrorKind::input, "the Arrow stream failed: " + escape(why != nullptr ? why : "it gave no reason"));
  };
  Owned<ArrowSchema> schema;
  call(stream.get_schema, schema);
  auto chunks = std::make_shared<Chunks>(ArrowLayout(schema.value));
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
  const ArrowLayout& layout = chunks->layout;
  const auto get = [&all = *chunks](std::uint64_t first, std::span<std::string_view> views) { all.read(first, views); };
  const auto measure = [&all = *chunks](std::uint64_t first, std::uint64_t count) { return all.measure(first, count); };
  Source source{.value = Scattered{chunks->starts.back(), get, measure},
                .owner = chunks,
                .prefetch = [&all = *chunks](std::uint64_t record) { all.prefetch(record); },
                .count = chunks->starts.back(),
                .is_str = layout.is_str()};
  for (std::size_t chunk = 0; chunk < chunks->arrays.size(); ++chunk) {
    const ArrowArray& array = chunks->arrays[chunk].value;
    source.bytes += static_cast<std::uint64_t>(layout.bytes(array));
    if (source.first_null) continue;
    if (const auto index = layout.first_null(array))
      source.first_null = chunks->starts[chunk] + static_cast<std::uint64_t>(*index);
  }
  return source;
}

}  // namespace warpmatch::python
