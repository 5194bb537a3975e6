// Which pixels a pixel is joined to by an unbroken surface. Light is shared only along links, so it never crosses a
// wall between two floors in one plane.
#ifndef RUSHLIGHT_REALTIME_SURFACES_LINKS_GLSL
#define RUSHLIGHT_REALTIME_SURFACES_LINKS_GLSL

const uint LINK_LEFT = 1u, LINK_RIGHT = 2u, LINK_UP = 4u, LINK_DOWN = 8u;

// The links that a step takes, in x and in y.
uint links_towards(ivec2 step) {
  return (step.x < 0 ? LINK_LEFT : step.x > 0 ? LINK_RIGHT : 0u) | (step.y < 0 ? LINK_UP : step.y > 0 ? LINK_DOWN : 0u);
}

// A diagonal step may go round either corner.
bool are_linked(uint own, uint other, ivec2 step) {
  if (step.x == 0 || step.y == 0) return (own & links_towards(step)) != 0u;
  return ((own & links_towards(ivec2(step.x, 0))) != 0u && (other & links_towards(ivec2(0, -step.y))) != 0u) ||
         ((own & links_towards(ivec2(0, step.y))) != 0u && (other & links_towards(ivec2(-step.x, 0))) != 0u);
}

#endif
