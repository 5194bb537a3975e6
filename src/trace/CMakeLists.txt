# The CPU ray tracers, and the lights and the film that the GPU's share.
# A frame goes through the folders in the order of this list: tracer.cpp brings the world, the
# lights and the fog up to date, the camera's rays go to an integrator, and their light goes to the film.
find_package(ZLIB REQUIRED)

set(denoiser denoise/atrous.cpp denoise/fireflies.cpp denoise/guided_filter.cpp denoise/plane.cpp denoise/regression.cpp)

rushlight_library(trace
  SOURCES
    options.cpp tracer.cpp
    world/geometry.cpp world/surface.cpp world/texture.cpp world/visibility.cpp world/world.cpp
    lights/emitter.cpp lights/glowing_objects.cpp lights/light_tree.cpp lights/lights.cpp lights/sky.cpp
    guiding/cell_tree.cpp guiding/direction_table.cpp guiding/guide_training.cpp guiding/path_guide.cpp
    media/fog.cpp
    camera/camera_rays.cpp
    integrators/direct_light.cpp integrators/fan_shapes.cpp integrators/fog_light.cpp integrators/path.cpp
    integrators/path_state.cpp integrators/shadow_queue.cpp integrators/soft_shadows.cpp integrators/whitted.cpp
    film/denoise.cpp film/earlier_releases.cpp film/film.cpp film/film_file.cpp film/fingerprint.cpp film/guides.cpp
    film/passes.cpp film/pixel_samples.cpp
    film/cpu_film.cpp film/last_still.cpp
    ${denoiser}
    buffers/box_view.cpp buffers/flow.cpp buffers/labels.cpp buffers/mattes.cpp buffers/subject.cpp
  USES bvh core image optics scene view
  LINKS hwy::hwy TBB::tbb ZLIB::ZLIB)
rushlight_skip_scope_checks(trace)

# What runs at every vertex is compiled as one unit, so that it can be inlined: a call packs and unpacks each vec3.
set_target_properties(rushlight_trace PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
if(CMAKE_UNITY_BUILD AND CMAKE_UNITY_BUILD_BATCH_SIZE EQUAL 0) # Where other targets are one unit, this one is two.
  get_target_property(sources rushlight_trace SOURCES)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP rest)
endif()
set_source_files_properties(
  world/surface.cpp world/texture.cpp lights/emitter.cpp integrators/direct_light.cpp integrators/path.cpp
  integrators/path_state.cpp integrators/soft_shadows.cpp integrators/whitted.cpp
  PROPERTIES UNITY_GROUP shading)

if(NOT MSVC)
  # Without fused products, every processor rounds alike. Without traps, selects need no branch.
  target_compile_options(rushlight_trace PRIVATE -ffp-contract=off -fno-trapping-math)
  # Packing the parts of a vec3 into vectors makes loads that straddle earlier stores, and each of those stalls.
  target_compile_options(rushlight_trace PRIVATE -fno-tree-slp-vectorize)
  # The denoiser marks the loops that are to be vectorised. It needs no OpenMP library.
  target_compile_options(rushlight_trace PRIVATE -fopenmp-simd)
endif()

find_package(OpenImageDenoise QUIET)
if(OpenImageDenoise_FOUND)
  target_link_libraries(rushlight_trace PRIVATE OpenImageDenoise)
  set_source_files_properties(film/denoise.cpp PROPERTIES COMPILE_DEFINITIONS RUSHLIGHT_HAS_DENOISER)
endif()
