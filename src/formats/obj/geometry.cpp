// tinyobjloader parses the vertices and faces, through callbacks, so that it keeps none of them. That interface knows
// no colours, lines, points or line numbers, and reads what is not a number as 0. So it is fed one checked statement at
// a time, with lines and points as faces, and the other statements are read here.
#include "formats/obj/geometry.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>
#include <utility>

#include <tiny_obj_loader.h>

#include "core/error.hpp"
#include "core/spelling.hpp"
#include "formats/model_building.hpp"
#include "formats/obj/statements.hpp"
#include "formats/reading/text.hpp"
#include "formats/words.hpp"

namespace rushlight::obj {
namespace {

constexpr std::array free_form_statements{"vp",   "cstype", "deg",  "bmat", "step", "curv", "curv2", "surf",  "parm",
                                          "trim", "hole",   "scrv", "sp",   "end",  "con",  "mg",    "ctech", "stech"};

bool is_decimal_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

constexpr int int_digits = std::numeric_limits<int>::digits10;

/// With an exponent that fits an int.
bool looks_like_a_number(std::string_view word) {
  const auto belongs = [](char c) { return is_decimal_digit(c) || c == '.' || c == '-' || c == '+' || c == ','; };
  const auto end = std::ranges::find_if_not(word, belongs);
  if (std::none_of(word.begin(), end, is_decimal_digit)) return false;
  if (end == word.end()) return true;
  return (*end == 'e' || *end == 'E') && word.end() - end <= int_digits && std::all_of(end + 1, word.end(), belongs);
}

/// With indices that fit an int.
bool looks_like_a_corner(std::string_view word) {
  int digits = 0;
  return std::ranges::all_of(word, [&](char letter) {
    digits = is_decimal_digit(letter) ? digits + 1 : 0;
    return digits > 0 ? digits <= int_digits : letter == '/' || letter == '-' || letter == '+';
  });
}

class GeometryReader : std::streambuf {
 public:
  GeometryReader(std::istream& file, Omissions& omissions) : statements_(file), omissions_(omissions) {
    geometry_.vertices.colors.per_position = true;
  }

  Geometry read() {
    static constexpr auto self = [](void* reader) { return static_cast<GeometryReader*>(reader); };
    tinyobj::callback_t callbacks;
    callbacks.vertex_cb = [](void* to, double x, double y, double z, double w) {
      self(to)->add_position({x, y, z}, w);
    };
    callbacks.normal_cb = [](void* to, double x, double y, double z) { self(to)->add_normal({x, y, z}); };
    callbacks.texcoord_cb = [](void* to, double u, double v, double) { self(to)->add_uv({u, v}); };
    callbacks.index_cb = [](void* to, tinyobj::index_t* first, int count) {
      self(to)->add_face({first, first + count});
    };
    std::istream feed(this);
    feed.exceptions(std::ios::badbit);
    tinyobj::LoadObjWithCallback(feed, callbacks, this);
    check_ahead();
    if (!has_elements_ && !geometry_.vertices.positions.empty()) add_point_cloud();
    decode_vertex_colors(geometry_.vertices.colors.values);
    return std::move(geometry_);
  }

 private:
  /// The highest index so far that was past the end of its list. The list may yet grow to hold it.
  struct ForwardReference {
    std::size_t count = 0, line = 0;
  };

  int_type underflow() override {
    while (statements_.next()) {
      const std::string_view keyword = statements_.keyword();
      if (keyword == "v" || keyword == "vn" || keyword == "vt") {
        copy_numbers();
      } else if (keyword == "f" || keyword == "fo" || keyword == "l" || keyword == "p") {
        copy_corners();
      } else {
        read_other(keyword, statements_.arguments());
        continue;
      }
      fed_ += '\n';
      setg(fed_.data(), fed_.data(), fed_.data() + fed_.size());
      return fed_.front();
    }
    return traits_type::eof();
  }

  void copy_numbers() {
    fed_.assign(statements_.keyword()) += ' ';
    numbers_.clear();
    std::string_view rest = statements_.arguments();
    for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
      if (word.ends_with(',')) word.remove_suffix(1);
      // A comment may follow with no blank before it, but 1.#INF is no number.
      const std::size_t hash = word.find('#');
      if (hash != std::string_view::npos && !word.substr(0, hash).ends_with('.')) {
        word = word.substr(0, hash);
        rest = {};
      }
      if (!looks_like_a_number(word)) break;
      numbers_.push_back(word);
      fed_.append(word) += ' ';
    }
    std::ranges::replace(fed_, ',', '.');
  }

  void copy_corners() {
    fed_ = "f ";
    std::string_view rest = statements_.arguments().substr(0, statements_.arguments().find('#'));
    for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
      if (!looks_like_a_corner(word)) {
        fail(ErrorCode::format, "line {}: \"{:.60}\" is no corner of {}: it must be v, v/vt, v//vn or v/vt/vn",
             statements_.line(), as_utf8(word), statements_.keyword()[0] == 'f' ? "a face" : "a line or a point");
      }
      fed_.append(word) += ' ';
    }
  }

  void add_position(dvec3 position, double w) {
    VertexLists& vertices = geometry_.vertices;
    if (numbers_.size() == 4 && w != 0) position /= w;
    // Scans have such vertices where they saw nothing. It is only a fault if a face uses one.
    if (numbers_.size() < 3 || !glm::all(glm::lessThanEqual(glm::abs(position), dvec3(max_magnitude)))) {
      position = dvec3(std::numeric_limits<double>::quiet_NaN());
      lines_of_bad_positions_.emplace(vertices.positions.size(), statements_.line());
    }
    if (numbers_.size() >= 6) {
      constexpr float white = std::numeric_limits<float>::infinity();
      const auto number = [&](std::size_t at) { return finite_or_zero(number_in(numbers_[at]).value_or(0)); };
      vertices.colors.values.resize(vertices.positions.size(), {white, white, white});
      vertices.colors.values.push_back({number(3), number(4), number(5)});
      if (numbers_.size() > 6 && number(6) != 1 && number(6) != 255) omissions_.add("the alpha of vertex colours");
    }
    vertices.positions.push_back(position);
  }

  void add_normal(dvec3 normal) {
    if (numbers_.size() < 3) normal = dvec3(0);
    geometry_.vertices.normals.values.push_back(
        {finite_or_zero(normal.x), finite_or_zero(normal.y), finite_or_zero(normal.z)});
  }

  void add_uv(dvec2 uv) { geometry_.vertices.uvs.values.push_back({finite_or_zero(uv.x), finite_or_zero(uv.y)}); }

  /// Indices count from 1, or back from the end of the list so far.
  std::uint32_t from_zero(int written, std::size_t count, ForwardReference& ahead) const {
    if (written < 0) return std::cmp_less_equal(-written, count) ? count + written : no_index;
    if (std::cmp_greater(written, std::max(count, ahead.count)))
      ahead = {static_cast<std::size_t>(written), statements_.line()};
    return written > 0 ? written - 1 : no_index;
  }

  void add_face(std::span<const tinyobj::index_t> corners) {
    Polygons& polygons = current_part().polygons;
    has_elements_ = true;
    const char kind = statements_.keyword()[0];
    const VertexLists& lists = geometry_.vertices;
    for (const tinyobj::index_t& written : corners) {
      const Polygons::Corner corner{from_zero(written.vertex_index, lists.positions.size(), positions_ahead_),
                                    from_zero(written.normal_index, lists.normals.values.size(), normals_ahead_),
                                    from_zero(written.texcoord_index, lists.uvs.values.size(), uvs_ahead_)};
      if (corner.position == no_index) refuse_index(statements_.line(), written.vertex_index);
      if (const auto bad = lines_of_bad_positions_.find(corner.position); bad != lines_of_bad_positions_.end()) {
        fail(ErrorCode::format, "line {}: a vertex must be three numbers within {:g}, and line {} uses it", bad->second,
             max_magnitude, statements_.line());
      }
      const bool is_last = &written == &corners.back();
      // Within a line, a vertex ends one segment and starts the next.
      if (kind == 'l' && !is_last && &written != &corners.front()) polygons.add(corner, /*is_last=*/true);
      polygons.add(corner, is_last || kind == 'p');
    }
    if (smooth_ && kind == 'f' && corners.size() >= 3 && corners.front().normal_index == 0) has_smoothing_alone_ = true;
  }

  /// A file of vertices alone. Scanners write a normal for each.
  void add_point_cloud() {
    VertexLists& lists = geometry_.vertices;
    lists.normals.per_position = lists.normals.values.size() == lists.positions.size();
    current_part().polygons.add_points(lists);
  }

  [[noreturn]] void refuse_index(std::size_t line, std::int64_t index) const {
    fail(ErrorCode::format, "line {}: index {} is out of range: there are {} vertices, counted from 1", line, index,
         geometry_.vertices.positions.size());
  }

  void check_ahead() {
    const VertexLists& lists = geometry_.vertices;
    if (positions_ahead_.count > lists.positions.size()) {
      refuse_index(positions_ahead_.line, static_cast<std::int64_t>(positions_ahead_.count));
    }
    if (normals_ahead_.count > lists.normals.values.size()) {
      omissions_.add("normals that faces name and the file lacks", fmt::format("line {}", normals_ahead_.line));
    }
    if (uvs_ahead_.count > lists.uvs.values.size()) {
      omissions_.add("texture coordinates that faces name and the file lacks", fmt::format("line {}", uvs_ahead_.line));
    }
    if (has_smoothing_alone_) omissions_.add("smoothing groups; a face with no normals is flat");
  }

  void read_other(std::string_view keyword, std::string_view arguments) {
    if (keyword == "o") {
      // Scene files and id buffers count on this: it is named by its first word, and a name that comes again resumes.
      const std::string name(take_word(arguments));
      if (const auto known = groups_by_name_.find(name); known != groups_by_name_.end() && !name.empty()) {
        group_ = known->second;
      } else if (!name.empty()) {
        start_group(name);
      }
    } else if (keyword == "g") {
      if (arguments != last_g_) start_group(last_g_ = arguments);
    } else if (keyword == "usemtl") {
      if (std::string name = as_utf8(arguments); !name.empty() && name != material_) {
        material_ = std::move(name);
        material_changed_ = geometry_.names_materials = true;
      }
    } else if (keyword == "mtllib") {
      if (!arguments.empty()) geometry_.libraries.push_back(as_utf8(arguments));
    } else if (keyword == "s") {
      const std::string group = lower_case(take_word(arguments));
      smooth_ = group != "off" && group != "0" && !group.empty();
    } else if (keyword == "#mrgb") {
      omissions_.add("ZBrush's polypaint");
    } else if (std::ranges::count(free_form_statements, keyword) > 0) {
      omissions_.add(free_form_geometry);
      has_elements_ |= keyword != "vp";
    } else {
      omissions_.add("OBJ statements", keyword);
    }
  }

  void start_group(const std::string& name) {
    check_object_count(++nodes_);
    group_ = geometry_.groups.size();
    groups_by_name_.emplace(name, *group_);
    geometry_.groups.push_back({name});
  }

  Part& current_part() {
    if (!group_) start_group("defaultobject");
    std::vector<Part>& parts = geometry_.groups[*group_].parts;
    if (std::exchange(material_changed_, false) || parts.empty() || parts.back().material != material_) {
      check_object_count(++nodes_);
      parts.push_back({material_});
    }
    return parts.back();
  }

  Statements statements_;
  Omissions& omissions_;
  Geometry geometry_;
  std::string fed_;                        ///< The statement that tinyobjloader is reading.
  std::vector<std::string_view> numbers_;  ///< Those that it starts with.
  ForwardReference positions_ahead_, normals_ahead_, uvs_ahead_;
  std::map<std::size_t, std::size_t> lines_of_bad_positions_;
  std::unordered_map<std::string, std::size_t> groups_by_name_;
  std::optional<std::size_t> group_;
  std::string last_g_;
  std::optional<std::string> material_;
  bool material_changed_ = false, smooth_ = false, has_smoothing_alone_ = false;
  bool has_elements_ = false;  ///< Faces, lines, points, curves or surfaces.
  std::size_t nodes_ = 0;
};

}  // namespace

Geometry read_geometry(std::istream& file, Omissions& omissions) {
  return GeometryReader(file, omissions).read();
}

}  // namespace rushlight::obj
