#include "video.hpp"

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/writing.hpp"
#include "os/process.hpp"

namespace rushlight::cli {
namespace {

/// Over black; to even sides, which 4:2:0 needs; and to BT.709's matrix, where ffmpeg would take BT.601's. From
/// version 7.1 on, it takes the colour tags from the frames and not from its options.
constexpr const char* filters =
    "format=gbrap,premultiply=inplace=1,pad=ceil(iw/2)*2:ceil(ih/2)*2,"
    "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,format=yuv420p,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";

}  // namespace

void require_ffmpeg(const std::string& output) {
  at_place(output + ": a video needs the ffmpeg program", [] { run_program({"ffmpeg", "-version"}); });
}

void encode_video(const std::filesystem::path& output, double frames_per_second, FrameRange frames,
                  const std::function<std::vector<std::byte>(int frame)>& picture) {
  Replacement video(output);
  std::vector<std::string> words{"ffmpeg", "-nostdin", "-xerror", "-y"};
  constexpr const char* visually_lossless = "17";
  const std::pair<const char*, std::string> options[] = {{"-loglevel", "error"},
                                                         {"-f", "image2pipe"},
                                                         {"-c:v", "png"},
                                                         {"-framerate", fmt::format("{}", frames_per_second)},
                                                         {"-i", "pipe:0"},
                                                         {"-vf", filters},
                                                         {"-c:v", "libx264"},
                                                         {"-crf", visually_lossless},
                                                         {"-movflags", "+faststart"},
                                                         {"-f", "mp4"}};
  for (const auto& [option, value] : options) words.insert(words.end(), {option, value});
  // With "file:", no name is taken for an option or an address.
  words.push_back("file:" + to_utf8(video.draft()));
  run_program(words, [&] { return frames.first <= frames.last ? picture(frames.first++) : std::vector<std::byte>(); });
  video.commit();
}

}  // namespace rushlight::cli
