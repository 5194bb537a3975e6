// Pixels from the browser.
import type { Pixels } from "./types.js";

declare const OffscreenCanvas: new (width: number, height: number) => HTMLCanvasElement;

/** The pixels of an image that has loaded, a canvas or a bitmap. A canvas rounds the colours of translucent ones. */
export function pixelsOf(image: HTMLImageElement | HTMLCanvasElement | ImageBitmap): Pixels {
  const [width, height] = "naturalWidth" in image ? [image.naturalWidth, image.naturalHeight] : [image.width, image.height];
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })!;
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, width, height);
}

function toTga({ width, height, data }: Pixels): Uint8Array {
  const trueColor = 2, bits = 32, topFirstWithAlpha = 0x28;
  const header = [0, 0, trueColor, 0, 0, 0, 0, 0, 0, 0, 0, 0, width, width >> 8, height, height >> 8, bits, topFirstWithAlpha];
  const file = new Uint8Array(header.length + data.length);
  file.set(header);
  const bgra = file.subarray(header.length);
  bgra.set(data);
  for (let at = 0; at < data.length; at += 4) {
    bgra[at] = data[at + 2]!;
    bgra[at + 2] = data[at]!;
  }
  return file;
}

/**
 * The file in a form that the module reads: the browser turns a JPEG or a WebP into a plain TGA.
 * @internal
 */
export async function readable(file: Uint8Array): Promise<Uint8Array> {
  const start = String.fromCharCode(...file.subarray(0, 12));
  if (!/^(\xff\xd8\xff|RIFF....WEBP)/s.test(start)) return file;
  try {
    const bitmap = await createImageBitmap(new Blob([file]), { colorSpaceConversion: "none", premultiplyAlpha: "none" });
    return toTga(pixelsOf(bitmap));
  } catch {
    return file;  // The reader says what is wrong, and which map named it.
  }
}
