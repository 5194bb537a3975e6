#pragma once

#include <map>
#include <set>
#include <vector>

#include "formats/reading/json.hpp"
#include "formats/reading/references.hpp"
#include "image/codecs.hpp"

namespace rushlight::gltf {

/// The largest count, offset or length that a file may give. Products of one with a stride cannot overflow.
inline constexpr std::int64_t max_count = std::int64_t{1} << 40;

/// A .gltf or .glb: its JSON, and the bytes of its buffer views, loaded and decompressed when first asked for.
class File {
 public:
  File(const std::filesystem::path& path, std::vector<std::byte> content, References references);

  Json root() const { return document_.root(); }
  const std::string& name() const { return name_; }
  /// Whether it lists that under "extensionsUsed".
  bool uses(std::string_view extension) const;
  /// Checks a reference into one of the root's lists, such as "meshes".
  std::size_t index(std::string_view list, const Json& reference) const;
  Json item(std::string_view list, const Json& reference) const { return root()[list].item(index(list, reference)); }

  Bytes buffer_view(const Json& reference);
  /// What a data URI holds, or the content of the file that a URI names.
  std::vector<std::byte> fetch(const Json& uri) const;

  /// Call it before allocating on the file's word. Throws Error once the total is out of proportion to the file.
  void spend(std::uint64_t bytes, const Json& place);
  /// Other tools use `extras` too, so one that `read` refuses is only worth a warning.
  void read_extras(const Json& holder, const std::function<void(const Json& extras)>& read);
  /// Says it with the file's name, unless it was said before.
  void warn_once(const std::string& message);

 private:
  Bytes buffer(const Json& reference);
  Bytes range_in_buffer(const Json& range);
  std::vector<std::byte> decompress_meshopt(const Json& compression);
  void check_extensions();

  std::string name_;
  References references_;
  std::vector<std::byte> content_;
  Bytes binary_chunk_;
  JsonDocument document_;
  std::map<std::size_t, std::vector<std::byte>> buffers_;
  std::map<std::size_t, std::vector<std::byte>> decompressed_views_;
  std::uint64_t bytes_read_;
  std::uint64_t bytes_spent_ = 0;
  std::set<std::string, std::less<>> used_extensions_;
  std::set<std::string> warnings_;
  bool extras_are_foreign_ = false;
};

}  // namespace rushlight::gltf
