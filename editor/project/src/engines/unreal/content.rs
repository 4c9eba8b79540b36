//! Between files and the names by which Unreal knows them: `/Game/A/B` is `A/B.uasset` in the game's Content folder,
//! and a plugin's assets have its name in place of `Game`.

use std::path::{Component, Path, PathBuf};

use crate::engines::game_folder::{game_folder, path_below, stem_of_file_with};

const GAME: &str = "Game";

/// The Content folder that holds an asset's file.
pub(super) struct Mount {
    /// `Game`, or a plugin's name. None if nothing says which.
    name: Option<String>,
    folder: PathBuf,
}

/// `/Game/A/B` as `Game` and `A/B`.
fn split(package_name: &str) -> Option<(&str, &str)> {
    package_name.strip_prefix('/')?.split_once('/')
}

impl Mount {
    /// `file` is a whole path. `package_name` is what the file calls itself, which may be from before it was copied.
    pub fn of(file: &Path, package_name: &str) -> Option<Self> {
        let saved_as = split(package_name);
        if let Some((name, below)) = saved_as
            && file.with_extension("").ends_with(below)
        {
            let folder = file.ancestors().nth(Path::new(below).components().count())?;
            return Some(Self { name: Some(name.into()), folder: folder.into() });
        }
        let content_folders = || file.ancestors().filter(|folder| folder.ends_with("Content"));
        let declared = content_folders().find_map(|folder| {
            let beside = folder.parent()?;
            let game = || stem_of_file_with(beside, "uproject").map(|_| GAME.to_owned());
            Some(Self { name: Some(stem_of_file_with(beside, "uplugin").or_else(game)?), folder: folder.into() })
        });
        let name = saved_as.map(|(name, _)| name.into());
        declared.or_else(|| Some(Self { name, folder: content_folders().next()?.into() }))
    }

    /// The name of the package in a file below it.
    pub fn package_name(&self, file: &Path) -> Option<String> {
        let below = path_below(&self.folder, &file.with_extension(""))?;
        Some(format!("/{}/{below}", self.name.as_deref().unwrap_or(GAME)))
    }

    /// Where the file of a package should be.
    pub fn file_of(&self, package_name: &str) -> Option<PathBuf> {
        let (name, below) = split(package_name)?;
        if !Path::new(below).components().all(|part| matches!(part, Component::Normal(_))) {
            return None;
        }
        let is_here = self.name.as_ref().is_none_or(|own| own.eq_ignore_ascii_case(name));
        let folder = if is_here { self.folder.clone() } else { self.other_content_folder(name)? };
        Some(crate::storage::locate(&folder, &format!("{below}.uasset")))
    }

    /// The Content folder of the game that this plugin is in, or of one of the game's plugins.
    fn other_content_folder(&self, name: &str) -> Option<PathBuf> {
        let above_plugins = || self.folder.ancestors().find(|folder| folder.ends_with("Plugins"))?.parent();
        let game = game_folder(&self.folder).or_else(|| Some(above_plugins().or(self.folder.parent())?.into()))?;
        if name == GAME {
            return Some(game.join("Content"));
        }
        let descriptor = format!("{name}.uplugin");
        let is_above_content =
            |entry: &walkdir::DirEntry| entry.file_name() != "Content" && entry.file_name() != "Source";
        let entries =
            walkdir::WalkDir::new(game.join("Plugins")).max_depth(4).into_iter().filter_entry(is_above_content);
        let found = entries.flatten().find(|entry| entry.file_name().eq_ignore_ascii_case(&descriptor));
        Some(found.map_or_else(
            || game.join("Plugins").join(name).join("Content"),
            |entry| entry.path().with_file_name("Content"),
        ))
    }
}
