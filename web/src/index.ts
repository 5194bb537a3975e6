// Rushlight's 2D lighting, for JavaScript.
import { call, start } from "./module.js";
import type { Pixels, SettingInfo } from "./types.js";

export { type ErrorCode, RushlightError } from "./error.js";
export { pixelsOf } from "./images.js";
export { listLevels, loadDungeon, loadLevel, loadSheet } from "./load.js";
export { type Canvas, Renderer } from "./renderer.js";
export { Scene } from "./scene.js";
export * from "./types.js";

/**
 * Starts the module, once. The functions that load files do so too.
 * `wasm` is the URL or the bytes of rushlight.wasm, for a site that does not keep it beside this file.
 */
export function init(wasm?: string | URL | Uint8Array): Promise<void> {
  return start(wasm);
}

export function listSettings(): SettingInfo[] {
  return call("listSettings");
}

export function listBuffers(): { name: string; help: string }[] {
  return call("listBuffers");
}

/** Unlike a canvas, it keeps the exact colours of translucent pixels. */
export function encodePng(pixels: Pixels): Uint8Array {
  return call("encodePng", pixels);
}
