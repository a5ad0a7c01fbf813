#include "grep/grep_output.hpp"

#include "grep/printer.hpp"
#include "io/input.hpp"

namespace warpmatch::grep {

bool GrepOutput::deliver(Parcel& parcel) {
  std::string_view printed = parcel.bytes.view();
  file_.is_binary = file_.is_binary || parcel.is_binary;
  if (rules_.prints && rules_.decides_in_order() && !parcel.is_binary) {
    pick(parcel);
    printed = picked_.view();
  } else {
    tally(parcel);
  }
  const bool is_binary_settled =
      parcel.is_binary && (rules_.options.binary_files == BinaryFiles::skipped || (rules_.prints && parcel.count > 0));
  if ((has_enough() || is_binary_settled) && parcel.reading->file != nullptr) {
    parcel.ends_text = true;
    parcel.error = nullptr;  // Whether a chunk reaches damage that lies further on must not matter.
  }
  // As with GNU grep, the next reader of standard input goes on after the last record selected.
  if (has_enough() && file_.selected_end > 0 && parcel.reading->path == "-") {
    const io::Input& input = io::Input::of(*parcel.reading->file);
    if (!input.is_decoded) input.file->leave_at(input.text_begin + file_.selected_end);
  }
  return printed.empty() || !sink_ || sink_(printed);
}

void GrepOutput::tally(Parcel& parcel) {
  parcel.count = std::min<std::uint64_t>(parcel.count, rules_.most - file_.selected);
  if (parcel.is_binary && rules_.prints) parcel.count = parcel.count > 0 ? 1 : 0;
  file_.selected += parcel.count;
  file_.context_due = 0;
  has_had_group_ = has_had_group_ || parcel.count > 0;
}

void GrepOutput::pick(Parcel& parcel) {
  picked_.clear();
  const std::uint64_t selected_before = file_.selected;
  std::string_view rest = parcel.bytes.view();
  for (const Parcel::Printable& record : parcel.printables) {
    if (has_enough()) break;
    const std::string_view bytes = rest.substr(0, record.size);
    const std::string_view as_context = record.is_selected ? rest.substr(record.size, record.context_size) : bytes;
    rest.remove_prefix(record.size + record.context_size);
    if (!file_.held.empty() && file_.held.back().record.end != record.begin) {
      file_.held.clear();
      file_.held_bytes = 0;
    }
    if (record.is_selected && file_.selected < rules_.most) {
      for (; !file_.held.empty(); file_.held.pop_front()) emit(file_.held.front().record, file_.held.front().bytes);
      emit(record, bytes);
      ++file_.selected;
      file_.selected_end = record.end;
      file_.context_due = rules_.after;
      file_.held_bytes = 0;
    } else if (file_.context_due > 0) {
      emit(record, as_context);
      --file_.context_due;
    } else {
      hold(record, bytes);
    }
  }
  parcel.count = file_.selected - selected_before;
}

void GrepOutput::hold(const Parcel::Printable& record, std::string_view bytes) {
  budget_.require(file_.held_bytes += sizeof(Held) + bytes.size(), "holding the context before a line");
  file_.held.push_back({record, std::string(bytes)});
  if (file_.held.size() <= rules_.before) return;
  file_.held_bytes -= sizeof(Held) + file_.held.front().bytes.size();
  file_.held.pop_front();
}

void GrepOutput::emit(const Parcel::Printable& record, std::string_view bytes) {
  const GrepStyle& style = rules_.options.style;
  if (rules_.has_context && style.group_separator && has_had_group_ && file_.printed_end != record.begin)
    picked_.append(separator_line(style));
  has_had_group_ = true;
  file_.printed_end = record.end;
  picked_.append(bytes);
}

bool GrepOutput::end_text(FileResult& result) {
  result.is_binary = std::exchange(file_, {}).is_binary;
  return Output::end_text(result);
}

}  // namespace warpmatch::grep
