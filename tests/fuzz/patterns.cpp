// Pattern files. However one is saved, it gives the same patterns; and after an error the list is unchanged.
#include <algorithm>

#include "fuzz/target.hpp"
#include "support/files.hpp"
#include "warpmatch/patterns.hpp"
#include "warpmatch/records.hpp"

namespace warpmatch::test::fuzz {
namespace {

// Nothing after an error.
std::optional<std::vector<std::string>> patterns_in(std::string_view content, const PatternFileOptions& options) {
  PatternList patterns{"first"};
  if (error_of([&] { patterns.add_file(MemoryFile(content).path(), options); })) {
    require(patterns.size() == 1 && patterns.text(0) == "first", "an error changed the list");
    return std::nullopt;
  }
  std::vector<std::string> found;
  for (std::size_t at = 0; at < patterns.size(); ++at) {
    require(!patterns.text(at).empty(), "a pattern is empty");
    found.push_back(std::string(patterns.name(at)) + (patterns.ignores_case(at) ? '~' : '=') +
                    escape(patterns.text(at)));
  }
  return found;
}

void check_patterns(Bytes bytes) {
  using enum PatternFormat;
  const PatternFileOptions options{.format = bytes.pick({automatic, lines, fasta, hex, snort, table}),
                                   .text_is_sequences = true,
                                   .alphabet = bytes.pick({Alphabet::bytes, Alphabet::dna}),
                                   .warn = check_message};
  const std::string_view content = bytes.rest();
  const auto found = patterns_in(content, options);
  if (options.format == table)
    error_of([&] { RecordList(MemoryFile(content).path(), {.column = "seq", .warn = check_message}); });

  const auto is_plain = [](char byte) { return byte == '\n' || byte == '\t' || (byte >= ' ' && byte <= '~'); };
  if (!found || !std::ranges::all_of(content, is_plain)) return;
  std::string windows = "\xEF\xBB\xBF";
  for (const char byte : content) windows += byte == '\n' ? "\r\n" : std::string(1, byte);
  require(patterns_in(windows, options) == found, "CRLF and a byte-order mark change the patterns");
  require(patterns_in(utf16(std::u16string(content.begin(), content.end())), options) == found,
          "UTF-16 changes the patterns");
}

std::vector<std::string> pattern_seeds() {
  return {choosing(">a\nACGT\n", {0, 1}),
          choosing("one two\n\n ACGT \r\nthree", {1, 0}),
          choosing(">a b\nAC\nGT\n\n>c\nNNRY\n", {2, 1}),
          choosing("0d0a\n\n4D 5A ff\n", {3, 0}),
          choosing("# off\nalert tcp any any -> any 80 (msg:\"a;\\\"b\"; content:\"GET|20 0d|\\;\"; nocase; \\\n"
                   "content:!\"no\"; sid:7;)\nalert http (\n content:\"x\", nocase, offset 2;\n /* c */ sid:8;\n)\n",
                   {4, 0}),
          choosing("Title;;\n\nid;Name;seq\n1;\"a \"\"b\"\";\nc\"; ACGT \n;;\n2;\xE9;NA\n", {5, 1}),
          choosing("sep=,\n#pattern,name\nfox,\"x\"\n", {5, 0}),
          choosing("sequence\tid\nAC GT\t1\n", {5, 1})};
}

}  // namespace

const Target kPatterns{"patterns", check_patterns, pattern_seeds};

}  // namespace warpmatch::test::fuzz
