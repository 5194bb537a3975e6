// node make_samples.mjs FOLDER
// Writes the tests' KTX2 files, from procedural pictures, with Binomial's encoder.
import fs from 'node:fs';
import path from 'node:path';

import { encodeToKTX2 } from 'ktx2-encoder';

let seed = 1;
/** A whole number below `count`, by Park and Miller's generator. */
function below(count) {
  seed = (seed * 48271) % 2147483647;
  return seed % count;
}

function encode(width, height, colorAt, options) {
  const data = new Uint8ClampedArray(width * height * 4);
  for (let i = 0; i < width * height; ++i) data.set(colorAt(i % width, Math.floor(i / width)), i * 4);
  const imageDecoder = async () => ({ width, height, data });
  return encodeToKTX2(new Uint8Array(1), { imageDecoder, generateMipmap: false, ...options });
}

/** Waves around a flat patch, which gives BasisLZ its runs. */
function waves(x, y) {
  if (y >= 8 && y < 32 && x < 60) return [200, 40, 90, 255];
  const wave = (across, down) => 128 + 140 * Math.sin(x * across + y * down);
  return [wave(0.11, 0.07), wave(0.5, -0.3), wave(0.02, 0.23), wave(-0.17, 0.13)];
}
const opaqueWaves = (x, y) => [...waves(x, y).slice(0, 3), 255];
const greyWaves = (x, y) => [...Array(3).fill(waves(x, y)[0]), 255];

/** Each 4x4 block has up to three regions, each a ramp of its own, so that every UASTC mode is the best for some. */
function patchwork() {
  const blocks = new Map();
  const newBlock = () => {
    const [isGrey, isOpaque, reach] = [below(4) === 0, below(2) === 0, [0, 6, 40, 255][below(4)]];
    const ramp = () => {
      const from = Array.from({ length: 4 }, () => below(256));
      return [from, from.map((value) => Math.min(255, Math.max(0, value + below(2 * reach + 1) - reach)))];
    };
    const regions = Array.from({ length: 1 + below(3) }, ramp);
    return { isGrey, isOpaque, regions, isUpright: below(2), freeChannel: below(10), steps: [1, 3, 7, 31][below(4)] };
  };
  return (x, y) => {
    const key = `${x >> 2},${y >> 2}`;
    if (!blocks.has(key)) blocks.set(key, newBlock());
    const { isGrey, isOpaque, regions, isUpright, freeChannel, steps } = blocks.get(key);
    const [from, to] = regions[Math.floor((((isUpright ? x : y) % 4) * regions.length) / 4)];
    const [along, free] = [below(steps + 1) / steps, below(steps + 1) / steps];
    const [r, g, b, a] = from.map((value, i) => value + (to[i] - value) * (i === freeChannel ? free : along));
    return [r, isGrey ? r : g, isGrey ? r : b, isOpaque ? 255 : a];
  };
}

/** Random bits in each mode with each of its partitions, which reach what the encoder seldom or never writes. */
async function randomBlocks() {
  // A mode's code and its length, and then the place, length and number of values of its partition field.
  const modes = [
    [0x01, 4], [0x35, 6], [0x1d, 5, 20, 5, 30], [0x03, 5, 20, 4, 11], [0x13, 5, 20, 5, 30], [0x0b, 5], [0x1b, 5],
    [0x07, 5, 20, 5, 19], [0x17, 5], [0x0f, 5, 28, 5, 30], [0x02, 3], [0x00, 2], [0x06, 3], [0x1f, 5], [0x0d, 5],
    [0x05, 7], [0x15, 6, 29, 5, 30], [0x25, 6], [0x09, 4]];
  const blocks = modes.flatMap(([code, codeLength, place = 0, length = 0, count = 14]) =>
    Array.from({ length: count }, (_, partition) => {
      const block = Uint8Array.from({ length: 16 }, () => below(256));
      const setField = (first, bits, value) => {
        for (let i = 0, at = first; i < bits; ++i, ++at) {
          block[at >> 3] = (block[at >> 3] & ~(1 << (at & 7))) | (((value >> i) & 1) << (at & 7));
        }
      };
      setField(0, codeLength, code);
      setField(place, length, partition);
      return [...block];
    }));
  const file = await encode(blocks.length * 4, 4, waves, { needSupercompression: false });
  file.set(blocks.flat(), file.length - blocks.length * 16);
  return file;
}

async function main() {
  const etc1s = { isUASTC: false, qualityLevel: 255 };
  const samples = {
    'etc1s-rgb': await encode(70, 45, opaqueWaves, { ...etc1s, qualityLevel: 30, generateMipmap: true }),
    'etc1s-rgba': await encode(61, 39, waves, etc1s),
    'etc1s-grey': await encode(18, 7, greyWaves, etc1s),
    'etc1s-1x1': await encode(1, 1, opaqueWaves, etc1s),
    'uastc-rgba': await encode(64, 64, patchwork(), { needSupercompression: false, uastcLDRQualityLevel: 3 }),
    'uastc-rgb-zstandard': await encode(21, 10, opaqueWaves, { generateMipmap: true }),
    'uastc-random-blocks': await randomBlocks(),
  };
  for (const [name, bytes] of Object.entries(samples))
    fs.writeFileSync(path.join(process.argv[2], `${name}.ktx2`), bytes);
}
main();
