unsafe_crates := "-p throng-storage -p throng-command-buffer -p throng-schedule -p throng"

# The same packages in every release check, so that they share one build.
release := "--release -p throng-cli -p throng-scenarios -p npc-sim"

# One set of features for the lint and for the hosts, so that they share Bevy's macros. Neither
# needs the C of flecs.
all_features := "--workspace --all-features --features flecs_ecs/flecs_disable_build_c"

# What `cross` and `kernel` need of Debian.
emulators := "qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-i686-linux-gnu libc6-dev-i386-cross"

wasm := "wasm32-unknown-unknown"

# Runs the `throng` binary, for example: just run run wander --agents 1000
run *args:
    cargo run --release -- {{ args }}

# Opens the viewer, for example: just view wander --agents 100000
view *args:
    cargo run --release -p throng-viewer -- {{ args }}

# Builds the viewer as a static page in target/web, and serves it on this machine only.
web port="8080": _page
    python3 -m http.server --bind 127.0.0.1 --directory target/web {{ quote(port) }}

_page:
    .ci/cross-cargo build --profile web --target {{ wasm }} -p throng-viewer
    @just _bindgen web/throng-viewer target/web
    cp crates/viewer/web/* target/web

_bindgen module folder:
    cargo run --quiet -p throng-bindgen --features run -- \
        target/cross/{{ wasm }}/{{ module }}.wasm {{ folder }}

# Works the page in headless Chromium, and compares its hashes with native ones. It needs Node.js.
browser: _page
    .ci/needs chromium
    npm ci --silent --prefix crates/viewer/tests/browser
    cargo build {{ release }}
    node --test --test-reporter spec crates/viewer/tests/browser/page.test.mjs

# Checks the committed hashes, and saves carried both ways, on ARM, 32-bit x86 and wasm. It needs Node.js.
cross:
    .ci/needs {{ emulators }}
    .ci/cross-cargo build -p throng-cross -Zbuild-std=std --target aarch64-unknown-linux-gnu --target i686-unknown-linux-gnu
    .ci/cross-cargo build -p throng-cross --target {{ wasm }}
    @just _bindgen debug/throng-cross target/cross/node
    cargo test --workspace --test platforms -- --ignored

# Lints the code that only Windows, macOS or a browser compiles.
ports:
    .ci/cross-cargo clippy -p throng-cli -p throng-inspector --features throng-inspector/npc-sim \
        --target x86_64-pc-windows-msvc --target aarch64-apple-darwin -- -D warnings
    .ci/cross-cargo clippy -p throng-viewer -p throng-cross --target {{ wasm }} -- -D warnings

# Runs every test that needs nothing but Rust.
test:
    cargo test --workspace

# Checks formatting and lints, with and without the optional features.
lint:
    cargo fmt --all --check
    rustfmt --edition 2024 --check .ci/outside/*/src/main.rs
    cargo clippy --workspace --all-targets -- -D warnings
    @# What the line above leaves off is all in libraries and in the hosts.
    cargo clippy {{ all_features }} --lib --example swarm --example theatre -- -D warnings
    cargo clippy --workspace --test conformance -- -D warnings
    cargo clippy -p throng -p throng-htn -p throng-nav -- -D warnings
    cargo clippy -p throng-inspector -p throng-bindgen --features run -- -D warnings
    @# The fuzz targets are in workspaces of their own. Nothing is linked, so libFuzzer is not built.
    for manifest in crates/*/fuzz/Cargo.toml; do \
        cargo fmt --check --manifest-path $manifest && \
        CUSTOM_LIBFUZZER_PATH=/dev/null cargo clippy --manifest-path $manifest --target-dir target \
            -- -D warnings || exit; \
    done

# Opens the viewer in a window under Xvfb, and clicks through it.
smoke:
    cargo test --workspace --test window -- --ignored

# Builds the macroquad game and tests its rules, and runs the Bevy app.
hosts:
    cargo build {{ all_features }} --example swarm --example theatre
    cargo test {{ all_features }} --example swarm
    "${CARGO_TARGET_DIR:-target}/debug/examples/theatre"

# Packages the crates, and uses them from outside the checkout as a user would.
packaging:
    .ci/packaging

# Compares Throng with its peers, in the rows whose names contain `rows`. Reports go to target/compare.
compare build="release" *rows: (_benchmark build "compare" rows)

# Times the same rows with criterion.
bench build="release" *rows: (_benchmark build "ecs" rows)

# A build is `release` or `release-lto`, with `-native` after it for `target-cpu=native`.
_benchmark build program rows:
    #!/usr/bin/env bash
    set -euo pipefail
    build={{ quote(build) }}
    if [[ ! $build =~ ^release(-lto)?(-native)?$ ]]; then
        echo "error: the build comes first: release, release-lto, release-native or release-lto-native" >&2
        exit 2
    elif [[ $build == *-native ]]; then
        export RUSTFLAGS=-Ctarget-cpu=native CFLAGS=-march=native CARGO_TARGET_DIR=target/native
    fi
    THRONG_ROWS={{ quote(rows) }} cargo bench --profile "${build%-native}" \
        -p throng-benches --features peers --bench {{ program }}

# Times one loop over several layouts, and each step in the life of an entity.
anatomy:
    cargo bench -p throng-benches --bench anatomy

# Measures what vectors gain in a pass on ARM and on wasm.
kernel:
    .ci/needs {{ emulators }}
    benches/kernel/measure.sh

# Prints one set of the crowds' figures: solid, ghosts, shares, late-shares, door or school.
crowd set="solid":
    THRONG_ROWS={{ quote(set) }} cargo bench -p throng-benches --bench crowd

# Prints how soon a crowd with far goals sets out and how far it walks, on the maps whose names contain `rows`.
far-goals *rows:
    THRONG_ROWS={{ quote(rows) }} cargo bench -p throng-benches --bench far_goals

# Counts the instructions that Throng takes in each row, which a busy machine does not disturb.
instructions *rows:
    THRONG_ROWS={{ quote(rows) }} cargo bench -p throng-benches --bench instructions

# Measures the jobs whose names contain `rows` at two sizes each.
growth *rows:
    THRONG_ROWS={{ quote(rows) }} cargo bench -p throng-benches --bench growth

# Records Throng's side of the rows with perf, into target/perf.data. It builds no peer.
profile *rows:
    CARGO_PROFILE_BENCH_DEBUG=line-tables-only THRONG_ROWS={{ quote(rows) }} \
        cargo bench --target-dir target/profile -p throng-benches --bench ecs \
        --config "target.'cfg(all())'.runner = ['perf', 'record', '-o', '{{ justfile_directory() }}/target/perf.data']" \
        -- --profile-time 10 'Throng \('

# Times clean release builds of `throng` and of bevy_ecs, each with its dependencies.
compare-builds:
    benches/build-times.sh

# Checks paths against the public benchmark data in $THRONG_DATA (default: ../shared/data).
conformance:
    cargo test {{ release }} --test conformance -- --nocapture

# Checks the committed state hashes in a release build and in one for this processor.
hashes:
    cargo test {{ release }} --test cli committed_hash
    @# With a target named, the flags leave the macros and build scripts alone.
    RUSTFLAGS=-Ctarget-cpu=native cargo test --release -p throng-cli --target host-tuple --test cli committed_hash

# Runs whole days of the school and the hospital, and long walks, which are too slow for a debug build.
days:
    cargo test {{ release }} --test days --test hospital_days --test cli --test far_goals -- --ignored --test-threads 1

# Fills a world to its limit of pages, which takes over a gigabyte.
limits:
    cargo test --workspace --test world -- --ignored

# Tests the crates that have unsafe code under AddressSanitizer. Most of their tests are in `throng`.
asan:
    RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Zsanitizer=address \
        cargo test --target host-tuple --target-dir target/asan --lib --tests \
        --features throng/toml {{ unsafe_crates }}

# Builds the API documentation, with warnings denied.
doc:
    RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps

# Fuzzes the save loader and the map readers, each target for so long. It needs `cargo install --locked cargo-fuzz`.
fuzz seconds="600" crates="throng nav":
    #!/usr/bin/env bash
    set -euo pipefail
    for crate in {{ crates }}; do
        cd "{{ justfile_directory() }}/crates/$crate"
        for target in $(cargo fuzz list); do
            RUSTC_BOOTSTRAP=1 cargo fuzz run --codegen-units 16 "$target" -- \
                -max_total_time={{ seconds }} -timeout=10 -max_len=4096
        done
    done
