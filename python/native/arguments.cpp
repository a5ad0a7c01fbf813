#include "arguments.hpp"

#include <algorithm>

namespace warpmatch::python {

std::string_view string_argument(nb::handle value, const char* keyword) {
  if (!nb::isinstance<nb::str>(value))
    nb::raise_type_error("%s must be a str, not %s", keyword, Py_TYPE(value.ptr())->tp_name);
  Py_ssize_t size = 0;
  const char* const text = PyUnicode_AsUTF8AndSize(value.ptr(), &size);
  if (text == nullptr) throw nb::python_error();
  return {text, static_cast<std::size_t>(size)};
}

std::size_t choice_argument(nb::handle value, const char* keyword, std::span<const std::string_view> names) {
  const std::string_view given = string_argument(value, keyword);
  if (const auto found = std::ranges::find(names, given); found != names.end())
    return static_cast<std::size_t>(found - names.begin());
  std::string message = std::string(keyword) + " must be one of ";
  for (const std::string_view name : names) message.append("'").append(name).append("', ");
  throw Error(ErrorKind::request, message + "not '" + escape(given) + "'");
}

std::int64_t integer_argument(nb::handle value, const char* keyword, std::int64_t least, std::int64_t most) {
  if (PyIndex_Check(value.ptr()) == 0)
    nb::raise_type_error("%s must be an int, not %s", keyword, Py_TYPE(value.ptr())->tp_name);
  int overflow = 0;
  const std::int64_t number = PyLong_AsLongLongAndOverflow(value.ptr(), &overflow);
  if (number == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  if (overflow > 0 || (overflow == 0 && number > most))
    throw Error(ErrorKind::request, std::string(keyword) + " must be at most " + std::to_string(most));
  if (overflow < 0 || number < least)
    throw Error(ErrorKind::request, std::string(keyword) + " must be at least " + std::to_string(least));
  return number;
}

Resources resource_arguments(nb::handle device, nb::handle threads, nb::handle max_memory) {
  return {.device = std::string(device.is_none() ? "" : string_argument(device, "device")),
          .threads = optional_argument<unsigned>(threads, "threads", 1).value_or(0),
          .max_memory = optional_argument<std::uint64_t>(max_memory, "max_memory", 1).value_or(0)};
}

}  // namespace warpmatch::python
