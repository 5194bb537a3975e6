#include "view/shutter.hpp"

#include <glm/gtc/quaternion.hpp>

#include "optics/sampler.h"

namespace rushlight {

Job Shutter::pose(const Job& job, double share) {
  motion_.pose(share * seconds_ / motion_seconds_);
  Job posed = job;
  if (share != 0) posed.projection = camera_(share * seconds_);
  return posed;
}

double Shutter::share_of_sample(std::uint32_t seed, std::int64_t sample) {
  optics::Sampler numbers = optics::make_sampler(optics::mix_bits(~seed), static_cast<std::uint32_t>(sample));
  return optics::draw_line(numbers) - 0.5;
}

Projection projection_between(Projection from, const Projection& to, double share) {
  from.origin += (to.origin - from.origin) * share;
  // No turn leads to a mirror image.
  if (const dmat3 turn = to.axes * glm::transpose(from.axes); from.axes != to.axes && glm::determinant(turn) > 0)
    from.axes =
        glm::mat3_cast(glm::normalize(glm::slerp(glm::dquat(1, 0, 0, 0), glm::quat_cast(turn), share))) * from.axes;
  if (from.orthographic != to.orthographic) return from;
  from.focal *= glm::pow(to.focal / from.focal, dvec2(share));
  from.center += (to.center - from.center) * share;
  return from;
}

}  // namespace rushlight
