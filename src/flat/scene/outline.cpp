#include "flat/scene/outline.hpp"

namespace rushlight::flat {

void append_sides(const Outline& outline, std::vector<Segment>& sides) {
  const std::vector<Vec2>& points = outline.points;
  double area = 0;
  for (std::size_t index = 2; index < points.size(); ++index) {
    area += cross(to_glm(points[index - 1]) - to_glm(points[0]), to_glm(points[index]) - to_glm(points[0]));
  }
  const bool two_sided = !outline.closed || area == 0;
  const bool loops = outline.closed && points.size() > 2;
  for (std::size_t index = loops ? 0 : 1; index < points.size(); ++index) {
    const vec2 from = to_glm(points[(index == 0 ? points.size() : index) - 1]), to = to_glm(points[index]);
    if (from == to) continue;
    if (two_sided || area > 0) sides.push_back({from, to});
    if (two_sided || area < 0) sides.push_back({to, from});
  }
}

std::vector<Segment> alpha_sides(const Texels& texels, Rect area) {
  std::vector<Segment> sides;
  trace_boundary(
      {area.width, area.height}, [&](int x, int y) { return texels.alpha(area.x + x, area.y + y) >= half_opaque; },
      [&](vec2 from, vec2 to) {
        sides.push_back({from, to});
      });
  return sides;
}

}  // namespace rushlight::flat
