// Cross the yard with the arrow keys, and keep to the shadows: the guard's lantern sends you back to the start.
// Given a number, it plays that many frames by itself and saves the last.
#include <stdio.h>
#include <stdlib.h>

#include <SDL.h>
#include <rushlight/rushlight.h>

enum { CELL = 16, COLUMNS = 20, ROWS = 11, ZOOM = 3 };

static void check(rush_result result) {
  if (result == RUSH_OK) return;
  fprintf(stderr, "hide: %s\n", rush_last_error());
  exit(1);
}

/// A square of one colour, with a darker edge.
static rush_flat_tile add_square(rush_flat_scene scene, int side, uint8_t red, uint8_t green, uint8_t blue) {
  uint8_t texels[CELL * CELL * 4];
  for (int i = 0; i < side * side; ++i) {
    const int shade = i % side == 0 || i < side ? 3 : 4;
    SDL_memcpy(&texels[4 * i], (uint8_t[]){red * shade / 4, green * shade / 4, blue * shade / 4, 255}, 4);
  }
  const rush_flat_sheet_desc art = {sizeof art, {texels, {side, side}, 4, RUSH_UINT8}};
  rush_flat_sheet sheet;
  rush_flat_tile tile;
  check(rush_flat_sheet_add(scene, &art, &sheet));
  check(rush_flat_tile_add(scene, sheet, NULL, &tile));
  return tile;
}

static void build_yard(rush_flat_scene scene) {
  rush_flat_layer_desc layer = {sizeof layer};
  rush_flat_layer ground, crates;
  check(rush_flat_layer_defaults(&layer));
  check(rush_flat_layer_add(scene, &layer, &ground));
  layer.casts = RUSH_CASTS_BOX;
  check(rush_flat_layer_add(scene, &layer, &crates));
  const rush_flat_tile stone = add_square(scene, CELL, 150, 150, 160), crate = add_square(scene, CELL, 190, 130, 70);
  for (int column = 0; column < COLUMNS; ++column) {
    for (int row = 0; row < ROWS; ++row) check(rush_flat_cell_set(scene, ground, column, row, stone, NULL));
    if (column % 3 == 2) check(rush_flat_cell_set(scene, crates, column, 4 + column % 4, crate, NULL));
  }
  check(rush_flat_setting_set(scene, "ambient", "0.03,0.03,0.06"));
  check(rush_flat_setting_set(scene, "upscale", "3"));
}

int main(int argc, char** argv) {
  const int last_frame = argc > 1 ? atoi(argv[1]) : -1;
  SDL_Window* window = SDL_CreateWindow("Hide", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, COLUMNS * CELL * ZOOM,
                                        ROWS * CELL * ZOOM, 0);
  if (!window) return fprintf(stderr, "hide: %s\n", SDL_GetError()), 1;

  rush_flat_scene scene;
  rush_flat_renderer renderer;
  check(rush_flat_scene_create(&scene));
  check(rush_flat_renderer_create(&renderer));
  build_yard(scene);
  const rush_flat_view view = {sizeof view, {COLUMNS * CELL, ROWS * CELL}};

  rush_flat_light_desc lantern = {sizeof lantern};
  rush_flat_light guard;
  check(rush_flat_light_defaults(&lantern));
  lantern.type = RUSH_FLAT_CONE, lantern.position[0] = COLUMNS * CELL / 2.0f, lantern.radius = 300;
  lantern.color[2] = 0.6f, lantern.softness = 2, lantern.cone_softness = 0.4f, lantern.glow = 0.05f;
  check(rush_flat_light_add(scene, &lantern, &guard));

  rush_flat_sprite_desc thief = {sizeof thief};
  rush_flat_sprite player;
  check(rush_flat_sprite_defaults(&thief));
  thief.tile = add_square(scene, 6, 90, 255, 140);
  thief.pivot[0] = thief.pivot[1] = 3, thief.position[1] = 9 * CELL;
  check(rush_flat_sprite_add(scene, &thief, &player));

  for (int frame = 1; !SDL_QuitRequested(); ++frame) {
    SDL_FlushEvents(SDL_KEYDOWN, SDL_MOUSEWHEEL);
    const Uint8* keys = SDL_GetKeyboardState(NULL);
    thief.position[0] += last_frame > 0 ? 1 : keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT];
    thief.position[1] += keys[SDL_SCANCODE_DOWN] - keys[SDL_SCANCODE_UP];
    lantern.angle = (float)(M_PI / 2 + 0.9 * SDL_sin(frame / 70.0));
    check(rush_flat_light_set(scene, guard, &lantern));

    float light[3];
    check(rush_flat_light_at(scene, thief.position[0], thief.position[1], player, light));
    const bool seen = light[1] > 0.2f, across = thief.position[0] > COLUMNS * CELL;
    if (seen || across) {
      puts(seen ? "Seen!" : "You made it.");
      thief.position[0] = 0;
    }
    check(rush_flat_sprite_set(scene, player, &thief));

    SDL_Surface* screen = SDL_GetWindowSurface(window);
    const rush_pixels target = {screen->pixels, {screen->w, screen->h}, screen->pitch, screen->format->Rshift == 16};
    check(rush_flat_render(renderer, scene, &view, &target));
    SDL_UpdateWindowSurface(window);
    if (frame == last_frame) {
      SDL_SaveBMP(screen, "hide.bmp");
      break;
    }
    SDL_Delay(16);
  }
  check(rush_flat_renderer_destroy(renderer));
  check(rush_flat_scene_destroy(scene));
  SDL_Quit();
}
