// The files that a user picks or drops.
export type GivenFiles = Map<string, File>;

export function picked(list: Iterable<File>): GivenFiles {
  return new Map([...list].map((file) => [file.webkitRelativePath || file.name, file]));
}

async function walk(entry: FileSystemEntry, files: GivenFiles): Promise<void> {
  if (entry.isFile) {
    files.set(entry.fullPath.slice(1), await new Promise((done, failed) => (entry as FileSystemFileEntry).file(done, failed)));
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((done, failed) => reader.readEntries(done, failed));
    if (batch.length === 0) return;
    await Promise.all(batch.filter(({ name }) => !name.startsWith(".")).map((inner) => walk(inner, files)));
  }
}

export async function dropped(transfer: DataTransfer): Promise<GivenFiles> {
  // The transfer can be read only before the first wait.
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return picked(transfer.files);
  const files: GivenFiles = new Map();
  await Promise.all(entries.map((entry) => walk(entry, files)));
  return files;
}

/** The paths of the files that can be opened, each kind in order of name. */
export async function findLevels(files: GivenFiles): Promise<{ sceneFiles: string[]; maps: string[] }> {
  const sceneFiles: string[] = [], maps: string[] = [];
  for (const path of [...files.keys()].sort()) {
    const text = /\.(json|xml)$/i.test(path) ? await files.get(path)!.text() : "";
    if (/"rushlight"\s*:/.test(text)) sceneFiles.push(path);
    else if (/\.(tmx|tmj|ldtk)$/i.test(path) || /"jsonVersion"\s*:|"tilesets"\s*:|<map\s/.test(text)) maps.push(path);
  }
  return { sceneFiles, maps };
}
