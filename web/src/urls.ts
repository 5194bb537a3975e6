// Reading URLs, in a page, a worker or Node.js.
import { RushlightError } from "./error.js";

interface NodeProcess {
  cwd(): string;
  getBuiltinModule(name: "fs"): { promises: { readFile(url: URL): Promise<Uint8Array> } };
  getBuiltinModule(name: "url"): { pathToFileURL(path: string): URL };
}
const node = (globalThis as unknown as { process?: NodeProcess }).process;

/** As fetch() would take it. In Node.js, a relative one starts from the working folder. */
export function toUrl(url: string | URL): URL {
  const base = globalThis.document?.baseURI ?? globalThis.location?.href;
  return new URL(url, base ?? node?.getBuiltinModule("url").pathToFileURL(node.cwd() + "/"));
}

/** Undefined if there is no such file. */
export async function readUrl(url: URL): Promise<Uint8Array | undefined> {
  try {
    if (url.protocol === "file:" && node) return await node.getBuiltinModule("fs").promises.readFile(url);
    const response = await fetch(url);
    // Some hosts answer 403 for a missing file, and servers for single-page apps answer with the page.
    if ([403, 404, 410].includes(response.status)) return undefined;
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    if (response.headers.get("content-type")?.startsWith("text/html")) return undefined;
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "EISDIR"].includes((error as { code: string }).code)) return undefined;
    throw new RushlightError("file", `${url.href}: cannot read: ${(error as Error).message}`);
  }
}
