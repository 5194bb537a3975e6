# Building trees for rays, and the CPU's kernels that walk them.
rushlight_library(bvh
  SOURCES binary_tree.cpp binning.cpp build.cpp reinsertion.cpp spatial_splits.cpp traverse.cpp triangle_tree.cpp
  USES core optics
  LINKS hwy::hwy TBB::tbb)
rushlight_skip_scope_checks(bvh)

if(NOT MSVC)
  # Fusing a product into a sum would break the triangle test's watertightness. Without traps, selects need no branch.
  target_compile_options(rushlight_bvh PRIVATE -ffp-contract=off -fno-trapping-math)
  # Packing the parts of a vec3 into vectors makes loads that straddle earlier stores, and each of those stalls.
  target_compile_options(rushlight_bvh PRIVATE -fno-tree-slp-vectorize)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # Highway's fallback keeps vectors in arrays, and GCC would spend a fifth of its time following each load among them.
  set_source_files_properties(traverse.cpp PROPERTIES COMPILE_OPTIONS --param=sccvn-max-alias-queries-per-access=100)
endif()
