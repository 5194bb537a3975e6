#include "destination.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/writing.hpp"
#include "job_digest.hpp"
#include "os/files.hpp"
#include "outputs.hpp"
#include "video.hpp"

namespace rushlight::cli {
namespace {

namespace fs = std::filesystem;

const std::string partial_maker = "interrupted";

void for_each_early_frame(const RenderOptions& options, const std::function<void(int frame)>& visit) {
  constexpr int an_hour = 108'000;
  const auto [first, last] = options.frame_range();
  for (int frame = first; frame <= std::min(last, first + an_hour); ++frame) visit(frame);
}

std::vector<Output> images_of(const RenderOptions& options) {
  std::vector<Output> outputs = options.outputs();
  std::erase_if(outputs, std::mem_fn(&Output::is_video));
  return outputs;
}

/// With the option that names each.
void for_each_named_output(const RenderOptions& options,
                           const std::function<void(const fs::path&, std::string_view option)>& visit) {
  if (options.is_video()) visit(path_from_utf8(options.output), "--output");
  const std::vector<Output> images = images_of(options);
  for_each_early_frame(options, [&](int frame) {
    for (const Output& image : images) visit(options.output_of(frame, image), image.option);
    if (!options.film.empty()) visit(options.file_of(options.film, frame), "--film");
  });
  if (!options.stats.empty()) visit(path_from_utf8(options.stats), "--stats");
}

fs::path partial_name(const fs::path& output, int number) {
  return fs::path(output).replace_extension(number == 1 ? ".partial" : fmt::format(".partial-{}", number)) +=
         output.extension();
}

}  // namespace

void for_each_output(const RenderOptions& options, const std::function<void(const fs::path&)>& visit) {
  for_each_named_output(options, [&](const fs::path& path, std::string_view) { visit(path); });
}

void check_outputs(const RenderOptions& options, const std::vector<fs::path>& inputs) {
  check_outputs(std::span(&options, 1), inputs);
}

void check_outputs(std::span<const RenderOptions> renders, const std::vector<fs::path>& inputs) {
  ProtectedFiles taken;
  for (const fs::path& input : inputs)
    taken.add(input, fmt::format("{}, which this render reads or its scene names", to_utf8(input)));
  for (const RenderOptions& options : renders) {
    for_each_early_frame(options, [&](int frame) {
      if (const fs::path checkpoint = options.checkpoint_of(frame); !checkpoint.empty()) taken.check(checkpoint);
    });
    for_each_early_frame(options, [&](int frame) {
      for (const std::string& film : options.merged) taken.add(options.file_of(film, frame), "a film that is merged");
      if (const fs::path checkpoint = options.checkpoint_of(frame); !checkpoint.empty())
        taken.add(checkpoint, "the render's checkpoint");
    });
  }
  std::set<fs::path> tried_folders;
  for (const RenderOptions& options : renders) {
    for_each_named_output(options, [&](const fs::path& path, std::string_view option) {
      taken.check(path);
      taken.add(path, fmt::format("already written by {}", option));
      tried_folders.insert(folder_of(link_target(path))).second ? check_writable(path) : check_replaceable(path);
    });
  }
}

Destination::Destination(const RenderOptions& options, std::function<std::string()> job)
    : options_(options), job_(std::move(job)) {
  if (options.is_video()) {
    require_ffmpeg(options.output);
    claim(options.output, std::nullopt);
  }
  for (const Output& image : images_of(options)) claim(image.name, options.frames);
  if (!options.film.empty()) claim(options.film, options.frames);
  if (options.is_video()) video_frames_.emplace(folder_of(options.output_of(0, options.outputs().front())));
}

Ledger& Destination::ledger_of(const fs::path& file) {
  const fs::path folder = real_path_of(folder_of(file));
  const auto [ledger, fresh] = ledgers_.try_emplace(folder, folder);
  if (fresh) remove_abandoned_drafts(folder);
  return ledger->second;
}

void Destination::claim(const std::string& pattern, std::optional<FrameRange> frames) {
  const fs::path target = link_target(path_from_utf8(pattern));
  if (!ledger_of(target).claim(to_utf8(target.filename()), frames))
    fail(ErrorCode::file, "{}: another render is writing to it; wait for that one, or write to another name", pattern);
  // Checkpoints and a video's frames show what the output does.
  keep_new_files_as_private_as(frames ? numbered(pattern, frames->first) : target);
}

std::string Destination::maker(int frame, const std::string& buffer) const {
  std::string input = fmt::format("{} {} {}", job_(), frame, buffer);
  for (const std::string& film : options_.merged) input += digest_of(read_file(options_.file_of(film, frame)));
  return fmt::format("{}-{}", name_of(options_.renderer), digest_of(text_bytes(input)));
}

bool Destination::is_finished(int frame) {
  if (!options_.resume || !job_) return false;
  if (const fs::path film = options_.file_of(options_.film, frame);
      !film.empty() && ledger_of(film).maker_of(film) != maker(frame, "film")) {
    return false;
  }
  return std::ranges::all_of(options_.outputs(), [&](const Output& output) {
    const fs::path file = options_.output_of(frame, output);
    return output.is_video() ? video_frames_->find(to_utf8(file.filename()), maker(frame, output.shown)).has_value()
                             : ledger_of(file).maker_of(file) == maker(frame, output.shown);
  });
}

void Destination::put(int frame, const Output& output, std::span<const std::byte> content) {
  if (const fs::path film = options_.file_of(options_.film, frame); job_ && is_file(film))
    ledger_of(film).note(film, read_file(film), maker(frame, "film"));
  const fs::path file = options_.output_of(frame, output);
  if (output.is_video()) return video_frames_->put(to_utf8(file.filename()), maker(frame, output.shown), content);
  if (job_) ledger_of(file).note(file, content, maker(frame, output.shown));
  write_file(file, content);
}

fs::path Destination::put_partial(int frame, const Output& output, std::span<const std::byte> content) {
  if (output.is_video()) return {};
  for (int number = 1;; ++number) {
    const fs::path file = partial_name(options_.output_of(frame, output), number);
    if (is_taken(file) && ledger_of(file).maker_of(file) != partial_maker) continue;
    ledger_of(file).note(file, content, partial_maker);
    write_file(file, content);
    return file;
  }
}

void Destination::remove_partials(int frame) {
  for (const Output& output : images_of(options_)) {
    fs::path file;
    for (int number = 1; is_taken(file = partial_name(options_.output_of(frame, output), number)); ++number) {
      if (std::error_code ignored; ledger_of(file).maker_of(file) == partial_maker) fs::remove(file, ignored);
    }
  }
}

std::string Destination::video_maker() const {
  const auto [first, last] = options_.frame_range();
  return maker(first, fmt::format("{} to {}", options_.outputs().front().shown, last));
}

bool Destination::has_finished_video() {
  const fs::path video = path_from_utf8(options_.output);
  return options_.resume && video_frames_ && ledger_of(video).maker_of(video) == video_maker();
}

void Destination::finish(bool notes_video) {
  if (!video_frames_) return;
  const FrameRange frames = options_.frame_range();
  const Output output = options_.outputs().front();
  const std::string& buffer = output.shown;
  const auto name_of = [&](int frame) { return to_utf8(options_.output_of(frame, output).filename()); };
  at_place(options_.output + ": cannot encode; the frames are kept for --resume", [&] {
    encode_video(path_from_utf8(options_.output), options_.frames_per_second(), frames, [&](int frame) {
      const std::optional<fs::path> file = video_frames_->find(name_of(frame), maker(frame, buffer));
      if (!file) fail(ErrorCode::file, "frame {} has been changed or removed", frame);
      return read_file(*file);
    });
  });
  if (const fs::path video = path_from_utf8(options_.output); notes_video)
    ledger_of(video).note(video, read_file(video), video_maker());
  for (int frame = frames.first; frame <= frames.last; ++frame)
    video_frames_->remove(name_of(frame), maker(frame, buffer));
}

}  // namespace rushlight::cli
