// The controls of the scene's settings.
import type { Scene, Settings } from "rushlight";
import { byId, toHex } from "./elements.js";

/** What each switch turns back on: the file's own values, where it has them. */
let own = { bounce: "1", dither: "ordered", bands: "0" };

export function adoptSettings(scene: Scene): void {
  const [bounce, dither] = [scene.setting("bounce"), scene.setting("dither")];
  own = { bounce: bounce === "0" ? "1" : bounce, dither: dither === "none" ? "ordered" : dither, bands: scene.setting("bands") };
}

export function showSettings(scene: Scene): void {
  byId("shadows").checked = scene.setting("shadows") === "on";
  byId("bounce").checked = scene.setting("bounce") !== "0";
  byId("dither").checked = scene.setting("dither") !== "none";
  const ambient = scene.setting("ambient").replace("auto", scene.lights().length > 0 ? "0" : "1").split(",").map(Number);
  byId("ambient").value = toHex([0, 1, 2].map((channel) => ambient[channel % ambient.length]!));
}

export function onSettingsEdit(edit: (choose: (scene: Scene) => Settings) => void): void {
  const watch = (id: string, choose: (control: HTMLInputElement, scene: Scene) => Settings): void =>
    byId(id).addEventListener("input", () => edit((scene) => choose(byId(id), scene)));
  watch("shadows", ({ checked }) => ({ shadows: checked }));
  watch("bounce", ({ checked }) => ({ bounce: checked ? own.bounce : 0 }));
  watch("ambient", ({ value }) => ({ ambient: value }));
  watch("dither", ({ checked }, scene) => {
    // Dithering shows only between bands of light, or between a palette's colours.
    const needsBands = checked && own.bands === "0" && scene.setting("palette") === "none";
    return { dither: checked ? own.dither : "none", bands: needsBands ? 12 : own.bands };
  });
}
