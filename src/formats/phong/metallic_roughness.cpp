#include "formats/phong/metallic_roughness.hpp"

namespace rushlight::phong {

LaidImage pack_metallic_roughness(const Description& description, Image roughness, Image metalness) {
  const Map &rough = description.roughness_map, &metal = description.metalness_map;
  // One image for both is packed already, as glTF's are.
  const bool is_packed = rough.name == metal.name;
  const Channel rough_channel = rough.channel.value_or(is_packed ? Channel::green : Channel::luminance);
  const Channel metal_channel = metal.channel.value_or(is_packed ? Channel::blue : Channel::luminance);

  LaidImage packed{std::move(roughness), rough.layout};
  std::span<std::uint8_t> texels = packed.image.values<std::uint8_t>();
  for (std::size_t at = 0; at < texels.size(); at += 4) {
    const std::uint8_t value = channel_of(&texels[at], rough_channel);
    texels[at + 1] = description.roughness_map_is_gloss ? 255 - value : value;
    texels[at] = texels[at + 3] = 255;
  }
  // Metalness comes by way of alpha, where an opacity map of another size or layout would.
  if (metalness.channels() > 0)
    packed = with_opacity(std::move(packed), {std::move(metalness), metal.layout}, metal_channel);
  texels = packed.image.values<std::uint8_t>();
  for (std::size_t at = 0; at < texels.size(); at += 4) {
    texels[at + 2] = texels[at + 3];
    texels[at + 3] = 255;
  }
  return packed;
}

}  // namespace rushlight::phong
