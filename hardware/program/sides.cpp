#include "program/sides.hpp"

#include <algorithm>
#include <cctype>
#include <cstdio>

#include "common/program.hpp"
#include "warpmatch/error.hpp"
#include "warpmatch/records.hpp"

namespace warpmatch::array {
namespace {

void warn(const std::string& message) { std::fprintf(stderr, "warpmatch_array: warning: %s\n", message.c_str()); }

// The library's advice, after the last semicolon, may name options that this program lacks.
std::string without_options(const std::string& message) {
  const std::size_t advice = message.rfind("; ");
  return message.find(" --", advice) == std::string::npos ? message : message.substr(0, advice);
}

RecordList read_list(const std::string& path, bool is_raw) {
  try {
    return RecordList(path, {.file = {.format = is_raw ? InputFormat::raw : InputFormat::automatic},
                             .warn = [](const std::string& message) { warn(without_options(message)); }});
  } catch (const Error& error) {
    throw Error(error.kind(), without_options(error.what()));
  }
}

bool holds_sequences(const RecordList& list) {
  return list.format() == InputFormat::fasta || list.format() == InputFormat::fastq;
}

// `first` settles which letters are the same.
std::vector<std::string> strings_of(const std::string& path, const RecordList& list, const RecordList& first) {
  if (holds_sequences(list) && !holds_sequences(first))
    warn(escape(path) + " holds sequences, but the first file did not, so case counts");
  if (first.alphabet() == Alphabet::utf8 &&
      std::ranges::any_of(list.column().bytes, [](char byte) { return (byte & 0x80) != 0; }))
    warn(escape(path) + " is not all ASCII, and the chips count bytes, not characters");
  std::vector<std::string> strings;
  while (strings.size() < list.size()) {
    std::string& text = strings.emplace_back(list.text(strings.size()));
    if (!holds_sequences(first)) continue;
    for (char& letter : text) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    if (first.alphabet() == Alphabet::dna) std::ranges::replace(text, 'U', 'T');
  }
  return strings;
}

}  // namespace

Sides read_sides(const std::string& left_path, const std::string& right_path, bool is_raw) {
  if (left_path == "-" && right_path == "-") example::refuse("standard input cannot hold both files");
  const RecordList left = read_list(left_path, is_raw);
  const RecordList right = read_list(right_path, is_raw);
  if (left.size() != right.size()) {
    example::refuse(escape(left_path) + " and " + escape(right_path) + " do not pair up: they have " +
                    std::to_string(left.size()) + " and " + std::to_string(right.size()) +
                    " records. To compare all their bytes, give --raw");
  }
  const RecordList& first = left.column().bytes.empty() ? right : left;
  return {strings_of(left_path, left, first), strings_of(right_path, right, first)};
}

}  // namespace warpmatch::array
