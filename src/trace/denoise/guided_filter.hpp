#pragma once

#include "trace/film/denoise.hpp"

namespace rushlight::trace {

/// denoise() by our own filter. It leaves alpha as it is, and gives the same bits on any number of threads.
void guided_filter(Image& light, const Guides& guides, const Image& errors);

}  // namespace rushlight::trace
