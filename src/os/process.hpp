#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

// Other programs and libraries.
namespace rushlight {

/// Runs a program from the PATH with no shell, and drops its standard output. `words` start with its name. Its input is
/// what `next_input` gives, until that is empty. Throws Error if it cannot start, or fails.
void run_program(std::vector<std::string> words, const std::function<std::vector<std::byte>()>& next_input = {});

/// A function of one of the system's shared libraries, which stays loaded. Null if either is missing.
void* find_function(const char* library, const char* name);

/// For a file descriptor that a driver has handed out.
void close_descriptor(int descriptor);

}  // namespace rushlight
