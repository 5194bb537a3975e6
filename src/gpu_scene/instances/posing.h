// The work of posing one instance's vertices.
#ifndef RUSHLIGHT_GPU_SCENE_INSTANCES_POSING_H
#define RUSHLIGHT_GPU_SCENE_INSTANCES_POSING_H

#include "gpu_scene/records.h"

GPU_SCENE_BEGIN

SHARED_CONSTANT uint POSE_GROUP_SIZE = 64u;

struct PoseJob {
  MeshLayout rest;
  MeshLayout posed;
  RigLayout rig;  // With no influences if the pose has no joints.
  uint joints;    // In the frame's floats: twelve for each, by columns.
  uint morphs;    // There too: a target's number and its weight, for each that is not 0.
  uint morph_count;
  uint displacement;  // There too, as in code/records.h; or ABSENT.
};

SHARED_END
#endif
