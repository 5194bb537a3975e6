// The viewer's loop, menus and dialogs, and what it does with files.
#include <imgui.h>
#include <imgui_stdlib.h>

#include "core/files.hpp"
#include "document.hpp"
#include "file_watcher.hpp"
#include "notices.hpp"
#include "os/console.hpp"
#include "rushlight/flat.hpp"

namespace rushlight::viewer {
namespace {

namespace fs = std::filesystem;

/// ImGui takes a few frames to lay out what an event has changed.
constexpr int frames_to_settle = 3;
constexpr int control = GLFW_MOD_CONTROL, shift = GLFW_MOD_SHIFT;
constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                                   ImGuiWindowFlags_NoBringToFrontOnFocus;

bool is_demo(const std::string& name) {
  return name.starts_with("demo:");
}

LoadedDocument read_document(const std::string& name, const Options& options) {
  const bool is_2d = is_demo(name) ? name == "demo:dungeon" : flat::is_level(path_from_utf8(name));
  return is_2d ? read_level(name, options) : read_scene(name, options);
}

class Viewer {
 public:
  Viewer(const Options& options, const LoadedDocument& first)
      : options_(options), window_(options.size), screen_(window_, first.device) {
    adopt(first, options.scene);
  }

  /// However it ends, edits that the user has neither saved nor discarded are kept.
  void run() {
    const InterruptCatcher interrupts;
    // Xlib calls exit() when the display is lost.
    static Viewer* running = nullptr;
    running = this;
    std::atexit([] { running ? running->rescue_edits() : void(); });
    try {
      loop();
    } catch (...) {
      std::exchange(running, nullptr)->rescue_edits();
      throw;
    }
    running = nullptr;
  }

 private:
  enum class Dialog { none, open, save_as, unsaved };

  void loop() {
    int frames_owed = frames_to_settle;
    while (!done_) {
      if (InterruptCatcher::caught()) fail(ErrorCode::file, "interrupted");
      std::optional<double> patience = frames_owed > 0 ? 0 : document_->next_frame();
      if (has_notices_ && !patience) patience = FileWatcher::interval;
      const bool minimised = window_.size().width == 0 || window_.size().height == 0;
      if (window_.wait(minimised ? FileWatcher::interval : patience.value_or(FileWatcher::interval)))
        frames_owed = frames_to_settle;
      if (handle_outside_events()) frames_owed = frames_to_settle;
      if (window_.size().width == 0 || window_.size().height == 0 || (frames_owed == 0 && !patience)) continue;
      frames_owed = frame() ? std::max(frames_owed - 1, 0) : frames_to_settle;
    }
  }

  void rescue_edits() {
    if (!document_->history.has_unsaved_edits()) return;
    for (const fs::path& folder : {folder_of(path_from_utf8(name_)), fs::path("."), cache_folder().value_or(".")}) {
      std::error_code ignored;
      fs::create_directories(folder, ignored);
      const fs::path path = unused_name(".json", "-recovered", folder);
      if (attempt([&] { document_->save(path); })) return warn("your unsaved edits are in {}", to_utf8(path));
    }
  }

  void adopt(const LoadedDocument& reading, const std::string& name) {
    std::unique_ptr<Document> fresh = reading.make(screen_);
    if (name == name_) fresh->keep_view_of(*document_);
    if (name != name_) saved_as_.clear();
    document_ = std::move(fresh);
    name_ = name;
    watch();
  }

  void watch() {
    std::vector<fs::path> files = document_->files();
    if (!is_demo(name_)) files.push_back(path_from_utf8(name_));
    watcher_ = FileWatcher(std::move(files));
    code_watcher_ = FileWatcher(document_->code_files());
  }

  void reload_code() {
    document_->reload_code();
    code_watcher_.watch_too(document_->code_files());
  }

  /// If the file is bad, the scene that is open stays.
  void open(const std::string& name) {
    unless_unsaved("Open " + name, [=, this] { attempt([&] { adopt(read_document(name, options_), name); }); });
  }

  /// The action runs between frames.
  void unless_unsaved(std::string purpose, std::function<void()> action) {
    const bool asks = document_->history.has_unsaved_edits();
    (asks ? after_asking_ : due_) = std::move(action);
    if (asks) dialog_ = Dialog::unsaved;
    purpose_ = std::move(purpose);
  }

  void quit() {
    unless_unsaved("Quit", [this] { done_ = true; });
  }

  /// Returns whether anything happened.
  bool handle_outside_events() {
    const bool closed = window_.take_close_request(), changed = dialog_ == Dialog::none && watcher_.take_change();
    const std::string dropped = std::exchange(window_.dropped_file, "");
    if (closed) quit();
    if (closed && !due_) glfwRestoreWindow(window_.handle);
    if (changed && !closed) open(name_);
    if (changed && !closed) purpose_ = "Reload " + name_ + ", which has changed on disk";
    if (!dropped.empty()) open(dropped);
    const bool has_new_code = code_watcher_.take_change();
    if (has_new_code) reload_code();
    if (!due_) return closed || changed || has_new_code || !dropped.empty();
    screen_.wait();
    std::exchange(due_, {})();
    return true;
  }

  /// By default beside the scene, or in the current folder for a demo.
  fs::path unused_name(std::string_view extension, std::string_view mark = "",
                       const std::optional<fs::path>& folder = {}) const {
    const fs::path scene = path_from_utf8(is_demo(name_) ? name_.substr(5) : name_);
    const fs::path stem = (folder.value_or(scene.parent_path()) / scene.stem()).concat(mark);
    for (int number = 1;; ++number) {
      fs::path path = fs::path(stem).concat(number == 1 ? "" : fmt::format("-{}", number)).concat(extension);
      if (!is_taken(path)) return path;
    }
  }

  void ask_where_to_save() {
    typed_ = extension_of(path_from_utf8(name_)) == ".json" ? name_ : to_utf8(unused_name(".json"));
    dialog_ = Dialog::save_as;
  }

  void save(const std::string& name) {
    if (!attempt([&] { document_->save(path_from_utf8(name)); })) return void(after_asking_ = {});
    document_->history.mark_saved();
    name_ = saved_as_ = name;
    watch();
    notices_.add("Saved " + name);
    due_ = std::exchange(after_asking_, {});
  }

  // The first time it asks, because the file is written anew, not edited.
  void save() { saved_as_.empty() ? ask_where_to_save() : save(std::string(saved_as_)); }

  void take_screenshot() {
    const fs::path path = unused_name(".png");
    if (attempt([&] { write_image(path, document_->screenshot()); })) notices_.add("Wrote " + to_utf8(path));
  }

  Menus list_commands() {
    History& history = document_->history;
    Timeline& timeline = document_->timeline;
    const auto ask_what_to_open = [this] {
      typed_ = name_;
      dialog_ = Dialog::open;
    };
    Menus menus{
        .file = {{"Open", 'O', control, ask_what_to_open},
                 {"Save", 'S', control, [this] { save(); }},
                 {"Save as", 'S', control | shift, [this] { ask_where_to_save(); }},
                 {"Screenshot", GLFW_KEY_F12, 0, [this] { take_screenshot(); }},
                 {"Quit", 'Q', control, [this] { quit(); }}},
        .edit = {{"Undo", 'Z', control, [&] { history.undo(); }}, {"Redo", 'Y', control, [&] { history.redo(); }}}};
    document_->list_commands(menus);
    if (timeline.duration > 0)
      menus.view.push_back({"Play", GLFW_KEY_SPACE, 0, [&] { timeline.playing ^= true; }, timeline.playing});
    menus.view.push_back({"Only the picture", GLFW_KEY_TAB, 0, [this] { bare_ ^= true; }, bare_});
    menus.view.push_back({"Help", 'H', 0, [this] { helps_ ^= true; }, helps_});
    return menus;
  }

  void update_scale() {
    if (std::exchange(scale_, window_.scale()) == window_.scale()) return;
    ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
    style.FrameRounding = style.GrabRounding = 2;
    style.WindowBorderSize = 0;
    style.Colors[ImGuiCol_ModalWindowDimBg] = {0, 0, 0, 0.4f};
    style.ScaleAllSizes(scale_);
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    ImFontConfig font;
    font.SizePixels = std::round(13 * scale_);
    atlas.Clear();
    atlas.AddFontDefault(&font);
    unsigned char* pixels = nullptr;
    Size size;
    atlas.GetTexDataAsRGBA32(&pixels, &size.width, &size.height);
    Image image(size, 4, PixelType::uint8);
    std::copy_n(pixels, image.bytes().size(), image.values<std::uint8_t>().data());
    font_.set(image);
    atlas.SetTexID(font_.id());
  }

  /// Returns false if it must be drawn again.
  bool frame() {
    screen_.wait();
    update_scale();
    const Size size = window_.size();
    window_.feed_interface();
    // ImGui learns some frames late that a dialog's field is gone.
    frames_since_dialog_ = dialog_ == Dialog::none ? std::min(frames_since_dialog_ + 1, frames_to_settle + 1) : 0;
    const bool typing =
        dialog_ != Dialog::none || (ImGui::GetIO().WantTextInput && frames_since_dialog_ > frames_to_settle);
    ImGui::NewFrame();
    if (!ImGui::IsAnyMouseDown() && !ImGui::IsAnyItemActive()) document_->history.end_gesture();

    const Menus menus = list_commands();
    const Area area = bare_ ? Area{vec2(0), size} : draw_frame(menus, size);
    for (const std::vector<Command>* menu : {&menus.file, &menus.edit, &menus.view}) {
      for (const Command& command : *menu) {
        if (!typing && window_.pressed(command.key, command.modifiers)) attempt(command.run);
      }
    }
    ImGui::GetBackgroundDrawList()->PushClipRect(to_imgui(area.corner), to_imgui(area.corner + area.extent()));
    attempt([&] { document_->draw(area, bare_); });
    ImGui::GetBackgroundDrawList()->PopClipRect();
    draw_dialog(area);
    if (helps_) draw_help(menus, area);
    has_notices_ = !bare_ && notices_.draw(area);
    ImGui::Render();

    const std::string title = fmt::format("{}{} - Rushlight", document_->history.has_unsaved_edits() ? "*" : "", name_);
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_.handle, title.c_str());
    return screen_.present(size);
  }

  /// The menus, the panel and the status line. Returns what they leave.
  Area draw_frame(const Menus& menus, Size window) {
    const vec2 size(window.width, window.height);
    const float top = ImGui::GetFrameHeight(), bottom = std::round(top + 2 * ImGui::GetStyle().WindowPadding.y);
    const float side = std::round(std::min(24 * ImGui::GetFontSize(), size.x * 0.4f));
    const ivec2 left_over = glm::max(ivec2(size - vec2(side, top + bottom)), 1);
    const Area area{{0, top}, {left_over.x, left_over.y}};
    if (ImGui::BeginMainMenuBar()) {
      for (const auto& [name, menu] : {std::pair("File", &menus.file), {"Edit", &menus.edit}, {"View", &menus.view}}) {
        if (!ImGui::BeginMenu(name)) continue;
        for (const Command& command : *menu) {
          if (ImGui::MenuItem(command.name.c_str(), command.shortcut().c_str(), command.checked)) attempt(command.run);
        }
        ImGui::EndMenu();
      }
      if (ImGui::MenuItem("Help (H)")) helps_ ^= true;
      ImGui::EndMainMenuBar();
    }

    ImGui::SetNextWindowPos({size.x - side, top});
    ImGui::SetNextWindowSize({side, area.extent().y});
    ImGui::Begin("panel", nullptr, fixed);
    document_->draw_panel();
    ImGui::End();

    ImGui::SetNextWindowPos({0, size.y - bottom});
    ImGui::SetNextWindowSize({size.x, bottom});
    ImGui::Begin("status", nullptr, fixed | ImGuiWindowFlags_NoScrollbar);
    document_->timeline.draw();
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(document_->status(area).c_str());
    ImGui::End();
    return area;
  }

  void draw_help(const Menus& menus, const Area& area) {
    ImGui::SetNextWindowPos(to_imgui(area.corner + 8.0f));
    ImGui::Begin("help", nullptr, floating);
    const auto line = [](const std::string& input, const char* effect) {
      ImGui::TextColored(ImColor(selection_color), "%-14s", input.c_str());
      ImGui::SameLine();
      ImGui::TextUnformatted(effect);
    };
    const auto lines = [&](const std::vector<Command>& menu) {
      for (const Command& command : menu) {
        if (command.key != 0) line(command.shortcut(), command.name.c_str());
      }
      ImGui::NewLine();
    };
    ImGui::BeginGroup();
    for (const auto& [input, effect] : document_->hints()) line(input, effect);
    ImGui::NewLine();
    lines(menus.edit);
    lines(menus.file);
    ImGui::EndGroup();
    ImGui::SameLine(0, 2 * ImGui::GetFontSize());
    ImGui::BeginGroup();
    lines(menus.view);
    ImGui::EndGroup();
    ImGui::End();
    helps_ = !window_.pressed(GLFW_KEY_ESCAPE);
  }

  void draw_dialog(const Area& area) {
    if (dialog_ == Dialog::none) return;
    const char* title = dialog_ == Dialog::open ? "Open" : dialog_ == Dialog::save_as ? "Save as" : "Unsaved edits";
    const bool appears = !ImGui::IsPopupOpen(title);
    if (appears) ImGui::OpenPopup(title);
    ImGui::SetNextWindowPos(to_imgui(area.corner + area.extent() / 2.0f), ImGuiCond_Always, {0.5f, 0.5f});
    if (!ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove)) return;
    const auto button = [&](const char* label, int key) {
      const bool chosen = ImGui::Button(label) || (!appears && window_.pressed(key));
      ImGui::SameLine();
      if (chosen) ImGui::CloseCurrentPopup();
      if (chosen) dialog_ = Dialog::none;
      return chosen;
    };
    if (dialog_ == Dialog::unsaved) {
      ImGui::Text("%s?\nYour edits would be lost.", purpose_.c_str());
      if (button("Save (Enter)", GLFW_KEY_ENTER)) save();
      if (button("Discard (D)", 'D')) due_ = std::exchange(after_asking_, {});
    } else {
      const bool opens = dialog_ == Dialog::open;
      if (appears) ImGui::SetKeyboardFocusHere();
      ImGui::SetNextItemWidth(std::min(40 * ImGui::GetFontSize(), area.extent().x * 0.9f));
      ImGui::InputText("##name", &typed_, ImGuiInputTextFlags_AutoSelectAll);
      ImGui::TextDisabled(opens ? "A file or demo:NAME. You can also drop a file on the window."
                          : is_there(path_from_utf8(typed_))
                              ? "This replaces the file. If it has comments, it is kept as .json.old."
                              : "A scene file, ending in .json.");
      if (button(opens ? "Open (Enter)" : "Save (Enter)", GLFW_KEY_ENTER)) opens ? open(typed_) : save(typed_);
    }
    if (button("Cancel (Esc)", GLFW_KEY_ESCAPE)) after_asking_ = {};
    ImGui::EndPopup();
  }

  const Options& options_;
  Notices notices_;
  Window window_;
  Screen screen_;
  Picture font_{screen_.imgui()};
  std::unique_ptr<Document> document_;
  std::string name_, saved_as_, title_;
  FileWatcher watcher_, code_watcher_;
  Dialog dialog_ = Dialog::none;
  std::string typed_, purpose_;
  std::function<void()> due_, after_asking_;
  float scale_ = 0;
  int frames_since_dialog_ = 0;
  bool bare_ = false, helps_ = false, has_notices_ = false, done_ = false;
};

}  // namespace

void run(const Options& options) {
  Viewer(options, read_document(options.scene, options)).run();
}

}  // namespace rushlight::viewer
