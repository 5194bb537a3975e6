#include "formats/gltf/textures.hpp"

#include <atomic>
#include <utility>

#include <tbb/parallel_for.h>

#include "formats/gltf/uri.hpp"
#include "formats/model_building.hpp"

namespace rushlight::gltf {
namespace {

constexpr std::size_t no_image = SIZE_MAX;

Wrap wrap_of(const Json& mode) {
  constexpr int clamp_to_edge = 33071, mirrored_repeat = 33648;
  const double code = mode.number_or(0);
  return code == clamp_to_edge ? Wrap::clamp : code == mirrored_repeat ? Wrap::mirror : Wrap::repeat;
}

struct Source {
  Json json;
  Bytes embedded;
  std::uint64_t uses = 0;
  Image image;
  std::string failure;
};

std::string name_of(const Json& image) {
  const bool in_a_file = image["uri"].is_string() && !is_data_uri(image["uri"].string());
  return in_a_file ? image["uri"].string() : image["name"].string_or(image.path());
}

/// Gives `work` the image's bytes, and notes any Error.
void with_bytes(const File& file, Source& source, const std::function<void(Bytes)>& work) {
  try {
    source.json["bufferView"] ? work(source.embedded) : work(file.fetch(source.json["uri"]));
  } catch (const Error& error) {
    source.failure = error.what();
  }
}

// The headers are summed first, so that a model past the limit is refused before any image is unpacked.
void decode_sources(const File& file, std::vector<Source>& sources, std::uint64_t bytes_so_far) {
  std::atomic<std::uint64_t> total = bytes_so_far;
  const auto check_total = [&] {
    if (total <= max_texture_bytes) return;
    fail(ErrorCode::limit, "its textures unpack to more than the limit of {} GiB", max_texture_bytes >> 30);
  };
  for (Source& source : sources) {
    with_bytes(file, source, [&](Bytes bytes) {
      const auto [width, height] = claimed_size(bytes);
      total += source.uses * 4 * width * height;
    });
    check_total();
  }
  total = bytes_so_far;
  tbb::parallel_for(std::size_t{0}, sources.size(), [&](std::size_t index) {
    Source& source = sources[index];
    if (total > max_texture_bytes) return;
    with_bytes(file, source, [&](Bytes bytes) { source.image = decode_image(bytes, name_of(source.json)); });
    total += source.uses * source.image.bytes().size();
  });
  check_total();
}

}  // namespace

std::size_t Textures::request(const Json& reference) {
  constexpr int nearest = 9728, linear = 9729;
  const Json texture = file_.item("textures", reference);
  Request request{.image = no_image, .fallback = no_image, .mipmaps = true};
  const Json extensions = texture["extensions"];
  for (const Json& holder : {texture, extensions["KHR_texture_basisu"], extensions["EXT_texture_webp"]}) {
    if (holder["source"]) request.fallback = std::exchange(request.image, file_.index("images", holder["source"]));
  }
  if (request.image == no_image) file_.warn_once("skipped textures that have no image in a supported format");
  if (texture["sampler"]) {
    const Json sampler = file_.item("samplers", texture["sampler"]);
    request.wrap_u = wrap_of(sampler["wrapS"]);
    request.wrap_v = wrap_of(sampler["wrapT"]);
    request.filter = sampler["magFilter"].number_or(linear) == nearest ? Filter::nearest : Filter::linear;
    const double minified = sampler["minFilter"].number_or(0);
    request.mipmaps = minified != nearest && minified != linear;
  }
  return requests_.emplace(request, requests_.size()).first->second;
}

std::vector<Texture> Textures::decode() {
  std::vector<Texture> textures(requests_.size());
  const Requests fallbacks = decode_into(textures, {requests_.begin(), requests_.end()});
  decode_into(textures, fallbacks);
  return textures;
}

Textures::Requests Textures::decode_into(std::vector<Texture>& textures, const Requests& requests) {
  std::vector<Source> sources;
  std::map<std::size_t, std::size_t> source_of;
  for (const auto& [request, place] : requests) {
    if (request.image == no_image) continue;
    if (source_of.emplace(request.image, sources.size()).second) {
      const Json json = file_.root()["images"].item(request.image);
      sources.push_back({json, json["bufferView"] ? file_.buffer_view(json["bufferView"]) : Bytes{}});
    }
    ++sources.back().uses;
  }

  std::uint64_t bytes_so_far = 0;
  for (const Texture& texture : textures) bytes_so_far += texture.image.bytes().size();
  decode_sources(file_, sources, bytes_so_far);

  Requests fallbacks;
  for (const auto& [request, place] : requests) {
    if (request.image == no_image) continue;
    Source& source = sources[source_of[request.image]];
    if (source.image.type() != PixelType::uint8) source.failure = "a texture cannot be an HDR image";
    if (!source.failure.empty()) {
      const char* outcome = request.fallback == no_image ? "left out" : "used the fallback for";
      file_.warn_once(fmt::format("{} the texture {}: {}", outcome, name_of(source.json), source.failure));
      Request next = request;
      next.image = std::exchange(next.fallback, no_image);
      fallbacks.emplace(next, place);
      continue;
    }
    textures[place] = {{}, request.wrap_u, request.wrap_v, request.filter, request.mipmaps};
    if (--source.uses == 0) {
      textures[place].image = std::move(source.image);
    } else {
      textures[place].image = source.image;
    }
  }
  return fallbacks;
}

}  // namespace rushlight::gltf
