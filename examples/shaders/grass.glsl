// Blades that are cut out of an upright quad, whose top sways in the wind.
uniform vec2 wind = vec2(0.2, 0.08);  // Metres at the top, in the strongest gust.
uniform float blades = 7.0;

void vertex(Point at, inout Vertex v) {
  float gust = noise(0.4 * at.position.xz - at.time) + 0.25 * sin(3.0 * at.time + at.position.x);
  v.offset.xz = wind * gust * (1.0 - at.uv.y);
}

void surface(Point at, inout Surface s) {
  float blade = floor(at.uv.x * blades), across = abs(fract(at.uv.x * blades) - 0.5);
  float height = (1.0 - at.uv.y) / mix(0.55, 1.0, noise(vec2(blade, 7.0 * at.origin.x)));
  s.alpha = across < 0.4 * (1.0 - height * height) ? 1.0 : 0.0;
  s.base_color *= 0.6 + 0.8 * height;
}
