// What the tests share. scripts/check-platforms runs them in a project that has the packed package installed.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const root = process.env.RUSHLIGHT_ROOT;
export const samples = path.join(root, "tests/flat/samples");
export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "rushlight-web-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

export const run = (program, words, cwd) => execFileSync(program, words, { cwd, encoding: "utf8", stdio: "pipe" });
export const rushlight = (...words) => run(path.join(root, "build/rushlight"), words);
export const readPng = (file) => PNG.sync.read(fs.readFileSync(file));

/** A new folder with copies of the sample maps. */
export function copyOfSamples() {
  const folder = fs.mkdtempSync(path.join(scratch, "maps-"));
  fs.cpSync(samples, folder, { recursive: true });
  return folder;
}

/** The program's picture. */
export function native(scene, ...options) {
  const file = path.join(scratch, "native.png");
  rushlight("render", scene, "-o", file, ...options);
  return readPng(file);
}

export function largestDifference(a, b) {
  assert.deepEqual([a.width, a.height, a.data.length], [b.width, b.height, b.data.length]);
  return a.data.reduce((most, value, at) => Math.max(most, Math.abs(value - b.data[at])), 0);
}

export function assertAlike(a, b, what = "") {
  const difference = largestDifference(a, b);
  assert.ok(difference <= 1, `${what} differs by ${difference} levels`);
}

/** Serves a folder on loopback. It isolates its pages, which gives them a fine clock. */
export async function serve(folder) {
  const types = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css" };
  const server = http.createServer((request, response) => {
    const file = path.join(folder, path.normalize(decodeURIComponent(request.url)).replace(/\/$/, "/index.html"));
    fs.readFile(file, (error, content) => response.writeHead(error ? 404 : 200, {
      "content-type": types[path.extname(file)] || "application/octet-stream",
      "cross-origin-opener-policy": "same-origin",
      "cross-origin-embedder-policy": "require-corp",
    }).end(content));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening).unref());
  return `http://127.0.0.1:${server.address().port}/`;
}

export function launch() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM || run("which", ["chromium"]).trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/** An empty page in `folder`, where `rushlight` is the installed package. */
export async function blankPage(browser, folder) {
  fs.cpSync("node_modules/rushlight", path.join(folder, "package"), { recursive: true });
  fs.writeFileSync(path.join(folder, "index.html"), "<!doctype html><canvas></canvas>");
  const page = await browser.newPage();
  await page.goto(await serve(folder));
  await page.evaluate("import('./package/index.js').then((all) => (window.rushlight = all).init())");
  return page;
}

export async function canvasOf(page) {
  const url = await page.evaluate("document.querySelector('canvas').toDataURL()");
  return PNG.sync.read(Buffer.from(url.split(",")[1], "base64"));
}
