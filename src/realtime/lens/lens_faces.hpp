#pragma once

#include "gpu/frame_graph.hpp"
#include "view/projection.hpp"

// A lens that bends straight lines is drawn as pinhole pictures, which are then resampled.
namespace rushlight::realtime {

/// One pinhole that covers a lens's field, or the parts of a cube's faces that do. They are as sharp as its centre.
class LensFaces {
 public:
  struct Face {
    int number;  ///< Below `most`. It stays the same while the lens does.
    Projection pinhole;
  };
  static constexpr int most = 6;

  /// Posed as the camera is. It remembers its last lens.
  std::vector<Face> of(const Projection& camera);

 private:
  Projection lens_;  ///< At the origin, like the faces.
  std::vector<Face> faces_;
};

/// Adds a face's light to its part of the camera's picture.
void add_resampled(gpu::FrameGraph& graph, const Projection& camera, const Projection& face, bool is_of_cube,
                   gpu::ImageId face_light, gpu::ImageId light);

}  // namespace rushlight::realtime
