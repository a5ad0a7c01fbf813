// Running a query through the library, and comparing what comes out.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "support/oracle.hpp"

namespace warpmatch::test {

// How the records reach the library.
enum class Carrier : std::uint8_t { memory, scattered, gpu_memory, lines, fasta, fastq, gzip_fasta };

std::vector<Carrier> carriers_for(const Query& query, bool has_gpu);
std::vector<std::string> engines_for(const Query& query);

PatternList patterns_of(const Query& query);
std::vector<Row> rows_of(const Searcher& searcher, Text text);
std::vector<std::string> to_strings(const std::vector<Row>& rows);

// Whether `find`, `find_all` and each way of counting all give these rows.
testing::AssertionResult finds(const Query& query, Carrier carrier, const std::vector<Row>& expected);

// Whether the check is true in a forked child.
bool holds_in_child(const std::function<bool()>& check);

// Whether `action` throws an Error of this kind whose message holds `words`.
testing::AssertionResult is_refused(ErrorKind kind, std::string_view words, const std::function<void()>& action);

}  // namespace warpmatch::test
