#pragma once

#include <optional>

#include "formats/references.hpp"
#include "rushlight/flat/level.hpp"

namespace rushlight::flat {

/// Reads an image and its maps. `marks` may name those (`normal_map`, `emission_map`) and describe them (`green_down`,
/// `red_left`, `bevel`); what it does not name is looked for beside the image. Texels of the colour `key` are cleared.
Sheet read_sheet(const std::filesystem::path& path, const References& references, const Properties& marks,
                 std::optional<Rgba> key = {});

/// A tile of one colour.
TileId add_plain_tile(Scene& scene, Rgba color, Tile tile);

}  // namespace rushlight::flat
