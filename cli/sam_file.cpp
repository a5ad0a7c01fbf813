#include "sam_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "terminal.hpp"
#include "warpmatch/warpmatch.hpp"

namespace warpmatch::cli {
namespace {

constexpr std::size_t kMostHeld = std::size_t{1} << 20;

std::string temporary_folder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

[[noreturn]] void fail_to_spool() {
  const std::string why = std::generic_category().message(errno);
  throw std::runtime_error("cannot keep SAM's rows in " + escape(temporary_folder()) + ": " + why +
                           "; set TMPDIR to another folder");
}

std::FILE* open_spool() {
  std::string path = temporary_folder() + "/warpmatch-XXXXXX";
  const int descriptor = mkstemp(path.data());
  if (descriptor < 0) fail_to_spool();
  unlink(path.c_str());
  std::FILE* file = fdopen(descriptor, "w+");
  if (file == nullptr) fail_to_spool();
  return file;
}

}  // namespace

SamFile::SamFile() : header_(row_header(RowFormat::sam)), spool_(nullptr, std::fclose) {}

void SamFile::add_record(std::string_view name, std::uint64_t length) {
  const std::string line = sam_reference_line(name, length);
  if (!names_.emplace(line, 0, line.rfind('\t')).second) {
    throw std::runtime_error("two records are called '" + escape(name) +
                             "', which SAM cannot tell apart; rename one, or give --format tsv");
  }
  header_ += line;
  if (header_.size() > kMostHeld) print(std::exchange(header_, {}));
}

void SamFile::add_rows(std::string_view rows) {
  rows_ += rows;
  if (rows_.size() < kMostHeld) return;
  if (!spool_) spool_.reset(open_spool());
  if (std::fwrite(rows_.data(), 1, rows_.size(), spool_.get()) < rows_.size()) fail_to_spool();
  rows_.clear();
}

void SamFile::finish() {
  if (spool_ && std::fseek(spool_.get(), 0, SEEK_SET) != 0) fail_to_spool();
  print(header_);
  std::string block(spool_ ? kMostHeld : 0, '\0');
  while (spool_ && std::feof(spool_.get()) == 0) {
    const std::size_t size = std::fread(block.data(), 1, block.size(), spool_.get());
    if (std::ferror(spool_.get()) != 0) fail_to_spool();
    print({block.data(), size});
  }
  print(rows_);
}

}  // namespace warpmatch::cli
