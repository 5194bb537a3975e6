#pragma once

#include "formats/phong/phong.hpp"

// Opacity maps, which the renderers know only as the alpha of the base colour.
namespace rushlight::phong {

struct LaidImage {
  Image image;  ///< Four uint8 channels, or empty.
  Layout layout;
};

std::uint8_t channel_of(const std::uint8_t* texel, Channel channel);
bool has_alpha(const Image& image);
void make_opaque(Image& image);
/// `mask` for a cut-out, `blend` where much of it is partly clear. An image that is all clear counts as opaque, since
/// nobody exports what cannot be seen.
AlphaMode alpha_mode_for(const Image& image);

/// The colours, or white if they are empty, with that channel of `opacity` for alpha. Two that are laid out differently
/// are resampled over the UVs from 0 to 1.
LaidImage with_opacity(LaidImage colors, LaidImage opacity, Channel channel);
/// Whether that is right for UVs outside the range too.
bool combine_everywhere(const Layout& colors, const Layout& opacity);

}  // namespace rushlight::phong
