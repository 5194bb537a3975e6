#pragma once

#include <span>

#include "rushlight/scene.hpp"

// Each throws Error with "field: cause" if a value is out of range. Ids are checked by the scene.
namespace rushlight {

struct Model;

void validate(const Mesh& mesh);
void validate(const Shape& shape);
void validate(const Texture& texture);
void validate(const Material& material);
void validate(const Light& light);
void validate(const LightProfile& profile);
void validate(const Camera& camera);
void validate(std::span<const Playback> playing, const Model& model);

}  // namespace rushlight
