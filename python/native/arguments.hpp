// Keyword arguments as the library's options, with errors that name the keyword.
#pragma once

#include <nanobind/nanobind.h>

#include <array>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "warpmatch/warpmatch.hpp"

namespace warpmatch::python {

namespace nb = nanobind;

// In the order of their enumerations.
constexpr std::array<std::string_view, 3> kMetricNames{"edit", "hamming", "indel"};
constexpr std::array<std::string_view, 3> kAlphabetNames{"bytes", "utf8", "dna"};
constexpr std::array<std::string_view, 7> kFormatNames{"auto", "lines", "raw", "fasta", "fastq", "pcap", "jsonl"};

inline std::string string_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

// It lasts as long as the object.
std::string_view string_argument(nb::handle value, const char* keyword);
std::size_t choice_argument(nb::handle value, const char* keyword, std::span<const std::string_view> names);
std::int64_t integer_argument(nb::handle value, const char* keyword, std::int64_t least, std::int64_t most);

template <class Enum>
Enum enum_argument(nb::handle value, const char* keyword, std::span<const std::string_view> names) {
  return static_cast<Enum>(choice_argument(value, keyword, names));
}

// Nothing for None.
template <class Integer>
std::optional<Integer> optional_argument(nb::handle value, const char* keyword, Integer least) {
  if (value.is_none()) return std::nullopt;
  constexpr auto kMost =
      static_cast<std::int64_t>(std::min<std::uint64_t>(std::numeric_limits<Integer>::max(), INT64_MAX));
  return static_cast<Integer>(integer_argument(value, keyword, static_cast<std::int64_t>(least), kMost));
}

Resources resource_arguments(nb::handle device, nb::handle threads, nb::handle max_memory);

}  // namespace warpmatch::python
