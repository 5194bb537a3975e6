#pragma once

#include <functional>
#include <tuple>

#include "web/values.hpp"

// The functions that web/src calls.
namespace rushlight::web {

/// Something that JavaScript owns, and knows by its address.
template <class T>
struct Owned {
  T* thing = nullptr;
  T* operator->() const { return thing; }
};

template <class T>
void read(const val& js, Owned<T>& owned) {
  owned.thing = reinterpret_cast<T*>(js.as<std::uintptr_t>());
}

template <class T>
val to_js(Owned<T> owned) {
  return val(reinterpret_cast<std::uintptr_t>(owned.thing));
}

using OwnedLevel = Owned<flat::Level>;

void add_call(std::string name, std::function<val(const val& arguments)> call);

/// Offers a lambda to JavaScript. Its arguments are read by their types, and have `names` in errors.
template <class Function>
void offer(std::string name, std::vector<const char*> names, Function function) {
  [&]<class Result, class... Arguments>(Result (Function::*)(Arguments...) const) {
    add_call(std::move(name), [=](const val& given) {
      std::tuple<std::decay_t<Arguments>...> arguments;
      std::size_t index = 0;
      [[maybe_unused]] const auto take = [&](auto& argument) {
        at_place(names[index], [&] { read(given[index++], argument); });
      };
      std::apply([&](auto&... each) { (take(each), ...); }, arguments);
      if constexpr (std::is_void_v<Result>) {
        std::apply(function, std::move(arguments));
        return val::undefined();
      } else {
        return to_js(std::apply(function, std::move(arguments)));
      }
    });
  }(&Function::operator());
}

void offer_files();
void offer_renderer();
void offer_scene();

}  // namespace rushlight::web
