// Distances and joins. python/warpmatch/_compare.py makes the public functions of all but `distance`.
#pragma once

#include <nanobind/nanobind.h>

namespace warpmatch::python {

void bind_comparing(nanobind::module_& module);

}  // namespace warpmatch::python
