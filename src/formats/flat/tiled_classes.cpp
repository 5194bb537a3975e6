#include "formats/flat/tiled_classes.hpp"

#include <algorithm>

#include "flat/scene/text_values.hpp"
#include "formats/flat/marks.hpp"

namespace rushlight::flat::tiled {
namespace {

Property plain_value(const std::string& type, const std::string& text) {
  if (type == "bool") return text == "true" || text == "1";
  if (const auto number = parse_number(text); number && (type == "int" || type == "float" || type == "object"))
    return *number;
  if (text.size() == 9 && type == "color") return fmt::format("#{}{}", text.substr(3), text.substr(1, 2));
  return text;
}

/// An enum is saved as a word or as a number, as its author chose. Our own properties get the form that they need.
Property enum_value(const CustomType& type, const std::string& name, Property saved) {
  const double* index = std::get_if<double>(&saved);
  const std::string* words = std::get_if<std::string>(&saved);
  if (index && !type.values_as_flags && (name == "occluder" || name == "tonemap" || name == "dither")) {
    if (*index >= 0 && *index < static_cast<double>(type.values.size()))
      return lower_case(type.values[static_cast<std::size_t>(*index)]);
  }
  if (!words || !type.values_as_flags || (name != "light_mask" && name != "occluder_mask")) return saved;
  const auto flags = std::span(type.values).first(std::min<std::size_t>(type.values.size(), 32));
  Mask mask = 0;
  for (const std::string_view word : split(*words, ",")) {
    const auto flag = std::ranges::find(flags, word);
    if (flag == flags.end()) return saved;
    mask |= Mask{1} << (flag - flags.begin());
  }
  return static_cast<double>(mask);
}

}  // namespace

std::string class_of(const Element& element) {
  // Objects and tiles call it their type, except in Tiled 1.9. In JSON, the type of the others is their kind.
  const std::string type = element.tag == "object" || element.tag == "tile" ? element.text("type") : "";
  return type.empty() ? element.text("class") : type;
}

const CustomType* Classes::find(const std::string& name, const char* use) {
  if (name.empty()) return nullptr;
  if (!types_) types_ = read_project(references_, draft_.omissions);
  const auto found = types_->find({name, use});
  return found == types_->end() ? nullptr : found->second.get();
}

const Properties& Classes::defaults(const CustomType* type, std::size_t depth) {
  // A class that holds itself finds this entry while it is still empty.
  const auto [known, is_new] = defaults_.try_emplace(type);
  if (is_new && type) known->second = read(type->members, type, depth);
  return known->second;
}

Properties Classes::read(const Element& list, const CustomType* owner, std::size_t depth) {
  if (depth > JsonDocument::max_depth)
    fail(ErrorCode::limit, "its classes are nested more than {} deep", JsonDocument::max_depth);
  Properties properties;
  for (const Element& property : list.children) {
    const std::string name = property.text("name"), type = property.text("type");
    // JSON does not repeat the types of a class's members.
    const bool is_member = owner && owner->member_types.contains(name);
    const CustomType* custom =
        find(property.text("propertytype", is_member ? owner->member_types.at(name) : ""), "property");
    if (type == "class") {
      Properties members = read(property.child("properties"), custom, depth + 1);
      members = merged(std::move(members), defaults(custom, depth + 1));
      draft_.count(members, name.size() * members.size());
      for (auto& [member, value] : members) properties[name + "." + member] = std::move(value);
    } else if (type != "list") {
      const Property value = plain_value(type, property.text("value", property.content));
      properties[name] = custom ? enum_value(*custom, lower_case(name), value) : value;
    }
  }
  return properties;
}

Properties Classes::own(const Element& element) {
  return read(element.child("properties"), nullptr, 0);
}

Properties Classes::resolved(const Element& element, const char* use) {
  const Properties& inherited = defaults(class_of(element), use);
  draft_.count(inherited);
  return merged(own(element), inherited);
}

}  // namespace rushlight::flat::tiled
