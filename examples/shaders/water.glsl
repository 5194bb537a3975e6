// Ripples: a sum of waves that tilts the normal.
uniform float steepness = 0.06;
uniform float wavelength = 1.7;  // Of the longest wave, in metres.

void surface(Point at, inout Surface s) {
  vec2 place = at.position.xz + 0.6 * noise(0.7 * at.position.xz);
  vec2 slope = vec2(0.0);
  for (int wave = 0; wave < 8; ++wave) {
    float size = wavelength * pow(0.74, wave), k = 6.2832 / size;
    vec2 direction = vec2(cos(2.4 * wave), sin(2.4 * wave));
    float fade = 1.0 - smoothstep(0.25, 0.75, at.footprint / size);  // A wave that is under a pixel would sparkle.
    slope += direction * steepness * fade * cos(k * dot(direction, place) - 0.5 * sqrt(9.81 * k) * at.time);
  }
  s.normal -= vec3(slope.x, 0.0, slope.y) * s.normal.y;
}
