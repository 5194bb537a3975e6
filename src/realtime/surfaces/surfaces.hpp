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
  gpu::ImageId depths, materials, face_normals, extra_layers;
  gpu::ImageId ray_offsets;  ///< For ray_origin.glsl, under this name.
  gpu::ImageId light;        ///< What they emit, at first. Later passes add to it. It is undefined on the background.
  Motion motion;
  bool has_rare_layers;

  void declare(gpu::Pass& pass) const {
    pass.read("surface_depths", depths)
        .read("surface_materials", materials)
        .read("surface_face_normals", face_normals)
        .read("surface_extra_layers", extra_layers)
        .variant_at(rare_layers_variant, has_rare_layers);
  }
};

/// `before` is the last frame's camera. `is_jittered` says that frames are averaged, so that each may filter less.
Surfaces add_surfaces(gpu::FrameGraph& graph, const World& world, const Visibility& visibility, const View& view,
                      const View& before, bool is_jittered, float emission_scale);

/// The buffers of these names.
struct Labels {
  gpu::ImageId depth, normal, id, albedo, meshlets, motion;

  void declare(gpu::Pass& pass) const {
    pass.write("depths", depth).write("normals", normal).write("ids", id);
    pass.write("albedos", albedo).write("meshlets", meshlets).write("motions", motion);
  }
};

/// A camera, and where it was in its last frame.
struct LabelView {
  View now, before;
};

/// The images have a layer for each view. For several, `visibility` is stacked.
Labels add_labels(gpu::FrameGraph& graph, const World& world, const Visibility& visibility,
                  std::span<const LabelView> views);

/// Puts the sphere and rectangle lights among the labels of one layer. `lights` are placed for its view.
void add_lamp_labels(gpu::FrameGraph& graph, const Labels& labels, const Lights& lights, const LabelView& view,
                     int layer = 0);

}  // namespace rushlight::realtime
