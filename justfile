unsafe_crates := "-p throng-storage -p throng-command-buffer -p throng-schedule -p throng"

# Runs the `throng` binary, for example: just run run wander --agents 1000
run *args:
    cargo run --release -- {{ args }}

# Runs every test that needs nothing but Rust.
test:
    cargo test --workspace

# Checks formatting and lints, with and without the optional features.
lint:
    cargo fmt --all --check
    cargo clippy --workspace --all-targets -- -D warnings
    cargo clippy --workspace --all-targets --all-features -- -D warnings
    cargo clippy -p throng-cli --test conformance -- -D warnings
    cargo clippy -p throng -- -D warnings

# Prints Throng's speed as a ratio to its peers. The other profile of interest is `release-lto`.
compare profile="release":
    cargo bench --profile {{ profile }} -p throng-benches --features peers --bench ratios

# Times the same workloads with criterion.
bench profile="release" *filter:
    cargo bench --profile {{ profile }} -p throng-benches --features peers --bench ecs -- {{ filter }}

# Checks paths against the public benchmark data in $THRONG_DATA (default: ../shared/data).
conformance:
    cargo test --release -p throng-cli --test conformance -- --nocapture

# Checks the committed state hashes in a release build and in one for this processor.
hashes:
    cargo test --release -p throng-cli --test cli committed_hash
    RUSTFLAGS=-Ctarget-cpu=native cargo test --release --target-dir target/native \
        -p throng-cli --test cli committed_hash

# Tests the crates that have unsafe code under AddressSanitizer. Most of their tests are in `throng`.
asan:
    RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Zsanitizer=address \
        cargo test --target "$(rustc --print host-tuple)" --lib --tests \
        --features throng/serde {{ unsafe_crates }}

# Builds the API documentation, with warnings denied.
doc:
    RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps

# Fuzzes the save loader and the map readers, each target for so long. It needs `cargo install cargo-fuzz`.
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
