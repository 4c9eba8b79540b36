//! Telling which of a project's abilities came from which clip of a scan, even after the files have moved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::engines::{AnimationKind, ReadError, Scan};
use crate::storage::resolved;
use crate::{Key, Workspace};

/// An ability that came from a clip.
pub(super) struct Follower {
    pub key: Key,
    /// Empty for the whole clip.
    pub section: String,
}

/// The followers of each clip of a scan.
pub(super) struct Followers(Vec<Vec<Follower>>);

/// Each ability that came from a clip, with the clip's file and its name there.
fn origins(workspace: &Workspace) -> impl Iterator<Item = (Follower, PathBuf, &str)> {
    let project = workspace.project();
    project.abilities().filter(|(key, _)| !project.inherits_animation(key)).filter_map(|(key, ability)| {
        let (file, clip, section) = match (&ability.montage.source, &ability.montage.clip) {
            (Some(source), _) => (workspace.engine_files().path_of(source), &source.clip, source.section.clone()),
            (None, Some(clip)) => (workspace.folder().root.join(&clip.file), &clip.name, String::new()),
            (None, None) => return None,
        };
        Some((Follower { key: key.clone(), section }, resolved(&file), clip.as_str()))
    })
}

/// The clip of a scan to which an ability's animation was moved or renamed in Unreal, if that left a redirector.
fn redirected_clip(workspace: &Workspace, scan: &Scan, ability: &Key) -> Option<usize> {
    let source = workspace.project().ability(&ability.id)?.montage.source.as_ref()?;
    let Err(ReadError::Redirector(redirection)) = workspace.engine_files().get(source) else { return None };
    let path_start = format!("{}.", redirection.target?);
    scan.animations.iter().position(|animation| animation.engine_path.starts_with(&path_start))
}

/// How many of the last parts of two paths are the same.
fn shared_ending(one: &Path, other: &Path) -> usize {
    one.iter().rev().zip(other.iter().rev()).take_while(|(one, other)| one == other).count()
}

impl Followers {
    pub fn new(workspace: &Workspace, scan: &Scan) -> Self {
        let mut namesakes = BTreeMap::<_, Vec<_>>::new();
        for (index, animation) in scan.animations.iter().enumerate() {
            let take = animation.motion.as_ref().filter(|_| animation.kind == AnimationKind::Take);
            let clip = take.map_or(&animation.id, |motion| &motion.take);
            let file = resolved(&animation.file);
            namesakes.entry((file.file_name().map(PathBuf::from), clip.as_str())).or_default().push((index, file));
        }
        let mut followers: Vec<Vec<_>> = scan.animations.iter().map(|_| Vec::new()).collect();
        let mut lost = Vec::new();
        for (follower, file, clip) in origins(workspace) {
            if let Some(index) = redirected_clip(workspace, scan, &follower.key) {
                followers[index].push(follower);
                continue;
            }
            let Some(namesakes) = namesakes.get(&(file.file_name().map(PathBuf::from), clip)) else { continue };
            match namesakes.iter().find(|(_, other)| *other == file) {
                Some(&(index, _)) => followers[index].push(follower),
                None if !file.exists() => lost.push((follower, file, namesakes)),
                None => {}
            }
        }
        // An ability whose file is gone follows the free clip whose path is most like the old one, if only one is.
        let is_free: Vec<_> = followers.iter().map(Vec::is_empty).collect();
        for (follower, file, namesakes) in lost {
            let free = || namesakes.iter().filter(|(index, _)| is_free[*index]);
            let best = free().map(|(_, other)| shared_ending(&file, other)).max();
            let likeliest: Vec<_> = free().filter(|(_, other)| Some(shared_ending(&file, other)) == best).collect();
            if let [(index, _)] = likeliest[..] {
                followers[*index].push(follower);
            }
        }
        Self(followers)
    }

    pub fn of_clip(&self, index: usize) -> &[Follower] {
        &self.0[index]
    }
}
