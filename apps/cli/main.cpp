// Parses the command line, runs one command, and turns its outcome into the exit code.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "command.hpp"
#include "core/error.hpp"
#include "core/spelling.hpp"
#include "os/console.hpp"

namespace rushlight::cli {
namespace {

enum ExitCode { success, failure, wrong_call };

void declare(CLI::App& app, const Argument& argument) {
  if (argument.value_name.empty()) {
    app.add_flag_callback(
        argument.name, [&] { argument.take(""); }, argument.help);
    return;
  }
  const auto take_all = [&](const CLI::results_t& texts) {
    const std::string name = argument.name.substr(argument.name.rfind(',') + 1);
    for (const std::string& text : texts) at_place(name, [&] { argument.take(text); });
    return true;
  };
  CLI::Option* option = app.add_option(argument.name, take_all, argument.help);
  option->type_name(argument.value_name)->required(argument.required);
  // The last of a repeated option counts, so that a script can add to a command line.
  if (!argument.name.starts_with('-')) {
    if (argument.repeats) option->expected(1, -1)->allow_extra_args();
  } else {
    option->multi_option_policy(argument.repeats ? CLI::MultiOptionPolicy::TakeAll : CLI::MultiOptionPolicy::TakeLast);
  }
}

/// Last first, as the parser wants them. One --set may have several KEY=VALUE after it.
std::vector<std::string> words_of(const std::vector<std::string>& given) {
  std::vector<std::string> words;
  for (const std::string& word : given) {
    const bool after_setting = words.size() >= 2 && words[words.size() - 2] == "--set";
    if (after_setting && !word.starts_with('-') && word.find('=') != std::string::npos) words.emplace_back("--set");
    words.push_back(word);
  }
  return {words.rbegin(), words.rend()};
}

[[noreturn]] void refuse_extra(const std::string& word, const Command* command, std::span<const Command> commands) {
  std::vector<std::string_view> names;
  if (!command) {
    for (const Command& known : commands) names.emplace_back(known.name);
    fail(ErrorCode::invalid_argument, "unknown command \"{}\"; {}", word, suggest(word, names));
  }
  if (!word.starts_with('-')) fail(ErrorCode::invalid_argument, "{} does not expect \"{}\"", command->name, word);
  for (const Argument& argument : command->arguments) {
    const std::string_view name = argument.name;
    if (name.starts_with('-')) names.push_back(name.substr(name.rfind(',') + 1));
  }
  fail(ErrorCode::invalid_argument, "unknown option {}; {}", word, suggest(word.substr(0, word.find('=')), names));
}

ExitCode run(const std::vector<std::string>& words) {
  const std::vector<Command> commands{
      render_command(), view_command(), compare_command(), bench_command(), info_command(), serve_command(),
  };
  CLI::App app("Rushlight: lighting for worlds that cannot be baked.", "rushlight");
  app.set_version_flag("--version", RUSHLIGHT_VERSION);
  app.allow_extras()->require_subcommand(0, 1);
  const Command* chosen = nullptr;
  for (const Command& command : commands) {
    CLI::App* part = app.add_subcommand(command.name, command.help);
    part->preparse_callback([&](std::size_t) { chosen = &command; });
    for (const Argument& argument : command.arguments) declare(*part, argument);
  }
  try {
    app.parse(words_of(words));
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return success;
  } catch (const CLI::ParseError& error) {
    if (app.remaining_size(true) == 0) fail(ErrorCode::invalid_argument, "{}; see --help", error.what());
  }
  if (app.remaining_size(true) > 0) refuse_extra(app.remaining(true).front(), chosen, commands);
  if (!chosen) {
    fmt::print(stderr, "{}", app.help());
    return wrong_call;
  }
  chosen->run();
  return success;
}

}  // namespace
}  // namespace rushlight::cli

int main(int count, char** words) {
  using namespace rushlight;
  try {
    return cli::run(start_console(count, words));
  } catch (const Error& error) {
    fmt::print(stderr, "rushlight: {}\n", error.what());
    return error.code() == ErrorCode::invalid_argument ? cli::wrong_call : cli::failure;
  } catch (const std::bad_alloc&) {
    fmt::print(stderr, "rushlight: out of memory\n");
  } catch (const std::exception& error) {
    fmt::print(stderr, "rushlight: {}\n", error.what());
  }
  return cli::failure;
}
