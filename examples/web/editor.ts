// One scene, with its lights to choose and change.
import { type Changes, type Light, type LightId, listSettings, type Pixels, Renderer, Scene, type Vec2 } from "rushlight";
import { byId } from "./elements.js";
import { onLightEdit, showLight } from "./light-form.js";
import { Stage } from "./stage.js";
import { adoptSettings, onSettingsEdit, showSettings } from "./switches.js";

export class Editor {
  scene = new Scene();
  readonly #renderer = new Renderer();
  readonly #stage: Stage;
  #lights: LightId[] = [];
  #chosen: number | undefined;
  #time = 0;
  #playingSince: number | undefined;
  #frameIsDue = false;

  /** `attempt` runs some work, and shows the user any error from it. */
  constructor(private readonly attempt: (work: () => void) => void) {
    this.#stage = new Stage({
      choose: (index) => this.#change(() => (this.#chosen = index)),
      move: (index, position) => this.#edit(index, { position }),
      remove: (index) => this.#remove(index),
      add: (position) => this.#add(position),
    });
    onLightEdit((changes) => this.#edit(this.#chosen!, changes));
    onSettingsEdit((choose) => this.#change(() => this.scene.setSettings(choose(this.scene))));
    byId("add").addEventListener("click", () => this.#add(this.#stage.middle()));
    byId("remove").addEventListener("click", () => this.#remove(this.#chosen!));
    byId("animate").addEventListener("input", () => this.play(byId("animate").checked));
  }

  /** Takes the scene over. If it cannot be drawn, this throws and the earlier one stays. */
  open(scene: Scene, keepsLighting = false): void {
    try {
      if (keepsLighting) this.#copyLightingTo(scene);
      this.#renderer.draw(this.#stage.canvas, scene);
    } catch (error) {
      scene.destroy();
      throw error;
    }
    this.scene.destroy();
    [this.scene, this.#lights, this.#chosen] = [scene, scene.lights(), undefined];
    if (!keepsLighting) adoptSettings(scene);
    this.#stage.setView(scene.view());
    this.play(byId("animate").checked);
  }

  /** Stopping goes back to the start, which is the moment that a scene file holds. */
  play(isOn: boolean): void {
    byId("animate").checked = isOn;
    this.#playingSince = isOn ? performance.now() : undefined;
    this.#change(() => this.scene.animate((this.#time = 0)));
  }

  picture(): Pixels {
    return this.#renderer.render(this.scene, { time: this.#time });
  }

  #copyLightingTo(scene: Scene): void {
    for (const id of scene.lights().reverse()) scene.removeLight(id);
    for (const id of this.#lights) scene.addLight(this.scene.light(id));
    scene.setSettings(Object.fromEntries(listSettings().map(({ key }) => [key, this.scene.setting(key)])));
  }

  #add(position: Vec2): void {
    this.#change(() => {
      // Or all but the first light's pool would turn black.
      if (this.#lights.length === 0 && this.scene.setting("ambient") === "auto") this.scene.setSettings({ ambient: "#585870" });
      const radius = Math.round(Math.min(Math.max(Math.min(...this.scene.view().size) / 3, 48), 400));
      const lamp = { position, radius, color: "#ffd9a8", intensity: 2, radialFalloff: 3, height: 12, softness: 3 };
      this.#chosen = this.#lights.push(this.scene.addLight(lamp)) - 1;
    });
    this.#stage.focus(this.#lights.length - 1);
  }

  /** An edited light is a new one, so that the dungeon's animation lets go of it. */
  #edit(index: number, changes: Changes<Light>): void {
    this.#change(() => {
      const id = this.#lights[index]!;
      this.scene.setLight(id, changes);
      const light = this.scene.light(id);
      this.scene.removeLight(id);
      this.#lights[index] = this.scene.addLight(light);
    });
  }

  #remove(index: number): void {
    byId("add").focus({ preventScroll: true });
    this.#change(() => {
      this.scene.removeLight(this.#lights.splice(index, 1)[0]!);
      this.#chosen = undefined;
    });
  }

  #change(work: () => void): void {
    this.attempt(work);
    this.#showLights();
    showLight(this.#chosen === undefined ? undefined : this.scene.light(this.#lights[this.#chosen]!));
    showSettings(this.scene);
    this.#drawSoon();
  }

  #showLights(): void {
    this.#stage.show(this.#lights.map((id) => this.scene.light(id).position), this.#chosen);
  }

  #drawSoon(): void {
    if (!this.#frameIsDue) requestAnimationFrame(() => this.attempt(() => this.#draw()));
    this.#frameIsDue = true;
  }

  #draw(): void {
    this.#frameIsDue = false;
    if (this.#playingSince !== undefined) {
      this.scene.animate((this.#time = (performance.now() - this.#playingSince) / 1000));
      this.#showLights();
    }
    this.#renderer.draw(this.#stage.canvas, this.scene, { time: this.#time });
    const count = this.#lights.length, milliseconds = this.#renderer.stats().frameMs.toFixed(1);
    const figures = [this.scene.view().size.join("×"), `${count} light${count === 1 ? "" : "s"}`, `${milliseconds} ms`];
    byId("figures").textContent = figures.join(" · ");
    if (this.#playingSince !== undefined) this.#drawSoon();
  }
}
