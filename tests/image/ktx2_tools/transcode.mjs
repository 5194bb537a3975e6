// node transcode.mjs FOLDER FILE...
// Writes each KTX2 image of the files to FOLDER as NAME.ktx2, with the pixels from Binomial's transcoder as NAME.png.
import fs from 'node:fs';
import path from 'node:path';

import { read } from 'ktx-parse';
import { PNG } from 'pngjs';

import loadTranscoder from './basis_transcoder.cjs';

/** The name and bytes of each KTX2 image in a .ktx2 or .glb file. */
function imagesIn(file) {
  const bytes = fs.readFileSync(file);
  const stem = path.parse(file).name;
  if (bytes.toString('latin1', 0, 4) !== 'glTF') return [[stem, bytes]];
  const jsonEnd = 20 + bytes.readUInt32LE(12);
  const gltf = JSON.parse(bytes.toString('utf8', 20, jsonEnd));
  return (gltf.images || []).flatMap((image, index) => {
    if (image.mimeType !== 'image/ktx2' || image.bufferView === undefined) return [];
    const view = gltf.bufferViews[image.bufferView];
    const start = jsonEnd + 8 + (view.byteOffset || 0);
    return [[`${stem}-${index}`, bytes.subarray(start, start + view.byteLength)]];
  });
}

/** The transcoder gives the channels as stored, where our decoder moves those of such a file to their places. */
function movesChannels(bytes) {
  const { dataFormatDescriptor: [format], keyValue } = read(new Uint8Array(bytes));
  const layout = `${format.colorModel}:${format.samples.map((sample) => sample.channelType & 15)}`;
  return ['163:3,4', '166:5', '166:6'].includes(layout) || (keyValue.KTXswizzle || 'rgba') !== 'rgba';
}

function transcode(basis, name, bytes) {
  const rgba32 = 13;
  const file = new basis.KTX2File(new Uint8Array(bytes));
  if (!file.isValid() || !file.startTranscoding()) throw new Error(`${name}: the transcoder refuses it`);
  const png = new PNG({ width: file.getWidth(), height: file.getHeight() });
  const pixels = new Uint8Array(png.data.length);
  if (!file.transcodeImage(pixels, 0, 0, 0, rgba32, 0, -1, -1)) throw new Error(`${name}: the transcoder fails on it`);
  file.close();
  file.delete();
  png.data.set(pixels);
  return PNG.sync.write(png);
}

async function main() {
  const wasm = path.join(process.argv[1], '../node_modules/three/examples/jsm/libs/basis/basis_transcoder.wasm');
  const basis = await loadTranscoder({ wasmBinary: fs.readFileSync(wasm) });
  basis.initializeBasis();
  const [folder, ...files] = process.argv.slice(2);
  const taken = new Set();
  for (let [name, bytes] of files.flatMap(imagesIn)) {
    if (movesChannels(bytes)) {
      console.log(`${name}: skipped, as it has two channels or a swizzle`);
      continue;
    }
    while (taken.has(name)) name += '+';
    taken.add(name);
    fs.writeFileSync(path.join(folder, `${name}.png`), transcode(basis, name, bytes));
    fs.writeFileSync(path.join(folder, `${name}.ktx2`), bytes);
  }
}
main();
