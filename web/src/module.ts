// Starts the WebAssembly module, and calls it.
import { RushlightError } from "./error.js";
import instantiate, { type MemoryFiles, type Module } from "./rushlight.mjs";
import { readUrl, toUrl } from "./urls.js";

let starting: Promise<void> | undefined;
let started: { module: Module; calls: Map<string, number> } | undefined;
let warnings: string[] | undefined;

export function printWarning(message: string): void {
  console.warn("rushlight: %s", message);
}

async function launch(wasm: string | URL | Uint8Array): Promise<void> {
  const wasmBinary = wasm instanceof Uint8Array ? wasm : await readUrl(toUrl(wasm));
  if (!wasmBinary) throw new RushlightError("file", `${wasm}: is missing; give init() the URL of rushlight.wasm`);
  const module = await instantiate({ wasmBinary });
  const names = module.start(RushlightError, (message) => (warnings ? warnings.push(message) : printWarning(message)));
  started = { module, calls: new Map(names.map((name, index) => [name, index])) };
}

export function start(wasm?: string | URL | Uint8Array): Promise<void> {
  return (starting ??= launch(wasm ?? new URL("./rushlight.wasm", import.meta.url)).catch((error: unknown) => {
    starting = undefined;
    throw error;
  }));
}

function running(): NonNullable<typeof started> {
  if (!started) throw new RushlightError("invalid_argument", "the module has not started; first await init()");
  return started;
}

export function memoryFiles(): MemoryFiles {
  return running().module.FS;
}

/** Calls what src/web offers under that name. */
export function call<Result = void>(name: string, ...values: unknown[]): Result {
  const { module, calls } = running();
  const result = module.call(calls.get(name) ?? calls.size, values);
  if (result instanceof RushlightError) throw result;
  return result as Result;
}

/** Runs `work` with its warnings going to `list`. */
export function keepingWarnings<Result>(list: string[], work: () => Result): Result {
  warnings = list;
  try {
    return work();
  } finally {
    warnings = undefined;
  }
}

const forgotten = new FinalizationRegistry<[string, number]>(([kind, address]) => call(`delete${kind}`, address));

/** Something in the module's memory. It is freed by destroy(), or else some time after it is forgotten. */
export class Owned {
  #address: number;

  constructor(private readonly kind: "Scene" | "Renderer", address = call<number>(`new${kind}`)) {
    this.#address = address;
    forgotten.register(this, [kind, address], this);
  }

  get address(): number {
    if (!this.#address) throw new RushlightError("invalid_id", `the ${this.kind.toLowerCase()} was destroyed`);
    return this.#address;
  }

  destroy(): void {
    forgotten.unregister(this);
    if (this.#address) call(`delete${this.kind}`, this.#address);
    this.#address = 0;
  }
}
