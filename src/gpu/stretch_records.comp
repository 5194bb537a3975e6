#version 460
// Gives each record of a grid the words of the nearest in a grid of another size, a word to a thread.
#include "gpu/pass.glsl"

layout(local_size_x = 256) in;

ARGUMENTS {
  WordsIn records;
  WordsOut stretched;
  uvec2 size;
  uvec2 stretched_size;
  uint record_words;
};

void main() {
  uint record = THREAD_INDEX / record_words;
  uvec2 place = uvec2(record % stretched_size.x, record / stretched_size.x);
  if (place.y >= stretched_size.y) return;
  uvec2 nearest = (2u * place + 1u) * size / (2u * stretched_size);
  stretched.at[THREAD_INDEX] =
      records.at[(nearest.y * size.x + nearest.x) * record_words + THREAD_INDEX % record_words];
}
