#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace rushlight {

inline constexpr std::string_view free_form_geometry = "free-form curves and surfaces; export them as polygons";

/// What a reader skips in one file. Each kind gets one warning, however often it comes.
class Omissions {
 public:
  /// `kind` follows "skipped". The warning lists the first few names.
  void add(std::string_view kind, std::string_view name = {});
  void warn_of_each(std::string_view file) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> names_;
};

}  // namespace rushlight
