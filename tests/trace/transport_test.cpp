#include "support/stage.hpp"

namespace rushlight {

INSTANTIATE_TEST_SUITE_P(Traced, EveryRenderer,
                         testing::Values(RendererChoice{"whitted", RendererKind::whitted},
                                         RendererChoice{"path", RendererKind::path}),
                         testing::PrintToStringParamName());

}  // namespace rushlight
