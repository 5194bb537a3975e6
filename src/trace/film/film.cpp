#include "trace/film/film.hpp"

#include <algorithm>
#include <numeric>

#include "core/error.hpp"

namespace rushlight::trace {
namespace {

/// Far above any real light, and low enough that sums and filters of it stay finite.
constexpr float brightest = 1e30f;

double luminance_of(dvec3 light) {
  return glm::dot(light, dvec3(0.2126, 0.7152, 0.0722));
}

/// Calls `visit(tile, pixel of the tile)` for each pixel of a row.
template <class Visit>
void for_each_in_row(const Film& film, int y, const Visit& visit) {
  const FilmTile* row = &film.tiles[static_cast<std::size_t>(y / Tile::side) * tiles_along(film.size.width)];
  for (int x = 0; x < film.size.width; ++x) visit(row[x / Tile::side], y % Tile::side * Tile::side + x % Tile::side);
}

template <class Pixel, class Read>
Image image_of(const Film& film, const Read& read) {
  Image image(film.size, std::is_same_v<Pixel, vec4> ? 4 : 1, PixelType::float32);
  tbb::parallel_for(0, film.size.height, [&](int y) {
    Pixel* next = reinterpret_cast<Pixel*>(image.bytes().data()) + static_cast<std::size_t>(y) * film.size.width;
    for_each_in_row(film, y, [&](const FilmTile& tile, int pixel) { *next++ = static_cast<Pixel>(read(tile, pixel)); });
  });
  return image;
}

template <class Read>
double mean_over(const Film& film, const Read& read) {
  std::vector<double> rows(film.size.height);
  tbb::parallel_for(0, film.size.height, [&](int y) {
    double sum = 0;
    for_each_in_row(film, y, [&](const FilmTile& tile, int pixel) { sum += read(tile, pixel); });
    rows[y] = sum;
  });
  return std::accumulate(rows.begin(), rows.end(), 0.0) / film.size.width / film.size.height;
}

}  // namespace

void FilmTile::add(int pixel, vec4 light) {
  // Only overflow gives a NaN, so it counts as the brightest.
  for (int channel = 0; channel < 4; ++channel)
    light[channel] = light[channel] < brightest ? light[channel] : brightest;
  const double luminance = luminance_of(vec3(light));
  pixels[pixel].light += light;
  pixels[pixel].squares += luminance * luminance;
}

double FilmTile::error(int pixel) const {
  const double sum = luminance_of(pixels[pixel].light), samples = static_cast<double>(count);
  // One sample says nothing of its own spread: it may be all error.
  if (count < 2) return sum;
  return std::sqrt(std::max(pixels[pixel].squares - sum * sum / samples, 0.0) / (samples * (samples - 1)));
}

Film::Film(Size picture, int first)
    : size(picture),
      first_sample(first),
      tiles(static_cast<std::size_t>(tiles_along(size.width)) * tiles_along(size.height)) {}

int Film::fewest_samples() const {
  return static_cast<int>(std::ranges::min_element(tiles, {}, &FilmTile::count)->count);
}

void Film::append(const Film& later) {
  const int next = first_sample + fewest_samples();
  if (next < later.first_sample) {
    fail(ErrorCode::format, "starts at sample {}, but no film has all of samples {} to {}", later.first_sample, next,
         later.first_sample - 1);
  }
  if (first_sample + std::ranges::max_element(tiles, {}, &FilmTile::count)->count > later.first_sample) {
    fail(ErrorCode::format, "starts at sample {}, which is in another film or before the first sample",
         later.first_sample);
  }
  for (std::size_t index = 0; index < tiles.size(); ++index) {
    tiles[index].count += later.tiles[index].count;
    for (int pixel = 0; pixel < Tile::area; ++pixel) {
      tiles[index].pixels[pixel].light += later.tiles[index].pixels[pixel].light;
      tiles[index].pixels[pixel].squares += later.tiles[index].pixels[pixel].squares;
    }
  }
}

Image Film::light() const {
  return image_of<vec4>(*this, [](const FilmTile& tile, int pixel) { return tile.mean(pixel); });
}

Image Film::errors() const {
  return image_of<float>(*this, [](const FilmTile& tile, int pixel) { return tile.error(pixel); });
}

double Film::noise() const {
  const auto luminance = [](const FilmTile& tile, int pixel) { return luminance_of(vec3(tile.mean(pixel))); };
  const double dark = mean_over(*this, luminance) / 10;
  if (dark <= 0) return 0;
  return std::sqrt(mean_over(*this, [&](const FilmTile& tile, int pixel) {
    const double share = tile.error(pixel) / (luminance(tile, pixel) + dark);
    return share * share;
  }));
}

}  // namespace rushlight::trace
