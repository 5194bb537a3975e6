// BasisLZ's coding of a grid of ETC1S blocks (KTX File Format Specification, "ETC1S Slice Decoding").
#include "image/ktx2/etc1s_slice.hpp"

#include <utility>

namespace rushlight::ktx2 {
namespace {

/// A number in chunks, lowest first. The bit after each says whether another follows.
std::uint64_t read_variable_length(BitReader& bits, unsigned chunk_bits) {
  std::uint64_t value = 0;
  for (unsigned shift = 0; shift < 32; shift += chunk_bits) {
    value |= std::uint64_t{bits.read(chunk_bits)} << shift;
    if (bits.read(1) == 0) return value;
  }
  fail_as_damaged("a run is too long");
}

constexpr std::uint64_t shortest_run = 3;

/// Where a block takes its endpoint from.
enum class Prediction { left, above, above_left, delta };

/// One symbol has the predictions of 2x2 blocks, and a further symbol repeats the last for a run.
class PredictionStream {
 public:
  PredictionStream(const HuffmanTable& table, int blocks_across) : table_(table), groups_((blocks_across + 1) / 2) {}

  Prediction next(BitReader& bits, int x, int y) {
    if (x % 2 == 0 && y % 2 == 0) groups_[x / 2] = next_group(bits);
    return static_cast<Prediction>(groups_[x / 2] >> (y % 2 * 4 + x % 2 * 2) & 3);
  }

 private:
  std::uint8_t next_group(BitReader& bits) {
    constexpr std::uint32_t run_symbol = 256;
    if (run_left_ == 0) {
      const std::uint32_t symbol = table_.decode(bits);
      if (symbol > run_symbol) fail_as_damaged("an endpoint's prediction is unknown");
      if (symbol < run_symbol) return last_group_ = symbol;
      run_left_ = shortest_run + read_variable_length(bits, 4);
    }
    --run_left_;
    return last_group_;
  }

  const HuffmanTable& table_;
  std::vector<std::uint8_t> groups_;
  std::uint8_t last_group_ = 0;
  std::uint64_t run_left_ = 0;
};

/// The symbols are the codebook's indices, then the places in a history of them, then a run of the history's first.
/// The history is an approximate move-to-front list: a hit moves halfway, and new entries take turns in the back half.
class SelectorStream {
 public:
  explicit SelectorStream(const SliceTables& tables)
      : tables_(tables), history_(tables.history_size), next_place_(history_.size() / 2) {}

  std::uint16_t next(BitReader& bits) {
    constexpr std::uint32_t long_run_symbol = 63;
    if (run_left_ == 0) {
      const std::uint32_t symbol = tables_.selectors.decode(bits);
      if (symbol < tables_.selector_count) return remember(symbol);
      const std::uint32_t place = symbol - tables_.selector_count;
      if (place != history_.size()) return recall(place);
      const std::uint32_t run = tables_.selector_runs.decode(bits);
      run_left_ = shortest_run + (run == long_run_symbol ? read_variable_length(bits, 7) : run);
    }
    --run_left_;
    return recall(0);
  }

 private:
  std::uint16_t remember(std::uint16_t selector) {
    if (history_.empty()) return selector;
    history_[next_place_] = selector;
    if (++next_place_ == history_.size()) next_place_ /= 2;
    return selector;
  }

  std::uint16_t recall(std::size_t place) {
    if (place >= history_.size()) fail_as_damaged("a selector is not in the history");
    std::swap(history_[place], history_[place / 2]);
    return history_[place / 2];
  }

  const SliceTables& tables_;
  std::vector<std::uint16_t> history_;
  std::size_t next_place_;
  std::uint64_t run_left_ = 0;
};

}  // namespace

SliceTables read_slice_tables(Bytes bytes, std::uint32_t endpoint_count, std::uint32_t selector_count) {
  if (endpoint_count == 0 || selector_count == 0) fail_as_damaged("a codebook is empty");
  BitReader bits(bytes);
  SliceTables tables{.endpoint_count = endpoint_count,
                     .selector_count = selector_count,
                     .predictions = read_huffman_table(bits),
                     .endpoint_deltas = read_huffman_table(bits),
                     .selectors = read_huffman_table(bits),
                     .selector_runs = read_huffman_table(bits),
                     .history_size = bits.read(13)};
  if (bits.has_overrun()) fail_as_damaged("its tables are cut off");
  return tables;
}

std::vector<BlockIndices> read_slice(Bytes bytes, const SliceTables& tables, Size blocks) {
  BitReader bits(bytes);
  PredictionStream predictions(tables.predictions, blocks.width);
  SelectorStream selectors(tables);
  std::vector<BlockIndices> slice;  // It grows, so that a false size takes no memory.
  std::uint32_t endpoint = 0;
  for (int y = 0; y < blocks.height; ++y) {
    for (int x = 0; x < blocks.width; ++x) {
      const auto neighbour = [&](int left, int up) {
        if (x < left || y < up) fail_as_damaged("a block is predicted from outside the image");
        return slice[(y - up) * blocks.width + x - left].endpoint;
      };
      switch (predictions.next(bits, x, y)) {
        case Prediction::left: endpoint = neighbour(1, 0); break;
        case Prediction::above: endpoint = neighbour(0, 1); break;
        case Prediction::above_left: endpoint = neighbour(1, 1); break;
        case Prediction::delta:
          endpoint += tables.endpoint_deltas.decode(bits);
          if (endpoint >= tables.endpoint_count) endpoint -= tables.endpoint_count;
          if (endpoint >= tables.endpoint_count) fail_as_damaged("an endpoint is not in the codebook");
      }
      slice.push_back({static_cast<std::uint16_t>(endpoint), selectors.next(bits)});
    }
    if (bits.has_overrun()) fail_as_damaged("a slice is cut off");
  }
  return slice;
}

}  // namespace rushlight::ktx2
