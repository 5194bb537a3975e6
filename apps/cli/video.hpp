#pragma once

#include "render_options.hpp"

namespace rushlight::cli {

bool names_video(const std::string& output);

/// Has `render_frames` write pictures to a folder beside the output, and then has ffmpeg encode them. The folder goes
/// once the video is whole, so that a render that fails or is killed can be resumed.
void render_video(const RenderOptions& options, const std::function<void(const RenderOptions&)>& render_frames);

}  // namespace rushlight::cli
