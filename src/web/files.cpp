// The readers and writers. They work on Emscripten's file system in memory, which web/src/files.ts fills.
#include "core/files.hpp"

#include "image/codecs.hpp"
#include "web/calls.hpp"

namespace rushlight::web {

void offer_files() {
  offer("loadLevel", {"path", "level", "confined"},
        [](const std::string& path, const std::string& level, bool confined) {
          return OwnedLevel{new flat::Level(flat::load_level(path_from_utf8(path), {.confined = confined}, level))};
        });
  offer("listLevels", {"path"}, [](const std::string& path) { return flat::list_levels(path_from_utf8(path)); });
  offer("loadSheet", {"path"}, [](const std::string& path) { return flat::load_sheet(path_from_utf8(path)); });
  offer("saveLighting", {"scene", "source", "path", "level"},
        [](OwnedLevel it, const std::string& source, const std::string& path, const std::string& level) {
          flat::save_lighting(it->scene, path_from_utf8(source), path_from_utf8(path), level);
          return std::string(as_text(read_file(path_from_utf8(path))));
        });
  offer("encodePng", {"pixels"}, [](const Image& pixels) {
    const std::vector<std::byte> file = encode_png(pixels);
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(file.data());
    return val::global("Uint8Array").new_(emscripten::typed_memory_view(file.size(), bytes));
  });
}

}  // namespace rushlight::web
