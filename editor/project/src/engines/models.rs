//! The takes of glTF and FBX models.

use std::io::Read;
use std::path::Path;

use combowright_runtime::Time;

use super::{Animation, AnimationKind, Motion, ReadError, search};
use crate::model::{Takes, clip_title};

/// Whether a glTF file's JSON has a list of animations. A GLB's JSON comes first, and its header gives the length.
fn lists_animations(reader: std::io::BufReader<std::fs::File>) -> std::io::Result<bool> {
    const GLB_HEADERS: u64 = 20;
    let json_length = reader.buffer().strip_prefix(b"glTF").and_then(|header| header.get(8..)?.first_chunk().copied());
    let limit = json_length.map_or(u64::MAX, |length| GLB_HEADERS + u64::from(u32::from_le_bytes(length)));
    search::contains(reader.take(limit), &["\"animations\""], &[])
}

pub(super) fn read(path: &Path) -> Result<Vec<Animation>, ReadError> {
    let reader = search::open(path)?;
    let is_fbx = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("fbx"));
    if !is_fbx && !lists_animations(reader)? {
        return Err(ReadError::NoAnimation);
    }
    let model = Takes::read(path).map_err(ReadError::Other)?;
    let mut animations = Vec::new();
    for take in &model.takes {
        let name = clip_title(path, &take.name, model.takes.len());
        animations.push(Animation {
            frame_rate: model.frame_rate,
            motion: Some(Motion {
                model: path.into(),
                take: take.name.clone(),
                start: Time::ZERO,
                has_mesh: model.has_mesh,
            }),
            ..Animation::new(path, &name, AnimationKind::Take, take.length)
        });
    }
    Ok(animations)
}
