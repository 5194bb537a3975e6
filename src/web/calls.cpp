// The module's one door. An error is returned, not thrown: a JavaScript exception would not unwind the C++ stack.
#include "web/calls.hpp"

#include <emscripten/bind.h>

namespace rushlight::web {
namespace {

std::vector<std::string> call_names;
std::vector<std::function<val(const val&)>> calls;
val failure_class;

/// `Failure` is a class of (code, message), and `on_warning` takes a message. Gives the calls' names, in order.
val start(val Failure, const val& on_warning) {
  failure_class = std::move(Failure);
  set_warning_handler([=](std::string_view message) { on_warning(to_js(message)); });
  offer_files();
  offer_renderer();
  offer_scene();
  return to_js(call_names);
}

val call(std::size_t index, const val& arguments) {
  constexpr auto codes = words("invalid_argument", "invalid_id", "in_use", "file", "format", "limit");
  const auto failure = [](std::string_view code, std::string_view message) {
    return failure_class.new_(to_js(code), to_js(message));
  };
  try {
    return calls.at(index)(arguments);
  } catch (const Error& error) {
    const auto code = static_cast<std::size_t>(error.code());
    return failure(code < codes.size() ? codes[code] : "internal", error.what());
  } catch (const std::bad_alloc&) {
    return failure("out_of_memory", "out of memory");
  } catch (const std::length_error&) {
    return failure("out_of_memory", "out of memory");
  } catch (const std::exception& error) {
    return failure("internal", error.what());
  }
}

}  // namespace

void add_call(std::string name, std::function<val(const val& arguments)> call) {
  call_names.push_back(std::move(name));
  calls.push_back(std::move(call));
}

EMSCRIPTEN_BINDINGS(rushlight) {
  emscripten::function("start", &start);
  emscripten::function("call", &call);
}

}  // namespace rushlight::web
