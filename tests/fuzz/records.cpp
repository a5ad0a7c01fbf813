// Readers of records. A file can be read in chunks, in ranges, as whole records and into a list, and all must agree.
#include <map>
#include <set>

#include "base/formatted.hpp"
#include "fuzz/target.hpp"
#include "support/captures.hpp"
#include "support/files.hpp"
#include "support/oracle.hpp"

namespace warpmatch::test::fuzz {
namespace {

using namespace std::string_literals;

struct Reading {
  std::vector<std::string> hits;
  std::set<std::uint64_t> records;  // That have them.
  std::optional<std::string> error;
};

SearchOptions options_with(std::size_t chunk_size) {
  return {.max_errors = 1, .resources = {.device = "cpu", .threads = 1}, .overrides = {.chunk_size = chunk_size}};
}

template <class Finder>
const Finder& finder_with(std::size_t chunk_size, auto options, InputFormat format = {}) {
  static std::map<std::pair<std::size_t, InputFormat>, Finder> made;
  return made.try_emplace({chunk_size, format}, PatternList{"ACGT"}, options).first->second;
}

std::string described(std::string_view record_name, const Hit& hit, std::string_view text) {
  return formatted("{} {} {} {}", record_name, hit.start, hit.cost, text);
}

Reading in_chunks(const Files& files, std::size_t chunk_size) {
  Reading reading;
  reading.error = error_of([&] {
    finder_with<Searcher>(chunk_size, options_with(chunk_size)).find(files, [&](std::span<const Match> matches) {
      for (const Match& match : matches) {
        reading.hits.push_back(described(match.record_name, match.hit, match.text));
        reading.records.insert(match.hit.record);
      }
      return true;
    });
  });
  return reading;
}

Reading as_list(const std::string& path, InputFormat format) {
  Reading reading;
  reading.error = error_of([&] {
    const RecordList list(path, {.file = {format}, .warn = check_message});
    Query query{{"ACGT"}, {}, options_with(0)};
    while (query.records.size() < list.size()) query.records.emplace_back(list.text(query.records.size()));
    for (const Row& row : oracle(query))
      reading.hits.push_back(described(list.name(row.hit.record), row.hit, row.text));
  });
  return reading;
}

void require_alike(const Reading& whole, const Reading& other, std::string_view way) {
  require(whole.error.has_value() == other.error.has_value(),
          formatted("{}: '{}', but whole: '{}'", way, other.error.value_or(""), whole.error.value_or("")));
  require(whole.error || whole.hits == other.hits, formatted("the hits differ {}", way));
}

void check_grep(const Reading& whole, const std::string& path, InputFormat format, std::size_t chunk_size) {
  const GrepOptions options{.search = options_with(chunk_size), .format = format, .binary_files = BinaryFiles::as_text};
  std::uint64_t selected = 0;
  const auto error = error_of([&] {
    const auto sink = [](std::string_view) { return true; };
    selected = finder_with<Grep>(chunk_size, options, format).run(Files::at({path}), sink);
  });
  require_alike(whole, {whole.hits, {}, error}, "for grep");
  require(error || selected == whole.records.size(), "grep selects other records");
}

void check_readers(Bytes bytes, InputFormat asked) {
  const std::size_t chunk_size = 1 + bytes.below(48);
  const std::size_t share = bytes.below(256);
  const MemoryFile file(bytes.rest());
  const std::string path = file.path();
  InputFormat format{};
  if (error_of([&] { format = File(path, asked).format(); })) return;
  // Compressed files are another target's, and one may swell beyond what the oracle can search.
  if (bytes.rest().starts_with("\x1F\x8B") || bytes.rest().find("\xB5\x2F\xFD") != std::string_view::npos) return;

  const Reading whole = in_chunks(Files::at({path}, {asked}), 0);
  require_alike(whole, in_chunks(Files::at({path}, {asked}), chunk_size), "in small chunks");
  Files ranges = Files::at({path, path}, {asked});
  ranges.range_of = [cut = bytes.rest().size() * share / 255](std::uint64_t part) {
    return part == 0 ? ByteRange{0, cut, true} : ByteRange{cut, UINT64_MAX, true};
  };
  // Wrapped qualities that look like reads may take a cut, and must then cause an error.
  const Reading parts = in_chunks(ranges, 0);
  if (!parts.error.value_or("").ends_with("this FASTQ record is cut short")) require_alike(whole, parts, "in ranges");
  if (format != InputFormat::raw && format != InputFormat::pcap) check_grep(whole, path, format, chunk_size);

  // A list also takes a lone CR for a line end, drops a byte-order mark from any line, and insists on its field.
  if (format == InputFormat::lines && bytes.rest().find_first_of("\r\xEF\xFE") != std::string_view::npos) return;
  const Reading list = as_list(path, asked);
  if (list.error.value_or("").find("no line has text") == std::string::npos) require_alike(whole, list, "in a list");
}

std::vector<std::string> text_seeds() {
  std::vector<std::string> seeds;
  const std::string samples[] = {"xACGT\r\n\nACT AGT\nACG",
                                 "\xEF\xBB\xBF>one x\r\nTAC\r\nGT A\r\n\r\n>empty\n>two\nACGT",
                                 "@a\nACGT\n+\n@III\n@b x\nTTACG\n+b\n+ACGT\n@c\n\n+\n\n",
                                 "@a\nAC\nGT\n+\nII\n@I\n@b\r\nACGT\r\n+\r\nIIII\r\n",
                                 utf16(u">é\nACGT\xD800\n>𐐀\nAC\nGT\n"),
                                 utf16(u"ACGT\r\nAGT", true)};
  for (const std::string& sample : samples) {
    for (std::size_t format = 0; format < 5; ++format) seeds.push_back(choosing(sample, {format, 6, 100}));
  }
  return seeds;
}

std::vector<std::string> json_seeds() {
  return {choosing(R"({"id": 1, "text": "A\u0043GT\n\ud83d\ude00"})"
                   "\r\n\n"
                   R"({"text": null, "x": [true, {"text": "ACGT"}], "text": "ACT"})",
                   {9, 90}),
          choosing(R"({"a": NaN, "b": -Infinity, "c": 123456789012345678901234567890, "text": "\ud800ACGT\\"})"
                   "\n"
                   R"({"te\u0078t": "ACGT", "d": 1e999})",
                   {20, 30})};
}

std::vector<std::string> capture_seeds() {
  using namespace capture;  // NOLINT(google-build-using-namespace)
  const std::string plain = ipv4(17, udp("ACGT"));
  const std::vector<std::string> packets{ethernet(0x0800, ipv4(6, tcp("-ACGT"))),
                                         ethernet(0x8100, "--\x86\xDD" + ipv6(0, "\x11\0------"s + udp("ACGT"))),
                                         ethernet(0x8847, "--\1-" + plain), ethernet(0x8864, "------\0\x21"s + plain)};
  std::vector<std::string> seeds;
  for (const Writer& writer : {kLittle, kBig}) {
    const std::string simple = writer.block(3, writer.word(plain.size()) + plain);
    for (const std::string& file :
         {writer.pcap(1, packets), writer.pcap(101, {plain}) + writer.pcap(0, {"\2\0\0\0"s + plain}),
          writer.section() + writer.interface(101) + simple + writer.interface(1) + writer.packet(1, packets[0])})
      seeds.push_back(choosing(file, {16, 0}));
  }
  return seeds;
}

void check_text(Bytes bytes) {
  using enum InputFormat;
  const InputFormat format = bytes.pick({automatic, lines, raw, fasta, fastq});
  check_readers(bytes, format);
}

}  // namespace

const Target kText{"text", check_text, text_seeds};
const Target kJson{"json", [](Bytes bytes) { check_readers(bytes, InputFormat::jsonl); }, json_seeds};
const Target kCapture{"capture", [](Bytes bytes) { check_readers(bytes, InputFormat::pcap); }, capture_seeds};

}  // namespace warpmatch::test::fuzz
