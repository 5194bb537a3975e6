#pragma once

#include "frames.hpp"

// How the picture of a fixed camera takes a change. Each goes on with the playback's sequence, adds its figures to the
// playback's, and leaves the scene as it was. `depth` is that of the view.
namespace rushlight::bench {

/// While a speck circles behind the camera. It changes no light that could be seen.
void add_flicker(Scene& scene, Playback& playback, const Image& depth, float exposure);

/// Of a lamp that is switched off and on, whichever is slower: in direct light, in bounce light and in all. The lamp is
/// added in front of the camera, so that scenes lit by the sky or by emitters alone take the same test. Also of
/// direct light when that lamp jumps half way to the eye, and back.
void add_lag(Scene& scene, Playback& playback, const Image& depth, float exposure);

}  // namespace rushlight::bench
