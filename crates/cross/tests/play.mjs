// `node play.mjs FOLDER GAME TICK` does with the wasm module in FOLDER what `throng-cross` does natively.

import { readFileSync } from "node:fs";

const [folder, game, tick] = process.argv.slice(2);
// Its name ends in `.js`, which older versions of Node.js would not read as a module.
const script = readFileSync(`${folder}/throng-cross.js`, "base64");
const wasm = await import(`data:text/javascript;base64,${script}`);
wasm.initSync({ module: readFileSync(`${folder}/throng-cross_bg.wasm`) });
process.stdout.write(wasm.play(game, Number(tick), readFileSync(0)));
