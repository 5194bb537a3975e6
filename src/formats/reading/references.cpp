#include "formats/reading/references.hpp"

#include <algorithm>
#include <deque>
#include <mutex>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/spelling.hpp"
#include "formats/reading/text.hpp"

namespace rushlight {
namespace {

namespace fs = std::filesystem;

/// Equal for names that Windows takes as one.
std::string folded(const fs::path& name) {
  return lower_case(as_utf8(to_utf8(name)));
}

/// Unless it is `trusted`, it cannot name another computer, to which Windows would log in just to look for the file.
fs::path as_path(std::string_view name, bool trusted) {
  if (name.empty() || name.find('\0') != std::string_view::npos) fail(ErrorCode::format, "must name a file");
  if (const std::size_t colon = name.find("://"); colon != std::string_view::npos && colon > 1) {
    fail(ErrorCode::file, "{} is a URL, which is never opened; give a path to a local copy", name);
  }
  std::string forward(name);
  std::ranges::replace(forward, '\\', '/');
  if (!trusted && forward.starts_with("//"))
    forward.erase(0, std::min(forward.find_first_not_of('/'), forward.size()) - 1);
  return path_from_utf8(forward);
}

/// On any system.
bool is_absolute(const fs::path& written) {
  const std::string text = to_utf8(written);
  return text.starts_with('/') || text.find(":/") == 1;
}

/// How many steps two paths end alike in.
int common_ending(const fs::path& a, const fs::path& b) {
  int steps = 0;
  for (auto i = a.end(), j = b.end(); i != a.begin() && j != b.begin() && folded(*--i) == folded(*--j);) ++steps;
  return steps;
}

}  // namespace

/// What the readers of one load share.
struct References::Load {
  using Listing = std::multimap<std::string, fs::path>;  ///< By the folded name.

  /// What is in a folder; with `deep`, the files in all below it, but for hidden folders and linked ones.
  const Listing& list(const fs::path& folder, bool deep) {
    // A model may lie at the top of a whole disk.
    constexpr std::size_t most_entries = 200'000;
    const std::scoped_lock lock(mutex);
    const auto [listing, fresh] = listings.try_emplace({folder, deep});
    std::size_t entries = 0;
    for (std::deque waiting(fresh, folder); !waiting.empty() && entries < most_entries; waiting.pop_front()) {
      std::error_code error, ignored;
      const fs::path here = waiting.front();
      for (fs::directory_iterator entry(here.empty() ? "." : here, error), end; entry != end; entry.increment(error)) {
        const fs::path name = entry->path().filename();
        ++entries;
        if (!deep || !entry->is_directory(ignored)) {
          listing->second.emplace(folded(name), here / name);
        } else if (!entry->is_symlink(ignored) && !to_utf8(name).starts_with('.')) {
          waiting.push_back(here / name);
        }
      }
    }
    return listing->second;
  }

  /// Follows `steps` from `found`, taking a name in another case where the exact one is missing.
  std::optional<fs::path> find_path(fs::path found, const fs::path& steps) {
    if (is_there(found / steps)) return found / steps;
    for (const fs::path& step : steps) {
      if (is_there(found / step)) {
        found /= step;
        continue;
      }
      const Listing& listing = list(found, /*deep=*/false);
      const auto match = listing.find(folded(step));
      if (match == listing.end()) return std::nullopt;
      found = match->second;
    }
    return found;
  }

  bool confined = false;
  bool trust_code = false;
  std::vector<Root> users_roots;  ///< The folder of the file that the user gave, and those that are allowed.
  std::mutex mutex;
  std::map<std::pair<fs::path, bool>, Listing> listings;
  std::map<fs::path, std::string> named;
};

bool is_model_name(const fs::path& path) {
  constexpr std::array extensions{".gltf", ".glb", ".obj", ".fbx", ".ply", ".stl", ".dae"};
  return std::ranges::count(extensions, extension_of(path)) > 0;
}

References::References(const fs::path& file, const LoadOptions& options)
    : load_(std::make_shared<Load>()), folder_(file.parent_path()) {
  load_->confined = options.confined;
  load_->trust_code = options.trust_code;
  load_->users_roots.push_back({folder_, real_path_of(folder_of(file))});
  for (const fs::path& folder : options.allowed) {
    if (std::error_code ignored; !fs::is_directory(folder, ignored))
      fail(ErrorCode::invalid_argument, "cannot allow {}: there is no such folder", to_utf8(folder));
    load_->users_roots.push_back({folder, real_path_of(folder)});
  }
  if (options.confined) roots_ = load_->users_roots;
  noted(file, "");
}

References References::from(const fs::path& file) const {
  References inner = *this;
  inner.folder_ = file.parent_path();
  return inner;
}

References References::from_model(const fs::path& file) const {
  References inner = from(file);
  inner.in_model_ = true;
  if (load_->confined) return inner;
  const fs::path real_folder = real_path_of(folder_of(file));
  // The real path of ../textures is not asked for: an archive could make that name a link to anywhere.
  inner.roots_ = {{inner.folder_, real_folder},
                  {inner.folder_ / "../textures", real_folder.parent_path() / "textures"}};
  inner.roots_.insert(inner.roots_.end(), load_->users_roots.begin(), load_->users_roots.end());
  return inner;
}

bool References::reaches(const fs::path& path) const {
  if (roots_.empty()) return true;
  const fs::path real_path = real_path_of(path);
  return std::ranges::any_of(roots_, [&](const Root& root) {
    return !root.real_path.empty() && std::ranges::mismatch(root.real_path, real_path).in1 == root.real_path.end();
  });
}

/// The file of that name whose folders are most like those that were written. Of equals, one in a usual place wins.
std::optional<fs::path> References::seek(const fs::path& written, bool everywhere) const {
  std::optional<fs::path> best, rival;
  int best_steps = 0;
  const auto consider = [&](const fs::path& path, bool may_tie) {
    if (!is_file(path) || !reaches(path)) return;
    const int steps = common_ending(path, written);
    if (std::error_code ignored; steps == best_steps && may_tie && !fs::equivalent(path, *best, ignored)) rival = path;
    if (steps > best_steps) std::tie(best, best_steps, rival) = std::tuple(path, steps, std::nullopt);
  };
  for (const char* place : {"", "textures", "../textures"}) {
    if (const auto path = load_->find_path(folder_, place / written.filename())) consider(*path, /*may_tie=*/false);
  }
  for (const Root& root : everywhere ? std::span(roots_) : std::span<const Root>()) {
    const int steps_before = best_steps;
    if (!reaches(root.path / ".")) continue;
    const auto [first, end] = load_->list(root.path, /*deep=*/true).equal_range(folded(written.filename()));
    for (auto match = first; match != end; ++match) consider(match->second, best_steps > steps_before);
  }
  if (rival) {
    fail(ErrorCode::file, "{} could be {} or {}; move the right one beside the model", to_utf8(written), to_utf8(*best),
         to_utf8(*rival));
  }
  return best;
}

std::optional<fs::path> References::find(std::string_view name) const {
  const fs::path written = as_path(name, /*trusted=*/roots_.empty());
  std::optional<fs::path> path =
      !is_absolute(written) || is_there(folder_ / written) ? load_->find_path(folder_, written) : std::nullopt;
  if (in_model_ && !(path && reaches(*path))) {
    path = seek(written, /*everywhere=*/is_absolute(written) || !reaches(path.value_or(folder_ / written)));
  } else if (!path && is_absolute(written)) {
    // A path from the author's machine usually means a file that travelled beside this one.
    path = load_->find_path(folder_, written.filename());
  }
  return path && reaches(*path) ? std::optional(noted(*path, name)) : std::nullopt;
}

std::vector<fs::path> References::find_above(std::string_view ending) const {
  std::vector<fs::path> found;
  for (fs::path folder = real_path_of(folder_ / "."); found.empty(); folder = folder.parent_path()) {
    if (reaches(folder)) {
      for (const auto& [name, path] : load_->list(folder, /*deep=*/false)) {
        if (name.ends_with(ending) && is_file(path) && reaches(path)) found.push_back(noted(path, ""));
      }
    }
    if (!folder.has_relative_path()) break;
  }
  return found;
}

fs::path References::resolve(std::string_view name) const {
  if (std::optional<fs::path> found = find(name)) return std::move(*found);
  const fs::path written = as_path(name, /*trusted=*/roots_.empty()),
                 path = load_->find_path(folder_, written).value_or(folder_ / written);
  const bool foreign = is_absolute(written) && !written.is_absolute();
  noted(path, name);  // What may not be read may not be written over either.
  if (reaches(path) && !(in_model_ && foreign)) return path;
  if (load_->confined) fail(ErrorCode::file, "{} lies outside the scene's folder, to which it is confined", name);
  fail(ErrorCode::file,
       "{} lies outside the model's folders, and they hold no file of that name; to read it, add --allow FOLDER", name);
}

void References::mention(std::string_view name) const {
  try {
    resolve(name);
  } catch (const Error&) {
    // It is not the model's to name.
  }
}

const fs::path& References::noted(const fs::path& path, std::string_view name) const {
  const std::scoped_lock lock(load_->mutex);
  std::error_code ignored;
  std::string& written = load_->named[fs::absolute(path, ignored)];
  if (written.empty() && !in_model_) written = name;
  return path;
}

bool References::may_run_code() const {
  return !load_->confined || load_->trust_code;
}

std::map<fs::path, std::string> References::named_files() const {
  const std::scoped_lock lock(load_->mutex);
  return load_->named;
}

}  // namespace rushlight
