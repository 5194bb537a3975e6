#pragma once

#include <cstdint>
#include <vector>

#include "image/ktx2/huffman.hpp"

namespace rushlight::ktx2 {

/// What all slices of a file are coded with.
struct SliceTables {
  std::uint32_t endpoint_count, selector_count;  ///< The sizes of the two codebooks.
  HuffmanTable predictions, endpoint_deltas, selectors, selector_runs;
  std::uint32_t history_size;
};

/// An ETC1S block, as its places in the codebooks.
struct BlockIndices {
  std::uint16_t endpoint, selector;
};

SliceTables read_slice_tables(Bytes bytes, std::uint32_t endpoint_count, std::uint32_t selector_count);

/// The blocks in rows from the top. Every index is within its codebook, or Error is thrown.
std::vector<BlockIndices> read_slice(Bytes bytes, const SliceTables& tables, Size blocks);

}  // namespace rushlight::ktx2
