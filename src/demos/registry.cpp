#include "core/error.hpp"
#include "core/spelling.hpp"
#include "demos/demos.hpp"

namespace rushlight {
namespace {

struct DemoRow {
  const char* name;
  Demo (*make)();
  const char* help;
};

constexpr DemoRow demo_table[] = {
    {"city", demos::night_city,
     "A flight over a city on a canal at dusk, with more than 100,000 lights and their shadows."},
    {"cornell", demos::cornell, "The Cornell box: two blocks between a red and a green wall, under a ceiling panel."},
    {"flashlight", demos::flashlight, "A walk by torchlight down a dusty hall with coloured drapes."},
    {"glass", demos::glass, "Glass, mirror and half-mirror spheres under area lights on a chequered floor."},
    {"room", demos::room, "A furnished room that the sun and the sky light through two windows."},
    {"street", demos::street, "An endless wet street at night: 1,024 lights, 32 cars, and blocks that stream in."},
    {"warehouse", demos::warehouse, "Rooms of equipment under 256 shadowed lamps, with 16 rolling oil drums."},
};

}  // namespace

std::vector<DemoInfo> list_demos() {
  std::vector<DemoInfo> list;
  for (const DemoRow& row : demo_table) list.push_back({row.name, row.help});
  return list;
}

Demo make_demo(std::string_view name) {
  std::vector<std::string_view> names;
  for (const DemoRow& row : demo_table) {
    if (name == row.name) return row.make();
    names.emplace_back(row.name);
  }
  fail(ErrorCode::invalid_argument, "there is no demo \"{}\"; {}", name, suggest(name, names));
}

}  // namespace rushlight
