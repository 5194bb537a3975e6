#pragma once

#include <map>

#include "os/open_file.hpp"
#include "render_options.hpp"

namespace rushlight::cli {

/// The hidden file `.rushlight-ledger`, which all runs that write to one folder share. Locks on it say which outputs
/// are being made, and its lines say what made each file. A line names the file's content too, so it holds for no file
/// that has since been cut short or written over. The last run to leave drops the lines of files that are gone, and
/// removes a ledger that has none left.
class Ledger {
 public:
  explicit Ledger(std::filesystem::path folder);
  Ledger(const Ledger&) = delete;
  ~Ledger();

  /// Keeps other runs from a file of the folder, or from those frames of a pattern. Returns false if one has any.
  bool claim(const std::string& name, std::optional<FrameRange> frames);

  /// What made a file of the folder, as it is now. Empty if nothing that wrote here did.
  std::string maker_of(const std::filesystem::path& file);
  /// Whether something has written a file of that name, whatever it now holds.
  bool lists(const std::filesystem::path& file);
  /// Call it before the file is written. `maker` is one word.
  void note(const std::filesystem::path& file, std::span<const std::byte> content, const std::string& maker);

 private:
  struct Line {
    std::string content, maker;
  };
  using Lines = std::map<std::string, std::vector<Line>>;  ///< By the digest of the name, oldest first.

  const Lines& lines();
  void tidy();

  std::filesystem::path folder_, path_;
  std::optional<OpenFile> file_;  ///< None if it may not be written.
  std::string failure_;           ///< Why not, until that has been said.
  std::optional<Lines> lines_;    ///< Read when first needed.
};

}  // namespace rushlight::cli
