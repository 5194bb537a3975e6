#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

namespace rushlight {

/// A file that is open for writing, with locks on ranges of its bytes. The locks bind only those who ask for them, even
/// within one process. They end when the file is closed, or its process dies. Errors give only the cause.
class OpenFile {
 public:
  enum class Mode {
    create,          ///< A file that is not there yet.
    create_private,  ///< The same, for its owner alone.
    append,          ///< It is made if it is not there. A link is refused.
    existing,
  };

  OpenFile(const std::filesystem::path& path, Mode mode);
  OpenFile(const OpenFile&) = delete;
  ~OpenFile();

  void write(std::span<const std::byte> content) const;
  /// Returns once what was written would outlast a power cut.
  void flush() const;
  /// Takes the owner, mode and access list of another file, or less where it may not.
  void copy_permissions(const std::filesystem::path& from) const;
  /// Whether nobody has renamed, replaced or removed it since it was opened there.
  bool is_at(const std::filesystem::path& path) const;

  // A count of 0 is all that follows. A file system without locks grants every one.
  bool try_lock(std::int64_t first, std::int64_t count) const;
  void lock(std::int64_t first, std::int64_t count) const;
  /// Of a range that was locked by itself.
  void unlock(std::int64_t first, std::int64_t count) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rushlight
