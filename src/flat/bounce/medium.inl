// From the pixels of a block to its cells.

HWY_BEFORE_NAMESPACE();
namespace rushlight::flat::HWY_NAMESPACE {
namespace {

/// A block whose rows have been reduced to one for each row of cells.
struct alignas(64) CellColumns : std::array<float, block_cells * block_side> {};
struct alignas(64) BlockCells : std::array<float, block_cells * block_cells> {};

HWY_INLINE BlockCells sum_columns(const CellColumns& columns, float scale) {
  BlockCells cells;
  for (std::size_t at = 0; at < cells.size(); at += lanes) {
    Floats a, b, c, d;
    LoadInterleaved4(floats, &columns[at * cell_side], a, b, c, d);
    Store((a + b + (c + d)) * all(scale), floats, &cells[at]);
  }
  return cells;
}

HWY_INLINE BlockCells read_cells(const Field& field, ivec2 cell) {
  BlockCells cells;
  for (int y = 0; y < block_cells; ++y)
    std::memcpy(&cells[y * block_cells], field[cell.y + y] + cell.x, sizeof(float) * block_cells);
  return cells;
}

HWY_INLINE void write_cells(const BlockCells& cells, Field& field, ivec2 cell) {
  for (int y = 0; y < block_cells; ++y) {
    std::memcpy(field[cell.y + y] + cell.x, &cells[y * block_cells], sizeof(float) * block_cells);
    hwy::Prefetch(field[cell.y + y] + cell.x + max_lanes);
  }
}

/// One pixel from each row and column of a cell is enough for light this blurred.
constexpr int rook_columns[cell_side] = {1, 3, 0, 2};

/// The rooks of a row of cells that give light. A wall reflects only from its own pixels, and not at all where it is
/// one cell thick: it would shine out of its dark side.
HWY_INLINE std::uint32_t reflecting_rooks(const BlockMask& walls, const Field& open, ivec2 cell, int row) {
  const float* const here = open[cell.y + row] + cell.x;
  std::uint32_t rooks = (1u << block_side) - 1;
  if (here[0] + here[1] + here[2] + here[3] == block_cells) return rooks;
  std::uint32_t in_wall = 0;
  for (int y = 0; y < cell_side; ++y) in_wall |= walls.rows[row * cell_side + y] & 0x1111u << rook_columns[y];
  for (int x = 0; x < block_cells; ++x) {
    if (here[x] != 0) continue;
    const bool thin = here[x - 1] * here[x + 1] + here[x - open.stride()] * here[x + open.stride()] != 0;
    rooks &= ~(15u << x * cell_side) | (thin ? 0 : in_wall);
  }
  return rooks;
}

void gather_reflection(const LitBlock& block, const Field& open, float strength, ivec2 cell, Medium& medium) {
  if (!block.light.has_direct || strength == 0) {
    for (Field& field : medium.reflected) write_cells({}, field, cell);
    return;
  }
  const SrgbDecoder decode;
  std::array<CellColumns, 3> columns;
  const std::size_t stride = block.art.color.stride();
  for (int row = 0; row < block_cells; ++row) {
    const Words rooks = Set(words, reflecting_rooks(block.walls, open, cell, row));
    const std::uint32_t* const art = block.art.color.row(block.corner.y + row * cell_side) + block.corner.x;
    for (int column = 0; column < block_side; column += lanes) {
      const Words bits = strip_bits(column);
      // Each lane takes the row whose rook is in its column.
      const auto pick = [&](auto&& load_row) HWY_ATTR {
        Floats picked = load_row(0);
        HWY_UNROLL(4)
        for (int y = 1; y < cell_side; ++y) {
          picked = IfThenElse(RebindMask(floats, TestBit(Set(words, 0x1111u << rook_columns[y]), bits)), load_row(y),
                              picked);
        }
        return picked;
      };
      const Words packed = BitCast(
          words, pick([&](int y) HWY_ATTR { return BitCast(floats, LoadU(words, art + y * stride + column)); }));
      const Colors albedo = decode(IfThenElseZero(TestBit(rooks, bits), packed));
      const auto reflect_channel = [&](int c, Floats share) HWY_ATTR {
        const float* const light = &block.light.direct[c][row * cell_side * block_side + column];
        Store(share * pick([&](std::ptrdiff_t y) HWY_ATTR { return Load(floats, light + y * block_side); }), floats,
              &columns[c][row * block_side + column]);
      };
      reflect_channel(0, albedo.r);
      reflect_channel(1, albedo.g);
      reflect_channel(2, albedo.b);
    }
  }
  for (int c = 0; c < 3; ++c) write_cells(sum_columns(columns[c], strength / cell_side), medium.reflected[c], cell);
}

/// Returns the share of each cell that glows.
BlockCells gather_emission(const LitBlock& block, float strength, ivec2 cell, Medium& medium) {
  const SrgbDecoder decode;
  std::array<CellColumns, 3> columns;
  CellColumns counts;
  for (int row = 0; row < block_cells; ++row) {
    for (int column = 0; column < block_side; column += lanes) {
      Colors sum = all(vec3(0));
      Floats count = Zero(floats);
      for (int y = row * cell_side; y < (row + 1) * cell_side; ++y) {
        const Words packed = LoadU(words, block.art.emission.row(block.corner.y + y) + block.corner.x + column);
        const FloatMask dark = RebindMask(floats, Eq(packed, Zero(words)));
        if (AllTrue(floats, dark)) continue;
        sum = add_scaled(sum, decode(packed), all(1));
        count = count + IfThenZeroElse(dark, all(1));
      }
      const int at = row * block_side + column;
      Store(sum.r, floats, &columns[0][at]);
      Store(sum.g, floats, &columns[1][at]);
      Store(sum.b, floats, &columns[2][at]);
      Store(count, floats, &counts[at]);
    }
  }
  constexpr float share = 1.0f / (cell_side * cell_side);
  for (int c = 0; c < 3; ++c) write_cells(sum_columns(columns[c], share * strength), medium.emitted[c], cell);
  return sum_columns(counts, share);
}

}  // namespace

void gather_block(const LitBlock& block, const Field& open, const Look& look, ivec2 cell, Medium& medium) {
  prefetch_block(block.art.color.row(block.corner.y) + block.corner.x + block_side, block.art.color.stride());
  gather_reflection(block, open, look.bounce, cell, medium);
  if (!medium.emits) return;
  const BlockCells glowing = gather_emission(block, look.emission_glow * look.emission_scale, cell, medium);
  BlockCells clear = read_cells(open, cell);
  // A floor that glows all over stays a little clear, as it is no wall.
  for (std::size_t at = 0; at < clear.size(); ++at) clear[at] *= std::max(1 - glowing[at], 1e-6f);
  write_cells(clear, medium.clear, cell);
}

}  // namespace rushlight::flat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rushlight::flat {

HWY_EXPORT(gather_block);

void gather_cells(const LitBlock& block, const Field& open, const Look& look, ivec2 cell, Medium& medium) {
  HWY_DYNAMIC_DISPATCH(gather_block)(block, open, look, cell, medium);
}

}  // namespace rushlight::flat
#endif
