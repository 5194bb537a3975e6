// In place of the rest of this folder, in a build without GLFW and Dear ImGui.
#include "core/error.hpp"
#include "viewer.hpp"

namespace rushlight::viewer {

void run(const Options&) {
  fail(ErrorCode::no_device,
       "this build has no viewer; use `rushlight render`, or configure with -DRUSHLIGHT_VIEWER=ON");
}

}  // namespace rushlight::viewer
