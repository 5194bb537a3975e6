#pragma once

#include <string>
#include <vector>

// A program's dealings with whoever started it.
namespace rushlight {

/// Takes the arguments of main(), and returns the words after the program's name, in UTF-8. From then on the standard
/// streams pass bytes unchanged, and a terminal shows them as UTF-8 with escape codes.
std::vector<std::string> start_console(int count, char** words);

/// Whether someone is watching stderr, so that progress is worth showing.
bool stderr_is_a_terminal();

/// While it lives, the first Ctrl-C, hang-up or request to terminate is only noted. There may be one at a time.
class InterruptCatcher {
 public:
  InterruptCatcher();
  InterruptCatcher(const InterruptCatcher&) = delete;
  ~InterruptCatcher();

  /// It may be asked from any thread.
  static bool caught();
};

}  // namespace rushlight
