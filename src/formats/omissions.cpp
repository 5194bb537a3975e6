#include "formats/omissions.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "formats/reading/text.hpp"

namespace rushlight {
namespace {

constexpr std::size_t most_listed_names = 8;

}  // namespace

void Omissions::add(std::string_view kind, std::string_view name) {
  auto entry = names_.find(kind);
  if (entry == names_.end()) entry = names_.try_emplace(std::string(kind)).first;
  std::vector<std::string>& names = entry->second;
  if (!name.empty() && names.size() <= most_listed_names && std::ranges::count(names, name) == 0) {
    names.emplace_back(name);
  }
}

void Omissions::warn_of_each(std::string_view file) const {
  for (const auto& [kind, names] : names_) {
    std::string list;
    for (std::size_t index = 0; index < std::min(names.size(), most_listed_names); ++index) {
      list += fmt::format("{} {:.200}", index == 0 ? ':' : ',', as_utf8(names[index]));
    }
    warn("{}: skipped {}{}{}", file, kind, list, names.size() > most_listed_names ? " and more" : "");
  }
}

}  // namespace rushlight
