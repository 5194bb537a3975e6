# volk opens the Vulkan loader at run time, so only the headers are needed here.
find_path(RUSHLIGHT_VOLK_FOLDER volk.c REQUIRED)
find_path(RUSHLIGHT_VULKAN_HEADERS vulkan/vulkan.h REQUIRED)
find_package(spirv_cross_core REQUIRED)

rushlight_library(gpu
  SOURCES acceleration.cpp adapters.cpp barriers.cpp cuda.cpp descriptors.cpp device.cpp device_arrays.cpp frame_graph.cpp
          edited_pipelines.cpp
          image_table.cpp memory.cpp pipeline.cpp range_allocator.cpp recorder.cpp reflection.cpp resources.cpp
          schedule.cpp submission.cpp transient_pool.cpp vulkan.cpp watchdog.cpp ${RUSHLIGHT_VOLK_FOLDER}/volk.c
  USES core os
  LINKS spirv-cross-core TBB::tbb ${CMAKE_DL_LIBS})
target_include_directories(rushlight_gpu SYSTEM PUBLIC ${RUSHLIGHT_VOLK_FOLDER} ${RUSHLIGHT_VULKAN_HEADERS})
rushlight_shaders(gpu scatter.comp stretch_records.comp)
