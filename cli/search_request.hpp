// What the command lines have in common.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "options.hpp"
#include "shard.hpp"
#include "terminal.hpp"
#include "warpmatch/warpmatch.hpp"

namespace warpmatch::cli {

constexpr std::string_view kSearchOperands = "(PATTERN | -e PATTERN... | -f FILE...) [FILE...]";

struct SearchRequest {
  struct PatternSource {
    std::string text;
    bool is_file;
  };

  std::vector<PatternSource> patterns;
  PatternFileOptions pattern_files;
  std::vector<std::string> paths;
  std::optional<Shard> shard;
  FileOptions input;
  std::optional<Alphabet> alphabet;            // Unset: told from the first file.
  std::optional<bool> guesses_to_ignore_case;  // Set if the first file has decided it.
  SearchOptions search;
  When colour = When::on_a_terminal;
  bool explain = false;
  bool stats = false;
};

// `long_name` is that of -e.
OptionGroup pattern_options(SearchRequest& request, const char* long_name, std::string_view formats_help);
// -k, --metric, -i, --alphabet and --strand.
std::vector<Option> matching_options(SearchRequest& request);
Option alphabet_option(SearchRequest& request);
Option format_option(SearchRequest& request);
Option field_option(SearchRequest& request);
Option shard_option(SearchRequest& request);
std::vector<Option> colour_options(SearchRequest& request);
// --explain and --stats.
std::vector<Option> reporting_options(SearchRequest& request);

struct EngineHelp {
  std::vector<std::string_view> engines{"auto",         "literal", "shuffle", "literal-set",
                                        "aho-corasick", "seed",    "nfa",     "myers"};
  std::string_view engine = "auto (default), or one to force, such as aho-corasick or myers";
  std::string_view chunk_size = "bytes that a thread takes at a time";
  bool has_no_others = false;  // Else the library judges the name.
};

OptionGroup resource_options(SearchRequest& request, const EngineHelp& help = {});

std::vector<Option> joined(std::vector<Option> options, const std::vector<Option>& more);

// --field chooses JSON Lines.
void settle_format(FileOptions& input);

// The first operand is the pattern, unless an option has given one. The others are the paths, or `no_path` is.
void take_operands(SearchRequest& request, std::vector<std::string> operands, std::string_view no_path = "-");

}  // namespace warpmatch::cli
