#pragma once

#include <functional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "rushlight/error.hpp"

namespace rushlight {

/// Whether `work` throws an Error whose message holds `part`.
inline testing::AssertionResult fails_with(std::string_view part, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    if (std::string_view(error.what()).find(part) != std::string_view::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the message lacks \"" << part << "\": " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

/// Collects warnings while it lives.
class WarningLog {
 public:
  WarningLog() : earlier_(set_warning_handler([this](std::string_view text) { messages.emplace_back(text); })) {}
  WarningLog(const WarningLog&) = delete;
  ~WarningLog() { set_warning_handler(earlier_); }

  std::vector<std::string> messages;

 private:
  WarningHandler earlier_;
};

}  // namespace rushlight
