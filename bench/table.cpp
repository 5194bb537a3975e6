#include "benchmarks.hpp"

namespace rushlight::bench {

std::span<const Benchmark> benchmarks() {
  static constexpr Benchmark table[] = {
      {"lights", lights, "1,024 and 16,384 moving point lights, through both rasterisers. Takes a model."},
      {"many-lights", many_lights, "4,096 to 163,840 moving lamps, all with shadows. Takes a model."},
      {"chequerboard", chequerboard, "The light that leaks from 128 to 32,768 lamps into the dark rooms between them."},
      {"emitter", emitter, "A walk in a room that is lit by a glowing cube of 5 cm."},
      {"instances", instances, "100,000 instances, 1,000 of them moving, in the open and behind a wall."},
      {"field", field, "1,024 balls and boxes under a turning sun and 255 lamps, waiting for each frame."},
      {"flat", flat_lights, "2D: 64 moving lights beside a plain loop; 1,000 lights, soft shadows, bounce, all cores."},
      {"shadows", shadows, "demo:warehouse, with shadows cached by face, by light and not at all."},
      {"street", street, "demo:street, without and with bounce light and fog, and at quality=low."},
      {"upscaling", upscaling,
       "Twice the size from resolution.scale=0.5, beside both sizes drawn whole. Takes a model."},
      {"city", city, "The flight of demo:city, without and with bounce light."},
      {"voxels", voxel_walk, "The walk of examples/voxels, with 2,000 torches and 20 chunks remeshed each second."},
      {"flashlight", flashlight, "A walk by torchlight, with up to 2,097,152 dust motes. Takes a model."},
      {"rays", rays, "The GPU's camera, diffuse and shadow rays, beside the driver's traversal. Takes a model."},
      {"path", path, "The path tracer's samples a second in demo:cornell, with 8 bounces. Takes a model."},
      {"whitted", whitted, "The Whitted tracer's frames a second in demo:glass. Takes a model."},
      {"error", error, "Times moving frames, and judges their light, flicker and lag. Takes a model."},
  };
  return table;
}

}  // namespace rushlight::bench
