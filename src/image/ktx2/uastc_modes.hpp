#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

// The layouts of UASTC's blocks (Khronos Data Format Specification, "Universal ASTC Compressed Texture Images").
namespace rushlight::ktx2 {

/// For each texel in rows from the top, the digit of its subset. Each subset has endpoints of its own.
using Partition = std::string_view;

inline constexpr Partition one_subset[]{"0000000000000000"};

inline constexpr Partition two_subsets[]{
    "0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111", "1111111011101100",
    "0011011101111111", "1110110010000000", "1111111011001000", "0000000000010011", "1100100000000000",
    "0000000101111111", "1111111111101000", "1110100000000000", "1111111100000000", "0000111111111111",
    "1111111111110000", "1000111011111111", "1111111101110001", "0111001100010000", "0011000100000000",
    "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000", "1111011101110011",
    "0110011001100110", "1111000000001111", "1010101010101010", "1111000011110000", "1001001101101100"};

inline constexpr Partition two_subsets_of_mode_7[]{
    "0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011", "1111111100001111",
    "0100010001000100", "0001001111111111", "0111001100110011", "1100000000111100", "0111011100000000",
    "0000000011101110", "1100000000001100", "0111001100000000", "0000000111111111", "1111111111110110",
    "1100110011001000", "1111111110001000", "0011011011001000", "1111011100000000"};

inline constexpr Partition three_subsets[]{"0000000011221122", "1111111100002222", "1111000000002222",
                                           "1111222200000000", "1120112011201120", "0112011201120112",
                                           "0211021102110211", "2000200021112111", "2012201220122012",
                                           "1111000022221111", "0022001100110022"};

/// An endpoint's value is stored as some low bits, under a digit that may be a trit or a quint.
struct EndpointRange {
  unsigned radix, bits;
  /// The terms C and B of ASTC's unquantisation. In B, "b" is the second lowest bit of the value, and so on.
  unsigned digit_scale = 0;
  std::string_view bit_pattern = {};
};

inline constexpr EndpointRange range_12{3, 2, 93, "b000b0bb0"}, range_16{1, 4}, range_32{1, 5},
    range_40{5, 3, 26, "cb0000cbc"}, range_48{3, 4, 22, "dcb000dcb"}, range_160{5, 5, 6, "edcb0000e"},
    range_192{3, 6, 5, "fedcb000f"}, range_256{1, 8};

struct UastcMode {
  unsigned code, code_bits;  ///< What the block starts with.
  unsigned hint_bits;        ///< For transcoding to other block formats, which we skip.
  unsigned components;       ///< 2 is luminance and alpha.
  EndpointRange range;
  unsigned weight_bits;
  unsigned planes = 1;  ///< With 2, one channel has weights of its own.
  unsigned subsets = 1;
  std::span<const Partition> partitions = one_subset;
};

/// It has only an RGBA colour after its code.
inline constexpr std::size_t solid_mode = 8;

inline constexpr std::array<UastcMode, 19> uastc_modes{{
    {0x01, 4, 15, 3, range_192, 4},
    {0x35, 6, 15, 3, range_256, 2},
    {0x1d, 5, 15, 3, range_16, 3, 1, 2, two_subsets},
    {0x03, 5, 15, 3, range_12, 2, 1, 3, three_subsets},
    {0x13, 5, 15, 3, range_40, 2, 1, 2, two_subsets},
    {0x0b, 5, 15, 3, range_256, 3},
    {0x1b, 5, 15, 3, range_160, 2, 2},
    {0x07, 5, 15, 3, range_40, 2, 1, 2, two_subsets_of_mode_7},
    {0x17, 5, 0, 4, range_256, 0},
    {0x0f, 5, 23, 4, range_16, 2, 1, 2, two_subsets},
    {0x02, 3, 17, 4, range_48, 4},
    {0x00, 2, 17, 4, range_48, 2, 2},
    {0x06, 3, 17, 4, range_192, 3},
    {0x1f, 5, 23, 4, range_256, 1, 2},
    {0x0d, 5, 23, 4, range_256, 2},
    {0x05, 7, 23, 2, range_256, 4},
    {0x15, 6, 23, 2, range_256, 2, 1, 2, two_subsets},
    {0x25, 6, 23, 2, range_256, 2, 2},
    {0x09, 4, 15, 3, range_32, 5},
}};

}  // namespace rushlight::ktx2
