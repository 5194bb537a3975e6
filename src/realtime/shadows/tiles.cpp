#include "realtime/shadows/tiles.hpp"

#include <algorithm>
#include <bit>

#include "realtime/shadows/records.h"

namespace rushlight::realtime {
namespace {

std::array<std::uint32_t, 4> quarters(ivec2 corner, int half) {
  return {pack_corner(corner), pack_corner(corner + ivec2(half, 0)), pack_corner(corner + ivec2(0, half)),
          pack_corner(corner + half)};
}

}  // namespace

Tiles::Tiles(int atlas_side) : atlas_side_(atlas_side), free_(std::bit_width<unsigned>(atlas_side)) {
  free_.back().insert(0);
}

std::set<std::uint32_t>& Tiles::free_of(int side) {
  return free_[std::countr_zero<unsigned>(side)];
}

bool Tiles::take(Face& face) {
  int side = face.wanted_side;
  while (side <= atlas_side_ && free_of(side).empty()) side *= 2;
  if (side > atlas_side_) return false;
  const ivec2 corner = unpack_corner(free_of(side).extract(free_of(side).begin()).value());
  while (side > face.wanted_side) {
    side /= 2;
    const std::array parts = quarters(corner, side);
    free_of(side).insert(parts.begin() + 1, parts.end());
  }
  face.tile = {corner, side};
  face.stale = all_casters;
  return true;
}

void Tiles::release(Face& face) {
  auto [corner, side] = std::exchange(face.tile, {});
  face.stale = all_casters;
  for (; side > 0; side *= 2) {
    std::set<std::uint32_t>& free = free_of(side);
    free.insert(pack_corner(corner));
    corner = corner / (2 * side) * (2 * side);
    const std::array parts = quarters(corner, side);
    if (!std::ranges::all_of(parts, [&](std::uint32_t part) { return free.contains(part); })) return;
    for (const std::uint32_t part : parts) free.erase(part);
  }
}

void Tiles::place(std::span<Face* const> faces) {
  // Each round frees more. Into an empty atlas, powers of two always fit if the largest go first.
  enum { resized, unwanted, all };
  for (const int round : {resized, unwanted, all}) {
    std::vector<Face*> waiting;
    for (Face* face : faces) {
      const bool wanted = face->wanted_side > 0;
      if (round == all || (face->tile.side != face->wanted_side && (wanted || round == unwanted))) release(*face);
      if (wanted && face->tile.side == 0) waiting.push_back(face);
    }
    std::ranges::stable_sort(waiting, std::greater(), &Face::wanted_side);
    if (std::ranges::all_of(waiting, [&](Face* face) { return take(*face); })) return;
  }
}

}  // namespace rushlight::realtime
