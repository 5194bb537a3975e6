#include "web/values.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/spelling.hpp"
#include "flat/scene/text_values.hpp"

namespace rushlight::web {
namespace {

std::string type_of(const val& js) {
  return js.isNull() ? "null" : js.isArray() ? "array" : js.typeOf().as<std::string>();
}

double whole_number(const val& js, double low, double high) {
  const double number = js.isNumber() ? js.as<double>() : 0.5;
  if (number != std::floor(number)) refuse(js, "a whole number");
  if (number < low || number > high) refuse(js, fmt::format("from {:.0f} to {:.0f}", low, high));
  return number;
}

template <class... Parts>
void read_parts(const val& js, std::string_view rule, Parts&... parts) {
  if (!js.isArray() || js["length"].as<std::size_t>() != sizeof...(parts)) refuse(js, rule);
  int index = 0;
  (read(js[index++], parts), ...);
}

val array_of(std::initializer_list<double> parts) {
  val array = val::array();
  int index = 0;
  for (const double part : parts) array.set(index++, part);
  return array;
}

flat::Rgba read_hex(const val& js) {
  const std::optional<flat::Rgba> color = flat::parse_hex(js.as<std::string>());
  if (!color) refuse(js, "\"#rrggbb\" or an array of numbers");
  return *color;
}

}  // namespace

void refuse(const val& js, std::string_view rule) {
  std::string got = type_of(js);
  if (js.isNumber()) got = fmt::format("{}", js.as<double>());
  if (js.isString()) got = fmt::format("\"{:.60}\"", js.as<std::string>());
  if (js.isArray()) got = fmt::format("an array of {}", js["length"].as<std::size_t>());
  fail(ErrorCode::invalid_argument, "must be {}, got {}", rule, got);
}

void refuse_key(std::string_view key, std::span<const std::string_view> known) {
  fail(ErrorCode::invalid_argument, "unknown field \"{:.60}\"; {}", key, suggest(key, known));
}

std::vector<std::string> keys_of(const val& object) {
  if (type_of(object) != "object") refuse(object, "an object");
  return changed(std::vector<std::string>(), val::global("Object").call<val>("keys", object));
}

int read_choice(const val& js, std::span<const std::string_view> words) {
  const std::string word = changed(std::string(), js);
  const auto found = std::ranges::find(words, word);
  if (found == words.end()) fail(ErrorCode::invalid_argument, "cannot be \"{:.60}\"; {}", word, suggest(word, words));
  return static_cast<int>(found - words.begin());
}

std::uint64_t read_id(const val& js) {
  if (js.isNull()) return 0;
  if (type_of(js) != "bigint") refuse(js, "an id or null");
  return val::global("BigInt").call<val>("asUintN", 64, js).as<std::uint64_t>();
}

void read(const val& js, bool& value) {
  if (!js.isTrue() && !js.isFalse()) refuse(js, "true or false");
  value = js.isTrue();
}

void read(const val& js, int& value) {
  value = static_cast<int>(whole_number(js, INT32_MIN, INT32_MAX));
}

// JavaScript's operators on bits give signed results.
void read(const val& js, std::uint32_t& value) {
  value = static_cast<std::uint32_t>(static_cast<std::int64_t>(whole_number(js, INT32_MIN, UINT32_MAX)));
}

void read(const val& js, float& value) {
  value = static_cast<float>(changed(0.0, js));
}

void read(const val& js, double& value) {
  if (!js.isNumber()) refuse(js, "a number");
  value = js.as<double>();
}

void read(const val& js, std::string& value) {
  if (!js.isString()) refuse(js, "a string");
  value = js.as<std::string>();
}

void read(const val& js, Vec2& value) {
  read_parts(js, "[x, y]", value.x, value.y);
}

void read(const val& js, Size& value) {
  read_parts(js, "[width, height]", value.width, value.height);
}

void read(const val& js, Color& value) {
  if (!js.isString()) return read_parts(js, "[r, g, b] or \"#rrggbb\"", value.r, value.g, value.b);
  value = flat::to_linear(read_hex(js));
}

void read(const val& js, flat::Rect& value) {
  read_parts(js, "[x, y, width, height]", value.x, value.y, value.width, value.height);
}

void read(const val& js, flat::Rgba& value) {
  if (!js.isString() && (!js.isArray() || js["length"].as<int>() != 4)) refuse(js, "[r, g, b, a] or \"#rrggbbaa\"");
  const auto byte = [&](int index) { return static_cast<std::uint8_t>(whole_number(js[index], 0, 255)); };
  value = js.isString() ? read_hex(js) : flat::Rgba{byte(0), byte(1), byte(2), byte(3)};
}

void read(const val& js, Image& value) {
  if (type_of(js) != "object") refuse(js, "pixels with a width, a height and data, such as ImageData");
  const val data = js["data"];
  if (!data.instanceof (val::global("Uint8ClampedArray")) && !data.instanceof (val::global("Uint8Array")))
    at_place("data", [&] { refuse(data, "a Uint8ClampedArray or a Uint8Array"); });
  const auto side = [&](const char* name) { return at_place(name, [&] { return changed(0, js[name]); }); };
  const Size size{side("width"), side("height")};
  const double given = data["length"].as<double>(), needed = 4.0 * size.width * size.height;
  if (given != needed) fail(ErrorCode::invalid_argument, "data: must have {:.0f} bytes, got {:.0f}", needed, given);
  value = Image(size, 4, PixelType::uint8);
  const std::span<std::uint8_t> bytes = value.values<std::uint8_t>();
  val(emscripten::typed_memory_view(bytes.size(), bytes.data())).call<void>("set", data);
}

void read(const val& js, flat::Properties& value) {
  value.clear();
  for (const std::string& key : keys_of(js)) {
    const val given = js[key];
    if (given.isNumber()) {
      value[key] = given.as<double>();
    } else if (given.isTrue() || given.isFalse()) {
      value[key] = given.isTrue();
    } else {
      value[key] = at_place(key, [&] { return changed(std::string(), given); });
    }
  }
}

val to_js(std::string_view value) {
  return val(std::string(value));
}

val to_js(Vec2 value) {
  return array_of({value.x, value.y});
}

val to_js(Size value) {
  return array_of({1.0 * value.width, 1.0 * value.height});
}

val to_js(Color value) {
  return array_of({value.r, value.g, value.b});
}

val to_js(flat::Rgba value) {
  return array_of({1.0 * value.r, 1.0 * value.g, 1.0 * value.b, 1.0 * value.a});
}

val to_js(flat::Rect value) {
  return array_of({1.0 * value.x, 1.0 * value.y, 1.0 * value.width, 1.0 * value.height});
}

val to_js(const Image& value) {
  const auto copy = [](const char* array, auto values) {
    return val::global(array).new_(emscripten::typed_memory_view(values.size(), values.data()));
  };
  val image = val::object();
  image.set("width", value.width());
  image.set("height", value.height());
  image.set("channels", value.channels());
  switch (value.type()) {
    case PixelType::uint8: image.set("data", copy("Uint8ClampedArray", value.values<std::uint8_t>())); break;
    case PixelType::uint32: image.set("data", copy("Uint32Array", value.values<std::uint32_t>())); break;
    case PixelType::float32: image.set("data", copy("Float32Array", value.values<float>())); break;
  }
  return image;
}

// By way of entries, since assigning to a name such as __proto__ would not make a property.
val to_js(const flat::Properties& value) {
  std::vector<std::vector<val>> entries;
  for (const auto& [name, property] : value)
    entries.push_back({val(name), std::visit([](const auto& held) { return val(held); }, property)});
  return val::global("Object").call<val>("fromEntries", to_js(entries));
}

val to_js(const std::map<int, flat::TileId>& value) {
  val map = val::global("Map").new_();
  for (const auto& [number, tile] : value) map.call<val>("set", number, to_js(tile));
  return map;
}

}  // namespace rushlight::web
