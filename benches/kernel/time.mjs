// Times two builds of `kernel` in turns: with `simd128`, and without.

import { readFileSync } from "node:fs";

const ROWS = 10_000 * 50_000;
const modules = process.argv.slice(2).map((file) => new WebAssembly.Module(readFileSync(file)));

function nanoseconds(module) {
  const { main } = new WebAssembly.Instance(module).exports;
  const started = performance.now();
  main(0, 0);
  return ((performance.now() - started) * 1e6) / ROWS;
}

const rounds = Array.from({ length: 7 }, () => modules.map(nanoseconds));
for (const [index, name] of ["simd128", "no vectors"].entries()) {
  const median = rounds.map((round) => round[index]).sort((a, b) => a - b)[3];
  console.log(`| wasm, ${name} | ${median.toFixed(2)} ns |`);
}
