// Checks that every platform reaches the committed hashes, straight and from each other's saves.
// `just cross` builds the programs, and names the folder that they are in.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

const [HALFWAY, END] = [120, 300];
const folder = process.env.THRONG_CROSS;

const program =
  (command, ...leading) =>
  (game, tick, input) =>
    execFileSync(command, [...leading, game, tick], { input, maxBuffer: 1 << 28 });

const emulated = (processor, system, target) =>
  program(`qemu-${processor}`, "-L", `/usr/${system}`, `${folder}/${target}/cross/throng-cross`);

const wasm = await import(pathToFileURL(`${folder}/node/throng-cross.js`));
wasm.initSync({ module: readFileSync(`${folder}/node/throng-cross_bg.wasm`) });

const native = program(process.env.THRONG_NATIVE);
const platforms = {
  "64-bit ARM": emulated("aarch64", "aarch64-linux-gnu", "aarch64-unknown-linux-gnu"),
  "32-bit x86": emulated("i386", "i686-linux-gnu", "i686-unknown-linux-gnu"),
  wasm: wasm.play,
};

function play(platform, game, tick, save = Buffer.alloc(0)) {
  const output = Buffer.from(platform(game, tick, save));
  return { hash: output.toString("ascii", 0, 16), save: output.subarray(16) };
}

const own = new URL("hashes.txt", import.meta.url);
if (process.env.THRONG_RENEW_HASHES) {
  writeFileSync(own, ["arena", "bazaar"].map((it) => `${it} ${play(native, it, END).hash}\n`).join(""));
}
const files = [new URL("../cli/tests/cli/hashes.txt", import.meta.url), own];
const committed = files.flatMap((file) => readFileSync(file, "utf8").trim().split(/\r?\n/));

for (const [game, hash] of committed.map((line) => line.split(" "))) {
  const ours = play(native, game, HALFWAY);
  for (const [name, platform] of Object.entries(platforms)) {
    test(`${game} on ${name}`, () => {
      assert.equal(play(platform, game, END).hash, hash, "straight");
      assert.equal(play(platform, game, END, ours.save).hash, hash, "from a native save");
      const theirs = play(platform, game, HALFWAY);
      assert.equal(theirs.hash, ours.hash, "halfway");
      assert.equal(play(native, game, END, theirs.save).hash, hash, "natively, from its save");
    });
  }
}
