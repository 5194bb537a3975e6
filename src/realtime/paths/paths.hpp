#pragma once

#include "gpu_scene/lights/light_tree.hpp"
#include "gpu_scene/rays/ray_service.hpp"
#include "realtime/environment/sky.hpp"
#include "realtime/fog/media.hpp"
#include "realtime/paths/paths.h"
#include "realtime/radiance_cache/records.h"
#include "realtime/view.h"

namespace rushlight::realtime {

/// All that a path can meet. Shaders take it as `PathScene` (pick_light.glsl), and `rules` as a constant.
struct PathScene {
  const World& world;
  const Sky& sky;
  Media fog;
  Trees trees;
  Lights lights;
  LightTree tree;  ///< Lamps are in it at their full strength, whatever shadows them in the picture.
  PathRules rules;
  Quality quality;
  bool is_still;
  double nanoseconds_per_surface;  ///< For Pass::cost().

  void declare(gpu::Pass& pass) const { pass.read(world, trees, lights, tree); }
};

PathScene add_path_scene(gpu::FrameGraph& graph, const Job& job, WorldCopy& world, const Sky& sky, const Media& fog,
                         const Trees& trees, const Lights& lights, LightTreeCopy& light_tree);

/// A radiance cache in this frame's graph. Shaders take it as `RadianceCache` (visit.glsl), and `grid` as a constant.
struct CacheView {
  gpu::BufferId table, visitors, cells;
  CacheGrid grid;
  bool is_cold = false;  ///< It is too new to have most of its cells, so paths had better go on.

  void declare(gpu::Pass& pass) const { pass.share(table, visitors).read(cells); }
};

/// What any pass needs to follow paths.
struct Bounces {
  PathScene scene;
  CacheView cache;
};

/// As many as the path tracer's, for paths that a cold cache cannot end.
inline constexpr std::uint32_t turns_of_a_whole_path = 12;

/// See path_lists.glsl.
struct PathList {
  gpu::BufferId starts, ends;
  std::size_t capacity;
  gpu::BufferId changes;  ///< Optional, for rough paths: see light_changes.glsl.
};

PathList make_path_list(gpu::FrameGraph& graph, std::size_t capacity);

/// For paths that are not seen sharply. After `most_turns` a path ends in the cache, however narrow it is.
void follow_rough_paths(gpu::FrameGraph& graph, const Bounces& bounces, const PathList& list, std::uint32_t most_turns);

/// The opaque surfaces, once they are lit.
struct LitPicture {
  View view;
  gpu::ImageId light, pyramid, depths;
};

/// For paths that mirrors and glass show.
void follow_seen_paths(gpu::FrameGraph& graph, const Bounces& bounces, const PathList& list, const LitPicture& picture);

/// Ends a pass that has a thread for each entry of a list.
void cover_list(gpu::Pass& pass, gpu::BufferId list, std::size_t capacity, double nanoseconds_per_entry);

/// The depth of each pixel as a ray finds it.
gpu::ImageId add_ray_depths(gpu::FrameGraph& graph, const World& world, const Trees& trees, const View& view);

}  // namespace rushlight::realtime
