#pragma once

#include "formats/gltf/file.hpp"
#include "rushlight/material.hpp"

namespace rushlight::gltf {

/// The textures of a file. Those that differ only in their index are one.
class Textures {
 public:
  explicit Textures(File& file) : file_(file) {}

  /// Notes that a texture is needed, and returns its place in what decode() gives.
  std::size_t request(const Json& reference);
  /// Decodes on every core. An image that is missing or bad gets a warning. Its textures take their fallbacks, or else
  /// have no channels.
  std::vector<Texture> decode();

 private:
  struct Request {
    std::size_t image, fallback;
    Wrap wrap_u, wrap_v;
    Filter filter;
    bool mipmaps;
    auto operator<=>(const Request&) const = default;  // NOLINT(modernize-use-nullptr)
  };

  /// Each with its place.
  using Requests = std::multimap<Request, std::size_t>;

  /// Returns the requests to make for those that failed and have a fallback.
  Requests decode_into(std::vector<Texture>& textures, const Requests& requests);

  File& file_;
  std::map<Request, std::size_t> requests_;
};

}  // namespace rushlight::gltf
