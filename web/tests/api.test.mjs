// The package in Node.js.
/* global Blob */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { before, test } from "node:test";
import zlib from "node:zlib";
import { PNG } from "pngjs";
import { encodePng, init, listLevels, loadDungeon, loadLevel, loadSheet, Renderer, Scene } from "rushlight";
import { assertAlike, copyOfSamples, native, readPng, root, samples } from "./rig.mjs";

before(() => init());

const plain = (width, height, rgba) =>
  ({ width, height, data: Uint8Array.from({ length: 4 * width * height }, (_, at) => rgba[at % 4]) });
const pixelAt = ({ width, data }, x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];
const sample = (name) => fs.readFileSync(path.join(samples, name));
const near = (got, expected) => assert.ok(Math.abs(got - expected) < 2e-3, `${got} is not ${expected}`);

test("the package is under 600 kB gzipped, and has the project's version", (t) => {
  const folder = "node_modules/rushlight/";
  const code = fs.readdirSync(folder).filter((name) => /\.(m?js|wasm)$/.test(name));
  const size = code.reduce((sum, name) => sum + zlib.gzipSync(fs.readFileSync(folder + name)).length, 0);
  t.diagnostic(`${size} bytes gzipped`);
  assert.ok(code.includes("rushlight.wasm") && size < 600e3);
  const version = fs.readFileSync(path.join(root, "CMakeLists.txt"), "utf8").match(/rushlight VERSION (\S+)/)[1];
  assert.equal(JSON.parse(fs.readFileSync(folder + "package.json")).version, version);
});

test("a light follows its formula, above 1 too, and a wall stops it", () => {
  const scene = new Scene(), renderer = new Renderer(), view = { size: [64, 64] };
  scene.addLight({ position: [0.5, 0.5], radius: 40, intensity: 4 });
  const expected = 4 * (1 - 0.5 ** 2) ** 2;
  near(scene.lightAt({ position: [20.5, 0.5] })[0], expected);
  near(renderer.lightMap(scene, view).data[4 * 20], expected);
  near(renderer.values(scene, view, "lightmap").data[4 * 20], expected);
  const wall = scene.addOccluder({ outline: { points: [[10, -9], [10, 9]], closed: false } });
  assert.deepEqual(scene.lightAt({ position: [20.5, 0.5] }), [0, 0, 0]);
  scene.setOccluder(wall, { blocking: { transmission: [0.5, 0, 0] } });
  near(scene.lightAt({ position: [20.5, 0.5] })[0], expected / 2);
});

test("unlit cells, sprites and a game's own frame come out as drawn", () => {
  const scene = new Scene(), renderer = new Renderer(), view = { size: [8, 8] };
  const tileOf = (rgba) => scene.addTile({ sheet: scene.addSheet({ color: plain(2, 2, rgba) }) });
  const layer = scene.addLayer({ name: "floor", cellSize: [2, 2] }), red = tileOf([200, 9, 9, 255]);
  scene.setCell(scene.findLayer("floor"), 1, 2, { tile: red });
  const player = scene.addSprite({ tile: tileOf([1, 2, 250, 255]) });
  scene.setSprite(player, { position: [6, 0] });
  scene.setSettings({ background: "#102030", upscale: 2 });
  const picture = renderer.render(scene, view);
  assert.deepEqual([[4, 8], [15, 3], [0, 0]].map((at) => pixelAt(picture, ...at)),
    [[200, 9, 9, 255], [1, 2, 250, 255], [16, 32, 48, 255]]);
  assert.equal(scene.cell(layer, ...scene.cellAt(layer, [3, 5])).tile, red);
  assert.deepEqual(pixelAt(renderer.relight(scene, view, { color: plain(8, 8, [7, 99, 180, 255]) }), 9, 9), [7, 99, 180, 255]);
  assert.deepEqual([...PNG.sync.read(Buffer.from(encodePng(picture))).data], [...picture.data]);
});

test("every field is in the types, and can be given back", async () => {
  const scene = await loadLevel(path.join(samples, "version-1.json"));
  const types = fs.readFileSync("node_modules/rushlight/types.d.ts", "utf8");
  const fieldsOf = (kind) => types.match(RegExp(`interface ${kind} {[^]*?^}`, "m"))[0].match(/(?<=^ {4})\w+(?=:)/gm).sort();
  for (const kind of ["Light", "Sprite", "Layer", "Occluder", "Tile"]) {
    const name = kind.toLowerCase(), thing = scene[name](scene[`${name}s`]()[0]);
    assert.deepEqual(Object.keys(thing).sort(), fieldsOf(kind));
    assert.deepEqual(scene[name](scene[`add${kind}`](thing)), thing);
  }
  const others = { View: scene.view(), MapObject: scene.objects()[0], LevelInfo: scene.levels()[0], Stats: new Renderer().stats() };
  for (const [kind, thing] of Object.entries(others)) assert.deepEqual(Object.keys(thing).sort(), fieldsOf(kind));
});

test("bad values are errors that name their place, and change nothing", () => {
  const scene = new Scene(), renderer = new Renderer(), id = scene.addLight({ radius: 7 });
  for (const [work, message] of [
    [() => scene.setLight(id, { radius: 9, intensty: 1 }), /unknown field "intensty"; did you mean "intensity"/],
    [() => scene.setLight(id, { position: [1] }), /position: must be \[x, y\], got an array of 1/],
    [() => scene.setLight(id, { radius: NaN }), /radius: must be/],
    [() => scene.addLight({ type: "spot" }), /type: cannot be "spot"/],
    [() => scene.removeLight(undefined), /id: must be an id or null, got undefined/],
    [() => scene.addSheet({ color: { width: 2, height: 2, data: new Uint8Array(3) } }), /color: data: must have 16 bytes/],
    [() => scene.setSettings({ bounce: 1, bands: "1x" }), /bands/],
    [() => renderer.render(scene, { size: [0, 5] }), /size: must be/],
    [() => renderer.render(Promise.resolve(scene)), /must be a Scene/],
    [() => scene.sceneFile(), /loaded from a file/],
  ]) assert.throws(work, { name: "RushlightError", code: "invalid_argument", message });
  assert.deepEqual([scene.light(id).radius, scene.setting("bounce")], [7, "0"]);
  assert.throws(() => new Scene().light(id), { code: "invalid_id" });
  assert.throws(() => renderer.lightMap(scene, { size: [16384, 16384] }), { code: "out_of_memory" });
  scene.destroy();
  scene.destroy();
  assert.throws(() => renderer.render(scene), { code: "invalid_id", message: "the scene was destroyed" });
});

test("maps and scene files come out as the program renders them", async () => {
  for (const name of ["room.tmx", "room.tmj", "world.ldtk", "version-1.json"]) {
    const file = path.join(samples, name);
    assertAlike(new Renderer().render(await loadLevel(file, { onWarning() {} })), native(file), name);
  }
});

test("compressed layers are read", async () => {
  const cells = Buffer.from(Uint32Array.of(1, 0, 2).buffer);
  // A Zstandard frame with one raw block (RFC 8878).
  const zstd = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x20, 12, (12 << 3) | 1, 0, 0, ...cells]);
  for (const [compression, data] of Object.entries({ gzip: zlib.gzipSync(cells), zstd })) {
    const map = `<map width="3" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" source="../sets/tiles.tsx"/>
      <layer width="3" height="1"><data encoding="base64" compression="${compression}">${data.toString("base64")}</data></layer></map>`;
    // As from a file picker: with no folders.
    const files = new Map([["m.tmx", map], ["Tiles.tsx", sample("tiles.tsx")], ["tiles.png", new Blob([sample("tiles.png")])]]);
    const scene = await loadLevel("m.tmx", { files, onWarning: assert.fail }), { tiles } = scene.tilesets()[0];
    assert.deepEqual([0, 1, 2].map((column) => scene.cell(scene.layers()[0], column, 0).tile), [tiles.get(0), null, tiles.get(1)]);
    await assert.rejects(loadLevel("m.tmx", { files, confined: true }), /lies outside/);
  }
});

test("numbers are read as the program reads them", () => {
  const scene = new Scene();
  scene.setSettings({ bounce: "+25e-2" });
  assert.equal(scene.setting("bounce"), "0.25");
  for (const bounce of ["0x1", "1 2", "1e999", ""]) assert.throws(() => scene.setSettings({ bounce }), /bounce/);
});

test("a sheet comes with the normal map beside it", async () => {
  const sheet = await loadSheet(path.join(samples, "tiles.png"));
  assert.deepEqual([...sheet.normal.data], [...readPng(path.join(samples, "tiles_n.png")).data]);
  assert.ok(new Scene().addSheet(sheet));
});

test("a lost image is one warning, and a lost or broken map is an error", async () => {
  const folder = copyOfSamples(), warnings = [];
  fs.rmSync(path.join(folder, "tree.png"));
  await loadLevel(path.join(folder, "room.tmx"), { onWarning: (message) => warnings.push(message) });
  assert.equal(warnings.filter((message) => message.includes("tree.png")).length, 1);
  await assert.rejects(loadLevel(path.join(folder, "none.tmx")), { code: "file", message: /none\.tmx/ });
  await assert.rejects(loadLevel("a.tmx", { files: new Map([["a.tmx", "<map>\n<layer"]]) }),
    { code: "format", message: /^a\.tmx: line 2: is not valid XML/ });
});

test("the program renders a saved scene file alike", async () => {
  const folder = copyOfSamples(), world = path.join(folder, "world.ldtk"), saved = path.join(folder, "saved.json");
  assert.deepEqual((await listLevels(world)).map(({ name }) => name), ["Hall", "Yard"]);
  for (const scene of [await loadLevel(world, { level: "Yard" }), await loadDungeon()]) {
    const [x, y] = scene.view().position;
    scene.addLight({ type: "cone", position: [x + 3, y + 4], angle: 0.7, color: "#40c0ff", flicker: 0.5 });
    fs.writeFileSync(saved, scene.sceneFile());
    assertAlike(new Renderer().render(scene), native(saved));
  }
});
