#pragma once

#include <vector>

#include "flat/geometry.hpp"
#include "flat/scene/texels.hpp"

namespace rushlight::flat {

/// Adds the sides of an outline, turned so that they face outwards. An open line gives each side twice.
void append_sides(const Outline& outline, std::vector<Segment>& sides);

/// The sides of the texels in `area` that are at least half opaque, from the area's top left.
std::vector<Segment> alpha_sides(const Texels& texels, Rect area);

/// Calls `emit(from, to)` for the boundary of the cells of a grid where `solid(column, row)`, in cells, with each
/// straight run as one side. There is no side between two solid cells, so no light can slip between them.
template <class Solid, class Emit>
void trace_boundary(Size size, Solid&& solid, Emit&& emit) {
  const auto sweep = [](int lines, int length, auto&& inside, auto&& emit_run) {
    for (int line = 0; line <= lines; ++line) {
      int start = 0, facing = 0;
      for (int at = 0; at <= length; ++at) {
        const int here = at == length ? 0 : (line < lines && inside(at, line)) - (line > 0 && inside(at, line - 1));
        if (here == facing) continue;
        if (facing != 0) emit_run(facing > 0 ? start : at, facing > 0 ? at : start, line);
        start = at;
        facing = here;
      }
    }
  };
  sweep(size.height, size.width, solid, [&](int from, int to, int y) { emit(vec2(from, y), vec2(to, y)); });
  sweep(
      size.width, size.height, [&](int row, int column) { return solid(column, row); },
      [&](int from, int to, int x) { emit(vec2(x, to), vec2(x, from)); });
}

}  // namespace rushlight::flat
