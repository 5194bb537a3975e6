// Opens and saves files.
import { encodePng, init, listLevels, loadDungeon, loadLevel } from "rushlight";
import { Editor } from "./editor.js";
import { byId, download, offer } from "./elements.js";
import { dropped, findLevels, type GivenFiles, picked } from "./given-files.js";

const mapChoice = byId<HTMLSelectElement>("map"), levelChoice = byId<HTMLSelectElement>("level");

let editor: Editor;
/** The last map that was given, with all that came with it or after it. It may have failed to open. */
let given = { files: new Map() as GivenFiles, paths: [] as string[], path: "" };
/** What is on the screen. The dungeon has no files. */
let shown = { ...given, level: "" };
/** Files are opened one after another, so that the last to be asked for is the one that stays. */
let queue = Promise.resolve();

function explain(error: unknown): void {
  byId("error").textContent = error instanceof Error ? error.message : String(error);
}

function attempt(work: () => void): void {
  try {
    work();
  } catch (error) {
    explain(error);
  }
}

function inTurn(work: () => Promise<void>): void {
  queue = queue.then(() => {
    byId("error").textContent = "";
    return work();
  }).catch(explain).finally(() => {
    [mapChoice.value, levelChoice.value] = [shown.path, shown.level];
  });
}

function announce(name: string, warnings: string[]): void {
  byId("name").textContent = name;
  byId("warnings").replaceChildren(...warnings.map((text) => Object.assign(document.createElement("li"), { textContent: text })));
}

async function openDungeon(): Promise<void> {
  editor.open(await loadDungeon());
  shown = { files: new Map(), paths: [], path: "dungeon", level: "" };
  for (const choice of [mapChoice, levelChoice]) offer(choice, [], "");
  announce("The dungeon", []);
}

async function openMap(source: typeof given, level = "", keepsLighting = false): Promise<void> {
  const { files, paths, path } = source, warnings: string[] = [];
  const levels = await listLevels(path, { files });
  editor.open(await loadLevel(path, { files, level, onWarning: (message) => warnings.push(message) }), keepsLighting);
  shown = { ...source, level };
  offer(mapChoice, paths.map((each) => [each, each]), path);
  const named = levels.map(({ id, name }): [string, string] => [id, name]);
  offer(levelChoice, named.length > 1 ? [["", "All"], ...named] : [], level);
  announce([path, ...levels.filter(({ id }) => id === level).map(({ name }) => name)].join(": "), warnings);
}

async function take(files: GivenFiles): Promise<void> {
  if (files.size === 0) return;
  const { sceneFiles, maps } = await findLevels(files);
  // Images and scene files add to the map that came before them.
  if (maps.length > 0) given = { files: new Map(), paths: [], path: "" };
  // A lone file that may be a broken map is opened too, so that the reader can say what is wrong with it.
  const doubtful = [...files.keys()].find((path) => /\.(json|ldtkl)$/i.test(path) && files.size === 1);
  const path = sceneFiles[0] ?? maps[0] ?? (given.path || doubtful);
  if (!path) throw new Error("None of these files is a map. Give a .tmx, .tmj or .ldtk file or a scene file, with its images.");
  given = { files: new Map([...given.files, ...files]), paths: [...new Set([...sceneFiles, ...maps, ...given.paths])], path };
  // Images bring no lights of their own, so the user's stay.
  const onlyImages = shown.path === path && [...files.keys()].every((name) => /\.(png|jpe?g|webp|gif|bmp|tga)$/i.test(name));
  await openMap(given, onlyImages ? shown.level : "", onlyImages);
}

/** The name of what is shown, with another ending. */
function nameWith(ending: string): string {
  return shown.path.replace(/.*\//, "").replace(/(\.lit)?\.[^.]*$/, "") + ending;
}

function listen(): void {
  for (const id of ["files", "folder"]) {
    byId(`open-${id}`).addEventListener("click", () => byId(id).click());
    byId(id).addEventListener("change", () => {
      const files = picked(byId(id).files!);
      byId(id).value = "";
      inTurn(() => take(files));
    });
  }
  byId("open-dungeon").addEventListener("click", () => inTurn(openDungeon));
  mapChoice.addEventListener("change", () => {
    const path = mapChoice.value;
    inTurn(() => openMap((given = { ...shown, path })));
  });
  levelChoice.addEventListener("change", () => {
    const level = levelChoice.value;
    inTurn(() => openMap(shown, level));
  });

  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    const files = dropped(event.dataTransfer!);
    inTurn(async () => take(await files));
  });

  byId("save-picture").addEventListener("click", () => attempt(() => {
    download(nameWith(".lit.png"), encodePng(editor.picture()), "image/png");
  }));
  byId("save-scene").addEventListener("click", () => attempt(() => {
    editor.play(false);
    download(nameWith(".lit.json"), editor.scene.sceneFile(), "application/json");
  }));
}

inTurn(async () => {
  await init();
  editor = new Editor(attempt);
  listen();
  await openDungeon();
});
