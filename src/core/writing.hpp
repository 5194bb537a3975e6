#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "os/open_file.hpp"

// Writing files so that nothing is lost. Errors name the file.
namespace rushlight {

/// A file's next content, which is made beside it and then takes its place in one step. A link is followed, the
/// permissions stay, and a read-only file is refused. Unless it is committed, nothing changes.
class Replacement {
 public:
  explicit Replacement(std::filesystem::path path);
  Replacement(const Replacement&) = delete;
  ~Replacement();

  /// Where another program may write the content.
  const std::filesystem::path& draft() const { return draft_; }
  void write(std::span<const std::byte> content) const;
  /// Once it returns, a power cut leaves the new file; before, the new or the old one.
  void commit();

 private:
  std::filesystem::path path_, target_, draft_;
  std::optional<OpenFile> file_;
};

/// Through a Replacement. A pipe or a device is simply written to.
void write_file(const std::filesystem::path& path, std::span<const std::byte> content);

/// Throws the Error that write_file() would, as far as that can be known now.
void check_writable(const std::filesystem::path& path);
/// The same, much faster, in a folder that is known to take new files.
void check_replaceable(const std::filesystem::path& path);

/// Removes the drafts that killed processes left in a folder.
void remove_abandoned_drafts(const std::filesystem::path& folder);

/// The first of NAME.old, NAME.old.2 and so on that is free.
std::filesystem::path unused_old_name(const std::filesystem::path& path);

/// Files that an output must not replace, under any spelling or link.
class ProtectedFiles {
 public:
  /// `role` follows "is" in a message: "the scene".
  void add(const std::filesystem::path& path, std::string_view role);
  /// Throws Error if writing there would replace one of them.
  void check(const std::filesystem::path& output) const;

 private:
  std::map<std::string, std::string> roles_;  ///< By the file's identity.
};

}  // namespace rushlight
