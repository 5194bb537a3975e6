// Lengths are pixels, y runs down, and angles are radians, clockwise from +x. Fields mean what those of the C++ API do.

/** Names something in one scene. One that outlives what it named is an error, and never names something else. */
export type Id<Kind extends string> = bigint & { readonly kind: Kind };
export type SheetId = Id<"sheet">;
export type TileId = Id<"tile">;
export type LayerId = Id<"layer">;
export type SpriteId = Id<"sprite">;
export type LightId = Id<"light">;
export type OccluderId = Id<"occluder">;

export type Vec2 = [x: number, y: number];
export type Size = [width: number, height: number];
export type Rect = [x: number, y: number, width: number, height: number];
/** Linear. Where one is given, sRGB as "#rrggbb" serves too. */
export type Color = [red: number, green: number, blue: number];
/** sRGB with straight alpha, from 0 to 255. Where one is given, "#rrggbb" and "#rrggbbaa" serve too. */
export type Rgba = [red: number, green: number, blue: number, alpha: number];
/** The game's own data, from a map editor. */
export type Properties = Record<string, boolean | number | string>;

/** Any of a thing's fields, at any depth. The others keep their defaults, or the values that they have. */
export type Changes<Thing> = { [Key in keyof Thing]?: Change<Key, Thing[Key]> };
type Change<Key, Value> =
  Key extends "color" | "transmission" | "tint" ? Readonly<Value> | string :
  Value extends bigint | null ? Value :
  Value extends (infer Item)[] ? (Item extends number | Vec2 ? Readonly<Value> : readonly Changes<Item>[]) :
  Value extends object ? Changes<Value> : Value;

/** sRGB with straight alpha, in rows from the top. ImageData is one. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8ClampedArray | Uint8Array;
}

/** What a renderer makes. Its data suits the constructor of ImageData. */
export interface Picture extends Pixels {
  data: Uint8ClampedArray;
}

/** A buffer's real values, in rows from the top. */
export interface Values<Data = Uint8ClampedArray | Uint32Array | Float32Array> {
  width: number;
  height: number;
  channels: number;
  data: Data;
}

/** By default a normal map's red is right and its green is up. */
export interface NormalFormat {
  greenDown?: boolean;
  redLeft?: boolean;
}

/** The images of a tileset or a sprite, all of one size. */
export interface Sheet {
  color: Pixels;
  normal?: Pixels;
  emission?: Pixels;
  normalFormat?: NormalFormat;
  /** With no normal map, above 0 makes one from each tile's outline, rounded over this many pixels. */
  bevel?: number;
}

/** A polygon, or an open line that blocks from both sides. */
export interface Outline {
  points: Vec2[];
  closed: boolean;
}

/** A rectangle of a sheet, for cells and sprites to show. */
export interface Tile {
  sheet: SheetId | null;
  /** By default the whole sheet. */
  area: Rect;
  offset: Vec2;
  scale: Vec2;
  /** Collision shapes, from its top left. */
  shapes: Outline[];
  /** Tiles that are shown in its place, in a loop. */
  animation: { tile: TileId; seconds: number }[];
  properties: Properties;
}

/** As in Tiled: first x and y are swapped, then the others apply. */
export interface Flip {
  horizontal: boolean;
  vertical: boolean;
  diagonal: boolean;
}

export interface Cell {
  tile: TileId | null;
  flip: Flip;
  /** Sixths of a turn, from 0 to 5. */
  turns: number;
}

/** What casts a cell's or a sprite's shadow. "automatic" is a tile's shapes, or an upright sprite's footprint. */
export type Casts = "automatic" | "none" | "box" | "shapes" | "alpha";

export interface Blocking {
  /** The share of light that gets through. */
  transmission: Color;
  /** Its shadow from a higher light ends. Infinity by default. */
  height: number;
  mask: number;
}

/** How a layer's cells lie, as in Tiled. */
export interface Grid {
  orientation: "orthogonal" | "isometric" | "staggered" | "hexagonal";
  origin: Vec2;
  staggerColumns: boolean;
  staggerEven: boolean;
  hexSide: number;
}

/** An unbounded grid of cells, and a plane for sprites. */
export interface Layer {
  name: string;
  /** Higher is in front. */
  order: number;
  cellSize: Size;
  grid: Grid;
  drawOrder: "right_down" | "right_up" | "left_down" | "left_up" | "by_y";
  offset: Vec2;
  parallax: Vec2;
  parallaxOrigin: Vec2;
  repeat: Vec2;
  tint: Rgba;
  visible: boolean;
  lit: boolean;
  mask: number;
  casts: Casts;
  blocking: Blocking;
  properties: Properties;
  /** The LDtk level that it belongs to. */
  level: string;
}

export interface Sprite {
  tile: TileId;
  /** With none, it is in front of every layer. */
  layer: LayerId | null;
  /** Where its pivot is. */
  position: Vec2;
  /** In texels from its top left. */
  pivot: Vec2;
  scale: Vec2;
  rotation: number;
  flip: Flip;
  tint: Rgba;
  order: number;
  visible: boolean;
  animationStart: number;
  /** It stands on its pivot: it sorts by it, and takes the shadows that fall there. */
  upright: boolean;
  /** The width and depth of the ellipse that an upright sprite stands on. */
  footprint: Vec2;
  casts: Casts;
  blocking: Blocking;
}

export interface Light {
  type: "point" | "cone" | "directional";
  position: Vec2;
  radius: number;
  color: Color;
  intensity: number;
  radialFalloff: number;
  /** Above the plane. */
  height: number;
  normalStrength: number;
  /** The way a cone or a directional light shines. */
  angle: number;
  /** A cone's full width. */
  spread: number;
  coneSoftness: number;
  /** The radius of the source. 0 gives hard shadows. */
  softness: number;
  /** The share of its light that shows in the air. */
  glow: number;
  castShadows: boolean;
  /** It acts on the layers and occluders whose mask shares a bit with this. */
  mask: number;
  /** From 0 to 1. It follows the view's time. */
  flicker: number;
  flickerSpeed: number;
}

/** Casts a shadow and is not drawn. */
export interface Occluder {
  outline: Outline;
  position: Vec2;
  blocking: Blocking;
}

/** Who asks how much light reaches a point. */
export interface Probe {
  position: Vec2;
  mask: number;
  /** Its own shadow does not count. */
  ignoring: SpriteId | null;
  time: number;
}

export interface View {
  /** In pixels of art. The output is the `upscale` setting times as large. */
  size: Size;
  /** The top left corner in the world. */
  position: Vec2;
  /** For animations and flicker, in seconds. */
  time: number;
  parallax: boolean;
}

/** A frame that a game drew itself, of the view's size. */
export interface Surfaces {
  /** With none, all is white. */
  color?: Pixels;
  normal?: Pixels;
  normalFormat?: NormalFormat;
}

/** An object of a Tiled map, or an entity of an LDtk project. */
export interface MapObject {
  id: string;
  name: string;
  type: string;
  layer: LayerId | null;
  position: Vec2;
  size: Vec2;
  rotation: number;
  outline: Outline;
  properties: Properties;
  sprite: SpriteId | null;
  light: LightId | null;
  occluder: OccluderId | null;
}

export interface Tileset {
  name: string;
  /** By their numbers in the editor. */
  tiles: Map<number, TileId>;
}

/** A level of an LDtk project. */
export interface LevelInfo {
  name: string;
  id: string;
  world: string;
  position: Vec2;
  size: Size;
  depth: number;
}

/** By the keys of listSettings(). A string is written as on the command line. */
export type Settings = Record<string, string | number | boolean | readonly (number | string)[]>;

export interface SettingInfo {
  key: string;
  accepts: string;
  default: string;
  help: string;
}

/** Of the last frame. */
export interface Stats {
  frameMs: number;
  /** Those that reach the view. */
  lights: number;
  /** Sides of occluders near the view. */
  edges: number;
}

/** By their paths, with "/" between folders. */
export type Files = ReadonlyMap<string, Blob | Uint8Array | string>;

export interface LoadOptions {
  /** With these, the file is one of them by its path, and nothing is fetched. */
  files?: Files;
  /** By default warnings go to the console. */
  onWarning?: (message: string) => void;
}

export interface LevelOptions extends LoadOptions {
  /** One level or world of an LDtk project, by name or id. */
  level?: string;
  /** Refuses any reference that leads out of the file's own folder. Set it for other people's maps. */
  confined?: boolean;
  /** For a map at a URL: the path from its folder to the .tiled-project that has its classes. */
  project?: string;
}
