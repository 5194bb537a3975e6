#include "outputs.hpp"

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/writing.hpp"
#include "formats/reading/json_text.hpp"
#include "image/codecs.hpp"

namespace rushlight::cli {

bool holds_values(const std::string& name) {
  const std::string extension = extension_of(path_from_utf8(name));
  if (extension == ".exr") at_place(name, check_has_exr);
  if (extension == ".exr" || extension == ".pfm") return true;
  if (extension == ".png" || extension == ".jpg" || extension == ".jpeg") return false;
  fail(ErrorCode::invalid_argument, "{}: an output must end in .png, .jpg, .exr or .pfm, or in .mp4 for a sequence",
       name);
}

bool has_number(const std::string& pattern) {
  return to_utf8(path_from_utf8(pattern).filename()).find('#') != std::string::npos;
}

std::filesystem::path numbered(const std::string& pattern, int number) {
  if (!has_number(pattern)) return path_from_utf8(pattern);
  const std::size_t end = pattern.rfind('#') + 1;
  const std::size_t start = pattern.find_last_not_of('#', end - 1) + 1;
  return path_from_utf8(fmt::format("{}{:0{}}{}", pattern.substr(0, start), number, end - start, pattern.substr(end)));
}

void write_text(const std::string& name, const std::string& text) {
  write_file(path_from_utf8(name), text_bytes(text));
}

std::string json_figure(double value) {
  return fmt::format("{:.6g}", value);
}

std::string stats_json(std::span<const FrameStats> frames, bool realtime) {
  std::string lines;
  for (const FrameStats& frame : frames) {
    json_text::Members members;
    members.put_json("cpu_ms", json_figure(frame.cpu_ms));
    if (frame.samples > 0) {
      members.put("samples", frame.samples);
      members.put_json("noise", json_figure(frame.noise));
    }
    if (realtime || frame.gpu_bytes > 0) {
      json_text::Members passes;
      for (const auto& [name, ms] : frame.passes) passes.put_json(name, json_figure(ms));
      members.put_json("gpu_ms", json_figure(frame.gpu_ms));
      members.put_json("gpu_bytes", std::to_string(frame.gpu_bytes));
      members.put_json("passes", passes.on_one_line());
    }
    if (realtime) {
      members.put("shadow_faces_static", frame.shadow_faces_static);
      members.put("shadow_faces_dynamic", frame.shadow_faces_dynamic);
      members.put_json("resolution_scale", json_figure(frame.resolution_scale));
    }
    lines += (lines.empty() ? "\n  " : ",\n  ") + members.on_one_line();
  }
  return fmt::format("{{\"device\": {}, \"frames\": [{}\n]}}\n",
                     json_text::of(frames.empty() ? "" : frames.front().device), lines);
}

}  // namespace rushlight::cli
