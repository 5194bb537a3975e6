#pragma once

#include <filesystem>

#include "history.hpp"
#include "viewer.hpp"
#include "widgets.hpp"

namespace rushlight::viewer {

/// An open scene, 2D or 3D.
class Document {
 public:
  virtual ~Document() = default;

  /// Its own commands, by menu.
  virtual void list_commands(Menus& menus) = 0;
  /// The side panel's content.
  virtual void draw_panel() = 0;
  /// Handles the mouse, renders, and draws the picture. A `bare` one has no handles.
  virtual void draw(const Area& area, bool bare) = 0;
  /// What is shown, and the pixel under the cursor.
  virtual std::string status(const Area& area) const = 0;
  /// How the mouse works, for the help.
  virtual std::span<const Hint> hints() const = 0;
  /// The seconds within which it wants another frame, if it does.
  virtual std::optional<double> next_frame() const = 0;

  virtual Image screenshot() = 0;
  virtual void save(const std::filesystem::path& path) = 0;
  /// Those that it was read from.
  virtual std::vector<std::filesystem::path> files() const = 0;
  /// Those that reload_code() reads, which are not among the others.
  virtual std::vector<std::filesystem::path> code_files() const { return {}; }
  /// It keeps the edits, the view and the time, and the last good code of a shader that now has an error.
  virtual void reload_code() {}
  /// Goes on from where an earlier reading of the same file was.
  virtual void keep_view_of(const Document& earlier) = 0;

  History history;
  Timeline timeline;
};

/// Reading needs no window, so that a bad file is reported without one. What it returns is called once.
using DocumentMaker = std::function<std::unique_ptr<Document>(Screen& screen)>;
struct LoadedDocument {
  DocumentMaker make;
  std::string device = "auto";
};

LoadedDocument read_scene(const std::string& name, const Options& options);
LoadedDocument read_level(const std::string& name, const Options& options);

}  // namespace rushlight::viewer
