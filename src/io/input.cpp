#include "io/input.hpp"

#include "base/bytes.hpp"
#include "base/characters.hpp"
#include "base/fail.hpp"
#include "base/formatted.hpp"
#include "io/decoder.hpp"
#include "io/json_lines.hpp"
#include "io/ranges.hpp"
#include "io/sniff.hpp"

namespace warpmatch {
namespace io {

Input::Input(std::string given_path, bool verbatim)
    : path(std::move(given_path)),
      file(std::make_shared<FileStream>(path)),
      stream(std::make_shared<PeekStream>(file)),
      text_begin(file->position()) {
  constexpr int kMaxNesting = 4;  // Browsers sometimes compress a download twice.
  if (verbatim) {
    stream->peek_ready(kBinarySample);
    return;
  }
  for (int depth = 0; peek_signature(*stream).starts_with(kGzipMagic) || is_zstd(stream->head()); ++depth) {
    if (depth == kMaxNesting) refuse("compression is nested too deeply");
    const auto decompress = is_zstd(stream->head()) ? decompress_zstd : decompress_gzip;
    stream = std::make_shared<PeekStream>(decompress(stream, file->name()));
    is_decoded = true;
  }
  if (const std::string_view why = unsupported_compression(stream->head()); !why.empty()) refuse(why);
}

Input& Input::of(const File& file) {
  if (!file.input_) fail(ErrorKind::request, "this File has been moved from");
  return *file.input_;
}

void Input::expect_text(bool may_be_binary) {
  constexpr std::string_view kUnmarked =
      "this looks like UTF-16 without a byte-order mark; convert it with `iconv -f UTF-16LE -t UTF-8`, or UTF-16BE";
  const std::string_view head = stream->head();
  if (const std::string_view why = unsupported_encoding(head); !why.empty()) refuse(why);
  if (const bool is_big_endian = head.starts_with("\xFE\xFF"); is_big_endian || head.starts_with("\xFF\xFE")) {
    stream->skip(2);
    stream = std::make_shared<PeekStream>(decode_utf16(stream, file->name(), is_big_endian));
    stream->peek_ready(kBinarySample);
    is_decoded = true;
  } else if (looks_like_utf16(head)) {
    if (!may_be_binary) refuse(kUnmarked);
    warnings.push_back(formatted("{}: {}", file->name(), kUnmarked));
  }
  // Converting a marked file to UTF-16 leaves it with two.
  if (stream->head().starts_with(kByteOrderMark)) {
    stream->skip(kByteOrderMark.size());
    text_begin += kByteOrderMark.size();
  }
}

void Input::expect_no_container() const {
  if (is_capture(stream->head())) refuse("this is a packet capture");
  if (const std::string_view why = unsupported_container(stream->head()); !why.empty()) refuse(why);
}

void Input::refuse(std::string_view why) const { fail(ErrorKind::input, "{}: {}", file->name(), why); }

void Input::refuse_at(std::size_t line, std::string_view why) const { refuse(formatted("line {}: {}", line, why)); }

std::shared_ptr<PeekStream> Input::take_stream() {
  if (!stream) fail(ErrorKind::request, "{}: a File can be searched only once", file->name());
  return std::move(stream);
}

}  // namespace io

namespace {

// With a CR alone for a line end, the first header would swallow the whole file.
bool has_bare_carriage_returns(std::string_view head) {
  head = trim(head);
  return trim(take_line(head)).find('\r') != std::string_view::npos;
}

void guess_format_of(io::Input& input) {
  const std::string extension = io::extension_of(input.path);
  input.format = io::guess_format(*input.stream, extension);
  if (input.format != InputFormat::lines || input.stream->head().empty()) return;
  const std::string& name = input.file->name();
  if (const std::string_view head = io::peek_first_line(*input.stream);
      head.find_first_of(std::string_view("\n\0", 2)) == std::string_view::npos && has_bare_carriage_returns(head))
    input.warnings.push_back(formatted("{} is searched as one line, since {}", name, io::kLinesEndInCr));
  if (extension == ".fa" || extension == ".fasta" || extension == ".fna")
    input.warnings.push_back(name + " is not FASTA, so each line is searched alone; does it lack its '>' header?");
  if (extension == ".jsonl" || extension == ".ndjson")
    input.warnings.push_back(name + " is read as whole lines, JSON and all; give --field, or --input lines");
  if (extension == ".pcap" || extension == ".pcapng")
    input.warnings.push_back(name + " does not begin as a capture does, so it is searched as lines");
}

void check_sequences(const io::Input& input, bool is_guessed) {
  if (!is_guessed && input.format != InputFormat::fasta && input.format != InputFormat::fastq) return;
  const std::string_view head = trim(io::peek_first_line(*input.stream));
  if ((!is_guessed || head.starts_with('>') || head.starts_with('@')) && has_bare_carriage_returns(head))
    input.refuse(std::string(io::kLinesEndInCr));
}

// A missing field is an empty record, so a mistyped name would find nothing in silence.
void check_field(io::Input& input) {
  constexpr std::size_t kLongestChecked = 16 * kMiB;
  io::PeekStream& stream = *input.stream;
  for (std::size_t seen = 0;
       !stream.ended() && seen < kLongestChecked && stream.head().find('\n', seen) == std::string_view::npos;) {
    seen = stream.head().size();
    stream.peek(seen + 1);
  }
  const std::string_view head = stream.head();
  input.lacks_field = io::JsonLines::lack(stream.ended() ? head : head.substr(0, last_line_start(head)), input.field);
  if (input.lacks_field)
    input.warnings.push_back(
        formatted("{}: its first lines have no field {}; name a key of the outermost object with --field",
                  input.file->name(), quote(input.field)));
}

}  // namespace

File::File(const std::string& path, InputFormat format) : File(path, FileOptions{.format = format}) {}

File::File(const std::string& path, const FileOptions& options)
    : input_(std::make_unique<io::Input>(path, options.verbatim)) {
  io::Input& input = *input_;
  if (input.file->identity() == options.output) input.refuse("this file is also the output");
  InputFormat& format = input.format = options.format;
  if (format == InputFormat::automatic && options.field) format = InputFormat::jsonl;
  if (options.field && format != InputFormat::jsonl) fail(ErrorKind::request, "only JSON Lines have a field");
  if (format == InputFormat::automatic && io::is_capture(io::peek_first_line(*input.stream)))
    format = InputFormat::pcap;
  const bool is_guessed = format == InputFormat::automatic;
  if (is_guessed) input.expect_no_container();
  if (format != InputFormat::raw && format != InputFormat::pcap && !options.verbatim)
    input.expect_text(format == InputFormat::lines);
  if (is_guessed) guess_format_of(input);
  check_sequences(input, is_guessed);
  io::PeekStream& stream = *input.stream;
  input.is_empty = stream.ended() && stream.head().empty();
  input.alphabet = io::guess_alphabet(stream, format);
  if (format == InputFormat::fasta && io::has_position_numbers(stream.head())) {
    input.refuse("its sequence lines begin with position numbers; remove them with `sed '/^>/!s/[0-9]//g'`");
  }
  input.field = options.field.value_or("text");
  if (format == InputFormat::jsonl) check_field(input);
}

File::File(File&& other) noexcept = default;
File& File::operator=(File&& other) noexcept = default;
File::~File() = default;

Files Files::at(std::vector<std::string> paths, FileOptions options) {
  auto next_path = [paths = std::move(paths), next = std::size_t{0}]() mutable {
    return next < paths.size() ? std::optional(paths[next++]) : std::nullopt;
  };
  return {.next_path = std::move(next_path), .options = std::move(options)};
}

const std::string& File::path() const { return io::Input::of(*this).path; }
bool File::empty() const { return io::Input::of(*this).is_empty; }
InputFormat File::format() const { return io::Input::of(*this).format; }
Alphabet File::alphabet() const { return io::Input::of(*this).alphabet; }
bool File::is_divisible() const { return io::is_divisible(io::Input::of(*this)); }
const std::vector<std::string>& File::warnings() const { return io::Input::of(*this).warnings; }

}  // namespace warpmatch
