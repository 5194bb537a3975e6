#include "formats/ply/surface.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "formats/model_building.hpp"
#include "formats/phong/phong.hpp"

namespace rushlight::ply {
namespace {

using Column = std::optional<std::size_t>;
using Triple = std::optional<std::array<std::size_t, 3>>;
using Names = std::initializer_list<std::string_view>;

/// Finds an element's properties, and knows which ones nobody has asked for.
class Columns {
 public:
  explicit Columns(const Element& element) : element_(element), taken_(element.properties.size()) {}

  Column value(Names names) { return take(names, /*list=*/false); }
  Column list(Names names) { return take(names, /*list=*/true); }

  Triple triple(Names first, Names second, Names third) {
    const std::array found{find(first, false), find(second, false), find(third, false)};
    if (!found[0] || !found[1] || !found[2]) return std::nullopt;
    return std::array{*value(first), *value(second), *value(third)};
  }
  Triple normal() { return triple({"nx", "normal_x"}, {"ny", "normal_y"}, {"nz", "normal_z"}); }
  Triple color() {
    return triple({"red", "r", "diffuse_red"}, {"green", "g", "diffuse_green"}, {"blue", "b", "diffuse_blue"});
  }

  /// The value that stands for 1 in a colour, or 0 if the type does not say.
  float full_scale(std::size_t column) const {
    const Type type = element_.properties[column].type;
    return type.kind == Type::real ? 0 : type.kind == Type::unsigned_integer && type.size == 2 ? 65535 : 255;
  }

  void omit_the_rest(Omissions& omissions) const {
    for (std::size_t column = 0; column < taken_.size(); ++column) {
      if (!taken_[column]) omissions.add(element_.name + " properties", element_.properties[column].name);
    }
  }

 private:
  Column find(Names names, bool list) const {
    for (const std::string_view name : names) {
      const auto found = std::ranges::find(element_.properties, name, &Property::name);
      if (found != element_.properties.end() && found->count_type.has_value() == list) {
        return found - element_.properties.begin();
      }
    }
    return std::nullopt;
  }

  Column take(Names names, bool list) {
    const Column column = find(names, list);
    if (column) taken_[*column] = true;
    return column;
  }

  const Element& element_;
  std::vector<bool> taken_;
};

Vec3 vector_in(const Row& row, const std::array<std::size_t, 3>& columns) {
  return {finite_or_zero(row[columns[0]][0]), finite_or_zero(row[columns[1]][0]), finite_or_zero(row[columns[2]][0])};
}

std::uint32_t as_index(double value) {
  return value >= 0 && value < no_index && value == std::floor(value) ? static_cast<std::uint32_t>(value) : no_index;
}

/// Returns its index.
template <class Value>
std::uint32_t append_value(VertexAttribute<Value>& attribute, Value value) {
  attribute.values.push_back(value);
  return static_cast<std::uint32_t>(attribute.values.size() - 1);
}

bool is_uniform(const std::deque<Vec3>& colors) {
  return std::ranges::adjacent_find(colors, std::not_equal_to()) == colors.end();
}

class SurfaceReader {
 public:
  SurfaceReader(File& file, const Element& vertices, Omissions& omissions)
      : file_(file), vertices_(vertices), omissions_(omissions) {}

  Surface read() {
    for (const Element& element : file_.elements()) {
      if (element.count == 0) continue;
      Columns columns(element);
      if (&element == &vertices_) {
        read_vertices(columns);
      } else if (element.name == "face" || element.name == "tristrips") {
        read_faces(element, columns);
      } else if (element.name == "material") {
        read_materials(element, columns);
      } else if (element.name == "edge") {
        read_edges(element, columns);
      } else {
        omissions_.add("elements", element.name);
        file_.read_rows(element, [](const Row&) {});
        continue;
      }
      columns.omit_the_rest(omissions_);
    }
    if (file_.has_undeclared_values()) omissions_.add("values that the header does not declare");
    prefer_what_faces_have();
    add_edges();
    if (surface_.parts.empty()) surface_.parts[{}].add_points(surface_.vertices);
    return std::move(surface_);
  }

 private:
  void read_vertices(Columns& columns) {
    const Triple position = columns.triple({"x"}, {"y"}, {"z"}), normal = columns.normal(), color = columns.color();
    const Column u = columns.value({"s", "u", "texture_u", "texture_s", "tx"});
    const Column v = columns.value({"t", "v", "texture_v", "texture_t", "ty"});
    const Column alpha = columns.value({"alpha", "a", "diffuse_alpha"});
    if (!position) fail(ErrorCode::format, "the element vertex must have the properties x, y and z");
    VertexLists& lists = surface_.vertices;
    lists.normals.per_position = lists.uvs.per_position = lists.colors.per_position = true;
    file_.read_rows(vertices_, [&](const Row& row) {
      lists.positions.emplace_back(row[(*position)[0]][0], row[(*position)[1]][0], row[(*position)[2]][0]);
      if (normal) append_value(lists.normals, vector_in(row, *normal));
      if (u && v) append_value(lists.uvs, {finite_or_zero(row[*u][0]), finite_or_zero(row[*v][0])});
      if (color) append_value(lists.colors, vector_in(row, *color));
      if (alpha) check_alpha(row[*alpha][0], columns.full_scale(*alpha));
    });
    if (color) decode_vertex_colors(lists.colors.values, columns.full_scale(color->front()));
  }

  /// Exporters that have no alpha write either end of its range.
  void check_alpha(double alpha, float full_scale) {
    if (alpha > 0 && alpha < std::max(full_scale, 1.0f)) omissions_.add("the alpha of colours");
  }

  void read_faces(const Element& element, Columns& columns) {
    const Column corners = columns.list({"vertex_indices", "vertex_index"});
    const Column uvs = columns.list({"texcoord", "texcoords"}), corner_colors = columns.list({"color"});
    const Triple normal = columns.normal(), color = corner_colors ? Triple() : columns.color();
    const Column alpha = columns.value({"alpha", "a", "diffuse_alpha"});
    const Column material = columns.value({"material_index"}), texture = columns.value({"texnumber"});
    if (!corners) fail(ErrorCode::format, "the element {} must have the list vertex_indices", element.name);
    const bool strips = element.name == "tristrips";
    file_.read_rows(element, [&](const Row& row) {
      const std::vector<double>& indices = row[*corners];
      if (indices.empty()) return;
      Polygons& part =
          surface_.parts[{material ? as_index(row[*material][0]) : 0, texture ? as_index(row[*texture][0]) : 0}];
      check_object_count(surface_.parts.size());
      Polygons::Corner corner;
      if (normal) corner.normal = append_value(of_faces_.normals, vector_in(row, *normal));
      if (color) corner.color = append_value(of_faces_.colors, vector_in(row, *color));
      if (alpha) check_alpha(row[*alpha][0], columns.full_scale(*alpha));
      const double* uv = values_of_corners(element, row, uvs, 2, indices.size());
      const double* rgb = values_of_corners(element, row, corner_colors, 3, indices.size());
      const auto add_corner = [&](std::size_t at, bool is_last) {
        corner.position = vertex_named(indices[at]);
        if (uv) corner.uv = append_value(of_faces_.uvs, {finite_or_zero(uv[at * 2]), finite_or_zero(uv[at * 2 + 1])});
        if (rgb) {
          corner.color = append_value(of_faces_.colors, {finite_or_zero(rgb[at * 3]), finite_or_zero(rgb[at * 3 + 1]),
                                                         finite_or_zero(rgb[at * 3 + 2])});
        }
        part.add(corner, is_last);
      };
      if (strips) return add_strips(indices, add_corner);
      for (std::size_t at = 0; at < indices.size(); ++at) add_corner(at, at + 1 == indices.size());
    });
    if (color || corner_colors) face_color_scale_ = columns.full_scale(color ? color->front() : *corner_colors);
  }

  std::uint32_t vertex_named(double index) const {
    if (as_index(index) < vertices_.count) return as_index(index);
    fail(ErrorCode::format, "index {} is out of range: there are {} vertices", index, vertices_.count);
  }

  void read_edges(const Element& element, Columns& columns) {
    const Column from = columns.value({"vertex1", "v1"}), to = columns.value({"vertex2", "v2"});
    const Column ends = columns.list({"vertex_indices", "vertex_index"});
    const Triple color = columns.color();
    if (!ends && (!from || !to)) omissions_.add("edges that have no vertex1 and vertex2");
    file_.read_rows(element, [&](const Row& row) {
      const auto add = [&](double one, double other) {
        edge_ends_.insert(edge_ends_.end(), {vertex_named(one), vertex_named(other)});
        if (color) edge_colors_.push_back(vector_in(row, *color));
      };
      if (from && to) return add(row[*from][0], row[*to][0]);
      for (std::size_t at = 1; ends && at < row[*ends].size(); ++at) add(row[*ends][at - 1], row[*ends][at]);
    });
    if (color) decode_vertex_colors(edge_colors_, columns.full_scale(color->front()));
  }

  /// Where colours belong to vertices, an edge's own goes on copies of its ends.
  void add_edges() {
    VertexLists& lists = surface_.vertices;
    const bool has_colors = edge_colors_.size() * 2 == edge_ends_.size();
    for (std::size_t at = 0; at < edge_ends_.size(); ++at) {
      Polygons::Corner corner{edge_ends_[at]};
      if (has_colors && lists.colors.per_position) {
        lists.colors.values.resize(lists.positions.size(), {1, 1, 1});
        lists.positions.push_back(dvec3(lists.positions[corner.position]));
        corner.position = append_value(lists.colors, edge_colors_[at / 2]);
      } else if (has_colors) {
        corner.color = append_value(lists.colors, edge_colors_[at / 2]);
      }
      surface_.parts[{no_index, no_index}].add(corner, /*is_last=*/at % 2 == 1);
    }
  }

  /// Null if the face has none.
  static const double* values_of_corners(const Element& element, const Row& row, Column column, std::size_t each,
                                         std::size_t corners) {
    if (!column || row[*column].empty()) return nullptr;
    if (row[*column].size() == each * corners) return row[*column].data();
    fail(ErrorCode::format, "{} has {} values for {} corners, and must have {}", element.properties[*column].name,
         row[*column].size(), corners, each * corners);
  }

  /// -1 ends a strip. Every other triangle of one is wound backwards.
  static void add_strips(const std::vector<double>& indices, const auto& add_corner) {
    for (std::size_t at = 0, length = 0; at < indices.size(); ++at) {
      length = indices[at] == -1 ? 0 : length + 1;
      if (length < 3) continue;
      add_corner(at - 1 - length % 2, false);
      add_corner(at - 2 + length % 2, false);
      add_corner(at, true);
    }
  }

  void read_materials(const Element& element, Columns& columns) {
    const Triple color = columns.color();
    const Column exponent = columns.value({"specular_power"}), opacity = columns.value({"opacity"});
    const float scale = color ? std::max(columns.full_scale(color->front()), 1.0f) : 1;
    file_.read_rows(element, [&](const Row& row) {
      check_object_count(surface_.materials.size());
      const Vec3 diffuse = color ? vector_in(row, *color) : Vec3{1, 1, 1};
      phong::Description& material = surface_.materials.emplace_back();
      material.diffuse = {diffuse.x / scale, diffuse.y / scale, diffuse.z / scale};
      material.has_diffuse = true;
      if (exponent) material.exponent = finite_or_zero(row[*exponent][0]);
      if (opacity) material.opacity = finite_or_zero(row[*opacity][0]) / std::max(columns.full_scale(*opacity), 1.0f);
    });
  }

  void prefer_what_faces_have() {
    VertexLists& lists = surface_.vertices;
    if (!of_faces_.uvs.values.empty()) lists.uvs = std::move(of_faces_.uvs);
    // Beside smooth normals, a face's own only repeats its plane.
    if (lists.normals.values.empty()) lists.normals = std::move(of_faces_.normals);
    if (of_faces_.colors.values.empty()) return;
    std::deque<Vec3>& of_faces = of_faces_.colors.values;
    decode_vertex_colors(of_faces, face_color_scale_);
    // MeshLab fills whichever colours a model does not have with a single one, most often white.
    const bool vertices_vary = !is_uniform(lists.colors.values), faces_vary = !is_uniform(of_faces);
    const bool starts_white = glm::all(glm::greaterThan(to_glm(of_faces.front()), vec3(phong::nearly_white)));
    const bool faces_are_filler = !lists.colors.values.empty() && !faces_vary && (vertices_vary || starts_white);
    if (vertices_vary && faces_vary) omissions_.add("vertex colours where faces have their own");
    if (!faces_are_filler) lists.colors = std::move(of_faces_.colors);
  }

  File& file_;
  const Element& vertices_;
  Omissions& omissions_;
  Surface surface_;
  VertexLists of_faces_;
  float face_color_scale_ = 0;
  std::vector<std::uint32_t> edge_ends_;
  std::deque<Vec3> edge_colors_;
};

}  // namespace

Surface read_surface(File& file, Omissions& omissions) {
  const auto find = [&](std::string_view name) {
    const auto found = std::ranges::find_if(
        file.elements(), [&](const Element& element) { return element.name == name && element.count > 0; });
    return found == file.elements().end() ? nullptr : &*found;
  };
  const Element* vertices = find("vertex");
  if (!vertices) fail(ErrorCode::format, "it holds no mesh");
  return SurfaceReader(file, *vertices, omissions).read();
}

}  // namespace rushlight::ply
