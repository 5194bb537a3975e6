// The controls of the chosen light. Each is named after its field.
import type { Changes, Light } from "rushlight";
import { byId, toHex } from "./elements.js";

const form = byId<HTMLFormElement>("light");
const controls = [...form.querySelectorAll<HTMLInputElement>("[name]")];
const usualMaxima = new Map(controls.map((control) => [control, Number(control.max)]));
const degree = Math.PI / 180;

export function onLightEdit(edit: (changes: Changes<Light>) => void): void {
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    const { name, type, value, valueAsNumber, checked, dataset } = target as HTMLInputElement;
    const number = valueAsNumber * ("degrees" in dataset ? degree : 1);
    edit({ [name]: type === "range" ? number : type === "checkbox" ? checked : value });
  });
}

export function showLight(light: Light | undefined): void {
  form.hidden = byId("remove").disabled = !light;
  byId("no-light").hidden = Boolean(light);
  if (!light) return;
  for (const control of controls) {
    const label = control.parentElement!, value = light[control.name as keyof Light];
    label.hidden = !(label.dataset.for?.includes(light.type) ?? true);
    if (typeof value === "boolean") {
      control.checked = value;
    } else if (typeof value === "number") {
      const inDegrees = "degrees" in control.dataset;
      let shown = inDegrees ? Math.round(value / degree) : Number(value.toPrecision(3));
      if (control.name === "angle") shown = ((shown % 360) + 360) % 360;
      if (control !== document.activeElement) control.max = String(Math.max(usualMaxima.get(control)!, shown));
      control.value = String(shown);
      label.querySelector("output")!.value = `${shown}${inDegrees ? "°" : ""}`;
    } else {
      control.value = typeof value === "string" ? value : toHex(value);
    }
  }
}
