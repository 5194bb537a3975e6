// Drives the playground as a user would. With SCREENSHOTS=FOLDER, it keeps pictures of the page.
/* global DataTransfer, document, DragEvent, File */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { assertAlike, canvasOf, copyOfSamples, largestDifference, launch, native, readPng, root, serve } from "./rig.mjs";

const desktop = { viewport: { width: 1366, height: 768 } };
const phone = { viewport: { width: 360, height: 664 }, deviceScaleFactor: 3, hasTouch: true, isMobile: true };
let browser, address;
const errors = [];
before(async () => ([browser, address] = await Promise.all([launch(), serve(path.join(root, "build-web/playground"))])));
after(async () => {
  await browser.close();
  assert.deepEqual(errors, []);
});

async function open(device) {
  const page = await browser.newPage(device);
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(address);
  await shows(page, "#name", "The dungeon");
  return page;
}

const shows = (page, selector, text) => page.locator(selector).filter({ hasText: text }).waitFor();
const button = (page, name) => page.getByRole("button", { name, exact: true });
const chosen = (page) => page.locator("#handles [aria-pressed=true]");
const placeOfChosen = async (page) => (await chosen(page).getAttribute("aria-label")).match(/-?\d+/g).slice(1).map(Number);

async function picture(page) {
  await page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))");
  return canvasOf(page);
}

async function screenshot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
}

/** Saves both files in `folder`, checks that the program renders the scene file as the picture, and gives that. */
async function save(page, folder) {
  const files = [];
  for (const name of ["Save scene file", "Save picture"]) {
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).press("Enter")]);
    files.push(path.join(folder, download.suggestedFilename()));
    await download.saveAs(files[files.length - 1]);
  }
  assertAlike(readPng(files[1]), native(files[0]));
  return readPng(files[1]);
}

function drop(page, files) {
  return page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]));
}

test("with a mouse, lights and switches change the dungeon, and the program renders what is saved", async () => {
  const page = await open(desktop), start = await picture(page);
  assertAlike(start, native("demo:dungeon"));
  for (const [label, ...settings] of [["Shadows", "shadows=off"], ["Bounce light", "bounce=0"], ["Dithering", "dither=ordered", "bands=12"]]) {
    await page.getByLabel(label, { exact: true }).click();
    const switched = await picture(page);
    assert.ok(largestDifference(start, switched) > 5, label);
    // Rounding can tip a pixel that lies on a threshold into the next band.
    const expected = native("demo:dungeon", ...settings.flatMap((setting) => ["--set", setting]));
    const tipped = expected.data.filter((value, at) => Math.abs(value - switched.data[at]) > 1).length;
    assert.ok(tipped <= (label === "Dithering" ? expected.data.length / 5000 : 0), `${label}: ${tipped} values differ`);
    await page.getByLabel(label, { exact: true }).click();
  }

  await button(page, "Add light").click();
  const [x, y] = await placeOfChosen(page), scale = (await page.locator("canvas").boundingBox()).width / 480;
  await chosen(page).hover();
  const ring = await chosen(page).boundingBox();
  await page.mouse.down();
  await page.mouse.move(ring.x + ring.width / 2 + 130 * scale, ring.y + ring.height / 2 - 60 * scale, { steps: 3 });
  await page.mouse.up();
  assert.deepEqual(await placeOfChosen(page), [x + 130, y - 60]);
  await page.getByLabel("Type").selectOption("cone");
  await page.getByLabel("Colour").fill("#50ff90");
  await page.getByLabel("Angle").fill("120");
  await page.getByLabel("Radius").fill("150");
  await screenshot(page, "desktop");

  // One of the dungeon's own torches, which its animation moves.
  await page.locator("#handles button").first().press("Shift+ArrowDown");
  await page.getByLabel("Animate").check();
  const folder = copyOfSamples(), saved = await save(page, folder);
  assertAlike(saved, await picture(page));
  assert.ok(largestDifference(saved, start) > 50);
  assert.match(fs.readFileSync(path.join(folder, "dungeon.lit.json"), "utf8"), /"type": "cone".*"radius": 150.*"angle": 120/);
});

test("by keyboard alone, a light is added, moved, edited and removed", async () => {
  const page = await open(desktop), start = await picture(page);
  const tabTo = async (selector, key = "Tab") => {
    for (let presses = 0; !(await page.evaluate(`document.activeElement.matches('${selector}')`)); ++presses) {
      assert.ok(presses < 60, `${selector} is out of reach`);
      await page.keyboard.press(key);
    }
  };
  await tabTo("#add");
  await page.keyboard.press("Enter");
  const [x, y] = await placeOfChosen(page);
  for (const key of ["ArrowRight", "Shift+ArrowUp"]) await page.keyboard.press(key);
  assert.deepEqual(await placeOfChosen(page), [x + 1, y - 8]);
  const moved = await picture(page);
  await tabTo("[name=intensity]");
  await page.keyboard.press("End");
  assert.ok(largestDifference(moved, await picture(page)) > 30);
  await tabTo("#handles button", "Shift+Tab");
  await page.keyboard.press("Delete");
  assertAlike(await picture(page), start);

  // Tab leads from any ring to that light's controls, past the other rings.
  await tabTo("#handles button", "Shift+Tab");
  await page.keyboard.press("Home");
  await tabTo("[name=intensity]");
  assert.match(await chosen(page).getAttribute("aria-label"), /^Light 1 at/);
});

test("on a phone, all fits the screen, and a finger drags a light", async () => {
  const page = await open(phone);
  await button(page, "Add light").tap();
  const [x, y] = await placeOfChosen(page), ring = await chosen(page).boundingBox();
  const canvas = await page.locator("canvas").boundingBox(), scale = canvas.width / 480;
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...points) => session.send("Input.dispatchTouchEvent", {
    type, touchPoints: points.map((across) => ({ x: ring.x + 22 + across * scale, y: ring.y + 22 })),
  });
  await touch("touchStart", 0);
  for (const across of [40, 80, 120]) await touch("touchMove", across);
  await touch("touchEnd");
  assert.deepEqual(await placeOfChosen(page), [x + 120, y]);
  await screenshot(page, "phone");
  await page.getByLabel("Bounce light").tap();
  assert.deepEqual(await page.locator("canvas").boundingBox(), canvas);
  assert.ok(ring.width >= 44 && canvas.width >= 320);
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
  await save(page, copyOfSamples());
});

test("a dropped map says what it lacks, takes it later, and is saved for the program", async () => {
  const page = await open(desktop), folder = copyOfSamples();
  const from = (...names) => Object.fromEntries(names.map((name) => [name, fs.readFileSync(path.join(folder, name))]));
  await drop(page, from("room.tmx", "tiles.tsx", "bush.tx", "tiles.png", "tiles_n.png"));
  await shows(page, "#warnings", "tree.png");
  await page.getByLabel("Shadows", { exact: true }).uncheck();
  await drop(page, from("tree.png"));
  await page.locator("#warnings").filter({ hasText: "tree.png" }).waitFor({ state: "detached" });
  assertAlike(await save(page, folder), native(path.join(folder, "room.tmx"), "--set", "shadows=off"));

  const other = copyOfSamples();
  await page.locator("#folder").setInputFiles(other);
  await shows(page, "#name", path.basename(other));
  await page.locator("#map").selectOption(`${path.basename(other)}/world.ldtk`);
  await page.locator("#level").selectOption({ label: "Yard" });
  await shows(page, "#name", "Yard");
  await page.locator("canvas").dblclick({ position: { x: 90, y: 40 } });
  await save(page, other);
  assert.match(fs.readFileSync(path.join(other, "world.lit.json"), "utf8"), /"map": "world.ldtk"[^]*"type": "point"/);
});

test("a bad file is explained, the scene stays, and names are text", async () => {
  const page = await open(desktop), start = await picture(page), markup = "<img src=x onerror=alert(1)>";
  await drop(page, { "notes.txt": "" });
  await shows(page, "[role=alert]", "None of these files is a map");
  await drop(page, { [`${markup}.tmx`]: '<map width="1"\n<' });
  await shows(page, "[role=alert]", `${markup}.tmx: line 2: is not valid XML`);
  await screenshot(page, "error");
  assertAlike(await picture(page), start);

  const folder = copyOfSamples(), world = fs.readFileSync(path.join(folder, "world.ldtk"), "utf8");
  await drop(page, { [`${markup}.ldtk`]: world.replace('"Hall"', `"${markup}"`).replaceAll("tiles.png", `${markup}.png`) });
  for (const selector of ["#name", "#warnings", "#level"]) await shows(page, selector, markup);
  assert.equal(await page.locator("img, [role=alert]:not(:empty)").count(), 0);
});
