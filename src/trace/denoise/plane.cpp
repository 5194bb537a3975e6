#include "trace/denoise/plane.hpp"

namespace rushlight::trace {

void Plane::blur(int first_step, int last_step) {
  const int width = size_.width, height = size_.height;
  Plane half(size_);
  for (int step = first_step; step <= last_step; step *= 2) {
    tbb::parallel_for(0, height, [&](int y) {
      const float *own = &(*this)[y * width], *above = &(*this)[std::max(y - step, 0) * width],
                  *below = &(*this)[std::min(y + step, height - 1) * width];
      float* out = &half[y * width];
#pragma omp simd
      for (int x = 0; x < width; ++x) out[x] = 0.5f * own[x] + 0.25f * (above[x] + below[x]);
    });
    tbb::parallel_for(0, height, [&, step](int y) {
      const float* in = &half[y * width];
      float* out = &(*this)[y * width];
      const int inner_end = width - step;
#pragma omp simd
      for (int x = step; x < inner_end; ++x) out[x] = 0.5f * in[x] + 0.25f * (in[x - step] + in[x + step]);
      for (int from_edge = 0; from_edge < std::min(step, width); ++from_edge) {
        for (const int x : {from_edge, width - 1 - from_edge})
          out[x] = 0.5f * in[x] + 0.25f * (in[std::max(x - step, 0)] + in[std::min(x + step, width - 1)]);
      }
    });
  }
}

}  // namespace rushlight::trace
