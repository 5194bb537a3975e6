// An OpenGL program that takes a frame's colour and depth, and draws a ring of its own through the scene.
#include <cmath>
#include <vector>

#include <SDL_opengl.h>
#include <rushlight/readback.hpp>

#include "window.hpp"

using namespace rushlight;

int main(int argc, char** argv) {
  constexpr Size size{480, 270};
  Window window("OpenGL host", size.width, size.height, SDL_WINDOW_OPENGL, argc, argv);
  if (!SDL_GL_CreateContext(window.handle)) throw std::runtime_error(SDL_GetError());

  Scene scene;
  scene.add(Object{scene.add(Quad{{8, 8}}), {}, {{0, -1, 0}}});
  scene.add(Object{scene.add(Sphere{1}), scene.add(Material{.base_color = {0.7f, 0.1f, 0.1f}, .roughness = 0.3f})});
  scene.add(PointLight{.position = {2, 3, 3}});
  Renderer renderer;
  std::vector<std::uint32_t> color(size.width * size.height);
  std::vector<float> depth(color.size());

  glEnable(GL_DEPTH_TEST);
  for (double turn = 0; window.next_frame(); turn += 0.5) {
    // The host owns the camera, and the renderer takes its matrices as they are.
    HostMatrices matrices;
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glFrustum(-0.08, 0.08, -0.045, 0.045, 0.1, 100);
    glGetDoublev(GL_PROJECTION_MATRIX, matrices.projection.data());
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();
    glTranslated(0, 0, -4);
    glRotated(20, 1, 0, 0);
    glRotated(turn, 0, 1, 0);
    glGetDoublev(GL_MODELVIEW_MATRIX, matrices.view.data());

    const Frame frame = renderer.render_frame(scene, {size, Camera{.lens = matrices}, {"picture", "depth"}});
    copy_picture(frame, {.data = color.data(), .size = size, .bottom_up = true});
    copy_depth(frame, matrices, {.data = depth.data(), .size = size, .bottom_up = true});
    glDepthFunc(GL_ALWAYS);
    glDrawPixels(size.width, size.height, GL_DEPTH_COMPONENT, GL_FLOAT, depth.data());
    glDepthMask(GL_FALSE);
    glDrawPixels(size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, color.data());
    glDepthMask(GL_TRUE);

    glDepthFunc(GL_LESS);
    glColor3f(0.2f, 1, 0.6f);
    glBegin(GL_TRIANGLE_STRIP);
    for (int step = 0; step <= 64; ++step) {
      for (const float radius : {1.3f, 1.5f})
        glVertex3f(radius * std::cos(step * pi / 32), 0, radius * std::sin(step * pi / 32));
    }
    glEnd();

    if (window.is_last_frame()) {
      Image shown(size, 3, PixelType::uint8);
      for (int y = 0; y < size.height; ++y) {
        glReadPixels(0, size.height - 1 - y, size.width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                     &shown.bytes()[3 * size.width * y]);
      }
      write_image("opengl_host.png", shown);
    }
    SDL_GL_SwapWindow(window.handle);
  }
}
