// Runs the program on work that is long enough to be killed, resumed, split or made into a video.
#include <sys/wait.h>

#include "core/error.hpp"
#include "core/random.hpp"
#include "rushlight/image.hpp"
#include "support/errors.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace rushlight {
namespace {

class LongRender : public testing::Test {
 protected:
  LongRender() {
    folder.write("ball.json", R"({"rushlight": 1, "objects": [{"shape": "sphere", "radius": 1, "id": 7}]})");
    folder.write("wall.json", R"({"rushlight": 1, "settings": {"background": "0.6,0.05,0.2", "tonemap": "none"}})");
  }

  int shell(const std::string& line) {
    const int status = std::system(fmt::format("cd '{}' && ({}) >log 2>&1", to_utf8(folder.path()), line).c_str());
    output = text_of("log");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }
  int render(const std::string& words, const std::string& before = "") {
    return shell(fmt::format("{} '{}' render {}", before, program(), words));
  }

  std::string text_of(const std::string& name) const { return std::string(as_text(read_file(folder / name))); }
  bool has(const std::string& name) const { return std::filesystem::exists(folder / name); }
  std::ptrdiff_t file_count() const {
    return std::distance(std::filesystem::recursive_directory_iterator(folder.path()), {});
  }
  float middle_of(const std::string& name) const {
    const Image image = read_image(folder / name);
    return image
        .values<float>()[(static_cast<std::size_t>(image.height() / 2) * image.width() + image.width() / 2) * 4];
  }
  testing::AssertionResult says(std::string_view part) const {
    return testing::AssertionResult(output.find(part) != std::string::npos) << "no \"" << part << "\" in: " << output;
  }

  const std::string cornell = "demo:cornell --renderer path --size 40x32 ";
  ScratchFolder folder;
  std::string output;
};

TEST_F(LongRender, KilledAtRandomMomentsAndResumedItEqualsAnUnbrokenOne) {
  const std::string job = cornell + "--spp 400 --frames 0-2 --turntable 9 --set checkpoint.seconds=0.01 ";
  ASSERT_EQ(render(job + "-o whole#.pfm"), 0) << output;
  Random random(1);
  int kills = 0;
  // The runs get longer, so that any machine gets to the end. Without --foreground, timeout would kill itself too,
  // and return while the render still holds its claim.
  while (render(job + "--resume -o broken#.pfm",
                fmt::format("timeout --foreground -s KILL {:.3f}", random.between(0.02f, 0.04f) * (kills + 1)))) {
    ASSERT_EQ(output.find("rushlight:"), std::string::npos) << output;
    ASSERT_LT(++kills, 300);
  }
  EXPECT_GT(kills, 0);
  for (const char* frame : {"0.pfm", "1.pfm", "2.pfm"}) {
    EXPECT_TRUE(text_of(std::string("whole") + frame) == text_of(std::string("broken") + frame)) << frame;
    EXPECT_FALSE(has(fmt::format("broken{}.checkpoint", frame)));
  }
}

TEST_F(LongRender, AnInterruptSavesWhatThereIs) {
  const std::string endless = cornell + "--spp 16000000 --set checkpoint.seconds=0.05 -o out.pfm";
  EXPECT_EQ(render(endless +
                   " & until [ -e out.pfm.checkpoint ] || ! kill -0 $!; do sleep 0.01; done; kill -INT $!; wait $!"),
            1);
  EXPECT_TRUE(says("add --resume"));
  EXPECT_TRUE(has("out.partial.pfm") && !has("out.pfm"));
  EXPECT_EQ(render(cornell + "--resume --seed 2 -o out.pfm"), 1);
  EXPECT_TRUE(says("out.pfm.checkpoint: the film does not match this render's seed"));
  EXPECT_EQ(render(cornell + "--spp 1 -o out.pfm"), 0);
  EXPECT_TRUE(says("out.pfm.checkpoint.old") && has("out.pfm.checkpoint.old"));
}

TEST_F(LongRender, AStillThatMetALimitCanBeTakenFurther) {
  ASSERT_EQ(render(cornell + "--set limit.noise=1 -o out.pfm --stats stats.json"), 0) << output;
  EXPECT_NE(text_of("stats.json").find("\"samples\": 16"), std::string::npos);
  ASSERT_TRUE(has("out.pfm.checkpoint"));
  ASSERT_EQ(render(cornell + "--spp 24 --resume -o out.pfm"), 0) << output;
  ASSERT_EQ(render(cornell + "--spp 24 -o whole.pfm"), 0) << output;
  EXPECT_TRUE(text_of("out.pfm") == text_of("whole.pfm"));
  EXPECT_FALSE(has("out.pfm.checkpoint"));
}

TEST_F(LongRender, FilmsMerge) {
  ASSERT_EQ(render(cornell + "--spp 5 --film a.film -o a.png"), 0) << output;
  ASSERT_EQ(render(cornell + "--spp 6 --first-sample 5 --film b.film -o b.png"), 0) << output;
  ASSERT_EQ(render(cornell + "--merge a.film --merge b.film -o merged.pfm"), 0) << output;
  ASSERT_EQ(render(cornell + "--spp 11 -o whole.pfm"), 0) << output;
  EXPECT_FLOAT_EQ(middle_of("merged.pfm"), middle_of("whole.pfm"));
}

TEST_F(LongRender, AFullDiskGivesAnErrorAndLeavesNoPartialFile) {
  // A limit on the size of files makes writes fail as they do on a full disk.
  for (const char* words : {"-o out.pfm", "-o out.pfm --set checkpoint.seconds=0.001"}) {
    EXPECT_EQ(render(cornell + words, "trap '' XFSZ; ulimit -f 2;"), 1);
    EXPECT_TRUE(says("cannot write"));
    EXPECT_EQ(file_count(), 3);
  }
}

TEST_F(LongRender, AVideoHasItsFramesItsColorAndItsName) {
  const std::string wall = "wall.json --renderer whitted --size 33x17 ", name = R"(-y "it's" 100%d: #1.mp4)";
  folder.write("name", name);
  ASSERT_EQ(render(wall + "--frames 3-7 --fps 24 \"--output=$(cat name)\""), 0) << output;
  EXPECT_EQ(file_count(), 5);
  std::filesystem::rename(folder / name, folder / "video.mp4");
  ASSERT_EQ(shell("ffprobe -v error -show_streams video.mp4"), 0) << output;
  for (const char* fact : {"nb_frames=5", "r_frame_rate=24/1", "width=34", "color_space=bt709", "color_primaries=bt709",
                           "color_transfer=iec61966-2-1", "color_range=tv"})
    EXPECT_TRUE(says(fact));
  ASSERT_EQ(shell("ffmpeg -v error -i video.mp4 -frames:v 1 -sws_flags accurate_rnd+full_chroma_int frame.png"), 0)
      << output;
  // The backdrop in sRGB.
  const Image frame = read_image(folder / "frame.png");
  int index = (8 * 34 + 8) * 4;
  for (const int expected : {203, 63, 124}) EXPECT_NEAR(frame.values<std::uint8_t>()[index++], expected, 3);

  EXPECT_EQ(render(wall + "--frames 0-1 -o none.mp4", "PATH=."), 1);
  EXPECT_TRUE(says("needs the ffmpeg program"));
  EXPECT_EQ(render(wall + "-o still.mp4"), 2);
}

TEST_F(LongRender, ATurntableCirclesItsTargetAndLoops) {
  const std::string turn = "ball.json --renderer whitted --size 9x9 --turntable 2 --fps 2 ";
  ASSERT_EQ(render(turn + "--eye 0,0,5 --target 0,0,0 --show normal -o n#.pfm"), 0) << output;
  EXPECT_FALSE(has("n4.pfm"));
  int frame = 0;
  for (const int x : {0, 1, 0, -1}) EXPECT_NEAR(middle_of(fmt::format("n{}.pfm", frame++)), x, 1e-5);
  ASSERT_EQ(render(turn + "--frames 0-4 -o p#.png"), 0) << output;
  EXPECT_TRUE(text_of("p0.png") == text_of("p4.png"));
}

TEST_F(LongRender, ATurntableKeepsOneExposure) {
  // The backdrop is the same in each frame; the wall gets ten times the light on one side.
  folder.write("sign.json", R"({"rushlight": 1, "settings": {"background": "3,3,3"},
    "objects": [{"shape": "box", "size": [2, 2, 0.01]}],
    "lights": [{"type": "directional", "direction": [0, 0, -1], "intensity": 90},
               {"type": "directional", "direction": [0, 0, 1], "intensity": 9}]})");
  ASSERT_EQ(render("sign.json --renderer whitted --size 16x16 --turntable 4 --fps 1 -o p#.png"), 0) << output;
  const auto corner = [&](const char* name) { return int{read_image(folder / name).values<std::uint8_t>()[0]}; };
  EXPECT_EQ(corner("p0.png"), corner("p2.png"));
  EXPECT_GT(corner("p0.png"), 30);
  EXPECT_LT(corner("p0.png"), 200);
}

TEST_F(LongRender, ACameraPathPassesThroughItsKeys) {
  const auto key = [](double time, double z) {
    return fmt::format(R"({{"time": {}, "eye": [0, 0, {}], "target": [0, 0, 0]}})", time, z);
  };
  folder.write("path.json", fmt::format(R"({{"keys": [{}, {}, {}, {}]}})", key(0, 2), key(1, 4), key(3, 8), key(4, 3)));
  const std::string words =
      "ball.json --renderer whitted --size 9x9 --camera-path path.json --fps 2 --show depth -o d#.pfm";
  ASSERT_EQ(render(words), 0) << output;
  for (const auto& [frame, depth] : {std::pair{0, 1}, {1, 2}, {2, 3}, {6, 7}, {8, 2}}) {
    EXPECT_NEAR(middle_of(fmt::format("d{}.pfm", frame)), depth, 1e-4);
  }
  EXPECT_FALSE(has("d9.pfm"));
  folder.write("path.json", fmt::format(R"({{"keys": [{}, {}]}})", key(1, 2), key(1, 4)));
  EXPECT_EQ(render(words), 1);
  EXPECT_TRUE(says("path.json: keys[1].time: must be later"));
}

}  // namespace
}  // namespace rushlight
