// IES LM-63 photometric files, from the edition of 1986 to that of 2019.
#include "formats/ies.hpp"

#include <algorithm>
#include <map>

#include "core/checks.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/math.hpp"
#include "core/spelling.hpp"
#include "formats/reading/text.hpp"
#include "rushlight/load.hpp"

namespace rushlight {
namespace {

constexpr std::size_t most_angles = 4096;
// Commas are allowed between numbers, and files from DOS end in a Ctrl-Z.
constexpr std::string_view separators = " \t\r\n,;\x1a";

/// The numbers after the TILT line. Line breaks mean nothing among them.
class Numbers {
 public:
  Numbers(std::string_view text, std::string_view name) : text_(text) {
    // How output changes as the luminaire tilts. A profile is the luminaire as it was measured.
    const std::string_view tilt = find_tilt();
    bool varies = !tilt.empty() && !starts_with_word(tilt, "NONE");
    if (starts_with_word(tilt, "INCLUDE")) {
      next("the lamp's geometry");
      const std::size_t angles = count("tilt angles", 0);
      list(angles, "tilt angles");
      varies = std::ranges::any_of(list(angles, "tilt factors"), [](float factor) { return factor != 1; });
    }
    if (varies) warn("{}: TILT={:.60} is not applied, so the lamp is equally bright at any tilt", name, tilt);
  }

  /// The year of the edition of LM-63. Those of 1986 and 1991 count as 1991.
  int edition() const { return edition_; }

  double next(std::string_view what) {
    const std::string_view word = next_word();
    if (word.empty()) fail(ErrorCode::format, "the file is cut off: it ends before {}", what);
    const std::optional<double> value = parse(word);
    if (!value) refuse(fmt::format("{}: \"{}\" is not a number", what, word.substr(0, 40)));
    return *value;
  }

  std::size_t count(std::string_view what, double fewest) {
    const double value = next(what);
    if (value > most_angles) fail(ErrorCode::limit, "it has {:g} {}; the limit is {}", value, what, most_angles);
    if (value < fewest || value != std::floor(value)) refuse(fmt::format("it cannot have {:g} {}", value, what));
    return static_cast<std::size_t>(value);
  }

  std::vector<float> list(std::size_t count, std::string_view what) {
    std::vector<float> values;
    while (values.size() < count) values.push_back(static_cast<float>(next(what)));
    return values;
  }

  std::vector<float> angles(std::size_t count, std::string_view what) {
    std::vector<float> values = list(count, what);
    if (!std::ranges::is_sorted(values) || values.front() < -180 || values.back() > 360) {
      refuse(fmt::format("{} must rise, between -180 and 360", what));
    }
    return values;
  }

  bool has_more() { return parse(next_word()).has_value(); }

  [[noreturn]] void refuse(std::string_view cause) const {
    const bool commas = text_.substr(start_).find(',') != std::string_view::npos;
    fail(ErrorCode::format, "line {}: {}{}", 1 + std::ranges::count(text_.substr(0, place_), '\n'), cause,
         commas ? " (a comma separates numbers; write decimals with a point)" : "");
  }

 private:
  static bool starts_with_word(std::string_view text, std::string_view word) {
    return lower_case(text.substr(0, word.size())) == lower_case(word);
  }

  static std::string_view after_spaces(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
  }

  static std::optional<double> parse(std::string_view word) {
    const std::optional<double> value = typed_number<double>(word);
    return value && std::abs(*value) <= max_magnitude ? value : std::nullopt;
  }

  /// From a line such as "IESNA:LM-63-1995" or "IES:LM-63-19". Older files have "IESNA91", or no such line.
  void note_edition(std::string_view line) {
    const std::size_t standard = line.find("63-");
    if (!starts_with_word(line, "IES") || standard == std::string_view::npos) return;
    const std::string_view digits = line.substr(standard + 3);
    for (const int year : {1995, 2002, 2019}) {
      const std::string whole = std::to_string(year);
      if (digits.starts_with(whole) || line.ends_with("63-" + whole.substr(2))) edition_ = year;
    }
  }

  /// Moves past the TILT line, and returns its value.
  std::string_view find_tilt() {
    for (; place_ < text_.size(); ++place_) {
      const std::size_t end = std::min(text_.find_first_of("\r\n", place_), text_.size());
      const std::string_view line = after_spaces(text_.substr(place_, end - place_));
      start_ = place_ = end;
      note_edition(line.substr(0, line.find_last_not_of(separators) + 1));
      if (!starts_with_word(line, "TILT")) continue;
      if (const std::string_view rest = after_spaces(line.substr(4)); rest.starts_with('=')) {
        return after_spaces(rest.substr(1));
      }
    }
    fail(ErrorCode::format, "not an IES LM-63 file: it has no TILT= line");
  }

  std::string_view next_word() {
    const std::size_t first = std::min(text_.find_first_not_of(separators, place_), text_.size());
    place_ = std::min(text_.find_first_of(separators, first), text_.size());
    return text_.substr(first, place_ - first);
  }

  std::string_view text_;
  int edition_ = 1991;
  std::size_t start_ = 0;
  std::size_t place_ = 0;
};

/// As the file has it, in degrees.
struct Web {
  std::vector<float> vertical;
  std::vector<float> horizontal;
  std::vector<float> candela;  ///< For each horizontal angle, a value for each vertical one.
};

/// Type C. The range of the horizontal angles says which planes are mirrors.
LightProfile unfold(const Web& web) {
  const float first = web.horizontal.front();
  const float last = web.horizontal.back();
  const bool quarter = first == 0 && last == 90;
  const bool mirrors_across_0 = quarter || (first == 0 && last == 180);
  const bool mirrors_across_90 = quarter || (std::abs(first) == 90 && last == first + 180);
  std::map<float, std::size_t> planes;
  for (std::size_t plane = 0; plane < web.horizontal.size(); ++plane) {
    const auto add = [&](float angle) { planes.emplace(std::fmod(angle + 360, 360.0f), plane); };
    add(web.horizontal[plane]);
    if (mirrors_across_0) add(-web.horizontal[plane]);
    if (mirrors_across_90) add(180 - web.horizontal[plane]);
    if (quarter) add(180 + web.horizontal[plane]);
  }
  LightProfile profile{.azimuths = {}};
  for (const float angle : web.vertical) profile.polar_angles.push_back(std::min(radians(angle), pi));
  for (const auto& [angle, plane] : planes) {
    profile.azimuths.push_back(std::min(radians(angle), 2 * pi));
    const auto values = std::span(web.candela).subspan(plane * web.vertical.size(), web.vertical.size());
    profile.candela.insert(profile.candela.end(), values.begin(), values.end());
  }
  return profile;
}

/// Types A and B. Angles that start at 0 stand for both sides.
float look_up(const Web& web, vec2 degrees) {
  struct Between {
    std::size_t low, high;
    float share;
  };
  const auto find = [](const std::vector<float>& angles, float angle) -> std::optional<Between> {
    if (angles.front() == 0) angle = std::abs(angle);
    if (angles.size() == 1) return Between{};
    if (angle < angles.front() || angle > angles.back()) return {};
    const std::size_t high = std::lower_bound(angles.begin() + 1, angles.end(), angle) - angles.begin();
    return Between{high - 1, high, (angle - angles[high - 1]) / std::max(angles[high] - angles[high - 1], 1e-6f)};
  };
  const std::optional<Between> column = find(web.horizontal, degrees.x), row = find(web.vertical, degrees.y);
  if (!column || !row) return 0;
  const auto in_column = [&](std::size_t index) {
    const float* values = &web.candela[index * web.vertical.size()];
    return std::lerp(values[row->low], values[row->high], row->share);
  };
  return std::lerp(in_column(column->low), in_column(column->high), column->share);
}

/// Floodlights (type B) and vehicle lamps (type A) are measured in a grid round their aim, with its poles at the
/// sides or at the top and bottom.
LightProfile regrid(const Web& web, bool poles_at_sides) {
  constexpr int polar_steps = 720, azimuth_steps = 180;
  LightProfile profile{.azimuths = {}};
  for (int step = 0; step <= polar_steps; ++step) profile.polar_angles.push_back(pi * (step / float{polar_steps}));
  for (int step = 0; step < azimuth_steps; ++step) {
    const float azimuth = profile.azimuths.emplace_back(2 * pi * (step / float{azimuth_steps}));
    for (const float polar : profile.polar_angles) {
      const vec3 way(std::sin(polar) * std::cos(azimuth), std::sin(polar) * std::sin(azimuth), std::cos(polar));
      const vec2 angles = poles_at_sides ? vec2(std::asin(way.x), std::atan2(way.y, way.z))
                                         : vec2(std::atan2(way.x, way.z), std::asin(way.y));
      profile.candela.push_back(look_up(web, angles * (180 / pi)));
    }
  }
  return profile;
}

}  // namespace

LightProfile read_ies(std::span<const std::byte> content, std::string_view name) {
  check_has_content(content);
  const std::string text = as_utf8(as_text(without_byte_order_mark({content.begin(), content.end()})));
  Numbers numbers(text, name);
  numbers.list(2, "the lamps and their lumens");
  double multiplier = numbers.next("the multiplier");
  const std::size_t verticals = numbers.count("vertical angles", 2);
  const std::size_t horizontals = numbers.count("horizontal angles", 1);
  const double type = numbers.next("the photometric type");
  if (type != 1 && type != 2 && type != 3) numbers.refuse("the photometric type must be 1, 2 or 3");
  numbers.next("the unit of length");
  if (std::ranges::count(numbers.list(3, "the luminaire's size"), 0) < 3) {
    warn("{}: the luminaire's size is not applied; the light keeps its own", name);
  }
  if (const double ballast = numbers.next("the ballast factor"); ballast > 0) multiplier *= ballast;
  // In 1995 this field was set aside for future use, and since 2019 it says how the file was made.
  if (const double factor = numbers.next("the ballast-lamp factor"); factor > 0 && factor != 1) {
    if (numbers.edition() < 1995) {
      multiplier *= factor;
    } else if (numbers.edition() < 2019) {
      warn("{}: the ballast-lamp factor {:g} is not applied: LM-63-{} has none", name, factor, numbers.edition());
    }
  }
  numbers.next("the input watts");
  const std::vector<float> vertical = numbers.angles(verticals, "the vertical angles");
  if (type == 1 && (vertical.front() < 0 || vertical.back() > 180)) {
    numbers.refuse("the vertical angles of type C must lie from 0 to 180");
  }
  Web web{vertical, numbers.angles(horizontals, "the horizontal angles"),
          numbers.list(verticals * horizontals, "the candela values")};
  if (numbers.has_more()) numbers.refuse("there are more values than angles for them");
  // A photometer's noise can dip below 0.
  for (float& value : web.candela) value = static_cast<float>(std::clamp(value * multiplier, 0.0, max_magnitude / 2));
  return type == 1 ? unfold(web) : regrid(web, type == 2);
}

LightProfile load_ies(const std::filesystem::path& path) {
  const std::vector<std::byte> content = read_file(path);
  return at_place(to_utf8(path), [&] { return read_ies(content, to_utf8(path)); });
}

}  // namespace rushlight
