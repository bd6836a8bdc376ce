#!/usr/bin/env bash
# Prints what vectors gain in one pass: in instructions on 64-bit ARM, and in time on wasm.
set -euo pipefail
cd "$(dirname "$0")/../.."

# A pass is generic, so the flags of the last crate decide how it is compiled.
build() {
    .ci/cross-cargo rustc --quiet --release -p throng-kernel --features "$features" --target "$@"
}

# An emulator's time says nothing, so it counts.
instructions() {
    qemu-aarch64 -L /usr/aarch64-linux-gnu -singlestep -d exec,nochain -D /dev/stdout \
        target/cross/aarch64-unknown-linux-gnu/release/kernel "$1" | wc -l
}

on_arm() {
    build aarch64-unknown-linux-gnu -Zbuild-std=std -- "${@:2}"
    echo "$(instructions 1) $(instructions 5)" |
        awk -v name="$1" '{ printf "| ARM, %s | %.2f instructions |\n", name, ($2 - $1) / 40000 }'
}

for features in "" four-floats; do
    printf '| Build | For each row of %s |\n|---|---|\n' "${features:-three-floats}"
    on_arm NEON
    on_arm "no vectors" -Cno-vectorize-loops -Cno-vectorize-slp
    for sign in + -; do
        build wasm32-unknown-unknown -- -Ctarget-feature=${sign}simd128
        cp target/cross/wasm32-unknown-unknown/release/kernel.wasm target/cross/kernel$sign.wasm
    done
    node benches/kernel/time.mjs target/cross/kernel+.wasm target/cross/kernel-.wasm
done
