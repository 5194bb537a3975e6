uniform float height = 0.1;

void vertex(Point at, inout Vertex v) {
  v.offset.y = height;
}
