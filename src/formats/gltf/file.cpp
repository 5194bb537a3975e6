#include "formats/gltf/file.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include <meshoptimizer.h>

#include "core/files.hpp"
#include "formats/gltf/parts.hpp"
#include "formats/gltf/uri.hpp"

namespace rushlight::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's bytes are read in place");

constexpr auto known_extensions = std::to_array<std::string_view>({
    "CESIUM_RTC", "EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp", "KHR_animation_pointer",
    "KHR_materials_variants", "KHR_draco_mesh_compression", "KHR_lights_punctual", "KHR_mesh_quantization",
    "KHR_node_visibility", "KHR_texture_basisu", "KHR_texture_transform", "KHR_xmp",
    "KHR_xmp_json_ld",  // Only metadata.
});

std::uint32_t word_at(Bytes bytes, std::size_t offset) {
  if (offset + 4 > bytes.size()) fail(ErrorCode::format, "the file is cut off within a header");
  std::uint32_t word = 0;
  std::memcpy(&word, &bytes[offset], 4);
  return word;
}

/// The JSON of either kind of file. A .glb's binary chunk goes to `binary`.
Bytes split_chunks(Bytes content, Bytes& binary) {
  if (!as_text(content).starts_with("glTF")) return content;
  if (const std::uint32_t version = word_at(content, 4); version != 2) {
    fail(ErrorCode::format, "this is glTF {}; only glTF 2 is supported", version);
  }
  const std::size_t length = word_at(content, 8);
  if (length > content.size()) {
    fail(ErrorCode::format, "the file is cut off: it has {} of its {} bytes", content.size(), length);
  }
  std::string_view json;
  for (std::size_t offset = 12; offset + 8 <= length && binary.empty();) {
    const std::size_t size = word_at(content, offset);
    if (size > content.size() - offset - 8) fail(ErrorCode::format, "the file is cut off within a chunk");
    const std::string_view type = as_text(content.subspan(offset + 4, 4));
    if (type == "JSON" && json.empty()) json = as_text(content.subspan(offset + 8, size));
    if (type.starts_with("BIN")) binary = content.subspan(offset + 8, size);
    offset += 8 + size;
  }
  if (json.empty()) fail(ErrorCode::format, "the file has no JSON chunk");
  return std::as_bytes(std::span(json));
}

}  // namespace

File::File(const std::filesystem::path& path, std::vector<std::byte> content, References references)
    : name_(to_utf8(path)),
      references_(std::move(references)),
      content_(std::move(content)),
      document_(at_place(name_, [&] { return JsonDocument(split_chunks(content_, binary_chunk_)); })),
      bytes_read_(content_.size()) {
  at_place(name_, [&] {
    if (!root().is_object() || !root()["asset"]) fail(ErrorCode::format, "not glTF: it has no \"asset\"");
    const Json version = root()["asset"]["version"];
    std::string written = "2";
    if (version.is_string()) written = version.string();
    if (version.is_number()) written = fmt::format("{}", version.number());  // As early exporters wrote it.
    if (!written.starts_with('2')) fail(ErrorCode::format, "this is glTF {}; only glTF 2 is supported", written);
    check_extensions();
  });
}

void File::check_extensions() {
  const auto known = [](std::string_view name) {
    return std::ranges::count(known_extensions, name) > 0 || is_material_extension(name);
  };
  for (const Json& name : root()["extensionsRequired"].items()) {
    if (!known(name.string())) fail(ErrorCode::format, "it requires {}, which is not supported", name.string());
  }
  for (const Json& name : root()["extensionsUsed"].items()) {
    used_extensions_.insert(name.string());
    if (!known(name.string())) warn_once(fmt::format("skipped the extension {}", name.string()));
  }
  // Not every exporter lists what it uses.
  for (const char* list : {"materials", "textures", "nodes"}) {
    for (const Json& item : root()[list].items()) {
      for (const Json& extension : item["extensions"].members()) {
        if (!known(extension.key())) warn_once(fmt::format("skipped the extension {}", extension.key()));
      }
    }
  }
}

bool File::uses(std::string_view extension) const {
  return used_extensions_.contains(extension);
}

std::size_t File::index(std::string_view list, const Json& reference) const {
  const auto index = static_cast<std::size_t>(reference.integer(0, max_count));
  const std::size_t count = root()[list].size();
  if (index >= count) reference.fail("index {} is out of range: the file has {} {}", index, count, list);
  return index;
}

std::vector<std::byte> File::fetch(const Json& uri) const {
  const std::string& text = uri.string();
  return uri.at_place([&] { return read_uri(text, references_); });
}

Bytes File::buffer(const Json& reference) {
  const std::size_t number = index("buffers", reference);
  const Json json = root()["buffers"].item(number);
  Bytes bytes = binary_chunk_;
  if (json["uri"] || number != 0 || binary_chunk_.empty()) {
    if (!buffers_.contains(number)) bytes_read_ += buffers_.emplace(number, fetch(json["uri"])).first->second.size();
    bytes = buffers_[number];
  }
  const auto length = static_cast<std::size_t>(json["byteLength"].integer_or(0, 0, max_count));
  constexpr std::size_t padding = 3;  // Some exporters count it and do not write it.
  if (length > bytes.size() + padding) {
    const std::string uri = json["uri"].string_or("the binary chunk");
    json.fail("{} is cut off: it has {} of its {} bytes", is_data_uri(uri) ? "the data URI" : uri, bytes.size(),
              length);
  }
  return bytes;
}

Bytes File::range_in_buffer(const Json& range) {
  const Bytes bytes = buffer(range["buffer"]);
  const auto offset = static_cast<std::size_t>(range["byteOffset"].integer_or(0, 0, max_count));
  const auto length = static_cast<std::size_t>(range["byteLength"].integer(0, max_count));
  if (offset + length > bytes.size()) {
    range.fail("is out of range: it ends at byte {}, and its buffer has {}", offset + length, bytes.size());
  }
  return bytes.subspan(offset, length);
}

Bytes File::buffer_view(const Json& reference) {
  const std::size_t number = index("bufferViews", reference);
  const Json view = root()["bufferViews"].item(number);
  const Json compression = view["extensions"]["EXT_meshopt_compression"];
  if (!compression) return range_in_buffer(view);
  if (!decompressed_views_.contains(number)) decompressed_views_.emplace(number, decompress_meshopt(compression));
  return decompressed_views_[number];
}

// The library asserts on a stride or count that does not suit the mode, so those are checked first.
std::vector<std::byte> File::decompress_meshopt(const Json& compression) {
  enum Mode { attributes, triangles, indices };
  enum Filter { none, octahedral, quaternion, exponential };
  const Bytes source = range_in_buffer(compression);
  const auto count = static_cast<std::size_t>(compression["count"].integer(0, max_count));
  const auto stride = static_cast<std::size_t>(compression["byteStride"].integer(1, 256));
  const std::size_t mode = compression["mode"].choice({"ATTRIBUTES", "TRIANGLES", "INDICES"});
  const Json filter_name = compression["filter"];
  const std::size_t filter = filter_name ? filter_name.choice({"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"}) : 0;
  const bool suits_mode = mode == attributes ? stride % 4 == 0 : (stride == 2 || stride == 4) && filter == none;
  const bool suits_filter = (filter != octahedral || stride <= 8) && (filter != quaternion || stride == 8);
  if (!suits_mode || !suits_filter || (mode == triangles && count % 3 != 0)) {
    compression.fail("its byteStride or count does not suit its mode and filter");
  }
  spend(count * stride, compression);
  std::vector<std::byte> bytes(count * stride);
  if (bytes.empty()) return bytes;
  const auto* data = reinterpret_cast<const unsigned char*>(source.data());
  void* into = bytes.data();
  const int result = mode == attributes  ? meshopt_decodeVertexBuffer(into, count, stride, data, source.size())
                     : mode == triangles ? meshopt_decodeIndexBuffer(into, count, stride, data, source.size())
                                         : meshopt_decodeIndexSequence(into, count, stride, data, source.size());
  if (result != 0) compression.fail("the compressed data is damaged");
  if (filter == octahedral) meshopt_decodeFilterOct(into, count, stride);
  if (filter == quaternion) meshopt_decodeFilterQuat(into, count, stride);
  if (filter == exponential) meshopt_decodeFilterExp(into, count, stride);
  return bytes;
}

void File::spend(std::uint64_t bytes, const Json& place) {
  // Draco and sparse morph targets, the densest real data, unpack to about a hundred times their size.
  constexpr std::uint64_t allowance = 256 << 20;
  constexpr std::uint64_t most_growth = 512;
  bytes_spent_ += bytes;
  if (bytes_spent_ <= allowance + most_growth * bytes_read_) return;
  place.at_place([&] {
    fail(ErrorCode::limit, "the model would unpack to {} MiB; the limit is {} MiB plus {} times its {} bytes",
         bytes_spent_ >> 20, allowance >> 20, most_growth, bytes_read_);
  });
}

void File::read_extras(const Json& holder, const std::function<void(const Json&)>& read) {
  if (!holder["extras"].is_object() || extras_are_foreign_) return;
  try {
    read(holder["extras"]);
  } catch (const Error& error) {
    extras_are_foreign_ = true;
    warn_once(fmt::format("skipped extras from here on: {}", error.what()));
  }
}

void File::warn_once(const std::string& message) {
  if (warnings_.insert(message).second) warn("{}: {}", name_, message);
}

}  // namespace rushlight::gltf
