#pragma once

#include "rushlight/flat/scene.hpp"

// Each throws Error with the field that is wrong. Ids are the scene's to check.
namespace rushlight::flat {

void check_position(std::string_view field, Vec2 position);
void validate(const Sheet& sheet);
void validate(const Tile& tile, Size sheet_size);
void validate(const Layer& layer);
void validate(const Sprite& sprite);
void validate(const Light& light);
void validate(const Occluder& occluder);
void validate(const Look& look);

}  // namespace rushlight::flat
