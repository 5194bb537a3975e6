// The canvas at its zoom, and a ring on each light that takes the pointer and the keys.
import type { Vec2, View } from "rushlight";
import { byId } from "./elements.js";

/** Lights go by their places in the list that show() was given. */
export interface StageActions {
  choose(index: number): void;
  move(index: number, position: Vec2): void;
  remove(index: number): void;
  add(position: Vec2): void;
}

const arrows: Record<string, Vec2> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Stage {
  readonly canvas = document.querySelector("canvas")!;
  readonly #scroller = byId("stage");
  readonly #frame = byId("frame");
  readonly #rings: HTMLButtonElement[] = [];
  #view: Pick<View, "position" | "size"> = { position: [0, 0], size: [480, 270] };
  #positions: Vec2[] = [];

  constructor(private readonly actions: StageActions) {
    new ResizeObserver(() => this.#layOut()).observe(this.#scroller, { box: "border-box" });
    byId("zoom").addEventListener("input", () => this.#zoom());
    byId("rings").addEventListener("input", () => byId("handles").classList.toggle("faded", !byId("rings").checked));
    this.canvas.addEventListener("dblclick", (event) => actions.add(this.#inView(this.#toWorld(event.clientX, event.clientY))));
  }

  setView(view: View): void {
    this.#view = view;
    this.#layOut();
  }

  /** The middle of what can be seen. */
  middle(): Vec2 {
    const { x, y, width, height } = this.#scroller.getBoundingClientRect();
    return this.#inView(this.#toWorld(x + width / 2, y + height / 2));
  }

  show(positions: Vec2[], chosen: number | undefined): void {
    this.#positions = positions;
    while (this.#rings.length > positions.length) this.#rings.pop()!.remove();
    while (this.#rings.length < positions.length) this.#rings.push(this.#newRing(this.#rings.length));
    const { position: [left, top], size: [width, height] } = this.#view;
    positions.forEach((position, index) => {
      const ring = this.#rings[index]!, [x, y] = this.#inView(position, /*round=*/false);
      ring.style.left = `${(100 * (x - left)) / width}%`;
      ring.style.top = `${(100 * (y - top)) / height}%`;
      ring.setAttribute("aria-label", `Light ${index + 1} at ${position.map(Math.round).join(", ")}`);
      ring.setAttribute("aria-pressed", String(index === chosen));
      // One stop for all, or Tab would choose every later light on its way to the controls.
      ring.tabIndex = index === (chosen ?? 0) ? 0 : -1;
    });
  }

  focus(index: number): void {
    this.#rings[index]?.focus();
  }

  #newRing(index: number): HTMLButtonElement {
    const ring = byId("handles").appendChild(document.createElement("button"));
    let drag: { pointer: Vec2; light: Vec2 } | undefined;
    ring.addEventListener("focus", () => this.actions.choose(index));
    ring.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.actions.choose(index);
      ring.setPointerCapture(event.pointerId);
      drag = { pointer: this.#toWorld(event.clientX, event.clientY), light: this.#inView(this.#positions[index]!, false) };
    });
    ring.addEventListener("pointermove", (event) => {
      if (!drag) return;
      const [x, y] = this.#toWorld(event.clientX, event.clientY), [dx, dy] = [x - drag.pointer[0], y - drag.pointer[1]];
      if (dx !== 0 || dy !== 0) this.actions.move(index, this.#inView([drag.light[0] + dx, drag.light[1] + dy]));
    });
    ring.addEventListener("lostpointercapture", () => (drag = undefined));
    ring.addEventListener("keydown", (event) => {
      const arrow = arrows[event.key], step = event.shiftKey ? 8 : 1, [x, y] = this.#positions[index]!;
      const count = this.#rings.length;
      const other = { Home: 0, End: count - 1, PageUp: (index + count - 1) % count, PageDown: (index + 1) % count }[event.key];
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (arrow) this.actions.move(index, this.#inView([x + arrow[0] * step, y + arrow[1] * step]));
      else if (other !== undefined) this.focus(other);
      else if (event.key === "Delete" || event.key === "Backspace") this.actions.remove(index);
      else return;
      event.preventDefault();
    });
    return ring;
  }

  #toWorld(clientX: number, clientY: number): Vec2 {
    const box = this.#frame.getBoundingClientRect(), { position, size } = this.#view;
    return [position[0] + ((clientX - box.x) * size[0]) / box.width, position[1] + ((clientY - box.y) * size[1]) / box.height];
  }

  #inView(point: Vec2, round = true): Vec2 {
    const { position, size } = this.#view;
    const along = (axis: 0 | 1): number =>
      Math.min(Math.max(round ? Math.round(point[axis]) : point[axis], position[axis]), position[axis] + size[axis]);
    return [along(0), along(1)];
  }

  /** Keeps the middle where it is. */
  #zoom(): void {
    const [x, y] = this.middle(), { position, size } = this.#view;
    this.#layOut();
    const scale = this.#frame.offsetWidth / size[0], { clientWidth, clientHeight } = this.#scroller;
    this.#scroller.scrollTo((x - position[0]) * scale - clientWidth / 2, (y - position[1]) * scale - clientHeight / 2);
  }

  #layOut(): void {
    const [width, height] = this.#view.size, room = this.#scroller.getBoundingClientRect();
    // In the screen's own pixels. A whole number keeps pixel art even, and is worth a little room.
    const most = Math.min(Math.floor(room.width) / width, Math.floor(room.height) / height) * devicePixelRatio;
    const fitted = Math.floor(most) > 0.84 * most ? Math.floor(most) : most;
    const scale = Number(byId("zoom").value) || fitted / devicePixelRatio;
    this.#frame.style.width = `${width * scale}px`;
    this.#frame.style.height = `${height * scale}px`;
    this.canvas.classList.toggle("reduced", scale * devicePixelRatio < 1);
  }
}
