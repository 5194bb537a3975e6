import { RushlightError } from "./error.js";
import { call, Owned } from "./module.js";
import { Scene } from "./scene.js";
import type { Changes, Picture, Stats, Surfaces, Values, View } from "./types.js";

/** A canvas element or an OffscreenCanvas. */
export interface Canvas {
  width: number;
  height: number;
  getContext(kind: "2d"): { putImageData(image: ImageData, x: number, y: number): void } | null;
}

/** Its bytes are the module's own memory, and last only until the next call. */
type Frame = [width: number, height: number, bytes: Uint8Array];

function copyOf([width, height, bytes]: Frame): Picture {
  return { width, height, data: new Uint8ClampedArray(bytes) };
}

/** Draws scenes, on the calling thread. What a view leaves out is as in the scene's own view(). */
export class Renderer {
  readonly #owned = new Owned("Renderer");

  #call<Result>(name: string, scene: Scene, ...values: unknown[]): Result {
    return call(name, this.#owned.address, Scene.addressOf(scene), ...values);
  }

  /** Frees its memory now, and not some time after it is forgotten. */
  destroy(): void {
    this.#owned.destroy();
  }

  /** Draws and lights the scene in a canvas, and gives the canvas the picture's size. */
  draw(canvas: Canvas, scene: Scene, view: Changes<View> = {}): void {
    const context = canvas?.getContext?.("2d");
    if (!context) throw new RushlightError("invalid_argument", "canvas: must be a canvas that has no context but a 2D one");
    const [width, height, bytes] = this.#call<Frame>("render", scene, view);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const clamped = new Uint8ClampedArray(bytes.buffer, bytes.byteOffset, bytes.length);
    context.putImageData(new ImageData(clamped, width, height), 0, 0);
  }

  /** The picture, or one of listBuffers() in colours made for looking at. */
  render(scene: Scene, view: Changes<View> = {}, buffer = "picture"): Picture {
    return buffer === "picture" ? copyOf(this.#call("render", scene, view)) : this.#call("picture", scene, view, buffer);
  }

  /** One of listBuffers(), with its real values. */
  values(scene: Scene, view: Changes<View>, buffer: string): Values {
    return this.#call("image", scene, view, buffer);
  }

  /** Lights a frame that the game drew itself, with the scene's lights and shadows. */
  relight(scene: Scene, view: Changes<View> = {}, surfaces: Surfaces = {}): Picture {
    return copyOf(this.#call("relight", scene, view, surfaces));
  }

  /** The light alone, in linear RGBA that goes above 1, to multiply into a frame. */
  lightMap(scene: Scene, view: Changes<View> = {}, normals: Omit<Surfaces, "color"> = {}): Values<Float32Array> {
    return this.#call("lightMap", scene, view, normals);
  }

  stats(): Stats {
    return call("stats", this.#owned.address);
  }
}
