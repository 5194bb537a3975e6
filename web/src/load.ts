// Maps, scene files and images, by URL or from files that the user gave.
import { RushlightError } from "./error.js";
import { FileSet, findAmong, findByUrl } from "./files.js";
import { call, printWarning, start } from "./module.js";
import { Scene } from "./scene.js";
import type { LevelInfo, LevelOptions, LoadOptions, Sheet } from "./types.js";
import { toUrl } from "./urls.js";

function nameIn(url: URL): string {
  const name = url.pathname.startsWith("/") ? url.pathname.replace(/.*\//, "") : "";
  try {
    return decodeURIComponent(name).replaceAll("/", "_") || "file";
  } catch {
    return name;
  }
}

async function open(file: string | URL, options: LevelOptions): Promise<[FileSet, string]> {
  const { files, confined, project } = options;
  const path = files ? String(file) : nameIn(toUrl(file));
  const find = files ? findAmong(files) : findByUrl(toUrl(file), path);
  const set = new FileSet(async (name) => (confined && name.startsWith("../") ? undefined : find(name)));
  // The reader finds a project by listing folders, so it must be in place beforehand.
  const projects = project ? [project] : [...(files?.keys() ?? [])].filter((name) => name.endsWith(".tiled-project"));
  const [found] = await Promise.all([set.fetch([path]), set.fetch(projects), start()]);
  if (!found) throw new RushlightError("file", `${file}: cannot read: there is no such file`);
  return [set, path];
}

/** Reads a Tiled map, an LDtk project or a 2D scene file, and all that it names. */
export async function loadLevel(file: string | URL, options: LevelOptions = {}): Promise<Scene> {
  const { level = "", confined = false, onWarning = printWarning } = options;
  const [files, path] = await open(file, options);
  const load = (): number => call("loadLevel", path, level, confined);
  const address = await files.read(load, onWarning, (earlier) => call("deleteScene", earlier));
  // A scene file names its map from its own folder, which is to be the source's.
  const saved = path.replace(/[^/]*$/, ".saved.json");
  return Scene.adopt(address, () => files.use(() => call("saveLighting", address, path, saved, level)));
}

/** The demo: torches, a lantern and creatures, in procedural pixel art. Scene.animate() moves them. */
export function loadDungeon(): Promise<Scene> {
  const text = JSON.stringify({ rushlight: 1, kind: "2d", map: "demo:dungeon" });
  return loadLevel("dungeon.json", { files: new Map([["dungeon.json", text]]) });
}

/** The levels of every world of an LDtk project. Other files have none. */
export async function listLevels(file: string | URL, options: LoadOptions = {}): Promise<LevelInfo[]> {
  const [files, path] = await open(file, options);
  return files.read(() => call("listLevels", path), options.onWarning ?? printWarning);
}

/** Reads an image, with `name_n` or `name_normal` and `name_emission` if they lie beside it. */
export async function loadSheet(file: string | URL, options: LoadOptions = {}): Promise<Sheet> {
  const [files, path] = await open(file, options);
  const sheet = await files.read(() => call<Sheet>("loadSheet", path), options.onWarning ?? printWarning);
  if (!sheet.normal?.width) delete sheet.normal;
  if (!sheet.emission?.width) delete sheet.emission;
  return sheet;
}
