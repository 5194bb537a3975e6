find_package(ZLIB REQUIRED)

rushlight_library(trace
  SOURCES
    lights/emitter.cpp lights/light_tree.cpp lights/lights.cpp lights/sky.cpp
    box_view.cpp bsdf.cpp camera_rays.cpp denoise.cpp direct_light.cpp fan_shapes.cpp
    film.cpp film_file.cpp fingerprint.cpp fog.cpp
    fog_light.cpp geometry.cpp labels.cpp passes.cpp path.cpp pixel_samples.cpp shadow_queue.cpp soft_shadows.cpp
    subject.cpp surface.cpp texture.cpp tracer.cpp trail.cpp visibility.cpp whitted.cpp world.cpp
  USES bvh core image optics scene view
  LINKS hwy::hwy TBB::tbb ZLIB::ZLIB)
rushlight_skip_scope_checks(trace)

# What runs at every vertex is compiled as one unit, so that it can be inlined: a call packs and unpacks each vec3.
set_target_properties(rushlight_trace PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(
  lights/emitter.cpp bsdf.cpp direct_light.cpp path.cpp soft_shadows.cpp surface.cpp texture.cpp trail.cpp whitted.cpp
  PROPERTIES UNITY_GROUP shading)

if(NOT MSVC)
  # Without fused products, every processor rounds alike. Without traps, selects need no branch.
  target_compile_options(rushlight_trace PRIVATE -ffp-contract=off -fno-trapping-math)
  # Packing the parts of a vec3 into vectors makes loads that straddle earlier stores, and each of those stalls.
  target_compile_options(rushlight_trace PRIVATE -fno-tree-slp-vectorize)
endif()

find_package(OpenImageDenoise QUIET)
if(OpenImageDenoise_FOUND)
  target_link_libraries(rushlight_trace PRIVATE OpenImageDenoise)
  set_source_files_properties(denoise.cpp PROPERTIES COMPILE_DEFINITIONS RUSHLIGHT_HAS_DENOISER)
endif()
