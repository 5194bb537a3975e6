#include "core/writing.hpp"

#include <random>

#include "core/error.hpp"
#include "core/files.hpp"
#include "os/files.hpp"

namespace rushlight {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view draft_prefix = ".rushlight-", draft_suffix = ".part";

template <class Work>
void while_writing(const fs::path& path, const Work& work) {
  at_place(to_utf8(path) + ": cannot write", work);
}

}  // namespace

void check_replaceable(const fs::path& path) {
  while_writing(path, [&] { check_may_replace(path); });
}

void check_writable(const fs::path& path) {
  if (!is_stream(path)) Replacement{path};
}

Replacement::Replacement(fs::path path) : path_(std::move(path)), target_(link_target(path_)) {
  check_replaceable(path_);
  while_writing(path_, [&] {
    if (is_stream(path_)) fail(ErrorCode::file, "it is a pipe or a device");
    const OpenFile::Mode mode = is_there(target_) ? OpenFile::Mode::create_private : OpenFile::Mode::create;
    // The lock tells remove_abandoned_drafts() that this one is alive. It may get there first.
    do {
      std::random_device random;
      draft_ = folder_of(target_) / fmt::format("{}{:08x}{:08x}{}", draft_prefix, random(), random(), draft_suffix);
      file_.emplace(draft_, mode);
    } while (!file_->try_lock(0, 0) || !file_->is_at(draft_));
  });
}

Replacement::~Replacement() {
  if (std::error_code ignored; file_) fs::remove(draft_, ignored);
}

void Replacement::write(std::span<const std::byte> content) const {
  while_writing(path_, [&] { file_->write(content); });
}

void Replacement::commit() {
  check_replaceable(path_);
  while_writing(path_, [&] {
    file_->copy_permissions(target_);
    file_->flush();
    rename_over(draft_, target_);
  });
  file_.reset();
}

void write_file(const fs::path& path, std::span<const std::byte> content) {
  if (is_stream(path)) return while_writing(path, [&] { OpenFile(path, OpenFile::Mode::existing).write(content); });
  Replacement replacement(path);
  replacement.write(content);
  replacement.commit();
}

void remove_abandoned_drafts(const fs::path& folder) {
  std::error_code error, ignored;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const std::string name = to_utf8(entry->path().filename());
    if (!name.starts_with(draft_prefix) || !name.ends_with(draft_suffix)) continue;
    if (!fs::is_regular_file(entry->symlink_status(ignored))) continue;
    try {
      if (const OpenFile draft(*entry, OpenFile::Mode::existing); draft.try_lock(0, 0)) fs::remove(*entry, ignored);
    } catch (const Error&) {
      // It is another user's, or has just been committed.
    }
  }
}

fs::path unused_old_name(const fs::path& path) {
  for (int number = 1;; ++number) {
    fs::path old = fs::path(path) += number == 1 ? ".old" : fmt::format(".old.{}", number);
    if (!is_taken(old)) return old;
  }
}

void ProtectedFiles::add(const fs::path& path, std::string_view role) {
  if (std::string identity = identity_of(path); !identity.empty()) roles_.try_emplace(std::move(identity), role);
}

void ProtectedFiles::check(const fs::path& output) const {
  if (const auto found = roles_.find(identity_of(output)); found != roles_.end())
    fail(ErrorCode::invalid_argument, "{}: is {}; write to another name", to_utf8(output), found->second);
}

}  // namespace rushlight
