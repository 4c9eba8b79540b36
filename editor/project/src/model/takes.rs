//! The names and lengths of a model's animations, read without its meshes.

use std::path::Path;

use combowright_runtime::Time;

use super::file::GltfFile;
use super::{Omissions, fbx};

/// What a model's file says of its animations.
pub(crate) struct Takes {
    pub takes: Vec<Take>,
    /// Frames a second. A glTF file has none.
    pub frame_rate: Option<f64>,
    pub has_mesh: bool,
    pub has_skin: bool,
}

/// One animation of a model.
pub(crate) struct Take {
    pub name: String,
    /// Where it begins on the file's timeline.
    pub start: Time,
    pub length: Time,
}

impl Takes {
    pub fn read(path: &Path) -> Result<Self, String> {
        if fbx::is_fbx(path) {
            return fbx::takes(path);
        }
        let file = GltfFile::open(path)?;
        let clips = file.clips(&mut Omissions::default())?;
        let take = |clip: super::Clip| Take { name: clip.name, start: Time::ZERO, length: clip.length };
        Ok(Self {
            takes: clips.into_iter().map(take).collect(),
            frame_rate: None,
            has_mesh: !file.all("meshes").is_empty(),
            has_skin: !file.all("skins").is_empty(),
        })
    }
}

/// Whether a clip's name is one that an exporter gives to every clip, such as `Armature|mixamo.com|Layer0`.
pub(super) fn is_placeholder_name(name: &str) -> bool {
    #[rustfmt::skip]
    const PLACEHOLDERS: [&str; 14] = [
        "", "mixamocom", "layer", "baselayer", "animlayer", "take", "defaulttake", "unrealtake", "animstack",
        "animation", "clip", "scene", "action", "armatureaction",
    ];
    let letters = |part: &str| part.to_lowercase().replace(|letter: char| !letter.is_alphabetic(), "");
    // The first of several parts is the armature's name.
    let mut parts = name.split('|').skip(usize::from(name.contains('|')));
    parts.all(|part| PLACEHOLDERS.contains(&letters(part).as_str()))
}

/// What a clip is called. The only clip of a file takes the file's name, if its own says nothing.
pub(crate) fn clip_title(path: &Path, name: &str, clips_in_file: usize) -> String {
    match path.file_stem() {
        Some(stem) if clips_in_file == 1 && is_placeholder_name(name) => stem.to_string_lossy().into(),
        _ => name.into(),
    }
}
