#include "core/settings.hpp"

#include "support/errors.hpp"

namespace rushlight {
namespace {

TEST(Settings, EverySettingTakesItsOwnDefault) {
  for (const SettingInfo& info : list_settings()) EXPECT_NO_THROW(Settings().set(info.key, info.default_value));
}

TEST(Settings, ValuesReachTheRenderers) {
  Settings settings;
  settings.set("tonemap", "aces");
  settings.set("exposure", 12.5);
  settings.set("environment.color", " 1, 0.5 ,2e3");
  const SettingValues values = values_of(settings);
  EXPECT_EQ(values.tonemap, Tonemap::aces);
  EXPECT_EQ(values.exposure_ev100, 12.5f);
  EXPECT_EQ(values.environment_color, (Color{1, 0.5f, 2000}));
}

TEST(Settings, MistakesAreNamed) {
  Settings settings;
  EXPECT_TRUE(fails_with("did you mean \"tonemap\"", [&] { settings.set("tonemp", "agx"); }));
  EXPECT_TRUE(fails_with("neutral, agx, aces or none", [&] { settings.set("tonemap", "filmic"); }));
  EXPECT_TRUE(fails_with("with a point", [&] { settings.set("lights.scale", "0,5"); }));
  EXPECT_TRUE(fails_with("lights.scale", [&] { settings.set("lights.scale", "nan"); }));
  EXPECT_EQ(settings, Settings());
}

TEST(Settings, AnEffectThatIsMissingTakesOnlyItsOffValue) {
  Settings settings;
  EXPECT_NO_THROW(settings.set("fog.density", "0.0"));
}

}  // namespace
}  // namespace rushlight
