// Asks for the light at half its radius, with either 2D library.
#include <rushlight/c/flat.h>

int main(void) {
  rush_flat_scene scene;
  rush_flat_light_desc light = {.struct_size = sizeof light};
  float color[3];
  if (rush_flat_scene_create(&scene) || rush_flat_light_defaults(&light) || rush_flat_light_add(scene, &light, NULL) ||
      rush_flat_light_at(scene, light.radius / 2, 0, (rush_flat_sprite){0}, color)) {
    return 1;
  }
  return color[0] > 0.56f && color[0] < 0.565f ? 0 : 2;  // (1 - 0.5²)²
}
