#include "trace/bsdf.hpp"

#include "trace/camera/sampler.hpp"
#include "trace/warps.hpp"

namespace rushlight::trace {
namespace {

using glm::dot;
using optics::square;

/// A rough lobe's facets meet the eye at other angles than the surface does, so its chance keeps clear of the ends.
constexpr float least_rough_cosine = 0.3f;
constexpr float least_rough_chance = 0.1f;
constexpr float least_specular_share = 0.01f;
/// Indices closer than this bend no ray, and would leave the half vector undefined.
constexpr float least_bending = 1e-4f;
constexpr float least_cosine = 1e-6f;

float sum_of(vec3 color) {
  return color.r + color.g + color.b;
}

vec3 mirror(vec3 direction, vec3 normal) {
  return direction - normal * (2 * dot(direction, normal));
}

/// Smith's masking, over the cosine at the eye.
float masking_over_cosine(float n_dot_v, float alpha) {
  return 2 / (n_dot_v + std::sqrt(square(alpha) + (1 - square(alpha)) * square(n_dot_v)));
}

/// The share of the facets that the eye sees which the light sees too.
float unshadowed(float n_dot_v, float n_dot_l, float alpha) {
  return 4 * n_dot_l * optics::smith_visibility(n_dot_v, n_dot_l, alpha) / masking_over_cosine(n_dot_v, alpha);
}

}  // namespace

float dielectric_fresnel(float cosine, float eta) {
  const float under_root = square(eta) - 1 + square(cosine);
  if (under_root <= 0) return 1;
  const float root = std::sqrt(under_root);
  return (square((cosine - root) / (cosine + root)) +
          square((square(eta) * cosine - root) / (square(eta) * cosine + root))) /
         2;
}

[[gnu::flatten, gnu::noinline]] void Bsdf::weigh_lobes(float eta) {
  const Surface& surface = surface_;
  reflectance_ = surface.reflectance;
  eta_ = std::abs(eta - 1) < least_bending ? 1 : eta;
  refracts_ = surface.material->bounds_volume;
  const Material& material = *surface.material->source;
  if (refracts_ && material.ior > 1) {
    // Between two media, only their ratio reflects.
    const float ratio = square((eta_ - 1) / (eta_ + 1)) / square((material.ior - 1) / (material.ior + 1));
    reflectance_.dielectric_f0 = glm::min(reflectance_.dielectric_f0 * ratio, 1.0f);
  }
  if (surface.clearcoat > 0) {
    under_coat_ = 1 - optics::clearcoat_share(surface.clearcoat, dot(surface.clearcoat_normal, surface.to_eye));
  }
  const float cosine = std::max(dot(surface.normal, surface.to_eye), least_cosine);
  const bool smooth = is_smooth(Lobe::specular);
  const float facet_cosine = smooth ? cosine : std::max(cosine, least_rough_cosine);
  const float diffuse = sum_of(optics::base_layer(reflectance_, 0)) * (1 - reflectance_.transmission) * under_coat_;
  float specular = 0, transmission = 0;
  if (reflectance_.specular > 0 || reflectance_.metallic > 0 || refracts_) {
    specular = sum_of(color_of(Lobe::specular, facet_cosine));
    if (!smooth) specular = std::max(specular, least_specular_share);
  }
  if (reflectance_.transmission > 0) {
    transmission = sum_of(color_of(Lobe::transmission, facet_cosine));
    if (!smooth) {
      const float head_on = sum_of(color_of(Lobe::transmission, 1));
      transmission = std::max(transmission, least_rough_chance * head_on);
      specular = std::max(specular, least_rough_chance * head_on);
    }
  }
  const float clearcoat = 3 * (1 - under_coat_);
  const float total = diffuse + specular + transmission + clearcoat;
  scatters_ = total > 1e-20f && !material.unlit;
  if (scatters_) chances_ = {diffuse / total, specular / total, transmission / total, clearcoat / total};
}

Lobe Bsdf::pick_among_lobes(float& u) const {
  Lobe picked = Lobe::diffuse;
  float left = u;
  for (const Lobe lobe : all_lobes) {
    if (chance(lobe) == 0) continue;
    picked = lobe;
    u = std::min(left / chance(lobe), almost_one);
    left -= chance(lobe);
    if (left < 0) break;
  }
  return picked;
}

float Bsdf::alpha_of(Lobe lobe) const {
  return optics::ggx_alpha(lobe == Lobe::clearcoat ? surface_.clearcoat_roughness : reflectance_.roughness);
}

bool Bsdf::is_polished(Lobe lobe) const {
  if (lobe == Lobe::transmission && refracts_ && eta_ == 1) return true;
  return alpha_of(lobe) <= optics::MIN_GGX_ALPHA;
}

float Bsdf::fresnel_weight(float cosine) const {
  if (!refracts_) return optics::schlick_weight(cosine);
  const float head_on = square((eta_ - 1) / (eta_ + 1));
  return optics::saturate((dielectric_fresnel(cosine, eta_) - head_on) / (1 - head_on));
}

vec3 Bsdf::color_of(Lobe lobe, float cosine) const {
  if (lobe == Lobe::clearcoat) return vec3(1 - under_coat_);
  const float weight = fresnel_weight(cosine);
  const float passed = reflectance_.transmission;
  if (lobe == Lobe::diffuse) return optics::base_layer(reflectance_, weight) * ((1 - passed) * under_coat_);
  // Past the critical angle nothing gets out, however weak the specular layer is.
  const bool trapped = refracts_ && square(eta_) + square(cosine) <= 1;
  const vec3 through = passed > 0 ? optics::base_layer(reflectance_, weight) * passed : vec3(0);
  if (lobe == Lobe::transmission) return trapped ? vec3(0) : through * under_coat_;
  return (optics::specular_fresnel(reflectance_, weight) + (trapped ? through : vec3(0))) * under_coat_;
}

vec3 Bsdf::diffuse_color(vec3 to_light) const {
  if (matte_) return surface_.reflectance.base_color;
  return color_of(Lobe::diffuse, std::sqrt(optics::saturate(0.5f + 0.5f * dot(surface_.to_eye, to_light))));
}

Bsdf::Value Bsdf::evaluate(Lobe lobe, vec3 to_light) const {
  const vec3 normal = lobe == Lobe::clearcoat ? surface_.clearcoat_normal : surface_.normal;
  const vec3 to_eye = surface_.to_eye;
  const float n_dot_l = lobe == Lobe::transmission ? -dot(normal, to_light) : dot(normal, to_light);
  if (n_dot_l <= 0) return {};
  if (lobe == Lobe::diffuse) return {diffuse_color(to_light) * (n_dot_l * (1 / pi)), n_dot_l * (1 / pi)};

  const bool bent = lobe == Lobe::transmission && refracts_ && eta_ != 1;
  if (lobe == Lobe::transmission && !bent) to_light = mirror(to_light, normal);
  vec3 halfway = optics::normalize_or(to_eye + to_light * (bent ? eta_ : 1), normal);
  if (dot(halfway, normal) < 0) halfway = -halfway;
  const float v_dot_h = dot(to_eye, halfway), l_dot_h = dot(to_light, halfway);
  if (v_dot_h <= 0 || (bent && l_dot_h >= 0)) return {};
  // From facets to directions (Walter et al. 2007), times the cosine at the facet.
  const float jacobian = bent ? -l_dot_h * v_dot_h * square(eta_ / (v_dot_h + eta_ * l_dot_h)) : 0.25f;
  const float alpha = alpha_of(lobe), n_dot_v = std::max(dot(normal, to_eye), least_cosine);
  const float density =
      optics::ggx_distribution(normal, halfway, alpha) * masking_over_cosine(n_dot_v, alpha) * jacobian;
  return {color_of(lobe, v_dot_h) * (density * unshadowed(n_dot_v, n_dot_l, alpha)), density};
}

Bsdf::Sample Bsdf::sample(Lobe lobe, vec2 u) const {
  const vec3 normal = lobe == Lobe::clearcoat ? surface_.clearcoat_normal : surface_.normal;
  const vec3 to_eye = surface_.to_eye;
  const bool smooth = is_smooth(lobe);
  Sample sample;
  if (lobe == Lobe::diffuse) {
    const vec3 local = sample_cosine(u);
    sample.direction = optics::basis_around(normal) * local;
    sample.weight = diffuse_color(sample.direction);
    sample.density = local.z * (1 / pi);
  } else {
    vec3 facet = normal;
    if (!smooth) {
      const mat3 basis = optics::basis_around(normal);
      facet = basis * sample_visible_normal(u, to_eye * basis, alpha_of(lobe));
    }
    const float cosine = std::max(dot(to_eye, facet), least_cosine);
    if (lobe == Lobe::transmission && refracts_) {
      const float under_root = square(eta_) - 1 + square(cosine);
      if (under_root <= 0) return {};
      sample.direction = glm::normalize(facet * (cosine - std::sqrt(under_root)) - to_eye);
    } else if (lobe == Lobe::transmission) {
      sample.direction = smooth ? -to_eye : mirror(mirror(-to_eye, facet), normal);
    } else {
      sample.direction = mirror(-to_eye, facet);
    }
    if (smooth) {
      sample.weight = color_of(lobe, cosine);
    } else {
      const Value value = evaluate(lobe, sample.direction);
      if (!(value.density > 0 && value.density < infinity)) return {};
      sample.weight = value.light / value.density;
      sample.density = value.density;
    }
  }
  // A shading normal can send a ray to the wrong side of the real surface. Mirrored back, it keeps its light.
  if ((dot(sample.direction, surface_.geometric_normal) < 0) != (lobe == Lobe::transmission)) {
    sample.direction = mirror(sample.direction, surface_.geometric_normal);
    sample.density = 0;
  }
  return sample;
}

}  // namespace rushlight::trace
