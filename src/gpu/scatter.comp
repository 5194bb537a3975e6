#version 460
// Copies records to the places that they name, a word to a thread.
#include "gpu/pass.glsl"

layout(local_size_x = 256) in;

ARGUMENTS {
  WordsIn places;
  WordsIn records;
  WordsOut table;
  uint count;
  uint record_words;
};

void main() {
  uint record = THREAD_INDEX / record_words;
  if (record < count)
    table.at[places.at[record] * record_words + THREAD_INDEX % record_words] = records.at[THREAD_INDEX];
}
