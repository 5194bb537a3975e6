// The light tree, beside a plain sum over every light.
#include "gpu_scene/light_picker.hpp"
#include "gpu_scene/shared_graph.hpp"
#include "realtime/rig.hpp"
#include "scene/deform.hpp"

namespace rushlight::gpu_scene {
namespace {

using Polygon = std::vector<dvec3>;

/// The lux from a polygon of 1 cd/m², whose corners count from the receiver: Lambert's formula, or its solid angle.
double polygon_lux(const Polygon& corners, dvec3 normal) {
  Polygon above;
  for (std::size_t index = 0; index < corners.size(); ++index) {
    const dvec3 from = corners[index], to = corners[(index + 1) % corners.size()];
    const double start = dot(from, normal), end = dot(to, normal);
    if (start >= 0) above.push_back(normalize(from));
    if (start * end < 0) above.push_back(normalize(mix(from, to, start / (start - end))));
  }
  double sum = 0;
  for (std::size_t index = 0; index < above.size(); ++index) {
    const dvec3 a = above[0], b = above[index], c = above[(index + 1) % above.size()];
    sum += normal == dvec3(0) ? 2 * std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a))
                              : std::atan2(length(cross(b, c)), dot(b, c)) * dot(unit_or_zero(cross(b, c)), normal) / 2;
  }
  return std::abs(sum);
}

double lamp_lux(const WorldLight& light, dvec3 point, dvec3 normal) {
  const dvec3 way = light.position - point, direction = light.direction;
  const double distance = length(way), ahead = -dot(way, direction) / distance;
  const double strength = light.strength.r * std::max(1 - std::pow(distance / light.range, 4), 0.0);
  if (light.kind == LightKind::rectangle) {
    const dvec3 up = light.up * light.size.y / 2.0f, side = cross(light.direction, light.up) * light.size.x / 2.0f;
    const Polygon corners{way - side - up, way + side - up, way + side + up, way - side + up};
    return ahead > 0 ? strength * polygon_lux(corners, normal) : 0;
  }
  double share = light.kind == LightKind::sphere ? pi * light.radius * light.radius : 1;
  if (light.kind == LightKind::spot) {
    const double outer = std::cos(light.outer_angle);
    share = std::pow(std::clamp((ahead - outer) / (std::cos(light.inner_angle) - outer), 0.0, 1.0), 2);
  }
  return strength * share * (normal == dvec3(0) ? 1 : std::max(dot(way, normal) / distance, 0.0)) / dot(way, way);
}

struct GlowingTriangle {
  Polygon corners;  ///< Anticlockwise from the front.
  double red;
  bool is_double_sided;
};

std::vector<GlowingTriangle> glowing_triangles(const Scene& scene) {
  const SceneData& data = SceneData::of(scene);
  std::vector<GlowingTriangle> triangles;
  data.objects.for_each([&](ObjectId, const ObjectRecord& record) {
    const Material& material = data.material_or_default(record.object.material);
    if (!record.is_drawn() || !is_emissive(material) || record.object.cast_shadows == CastShadows::disabled) return;
    const Mesh& mesh = data.meshes[record.object.mesh].mesh;
    const std::vector<Vec3> positions = record.pose ? deform(mesh, *record.pose).positions : mesh.positions;
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
      Polygon corners;
      for (const std::uint32_t vertex : std::span(mesh.indices).subspan(first, 3))
        corners.push_back(record.mesh_to_world() * dvec3(to_glm(positions[vertex])));
      if (determinant(record.mesh_to_world().linear) < 0) std::swap(corners[1], corners[2]);
      triangles.push_back({corners, material.emission.r, material.double_sided});
    }
  });
  return triangles;
}

double plain_lux(const Scene& scene, const std::vector<GlowingTriangle>& triangles, dvec3 point, dvec3 normal) {
  double sum = 0;
  SceneData::of(scene).lights.for_each([&](LightId, const LightRecord& record) {
    if (record.world.kind != LightKind::directional) sum += lamp_lux(record.world, point, normal);
  });
  for (const auto& [corners, red, is_double_sided] : triangles) {
    const Polygon seen{corners[0] - point, corners[1] - point, corners[2] - point};
    if (is_double_sided || dot(seen[0], cross(seen[1], seen[2])) < 0) sum += red * polygon_lux(seen, normal);
  }
  return sum;
}

std::vector<Receiver> random_receivers(Random& random, int count, float reach) {
  std::vector<Receiver> receivers(count);
  for (Receiver& receiver : receivers) {
    receiver.position = to_glm(random_point(random, reach));
    receiver.normal = random.chance(0.2f) ? vec3(0) : normalize(to_glm(random_direction(random)));
  }
  return receivers;
}

/// Means over the receivers that have light. The deviation is over the true lux.
LuxEstimate expect_the_plain_sum(LightPicker& picker, const Scene& scene, const std::vector<Receiver>& receivers) {
  constexpr std::uint32_t samples = 4096;
  const std::vector<LuxEstimate> estimates = picker.estimate(scene, receivers, samples);
  const std::vector<GlowingTriangle> triangles = glowing_triangles(scene);
  LuxEstimate sum;
  double lit = 0;
  for (std::size_t index = 0; index < receivers.size(); ++index) {
    const auto& [mean, deviation, dark_share] = estimates[index];
    const double lux =
        plain_lux(scene, triangles, picker.camera + dvec3(receivers[index].position), receivers[index].normal);
    EXPECT_NEAR(mean, lux, 4 * deviation / std::sqrt(samples) + 2e-3 * lux + 1e-9) << "receiver " << index;
    if (lux <= 1e-9) continue;
    sum = {sum.mean + mean / lux, sum.deviation + deviation / lux, sum.dark_share + dark_share};
    ++lit;
  }
  return {sum.mean / lit, sum.deviation / lit, sum.dark_share / lit};
}

/// Each node holds its children, and each light that shines is one leaf.
void expect_sound(const TreeByPath& tree, const Scene& scene, dvec3 camera) {
  const SceneData& data = SceneData::of(scene);
  std::set<std::uint32_t> lamps, triangles;
  for (const auto& [path, node] : tree) {
    ASSERT_LE(std::bit_width(path), LIGHT_TREE_DEPTH + 1);
    if (node.intensity == vec3(0)) continue;
    if (node.kind == LIGHT_TRIANGLE) {
      ASSERT_TRUE(triangles.insert(node.link).second);
    } else if (node.is_leaf()) {
      ASSERT_TRUE(lamps.insert(node.link).second);
      const WorldLight& light = data.lights.at(node.link)->world;
      ASSERT_LT(distance(dvec3(node.low + node.high) / 2.0, light.position - camera), 1e-3);
      ASSERT_GE(node.range * 1.00001f, std::min(light.range, BOUNDLESS));
    } else {
      const vec3 sum = tree.at(2 * path).intensity + tree.at(2 * path + 1).intensity;
      ASSERT_LE(distance(node.intensity, sum), 1e-5f * length(sum));
    }
    if (path == 1) continue;
    const TreeEntry& parent = tree.at(path / 2);
    ASSERT_TRUE(min(parent.low, node.low) == parent.low && max(parent.high, node.high) == parent.high);
    ASSERT_GE(parent.range, node.range);
    if (parent.cos_reach == -1) continue;
    const double apart = std::atan2(length(cross(parent.axis, node.axis)), dot(parent.axis, node.axis));
    ASSERT_LE(apart + std::acos(node.cos_reach), std::acos(parent.cos_reach) + 1e-3);
  }
  std::size_t shining = 0;
  data.lights.for_each([&](LightId, const LightRecord& record) {
    shining += record.world.kind != LightKind::directional && record.world.strength != vec3(0);
  });
  EXPECT_EQ(lamps.size(), shining);
  EXPECT_EQ(triangles.size(), glowing_triangles(scene).size());
}

/// Lamps and glowing shapes of every kind, round a centre.
class Fairground : public Stage {
 public:
  explicit Fairground(dvec3 center = {}) : center_(center) {}

  Point any_point(Random& random) const { return to_point(center_ + to_glm(random_point(random, 10))); }

  Light any_light(Random& random) const {
    const Point position = any_point(random);
    const Vec3 direction = random_direction(random);
    const float range = random.chance(0.3f) ? unlimited_range : random.between(2, 9);
    const float strength = random.chance(0.05f) ? 0 : std::exp2(random.between(0, 6));
    const float outer = random.between(0.1f, 1.5f);
    switch (random.below(9) / 2) {
      case 0: return PointLight{.position = position, .intensity = strength, .range = range};
      case 1: return SpotLight{position, direction, strength, {1, 0.5f, 0.2f}, range, outer / 2, outer};
      case 2: return SphereLight{.position = position, .radius = 0.02f, .luminance = 500 * strength, .range = range};
      case 3: return RectangleLight{position, direction, {0, 1, 0}, {2, 0.5f}, strength, {1, 1, 1}, range};
      default: return DirectionalLight{};
    }
  }

  Object any_object(Random& random) const {
    const Vec3 scale{random.chance(0.3f) ? -1.0f : 1.0f, random.chance(0.3f) ? 2.5f : 1, 1};
    constexpr std::array modes{CastShadows::static_caster, CastShadows::static_caster, CastShadows::dynamic_caster,
                               CastShadows::disabled};
    return {.mesh = meshes[random.below(meshes.size())],
            .material = materials[random.below(materials.size())],
            .transform = {any_point(random), random_rotation(random), scale},
            .cast_shadows = modes[random.below(modes.size())]};
  }

  void fill(Random& random, int light_count, int object_count) {
    for (int index = 0; index < light_count; ++index) lights.push_back(add(any_light(random)));
    for (int index = 0; index < object_count; ++index) objects.push_back(add(any_object(random)));
  }

  void edit(Random& random) {
    const std::size_t light = random.below(lights.size()), object = random.below(objects.size());
    switch (random.below(9)) {
      case 0: return fill(random, static_cast<int>(random.below(20)), static_cast<int>(random.below(3)));
      case 1: return set(lights[light], any_light(random));
      case 2: return set(objects[object], any_object(random));
      case 3: return set_transform(objects[object], any_object(random).transform);
      case 4: return set(materials[0], glowing({random.chance(0.4f) ? 0 : random.between(1, 9), 0, 0}));
      case 5: return set(meshes[0], Torus{.segments = 6 + static_cast<int>(random.below(8))});
      case 6: return drop(objects, object, 1);
      default: return drop(lights, light, random.below(12));
    }
  }

  std::vector<LightId> lights;
  std::vector<ObjectId> objects;
  std::array<MeshId, 4> meshes{add(Torus{.segments = 10}), add(Box{}), add(Quad{{2, 2}}),
                               add(Mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}})};
  std::array<MaterialId, 5> materials{add(glowing({3, 2, 1})), add(glowing({20, 0, 5})), add(matte(0.5f)),
                                      add(Material{.emission = {2, 2, 2}, .double_sided = true}),
                                      add(Material{.emission = {50, 50, 50}, .unlit = true})};

 private:
  /// It leaves at least one.
  template <class Id>
  void drop(std::vector<Id>& ids, std::size_t first, std::size_t count) {
    for (; count > 0 && first + 1 < ids.size(); --count) {
      remove(ids[first]);
      ids.erase(ids.begin() + static_cast<std::ptrdiff_t>(first));
    }
  }

  dvec3 center_;
};

std::vector<LightId> add_lamp_grid(Scene& scene, int side, Point corner = {}) {
  std::vector<LightId> lamps;
  for (int index = 0; index < side * side; ++index) {
    const int row = index / side;
    lamps.push_back(scene.add(PointLight{.position = {corner.x + index % side, 0.5, corner.z + row}, .range = 2}));
  }
  return lamps;
}

void shift(Scene& scene, LightId id, dvec3 way) {
  PointLight lamp = std::get<PointLight>(scene.get(id));
  lamp.position = to_point(to_glm(lamp.position) + way);
  scene.set(id, lamp);
}

/// How many of the leaves of `before` are still at their paths.
std::size_t leaves_in_place(const TreeByPath& before, const TreeByPath& after) {
  return std::ranges::count_if(before, [&](const auto& entry) {
    const auto now = after.find(entry.first);
    return entry.second.is_leaf() && now != after.end() && now->second.is_leaf() &&
           now->second.link == entry.second.link;
  });
}

const TreeEntry& leaf_of(const TreeByPath& tree, LightId lamp) {
  const auto is_it = [&](const auto& entry) { return entry.second.is_leaf() && entry.second.link == lamp.index; };
  return tree.at(std::ranges::find_if(tree, is_it)->first);
}

TEST(LightTree, AnEmptyTreeHasADarkRoot) {
  Stage stage;
  LightPicker picker;
  EXPECT_EQ(picker.read(stage).at(1).intensity, vec3(0));
  const LightId lamp = stage.add(PointLight{.intensity = 7});
  EXPECT_EQ(picker.read(stage).at(1).intensity, vec3(7));
  stage.remove(lamp);
  EXPECT_EQ(picker.read(stage).at(1).intensity, vec3(0));
  EXPECT_EQ(picker.tree.leaves, 0u);
  EXPECT_EQ(picker.estimate(stage, {{}}, 8)[0].mean, 0);
}

TEST(LightTree, TheWalkGivesThePlainSumOverAllLights) {
  for (const auto& [lights, objects] : {std::pair{6, 0}, {0, 5}, {400, 0}, {0, 60}, {300, 40}}) {
    SCOPED_TRACE(testing::Message() << lights << " lights, " << objects << " objects");
    Random random(lights + objects);
    LightPicker picker;
    picker.camera = {3e6, 0, -1e6};
    Fairground scene(picker.camera);
    scene.fill(random, lights, objects);
    const LuxEstimate found = expect_the_plain_sum(picker, scene, random_receivers(random, 40, 12));
    EXPECT_NEAR(found.mean, 1, 0.005);
    EXPECT_LT(found.deviation, 3);
  }
}

TEST(LightTree, ALargeTriangleGivesNoSpikesBesideIt) {
  Stage stage;
  stage.place(Quad{{4, 4}}, glowing({1, 1, 1}));
  LightPicker picker;
  const std::vector<Receiver> receivers{{{1, 0.01f, 0.3f}, {0, -1, 0}}, {{2, 0.05f, 1}, {-1, 0, 0}}};
  EXPECT_LT(expect_the_plain_sum(picker, stage, receivers).deviation, 2);
}

TEST(LightTree, MapsAlphaAndTheScaleDimATriangle) {
  // White on the side of -X, and black on the other.
  Image halves({2, 1}, 4, PixelType::uint8);
  std::ranges::copy(std::array<std::uint8_t, 8>{255, 255, 255, 255, 0, 0, 0, 0}, halves.values<std::uint8_t>().begin());
  Stage stage;
  stage.settings().set("emission.scale", "3");
  const TextureId texture = stage.add(Texture{.image = halves, .filter = Filter::nearest});
  Material mapped = glowing({1, 1, 1}), masked = mapped, blended = mapped;
  mapped.emission_map.texture = masked.base_color_map.texture = blended.base_color_map.texture = texture;
  masked.alpha_mode = AlphaMode::mask;
  blended.alpha_mode = AlphaMode::blend;
  blended.alpha = 0.25f;
  LightPicker picker;
  for (const auto& [material, share] : {std::pair{mapped, 1.0}, {masked, 1.0}, {blended, 0.25}}) {
    for (const float side : {1.0f, -1.0f}) {
      const ObjectId quad = stage.place(Quad{{2, 2}}, material, {.scale = {side, 1, 1}});
      const dvec3 point(0.6, 0.7, 0.2);
      const Polygon half{dvec3(0, 0, -1) - point, dvec3(0, 0, 1) - point, dvec3(-side, 0, 1) - point,
                         dvec3(-side, 0, -1) - point};
      const double lux = 3 * share * polygon_lux(half, {0, -1, 0});
      EXPECT_NEAR(picker.estimate(stage, {{point, {0, -1, 0}}}, 8192)[0].mean, lux, 0.02 * lux) << side;
      stage.remove(quad);
    }
  }
}

TEST(LightTree, ItFollowsAMorphedMesh) {
  Mesh ring = tessellate(Torus{.segments = 12});
  ring.morph_targets.resize(1);
  for (const Vec3 at : ring.positions) ring.morph_targets[0].positions.push_back({2, 4 * at.x * at.z, at.z});
  Stage stage;
  const ObjectId id = stage.add(Object{.mesh = stage.add(ring), .material = stage.add(glowing({1, 1, 1}))});
  Random random(2);
  LightPicker picker;
  for (const float weight : {0.0f, 1.0f, -0.4f}) {
    stage.set_morph_weights(id, {weight});
    expect_the_plain_sum(picker, stage, random_receivers(random, 6, 3));
  }
}

TEST(LightTree, ItStaysSoundThroughEdits) {
  Random random(7);
  Fairground scene;
  scene.fill(random, 3, 1);
  LightPicker picker;
  for (int frame = 0; frame < 150 && !HasFailure(); ++frame) {
    SCOPED_TRACE(frame);
    for (std::uint32_t edits = random.below(6); edits > 0; --edits) scene.edit(random);
    if (frame == 60) scene.fill(random, 500, 20);
    picker.camera = to_glm(random_point(random, 20));
    picker.is_still = random.chance(0.03f);
    expect_sound(picker.read(scene), scene, picker.camera);
  }
  picker.camera = {};
  EXPECT_NEAR(expect_the_plain_sum(picker, scene, random_receivers(random, 20, 12)).mean, 1, 0.01);
}

TEST(LightTree, AStillsTreeDoesNotDependOnEarlierFrames) {
  Random random(11);
  Fairground scene;
  scene.fill(random, 100, 12);
  LightPicker used, fresh;
  for (int frame = 0; frame < 40; ++frame) {
    scene.edit(random);
    used.is_still = frame % 16 == 0;
    used.read(scene);
  }
  used.is_still = fresh.is_still = true;
  const auto content = [](const TreeByPath::value_type& entry) {
    const TreeEntry& node = entry.second;
    return std::tuple(entry.first, node.low, node.high, node.intensity, node.axis, node.is_leaf() ? node.link : 0,
                      node.is_new, node.has_changed);
  };
  EXPECT_TRUE(std::ranges::equal(used.read(scene), fresh.read(scene), {}, content, content));
}

TEST(LightTree, LampsAtEveryScaleKeepItWithinItsDepth) {
  Stage stage;
  LightPicker picker;
  for (int index = 0; index < 120 && !HasFailure(); ++index) {
    for (int twin = 0; twin < 3; ++twin) stage.add(PointLight{.position = {std::exp2(-0.5 * index), 0, 0}});
    expect_sound(picker.read(stage), stage, {});
  }
  picker.is_still = true;
  expect_sound(picker.read(stage), stage, {});
}

TEST(LightTree, ObjectsPastItsLimitWaitForRoom) {
  Stage stage;
  const Object ring{.mesh = stage.add(Torus{.segments = 200}), .material = stage.add(glowing({1, 1, 1}))};
  const std::size_t each = stage.get(ring.mesh).indices.size() / 3, fitting = TreeObjects::most_triangles / each;
  std::vector<ObjectId> rings(fitting + 2);
  for (ObjectId& id : rings) id = stage.add(ring);
  stage.add(Object{.mesh = stage.add(Quad{}), .material = ring.material});
  WorldCopy world;
  WorldCursor cursor;
  LightTreeShape shape;
  TreeObjects objects;
  const auto triangles_in_tree = [&] {
    world.update(shared_graph(), SceneData::of(stage), cursor, false);
    shared_graph().submit();
    objects.note_changes(SceneData::of(stage), world);
    objects.update(SceneData::of(stage), world, shape);
    shape.commit(1);
    return objects.count();
  };
  EXPECT_EQ(triangles_in_tree(), fitting * each + 2);
  for (const int index : {0, 1, 2}) stage.remove(rings[index]);
  EXPECT_EQ(triangles_in_tree(), (fitting - 1) * each + 2);
}

TEST(LightTree, ALampWithAProfileOrFarAwayKeepsItsLight) {
  Stage stage;
  // As bright as the others down to 60 degrees from below, and dark from 61.
  const ProfileId profile = stage.add(LightProfile{.polar_angles = {0, pi / 3, 1.065f, pi}, .candela = {1, 1, 0, 0}});
  stage.add(PointLight{.position = {0, 2, 0}, .profile = profile});
  stage.add(PointLight{.position = {3, 4, 0}});
  stage.add(PointLight{.position = {0, 1e7, 0}, .intensity = 1e14f});
  LightPicker picker;
  const std::vector<LuxEstimate> found = picker.estimate(stage, {{{0, 0, 0}, {0, 1, 0}}, {{0, 4, 0}}}, 4096);
  EXPECT_NEAR(found[0].mean, 100.0 / 4 + 0.8 * 100 / 25 + 1, 0.3);
  EXPECT_NEAR(found[1].mean, 100.0 / 9 + 1, 0.12);
}

TEST(LightTree, SmallEditsLeaveMostLeavesInPlaceAndMarkTheRest) {
  Stage stage;
  std::vector<LightId> lamps = add_lamp_grid(stage, 40);
  LightPicker picker;
  TreeByPath before = picker.read(stage);
  Random random(3);
  for (int frame = 0; frame < 20; ++frame) {
    stage.remove(lamps[50 * frame]);
    stage.add(PointLight{.position = {random.between(0, 40), 0.5, random.between(0, 40)}, .range = 2});
    const TreeByPath after = picker.read(stage);
    const std::size_t kept = leaves_in_place(before, after);
    EXPECT_GT(kept, 1560u);
    for (const auto& [path, node] : after) {
      const bool was_here = before.contains(path) && before[path].is_leaf() && before[path].link == node.link;
      EXPECT_TRUE(!node.is_leaf() || was_here || node.is_new);
    }
    EXPECT_LT(std::ranges::count_if(after, [](const auto& entry) { return entry.second.is_new; }), 100);
    before = after;
  }
}

TEST(LightTree, EachViewHearsOfChangesSinceItsOwnLastFrame) {
  Stage stage;
  const std::vector<LightId> lamps = add_lamp_grid(stage, 3);
  LightPicker picker;
  const auto flags_in_view = [&](std::uint32_t view) {
    picker.view = view;
    picker.camera.x += 1;
    const TreeByPath tree = picker.read(stage);
    std::string flags;
    for (const int lamp : {0, 1, 2}) {
      const TreeEntry& leaf = leaf_of(tree, lamps[lamp]);
      flags += leaf.is_new ? 'n' : leaf.has_changed ? 'c' : '-';
    }
    return flags;
  };
  EXPECT_EQ(flags_in_view(0), "nnn");
  EXPECT_EQ(flags_in_view(1), "nnn");
  shift(stage, lamps[1], {0.01, 0, 0});
  shift(stage, lamps[2], {0, 0.8, 0});
  EXPECT_EQ(flags_in_view(0), "-cn");
  EXPECT_EQ(flags_in_view(0), "---");
  EXPECT_EQ(flags_in_view(1), "-cn");
  EXPECT_EQ(flags_in_view(1), "---");
}

TEST(LightTree, ASwarmThatJittersKeepsItsShapeAndANewLampShinesAtOnce) {
  Stage stage;
  const std::vector<LightId> lamps = add_lamp_grid(stage, 128);
  stage.remove(stage.add(PointLight{}));
  LightPicker picker;
  const TreeByPath before = picker.read(stage);
  for (const LightId lamp : lamps) shift(stage, lamp, {0.3, 0, 0});
  EXPECT_EQ(leaves_in_place(before, picker.read(stage)), lamps.size());
  for (const LightId lamp : lamps) shift(stage, lamp, {0, 0, 0.3});
  stage.remove(lamps[9000]);
  for (const double x : {5.0, 50.0, 95.0}) stage.add(PointLight{.position = {x, 1, x}});
  expect_sound(picker.read(stage), stage, {});
}

TEST(LightTree, TravellingAndStreamedLampsLeaveItAsGoodAsNew) {
  Stage stage;
  std::vector<std::vector<LightId>> blocks;
  for (int block = 0; block < 6; ++block) blocks.push_back(add_lamp_grid(stage, 10, {10.0 * block, 0, 0}));
  const std::vector<LightId> cars = add_lamp_grid(stage, 8, {0.5, 0, 0.5});
  LightPicker picker;
  for (int frame = 0; frame < 100; ++frame) {
    for (const LightId car : cars) shift(stage, car, {1 + 0.1 * (car.index % 6), 0, 0});
    if (frame % 10 == 0) {
      for (const LightId lamp : blocks[frame / 10]) stage.remove(lamp);
      blocks.push_back(add_lamp_grid(stage, 10, {60.0 + frame, 0, 0}));
    }
    picker.read(stage);
  }
  Random random(5);
  std::vector<Receiver> floor(40);
  for (Receiver& receiver : floor) receiver = {{random.between(100, 160), 0, random.between(0, 9)}, {0, 1, 0}};
  const LuxEstimate edited = expect_the_plain_sum(picker, stage, floor);
  picker.is_still = true;
  const LuxEstimate built = expect_the_plain_sum(picker, stage, floor);
  EXPECT_LT(built.deviation, 1);
  EXPECT_LT(built.dark_share, 0.1);
  EXPECT_LT(edited.deviation, 1.5 * built.deviation);
}

}  // namespace
}  // namespace rushlight::gpu_scene
