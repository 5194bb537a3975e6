// Renders MODEL to OUTPUT.
#include <stdio.h>

#include <rushlight/rushlight.h>

int main(int argc, char** argv) {
  rush_scene scene;
  rush_renderer renderer;
  rush_frame frame;
  rush_image image;
  rush_shot_desc shot = {sizeof shot};
  rush_shot_defaults(&shot);
  shot.size[0] = 64, shot.size[1] = 48;
  if (argc != 3 || rush_scene_load(argv[1], false, &scene) || rush_renderer_create(RUSH_RENDERER_REALTIME, &renderer) ||
      rush_render_still(renderer, scene, &shot, &frame) || rush_frame_image(frame, "picture", &image) ||
      rush_write_image(argv[2], &image)) {
    puts(rush_last_error());
    return 1;
  }
}
