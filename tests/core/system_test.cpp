// What holds on every operating system.
#include <fstream>
#include <set>
#include <thread>

#include "os/decoding.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace rushlight {
namespace {

namespace fs = std::filesystem;
using namespace std::literals;

std::string text_in(const fs::path& file) {
  return std::string(as_text(read_file(file)));
}

TEST(System, ANameInAnyScriptIsListedAsItWasWritten) {
  const ScratchFolder folder;
  folder.write("é 灯 🕯.txt", "one\r\ntwo\n\x1A");
  const fs::path listed = *fs::directory_iterator(folder.path());
  EXPECT_EQ(listed.filename().u16string(), u"\u00E9 \u706F \U0001F56F.txt");
  EXPECT_EQ(to_utf8("folder" / listed.filename()), "folder/é 灯 🕯.txt");
  EXPECT_EQ(text_in(listed), "one\r\ntwo\n\x1A");
}

TEST(System, AFileIsReplacedThoughAReaderHasItOpenForAMoment) {
  const ScratchFolder folder;
  const fs::path file = folder.write("picture", "old");
  std::jthread reader([stream = std::ifstream(file)]() mutable {
    std::this_thread::sleep_for(100ms);
    stream.close();
  });
  folder.write("picture", "new");
  EXPECT_EQ(text_in(file), "new");
}

TEST(System, AnotherProgramMayFillADraft) {
  const ScratchFolder folder;
  Replacement video(folder / "video");
  std::ofstream(video.draft()) << "frames";
  remove_abandoned_drafts(folder.path());
  video.commit();
  EXPECT_EQ(text_in(folder / "video"), "frames");
}

TEST(System, WhatCannotBeReplacedIsRefusedWithTheCause) {
  const ScratchFolder folder;
  const fs::path file = folder.write("folder/kept", "old");
  fs::permissions(file, fs::perms::owner_read);
  EXPECT_TRUE(fails_with("kept: cannot write: it is read-only", [&] { check_writable(file); }));
  fs::permissions(file, fs::perms::owner_all);
  EXPECT_TRUE(fails_with("it is a folder", [&] { check_writable(folder / "folder"); }));
  EXPECT_TRUE(fails_with("there is no folder", [&] { check_writable(folder / "missing/file"); }));
}

TEST(System, ALockBindsOthersButNeitherItsHolderNorReaders) {
  const ScratchFolder folder;
  const fs::path path = folder / "ledger";
  std::optional<OpenFile> first(std::in_place, path, OpenFile::Mode::append);
  const OpenFile second(path, OpenFile::Mode::append);
  ASSERT_TRUE(first->try_lock(0, 1) && first->try_lock(10, 5) && second.try_lock(20, 1));
  EXPECT_FALSE(second.try_lock(14, 2));
  EXPECT_FALSE(first->try_lock(0, 0));
  EXPECT_TRUE(second.try_lock(5, 1)) << "a refused lock must hold nothing";
  second.unlock(5, 1);
  second.unlock(20, 1);
  EXPECT_TRUE(first->try_lock(0, 0));
  EXPECT_FALSE(second.try_lock(std::int64_t{1} << 62, 1));
  second.write(text_bytes("a"));
  first->write(text_bytes("b"));
  EXPECT_EQ(text_in(path), "ab");
  first.reset();
  EXPECT_TRUE(second.try_lock(0, 0));
}

TEST(System, AFileIsKnownUnderAnotherNameAndNotOnceItIsRenamed) {
  const ScratchFolder folder;
  const fs::path file = folder.write("a/scene", ""), other = folder.write("other", "");
  fs::create_hard_link(file, folder / "link");
  EXPECT_EQ(identity_of(file), identity_of(folder / "link"));
  EXPECT_NE(identity_of(file), identity_of(other));
  EXPECT_EQ(identity_of(folder / "a/../new"), identity_of(folder / "new"));
  const OpenFile open(other, OpenFile::Mode::existing);
  EXPECT_TRUE(open.is_at(other));
  rename_over(other, folder / "renamed");
  folder.write("other", "");
  EXPECT_FALSE(open.is_at(other));
}

TEST(System, TellsApartWritesWithinOneSecond) {
  ScratchFolder folder;
  EXPECT_EQ(write_time_of(folder / "a"), 0);
  std::set<std::int64_t> times;
  for (int count = 0; count < 3; ++count) {
    folder.write("a", "text");
    times.insert(write_time_of(folder / "a"));
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
  }
  EXPECT_EQ(times.size(), 3u);
}

TEST(System, DecodesOlderText) {
  EXPECT_EQ(decode_text("\x80\xE9", "WINDOWS-1252"), "€é");
  EXPECT_EQ(decode_text("\xFF\xFE\xE9\x00\x3D\xD8\x6F\xDD"sv, "UTF-16"), "é🕯");
  EXPECT_EQ(decode_text("\xFE\xFF\x00\xE9"sv, "UTF-16"), "é");
  EXPECT_EQ(decode_text("\xFF\xFE\x3D\xD8\x41\x00"sv, "UTF-16"), std::nullopt);
  EXPECT_TRUE(is_utf8("") && is_utf8("é"));
  EXPECT_FALSE(is_utf8("\xE9 "));
}

TEST(System, AMissingProgramIsNamed) {
  EXPECT_TRUE(fails_with("cannot run no-such-program", [] { run_program({"no-such-program"}); }));
}

}  // namespace
}  // namespace rushlight
