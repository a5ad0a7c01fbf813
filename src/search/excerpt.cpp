#include "search/excerpt.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "base/characters.hpp"

namespace warpmatch {

bool Excerpt::make(const Chunk& source) {
  const bool narrows = needs_narrowing(source.text);
  if (!narrows && !plan_.has_window()) return false;
  source_ = &source;
  slices_.clear();
  drops_.clear();
  chunk_.own_starts.clear();
  wide_.assign(narrows && plan_.variants.code_points()->shares_bytes() ? source.text.size() : 0, 0);
  char* out = begin_ = text_.prepare(source.text.size());

  RecordCursor cursor(source);
  for (Record record; record.next < source.text.size();) {
    record = cursor.seek(record.next);
    const Range slice = window_of(record);
    if (slice.from >= slice.to) continue;
    slices_.push_back({record, slice.from, drops_.empty() ? 0 : drops_.back().dropped});
    chunk_.own_starts.push_back(out - begin_);
    const std::string_view text = source.text.substr(slice.from, slice.to - slice.from);
    out = narrows ? append_narrowed(text, out) : std::ranges::copy(text, out).out;
  }
  chunk_.layout = Layout::numbered;
  chunk_.text = {begin_, out};
  chunk_.starts = chunk_.own_starts;
  chunk_.from = symbols_through(source.from);
  chunk_.to = symbols_through(source.to);
  return true;
}

bool Excerpt::needs_narrowing(std::string_view text) const {
  constexpr std::string_view kKelvinSign = "\xE2\x84\xAA";
  constexpr std::string_view kLongS = "\xC5\xBF";
  if (plan_.narrowing == Narrowing::never) return false;
  text.remove_prefix(find_non_ascii(text));
  if (plan_.narrowing == Narrowing::beyond_ascii) return !text.empty();
  return text.find(kKelvinSign) != std::string_view::npos || text.find(kLongS) != std::string_view::npos;
}

Range Excerpt::window_of(const Record& record) const {
  const i64 length = record.end + record.shift;
  const auto place = [&](i64 bound) {
    const i64 in_record = bound < 0 ? length + bound : std::min(bound, length);
    return static_cast<u32>(std::max<i64>(in_record - record.shift, record.begin));
  };
  const Window& window = plan_.options.window;
  return {place(window.from.value_or(0)), place(window.to.value_or(length))};
}

char* Excerpt::append_narrowed(std::string_view text, char* out) {
  constexpr std::size_t kKnown = 4096;
  known_.resize(kKnown);
  const CodePoints& points = *plan_.variants.code_points();
  u32 dropped = slices_.back().dropped_before;
  while (!text.empty()) {
    if (static_cast<u8>(text.front()) < 0x80) {
      const std::size_t run = text.size() > 1 && static_cast<u8>(text[1]) < 0x80 ? find_non_ascii(text) : 1;
      out = std::copy_n(text.data(), run, out);
      text.remove_prefix(run);
      continue;
    }
    const auto [code_point, length] = decode_utf8(text);
    text.remove_prefix(std::max<std::size_t>(length, 1));
    if (length == 0) {
      *out++ = static_cast<char>(CodePoints::kNoMatch);
      continue;
    }
    Known& known = known_[code_point % kKnown];
    if (known.code_point != code_point) {
      const u32 canonical = points.canonical(code_point);
      known = {code_point, canonical < 0x80 ? 0 : canonical, points.narrow(canonical)};
    }
    if (!wide_.empty()) wide_[static_cast<std::size_t>(out - begin_)] = known.canonical;
    *out++ = static_cast<char>(known.byte);
    dropped += static_cast<u32>(length - 1);
    drops_.push_back({static_cast<u32>(out - begin_), dropped});
  }
  return out;
}

u32 Excerpt::dropped_through(u32 position) const {
  const auto after = std::ranges::upper_bound(drops_, position, {}, &Drop::end);
  return after == drops_.begin() ? 0 : after[-1].dropped;
}

u32 Excerpt::source_position(std::uint64_t slice, u32 position) const {
  const auto symbols = static_cast<u32>(position - chunk_.starts[slice]);
  return slices_[slice].source_begin + symbols + (dropped_through(position) - slices_[slice].dropped_before);
}

u32 Excerpt::symbols_through(u32 position) const {
  const auto after = std::ranges::lower_bound(slices_, position, {}, &Slice::source_begin);
  if (after == slices_.begin()) return 0;
  const auto slice = static_cast<std::size_t>(after - slices_.begin()) - 1;
  auto within = static_cast<u32>(chunk_.starts[slice]);
  auto beyond = static_cast<u32>(after == slices_.end() ? std::ssize(chunk_.text) : chunk_.starts[slice + 1]) + 1;
  while (beyond - within > 1) {
    const u32 middle = within + ((beyond - within) / 2);
    (source_position(slice, middle) <= position ? within : beyond) = middle;
  }
  return within;
}

}  // namespace warpmatch
