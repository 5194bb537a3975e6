// The package in Chromium.
/* global rushlight, document, OffscreenCanvas */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import {
  assertAlike, blankPage, canvasOf, copyOfSamples, largestDifference, launch, native, root, run, scratch, serve,
} from "./rig.mjs";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

test("the dungeon is the program's, to 1 level in 255", async () => {
  const page = await blankPage(browser, copyOfSamples());
  for (const time of [0, 2.5, 11]) {
    await page.evaluate(async (time) => {
      const scene = await rushlight.loadDungeon();
      scene.animate(time);
      new rushlight.Renderer().draw(document.querySelector("canvas"), scene, { time });
    }, time);
    assertAlike(await canvasOf(page), native("demo:dungeon", "--time", String(time)), `at ${time} s, it`);
  }
});

test("it runs in a worker", async () => {
  const folder = copyOfSamples(), page = await blankPage(browser, folder);
  fs.writeFileSync(path.join(folder, "worker.js"), `import { loadLevel, Renderer } from "./package/index.js";
    const canvas = new OffscreenCanvas(1, 1), scene = await loadLevel("room.tmx");
    new Renderer().draw(canvas, scene);
    postMessage(canvas.transferToImageBitmap());`);
  await page.evaluate(`new Promise((got, onerror) => Object.assign(new Worker("worker.js", { type: "module" }), { onmessage: got, onerror }))
    .then(({ data }) => Object.assign(document.querySelector("canvas"), { width: data.width, height: data.height })
      .getContext("2d").drawImage(data, 0, 0))`);
  assertAlike(await canvasOf(page), native(path.join(folder, "room.tmx")));
});

test("JPEG and WebP art is fetched from other folders, by names that a URL must escape", async () => {
  const folder = copyOfSamples(), page = await blankPage(browser, folder);
  for (const name of ["maps", "art #1"]) fs.mkdirSync(path.join(folder, name));
  for (const kind of ["jpeg", "webp"]) {
    const image = `../art #1/é 100%.${kind}`, file = path.join(folder, "maps/scene.json");
    fs.writeFileSync(path.join(folder, "maps", image), Buffer.from(await page.evaluate(async (kind) => {
      const canvas = new OffscreenCanvas(300, 20), context = canvas.getContext("2d");
      context.fillStyle = "#e07020";
      context.fillRect(0, 3, 290, 9);
      return [...new Uint8Array(await (await canvas.convertToBlob({ type: `image/${kind}`, quality: 1 })).arrayBuffer())];
    }, kind)));
    fs.writeFileSync(file, JSON.stringify({ rushlight: 1, kind: "2d", size: [300, 20], sprites: [{ image }] }));
    await page.evaluate(async () =>
      new rushlight.Renderer().draw(document.querySelector("canvas"), await rushlight.loadLevel("maps/scene.json")));
    assertAlike(await canvasOf(page), native(file), kind);
  }
});

test("the packed package, installed in an empty project, runs the manual's snippets", async () => {
  const project = fs.mkdtempSync(path.join(scratch, "game-"));
  run("npm", ["init", "--yes"], project);
  run("npm", ["install", "--offline", "--no-audit", path.resolve("rushlight.tgz")], project);
  const manual = fs.readFileSync(path.join(root, "docs/web.md"), "utf8");
  const blocks = (language) => [...manual.matchAll(RegExp("```" + language + "\n([^]*?)```", "g"))].map((match) => match[1]);
  fs.writeFileSync(path.join(project, "index.html"), blocks("html")[0]);
  fs.writeFileSync(path.join(project, "game.js"), blocks("js")[0]);
  fs.cpSync(copyOfSamples(), project, { recursive: true });
  fs.copyFileSync(path.join(project, "room.tmx"), path.join(project, "level.tmx"));
  fs.copyFileSync(path.join(project, "tree.png"), path.join(project, "player.png"));

  const page = await browser.newPage(), errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  // Time stands still, since the map has animated tiles.
  await page.addInitScript("const own = requestAnimationFrame; requestAnimationFrame = (work) => own(() => work(0));");
  await page.goto(await serve(project));
  await page.waitForFunction("document.querySelector('canvas').width === 480");
  const first = await canvasOf(page), box = await page.locator("canvas").boundingBox();
  await page.mouse.move(box.x + 400, box.y + 250);
  await page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))");
  // The torch has left the map, which only its own lights and ambient now light.
  const left = await canvasOf(page);
  assertAlike(left, native(path.join(project, "level.tmx"), "--size", "480x270", "--target", "240,135,0"));
  assert.ok(largestDifference(first, left) > 30);
  assert.deepEqual(errors, []);

  // The later snippets go on from the first, and all must pass as TypeScript.
  const imports = 'import { loadSheet, Scene } from "rushlight";\n';
  const [opening, ...later] = blocks("js"), whole = opening + imports + later.map((block) => `{\n${block}}\n`).join("");
  fs.writeFileSync(path.join(project, "whole.mts"), whole.replace('querySelector("canvas")', "$&!"));
  run("/usr/bin/tsc", ["--strict", "--skipDefaultLibCheck", "--target", "es2022", "--module", "node16", "whole.mts"], project);
  await page.evaluate("import('./whole.mjs').then(() => {})");
});
