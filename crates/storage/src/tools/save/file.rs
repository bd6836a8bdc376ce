//! Saving to a path, so that no kill and no full disk can damage the earlier file.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::{SaveError, World};

/// A save that is about to be written to a path. Making one shows early that the path is writable.
///
/// The bytes go to `NAME.throng-tmp` beside the file, which replaces it once they are on disk. So the
/// path holds the earlier file or the new one, whole, at every moment. A kill can leave that one
/// temporary file behind, and the next save reuses it.
///
/// An error removes the temporary file. Symbolic links are followed, and the new file keeps the old
/// one's permissions.
///
/// ```
/// # use throng::prelude::*;
/// let path = std::env::temp_dir().join(format!("village-{}.save", std::process::id()));
/// let mut world = World::new();
/// let villager = world.spawn(());
/// throng::SaveFile::create(&path)?.write(&world)?;
///
/// world.clear();
/// world.load(std::fs::File::open(&path)?, &throng::Schema::new())?;
/// assert!(world.contains(villager));
/// # std::fs::remove_file(path)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "nothing is saved until `write` is called"]
pub struct SaveFile {
    path: PathBuf,
    /// `None` once it has become the save.
    temporary: Option<PathBuf>,
    file: File,
}

impl SaveFile {
    /// Fails if the path cannot be written, is no regular file, or is being saved to already.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let given = path.as_ref();
        let refuse = |kind, cause: &str| Err(io::Error::new(kind, cause));
        let path = behind_links(given)?;
        let existing = fs::metadata(&path).ok();
        let names_a_folder = given.to_string_lossy().ends_with(std::path::is_separator);
        if names_a_folder
            || path.file_name().is_none()
            || existing.as_ref().is_some_and(|it| !it.is_file())
        {
            return refuse(ErrorKind::InvalidInput, "it is not a regular file");
        }
        if existing.as_ref().is_some_and(|it| it.permissions().readonly()) {
            return refuse(ErrorKind::PermissionDenied, "it is read-only");
        }
        let temporary = path.with_added_extension("throng-tmp");
        // Opening would follow a link, and wait for good on a pipe.
        if fs::symlink_metadata(&temporary).is_ok_and(|it| !it.is_file()) {
            let cause = format!("{} is in the way; remove it", temporary.display());
            return refuse(ErrorKind::AlreadyExists, &cause);
        }
        let Some(file) = open_alone(&temporary)? else {
            return refuse(ErrorKind::ResourceBusy, "another save to it is in progress");
        };
        let save = Self { path, temporary: Some(temporary), file };
        save.file.set_len(0)?;
        existing.iter().try_for_each(|it| save.file.set_permissions(it.permissions()))?;
        Ok(save)
    }

    /// Saves the world. After an error, the earlier file is still there.
    pub fn write(mut self, world: &World) -> Result<(), SaveError> {
        world.save(&self.file)?;
        self.file.sync_all()?;
        self.temporary.iter().try_for_each(|temporary| fs::rename(temporary, &self.path))?;
        self.temporary = None;
        // This makes the rename outlast a power cut, on the systems that can open a folder.
        if let Some(folder) = self.path.parent().and_then(|folder| File::open(folder).ok()) {
            folder.sync_all().ok();
        }
        Ok(())
    }
}

impl Drop for SaveFile {
    fn drop(&mut self) {
        if let Some(temporary) = &self.temporary {
            fs::remove_file(temporary).ok();
        }
    }
}

/// Through a symbolic link, it is the file behind it that is written, even if it is not there yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..=MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::new(ErrorKind::InvalidInput, "it is a loop of symbolic links"))
}

/// Opens a file for writing, and leaves what it holds. `None` if another save has it.
#[cfg(not(windows))]
fn open_alone(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().write(true).create(true).truncate(false).open(path)?;
    // Where the file system has no locks, saving is still atomic for one process at a time.
    if matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
        return Ok(None);
    }
    // Another save may have renamed the file between our opening and our locking it.
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let ours = file.metadata()?.ino();
        if !fs::symlink_metadata(path).is_ok_and(|it| it.ino() == ours) {
            return Ok(None);
        }
    }
    Ok(Some(file))
}

/// A lock here would keep readers out of the finished save until it is closed. Denying other writers
/// does not, and is one step with the opening.
#[cfg(windows)]
fn open_alone(path: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    /// The rename needs it.
    const FILE_SHARE_DELETE: u32 = 4;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let mut options = File::options();
    options.write(true).create(true).truncate(false);
    match options.share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}
