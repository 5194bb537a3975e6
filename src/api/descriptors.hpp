#pragma once

#include <algorithm>
#include <cstring>
#include <variant>

#include "api/boundary.hpp"
#include "core/checks.hpp"
#include "rushlight/ids.hpp"
#include "rushlight/load.hpp"

// The way between C descriptors and C++ structs. A function `link(way, desc, value)` names each field once, and serves
// both ways.
namespace rushlight::c {

/// Pairs the fields of one name in `desc` and `value`. The second form skips a field that `value` lacks.
#define LINK(field) way(#field, desc.field, value.field)
#define LINK_IF_THERE(field) \
  if constexpr (requires { value.field; }) LINK(field)

template <class T>
concept Handle = requires(T handle) {
  handle.id;
}
&&sizeof(T) == sizeof(std::uint64_t);

template <class IdType>
IdType to_id(Handle auto handle) {
  return {static_cast<std::uint32_t>(handle.id), static_cast<std::uint32_t>(handle.id >> 32)};
}

template <Handle HandleType, class Tag>
HandleType to_handle(Id<Tag> id) {
  return {std::uint64_t{id.generation} << 32 | id.index};
}

template <Handle HandleType, class Tag>
void give(HandleType* handle, Id<Tag> id) {
  if (handle) *handle = to_handle<HandleType>(id);
}

struct FromC {
  static constexpr bool reads_c = true;

  template <class Tag>
  void operator()(const char*, Handle auto from, Id<Tag>& to) const {
    to = to_id<Id<Tag>>(from);
  }
  void operator()(const char*, const char* from, std::string& to) const { to = from ? from : ""; }
  template <class Enum>
  void operator()(const char* name, std::int32_t from, Enum& to, std::int32_t last) const {
    check_between(name, from, 0, last);
    to = static_cast<Enum>(from);
  }
  /// Numbers, and structs of them, that are laid out alike.
  template <class From, class To>
  requires(!Handle<From> && std::is_trivially_copyable_v<To>) void operator()(const char*, const From& from,
                                                                              To& to) const {
    static_assert(sizeof from == sizeof to);
    std::memcpy(static_cast<void*>(&to), &from, sizeof to);
  }
};

struct ToC {
  static constexpr bool reads_c = false;

  template <Handle HandleType, class Tag>
  void operator()(const char*, HandleType& to, const Id<Tag>& from) const {
    give(&to, from);
  }
  void operator()(const char*, const char*& to, const std::string& from) const { to = from.c_str(); }
  void operator()(const char*, std::int32_t& to, auto from, std::int32_t) const {
    to = static_cast<std::int32_t>(from);
  }
  template <class To, class From>
  requires(!Handle<To> && std::is_trivially_copyable_v<From>) void operator()(const char*, To& to,
                                                                              const From& from) const {
    static_assert(sizeof from == sizeof to);
    std::memcpy(&to, &from, sizeof to);
  }
};

/// Links a descriptor's `type` to the alternative that a variant holds, and calls `link_fields` on that.
template <class Way, class Variant>
void link_variant(Way, std::int32_t& type, Variant& variant, auto link_fields) {
  if constexpr (Way::reads_c) {
    constexpr std::size_t count = std::variant_size_v<Variant>;
    check_between("type", type, 0, count - 1);
    [&]<std::size_t... index>(std::index_sequence<index...>) {
      variant = std::array{Variant(std::in_place_index<index>)...}[type];
    }
    (std::make_index_sequence<count>{});
  } else {
    type = static_cast<std::int32_t>(variant.index());
  }
  std::visit(link_fields, variant);
}

/// A caller built with an earlier header has a shorter struct.
template <class Desc>
std::size_t size_of(const Desc* desc) {
  const std::size_t size = required("the descriptor", desc)->struct_size;
  if (size < 2 * sizeof(std::uint32_t) || size > sizeof(Desc) || size % alignof(Desc) != 0) {
    fail(ErrorCode::invalid_argument, "struct_size: must be the struct's sizeof, which is {} in this library, got {}",
         sizeof(Desc), size);
  }
  return size;
}

/// `defaults`, with all that the caller's struct has.
template <class Desc>
Desc read_sized(const Desc* given, Desc defaults) {
  std::memcpy(&defaults, given, size_of(given));
  return defaults;
}

template <class Desc>
void write_sized(Desc* target, Desc desc) {
  desc.struct_size = static_cast<std::uint32_t>(size_of(target));
  std::memcpy(target, &desc, desc.struct_size);
}

inline LoadOptions take_load_options(const rush_load_options* given) {
  const rush_load_options desc = read_sized(given, rush_load_options{});
  LoadOptions options{.confined = desc.confined, .trust_code = desc.trust_code};
  for (std::size_t index = 0; index < desc.allowed_count; ++index)
    options.allowed.push_back(to_path(required("allowed", desc.allowed)[index]));
  return options;
}

/// Its pointers point into `value`.
template <class Desc, class Value>
Desc describe(const Value& value) {
  Desc desc{sizeof desc};
  link(ToC{}, desc, const_cast<Value&>(value));
  return desc;
}

/// Fields that the caller's struct lacks stay as they are in `value`.
template <class Value, class Desc>
Value take(const Desc* given, const Value& start = {}) {
  Desc desc = read_sized(given, describe<Desc>(start));
  Value value = start;
  link(FromC{}, desc, value);
  return value;
}

template <class Desc, class Value>
void tell(Desc* target, const Value& value) {
  write_sized(target, describe<Desc>(value));
}

template <class Value, class Desc>
rush_result tell_defaults(Desc* target) {
  return guard([&] {
    static const Value lasting{};
    tell(target, lasting);
  });
}

template <class Item>
void tell_list(const auto& all, Item* items, std::size_t capacity, std::size_t* count, auto convert) {
  *required("count", count) = all.size();
  if (capacity > 0) required("the list", items);
  std::transform(all.begin(), std::next(all.begin(), std::min(capacity, all.size())), items, convert);
}

template <Handle HandleType, class Tag>
void tell_list(const std::vector<Id<Tag>>& all, HandleType* handles, std::size_t capacity, std::size_t* count) {
  tell_list(all, handles, capacity, count, to_handle<HandleType, Tag>);
}

/// Links a caller's array of numbers to a vector of structs of them.
template <class Way, class Number, class Item>
void link_array(Way, const char* name, const Number*& numbers, std::size_t count, std::vector<Item>& items) {
  if constexpr (Way::reads_c) {
    check_between(name, static_cast<double>(count), 0, UINT32_MAX);
    items.resize(numbers ? count : 0);
    if (!items.empty()) std::memcpy(static_cast<void*>(items.data()), numbers, count * sizeof(Item));
  } else {
    numbers = items.empty() ? nullptr : reinterpret_cast<const Number*>(items.data());
  }
}

template <class Way>
void link_image(Way, const char* name, rush_image& view, Image& image, bool optional = false) {
  if constexpr (Way::reads_c) {
    image = optional && !view.data ? Image() : to_image(name, view);
  } else {
    view = view_of(image);
  }
}

}  // namespace rushlight::c
