// The readers cannot wait for a file. So they run on what has arrived, and again once what they missed has.
import { RushlightError } from "./error.js";
import { readable } from "./images.js";
import { keepingWarnings, memoryFiles } from "./module.js";
import type { Files } from "./types.js";
import { readUrl } from "./urls.js";

/** The working folder lies this deep, so that a path can lead up from it. */
const depth = 16;
const home = Array<string>(depth).fill("~");
const homePath = `/${home.join("/")}`;

function steps(path: string): string[] {
  const all = path.startsWith("/") ? [] : [...home];
  for (const step of path.split("/")) {
    if (step === "..") all.pop();
    else if (step !== "." && step !== "") all.push(step);
  }
  return all;
}

/** The shortest way there from the working folder. Undefined for a path that leads out of all its parents. */
function fromHome(path: string): string | undefined {
  const all = steps(path);
  let shared = 0;
  while (shared < depth && all[shared] === "~") ++shared;
  return shared > 0 ? [...Array<string>(depth - shared).fill(".."), ...all.slice(shared)].join("/") : undefined;
}

function removeTree(path: string): void {
  const files = memoryFiles();
  if (!files.isDir(files.stat(path).mode)) return files.unlink(path);
  for (const name of files.readdir(path)) if (name !== "." && name !== "..") removeTree(`${path}/${name}`);
  files.rmdir(path);
}

/** Gives the file at a path from the working folder, if there is one. */
type Finder = (path: string) => Promise<Uint8Array | undefined>;

/** The paths that `map` names are taken from its folder, and stay on its server. */
export function findByUrl(map: URL, name: string): Finder {
  const hasFolder = map.protocol !== "blob:" && map.protocol !== "data:";
  return async (path) => {
    if (path === name) return readUrl(map);
    return hasFolder ? readUrl(new URL(`./${path.split("/").map(encodeURIComponent).join("/")}`, map)) : undefined;
  };
}

/** A file picker drops folders, so a file that is not at its path is taken from the path that ends most like it. */
export function findAmong(files: Files): Finder {
  const backwards = (path: string): string[] => path.normalize().toLowerCase().split("/").reverse();
  const known = [...files.keys()].map((path) => ({ path, ending: backwards(path) }));
  return async (path) => {
    const wanted = backwards(path);
    let best = path, bestLength = 0;
    for (const { path: other, ending } of files.has(path) ? [] : known) {
      let length = 0;
      while (length < wanted.length && ending[length] === wanted[length]) ++length;
      // Folders that were given and differ mean another file of the same name.
      const contradicts = length < ending.length && length < wanted.length && wanted[length] !== "..";
      if (length > bestLength && !contradicts) [best, bestLength] = [other, length];
    }
    const file = files.get(best);
    if (typeof file === "string") return new TextEncoder().encode(file);
    if (!file || file instanceof Uint8Array) return file;
    try {
      return new Uint8Array(await file.arrayBuffer());
    } catch (error) {
      throw new RushlightError("file", `${best}: cannot read: ${(error as Error).message}`);
    }
  };
}

/** The files of one map. */
export class FileSet {
  /** Undefined for one that was sought in vain. */
  readonly #contents = new Map<string, Uint8Array | undefined>();

  constructor(private readonly find: Finder) {}

  /** Says whether there were any. */
  async fetch(paths: string[]): Promise<boolean> {
    const found = await Promise.all(paths.map(async (path) => {
      const file = await this.find(path);
      this.#contents.set(path, file && (await readable(file)));
      return file !== undefined;
    }));
    return found.includes(true);
  }

  /** Runs `work` with the files in place. Paths that it looks for in vain go to `missed`. */
  use<Result>(work: () => Result, warnings: string[] = [], missed = new Set<string>()): Result {
    const files = memoryFiles();
    const stat = files.stat;
    files.mkdirTree(homePath);
    files.chdir(homePath);
    try {
      for (const [path, content] of this.#contents) {
        if (!content) continue;
        try {
          files.mkdirTree(`/${steps(path).slice(0, -1).join("/")}`);
          files.writeFile(path, content, { canOwn: true });
        } catch {
          throw new RushlightError("file", `${path}: cannot be the name of a file`);
        }
      }
      files.stat = (path, dontFollow) => {
        try {
          return stat.call(files, path, dontFollow);
        } catch (error) {
          const wanted = fromHome(path);
          if (wanted && !this.#contents.has(wanted)) missed.add(wanted);
          throw error;
        }
      };
      return keepingWarnings(warnings, work);
    } finally {
      files.stat = stat;
      files.chdir("/");
      removeTree("/~");
    }
  }

  /** Runs `work` until it misses nothing that can be found. `discard` takes the results of the earlier runs. */
  async read<Result>(work: () => Result, warn: (message: string) => void, discard?: (result: Result) => void): Promise<Result> {
    const tidy = (message: string): string => message.replaceAll(`${homePath}/`, "");
    for (;;) {
      const warnings: string[] = [], missed = new Set<string>();
      let outcome: { result: Result } | RushlightError;
      try {
        outcome = { result: this.use(work, warnings, missed) };
      } catch (error) {
        if (!(error instanceof RushlightError)) throw error;
        outcome = error;
      }
      // The readers also look for each folder on the way to a file.
      const folders = new Set([...missed, ...this.#contents.keys()].flatMap((path) =>
        [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index))));
      let isLast = false;
      try {
        isLast = !(await this.fetch([...missed].filter((path) => !folders.has(path))));
      } finally {
        if (!isLast && "result" in outcome) discard?.(outcome.result);
      }
      if (!isLast) continue;
      if (!("result" in outcome)) throw new RushlightError(outcome.code, tidy(outcome.message));
      for (const message of warnings) warn(tidy(message));
      return outcome.result;
    }
  }
}
