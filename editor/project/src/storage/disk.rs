//! The few things that are ever done to a disk, behind a trait so that tests can make each fail.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

pub trait Disk {
    fn create_folder(&self, path: &Path) -> io::Result<()>;
    /// Writes a whole file and syncs it.
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;
    /// Replaces `to`, and syncs its folder.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;
    /// A file that is not there counts as removed.
    fn remove(&self, path: &Path) -> io::Result<()>;
}

pub struct RealDisk;

impl Disk for RealDisk {
    fn create_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        // Never through a link that someone has left under this name.
        self.remove(path)?;
        let mut file = File::create_new(path)?;
        file.write_all(bytes)?;
        file.sync_all()
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        if let Ok(replaced) = fs::metadata(to) {
            // Some file systems have no permissions to copy, which is no reason not to save.
            _ = fs::set_permissions(from, replaced.permissions());
        }
        fs::rename(from, to)?;
        // Windows cannot open a folder, and needs no such sync. Some network drives open one and cannot sync it.
        match to.parent().and_then(|folder| File::open(folder).ok()).map(|folder| folder.sync_all()) {
            Some(Err(error)) if !matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) => {
                Err(error)
            }
            _ => Ok(()),
        }
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
    }
}

/// Whether an error says that another program has the file open.
pub(super) fn is_in_use(error: &io::Error) -> bool {
    const WINDOWS_SHARING_VIOLATION: i32 = 32;
    const WINDOWS_LOCK_VIOLATION: i32 = 33;
    error.kind() == io::ErrorKind::ResourceBusy
        || (cfg!(windows) && matches!(error.raw_os_error(), Some(WINDOWS_SHARING_VIOLATION | WINDOWS_LOCK_VIOLATION)))
}

/// Tries again for about half a second while a virus scanner or an indexer has the file open, and then says so.
pub(super) fn with_retries<T>(mut action: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    // Windows also denies the right to replace a file that is open.
    let is_denied = |error: &io::Error| cfg!(windows) && error.kind() == io::ErrorKind::PermissionDenied;
    for pause in [10, 30, 60, 150, 250].map(Duration::from_millis) {
        match action() {
            Err(error) if is_in_use(&error) || is_denied(&error) => std::thread::sleep(pause),
            result => return result,
        }
    }
    action().map_err(|error| {
        if is_in_use(&error) {
            io::Error::new(io::ErrorKind::ResourceBusy, "another program has it open")
        } else if is_denied(&error) {
            io::Error::new(error.kind(), "another program has it open, or you lack the permission")
        } else {
            error
        }
    })
}
