//! Opening, writing and comparing saves.

use throng::prelude::*;

use crate::desk::{Desk, WIDE};
use crate::village::village;

#[test]
fn two_saves_show_where_they_differ() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("village.save");
    let mut desk = Desk::new(village(), WIDE, 5);
    desk.click("1v1  Bo");
    desk.click("Saves");
    desk.enter("File", file.to_str().unwrap());
    desk.click("Write");
    let first = std::fs::read(&file).unwrap();
    desk.enter("now", "77");
    desk.click("Write");
    desk.expect("Click Replace to write over it");
    assert_eq!(std::fs::read(&file).unwrap(), first);

    desk.click("Open");
    desk.click("Keep the game as it is now");
    desk.expect("2 differences\n1v1\nHealth.now\nvillage.save\n50\ntick 5\n77");
    desk.click("Go on from it");
    assert_eq!(desk.hash(), Desk::new(village(), WIDE, 5).hash());
}

#[test]
fn a_save_that_cannot_be_opened_leaves_the_game_alone() {
    let mut desk = Desk::new(village(), WIDE, 40);
    let (hash, mut save) = (desk.hash(), Vec::new());
    desk.game().save(&mut save).unwrap();
    let (cut, mut flipped) = (save[..save.len() / 2].to_vec(), save);
    *flipped.last_mut().unwrap() ^= 1;
    for bytes in [Vec::new(), b"a letter".to_vec(), cut, flipped] {
        let (game, inspector) = desk.0.state_mut();
        let error = inspector.open_save(game, "bad.save", bytes).unwrap_err();
        assert!(error.to_string().starts_with("bad.save: "), "{error}");
    }
    desk.click("Saves");
    desk.enter("File", "no such folder/lost.save");
    desk.click("Open");
    desk.expect("lost.save: cannot open");
    assert_eq!(desk.hash(), hash);
    desk.click("Rewind");
    desk.expect("tick 0, state hash");
}

#[test]
fn another_games_save_is_shown_and_not_played() {
    #[derive(Component, Hash, serde::Serialize, serde::Deserialize)]
    struct Hull {
        plates: u8,
    }
    let (mut fleet, mut save) = (World::new(), Vec::new());
    fleet.spawn_batch([4, 9].map(|plates| Hull { plates }));
    fleet.save(&mut save).unwrap();

    let mut desk = Desk::new(village(), WIDE, 3);
    let hash = desk.hash();
    let (game, inspector) = desk.0.state_mut();
    inspector.open_save(game, "fleet.save", save).unwrap();
    desk.expect("fleet.save cannot be played");
    desk.enter("Search", "Hull.plates > 5");
    desk.click("1v1  Hull");
    desk.expect("plates\n9");
    desk.click("Back to the game");
    desk.expect("Name");
    assert_eq!(desk.hash(), hash);
}
