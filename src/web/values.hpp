#pragma once

#include <span>
#include <vector>

#include <emscripten/val.h>

#include "core/error.hpp"
#include "web/fields.hpp"

// The way between JavaScript's values and C++'s. read() throws Error at a value of the wrong type, and leaves alone the
// fields that an object does not have.
namespace rushlight::web {

using emscripten::val;

/// Throws "must be `rule`, got ...".
[[noreturn]] void refuse(const val& js, std::string_view rule);
[[noreturn]] void refuse_key(std::string_view key, std::span<const std::string_view> known);
std::vector<std::string> keys_of(const val& object);
int read_choice(const val& js, std::span<const std::string_view> words);
std::uint64_t read_id(const val& js);

void read(const val& js, bool& value);
void read(const val& js, int& value);
void read(const val& js, std::uint32_t& value);
void read(const val& js, float& value);
void read(const val& js, double& value);
void read(const val& js, std::string& value);
void read(const val& js, Vec2& value);
void read(const val& js, Size& value);
void read(const val& js, Color& value);
void read(const val& js, Image& value);
void read(const val& js, flat::Rgba& value);
void read(const val& js, flat::Rect& value);
void read(const val& js, flat::Properties& value);
inline void read(const val& js, val& value) {
  value = js;
}

val to_js(std::string_view value);
val to_js(Vec2 value);
val to_js(Size value);
val to_js(Color value);
val to_js(const Image& value);
val to_js(flat::Rgba value);
val to_js(flat::Rect value);
val to_js(const flat::Properties& value);
val to_js(const std::map<int, flat::TileId>& value);

template <class T>
concept HasFields = requires(T value) {
  fields([](const char*, auto&) {}, value);
};

template <class T>
void read(const val& js, std::vector<T>& items);
template <HasFields T>
void read(const val& js, T& value);
template <class T>
val to_js(const std::vector<T>& items);
template <HasFields T>
val to_js(const T& value);

template <class T>
requires std::is_arithmetic_v<T> || std::same_as<T, val> val to_js(const T& value) {
  return val(value);
}

template <class Enum>
requires std::is_enum_v<Enum>
void read(const val& js, Enum& value) {
  value = static_cast<Enum>(read_choice(js, words_of(value)));
}

template <class Enum>
requires std::is_enum_v<Enum> val to_js(Enum value) {
  return to_js(words_of(value)[static_cast<int>(value)]);
}

template <class Tag>
void read(const val& js, Id<Tag>& id) {
  const std::uint64_t bits = read_id(js);
  id = {static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32)};
}

template <class Tag>
val to_js(Id<Tag> id) {
  return id ? val(std::uint64_t{id.generation} << 32 | id.index) : val::null();
}

template <class T>
void read(const val& js, std::vector<T>& items) {
  if (!js.isArray()) refuse(js, "an array");
  items.assign(js["length"].as<std::size_t>(), T{});
  for (std::size_t index = 0; index < items.size(); ++index)
    at_place(std::to_string(index), [&] { read(js[index], items[index]); });
}

template <class T>
val to_js(const std::vector<T>& items) {
  val array = val::array();
  for (std::size_t index = 0; index < items.size(); ++index) array.set(index, to_js(items[index]));
  return array;
}

template <HasFields T>
void read(const val& js, T& value) {
  for (const std::string& key : keys_of(js)) {
    std::vector<std::string_view> others;
    bool found = false;
    const auto take = [&](const char* name, auto& field) {
      if (key != name) return others.push_back(name);
      found = true;
      if (const val given = js[name]; !given.isUndefined()) at_place(name, [&] { read(given, field); });
    };
    fields(take, value);
    if (!found) refuse_key(key, others);
  }
}

template <HasFields T>
val to_js(const T& value) {
  val object = val::object();
  fields([&](const char* name, const auto& field) { object.set(name, to_js(field)); }, const_cast<T&>(value));
  return object;
}

/// `start`, with the fields that `js` has.
template <class T>
T changed(T start, const val& js) {
  read(js, start);
  return start;
}

}  // namespace rushlight::web
