# The examples, each for a few frames with no display. Vulkan needs a virtual one to present to.
function(add_example_test name)
  add_test(NAME example_${name} COMMAND ${ARGN})
  set_tests_properties(example_${name} PROPERTIES
    ENVIRONMENT "SDL_VIDEODRIVER=offscreen;PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endfunction()
add_example_test(maze maze 1)
add_example_test(hide hide 30)
add_example_test(opengl_host opengl_host 1)
add_example_test(vulkan_host xvfb-run -a env SDL_VIDEODRIVER=x11 $<TARGET_FILE:vulkan_host> 2)
add_example_test(voxels voxels 32x18 --walk=0:0.02 shadows=off indirect=off reflections=off ao=off bloom=off
  antialiasing=none emission.scale=0)
add_example_test(dataset ${RUSHLIGHT_PYTHON} ${PROJECT_SOURCE_DIR}/examples/dataset.py ${CMAKE_CURRENT_SOURCE_DIR}/models
  dataset --scenes 2 --views 2 --size 64 48)

add_test(NAME public_names COMMAND ${RUSHLIGHT_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/public_names.py)
set_tests_properties(public_names PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)

add_test(NAME flat_core_stands_alone
         COMMAND ${RUSHLIGHT_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/stands_alone.py $<TARGET_FILE:rushlight::flat_core>)
