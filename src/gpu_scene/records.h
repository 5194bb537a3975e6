// The scene as the GPU holds it. Objects, materials and lights keep the slots that they have in the scene.
#ifndef RUSHLIGHT_GPU_SCENE_RECORDS_H
#define RUSHLIGHT_GPU_SCENE_RECORDS_H

#include "gpu_scene/assets/texture_ref.h"
#include "gpu_scene/shared.h"
#include "optics/layer_masks.h"
#include "optics/material.h"

GPU_SCENE_BEGIN

// The most triangles, and the most vertices, in a meshlet. Each meshlet of each instance has an id, and a triangle's
// id is its meshlet's times this, plus its number in the meshlet.
SHARED_CONSTANT uint MESHLET_SIZE = 64u;

struct Meshlet {
  vec4 sphere;
  uint cone;          // Of its normals: four signed bytes, the axis and meshoptimizer's cutoff.
  uint first_vertex;  // In its mesh. Meshlets share no vertices.
  uint triangles;     // A place in the heap of words. A triangle is three bytes, each a vertex of the meshlet.
  uint counts;        // Triangles, plus vertices times 256.
};

// Attributes are places in the heap of words, or ABSENT.
struct MeshLayout {
  uint first_meshlet;
  uint meshlet_count;
  uint positions;  // Three floats.
  uint normals;    // pack_direction().
  uint tangents;   // pack_tangent().
  uint colors;     // Four times 16 bits.
  uvec2 uvs;       // For each set, two floats.
};

// What posing needs of a mesh.
struct RigLayout {
  uint vertex_count;
  uint influences;  // For each vertex.
  uint skin;        // A joint and a weight for each influence.
  uint morphs;      // For each target and vertex, the change of position, normal and tangent.
};

// Instance.flags. The first five say which passes draw it.
SHARED_CONSTANT uint OPAQUE = 1u;
SHARED_CONSTANT uint TRANSLUCENT = 2u;
SHARED_CONSTANT uint STATIC_CASTER = 4u;
SHARED_CONSTANT uint DYNAMIC_CASTER = 8u;
SHARED_CONSTANT uint TINT_CASTER = 16u;
SHARED_CONSTANT uint DOUBLE_SIDED = 32u;
SHARED_CONSTANT uint MASKED = 64u;
SHARED_CONSTANT uint EXTRA_LAYERS = 128u;  // See optics/bsdf.h.
SHARED_CONSTANT uint MIRRORED = 256u;
SHARED_CONSTANT uint STRETCHED = 512u;  // Its meshlets' cones do not hold.
SHARED_CONSTANT uint DEFORMED = 1024u;  // Nor do their spheres.
SHARED_CONSTANT uint UNLIT = 2048u;
SHARED_CONSTANT uint SPHERE = 4096u;   // The ray tracers take it for the exact shape, which `Instance.sphere` then is.
SHARED_CONSTANT uint BLENDED = 8192u;  // By its alpha. It is also TRANSLUCENT.
SHARED_CONSTANT uint POLISHED = 16384u;     // It may have a lobe that is smoother than ROUGHEST_POLISHED.
SHARED_CONSTANT uint RARE_LAYERS = 32768u;  // See optics/material.h. The next two are among them.
SHARED_CONSTANT uint BACKLIT = 65536u;      // It is OPAQUE, and has diffuse transmission.
SHARED_CONSTANT uint DISPERSIVE = 131072u;
SHARED_CONSTANT uint INSTANCE_FLAG_COUNT = 18u;
// The rest are not counted.
SHARED_CONSTANT uint TINTED = 1u << 23u;  // Its InstanceDetail has a tint other than white.
SHARED_CONSTANT uint LAYERS_SHIFT = 24u;  // The top byte is Object::layers.

SHARED uint layers_of(uint instance_flags) {
  return instance_flags >> LAYERS_SHIFT;
}

struct Instance {
  vec4 sphere;  // From its position, on the world's axes.
  FarPoint position;
  uint flags;
  uint mesh;
  mat3 linear;
  float scale;  // The most that `linear` stretches anything.
  uint material;
  uint first_id;  // Of its meshlets.
};
SHARED_SIZE(Instance, 96)

// The inverse transpose times the determinant: it turns normals, even where the matrix has no inverse.
SHARED mat3 cofactors(mat3 m) {
  return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}

// What few passes need of an instance.
struct InstanceDetail {
  uint label;
  vec3 tint;
  uint moved_in_frame;  // The rest holds only in that frame.
  mat3 previous_linear;
  vec3 previous_offset;     // From its position now.
  uint previous_positions;  // Or ABSENT, if its vertices have not moved in the mesh.
};

struct Map {
  vec3 u_row;  // Dotted with (u, v, 1).
  vec3 v_row;
  TextureRef image;
};

struct MaterialLayout {
  MaterialFactors factors;
  Map maps[MAP_COUNT];
};
SHARED_SIZE(MaterialLayout, 784)

SHARED_END
#endif
