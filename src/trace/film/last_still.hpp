#pragma once

#include <array>

#include "scene/scene_data.hpp"
#include "trace/options.hpp"

namespace rushlight::trace {

/// What a renderer's last film was of, so that a still which only asks for more samples of it can go on from there.
class LastStill {
 public:
  /// Whether that is so of a job. The answer is no from then on, until remember().
  bool is_continued_by(const Job& job, const TraceOptions& options);
  /// Once the job's film has all its samples.
  void remember(const Job& job, const TraceOptions& options);

 private:
  struct Key {
    std::uint32_t scene;
    std::array<std::uint64_t, 9> edits;
    SettingValues settings;
    Projection projection;
    std::shared_ptr<const Image> sky_map;
    vec3 sky_scale;
    std::optional<vec4> backdrop;
    int first_sample, bounces;
    std::uint32_t seed;
    double time_of_shaders;

    bool operator==(const Key&) const = default;
  };

  /// None for a frame of a sequence, for a blurred one, and for a job that starts from files.
  static std::optional<Key> key_of(const Job& job, const TraceOptions& options);

  std::optional<Key> key_;
  int samples_ = 0;
};

}  // namespace rushlight::trace
