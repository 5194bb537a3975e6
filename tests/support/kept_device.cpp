// Keeps a device open from test to test, so that a program compiles each pipeline once.
#include <gtest/gtest.h>

#include "gpu/capabilities.hpp"
#include "rushlight/error.hpp"

namespace rushlight {
namespace {

class KeptDevice : public testing::EmptyTestEventListener {
  // For each test, since the one before may have played a lost device.
  void OnTestStart(const testing::TestInfo&) override {
    try {
      const std::shared_ptr<gpu::Device> real = gpu::open_real_gpu("auto");
      device_ = real ? real : gpu::open_device("cpu");
    } catch (const Error&) {
      device_.reset();  // A test that needs one will say why there is none.
    }
  }
  // While validation can still fail the run.
  void OnEnvironmentsTearDownStart(const testing::UnitTest&) override { device_.reset(); }

  std::shared_ptr<gpu::Device> device_;
};

const bool is_listening = (testing::UnitTest::GetInstance()->listeners().Append(new KeptDevice), true);

}  // namespace
}  // namespace rushlight
