#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rushlight {

enum class Interpolation { step, linear, cubic };
enum class AnimatedProperty { translation, rotation, scale, morph_weights, visibility, parameter };

/// One property of one node over time, as in glTF, or one parameter of a material, a light or a camera.
struct Channel {
  std::size_t target = 0;  ///< A node, or one of Model::parameters.
  AnimatedProperty property{};
  Interpolation interpolation{};
  std::size_t width = 0;  ///< Numbers in one value.
  /// At least one, and never falling. Channels often share them.
  std::shared_ptr<const std::vector<float>> times;
  /// A value for each time; for a cubic, its incoming tangent, the value, and its outgoing tangent.
  std::vector<float> values;
  std::size_t first = 0;  ///< Where its numbers start among the property's, if it has only some of them.

  /// Before its first key and after its last, it holds that key. A rotation comes out with unit length.
  void sample(double time, std::span<double> value) const;
};

struct Clip {
  std::string name;
  double duration = 0;
  std::vector<Channel> channels;
};

/// Moves the rotation `from` a share of the way to `to`, along the shorter arc. Each is x, y, z, w.
void slerp(std::span<double> from, std::span<const double> to, double share);

}  // namespace rushlight
