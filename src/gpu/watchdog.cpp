// How the Recorder cuts a long frame into submissions. A driver resets a GPU that takes 2 seconds over one.
#include <algorithm>
#include <cmath>

#include "gpu/recorder.hpp"

namespace rushlight::gpu {
namespace {

constexpr double submission_nanoseconds = 1e6 * FrameGraph::safe_submission_ms;
// For passes that state no cost. Few that cover a 1080p picture take 0.4 ms.
constexpr double nanoseconds_per_thread = 0.2;
constexpr double nanoseconds_per_group = 128 * nanoseconds_per_thread;
// A copy may cross the PCIe bus.
constexpr double nanoseconds_per_byte = 0.04;
// A pass and its barrier, however little it does.
constexpr double nanoseconds_per_pass = 5e3;

}  // namespace

double Recorder::nanoseconds_of(const Pass& pass) const {
  double work = 0;
  if (pass.kind_ == Pass::Kind::raster || pass.kind_ == Pass::Kind::commands || pass.indirect_) {
    work = pass.nanoseconds_.value_or(0);
  } else if (pass.is_transfer()) {
    for (const auto& use : pass.buffers_) work = std::max(work, static_cast<double>(use.id.bytes));
    for (const auto& use : pass.images_) {
      work = std::max(work, 1.0 * use.id.size.width * use.id.size.height * std::max(pass.count_[1], 1u) *
                                bytes_per_texel((*resources_)[use.id].spec.format));
    }
    work *= nanoseconds_per_byte;
  } else {
    work =
        1.0 * pass.count_[0] * pass.count_[1] * pass.count_[2] *
        pass.nanoseconds_.value_or(pass.unit_ == Pass::Unit::groups ? nanoseconds_per_group : nanoseconds_per_thread);
  }
  return nanoseconds_per_pass + work;
}

bool Recorder::is_too_long(const Pass& pass) const {
  return pass.kind_ == Pass::Kind::compute && !pass.indirect_ && nanoseconds_of(pass) > submission_nanoseconds;
}

void Recorder::make_room(double nanoseconds) {
  if (submitted_nanoseconds_ > 0 && submitted_nanoseconds_ + nanoseconds > submission_nanoseconds) {
    commands_ = submission_->begin_part();
    submitted_nanoseconds_ = 0;
  }
  submitted_nanoseconds_ += nanoseconds;
}

void Recorder::dispatch_in_bands(const Pass& pass, const Arguments& arguments, std::array<std::uint32_t, 3> groups) {
  const double per_group = nanoseconds_of(pass) / (1.0 * groups[0] * groups[1] * groups[2]);
  // Whole rows if they fit, and then whole layers.
  std::array<std::uint32_t, 3> band{};
  double room = submission_nanoseconds / per_group;
  for (int axis = 0; axis < 3; ++axis) {
    band[axis] = static_cast<std::uint32_t>(std::clamp<double>(room, 1, groups[axis]));
    room /= groups[axis];
  }
  for (std::uint32_t z = 0; z < groups[2]; z += band[2]) {
    for (std::uint32_t y = 0; y < groups[1]; y += band[1]) {
      for (std::uint32_t x = 0; x < groups[0]; x += band[0]) {
        const std::array count{std::min(band[0], groups[0] - x), std::min(band[1], groups[1] - y),
                               std::min(band[2], groups[2] - z)};
        make_room(per_group * count[0] * count[1] * count[2]);
        bind(pass, arguments, VK_PIPELINE_BIND_POINT_COMPUTE);
        vkCmdDispatchBase(commands_, x, y, z, count[0], count[1], count[2]);
      }
    }
  }
}

}  // namespace rushlight::gpu
