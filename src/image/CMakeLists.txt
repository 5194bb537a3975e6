if(EMSCRIPTEN)
  # src/web/codecs.cpp answers for the other formats.
  rushlight_library(image
    SOURCES bitmaps.cpp codecs.cpp gif.cpp metadata.cpp png.cpp
    USES core optics LINKS PkgConfig::codecs)
  return()
endif()

pkg_check_modules(codecs REQUIRED IMPORTED_TARGET GLOBAL spng libturbojpeg libzstd stb zlib)

rushlight_library(image
  SOURCES bitmaps.cpp codecs.cpp flip.cpp gif.cpp jpeg.cpp metadata.cpp pfm.cpp png.cpp radiance.cpp
          ktx2/container.cpp ktx2/etc1s.cpp ktx2/etc1s_slice.cpp ktx2/huffman.cpp ktx2/ktx2.cpp ktx2/uastc.cpp
  USES core optics
  LINKS PkgConfig::codecs TBB::tbb)
rushlight_optional(image OPENEXR PACKAGES OpenEXR SOURCES exr.cpp exr_layers.cpp OTHERWISE no_exr.cpp)
rushlight_optional(image WEBP PACKAGES libwebp libwebpdemux SOURCES webp.cpp OTHERWISE no_webp.cpp)
