#pragma once

#include "work_folder.hpp"

namespace rushlight::cli {

/// Calls `visit` on each file that a render will leave for the user. Of an endless sequence it takes only the first
/// hour.
void for_each_output(const RenderOptions& options, const std::function<void(const std::filesystem::path&)>& visit);

/// Throws Error if an output would replace one of `inputs`, a film that is merged or another output, or cannot be
/// written.
void check_outputs(const RenderOptions& options, const std::vector<std::filesystem::path>& inputs);
/// The same for several renders together.
void check_outputs(std::span<const RenderOptions> renders, const std::vector<std::filesystem::path>& inputs);

/// Where a render's pictures go: a still, a sequence or a video. While it lives, no other run may write there.
class Destination {
 public:
  /// `job` gives JobDigest::value(). With none, nothing is noted for --resume.
  Destination(const RenderOptions& options, std::function<std::string()> job);
  Destination(const Destination&) = delete;

  /// Whether --resume can skip a frame: this same job made its files, and they are whole.
  bool is_finished(int frame);
  /// `content` is a whole image file.
  void put(int frame, const Output& output, std::span<const std::byte> content);
  /// The same for a picture that was interrupted, which goes to NAME.partial.EXT. Returns where; a video keeps none.
  std::filesystem::path put_partial(int frame, const Output& output, std::span<const std::byte> content);
  void remove_partials(int frame);
  /// Call it once all frames are there. It encodes a video.
  void finish(bool notes_video = false);
  /// Whether --resume can skip a whole video, which finish() has noted.
  bool has_finished_video();

 private:
  /// One word for this job's making of a frame's buffer, which starts with the renderer's name.
  std::string maker(int frame, const std::string& buffer) const;
  std::string video_maker() const;
  Ledger& ledger_of(const std::filesystem::path& file);
  void claim(const std::string& pattern, std::optional<FrameRange> frames);

  const RenderOptions& options_;
  std::function<std::string()> job_;
  std::map<std::filesystem::path, Ledger> ledgers_;  ///< By the folder's real path.
  std::optional<WorkFolder> video_frames_;
};

}  // namespace rushlight::cli
