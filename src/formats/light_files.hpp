#pragma once

#include <functional>
#include <map>
#include <set>

#include "formats/reading/json.hpp"
#include "scene/light_patterns.hpp"
#include "scene/model_data.hpp"

namespace rushlight {

/// The cookies and IES profiles that a file's lights name. Each is added to the scene once.
class LightFiles {
 public:
  using Fetch = std::function<std::vector<std::byte>(const std::string& name)>;

  /// What is added belongs to `owner`, if there is one.
  LightFiles(Scene& scene, Fetch fetch, Model* owner = nullptr)
      : scene_(scene), fetch_(std::move(fetch)), owner_(owner) {}

  /// Gives a point or spot light what `cookie` and `ies` name, if they are there. With a profile and no
  /// `intensity`, the light is as bright as the lamp that was measured.
  template <class Kind>
  void dress(Kind& light, const Json& cookie_name, const Json& ies_name, const Json& intensity) {
    light.profile = profile(ies_name);
    if (light.profile && !intensity) light.intensity = scene_.get(light.profile).peak();
    if constexpr (requires { light.cookie; }) {
      light.cookie = cookie(cookie_name);
      count({light.cookie, light.profile, light.outer_angle});
    } else {
      count({.profile = light.profile});
    }
  }

  /// What each file was called, by the generation of its id.
  std::map<std::uint32_t, std::string> names() const;

 private:
  TextureId cookie(const Json& name);
  ProfileId profile(const Json& name);
  /// Throws Error if the file asks for too many patterns to be baked.
  void count(const PatternSource& source);

  Scene& scene_;
  Fetch fetch_;
  Model* owner_;
  std::map<std::string, TextureId> cookies_;
  std::map<std::string, ProfileId> profiles_;
  std::set<PatternSource::Key> patterns_;
};

}  // namespace rushlight
