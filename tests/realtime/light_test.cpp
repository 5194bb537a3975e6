#include "light/product_shot.hpp"
#include "realtime/rig.hpp"

namespace rushlight {

INSTANTIATE_TEST_SUITE_P(Realtime, EveryRenderer, testing::Values(hardware, compute),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Realtime, ProductShot, testing::Values(compute), testing::PrintToStringParamName());

}  // namespace rushlight
