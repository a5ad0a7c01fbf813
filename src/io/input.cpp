#include "io/input.hpp"

#include "base/characters.hpp"
#include "base/fail.hpp"
#include "base/formatted.hpp"
#include "io/gzip.hpp"
#include "io/sniff.hpp"

namespace warpmatch {
namespace io {

Input::Input(std::string given_path)
    : path(std::move(given_path)),
      file(std::make_shared<FileStream>(path)),
      stream(std::make_shared<PeekStream>(file)) {
  constexpr int kMaxNesting = 4;  // Browsers sometimes compress a download twice.
  for (int depth = 0; peek_first_line(*stream).starts_with(kGzipMagic); ++depth) {
    if (depth == kMaxNesting) refuse("gzip is nested too deeply");
    stream = std::make_shared<PeekStream>(decompress_gzip(stream, file->name()));
    compressed = true;
  }
  if (const std::string_view why = unsupported_compression(stream->head()); !why.empty()) refuse(why);
}

void Input::expect_text() const {
  if (const std::string_view why = unsupported_encoding(stream->head()); !why.empty()) refuse(why);
  if (stream->head().starts_with(kByteOrderMark)) stream->skip(kByteOrderMark.size());
}

void Input::expect_no_container() const {
  if (is_capture(stream->head())) refuse("this is a packet capture");
  if (const std::string_view why = unsupported_container(stream->head()); !why.empty()) refuse(why);
}

void Input::refuse(std::string_view why) const { fail(ErrorKind::input, "{}: {}", file->name(), why); }

void Input::refuse_at(std::size_t line, std::string_view why) const { refuse(formatted("line {}: {}", line, why)); }

Input& input_of(const std::unique_ptr<Input>& held) {
  if (!held) fail(ErrorKind::request, "this File has been moved from");
  return *held;
}

}  // namespace io

namespace {

// With a CR alone for a line end, the first header would swallow the whole file.
bool has_bare_carriage_returns(std::string_view head) {
  head = trim(head);
  return trim(take_line(head)).find('\r') != std::string_view::npos;
}

}  // namespace

File::File(const std::string& path, InputFormat format) : input_(std::make_unique<io::Input>(path)) {
  io::PeekStream& stream = *input_->stream;
  if (format == InputFormat::automatic && io::is_capture(stream.head())) format = InputFormat::pcap;
  if (format == InputFormat::automatic) input_->expect_no_container();
  if (format != InputFormat::raw && format != InputFormat::pcap) input_->expect_text();
  const bool guessed = format == InputFormat::automatic;
  if (guessed) format = io::guess_format(stream, io::extension_of(path));
  const std::string_view head = trim(stream.head());
  const bool may_be_sequences = guessed ? head.starts_with('>') || head.starts_with('@')
                                        : format == InputFormat::fasta || format == InputFormat::fastq;
  if (may_be_sequences && has_bare_carriage_returns(head)) {
    input_->refuse("its lines end in a CR alone; convert them with `tr '\\r' '\\n'`");
  }
  input_->is_empty = stream.ended() && stream.head().empty();
  input_->format = format;
  input_->alphabet = io::guess_alphabet(stream, format);
  if (format == InputFormat::fasta && io::has_position_numbers(stream.head())) {
    input_->refuse("its sequence lines begin with position numbers; remove them with `sed '/^>/!s/[0-9]//g'`");
  }
}

File::File(File&& other) noexcept = default;
File& File::operator=(File&& other) noexcept = default;
File::~File() = default;

bool File::empty() const { return io::input_of(input_).is_empty; }
InputFormat File::format() const { return io::input_of(input_).format; }
Alphabet File::alphabet() const { return io::input_of(input_).alphabet; }

}  // namespace warpmatch
