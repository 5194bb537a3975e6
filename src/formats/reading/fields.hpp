#pragma once

#include "formats/reading/values.hpp"

namespace rushlight::scene_file {

/// Reads an object's members and remembers which were asked for, so that the keys that it allows are those it reads.
class Fields {
 public:
  explicit Fields(const Json& json) : json(json) {
    if (!json.is_object()) json.fail("must be an object in braces");
  }

  /// `key` must be a literal.
  Json operator[](std::string_view key) {
    known_.push_back(key);
    return json[key];
  }
  void take(std::string_view key, auto& field) { read((*this)[key], field); }
  /// Throws Error if it has a key that was not asked for.
  void refuse_unknown_keys() const { json.allow_keys(known_); }

  const Json json;

 private:
  std::vector<std::string_view> known_;
};

}  // namespace rushlight::scene_file
