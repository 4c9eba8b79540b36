//! Where a game's folder is, and which of its files are the team's own.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// The name, without its extension, of a file in a folder that has this extension.
pub(super) fn stem_of_file_with(folder: &Path, extension: &str) -> Option<String> {
    let mut paths = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
    let found = paths.find(|path| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)))?;
    Some(found.file_stem()?.to_string_lossy().into())
}

/// The folder of the Unreal, Unity or Godot project that holds a path.
pub(crate) fn game_folder(path: &Path) -> Option<PathBuf> {
    let is_game = |folder: &&Path| {
        folder.join("project.godot").is_file()
            || (folder.join("Assets").is_dir() && folder.join("ProjectSettings").is_dir())
            || (folder.join("Content").is_dir() && stem_of_file_with(folder, "uproject").is_some())
    };
    crate::storage::resolved(path).ancestors().find(is_game).map(Path::to_path_buf)
}

/// Whether it is the file by which Unreal or Godot opens a game.
pub(super) fn is_project_file(path: &Path) -> bool {
    path.ends_with("project.godot") || path.extension().is_some_and(|found| found.eq_ignore_ascii_case("uproject"))
}

/// A path as it is, or for a game's project file the game's folder.
pub(super) fn folder_for_project_file(path: &Path) -> PathBuf {
    match path.parent() {
        _ if !is_project_file(path) || !path.is_file() => path.into(),
        Some(folder) if !folder.as_os_str().is_empty() => folder.into(),
        _ => ".".into(),
    }
}

/// A path below a folder, with forward slashes.
pub(super) fn path_below(folder: &Path, path: &Path) -> Option<String> {
    Some(crate::storage::portable(path.strip_prefix(folder).ok()?))
}

/// Whether a folder holds what an engine or a tool makes: caches, autosaves, cooked copies and a level's actors.
fn is_generated(folder: &DirEntry) -> bool {
    let stands_beside = |sibling: &str| folder.path().with_file_name(sibling).is_dir();
    match &*folder.file_name().to_string_lossy() {
        "Saved" | "Intermediate" | "DerivedDataCache" | "Binaries" => {
            stands_beside("Content") || stands_beside("Source")
        }
        "Library" | "Temp" | "Logs" | "obj" => stands_beside("Assets"),
        "__ExternalActors__" | "__ExternalObjects__" | "__MACOSX" => true,
        _ => false,
    }
}

/// The files below a folder, in no order. Hidden ones, generated folders and the `unwanted` folders are left out.
pub(crate) fn files_in(
    folder: &Path,
    unwanted: &'static [&str],
) -> impl Iterator<Item = walkdir::Result<PathBuf>> + use<> {
    let is_wanted = move |entry: &DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_left_out = || is_generated(entry) || unwanted.iter().any(|&name| entry.file_name() == name);
        entry.depth() == 0 || !(is_hidden || (entry.file_type().is_dir() && is_left_out()))
    };
    let entries = WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_wanted);
    entries.filter_map(|entry| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
        // A link back to a folder above leads to nothing new.
        Err(error) => error.loop_ancestor().is_none().then_some(Err(error)),
    })
}
