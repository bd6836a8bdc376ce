// The page in headless Chromium, against the native `throng`.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

const LAPTOP = { viewport: { width: 1366, height: 768 } };
const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };
// Only a test that fails waits so long.
const PATIENCE = 180_000;

const folder = mkdtempSync(join(tmpdir(), "throng-"));
let server, address, browser;

before(async () => {
  const options = ["--bind", "127.0.0.1", "--directory", "target/web", "0"];
  server = spawn("python3", ["-u", "-m", "http.server", ...options], { stdio: ["ignore", "pipe", "ignore"] });
  address = String(await once(server.stdout, "data")).match(/http:\/\/[\d.:]+/)[0];
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader"] });
});

after(async () => {
  await browser?.close();
  server.kill();
  rmSync(folder, { recursive: true });
});

// What the page should show after `throng run` with these options.
function native(...options) {
  const summary = execFileSync("target/release/throng", ["run", "--json", ...options]);
  const { tick, state_hash } = JSON.parse(summary);
  return `tick ${tick}, state hash ${state_hash}`;
}

async function visit(context, query, screen = LAPTOP) {
  const page = await browser.newPage(screen);
  context.after(() => page.close());
  page.setDefaultTimeout(PATIENCE);
  await page.goto(`${address}/?${query}`);
  return page;
}

async function expect(page, text) {
  const output = page.locator("output");
  await output.filter({ hasText: text }).waitFor().catch(() => {});
  assert.ok((await output.textContent()).includes(text), `${await output.textContent()}, not ${text}`);
}

async function drop(page, name, bytes) {
  await page.evaluate(
    ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
      document.querySelector("canvas").dispatchEvent(event);
    },
    [name, [...bytes]],
  );
}

async function press(page, key) {
  await page.locator("canvas").focus();
  await page.keyboard.press(key);
}

for (const [scenario, agents, ticks, screen] of [
  ["school", 1000, 400, LAPTOP],
  ["hospital", 200, 400, PHONE],
  ["wander", 100000, 40, LAPTOP],
]) {
  test(`${scenario} of ${agents} has the native hash, also after a step back`, async (context) => {
    const page = await visit(context, `scenario=${scenario}&agents=${agents}&ticks=${ticks}`, screen);
    await expect(page, native(scenario, "--agents", agents, "--ticks", ticks));
    await press(page, "ArrowLeft");
    await expect(page, native(scenario, "--agents", agents, "--ticks", ticks - 1));
  });
}

test("a dropped save goes on, a damaged one changes nothing, and a written one loads", async (context) => {
  const [given, taken] = ["given.save", "taken.save"].map((name) => join(folder, name));
  const saved = native("hospital", "--agents", 40, "--ticks", 90, "--save", given);
  const page = await visit(context, "agents=20&ticks=1");
  await expect(page, "tick 1,");
  await drop(page, "given.save", readFileSync(given));
  await expect(page, saved);

  await drop(page, "cut.save", readFileSync(given).subarray(0, 500));
  await press(page, "Shift+ArrowRight");
  await expect(page, native("--load", given, "--ticks", 30));

  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  await download.saveAs(taken);
  assert.equal(native("--load", taken, "--ticks", 50), native("--load", given, "--ticks", 80));
});

test("a dropped map gets a crowd", async (context) => {
  const map = join(folder, "yard.txt");
  writeFileSync(map, "..........\n....##....\n..........\n".repeat(3));
  const page = await visit(context, "agents=20&ticks=1");
  await expect(page, "tick 1,");
  await drop(page, "yard.txt", readFileSync(map));
  await expect(page, "Pause");
  await press(page, "Home");
  await expect(page, native("wander", "--map", map, "--agents", 5, "--ticks", 0));
});

test("a wrong address is answered with the cause", async (context) => {
  await expect(await visit(context, "scenario=picnic"), "possible values: school");
});
