#include "video.hpp"

#include "core/error.hpp"
#include "core/files.hpp"
#include "outputs.hpp"

namespace rushlight::cli {
namespace {

namespace fs = std::filesystem;

/// Over black; to even sides, which 4:2:0 needs; and to BT.709's matrix, where ffmpeg would take BT.601's.
constexpr const char* filters =
    "format=gbrap,premultiply=inplace=1,pad=ceil(iw/2)*2:ceil(ih/2)*2,"
    "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,format=yuv420p";

void run_ffmpeg(std::vector<std::string> words) {
  words.insert(words.begin(), {"ffmpeg", "-nostdin", "-loglevel", "error"});
  run_program(words);
}

/// With "file:", no name is taken for an option or an address.
std::string as_file(const fs::path& path) {
  return "file:" + to_utf8(path);
}

std::string as_pattern(const fs::path& folder) {
  std::string pattern;
  for (const char letter : as_file(folder)) pattern.append(letter == '%' ? 2 : 1, letter);
  return pattern + "/%06d.png";
}

}  // namespace

bool names_video(const std::string& output) {
  return extension_of(path_from_utf8(output)) == ".mp4";
}

void render_video(const RenderOptions& options, const std::function<void(const RenderOptions&)>& render_frames) {
  if (!options.frames)
    fail(ErrorCode::invalid_argument, "{}: a video needs --frames, --turntable or --camera-path", options.output);
  check_folder(options.output);
  at_place(options.output + ": a video needs the ffmpeg program", [] { run_ffmpeg({"-version"}); });

  const fs::path folder = path_from_utf8(options.output + ".frames"), partial = folder / "video.part";
  RenderOptions pictures = options;
  pictures.output = to_utf8(folder / "######.png");
  const int first = options.frames->first, last = options.frames->last;
  std::error_code error, ignored;
  fs::create_directory(folder, error);
  if (error) fail(ErrorCode::file, "{}: cannot write: {}", to_utf8(folder), error.message());
  try {
    render_frames(pictures);
    at_place(fmt::format("{}: cannot encode; the frames are kept for --resume", options.output), [&] {
      run_ffmpeg({"-xerror",
                  "-framerate",
                  fmt::format("{}", options.frames_per_second()),
                  "-start_number",
                  std::to_string(first),
                  "-i",
                  as_pattern(folder),
                  "-frames:v",
                  std::to_string(last - first + 1),
                  "-vf",
                  filters,
                  "-c:v",
                  "libx264",
                  "-crf",
                  "17",
                  "-colorspace",
                  "bt709",
                  "-color_primaries",
                  "bt709",
                  "-color_trc",
                  "iec61966-2-1",
                  "-color_range",
                  "tv",
                  "-movflags",
                  "+faststart",
                  "-f",
                  "mp4",
                  "-y",
                  as_file(partial)});
    });
    fs::rename(partial, path_from_utf8(options.output));
  } catch (...) {
    fs::remove(partial, ignored);
    fs::remove(folder, ignored);  // Only if it is empty.
    throw;
  }
  for (int number = first; number <= last; ++number) fs::remove(pictures.output_of(number), ignored);
  fs::remove(folder, ignored);
}

}  // namespace rushlight::cli
