//! Keeping other Combowrights out of a folder while one reads or writes it.
//!
//! Without this, two saves could mix, and a `validate` could take an editor's save in progress for one that was cut off.

use std::fs::File;
use std::path::Path;

/// Waits for a folder, and holds it until the result is dropped or the process ends. Some folders cannot be locked.
#[cfg(not(windows))]
pub(super) fn lock(root: &Path) -> Option<File> {
    File::open(Some(root).filter(|root| root.is_dir())?).ok().filter(|folder| folder.lock().is_ok())
}

/// Windows cannot lock a folder. So the lock is a file in it that only one process can open, and that goes on closing.
#[cfg(windows)]
pub(super) fn lock(root: &Path) -> Option<File> {
    use std::io::ErrorKind;
    use std::os::windows::fs::OpenOptionsExt;
    use std::time::Duration;

    const FILE_ATTRIBUTE_HIDDEN: u32 = 0x2;
    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const PAUSE: Duration = Duration::from_millis(10);

    let mut options = File::options();
    options.write(true).create(true).truncate(false).share_mode(0);
    options.attributes(FILE_ATTRIBUTE_HIDDEN).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    // Access is denied for a moment while the last lock is deleted, and for good in a folder that cannot be written.
    let mut denials_left = 5;
    loop {
        match options.open(root.join(".combowright-lock")) {
            Ok(file) => return Some(file),
            Err(error) if super::disk::is_in_use(&error) => {}
            Err(error) if error.kind() == ErrorKind::PermissionDenied && denials_left > 0 => denials_left -= 1,
            Err(_) => return None,
        }
        std::thread::sleep(PAUSE);
    }
}
