rushlight_library(flat
  SOURCES
    # The scene
    look_settings.cpp outline.cpp probe.cpp scene.cpp texels.cpp text_values.cpp tiles.cpp validation.cpp
    # The frame, in order
    renderer.cpp pipeline.cpp crew.cpp
    placement.cpp draw_list.cpp compose.cpp
    edges.cpp walls.cpp shadow.cpp light_list.cpp light_pass.cpp
    bounce.cpp sweep.cpp enlarge.cpp
    finish.cpp dither.cpp palette.cpp output.cpp buffers.cpp
  USES core optics image
  LINKS hwy::hwy TBB::tbb)

# The kernels keep vectors in structs, which needs a width that is known when they are compiled.
target_compile_definitions(rushlight_flat PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
# Two edges that meet must round their corner alike, or light leaks there: only the code says what is fused.
target_compile_options(rushlight_flat PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-ffp-contract=off>)
