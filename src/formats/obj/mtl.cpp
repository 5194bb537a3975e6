// MTL, with the PBR extension. tinyobjloader's reader is no use here: it takes the name after `-s 4 4` for a third
// number, reads `Kd 0.5` as red, and cannot tell `Pr 0` from no `Pr`.
#include "formats/obj/mtl.hpp"

#include <algorithm>
#include <vector>

#include "core/checks.hpp"
#include "core/error.hpp"
#include "core/spelling.hpp"
#include "formats/obj/statements.hpp"
#include "formats/reading/text.hpp"
#include "formats/words.hpp"

namespace rushlight::obj {
namespace {

const std::map<std::string_view, std::string_view> unread_maps{
    {"map_ka", "ambient maps"}, {"map_ks", "specular maps"},   {"map_ns", "shininess maps"},
    {"map_ps", "sheen maps"},   {"refl", "reflection maps"},   {"map_refl", "reflection maps"},
    {"decal", "decal maps"},    {"disp", "displacement maps"}, {"map_disp", "displacement maps"}};

const std::map<std::string_view, std::string_view> unread_factors{
    {"ps", "sheen"}, {"pc", "clear coats"}, {"aniso", "anisotropy"}};

/// A physical material has no use for these, or they only qualify something that is skipped.
constexpr std::array needless_statements{"ka", "ks", "ni", "km", "sharpness", "pcr", "anisor", "map_aat"};

/// Takes up to `most` numbers off the text.
std::vector<float> take_numbers(std::string_view& text, std::size_t most) {
  std::vector<float> numbers;
  for (std::string_view rest = text; numbers.size() < most; text = rest) {
    const std::optional<double> number = number_in(take_word(rest));
    if (!number || !(std::abs(*number) <= max_magnitude / 4)) break;
    numbers.push_back(static_cast<float>(*number));
  }
  return numbers;
}

class MtlReader {
 public:
  MtlReader(std::istream& file, const References& references, Omissions& omissions)
      : statements_(file), references_(references), omissions_(omissions) {}

  void read(Library& library) {
    phong::Description nameless;
    phong::Description* material = &nameless;
    while (statements_.next()) {
      if (statements_.keyword() == "newmtl") {
        const std::string name = as_utf8(statements_.arguments());
        const phong::Description plain{.name = name, .diffuse = {0.6f, 0.6f, 0.6f}, .diffuse_alpha_is_opacity = false};
        library.last = material = &library.materials.try_emplace(name, plain).first->second;
        finish_material();
      } else if (!read_map_statement(*material)) {
        read_value_statement(*material);
      }
    }
    finish_material();
  }

 private:
  /// What only the whole of a material settles.
  struct Pending {
    bool has_dissolve = false, has_normal_map = false;
    std::string diffuse_map, ambient_map;
  };

  void finish_material() {
    // Exporters repeat the diffuse map as the ambient one.
    if (!pending_.ambient_map.empty() && pending_.ambient_map != pending_.diffuse_map) {
      omissions_.add(unread_maps.at("map_ka"), pending_.ambient_map);
    }
    pending_ = {};
  }

  bool read_map_statement(phong::Description& material) {
    const std::string& keyword = statements_.keyword();
    if (keyword == "map_kd") {
      material.diffuse_map = read_map();
      pending_.diffuse_map = material.diffuse_map.name;
    } else if (keyword == "map_ka") {
      pending_.ambient_map = read_map().name;
    } else if (keyword == "map_d") {
      material.opacity_map = read_map();
    } else if (keyword == "map_pr") {
      material.roughness_map = read_map();
    } else if (keyword == "map_pm") {
      material.metalness_map = read_map();
    } else if (keyword == "map_ke" || keyword == "map_emissive") {
      material.emission_map = read_map();
    } else if (const bool bump = keyword == "bump" || keyword == "map_bump";
               bump || keyword == "norm" || keyword == "map_kn") {
      phong::Map spare = read_map();
      if (!bump || !pending_.has_normal_map) std::swap(spare, material.normal_map);
      if (!spare.name.empty() && spare.name != material.normal_map.name) omissions_.add("height maps", spare.name);
      pending_.has_normal_map |= !bump;
    } else if (const auto kind = unread_maps.find(keyword); kind != unread_maps.end()) {
      omissions_.add(kind->second, read_map().name);
    } else if (keyword.starts_with("map_") && keyword != "map_aat") {
      omissions_.add("maps of other kinds", keyword + ' ' + read_map().name);
    } else {
      return false;
    }
    return true;
  }

  void read_value_statement(phong::Description& material) {
    const std::string& keyword = statements_.keyword();
    if (std::ranges::count(needless_statements, keyword) > 0) return;
    std::string_view rest = statements_.arguments();
    const std::vector<float> numbers = take_numbers(rest, 3);
    if (numbers.empty()) return skip_statement();
    const float value = numbers[0];
    const Color color = numbers.size() == 3 ? Color{value, numbers[1], numbers[2]} : Color{value, value, value};
    if ((keyword == "kd" || keyword == "ke") && numbers.size() == 2) return skip_statement();
    if (keyword == "kd") {
      material.diffuse = color;
      material.has_diffuse = true;
    } else if (keyword == "ke") {
      material.emission = color;
    } else if (keyword == "ns") {
      material.exponent = value;
    } else if (keyword == "pr") {
      material.roughness = value;
    } else if (keyword == "pm") {
      material.metallic = value;
    } else if (keyword == "d") {
      material.opacity = value;
      pending_.has_dissolve = true;
    } else if (keyword == "tr") {
      if (!pending_.has_dissolve) material.opacity = 1 - value;
    } else if (keyword == "tf" || keyword == "kt") {
      // A grey one only repeats the opacity.
      if (color != Color{value, value, value}) omissions_.add("the transmission filters of materials", material.name);
    } else if (keyword == "illum") {
      // Maya gives every material model 4, and Blender gives 9 for what `d` says already.
      if (value > 2 && value != 4 && value < 9) omissions_.add("the mirror or glass model (illum) of", material.name);
    } else if (const auto kind = unread_factors.find(keyword); kind != unread_factors.end()) {
      if (value != 0) omissions_.add(kind->second, material.name);
    } else {
      skip_statement();
    }
  }

  void skip_statement() {
    omissions_.add("MTL statements", fmt::format("\"{} {}\" in line {}", statements_.keyword(), statements_.arguments(),
                                                 statements_.line()));
  }

  phong::Map read_map() {
    phong::Map map;
    std::string_view rest = statements_.arguments();
    while (read_option(rest, map)) continue;
    std::string_view name = without_blanks_around(rest);
    // Some exporters write the options after the name, or a comment. A name may look like either.
    if (const std::size_t end = std::min(name.find(" #"), start_of_options(name));
        end < name.size() && !is_there(name)) {
      for (rest = name.substr(end); read_option(rest, map);) continue;
      name = without_blanks_around(name.substr(0, end));
    }
    map.name = as_utf8(without_quotes(name));
    if (!map.name.empty()) references_.mention(map.name);
    return map;
  }

  static std::size_t start_of_options(std::string_view text) {
    return std::min({text.find(" -bm "), text.find(" -s "), text.find(" -o "), text.find(" -clamp ")});
  }

  bool is_there(std::string_view name) const {
    try {
      return references_.find(as_utf8(without_quotes(name))).has_value();
    } catch (const Error&) {
      return false;
    }
  }

  /// Takes it off the text, if that starts with one.
  bool read_option(std::string_view& text, phong::Map& map) {
    std::string_view rest = text;
    const std::string option = lower_case(take_word(rest));
    phong::Layout& layout = map.layout;
    if (option == "-s" || option == "-o") {
      std::vector<float> numbers = take_numbers(rest, 3);
      numbers.resize(2, option == "-s" ? 1 : 0);
      (option == "-s" ? layout.scale_u : layout.offset_u) = numbers[0];
      (option == "-s" ? layout.scale_v : layout.offset_v) = numbers[1];
    } else if (option == "-bm") {
      for (const float strength : take_numbers(rest, 1)) map.strength = strength;
    } else if (option == "-clamp") {
      std::string_view after = rest;
      const std::string state = lower_case(take_word(after));
      if (state == "on" || state == "off") rest = after;
      layout.wrap_u = layout.wrap_v = state == "off" ? Wrap::repeat : Wrap::clamp;
    } else if (option == "-imfchan") {
      const std::string letter = lower_case(take_word(rest));
      const std::size_t channel = letter.size() == 1 ? std::string_view("rgbml").find(letter) : std::string::npos;
      if (channel != std::string::npos) map.channel = static_cast<phong::Channel>(channel);
    } else if (option == "-mm") {
      const std::vector<float> range = take_numbers(rest, 2);
      if (range != std::vector<float>{0, 1} && range != std::vector<float>{0}) omissions_.add("map options", option);
    } else if (option == "-t") {
      const std::vector<float> turbulence = take_numbers(rest, 3);
      if (turbulence != std::vector<float>(turbulence.size())) omissions_.add("map options", option);
    } else if (constexpr std::array hints{"-blendu", "-blendv", "-boost", "-cc", "-colorspace", "-texres", "-type"};
               std::ranges::count(hints, option) > 0) {
      take_word(rest);
    } else {
      return false;
    }
    text = rest;
    return true;
  }

  Statements statements_;
  const References& references_;
  Omissions& omissions_;
  Pending pending_;
};

}  // namespace

void read_mtl(std::istream& file, const References& references, Library& library, Omissions& omissions) {
  MtlReader(file, references, omissions).read(library);
}

}  // namespace rushlight::obj
