#include "realtime/rig.hpp"

namespace rushlight {

INSTANTIATE_TEST_SUITE_P(Realtime, EveryRenderer, testing::Values(hardware, compute),
                         testing::PrintToStringParamName());

}  // namespace rushlight
