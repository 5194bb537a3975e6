// UASTC LDR 4x4 (Khronos Data Format Specification, "Universal ASTC Compressed Texture Images").
#include "image/ktx2/uastc.hpp"

#include <utility>

#include "core/error.hpp"
#include "image/ktx2/bit_reader.hpp"
#include "image/ktx2/blocks.hpp"
#include "image/ktx2/uastc_modes.hpp"

namespace rushlight::ktx2 {
namespace {

/// Widens a value by repeating its bits.
constexpr unsigned replicate_bits(unsigned value, unsigned bits, unsigned wanted_bits) {
  unsigned filled = 0, result = 0;
  for (; filled < wanted_bits; filled += bits) result = result << bits | value;
  return result >> (filled - wanted_bits);
}

/// The 8-bit value for each `digit << range.bits | low_bits`.
constexpr std::array<std::uint8_t, 256> unquantized_endpoints(const EndpointRange& range) {
  std::array<std::uint8_t, 256> values{};
  for (unsigned stored = 0; stored < range.radix << range.bits; ++stored) {
    unsigned spread = 0;
    for (const char bit : range.bit_pattern) spread = spread << 1 | (bit == '0' ? 0 : stored >> (bit - 'a') & 1);
    const unsigned from_nearer_end = ((stored >> range.bits) * range.digit_scale + spread) >> 2;
    values[stored] = range.radix == 1 ? replicate_bits(stored, range.bits, 8)
                     : stored & 1     ? 255 - from_nearer_end
                                      : from_nearer_end;
  }
  return values;
}

/// From 0 to 64.
constexpr std::array<std::uint8_t, 32> unquantized_weights(unsigned bits) {
  std::array<std::uint8_t, 32> weights{};
  for (unsigned stored = 0; stored < 1u << bits; ++stored) {
    const unsigned weight = replicate_bits(stored, bits, 6);
    weights[stored] = weight > 32 ? weight + 1 : weight;
  }
  return weights;
}

/// RGBA in 16 bits a channel, so that one multiplication weights all four.
using WideColor = std::uint64_t;
constexpr WideColor one_in_each_channel = 0x0001'0001'0001'0001;

struct Endpoints {
  WideColor low, high;
};

/// ASTC widens each endpoint e to 257 e, and keeps the top byte of the rounded blend. Here that is rearranged to stay
/// within 16 bits. Its rule for sRGB differs by a level at most; like Binomial's transcoder, we use this one for all.
WideColor interpolate(const Endpoints& endpoints, unsigned weight) {
  constexpr WideColor low_bytes = 255 * one_in_each_channel;
  const WideColor sum = endpoints.low * (64 - weight) + endpoints.high * weight;
  return (sum + ((sum + 32 * one_in_each_channel) >> 8 & low_bytes)) >> 6 & low_bytes;
}

Texel narrow(WideColor color) {
  const WideColor pairs = color | color >> 8;
  return (pairs & 0xffff) | (pairs >> 16 & 0xffff0000);
}

/// Five trits are packed in 8 bits, or three quints in 7, as the digits of one number. The last pack may be shorter.
template <unsigned radix, unsigned count>
std::array<unsigned, count> read_digits(BitReader& bits) {
  std::array<unsigned, count> digits{};
  if constexpr (radix > 1) {
    constexpr unsigned per_pack = radix == 3 ? 5 : 3, pack_bits = radix == 3 ? 8 : 7;
    for (unsigned first = 0; first < count; first += per_pack) {
      const unsigned in_pack = std::min(per_pack, count - first);
      unsigned pack = bits.read((in_pack * pack_bits + per_pack - 1) / per_pack);
      for (unsigned i = 0; i < in_pack; ++i, pack /= radix) digits[first + i] = pack % radix;
    }
  }
  return digits;
}

template <std::size_t mode_index>
auto read_subset_endpoints(BitReader& bits) {
  constexpr UastcMode mode = uastc_modes[mode_index];
  static constexpr auto unquantized = unquantized_endpoints(mode.range);
  constexpr WideColor red = 1, green = red << 16, blue = red << 32, alpha = red << 48;
  constexpr auto channels_of =
      mode.components == 2 ? std::array<WideColor, 4>{red | green | blue, alpha} : std::array{red, green, blue, alpha};

  const auto digits = read_digits<mode.range.radix, mode.subsets * mode.components * 2>(bits);
  auto digit = digits.begin();
  std::array<Endpoints, mode.subsets> subsets{};
  for (Endpoints& endpoints : subsets) {
    if (mode.components == 3) endpoints = {255 * alpha, 255 * alpha};
    for (unsigned component = 0; component < mode.components; ++component) {
      endpoints.low |= channels_of[component] * unquantized[*digit++ << mode.range.bits | bits.read(mode.range.bits)];
      endpoints.high |= channels_of[component] * unquantized[*digit++ << mode.range.bits | bits.read(mode.range.bits)];
    }
  }
  return subsets;
}

/// One for each mode, so that the sizes of its fields are constants.
template <std::size_t mode_index>
Block decode_block(BitReader bits) {
  constexpr UastcMode mode = uastc_modes[mode_index];
  static constexpr auto weights = unquantized_weights(mode.weight_bits);
  constexpr unsigned alpha_channel = 3;
  bits.skip(mode.code_bits + mode.hint_bits);
  const std::uint32_t pattern = bits.read(std::bit_width(mode.partitions.size() - 1));
  if (pattern >= mode.partitions.size())
    fail(ErrorCode::format, "the KTX2 has a UASTC block with an unknown partition");
  const Partition partition = mode.partitions[pattern];
  const unsigned second_plane_channel = mode.planes == 2 && mode.components > 2 ? bits.read(2) : alpha_channel;
  const WideColor second_plane = WideColor{255} << second_plane_channel * 16;
  const auto subsets = read_subset_endpoints<mode_index>(bits);

  Block block;
  std::array<bool, mode.subsets> has_begun{};
  for (int i = 0; i < 16; ++i) {
    const int subset = mode.subsets > 1 ? partition[i] - '0' : 0;
    // The first texel of a subset is its anchor, whose weights have a top bit of 0 that is not stored.
    const unsigned weight_bits = std::exchange(has_begun[subset], true) ? mode.weight_bits : mode.weight_bits - 1;
    WideColor color = interpolate(subsets[subset], weights[bits.read(weight_bits)]);
    if constexpr (mode.planes == 2) {
      color = (color & ~second_plane) | (interpolate(subsets[subset], weights[bits.read(weight_bits)]) & second_plane);
    }
    block[i] = narrow(color);
  }
  return block;
}

template <>
Block decode_block<solid_mode>(BitReader bits) {
  bits.skip(uastc_modes[solid_mode].code_bits);
  Block block;
  block.fill(bits.read(32));
  return block;
}

Block refuse_block(BitReader) {
  fail(ErrorCode::format, "the KTX2 has a UASTC block with an unknown mode");
}

constexpr unsigned longest_mode_code = 7;

/// The decoder for each way in which a block may start.
template <std::size_t... mode_indices>
constexpr auto decoders_by_code(std::index_sequence<mode_indices...>) {
  constexpr std::array by_mode{&decode_block<mode_indices>...};
  std::array<Block (*)(BitReader), 1 << longest_mode_code> decoders{};
  decoders.fill(refuse_block);
  for (std::size_t index = 0; index < by_mode.size(); ++index) {
    const UastcMode& mode = uastc_modes[index];
    for (auto start = mode.code; start < decoders.size(); start += 1 << mode.code_bits)
      decoders[start] = by_mode[index];
  }
  return decoders;
}

}  // namespace

Image decode_uastc(Bytes blocks, Size size) {
  static constexpr auto decoders = decoders_by_code(std::make_index_sequence<uastc_modes.size()>());
  return image_of_blocks(size, [&](std::size_t index) {
    // No mode reads past its block. With the later blocks in view, the reader can always load a whole word.
    const BitReader bits(blocks.subspan(index * uastc_block_bytes));
    return decoders[bits.peek(longest_mode_code)](bits);
  });
}

}  // namespace rushlight::ktx2
