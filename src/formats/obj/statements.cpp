#include "formats/obj/statements.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/spelling.hpp"
#include "formats/reading/text.hpp"
#include "formats/words.hpp"

namespace rushlight::obj {

Statements::Statements(std::istream& file) : file_(file) {
  std::array<char, 64> start{};
  const std::string_view head(start.data(), file.read(start.data(), start.size()).gcount());
  check_has_content(text_bytes(head));
  file.clear();
  file.seekg(0);
  if (encoding_of(head) != TextEncoding::utf16) return;
  // UTF-16 is rare enough to be held whole, as one piece.
  const std::string wide(std::istreambuf_iterator<char>(file), {});
  const std::span<const std::byte> bytes = text_bytes(wide);
  piece_ = as_text(without_byte_order_mark({bytes.begin(), bytes.end()}));
  unread_ = piece_;
}

bool Statements::next_line(std::string_view& line) {
  if (unread_.empty()) {
    if (!std::getline(file_, piece_)) {
      if (file_.bad()) fail(ErrorCode::file, "cannot read past line {}", lines_read_);
      return false;
    }
    unread_ = piece_;
  }
  const auto end = std::ranges::find_if(unread_, [](char letter) { return letter == '\r' || letter == '\n'; });
  line = {unread_.begin(), end};
  unread_.remove_prefix(line.size());
  if (!unread_.empty()) unread_.remove_prefix(unread_.starts_with("\r\n") ? 2 : 1);
  // Files that were joined have a byte order mark at each joint.
  line = without_blanks_around(without_utf8_mark(line));
  ++lines_read_;
  return true;
}

bool Statements::next() {
  std::string_view text;
  do {
    if (!next_line(text)) return false;
  } while (text.empty() || (text.starts_with('#') && !text.starts_with("#MRGB ")));
  line_ = lines_read_;
  if (text.ends_with('\\')) {
    joined_.clear();
    while (text.ends_with('\\')) {
      joined_.append(without_blanks_around(text.substr(0, text.size() - 1))) += ' ';
      if (!next_line(text)) text = {};
    }
    text = joined_.append(text);
  }
  keyword_ = lower_case(take_word(text));
  arguments_ = without_blanks_around(text);
  return true;
}

}  // namespace rushlight::obj
