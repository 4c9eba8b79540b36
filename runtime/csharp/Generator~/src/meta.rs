//! Unity's `.meta` files. It passes over a file without one in a package that comes from git.

use std::fs;
use std::hash::Hasher;
use std::path::Path;

use anyhow::Result;

/// Writes one for each file and folder that Unity sees. `prefix` is the folder's path in the package.
pub fn write_all(folder: &Path, prefix: &str) -> Result<()> {
    for entry in fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()? {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') || name.ends_with('~') || name.ends_with(".meta") {
            continue;
        }
        let path = format!("{prefix}/{name}");
        let mut text =
            format!("fileFormatVersion: 2\nguid: {:016x}{:016x}\n", hash("first", &path), hash("second", &path));
        if entry.path().is_dir() {
            text += "folderAsset: yes\n";
            write_all(&entry.path(), &path)?;
        }
        fs::write(folder.join(name + ".meta"), text)?;
    }
    Ok(())
}

fn hash(half: &str, path: &str) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(format!("combowright {half} {path}").as_bytes());
    hasher.finish()
}
