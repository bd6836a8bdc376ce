#!/usr/bin/env bash
# Times clean release builds of `throng` and of bevy_ecs, each as the only dependency of a new crate.
set -euo pipefail
workspace=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset CARGO_TARGET_DIR
export LC_ALL=C RUSTC_WRAPPER=

# Prints the seconds that a build takes: on the clock, and of the processor in user and system mode.
time_build() {
    local crate=$scratch/$1 dependency=$2 TIMEFORMAT='%R %U %S'
    mkdir -p "$crate/src"
    touch "$crate/src/lib.rs"
    printf '[package]\nname = "user"\nedition = "2024"\n[workspace]\n[dependencies]\n%s\n' \
        "$dependency" >"$crate/Cargo.toml"
    cp "$workspace/Cargo.lock" "$crate"
    cargo fetch --quiet --manifest-path "$crate/Cargo.toml"
    { time cargo build --quiet --release --offline --manifest-path "$crate/Cargo.toml" 2>&3; } 3>&2 2>&1
}

bevy=$(sed -n 's/^bevy_ecs = { version = \("[^"]*"\).*/\1/p' "$workspace/benches/Cargo.toml")
{
    time_build throng "throng = { path = '$workspace/crates/throng' }"
    time_build lean "bevy_ecs = { version = $bevy, default-features = false, features = ['multi_threaded', 'std'] }"
    time_build default "bevy_ecs = $bevy"
} >"$scratch/times"

awk 'BEGIN {
    split("throng;bevy_ecs with threads only;bevy_ecs with its defaults", names, ";")
    print "| Crate | Seconds | Processor seconds | Ratio to throng |\n|---|---|---|---|"
}
NR == 1 { ours = $1 }
{ printf "| %s | %.1f | %.1f | %.2f |\n", names[NR], $1, $2 + $3, $1 / ours }' "$scratch/times"
