#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rushlight/demos.hpp"

// The benchmarks of `rushlight bench`. A new one is a function here and a row in table.cpp.
namespace rushlight::bench {

struct Options {
  /// Whether the user has asked for a case.
  bool wants(const std::string& name) const {
    return only_case.empty() || ("/" + name + "/").find("/" + only_case + "/") != std::string::npos;
  }

  /// Loads the user's model, for benchmarks that can take one in place of their procedural scene. May be empty.
  std::function<Demo()> model;
  std::string model_name;
  /// Takes the place of the scene's own.
  std::optional<Camera> camera;
  std::optional<Size> size;
  std::optional<int> frames;
  /// Applies the user's settings, which override the benchmark's.
  std::function<void(Settings&)> apply_settings;
  /// A folder for a picture of each case. May be empty.
  std::filesystem::path pictures;
  /// Whole parts of the names of the cases to run, as in `16384/compute`. Empty for all.
  std::string only_case;

  /// Whether every case of timed frames also gives their error.
  bool judge = false;
  /// Whether a judged case also gives the error of a still, its flicker and its lag.
  bool judge_changes = false;
  /// The folder that keeps path-traced references. May be empty.
  std::filesystem::path references;
  /// For each seed of a reference. By default they go on until its noise is low enough.
  std::optional<int> samples;
  /// Of a reference. By default they follow the `indirect` settings.
  std::optional<int> bounces;
};

struct Figure {
  std::string name;  ///< It ends with the unit, as in `gpu_ms`.
  double value = 0;
};

/// One thing that was measured.
struct Case {
  std::string name;
  std::string device;
  std::vector<Figure> figures;
  std::vector<Figure> passes;  ///< Milliseconds.
};

using Report = std::function<void(const Case&)>;

struct Benchmark {
  const char* name;
  void (*run)(const Options&, const Report&);
  const char* help;
};

std::span<const Benchmark> benchmarks();

void lights(const Options& options, const Report& report);
void many_lights(const Options& options, const Report& report);
void chequerboard(const Options& options, const Report& report);
void emitter(const Options& options, const Report& report);
void instances(const Options& options, const Report& report);
void field(const Options& options, const Report& report);
void flat_lights(const Options& options, const Report& report);
void shadows(const Options& options, const Report& report);
void street(const Options& options, const Report& report);
void upscaling(const Options& options, const Report& report);
void city(const Options& options, const Report& report);
void voxel_walk(const Options& options, const Report& report);
void flashlight(const Options& options, const Report& report);
void rays(const Options& options, const Report& report);
void path(const Options& options, const Report& report);
void whitted(const Options& options, const Report& report);
void error(const Options& options, const Report& report);

}  // namespace rushlight::bench
