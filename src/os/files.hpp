#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

// What the system knows of a file, and does to it by name. Errors give only the cause.
namespace rushlight {

/// Whether it is a pipe or a device.
bool is_stream(const std::filesystem::path& path);

/// Equal for all names of one file. Empty for a pipe or a device, which writing does not replace.
std::string identity_of(const std::filesystem::path& path);

/// Equal for spellings that the system takes as one name, which on Windows may differ in case. Links are not followed.
std::filesystem::path plain_spelling_of(const std::filesystem::path& path);

/// Equal for as long as a file stays as it is. Empty if it is missing, or has changed so lately that the system's clock
/// might not tell a further change.
std::string stamp_of(const std::filesystem::path& path);

/// When it was last written, in the system's own units; 0 if it is missing. MinGW's std::filesystem has only seconds.
std::int64_t write_time_of(const std::filesystem::path& path);

/// Throws Error if no new file may take this name.
void check_may_replace(const std::filesystem::path& path);

/// Puts `draft` in the place of `target` in one step. As far as the file system can, that outlasts a power cut.
void rename_over(const std::filesystem::path& draft, const std::filesystem::path& target);

// On Windows these two do nothing: there a new file has the permissions that its folder hands down.

/// From now on the process gives no one more right to a new file than they have to this one, if it is there.
void keep_new_files_as_private_as(const std::filesystem::path& path);
/// Lets whoever may write to a file's folder write to the file.
void share_like_its_folder(const std::filesystem::path& path);

}  // namespace rushlight
