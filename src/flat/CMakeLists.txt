rushlight_library(flat SELF_CONTAINED
  SOURCES
    # The frame, which runs the stages below in order. kernels.cpp compiles their .inl files.
    renderer.cpp pipeline.cpp thread_pool.cpp buffers.cpp kernels.cpp
    scene/look_settings.cpp scene/outline.cpp scene/placement.cpp scene/scene.cpp scene/texels.cpp scene/text_values.cpp
    scene/cell_layout.cpp scene/cell_shape.cpp scene/tiles.cpp scene/validation.cpp
    compose/draw_list.cpp
    occluders/cell_edges.cpp occluders/edges.cpp occluders/walls.cpp
    lighting/flicker.cpp lighting/light_list.cpp lighting/shadow.cpp lighting/probe.cpp lighting/wall_mount.cpp
    bounce/bounce.cpp
    post/dither.cpp post/palette.cpp post/output.cpp
  USES base optics os_headers
  LINKS hwy::hwy Threads::Threads)

# The kernels keep vectors in structs, which needs a width that is known when they are compiled.
target_compile_definitions(rushlight_flat PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
# Two edges that meet must round their corner alike, or light leaks there: only the code says what is fused.
target_compile_options(rushlight_flat PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-ffp-contract=off>)
