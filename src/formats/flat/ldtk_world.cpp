// Where the levels of an LDtk project lie.
#include <algorithm>

#include "core/spelling.hpp"
#include "formats/flat/ldtk_parts.hpp"

namespace rushlight::flat {
namespace ldtk {
namespace {

std::vector<Json> worlds_of(const Json& project) {
  return project["worlds"].size() > 0 ? project["worlds"].items() : std::vector{project};
}

bool goes_by(const Json& json, const std::string& name) {
  return json["identifier"].string_or("") == name || json["iid"].string_or("") == name;
}

Json choose_world(const Json& project, const std::string& name) {
  const std::vector<Json> worlds = worlds_of(project);
  for (const Json& other : std::span(worlds).subspan(name.empty() ? 1 : worlds.size())) {
    warn(R"(world "{:.60}" is not drawn; to see it, give its name as the "level")", other["identifier"].string_or(""));
  }
  std::vector<std::string_view> names;
  for (const Json& world : worlds) {
    if (name.empty() || goes_by(world, name)) return world;
    if (world["identifier"]) names.emplace_back(world["identifier"].string());
    for (const Json& level : world["levels"].items()) {
      if (goes_by(level, name)) return world;
      names.emplace_back(level["identifier"].string());
    }
  }
  fail(ErrorCode::format, "has no level or world \"{}\"; {}", name, suggest(name, names));
}

std::vector<PlacedLevel> levels_of(const Json& world) {
  const std::string layout = world["worldLayout"].string_or("");
  std::vector<PlacedLevel> levels;
  vec2 next(0);
  for (const Json& level : world["levels"].items()) {
    const ivec2 size(whole(level["pxWid"], 1), whole(level["pxHei"], 1));
    const vec2 corner = layout.starts_with("Linear") ? next : vec2(whole(level["worldX"]), whole(level["worldY"]));
    next += layout == "LinearVertical" ? vec2(0, size.y) : vec2(size.x, 0);
    LevelInfo info;
    info.name = level["identifier"].string();
    info.id = level["iid"].string_or("");
    info.world = world["identifier"].string_or("");
    info.position = {corner.x, corner.y};
    info.size = {size.x, size.y};
    info.depth = level["worldDepth"] ? whole(level["worldDepth"]) : 0;
    levels.push_back({level, std::move(info), {corner, corner + vec2(size)}});
  }
  return levels;
}

void move_to_origin(PlacedLevel& level, bool was_asked) {
  if (!was_asked && level.box.min != vec2(0)) {
    warn(R"(level "{:.60}" is moved from {},{} to 0,0; set "level_in_place" to true to leave it, or to false to agree)",
         level.info.name, level.box.min.x, level.box.min.y);
  }
  level.box = {vec2(0), level.box.max - level.box.min};
  level.info.position = {};
}

/// A level of a greater depth lies over one of a lesser.
void stack_by_depth(std::vector<PlacedLevel>& levels) {
  constexpr std::size_t most_covers = 64;  // Each cell is tested against each.
  std::vector<std::pair<int, PlacedLevel*>> from_top;
  for (PlacedLevel& level : levels) from_top.emplace_back(-level.info.depth, &level);
  std::ranges::sort(from_top);
  for (const auto& [lowness, level] : from_top) {
    const Box inside = level->box.widened(-0.5f);
    for (auto above = from_top.begin(); above->first < lowness && level->covers.size() < most_covers; ++above) {
      const PlacedLevel& cover = *above->second;
      if (!cover.box.touches(inside)) continue;
      if (level->covers.empty()) {
        warn(R"(level "{:.60}" lies under "{:.60}"; to see all of it, give its name as the "level")", level->info.name,
             cover.info.name);
      }
      level->covers.push_back(cover.box);
      level->sunk = std::max(level->sunk, cover.sunk + 1);
    }
  }
}

}  // namespace

bool PlacedLevel::hides(vec2 point) const {
  return std::ranges::any_of(covers, [&](const Box& cover) { return cover.touches({point, point}); });
}

std::vector<PlacedLevel> lay_out(const Json& project, const MapChoices& choices) {
  const Json world = choose_world(project, choices.level);
  std::vector<PlacedLevel> levels = levels_of(world);
  if (levels.empty()) fail(ErrorCode::format, "has no levels");
  if (choices.level.empty() || goes_by(world, choices.level)) {
    stack_by_depth(levels);
    return levels;
  }
  PlacedLevel chosen =
      *std::ranges::find_if(levels, [&](const auto& level) { return goes_by(level.json, choices.level); });
  if (choices.level_in_place != true) move_to_origin(chosen, choices.level_in_place.has_value());
  return {chosen};
}

}  // namespace ldtk

std::vector<LevelInfo> list_ldtk_levels(const Json& project) {
  std::vector<LevelInfo> all;
  for (const Json& world : ldtk::worlds_of(project)) {
    for (ldtk::PlacedLevel& level : ldtk::levels_of(world)) all.push_back(std::move(level.info));
  }
  return all;
}

}  // namespace rushlight::flat
