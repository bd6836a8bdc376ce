//! Saving to a path leaves the earlier file or the new one, and nothing else.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use throng::SaveFile;
use throng::prelude::*;

use crate::game::Number;
use crate::support::saved;

struct Folder(PathBuf);

impl Folder {
    fn new(test: &str) -> Self {
        let name = format!("saves-{}-{test}", std::process::id());
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    #[track_caller]
    fn assert_holds(&self, expected: &[&str]) {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        assert_eq!(names, expected);
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).ok();
    }
}

fn world_of(count: u32) -> World {
    let mut world = World::new();
    world.spawn_batch((0..count).map(Number));
    world
}

#[track_caller]
fn check_saves(path: &Path, count: u32) {
    SaveFile::create(path).unwrap().write(&world_of(count)).unwrap();
    assert_is_save(path, count);
}

#[track_caller]
fn assert_is_save(path: &Path, count: u32) {
    assert_eq!(fs::read(path).unwrap(), saved(&world_of(count)));
}

#[track_caller]
fn check_refused(path: &Path, kind: ErrorKind) {
    assert_eq!(SaveFile::create(path).unwrap_err().kind(), kind);
}

#[test]
fn a_save_replaces_a_longer_one_and_leaves_no_temporary() {
    let folder = Folder::new("replace");
    check_saves(&folder.path("slot.save"), 100);
    check_saves(&folder.path("slot.save"), 1);
    folder.assert_holds(&["slot.save"]);
}

#[test]
fn a_failed_or_abandoned_save_leaves_the_earlier_file_and_no_temporary() {
    #[derive(Component)]
    struct Socket(#[expect(dead_code)] u8);

    let folder = Folder::new("fail");
    let path = folder.path("slot");
    check_saves(&path, 3);
    let mut world = world_of(5);
    world.spawn(Socket(0));
    SaveFile::create(&path).unwrap().write(&world).unwrap_err();
    drop(SaveFile::create(&path).unwrap());
    drop(SaveFile::create(folder.path("new")).unwrap());
    assert_is_save(&path, 3);
    folder.assert_holds(&["slot"]);
}

#[test]
fn a_save_that_cannot_be_put_in_place_leaves_no_temporary() {
    let folder = Folder::new("rename");
    let file = SaveFile::create(folder.path("slot")).unwrap();
    fs::create_dir(folder.path("slot")).unwrap();
    file.write(&world_of(1)).unwrap_err();
    folder.assert_holds(&["slot"]);
}

#[test]
fn the_temporary_of_a_killed_save_is_reused() {
    let folder = Folder::new("stale");
    fs::write(folder.path("slot.throng-tmp"), [7; 9000]).unwrap();
    check_saves(&folder.path("slot"), 1);
    folder.assert_holds(&["slot"]);
}

#[test]
fn a_second_save_to_a_path_is_refused_and_does_not_disturb_the_first() {
    let folder = Folder::new("concurrent");
    let path = folder.path("slot");
    let first = SaveFile::create(&path).unwrap();
    check_refused(&path, ErrorKind::ResourceBusy);
    first.write(&world_of(2)).unwrap();
    assert_is_save(&path, 2);
    check_saves(&path, 3);
}

#[test]
fn a_path_that_cannot_be_a_file_is_refused_at_once() {
    let folder = Folder::new("paths");
    check_refused(&folder.0, ErrorKind::InvalidInput);
    check_refused(&folder.path("new/"), ErrorKind::InvalidInput);
    check_refused(&folder.path("missing/slot"), ErrorKind::NotFound);
    check_refused(Path::new(""), ErrorKind::InvalidInput);
    folder.assert_holds(&[]);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_link_stays_and_the_file_behind_it_is_made_or_replaced() {
        let folder = Folder::new("link");
        symlink("slot", folder.path("latest")).unwrap();
        for count in [1, 2] {
            check_saves(&folder.path("latest"), count);
            assert_is_save(&folder.path("slot"), count);
        }
        assert!(folder.path("latest").is_symlink());
        folder.assert_holds(&["latest", "slot"]);
    }

    #[test]
    fn a_loop_of_links_and_a_link_in_place_of_the_temporary_are_refused() {
        let folder = Folder::new("bad-links");
        symlink("loop", folder.path("loop")).unwrap();
        symlink("elsewhere", folder.path("slot.throng-tmp")).unwrap();
        check_refused(&folder.path("loop"), ErrorKind::InvalidInput);
        check_refused(&folder.path("slot"), ErrorKind::AlreadyExists);
        folder.assert_holds(&["loop", "slot.throng-tmp"]);
    }

    #[test]
    fn permissions_are_kept_and_a_read_only_file_is_refused() {
        let folder = Folder::new("permissions");
        let path = folder.path("slot");
        let set_mode = |mode| fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
        check_saves(&path, 1);
        set_mode(0o600);
        check_saves(&path, 2);
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
        set_mode(0o400);
        check_refused(&path, ErrorKind::PermissionDenied);
    }
}
