// What `find` and `grep` do before and after their search.
#pragma once

#include <functional>
#include <optional>

#include "search_request.hpp"

namespace warpmatch::cli {

// What the first file suggests.
struct Sample {
  InputFormat format = InputFormat::lines;
  Alphabet alphabet = Alphabet::utf8;
  bool is_empty = false;
};

// Opens files up to the first that holds something, which goes into `first`, so that an empty one does not choose the
// alphabet for the others. Those before it are finished here. Nothing, if none can be read.
std::optional<Sample> open_first(Files& files, std::optional<File>& first);

// Likewise for a shard, which must choose what all the others do. It reports nothing, and keeps no file open.
Sample sample_of_all(std::vector<std::string> paths, const FileOptions& options);

// Reads the patterns, and settles the alphabet and case. `add` takes one that is on the command line.
PatternList prepare_search(SearchRequest& request, const Sample& sample,
                           const std::function<void(PatternList&, std::string_view)>& add);

bool is_of_sequences(InputFormat format);

// It may be followed by that of a compression.
bool has_extension(std::string_view path, std::initializer_list<std::string_view> extensions);

void warn(std::string_view message);
const char* name_of(InputFormat format);
// Speaks of a file that has been opened: under --explain, and if it looks wrong.
void report_file(const SearchRequest& request, const File& file);
void report_usage(const SearchRequest& request, const Usage& usage);

}  // namespace warpmatch::cli
