#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// How a command plugs into the program. Only main.cpp sees the option parser, which is slow to compile.
namespace rushlight::cli {

/// One thing that a command takes. A name with no dash is given by position; an option may have several: "-o,--output".
struct Argument {
  std::string name;
  std::string value_name;  ///< Empty for a flag.
  std::string help;
  std::function<void(const std::string& text)> take;  ///< Throws Error if the text is no good.
  bool required = false;
  bool repeats = false;
};

/// An Error with ErrorCode::invalid_argument is a wrong call, and exits with 2. Any other exits with 1.
struct Command {
  std::string name;
  std::string help;
  std::vector<Argument> arguments;
  std::function<void()> run;
};

Command render_command();
Command serve_command();
Command view_command();
Command compare_command();
Command info_command();
Command bench_command();

// Ways to take an argument. What they are given must outlive the command.
using Take = std::function<void(const std::string&)>;
Take take_flag(bool& flag);
Take take_text(std::string& text);
Take take_texts(std::vector<std::string>& texts);
Take take_number(std::optional<double>& number, double low, double high);
Take take_count(std::optional<int>& count, int low, int high);

// Each throws Error if the text is not what it reads.
double parse_number(std::string_view text, double low, double high);
std::int64_t parse_integer(std::string_view text, std::int64_t low, std::int64_t high);
/// The parts between separators, which must be `count`. `form` shows how it should look, such as "X,Y,Z".
std::vector<std::string_view> split(std::string_view text, std::string_view separators, std::size_t count,
                                    std::string_view form);

}  // namespace rushlight::cli
