// The shared optics, compiled as GLSL and run on the device, against the same text compiled as C++.
#include <cstring>

#include <gtest/gtest.h>

#include "gpu/device_arrays.hpp"
#include "optics/probe.h"
#include "optics/random_inputs.hpp"
#include "shaders/optics_probe.hpp"

namespace rushlight::optics {
namespace {

ProbeInput random_input(Random& random) {
  ProbeInput input{.material = random_material(random), .normal = random_direction(random)};
  // Between a mirror and these, a lobe's peak is so narrow that rounding a direction changes its pdf.
  for (float* roughness : {&input.material.roughness, &input.material.clearcoat_roughness})
    *roughness = *roughness < 0.2f ? 0 : *roughness;
  input.material.anisotropy *= input.material.roughness > 0 ? 1 : 0;
  input.material.flags = random.next() & ALL_MAPS;
  for (vec4& texel : input.texels)
    texel = vec4(0.5f + 0.2f * random_square(random), 0.8f + 0.2f * random_square(random));
  input.to_eye = basis_around(input.normal) * random_direction(random, 0.05f);
  input.to_light = random_direction(random);
  input.eta = random_eta(random, input.material);
  input.u = random_square(random);
  input.light = random_light(random, random.below(LIGHT_RECTANGLE + 1));
  input.offset = random_direction(random);
  input.offset *= random.between(0.5f, 4);
  return input;
}

/// Expects every float of each probe to agree, and most places in a probe to have had something to say.
template <class Probe>
void expect_same(std::span<const ProbeInput> inputs, Probe (*run)(ProbeInput), std::span<const std::byte> from_shader) {
  // Vulkan lets an arctangent be 4,096 units in the last place out, which is 5e-4.
  constexpr float relative = 1e-3f, absolute = 2e-5f;
  using Floats = std::array<float, sizeof(Probe) / sizeof(float)>;
  Floats largest{};
  int differences = 0;
  for (std::size_t index = 0; index < inputs.size() && differences < 10; ++index) {
    const auto wanted = std::bit_cast<Floats>(run(inputs[index]));
    Floats got;
    std::memcpy(got.data(), &from_shader[index * sizeof(Probe)], sizeof(Probe));
    for (std::size_t place = 0; place < got.size(); ++place) {
      largest[place] = std::max(largest[place], std::abs(got[place]));
      if (got[place] == wanted[place]) continue;
      if (std::abs(got[place] / wanted[place] - 1) <= relative || std::abs(got[place] - wanted[place]) <= absolute)
        continue;
      ++differences;
      ADD_FAILURE() << "input " << index << ", vector " << place / 4 << ", part " << place % 4 << ": the shader gives "
                    << got[place] << " and C++ " << wanted[place];
    }
  }
  EXPECT_LT(std::ranges::count(largest, 0.0f), std::ssize(largest) / 8);
}

TEST(OpticsAsShader, GivesTheValuesThatItGivesInCpp) {
  Random random(19);
  std::vector<ProbeInput> inputs(1000);
  for (ProbeInput& input : inputs) input = random_input(random);

  gpu::FrameGraph graph(gpu::open_device("auto"));
  const gpu::BufferId bsdfs = graph.buffer(inputs.size() * sizeof(BsdfProbe));
  const gpu::BufferId lights = graph.buffer(inputs.size() * sizeof(LightProbe));
  const gpu::BufferId uploaded = graph.upload(gpu::bytes_of(inputs));
  graph.compute(shaders::probe)
      .variant_at(8, true)  // WITH_RARE_LAYERS
      .read(uploaded)
      .write(bsdfs, lights)
      .constants(static_cast<std::uint32_t>(inputs.size()))
      .cover(inputs.size());
  const int bsdf_download = graph.download(bsdfs), light_download = graph.download(lights);
  const std::shared_ptr<gpu::Ticket> ticket = graph.submit(gpu::Timing::whole);
  {
    SCOPED_TRACE("BsdfProbe");
    expect_same(inputs, probe_bsdf, ticket->bytes(bsdf_download));
  }
  SCOPED_TRACE("LightProbe");
  expect_same(inputs, probe_light, ticket->bytes(light_download));
}

}  // namespace
}  // namespace rushlight::optics
