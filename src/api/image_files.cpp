// The C API's functions that write images.
#include "api/boundary.hpp"

using namespace rushlight;
using namespace rushlight::c;

rush_result rush_write_depth_png(const char* path, const rush_image* metres, double scale) {
  return guard([&] { write_depth_png(to_path(path), to_image("metres", *required("metres", metres)), scale); });
}

rush_result rush_write_image(const char* path, const rush_image* image) {
  return guard([&] { write_image(to_path(path), to_image("image", *required("image", image))); });
}
