/** The page's element of that id. */
export function byId<Kind extends HTMLElement = HTMLInputElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** Hides the choice where there is none to make. Names from files go in as text. */
export function offer(select: HTMLSelectElement, choices: [value: string, text: string][], chosen: string): void {
  select.replaceChildren(...choices.map(([value, text]) => new Option(text, value, false, value === chosen)));
  select.parentElement!.hidden = choices.length < 2;
}

export function download(name: string, content: BlobPart, type: string): void {
  const url = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** A linear colour as a colour input takes it. */
export function toHex(color: readonly number[]): string {
  const encode = (part: number): number => (part <= 0.0031308 ? 12.92 * part : 1.055 * Math.min(part, 1) ** (1 / 2.4) - 0.055);
  return `#${color.map((part) => Math.round(255 * encode(part)).toString(16).padStart(2, "0")).join("")}`;
}
