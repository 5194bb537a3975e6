#pragma once

#include "realtime/exposure/subjects.hpp"
#include "realtime/frame.hpp"

namespace rushlight::realtime {

/// A frame's billboards, sorted and lit.
struct ReadyBillboards {
  SortedSplats splats;
  LightGrid grid;
  View view;  ///< With no jitter.
  gpu::ImageId edges, cell_light;
  Inscattering inscattering;
};

/// Call it in every round, while paths may still end in the cache. `scene` may be null if none is lit.
ReadyBillboards add_billboard_setup(const FrameContext& frame, const World& world, const Surfaces& surfaces,
                                    const Media& fog, const Inscattering& inscattering, const PathScene* scene,
                                    const Bounces* bounces);

/// Lays them over the anti-aliased light, and over `unlit` unless that is none. No history ever holds them, so they
/// leave no trails.
void add_billboards(gpu::FrameGraph& graph, const ReadyBillboards& ready, const Subjects& subjects, gpu::ImageId& light,
                    gpu::ImageId& unlit);

}  // namespace rushlight::realtime
