#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "core/error.hpp"

namespace rushlight {

/// A value in a JsonDocument, or the absence of one; null counts as absent. Asking for what it does not hold throws
/// Error with its place: `lights[3].range: must be a number, got "far"`. The caller adds the file's name.
class Json {
 public:
  explicit operator bool() const;
  bool is_boolean() const;
  bool is_number() const;
  bool is_string() const;
  bool is_array() const;
  bool is_object() const;

  /// An object's member. It is absent if the key or the object is. `key` must outlive an absent one.
  Json operator[](std::string_view key) const;
  /// An object's members, sorted by key; none if it is absent.
  std::vector<Json> members() const;
  /// The key of a member.
  std::string_view key() const { return key_; }
  /// Whether both are one place in a document. All below an absent member is at its place.
  bool is_at(const Json& other) const;
  /// Throws Error, with the nearest known key, if an object has any other.
  void allow_keys(std::span<const std::string_view> known) const;
  void allow_keys(std::initializer_list<std::string_view> known) const { allow_keys({known.begin(), known.size()}); }

  /// An array's length; 0 if it is absent.
  std::size_t size() const;
  Json item(std::size_t index) const;
  std::vector<Json> items() const;

  bool boolean() const;
  double number() const;
  /// A whole number in a range. 3.0 counts.
  std::int64_t integer(std::int64_t low, std::int64_t high) const;
  const std::string& string() const;
  /// Which of the words a string is.
  std::size_t choice(std::span<const std::string_view> words) const;
  std::size_t choice(std::initializer_list<std::string_view> words) const {
    return choice({words.begin(), words.size()});
  }
  /// An array of exactly that many numbers.
  template <std::size_t Count>
  std::array<double, Count> numbers() const {
    std::array<double, Count> values{};
    read_numbers(values);
    return values;
  }

  bool boolean_or(bool absent) const { return *this ? boolean() : absent; }
  double number_or(double absent) const { return *this ? number() : absent; }
  std::int64_t integer_or(std::int64_t absent, std::int64_t low, std::int64_t high) const {
    return *this ? integer(low, high) : absent;
  }
  std::string string_or(std::string_view absent) const { return *this ? string() : std::string(absent); }

  /// Such as `lights[3].range`; empty for the root. It searches the document, so keep it for messages.
  std::string path() const;

  /// Throws Error with "path: message".
  template <class... Arguments>
  [[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    rethrow(Error(ErrorCode::format, fmt::vformat(format, fmt::make_format_args(arguments...))), ": ");
  }
  /// Runs `work`, and puts "path: " before the message of any Error from it.
  template <class Work>
  decltype(auto) at_place(Work&& work) const {
    return guard(": ", work);
  }
  /// The same for checks whose messages start with a field's name, which becomes the last step of the path.
  template <class Work>
  decltype(auto) at_field(Work&& work) const {
    return guard(".", work);
  }

 private:
  friend class JsonDocument;
  using Node = const nlohmann::json*;

  Json(Node root, Node node, Node parent = nullptr, std::string_view key = {})
      : root_(root), node_(node), parent_(parent), key_(key) {}

  template <class Work>
  decltype(auto) guard(std::string_view separator, Work& work) const {
    try {
      return work();
    } catch (const Error& error) {
      rethrow(error, separator);
    }
  }
  [[noreturn]] void rethrow(const Error& error, std::string_view separator) const;
  [[noreturn]] void must_be(std::string_view what) const;
  void read_numbers(std::span<double> values) const;

  Node root_;
  Node node_;    ///< Null if absent.
  Node parent_;  ///< The object that lacks it, if absent.
  std::string_view key_;
};

/// JSON text, which may have a byte order mark and comments. Its values last as long as it does.
class JsonDocument {
 public:
  static constexpr std::size_t max_depth = 256;

  /// Throws Error with the line, the column and the cause.
  explicit JsonDocument(std::span<const std::byte> text);
  JsonDocument(JsonDocument&&) noexcept;
  ~JsonDocument();

  Json root() const { return {root_.get(), root_.get()}; }
  /// Of two members with one key, the last counts. In a file that people type, that is a mistake: this throws Error.
  void refuse_repeated_keys() const;

 private:
  std::unique_ptr<nlohmann::json> root_;
  std::string repeated_path_;
};

}  // namespace rushlight
