// A prefix sum over a workgroup of up to 512 threads, for any subgroup size from 4 up.
#ifndef RUSHLIGHT_GPU_GROUP_SCAN_GLSL
#define RUSHLIGHT_GPU_GROUP_SCAN_GLSL

#include "gpu/pass.glsl"

struct Scan {
  uint before;  // The sum over the threads before this one.
  uint total;
};

shared uint subgroup_sums[128];

// Every thread of the group must call it.
Scan scan_group(uint value) {
  Scan scan = Scan(subgroupExclusiveAdd(value), 0u);
  uint sum = subgroupAdd(value);
  barrier();
  if (subgroupElect()) subgroup_sums[gl_SubgroupID] = sum;
  barrier();
  for (uint other = 0u; other < gl_NumSubgroups; ++other) {
    scan.before += other < gl_SubgroupID ? subgroup_sums[other] : 0u;
    scan.total += subgroup_sums[other];
  }
  return scan;
}

#endif
