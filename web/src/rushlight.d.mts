// What Emscripten makes of src/web.

export interface MemoryFiles {
  mkdirTree(path: string): void;
  chdir(path: string): void;
  writeFile(path: string, content: Uint8Array, options: { canOwn: boolean }): void;
  readdir(path: string): string[];
  stat(path: string, dontFollow?: boolean): { mode: number };
  isDir(mode: number): boolean;
  unlink(path: string): void;
  rmdir(path: string): void;
}

export interface Module {
  FS: MemoryFiles;
  start(failure: new (code: never, message: string) => Error, onWarning: (message: string) => void): string[];
  call(index: number, values: unknown[]): unknown;
}

export default function instantiate(options: { wasmBinary: Uint8Array }): Promise<Module>;
