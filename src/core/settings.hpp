#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "rushlight/math.hpp"
#include "rushlight/settings.hpp"

namespace rushlight {

// Each enumeration lists its values in the order of its row in the table.
enum class Rasterizer { automatic, hardware, compute };
enum class RayTraversal { automatic, compute, hardware };
enum class TracerBackend { automatic, cpu, vulkan };
enum class Antialiasing { taa, fxaa, none };
enum class ShadowMethod { automatic, maps, rays };
enum class ShadowCaching { faces, off, lights };
enum class Quality { high, medium, low };
enum class Tonemap { neutral, agx, aces, none };
enum class Studio { automatic, on, off };
enum class IndirectBounces { many, one };
enum class Background { environment, transparent, color };
enum class GroundKind { none, shadow };
enum class Framing { automatic, on };
enum class UpAxis { y, z };

/// The settings as the renderers read them. The table gives their defaults.
struct SettingValues {
  std::string device;
  Rasterizer rasterizer{};
  RayTraversal rays{};
  bool shadows{};
  ShadowMethod shadow_method{};
  ShadowCaching shadow_cache{};
  int shadow_budget{};
  bool ambient_occlusion{};
  bool reflections{};
  bool indirect{};
  IndirectBounces indirect_bounces{};
  bool bloom{};
  Antialiasing antialiasing{};
  Quality quality{};
  std::optional<double> resolution_scale;  ///< None is automatic.
  float target_ms{};
  Background background{};
  Color background_color;
  std::optional<Color> background_picture;  ///< Linear, from 0 to 1.
  GroundKind ground{};
  std::optional<double> ground_height;
  Framing framing{};
  std::optional<double> framing_margin;
  std::optional<double> framing_azimuth;    ///< Degrees.
  std::optional<double> framing_elevation;  ///< Degrees.
  UpAxis up{};
  float light_scale{};
  float emission_scale{};
  std::optional<float> exposure_ev100;  ///< None is automatic.
  float exposure_compensation{};
  Tonemap tonemap{};
  Studio studio{};
  std::optional<Color> environment_color;
  std::string environment_map;
  float environment_rotation{};  ///< Degrees.
  bool environment_sky{};
  float fog_density{};
  float fog_anisotropy{};
  Color fog_albedo;
  float fog_distance{};
  float fog_height{};
  float fog_falloff{};
  int particle_count{};
  TracerBackend tracer_backend{};
  float checkpoint_seconds{};
  float time_limit{};
  float noise_limit{};

  bool operator==(const SettingValues&) const = default;
};

struct SettingRow {
  SettingInfo info;
  /// Stores the value that `text` stands for, or returns false if the setting does not take it.
  std::function<bool(std::string_view text, SettingValues& values)> parse;
  /// Whether its value names a file, which a scene file gives relative to itself.
  bool is_path = false;
};

std::span<const SettingRow> settings_table();
/// Throws Error, with the nearest key, if there is none.
const SettingRow& setting_row(std::string_view key);
SettingValues values_of(const Settings& settings);

}  // namespace rushlight
