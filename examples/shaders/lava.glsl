// A dark crust that drifts on glowing rock. The material's emission is the colour of the cracks.
uniform vec3 flow = vec3(0.15, 0.0, 0.05);  // Metres a second.

void surface(Point at, inout Surface s) {
  vec3 place = 2.0 * (at.position - flow * at.time);
  place += noise(place + vec3(0.0, 0.2 * at.time, 0.0));
  float ridge = abs(0.7 * noise(place) + 0.3 * noise(3.1 * place) - 0.5);
  float heat = exp(-14.0 * ridge);
  s.emission *= heat * vec3(1.0, heat, heat * heat) * 2.0 + 0.01;
  s.base_color *= 1.0 - heat;
}
