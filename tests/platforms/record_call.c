// Stands in for ffmpeg.exe, which Debian lacks. It writes its words, one to a line, and then its input to the file that
// the last word names after "file:".
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <wchar.h>

int wmain(int count, wchar_t** words) {
  if (count == 2) return 0;  // -version
  FILE* file = _wfopen(words[count - 1] + wcslen(L"file:"), L"wb");
  if (!file) return 1;
  for (int word = 1; word < count - 1; ++word) fprintf(file, "%ls\n", words[word]);
  _setmode(_fileno(stdin), _O_BINARY);
  for (int byte = getchar(); byte != EOF; byte = getchar()) fputc(byte, file);
  return fclose(file);
}
