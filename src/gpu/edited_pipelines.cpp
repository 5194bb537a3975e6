#include "gpu/edited_pipelines.hpp"

#include <atomic>
#include <future>
#include <thread>

namespace rushlight::gpu {
namespace {

std::unique_ptr<Pipeline> compile_edited(const LogicalDevice& device, const EditedPipelines::Request& request) {
  PipelineKey key = request.key;
  const Shader*& last_stage = key.fragment ? key.fragment : key.shader;
  const std::vector<unsigned> words = request.editor->edit(*last_stage, request.with_ray_queries);
  const Shader edited{last_stage->name, words.data(), static_cast<unsigned>(words.size())};
  last_stage = &edited;
  return std::make_unique<Pipeline>(device, key);
}

}  // namespace

EditedPipelines::Key EditedPipelines::key_of(const Request& request) {
  return {request.key, request.editor->version_of(*(request.key.fragment ? request.key.fragment : request.key.shader))};
}

bool EditedPipelines::prepare(const LogicalDevice& device, std::span<const Request> requests) {
  ++frame_;
  std::vector<std::pair<const Request*, Entry*>> missing;
  for (const Request& request : requests) {
    const Key key = key_of(request);
    if (key.second == 0) continue;
    Entry& entry = entries_[key];
    if (std::exchange(entry.last_frame, frame_) != frame_ && !entry.pipeline) missing.emplace_back(&request, &entry);
  }
  if (missing.empty()) return false;

  // One version of a scene's code takes fewer pipelines than this, and fewer frames than this are in flight.
  constexpr std::size_t most_kept = 256, idle_frames = 8;
  if (entries_.size() > most_kept)
    std::erase_if(entries_, [&](const auto& entry) { return entry.second.last_frame + idle_frames < frame_; });

  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t at = next++; at < missing.size(); at = next++)
      missing[at].second->pipeline = compile_edited(device, *missing[at].first);
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min<std::size_t>(missing.size(), std::thread::hardware_concurrency()))
    others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& other : others) other.get();
  return true;
}

const Pipeline* EditedPipelines::find(const Request& request) const {
  const auto found = entries_.find(key_of(request));
  return found == entries_.end() ? nullptr : found->second.pipeline.get();
}

}  // namespace rushlight::gpu
