// Renders MODEL to OUTPUT.
#include <cstdio>

#include <rushlight/error.hpp>
#include <rushlight/load.hpp>
#include <rushlight/renderer.hpp>

int main(int, char** argv) try {
  rushlight::write_image(argv[2],
                         rushlight::Renderer().render_still(rushlight::load_scene(argv[1]), {{64, 48}}).image());
} catch (const rushlight::Error& error) {
  std::puts(error.what());
  return 1;
}
