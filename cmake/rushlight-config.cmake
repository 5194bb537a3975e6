# find_package(rushlight [COMPONENTS 3d flat flat_core])
#   3d         rushlight::rushlight  every renderer and reader
#   flat       rushlight::flat       2D alone, with no Vulkan or glTF code
#   flat_core  rushlight::flat_core  2D with no codecs or readers
include(${CMAKE_CURRENT_LIST_DIR}/rushlight-targets.cmake)

set(rushlight_flat_core_FOUND TRUE)
if(TARGET rushlight::flat)
  set(rushlight_flat_FOUND TRUE)
endif()
if(TARGET rushlight::rushlight)
  set(rushlight_3d_FOUND TRUE)
endif()
foreach(component IN LISTS rushlight_FIND_COMPONENTS)
  if(rushlight_FIND_REQUIRED_${component} AND NOT rushlight_${component}_FOUND)
    set(rushlight_FOUND FALSE)
    set(rushlight_NOT_FOUND_MESSAGE "This installation has no component \"${component}\"; they are 3d, flat and flat_core.")
  endif()
endforeach()
