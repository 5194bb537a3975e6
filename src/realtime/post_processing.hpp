#pragma once

#include "realtime/billboards/billboards.hpp"
#include "realtime/exposure/subjects.hpp"
#include "realtime/frame.hpp"

namespace rushlight::realtime {

/// From a pinhole's light to its picture, or to its part of a lens's light.
void add_post_processing(const FrameContext& frame, const Subjects& subjects, const DirectLighting& direct,
                         const Relighting& relighting, const std::optional<ReadyBillboards>& billboards);

/// The last steps of that, from the finished light. `unlit` may be none.
void add_picture(const FrameContext& frame, const World& world, const Sky& sky, gpu::ImageId light, gpu::ImageId unlit,
                 gpu::BufferId exposure);

}  // namespace rushlight::realtime
