#include "gpu/validation.hpp"

#include <gtest/gtest.h>

namespace rushlight {
namespace {

class Validation : public testing::Environment {
  void SetUp() override {
    gpu::enable_validation([](std::string_view message) { ADD_FAILURE() << "Vulkan validation: " << message; });
  }
};

const testing::Environment* const validation = testing::AddGlobalTestEnvironment(new Validation);

}  // namespace
}  // namespace rushlight
