// Times the "hard" case of `rushlight bench flat` in Chromium, and in the program between those runs.
/* global document, rushlight */
import fs from "node:fs";
import path from "node:path";
import { assertAlike, blankPage, canvasOf, launch, readPng, rushlight as program, scratch } from "./rig.mjs";

const frames = 300, rounds = 5;

/** bench/flat_stage.cpp, through the package. Gives the median of the frames' times. */
function measure(frames) {
  let state = 7n;
  const next = () => {
    let bits = (state = BigInt.asUintN(64, state + 0x9e3779b97f4a7c15n));
    bits = BigInt.asUintN(64, (bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
    bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
    return Number((bits ^ (bits >> 31n)) >> 32n);
  };
  const float = Math.fround, below = (count) => Math.floor((next() * count) / 2 ** 32);
  const between = (low, high) => float(float(low) + float(float(high - low) * (next() >>> 8)) / 2 ** 24);
  const [width, height, border] = [480, 270, 64], scene = new rushlight.Scene(), renderer = new rushlight.Renderer();

  const [color, normal] = [0, 1].map(() => ({ width: 128, height: 16, data: new Uint8Array(4 * 128 * 16) }));
  for (let at = 0; at < color.data.length; ++at) {
    color.data[at] = at % 4 === 3 ? 255 : 80 + below(120);
    normal.data[at] = at % 4 >= 2 ? 255 : 64 + below(128);
  }
  const sheet = scene.addSheet({ color, normal });
  const tiles = Array.from({ length: 8 }, (_, index) => scene.addTile({ sheet, area: [16 * index, 0, 16, 16] }));
  const floor = scene.addLayer(), walls = scene.addLayer({ casts: "box" });
  for (let row = 0; row <= (height + 2 * border) / 16; ++row) {
    for (let column = 0; column <= (width + 2 * border) / 16; ++column) {
      scene.setCell(floor, column, row, { tile: tiles[below(8)] });
      if (between(0, 1) < 0.06) scene.setCell(walls, column, row, { tile: tiles[0] });
    }
  }
  scene.setSettings({ ambient: [0.02, 0.02, 0.03] });
  const movers = Array.from({ length: 64 }, (_, index) => ({
    id: scene.addLight({ type: index % 4 === 3 ? "cone" : "point", radius: height / 5, height: height / 25,
      color: [between(0.2, 1), between(0.2, 1), between(0.2, 1)] }),
    middle: [between(0, width), between(0, height)].map((part) => float(part + border)),
    phase: between(0, 2 * Math.PI),
  }));

  const times = [], warmUp = 5;
  for (let frame = 0; frame < warmUp + frames; ++frame) {
    for (const { id, middle, phase } of movers) {
      const angle = float(phase + float(float(0.1) * frame));
      scene.setLight(id, { angle, position: [Math.cos, Math.sin].map((wave, axis) => middle[axis] + float(20 * float(wave(angle)))) });
    }
    const position = [frame, 7 * frame].map((step) => border - 8 + (step % 16));
    renderer.draw(document.querySelector("canvas"), scene, { size: [width, height], position });
    if (frame >= warmUp) times.push(renderer.stats().frameMs);
  }
  return times.sort((a, b) => a - b)[frames >> 1];
}

const browser = await launch(), page = await blankPage(browser, scratch), figures = path.join(scratch, "figures.json");
let inChromium = Infinity, natively = Infinity, device;
for (let round = 0; round < rounds; ++round) {
  inChromium = Math.min(inChromium, await page.evaluate(measure, frames));
  program("bench", "flat", "--case", "hard", "--size", "480x270", "--frames", `${frames}`, "--json", figures, "--pictures", scratch);
  const text = fs.readFileSync(figures, "utf8");
  natively = Math.min(natively, Number(text.match(/"frame_ms": *([\d.]+)/)[1]));
  device = text.match(/"device": *"(.*?)"/)[1];
}
const last = await canvasOf(page);
await browser.close();
console.log(`64 shadowed lights at 480x270: ${inChromium.toFixed(2)} ms in Chromium, ${natively.toFixed(2)} ms natively ` +
  `(${device}), ${(inChromium / natively).toFixed(2)} times as long`);
assertAlike(last, readPng(path.join(scratch, "flat-hard-270.png")), "the last frame");
