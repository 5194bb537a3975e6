#pragma once

#include <functional>
#include <map>

#include "formats/json.hpp"
#include "scene/model_data.hpp"

namespace rushlight {

/// The cookies and IES profiles that a file's lights name. Each is added to the scene once.
class LightFiles {
 public:
  using Fetch = std::function<std::vector<std::byte>(const std::string& name)>;

  /// What is added belongs to `owner`, if there is one.
  LightFiles(Scene& scene, Fetch fetch, Model* owner = nullptr)
      : scene_(scene), fetch_(std::move(fetch)), owner_(owner) {}

  /// Each gives none if the JSON is absent.
  TextureId cookie(const Json& name);
  ProfileId profile(const Json& name);
  float peak_of(ProfileId profile) const { return scene_.get(profile).peak(); }

 private:
  void check_room() const;

  Scene& scene_;
  Fetch fetch_;
  Model* owner_;
  std::map<std::string, TextureId> cookies_;
  std::map<std::string, ProfileId> profiles_;
};

}  // namespace rushlight
