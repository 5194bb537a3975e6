#include "core/settings.hpp"

#include "core/error.hpp"
#include "core/spelling.hpp"

namespace rushlight {
namespace {

std::size_t index_of(std::string_view key) {
  return static_cast<std::size_t>(&setting_row(key) - settings_table().data());
}

}  // namespace

const SettingRow& setting_row(std::string_view key) {
  for (const SettingRow& row : settings_table()) {
    if (row.info.key == key) return row;
  }
  std::vector<std::string_view> keys;
  for (const SettingRow& row : settings_table()) keys.emplace_back(row.info.key);
  fail(ErrorCode::invalid_argument, "unknown setting \"{}\"; {}", key, suggest(key, keys));
}

std::span<const SettingInfo> list_settings() {
  static const std::vector<SettingInfo> list = [] {
    std::vector<SettingInfo> infos;
    for (const SettingRow& row : settings_table()) infos.push_back(row.info);
    return infos;
  }();
  return list;
}

Settings::Settings() {
  for (const SettingRow& row : settings_table()) values_.push_back(row.info.default_value);
}

void Settings::set(std::string_view key, std::string_view value) {
  const SettingRow& row = setting_row(key);
  if (!row.is_path) value = trimmed(value);
  if (SettingValues scratch; !row.parse(value, scratch)) {
    const bool decimal_comma = value.find(',') != std::string_view::npos && value.find(',') == value.rfind(',');
    fail(ErrorCode::invalid_argument, "{}: must be {}, got \"{}\"{}", key, row.info.accepts, value,
         decimal_comma ? " (write decimals with a point)" : "");
  }
  values_[index_of(key)] = value;
}

void Settings::set(std::string_view key, double value) {
  set(key, fmt::format("{}", value));
}

const std::string& Settings::get(std::string_view key) const {
  return values_[index_of(key)];
}

SettingValues values_of(const Settings& settings) {
  SettingValues values;
  for (const SettingRow& row : settings_table()) row.parse(settings.get(row.info.key), values);
  return values;
}

}  // namespace rushlight
