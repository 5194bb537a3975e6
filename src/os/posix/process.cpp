#include "os/process.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <span>
#include <utility>

#include "core/error.hpp"
#include "os/posix/errors.hpp"

extern char** environ;

namespace rushlight {
namespace {

class Child {
 public:
  explicit Child(std::vector<std::string>& words) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    // Unlike a pipe, a socket can be written to with no signal if its reader has ended.
    int ends[2] = {};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) fail_with_errno();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    input_ = ends[0];
    if (error == 0) return;
    close(input_);
    fail(ErrorCode::file, "cannot run {}: {}", words[0], std::generic_category().message(error));
  }
  Child(const Child&) = delete;
  ~Child() {
    if (input_ >= 0) finish();
  }

  /// Returns false if it takes no more.
  bool feed(std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
      const ssize_t sent = send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) return false;
      if (sent > 0) bytes = bytes.subspan(sent);
    }
    return true;
  }

  /// Ends its input, and waits for its status.
  int finish() {
    close(std::exchange(input_, -1));
    int status = 0;
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
  }

 private:
  pid_t id_ = 0;
  int input_ = -1;
};

}  // namespace

void run_program(std::vector<std::string> words, const std::function<std::vector<std::byte>()>& next_input) {
  Child child(words);
  bool takes_all = true;
  for (std::vector<std::byte> input; takes_all && next_input && !(input = next_input()).empty();)
    takes_all = child.feed(input);
  const int status = child.finish();
  // POSIX lets posix_spawn() tell of its failure in this way too.
  if (WIFEXITED(status) && WEXITSTATUS(status) == 127) fail(ErrorCode::file, "cannot run {}", words[0]);
  if (status != 0 || !takes_all) fail(ErrorCode::file, "{} failed", words[0]);
}

void* find_function(const char* library, const char* name) {
  void* const loaded = dlopen(library, RTLD_NOW);
  return loaded ? dlsym(loaded, name) : nullptr;
}

void close_descriptor(int descriptor) {
  close(descriptor);
}

}  // namespace rushlight
