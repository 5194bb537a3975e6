import { RushlightError } from "./error.js";
import { call, Owned } from "./module.js";
import type {
  Cell, Changes, Color, Layer, LayerId, LevelInfo, Light, LightId, MapObject, Occluder, OccluderId, Probe, Properties,
  Settings, Sheet, SheetId, Sprite, SpriteId, Tile, TileId, Tileset, Vec2, View,
} from "./types.js";

/** What a Renderer draws. Anything can be added, changed or removed between two frames. What it gives is a copy. */
export class Scene {
  #owned = new Owned("Scene");
  #writeSceneFile?: () => string;

  /** @internal */
  static adopt(address: number, writeSceneFile: () => string): Scene {
    const scene = new Scene();
    scene.destroy();
    scene.#owned = new Owned("Scene", address);
    scene.#writeSceneFile = writeSceneFile;
    return scene;
  }

  /** @internal */
  static addressOf(scene: Scene): number {
    if (!(scene instanceof Scene)) throw new RushlightError("invalid_argument", "scene: must be a Scene; was it awaited?");
    return scene.#owned.address;
  }

  #call<Result = void>(name: string, ...values: unknown[]): Result {
    return call(name, this.#owned.address, ...values);
  }

  /** Frees its memory now, and not some time after it is forgotten. */
  destroy(): void {
    this.#owned.destroy();
    this.#writeSceneFile = undefined;
  }

  addSheet(sheet: Sheet): SheetId { return this.#call("addSheet", sheet); }
  /** Throws while a tile still uses it. */
  removeSheet(id: SheetId): void { this.#call("removeSheet", id); }
  sheets(): SheetId[] { return this.#call("listSheet"); }

  addTile(tile: Changes<Tile>): TileId { return this.#call("addTile", tile); }
  tile(id: TileId): Tile { return this.#call("getTile", id); }
  /** Throws while a cell, a sprite or an animation still uses it. */
  removeTile(id: TileId): void { this.#call("removeTile", id); }
  tiles(): TileId[] { return this.#call("listTile"); }

  addLayer(layer: Changes<Layer> = {}): LayerId { return this.#call("addLayer", layer); }
  layer(id: LayerId): Layer { return this.#call("getLayer", id); }
  setLayer(id: LayerId, changes: Changes<Layer>): void { this.#call("setLayer", id, changes); }
  /** Also removes its cells and sprites. */
  removeLayer(id: LayerId): void { this.#call("removeLayer", id); }
  /** From back to front. */
  layers(): LayerId[] { return this.#call("listLayer"); }
  /** By its name, or as "level/name". */
  findLayer(name: string): LayerId { return this.#call("findLayer", name); }

  cell(layer: LayerId, column: number, row: number): Cell { return this.#call("cell", layer, column, row); }
  /** Replaces the whole cell. With no tile it is empty. */
  setCell(layer: LayerId, column: number, row: number, cell: Changes<Cell>): void {
    this.#call("setCell", layer, column, row, cell);
  }
  cellAt(layer: LayerId, position: Vec2): [column: number, row: number] { return this.#call("cellAt", layer, position); }
  cellCenter(layer: LayerId, column: number, row: number): Vec2 { return this.#call("cellCenter", layer, column, row); }

  addSprite(sprite: Changes<Sprite> & { tile: TileId }): SpriteId { return this.#call("addSprite", sprite); }
  sprite(id: SpriteId): Sprite { return this.#call("getSprite", id); }
  setSprite(id: SpriteId, changes: Changes<Sprite>): void { this.#call("setSprite", id, changes); }
  removeSprite(id: SpriteId): void { this.#call("removeSprite", id); }
  sprites(): SpriteId[] { return this.#call("listSprite"); }

  addLight(light: Changes<Light> = {}): LightId { return this.#call("addLight", light); }
  light(id: LightId): Light { return this.#call("getLight", id); }
  setLight(id: LightId, changes: Changes<Light>): void { this.#call("setLight", id, changes); }
  removeLight(id: LightId): void { this.#call("removeLight", id); }
  lights(): LightId[] { return this.#call("listLight"); }

  addOccluder(occluder: Changes<Occluder>): OccluderId { return this.#call("addOccluder", occluder); }
  occluder(id: OccluderId): Occluder { return this.#call("getOccluder", id); }
  setOccluder(id: OccluderId, changes: Changes<Occluder>): void { this.#call("setOccluder", id, changes); }
  removeOccluder(id: OccluderId): void { this.#call("removeOccluder", id); }
  occluders(): OccluderId[] { return this.#call("listOccluder"); }

  /** As it would be written on the command line. */
  setting(key: string): string { return this.#call("setting", key); }
  setSettings(settings: Settings): void {
    this.#call("setSettings", Object.entries(settings).map(([key, value]) => [key, String(value)]));
  }

  /** Ambient and direct light on flat ground, on the screen or off it: what a white pixel there would show. */
  lightAt(probe: Changes<Probe>): Color { return this.#call("lightAt", probe); }

  /** The file's own view, or else the whole map. A new scene's is 480x270. */
  view(): View { return this.#call("view"); }
  objects(): MapObject[] { return this.#call("objects"); }
  tilesets(): Tileset[] { return this.#call("tilesets"); }
  /** Those of an LDtk project that are in the scene. */
  levels(): LevelInfo[] { return this.#call("levels"); }
  properties(): Properties { return this.#call("properties"); }
  /** Moves the dungeon's creatures. The animations of tiles need only the view's time. */
  animate(seconds: number): void { this.#call("animate", seconds); }

  /** The text of a scene file for what was loaded, with the lights and settings as they are now. It goes beside that file. */
  sceneFile(): string {
    if (!this.#owned.address || !this.#writeSceneFile)
      throw new RushlightError("invalid_argument", "only a scene that was loaded from a file has a scene file");
    return this.#writeSceneFile();
  }
}
