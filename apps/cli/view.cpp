// `rushlight view`.
#include "core/error.hpp"
#include "render_options.hpp"
#include "viewer/viewer.hpp"

namespace rushlight::cli {

Command view_command() {
  const auto options = std::make_shared<viewer::Options>();
  viewer::Options& o = *options;
  const auto take_setting = [&o](const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) fail(ErrorCode::invalid_argument, "must be KEY=VALUE, got \"{}\"", text);
    o.settings.emplace_back(text.substr(0, equals), text.substr(equals + 1));
  };
  std::vector<Argument> arguments{
      {"scene", "SCENE", "A model, a scene file, a 2D map, or demo:NAME", take_text(o.scene), /*required=*/true},
      {"--renderer", "NAME", "realtime (the default), whitted or path",
       [&o](auto& text) { o.renderer = parse_renderer(text); }},
      {"--size", "WxH", "Of the window; 1280x720 by default", [&o](auto& text) { o.size = parse_size(text); }},
      {"--variant", "NAME", "The set of materials that models have", take_text(o.variant)},
      {"--set", "KEY=VALUE ...", "Settings", take_setting, false, /*repeats=*/true},
  };
  add_loading_arguments(arguments, o.loading);
  return {"view", "Opens a scene in a window", arguments, [options] { viewer::run(*options); }};
}

}  // namespace rushlight::cli
