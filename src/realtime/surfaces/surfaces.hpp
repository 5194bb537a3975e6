#pragma once

#include "gpu_scene/lights/lights.hpp"
#include "realtime/visibility/visibility.hpp"

namespace rushlight::realtime {

/// Where each pixel's surface was in the view's last frame. It is worked out only if a pass reads it.
struct Motion {
  View before;
  gpu::ImageId vectors;    ///< See motion.glsl.
  gpu::ImageId instances;  ///< The slot of each pixel's.
};

/// The opaque surface in each pixel. Shaders read it through surfaces.glsl.
struct Surfaces {
  View view;
  gpu::ImageId depths, materials, face_normals, extra_layers, object_layers;
  gpu::ImageId ray_offsets;  ///< For ray_origin.glsl, under this name.
  gpu::ImageId light;        ///< What they emit, at first. Later passes add to it. It is undefined on the background.
  Motion motion;
  bool has_rare_layers;

  void declare(gpu::Pass& pass) const {
    pass.read("surface_depths", depths)
        .read("surface_materials", materials)
        .read("surface_face_normals", face_normals)
        .read("surface_extra_layers", extra_layers)
        .read("surface_object_layers", object_layers)
        .variant_at(rare_layers_variant, has_rare_layers);
  }
};

/// `before` is the last frame's camera. `is_jittered` says that frames are averaged, so that each may filter less.
Surfaces add_surfaces(gpu::FrameGraph& graph, const World& world, const Visibility& visibility, const View& view,
                      const View& before, bool is_jittered, float emission_scale);

}  // namespace rushlight::realtime
