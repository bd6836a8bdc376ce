//! Every platform reaches the committed hashes, straight and from the saves of another.

use std::io::Write;
use std::process::{Command, Stdio};

const HALFWAY: u32 = 200;
/// The tick of the committed hashes.
const END: u32 = 300;
const BEYOND: u32 = 400;

const HERE: &str = env!("CARGO_MANIFEST_DIR");
const NATIVE: &[&str] = &[env!("CARGO_BIN_EXE_throng-cross")];
/// Those of the scenarios belong to the command's tests.
const OWN_HASHES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/hashes.txt");

/// The state hash at `tick`, and a save.
fn play(program: &[&str], game: &str, tick: u32, save: &[u8]) -> (String, Vec<u8>) {
    let mut command = Command::new(program[0]);
    command
        .args(&program[1..])
        .args([game, &tick.to_string()])
        .current_dir(format!("{HERE}/../.."));
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = child.unwrap_or_else(|cause| panic!("cannot run {}: {cause}", program[0]));
    child.stdin.take().unwrap().write_all(save).unwrap();
    let mut output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{game} has failed: {}", output.status);
    let save = output.stdout.split_off(16);
    (String::from_utf8(output.stdout).unwrap(), save)
}

fn check(program: &[&str]) {
    let files = [&format!("{HERE}/../cli/tests/cli/hashes.txt"), OWN_HASHES];
    let committed = files.map(|file| std::fs::read_to_string(file).unwrap()).concat();
    assert_eq!(committed.lines().count(), 6);
    for (game, hash) in committed.lines().map(|line| line.split_once(' ').unwrap()) {
        let (their_hash, their_save) = play(program, game, END, &[]);
        assert_eq!(their_hash, hash, "{game}, straight");
        let our_save = play(NATIVE, game, HALFWAY, &[]).1;
        assert_eq!(play(program, game, END, &our_save).0, hash, "{game}, from a native save");
        let [carried, own] = [their_save, our_save].map(|save| play(NATIVE, game, BEYOND, &save).0);
        assert_eq!(carried, own, "{game}, natively from its save");
    }
}

#[test]
fn the_arena_and_the_bazaar_have_their_committed_hashes() {
    let table =
        ["arena", "bazaar"].map(|game| format!("{game} {}", play(NATIVE, game, END, &[]).0));
    if std::env::var_os("THRONG_RENEW_HASHES").is_some() {
        std::fs::write(OWN_HASHES, table.join("\n") + "\n").unwrap();
    }
    assert_eq!(Vec::from_iter(std::fs::read_to_string(OWN_HASHES).unwrap().lines()), table);
}

#[test]
#[ignore = "`just cross` builds and runs it"]
fn arm_with_64_bits_plays_the_same_games() {
    let program = "target/cross/aarch64-unknown-linux-gnu/debug/throng-cross";
    check(&["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", program]);
}

#[test]
#[ignore = "`just cross` builds and runs it"]
fn x86_with_32_bits_plays_the_same_games() {
    let program = "target/cross/i686-unknown-linux-gnu/debug/throng-cross";
    check(&["qemu-i386", "-L", "/usr/i686-linux-gnu", program]);
}

#[test]
#[ignore = "`just cross` builds and runs it"]
fn wasm_plays_the_same_games() {
    check(&["node", "crates/cross/tests/play.mjs", "target/cross/node"]);
}
