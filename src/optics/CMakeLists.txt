# Headers only. Each is read by both the C++ and the GLSL compiler; see shared.h.
add_library(rushlight_optics INTERFACE)
target_link_libraries(rushlight_optics INTERFACE rushlight_base)
rushlight_check_includes(optics base)
