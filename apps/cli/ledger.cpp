#include "ledger.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "core/error.hpp"
#include "core/writing.hpp"
#include "job_digest.hpp"
#include "os/files.hpp"
#include "outputs.hpp"

namespace rushlight::cli {
namespace {

namespace fs = std::filesystem;

// The bytes that are locked, which need not exist. Each run holds one of its own for as long as it is there.
constexpr std::int64_t door_byte = 0;  ///< Held while a run comes or goes.
constexpr std::int64_t first_visitor_byte = 1, first_frame_byte = 1 << 30, bytes_per_name = 1 << 30;
constexpr int most_digits = 10;

std::string key_of(const fs::path& file) {
  return digest_of(text_bytes(to_utf8(file.filename())));
}

/// A name that is split at the number of a frame, so that `f_##.png`, `f_#.png` and `f_12.png` can be seen to meet.
struct NumberedName {
  std::string before, after;
  int digits = 0;  ///< At least.
  FrameRange frames;
};

NumberedName split_at_number(const std::string& name, std::optional<FrameRange> frames) {
  const bool is_pattern = frames && has_number(name);
  const char* letters = is_pattern ? "#" : "0123456789";
  const std::size_t end = name.find_last_of(letters, is_pattern ? std::string::npos : name.rfind('.')) + 1;
  if (end == 0) return {name, "", 1};
  std::size_t start = name.find_last_not_of(letters, end - 1) + 1;
  if (!is_pattern && end - start >= most_digits) start = end - (most_digits - 1);
  const int own = is_pattern ? 0 : std::stoi(name.substr(start, end - start));
  return {name.substr(0, start), name.substr(end), static_cast<int>(end - start),
          is_pattern ? *frames : FrameRange{own, own}};
}

}  // namespace

Ledger::Ledger(fs::path folder) : folder_(std::move(folder)), path_(folder_ / ".rushlight-ledger") {
  try {
    // A run that was leaving may have removed the file meanwhile.
    do {
      file_.emplace(path_, OpenFile::Mode::append);
      file_->lock(door_byte, 1);
    } while (!file_->is_at(path_));
  } catch (const Error& error) {
    file_.reset();
    failure_ = error.what();
    return;
  }
  for (std::int64_t byte = first_visitor_byte; !file_->try_lock(byte, 1);) ++byte;
  file_->unlock(door_byte, 1);
  share_like_its_folder(path_);
}

Ledger::~Ledger() {
  if (!file_) return;
  file_->lock(door_byte, 1);
  try {
    if (file_->try_lock(0, 0)) tidy();
  } catch (const Error&) {
    // An untidy ledger is as true as a tidy one.
  }
}

bool Ledger::claim(const std::string& name, std::optional<FrameRange> frames) {
  const NumberedName split = split_at_number(name, frames);
  std::int64_t lowest = 0;
  for (int digits = split.digits; file_ && lowest <= split.frames.last; ++digits) {
    const auto highest = static_cast<std::int64_t>(std::pow(10.0, std::min(digits, most_digits))) - 1;
    const std::string shape = digest_of(text_bytes(fmt::format("{}/{}/{}", split.before, digits, split.after)));
    const std::int64_t base = first_frame_byte + std::stoll(shape.substr(0, 8), nullptr, 16) * bytes_per_name;
    const std::int64_t first = std::max<std::int64_t>(lowest, split.frames.first),
                       last = std::min<std::int64_t>(highest, split.frames.last);
    if (first <= last && !file_->try_lock(base + first, last - first + 1)) return false;
    lowest = highest + 1;
  }
  return true;
}

const Ledger::Lines& Ledger::lines() {
  if (lines_) return *lines_;
  lines_.emplace();
  if (!file_) return *lines_;
  std::istringstream text{std::string(as_text(read_file(path_)))};
  for (std::string line; std::getline(text, line);) {
    std::string name, content, maker;
    if (std::istringstream(line) >> name >> content >> maker) (*lines_)[name].push_back({content, maker});
  }
  return *lines_;
}

std::string Ledger::maker_of(const fs::path& file) {
  if (!is_file(file) || !lists(file)) return "";
  const std::vector<Line>& known = lines().at(key_of(file));
  const auto found = std::ranges::find(known.rbegin(), known.rend(), digest_of(read_file(file)), &Line::content);
  return found == known.rend() ? "" : found->maker;
}

bool Ledger::lists(const fs::path& file) {
  return lines().contains(key_of(file));
}

void Ledger::note(const fs::path& file, std::span<const std::byte> content, const std::string& maker) {
  lines();
  const Line& line = (*lines_)[key_of(file)].emplace_back(Line{digest_of(content), maker});
  try {
    if (!file_ && !failure_.empty()) fail(ErrorCode::file, "{}", std::exchange(failure_, {}));
    if (!file_) return;
    // It starts a line, since the last one may have been cut off.
    file_->write(text_bytes(fmt::format("\n{} {} {}", key_of(file), line.content, line.maker)));
    file_->flush();
  } catch (const Error& error) {
    warn("--resume would render {} again: {}: {}", to_utf8(file), to_utf8(path_), error.what());
  }
}

void Ledger::tidy() {
  std::error_code error, ignored;
  const std::uintmax_t size = fs::file_size(path_, ignored);
  if (size > 0 && !lines_) return;
  lines_.reset();
  std::map<std::string, Line> kept;
  for (fs::directory_iterator entry(size > 0 ? folder_ : "", error), end; entry != end; entry.increment(error)) {
    if (const auto found = lines().find(key_of(*entry)); found != lines().end())
      kept[found->first] = found->second.back();
  }
  if (size > 0 && error) return;
  std::string text;
  for (const auto& [name, line] : kept) text += fmt::format("\n{} {} {}", name, line.content, line.maker);
  if (text.empty()) {
    fs::remove(path_, ignored);
  } else if (text != as_text(read_file(path_))) {
    write_file(path_, text_bytes(text));
  }
}

}  // namespace rushlight::cli
