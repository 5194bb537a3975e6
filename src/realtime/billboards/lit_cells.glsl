// The cells of the grid that billboards need, and how they share a frame's samples.
#ifndef RUSHLIGHT_REALTIME_BILLBOARDS_LIT_CELLS_GLSL
#define RUSHLIGHT_REALTIME_BILLBOARDS_LIT_CELLS_GLSL

#include "gpu/work_list.glsl"
#include "realtime/billboards/splats.glsl"

uint number_of_cell(LightGrid grid, ivec3 cell) {
  return uint(cell.y * grid.cells.x + cell.x) * LIGHT_SLICES + uint(cell.z);
}

ivec3 cell_of_number(LightGrid grid, uint number) {
  int column = int(number / LIGHT_SLICES);
  return ivec3(column % grid.cells.x, column / grid.cells.x, number % LIGHT_SLICES);
}

bool is_in_grid(LightGrid grid, ivec3 cell) {
  return all(lessThan(uvec3(cell), uvec3(grid.cells, LIGHT_SLICES)));
}

// So many samples go to every so many of the listed cells. Where there are more cells than samples, they take turns.
struct CellShares {
  uint each;
  uint stride;
  uint turn;
};

CellShares shares_of(CellSampling sampling, uint cells) {
  const uint most = 32u;
  uint stride = max(divide_up(cells, sampling.budget), 1u);
  return CellShares(1u << findMSB(clamp(sampling.budget / max(cells, 1u), 1u, most)), stride,
                    sampling.sequence % stride);
}

#endif
