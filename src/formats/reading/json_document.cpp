// Parses JSON, and words its errors for someone who has the file open in an editor.
#include <algorithm>
#include <functional>

#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "formats/reading/json.hpp"
#include "formats/reading/text.hpp"

namespace rushlight {
namespace {

using Tree = nlohmann::json;

std::string cause_of(std::string_view read, std::string_view message) {
  const auto has = [&](std::string_view part) { return message.find(part) != std::string_view::npos; };
  if (has("ill-formed UTF-8")) return "the text is not UTF-8; save it as UTF-8";
  if (has("forbidden character after backslash")) return "a backslash in a string must be doubled, or written as /";
  if (has("unexpected number literal; expected string")) return "a number follows a comma; write decimals with a point";
  if (has("unexpected '}'") || has("unexpected ']'")) {
    const std::size_t before = read.substr(0, read.size() - 1).find_last_not_of(" \t\r\n");
    if (before != std::string_view::npos && read[before] == ',') return "remove the comma before this bracket";
  }
  const std::size_t dash = message.find(" - ");
  return fmt::format("bad JSON: {:.200}",
                     message.substr(dash == std::string_view::npos ? message.find(' ') + 1 : dash + 3));
}

/// Builds the tree from the parser's events. The library's own builder has no limit on depth, and hides repeats.
class TreeBuilder {
 public:
  TreeBuilder(std::string_view text, Tree& root, std::function<void(const Tree&)> on_repeat)
      : text_(text), next_(&root), on_repeat_(std::move(on_repeat)) {}

  bool null() { return put(nullptr); }
  bool boolean(bool value) { return put(value); }
  bool number_integer(std::int64_t value) { return put(value); }
  bool number_unsigned(std::uint64_t value) { return put(value); }
  bool number_float(double value, const std::string&) { return put(value); }
  bool string(std::string& value) { return put(std::move(value)); }
  bool binary(Tree::binary_t&) { return false; }
  bool start_object(std::size_t) { return open(Tree::value_t::object); }
  bool start_array(std::size_t) { return open(Tree::value_t::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& key) {
    const auto [member, fresh] = open_.back()->get_ref<Tree::object_t&>().try_emplace(key);
    next_ = &member->second;
    if (!fresh) on_repeat_(*next_);
    return true;
  }

  bool parse_error(std::size_t position, const std::string&, const std::exception& error) {
    const std::string_view read = text_.substr(0, position);
    const std::string cause = position > text_.size()
                                  ? "the text ends too soon; the file is cut off, or a bracket is not closed"
                                  : cause_of(read, error.what());
    fail(ErrorCode::format, "line {}, column {}: {}", std::ranges::count(read, '\n') + 1,
         read.size() - (read.rfind('\n') + 1), cause);
  }

 private:
  bool put(Tree value) {
    if (!open_.empty() && open_.back()->is_array()) next_ = &open_.back()->emplace_back();
    *next_ = std::move(value);
    return true;
  }

  bool open(Tree::value_t type) {
    if (open_.size() == JsonDocument::max_depth) {
      fail(ErrorCode::limit, "the JSON nests deeper than the limit of {}", JsonDocument::max_depth);
    }
    put(type);
    open_.push_back(next_);
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  Tree* next_;
  std::vector<Tree*> open_;
  std::function<void(const Tree&)> on_repeat_;
};

}  // namespace

JsonDocument::JsonDocument(std::span<const std::byte> bytes) : root_(std::make_unique<Tree>()) {
  check_has_content(bytes);
  const std::string_view text = as_text(bytes);
  if (encoding_of(text) != TextEncoding::bytes) {
    fail(ErrorCode::format, "the file is UTF-16 or binary; save it as JSON in UTF-8");
  }
  TreeBuilder builder(text, *root_, [&](const Tree& member) {
    if (repeated_path_.empty()) repeated_path_ = Json(root_.get(), &member).path();
  });
  Tree::sax_parse(text.data(), text.data() + text.size(), &builder, Tree::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);
}

JsonDocument::JsonDocument(JsonDocument&&) noexcept = default;
JsonDocument::~JsonDocument() = default;

void JsonDocument::refuse_repeated_keys() const {
  if (!repeated_path_.empty()) fail(ErrorCode::format, "{}: is given twice", repeated_path_);
}

}  // namespace rushlight
