#include <deque>
#include <set>

#include "core/checks.hpp"
#include "optics/exposure.h"
#include "renderer/state.hpp"
#include "scene/scene_data.hpp"
#include "view/batch.hpp"

namespace rushlight {
namespace {

SettingValues values_with(Settings settings, const std::map<std::string, std::string>& changes) {
  for (const auto& [key, value] : changes) {
    if (key == "device" || key == "rays") fail(ErrorCode::invalid_argument, "{}: is the same for all views", key);
    settings.set(key, value);
  }
  return values_of(settings);
}

}  // namespace

/// The views of one call of render_views(), and all that their jobs refer to.
class Renderer::State::Views {
 public:
  Views(State& state, const Scene& scene, const Shot& shot, std::span<const Viewpoint> viewpoints,
        const ViewsOptions& options)
      : state_(state), scene_(scene), data_(SceneData::of(scene)), known_(state.open(data_)), options_(options) {
    for (std::size_t place = 0; place < viewpoints.size(); ++place)
      at_view(place, [&] { add(shot, viewpoints[place], viewpoints.size()); });
  }

  std::shared_ptr<BatchResult> render() {
    if (options_.on_gpu && (!go_together() || asks_for_flow(members_.front().shot)))
      fail(ErrorCode::invalid_argument,
           "on_gpu: needs the real-time renderer, and goes with neither flow nor blurred stills");
    std::shared_ptr<BatchResult> result = go_together() ? render_together() : render_in_turn();
    result->inputs = {data_.origins.inputs, state_.settings.environment_map};
    return result;
  }

 private:
  /// Views with the same settings share what follows from them. So do the stills that belong to no sequence.
  struct Variant {
    SettingValues values;
    OfView unnumbered;
    std::optional<Environment> environment;
  };
  struct Member {
    Shot shot;
    Variant* variant = nullptr;
    std::size_t exposure_from = 0;
    bool is_in_sequence = false;
    std::optional<ShotMotion> motion;

    const Camera& camera() const { return shot.camera.value(); }
  };

  static void at_view(std::size_t place, const auto& work) { at_place(fmt::format("views[{}]", place), work); }

  void add(const Shot& shared, const Viewpoint& viewpoint, std::size_t count) {
    const std::size_t place = members_.size();
    auto& [shot, variant, exposure_from, is_in_sequence, motion] = members_.emplace_back();
    shot = shared;
    shot.camera = viewpoint.camera;
    shot.next_camera = viewpoint.next_camera;
    shot.size = viewpoint.size.value_or(shared.size);
    shot.view = viewpoint.view.value_or(shared.view + static_cast<std::uint32_t>(options_.elapsed_seconds ? place : 0));
    if (shared.progress) {
      shot.progress = [&shared, place, count](double share) {
        shared.progress((static_cast<double>(place) + share) / static_cast<double>(count));
      };
    }
    check_shot(state_.kind, shot);
    check_next_moment(scene_, shot);

    if (viewpoint.exposure_from >= place)
      fail(ErrorCode::invalid_argument, "exposure_from: must be an earlier view, got {}",
           viewpoint.exposure_from.value_or(0));
    exposure_from = viewpoint.exposure_from ? members_[*viewpoint.exposure_from].exposure_from : place;
    is_in_sequence = options_.elapsed_seconds || viewpoint.view;
    if (is_in_sequence && !sequences_.insert(shot.view).second)
      fail(ErrorCode::invalid_argument, "view: an earlier one is also of sequence {}", shot.view);
    if (is_in_sequence && sequences_.size() == 1) known_.views.of(shot.view);

    const auto [entry, is_new] = variants_.try_emplace(viewpoint.settings);
    variant = &entry->second;
    if (is_new)
      variant->values = viewpoint.settings.empty() ? state_.settings : values_with(data_.settings, viewpoint.settings);
  }

  Job job_of(Member& member) {
    const bool still = !options_.elapsed_seconds;
    auto& [values, unnumbered, environment] = *member.variant;
    OfView& view = member.is_in_sequence ? known_.views.also(member.shot.view) : unnumbered;
    if (!view.studio || (still && member.is_in_sequence)) view.studio = choose_studio(data_, values);
    if (!environment || !still)
      environment =
          known_.environments.choose(data_, values, *view.studio, still, state_.kind != RendererKind::realtime);
    const Camera& camera = member.camera();
    member.motion.emplace(known_.motion, view.last_moment, state_.kind, scene_, member.shot, camera, CameraId{},
                          options_.elapsed_seconds);
    return state_.make_job(data_, *member.motion, camera, values, *environment, view, options_.elapsed_seconds);
  }

  /// A blurred still poses the scene at other moments, so it must have that to itself.
  bool go_together() const {
    const auto is_blurred = [](const Member& member) { return member.camera().shutter > 0; };
    return state_.kind == RendererKind::realtime &&
           (options_.elapsed_seconds || std::ranges::none_of(members_, is_blurred));
  }

  std::shared_ptr<BatchResult> render_together() {
    Batch batch{.has_one_size = has_one_size(), .on_gpu = options_.on_gpu};
    batch.members.reserve(members_.size());
    for (Member& member : members_) {
      at_view(batch.members.size(), [&] {
        batch.members.push_back({job_of(member), member.exposure_from, member.is_in_sequence});
      });
    }
    std::shared_ptr<BatchResult> drawn = state_.backend->render_batch(batch);
    if (!asks_for_flow(members_.front().shot)) return drawn;

    auto with_flow = std::make_shared<BatchResult>(members_.size(), batch.has_one_size);
    for (std::size_t place = 0; place < members_.size(); ++place) {
      const std::shared_ptr<FrameResult> frame = drawn->frame_of(place);
      at_view(place, [&] { members_[place].motion->add_flow(batch.members[place].job, *frame); });
      with_flow->add(place, *frame);
    }
    with_flow->stats = drawn->stats;
    return with_flow;
  }

  std::shared_ptr<BatchResult> render_in_turn() {
    auto result = std::make_shared<BatchResult>(members_.size(), has_one_size());
    for (std::size_t place = 0; place < members_.size(); ++place) {
      at_view(place, [&] {
        Member& member = members_[place];
        Job job = job_of(member);
        if (member.exposure_from != place)
          job.exposure = optics::exposure_from_ev100(static_cast<float>(result->exposures[member.exposure_from]));
        const std::shared_ptr<FrameResult> frame = state_.backend->render(job);
        member.motion->add_flow(job, *frame);
        member.motion.reset();
        result->add(place, *frame);
      });
    }
    return result;
  }

  bool has_one_size() const {
    return std::ranges::all_of(members_,
                               [&](const Member& member) { return member.shot.size == members_.front().shot.size; });
  }

  State& state_;
  const Scene& scene_;
  const SceneData& data_;
  OfScene& known_;
  ViewsOptions options_;
  std::map<std::map<std::string, std::string>, Variant> variants_;
  std::deque<Member> members_;
  std::set<std::uint32_t> sequences_;
};

Frames Renderer::render_views(const Scene& scene, const Shot& shot, std::span<const Viewpoint> views,
                              const ViewsOptions& options) {
  if (views.empty()) fail(ErrorCode::invalid_argument, "views: there must be at least one");
  if (options.elapsed_seconds) check_not_negative("elapsed_seconds", *options.elapsed_seconds);
  if (!shot.film.start_from.empty() || !shot.film.checkpoint.empty() || !shot.film.keep.empty())
    fail(ErrorCode::invalid_argument, "film: holds one view, so a batch has none");
  if (shot.camera_path || shot.next_camera)
    fail(ErrorCode::invalid_argument,
         "next_camera: each view has its own, so the shot takes neither it nor a camera_path");
  return {state_->kind, State::Views(*state_, scene, shot, views, options).render()};
}

}  // namespace rushlight
