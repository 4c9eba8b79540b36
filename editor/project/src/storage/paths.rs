//! Paths that hold when a project moves to another machine or another system.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf, Prefix};

/// A relative path with forward slashes, the same on every system.
pub fn portable(path: &Path) -> String {
    path.components().map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// How a project's files name a path: from the project's folder. On another drive there is only the whole path.
pub(crate) fn name_from(root: &Path, path: &Path) -> String {
    let root = resolved(root);
    let path = resolved(path);
    let is_on_same_drive = path.components().next() == root.components().next();
    let relative = pathdiff::diff_paths(&path, &root).filter(|_| is_on_same_drive);
    relative.unwrap_or(path).to_string_lossy().replace('\\', "/")
}

/// The file that a written path names, as Windows would find it: with either slash, and in any letter case.
pub(crate) fn locate(folder: &Path, written: &str) -> PathBuf {
    in_any_case(&folder.join(written.replace('\\', "/")))
}

/// A path as the disk spells it, if it is there only in another letter case. Any other path is given back as it is.
pub(crate) fn in_any_case(path: &Path) -> PathBuf {
    if path.exists() {
        return path.into();
    }
    let mut found = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) if !found.join(name).exists() => match spellings(&found, name).first() {
                Some(spelling) => found.push(spelling),
                None => return path.into(),
            },
            part => found.push(part),
        }
    }
    found
}

/// The folders in `root` that Windows would take for the one called `name`.
pub(super) fn folders_called(root: &Path, name: &str) -> Vec<PathBuf> {
    let spellings = spellings(root, name.as_ref());
    let ignores_case = root.join(name).exists() && !spellings.contains(&name.into());
    if ignores_case { vec![root.join(name)] } else { spellings.iter().map(|spelling| root.join(spelling)).collect() }
}

/// The names in a folder that differ from `name` in letter case at most, sorted.
fn spellings(folder: &Path, name: &OsStr) -> Vec<OsString> {
    let lowercase = |name: &OsStr| name.to_string_lossy().to_lowercase();
    let wanted = lowercase(name);
    let entries = folder.join(".").read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name()).filter(|name| lowercase(name) == wanted).collect();
    names.sort();
    names
}

/// Where a path really leads, even if its last folders are not there yet.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    if let Some(whole) = canonical(path) {
        return whole;
    }
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    absolute.components().fold(PathBuf::new(), |mut resolved, part| {
        match part {
            Component::ParentDir => drop(resolved.pop()),
            part => resolved.push(part),
        }
        canonical(&resolved).filter(|_| resolved.has_root()).unwrap_or(resolved)
    })
}

/// A path with its links followed, and without the `\\?\` that Windows puts before it.
fn canonical(path: &Path) -> Option<PathBuf> {
    let whole = path.canonicalize().ok()?;
    let mut parts = whole.components();
    let Some(Component::Prefix(prefix)) = parts.next() else { return Some(whole) };
    let mut plain = PathBuf::from(match prefix.kind() {
        Prefix::VerbatimDisk(letter) => format!("{}:", char::from(letter)),
        Prefix::VerbatimUNC(server, share) => format!(r"\\{}\{}", server.display(), share.display()),
        _ => return Some(whole),
    });
    plain.extend(parts);
    Some(plain)
}
