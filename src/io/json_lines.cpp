#include "io/json_lines.hpp"

#include <dlfcn.h>
#include <simdjson.h>

#include <new>

#include "base/characters.hpp"
#include "base/limits.hpp"
#include "io/json_leniency.hpp"

namespace warpmatch::io {
namespace {

// Linking simdjson would load libstdc++ at every start, which takes longer than a small search. All but this one
// function is reached through virtual calls, or is in its header.
const simdjson::implementation& load_simdjson() {
  static const simdjson::implementation* const kBest = [] {
    using Getter = decltype(&simdjson::get_active_implementation);
    void* library = dlopen(WARPMATCH_SIMDJSON, RTLD_NOW);
    const std::string why = library == nullptr ? dlerror() : "it is not simdjson";
    // A wheel links it after all, under another name.
    void* getter = dlsym(library != nullptr ? library : RTLD_DEFAULT, "_ZN8simdjson25get_active_implementationEv");
    if (getter == nullptr) fail(ErrorKind::request, "JSON Lines need the library {}: {}", WARPMATCH_SIMDJSON, why);
    const simdjson::implementation* first = reinterpret_cast<Getter>(getter)();
    static_cast<void>(first->name());  // Any call makes it choose.
    return static_cast<const simdjson::implementation*>(reinterpret_cast<Getter>(getter)());
  }();
  return *kBest;
}

std::string_view describe_fault(simdjson::error_code error) {
  switch (error) {
    case simdjson::UTF8_ERROR: return "this is not valid UTF-8, as JSON must be";
    case simdjson::UNCLOSED_STRING: return "a string of this JSON does not end; is the file cut short?";
    case simdjson::UNESCAPED_CHARS: return "a string of this JSON holds a control character";
    case simdjson::STRING_ERROR: return "a string of this JSON holds an invalid escape";
    case simdjson::DEPTH_ERROR: return "this JSON is nested more than 1,024 deep";
    default:
      return "this is not one whole JSON object; `jq -c` puts each on a line, and `jq -c '.[]'` those of an array";
  }
}

}  // namespace

class JsonLines::LineParser {
 public:
  struct Result {
    std::string_view text;  // Lasts until the next call.
    std::string fault{};
    bool is_object = false;
    bool has_field = false;
  };

  explicit LineParser(const MemoryBudget& budget) : budget_(budget) {
    if (load_simdjson().create_dom_parser_implementation(0, simdjson::DEFAULT_MAX_DEPTH, parser_) != simdjson::SUCCESS)
      throw std::bad_alloc();
  }

  Result read(std::string_view line, std::string_view field) {
    // Files joined by `cat` keep their byte-order marks.
    if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    if (trim(line).empty()) return {};
    if (line.size() > kMaxJsonLine) return {{}, "a line of JSON can hold at most 1 GiB"};
    simdjson::error_code error = parse(line);
    if (error != simdjson::SUCCESS) error = parse(standard_json(line));
    simdjson::dom::object object;
    if (error == simdjson::SUCCESS) error = document_.root().get(object);
    if (error != simdjson::SUCCESS) return {{}, std::string(describe_fault(error))};

    Result result{.text = {}, .is_object = true};
    for (const auto [key, value] : object) {
      if (key != field) continue;
      result = {.text = {}, .is_object = true, .has_field = true};
      if (!value.is_null() && value.get(result.text) != simdjson::SUCCESS)
        result.fault = formatted("the field {} is not a string", quote(field));
    }
    return result;
  }

 private:
  simdjson::error_code parse(std::string_view line) {
    if (line.size() > document_.capacity()) {
      constexpr std::size_t kBytesPerByte = 4;  // Of the 14 that it reserves, about so many are touched.
      budget_.require(kBytesPerByte * line.size(), "parsing a line of JSON");
      const std::size_t capacity = line.size() + (line.size() / 2);
      if (parser_->set_capacity(capacity) != simdjson::SUCCESS || document_.allocate(capacity) != simdjson::SUCCESS)
        throw std::bad_alloc();
    }
    padded_.clear();
    char* copy = padded_.prepare(line.size() + simdjson::SIMDJSON_PADDING);
    std::fill_n(std::ranges::copy(line, copy).out, simdjson::SIMDJSON_PADDING, ' ');
    return parser_->parse(reinterpret_cast<const std::uint8_t*>(copy), line.size(), document_);
  }

  const MemoryBudget& budget_;
  std::unique_ptr<simdjson::internal::dom_parser_implementation> parser_;
  simdjson::dom::document document_;
  Buffer padded_;
};

JsonLines::JsonLines(std::string field, std::string file_name, const MemoryBudget& budget)
    : field_(std::move(field)), file_name_(std::move(file_name)), budget_(budget) {
  idle_.push_back(std::make_unique<LineParser>(budget));
}

JsonLines::~JsonLines() = default;

bool JsonLines::lack(std::string_view lines, std::string_view field) {
  const MemoryBudget budget(kMaxJsonLine);
  LineParser parser(budget);
  bool has_object = false;
  while (!lines.empty()) {
    const LineParser::Result read = parser.read(take_line(lines), field);
    if (read.has_field) return false;
    has_object = has_object || read.is_object;
  }
  return has_object;
}

std::exception_ptr JsonLines::decode(Chunk& chunk) {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) idle_.push_back(std::make_unique<LineParser>(budget_));
  std::unique_ptr<LineParser> parser = std::move(idle_.back());
  idle_.pop_back();
  lock.unlock();

  Stored& stored = chunk.stored;
  Buffer& text = stored.pieces[1];
  text.clear();
  chunk.own_starts.clear();
  stored.starts.clear();
  std::exception_ptr damage;
  for (std::string_view rest = stored.bytes; !rest.empty() && !damage;) {
    const std::size_t start = stored.bytes.size() - rest.size();
    const LineParser::Result read = parser->read(take_line(rest), field_);
    if (read.fault.empty()) {
      stored.starts.push_back(start);
      chunk.own_starts.push_back(static_cast<std::int64_t>(text.size()));
      text.append(read.text);
    } else {
      const std::uint64_t line = stored.first_line + stored.starts.size() + 1;
      damage =
          std::make_exception_ptr(Error(ErrorKind::input, formatted("{}: line {}: {}", file_name_, line, read.fault)));
      stored.bytes = stored.bytes.substr(0, start);
    }
  }
  chunk.layout = Layout::numbered;
  chunk.text = text.view();
  chunk.from = 0;
  chunk.to = static_cast<std::uint32_t>(text.size());
  chunk.first_record = stored.first_line;
  chunk.records = stored.first_line + stored.starts.size();
  chunk.starts = chunk.own_starts;
  chunk.origin = 0;

  lock.lock();
  idle_.push_back(std::move(parser));
  return damage;
}

}  // namespace warpmatch::io
