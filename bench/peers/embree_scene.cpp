#include "peers/embree_scene.hpp"

#include <algorithm>

namespace rushlight::peers {
namespace {

RTCRay to_embree(const bvh::Ray& ray) {
  const vec3 origin = ray.origin, way = ray.direction;
  return {origin.x, origin.y, origin.z, ray.t_min, way.x, way.y, way.z, 0, ray.t_max, ~0u, 0, 0};
}

}  // namespace

EmbreeScene::EmbreeScene(const SceneData& scene) : device_(rtcNewDevice(nullptr)) {
  scene.objects.for_each([&](ObjectId id, const ObjectRecord& record) {
    if (!record.is_drawn()) return;
    const Mesh& mesh = scene.meshes[record.object.mesh].mesh;
    RTCGeometry geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
    auto* vertices = static_cast<vec3*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                                                sizeof(vec3), mesh.positions.size()));
    for (const Vec3 position : mesh.positions) *vertices++ = record.mesh_to_world() * dvec3(to_glm(position));
    void* indices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(uvec3),
                                            mesh.indices.size() / 3);
    std::ranges::copy(mesh.indices, static_cast<std::uint32_t*>(indices));
    rtcCommitGeometry(geometry);
    geometries_.emplace_back(id.index, geometry);
  });
  build();
}

EmbreeScene::~EmbreeScene() {
  rtcReleaseScene(scene_);
  for (const auto& [number, geometry] : geometries_) rtcReleaseGeometry(geometry);
  rtcReleaseDevice(device_);
}

void EmbreeScene::build() {
  if (scene_) rtcReleaseScene(scene_);
  scene_ = rtcNewScene(device_);
  rtcSetSceneFlags(scene_, RTC_SCENE_FLAG_ROBUST);
  for (const auto& [number, geometry] : geometries_) rtcAttachGeometryByID(scene_, geometry, number);
  rtcCommitScene(scene_);
}

bvh::Hit EmbreeScene::nearest_hit(const bvh::Ray& ray) const {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  RTCRayHit query;
  query.ray = to_embree(ray);
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  rtcIntersect1(scene_, &context, &query);
  if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return {ray.t_max};
  return {query.ray.tfar, {query.hit.geomID, query.hit.primID}, {query.hit.u, query.hit.v}};
}

bool EmbreeScene::is_blocked(const bvh::Ray& ray) const {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  RTCRay query = to_embree(ray);
  rtcOccluded1(scene_, &context, &query);
  return query.tfar < 0;
}

void EmbreeScene::nearest_hits(const bvh::Packet& packet, bvh::PacketHits& hits) const {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  alignas(64) int valid[16];
  std::ranges::fill(valid, -1);
  const vec3 origin = packet.origin;
  for (const int corner : {0, 4, 32, 36}) {
    RTCRayHit16 query;
    for (int lane = 0; lane < 16; ++lane) {
      query.ray.org_x[lane] = origin.x;
      query.ray.org_y[lane] = origin.y;
      query.ray.org_z[lane] = origin.z;
      query.ray.tnear[lane] = packet.t_min;
      query.ray.tfar[lane] = bvh::infinity;
      query.ray.time[lane] = 0;
      query.ray.mask[lane] = query.hit.geomID[lane] = ~0u;
    }
    for (int row = 0; row < 4; ++row) {
      std::copy_n(&packet.directions[0][corner + 8 * row], 4, &query.ray.dir_x[4 * row]);
      std::copy_n(&packet.directions[1][corner + 8 * row], 4, &query.ray.dir_y[4 * row]);
      std::copy_n(&packet.directions[2][corner + 8 * row], 4, &query.ray.dir_z[4 * row]);
    }
    rtcIntersect16(valid, scene_, &context, &query);
    for (int row = 0; row < 4; ++row) {
      std::copy_n(&query.ray.tfar[4 * row], 4, &hits.t[corner + 8 * row]);
      std::copy_n(&query.hit.geomID[4 * row], 4, &hits.objects[corner + 8 * row]);
    }
  }
}

}  // namespace rushlight::peers
