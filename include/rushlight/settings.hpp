#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rushlight/export.hpp"

namespace rushlight {

struct SettingInfo {
  std::string key;
  std::string accepts;  ///< The values that it takes, in words.
  std::string default_value;
  std::string help;
};

/// Every setting, in the order of the reference page.
RUSHLIGHT_API std::span<const SettingInfo> list_settings();

/// Values for the keys of list_settings(), written as on the command line: `agx`, `0.5`, `1,0.9,0.8`.
class RUSHLIGHT_API Settings {
 public:
  Settings();

  /// Throws Error if the key is unknown or does not take the value.
  void set(std::string_view key, std::string_view value);
  void set(std::string_view key, double value);
  const std::string& get(std::string_view key) const;

  bool operator==(const Settings&) const = default;

 private:
  std::vector<std::string> values_;
};

}  // namespace rushlight
