#include "formats/reading/json.hpp"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "core/spelling.hpp"

namespace rushlight {
namespace {

using Tree = nlohmann::json;

/// Puts the steps from `here` down to `target` before `path`, each after a dot or in brackets.
bool find_path(const Tree& here, const Tree* target, std::string& path) {
  if (&here == target) return true;
  if (!here.is_structured()) return false;
  std::size_t index = 0;
  for (auto child = here.begin(); child != here.end(); ++child, ++index) {
    if (!find_path(*child, target, path)) continue;
    path.insert(0, here.is_array() ? fmt::format("[{}]", index) : "." + child.key());
    return true;
  }
  return false;
}

std::string describe(const Tree& value) {
  if (value.is_string()) return fmt::format("\"{:.60}\"", value.get_ref<const std::string&>());
  if (value.is_number()) return fmt::format("{}", value.get<double>());
  if (value.is_boolean()) return value.get<bool>() ? "true" : "false";
  if (value.is_array()) return fmt::format("a list of {}", value.size());
  return value.is_object() ? "an object" : "null";
}

}  // namespace

Json::operator bool() const {
  return node_ && !node_->is_null();
}

bool Json::is_boolean() const {
  return node_ && node_->is_boolean();
}

bool Json::is_number() const {
  return node_ && node_->is_number();
}

bool Json::is_string() const {
  return node_ && node_->is_string();
}

bool Json::is_array() const {
  return node_ && node_->is_array();
}

bool Json::is_object() const {
  return node_ && node_->is_object();
}

Json Json::operator[](std::string_view key) const {
  if (!*this) return *this;
  if (!is_object()) must_be("an object");
  const auto found = node_->find(key);
  return found == node_->end() ? Json(root_, nullptr, node_, key) : Json(root_, &*found, node_, found.key());
}

std::vector<Json> Json::members() const {
  std::vector<Json> all;
  if (!*this) return all;
  if (!is_object()) must_be("an object");
  for (auto member = node_->begin(); member != node_->end(); ++member) {
    all.push_back({root_, &*member, node_, member.key()});
  }
  return all;
}

bool Json::is_at(const Json& other) const {
  return node_ == other.node_ && (node_ || (parent_ == other.parent_ && key_ == other.key_));
}

void Json::allow_keys(std::span<const std::string_view> known) const {
  for (const Json& member : members()) {
    if (std::ranges::find(known, member.key()) != known.end()) continue;
    fail("unknown key \"{}\"; {}", member.key(), suggest(member.key(), known));
  }
}

std::size_t Json::size() const {
  if (!*this) return 0;
  if (!is_array()) must_be("a list");
  return node_->size();
}

Json Json::item(std::size_t index) const {
  if (index >= size()) must_be(fmt::format("a list of at least {}", index + 1));
  return {root_, &(*node_)[index]};
}

std::vector<Json> Json::items() const {
  std::vector<Json> all;
  all.reserve(size());
  for (std::size_t index = 0; index < size(); ++index) all.push_back(item(index));
  return all;
}

bool Json::boolean() const {
  if (!is_boolean()) must_be("true or false");
  return node_->get<bool>();
}

double Json::number() const {
  if (!is_number()) must_be("a number");
  return node_->get<double>();
}

std::int64_t Json::integer(std::int64_t low, std::int64_t high) const {
  constexpr double exact = 0x1p53;
  const double value = is_number() ? number() : std::nan("");
  if (value == std::floor(value) && std::abs(value) <= exact) {
    if (const auto whole = static_cast<std::int64_t>(value); whole >= low && whole <= high) return whole;
  }
  must_be(fmt::format("a whole number from {} to {}", low, high));
}

const std::string& Json::string() const {
  if (!is_string()) must_be("a string");
  return node_->get_ref<const std::string&>();
}

std::size_t Json::choice(std::span<const std::string_view> words) const {
  const auto found = std::ranges::find(words, string());
  if (found == words.end()) fail("unknown value {}; {}", describe(*node_), suggest(string(), words));
  return static_cast<std::size_t>(found - words.begin());
}

void Json::read_numbers(std::span<double> values) const {
  if (is_array() && size() > values.size()) {
    fail("must be a list of {} numbers, got {} (write decimals with a point)", values.size(), size());
  }
  if (!is_array() || size() < values.size()) must_be(fmt::format("a list of {} numbers", values.size()));
  for (std::size_t index = 0; index < values.size(); ++index) values[index] = item(index).number();
}

std::string Json::path() const {
  std::string path = node_ ? "" : fmt::format(".{}", key_);
  find_path(*root_, node_ ? node_ : parent_, path);
  return path.starts_with('.') ? path.substr(1) : path;
}

void Json::rethrow(const Error& error, std::string_view separator) const {
  // A value that is wrong in a file is a fault of the file, not of the caller.
  const ErrorCode code = error.code() == ErrorCode::invalid_argument ? ErrorCode::format : error.code();
  const std::string place = path();
  rushlight::fail(code, "{}{}{}", place, place.empty() ? "" : separator, error.what());
}

void Json::must_be(std::string_view what) const {
  if (!node_) fail("is missing");
  fail("must be {}, got {}", what, describe(*node_));
}

}  // namespace rushlight
