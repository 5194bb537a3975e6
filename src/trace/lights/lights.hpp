#pragma once

#include <unordered_map>

#include "core/settings.hpp"
#include "trace/lights/emitter.hpp"
#include "trace/lights/glowing_objects.hpp"
#include "view/environment.hpp"
#include "view/light_cursor.hpp"

namespace rushlight::trace {

/// All that shines in a scene, but the sky.
class Lights {
 public:
  enum class Points { sampled, listed };

  /// Catches up with one scene, and returns whether anything may have changed. `points` says whether point and spot
  /// lights are among those that for_each_choice() picks from. It and `numbering` are always the same.
  bool update(const SceneData& scene, const Projection& camera, const SettingValues& settings, Points points,
              const TriangleNumbering& numbering = {}, const Environment& environment = {});

  /// The suns, and the point and spot lights if they are listed.
  std::span<const Emitter> listed() const { return listed_; }
  /// The sphere and rectangle lights.
  std::span<const Emitter> lamps() const { return {sampled_.data(), lamp_count_}; }
  const Emitter& sampled(std::uint32_t index) const { return sampled_[index]; }
  std::size_t sampled_count() const { return sampled_.size(); }
  /// Of one that sampled() or for_each_choice() gave.
  std::uint32_t index_of(const Emitter& emitter) const {
    return static_cast<std::uint32_t>(&emitter - sampled_.data());
  }
  bool has_glowing_objects() const { return !first_of_object_.empty(); }
  /// The index of a glowing object's triangle or sphere.
  std::uint32_t index_of(Primitive primitive) const {
    return first_of_object_.at(primitive.object) + primitive.triangle;
  }

  /// Calls `visit(emitter, probability)` for each light, if there are few, and else for the one that `draw()` picks.
  template <class Draw, class Visit>
  void for_each_choice(const Receiver& receiver, const Draw& draw, const Visit& visit) const {
    if (sampled_.size() <= optics::FEW_LIGHTS) {
      for (const Emitter& emitter : sampled_) visit(emitter, 1.0f);
    } else if (const LightTree::Choice choice = tree_.pick(receiver, draw()); choice.probability > 0) {
      visit(sampled_[choice.light], choice.probability);
    }
  }
  float probability_of(std::uint32_t index, const Receiver& receiver) const {
    return sampled_.size() <= optics::FEW_LIGHTS ? 1 : tree_.probability_of(index, receiver);
  }

  /// Calls `visit(index, t)` for each lamp that a ray meets.
  template <class Visit>
  void for_each_lamp_along(const Ray& ray, const Visit& visit) const {
    if (lamp_count_ == 0) return;
    lamp_tree_.for_each_along(ray, [&](std::uint32_t lamp) {
      if (const std::optional<float> t = intersect_lamp(sampled_[lamp], ray)) visit(lamp, *t);
    });
  }

  const LightTree& tree() const { return tree_; }
  const LightTree& lamp_tree() const { return lamp_tree_; }

 private:
  GlowingObjects glowing_;
  LightCursor cursor_;
  float scale_ = -1;
  std::shared_ptr<const ClearSky> clear_sky_;
  std::vector<Emitter> listed_;
  std::vector<Emitter> sampled_;  ///< The lamps come first.
  std::size_t lamp_count_ = 0;
  std::unordered_map<std::uint32_t, std::uint32_t> first_of_object_;
  LightTree tree_, lamp_tree_;
};

}  // namespace rushlight::trace
