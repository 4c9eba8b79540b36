//! Unity's clips: an `.anim` file, and those that a model's `.meta` cuts from its takes.

mod outline;

use std::path::{Path, PathBuf};

use combowright_runtime::Time;

use self::outline::Entry;
use super::game_folder::path_below;
use super::{Animation, AnimationKind, Motion, Notify, ReadError, search, time};
use crate::model::{Models, Takes};

#[rustfmt::skip]
const CLIP_KEYS: &[&str] = &[
    "AnimationClip", "m_Name", "m_SampleRate", "m_AnimationClipSettings", "m_StartTime", "m_StopTime", "m_Events",
    "time", "functionName", "data", "intParameter",
];

#[rustfmt::skip]
const MODEL_KEYS: &[&str] = &[
    "ModelImporter", "animations", "clipAnimations", "name", "takeName", "firstFrame", "lastFrame", "events",
    "time", "functionName", "data", "intParameter",
];

/// The frames a second of a model that cannot be asked.
const USUAL_FRAME_RATE: f64 = 30.0;

/// Whether Unity imports a file as a model that can have clips.
pub(super) fn is_model(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["fbx", "dae", "blend", "ma", "mb", "max"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// The `.meta` beside a model, if that cuts clips from it. Unity hides those files, so people pick only the model.
pub fn meta_with_clips(model: &Path) -> Option<PathBuf> {
    if !is_model(model) {
        return None;
    }
    let meta = model.with_added_extension("meta");
    let has_clips = search::contains(search::open(&meta).ok()?, &["lastFrame:"], &[]).ok()?;
    has_clips.then_some(meta)
}

/// As in `Assets/Animations/Slash.anim`.
fn engine_path(path: &Path) -> String {
    let path = crate::storage::resolved(path);
    let assets = path.ancestors().filter(|folder| folder.ends_with("Assets"));
    let game = super::game_folder(&path).or_else(|| Some(assets.last()?.parent()?.into()));
    game.and_then(|game| path_below(&game, &path)).unwrap_or_default()
}

/// Adds events, whose times count in units of so many seconds.
fn add_events<'a>(
    animation: &mut Animation,
    events: impl Iterator<Item = &'a Entry>,
    unit: f64,
) -> Result<(), ReadError> {
    for event in events {
        let at = time(event.number("time")?.unwrap_or_default() * unit)?;
        // An enum is passed as the whole number.
        let whole_number = Some(event.text("intParameter")).filter(|number| number != "0");
        let detail = Some(event.text("data")).filter(|text| !text.is_empty()).or(whole_number).unwrap_or_default();
        animation.add_notify(Notify::instant(&event.text("functionName"), at, detail))?;
    }
    Ok(())
}

pub(super) fn read_clip(path: &Path) -> Result<Vec<Animation>, ReadError> {
    let reader = search::open(path)?;
    if reader.buffer().starts_with(b"RSRC") || reader.buffer().starts_with(b"RSCC") {
        return Err(ReadError::Other("it is a binary Godot resource; save it as .tres".into()));
    }
    if reader.buffer().starts_with(&[0]) {
        return Err(ReadError::Other("it is binary; set Unity's Asset Serialization to Force Text".into()));
    }
    let file = outline::read(reader, CLIP_KEYS)?;
    file.all("AnimationClip").map(|clip| clip_of_its_own(path, clip)).collect()
}

fn clip_of_its_own(path: &Path, clip: &Entry) -> Result<Animation, ReadError> {
    let no_length = || ReadError::damaged("it has no m_StopTime");
    let settings = clip.get("m_AnimationClipSettings").ok_or_else(no_length)?;
    let stop = settings.number("m_StopTime")?.ok_or_else(no_length)?;
    let length = time(stop - settings.number("m_StartTime")?.unwrap_or_default())?;
    let name = Some(clip.text("m_Name")).filter(|name| !name.is_empty());
    let name = name.unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into());
    let mut animation = Animation::new(path, &name, AnimationKind::Clip, length);
    animation.frame_rate = clip.number("m_SampleRate")?;
    animation.engine_path = engine_path(path);
    add_events(&mut animation, clip.items("m_Events"), 1.0)?;
    Ok(animation)
}

pub(super) fn read_model_settings(path: &Path) -> Result<Vec<Animation>, ReadError> {
    let file = outline::read(search::open(path)?, MODEL_KEYS)?;
    let settings = file.all("ModelImporter").flat_map(|importer| importer.all("animations"));
    let clips: Vec<_> = settings.flat_map(|settings| settings.items("clipAnimations")).collect();
    if clips.is_empty() {
        return Err(ReadError::NoAnimation);
    }
    let model_path = path.with_extension("");
    let model = if Models::is_model(&model_path) { Takes::read(&model_path).ok() } else { None };
    let known_rate = model.as_ref().and_then(|model| model.frame_rate);
    let frame_rate = known_rate.unwrap_or(USUAL_FRAME_RATE);
    let engine_path = engine_path(&model_path);
    let mut animations = Vec::new();
    for clip in clips {
        let start = time(clip.number("firstFrame")?.unwrap_or_default() / frame_rate)?;
        let end = time(clip.number("lastFrame")?.unwrap_or_default() / frame_rate)?;
        let mut animation = Animation::new(path, &clip.text("name"), AnimationKind::Clip, end - start);
        let take_name = clip.text("takeName");
        let take = model.iter().flat_map(|model| &model.takes).find(|take| take.name == take_name);
        animation.motion = take.map(|take| Motion {
            model: model_path.clone(),
            take: take.name.clone(),
            start: (start - take.start).max(Time::ZERO),
            has_mesh: model.as_ref().is_some_and(|model| model.has_mesh),
        });
        animation.frame_rate = Some(frame_rate);
        animation.engine_path.clone_from(&engine_path);
        animation.depends_on.push(model_path.clone());
        if known_rate.is_none() {
            let remark = format!("its model cannot be read, so it is taken to have {USUAL_FRAME_RATE} frames a second");
            animation.remarks.push(remark);
        }
        // An event's time is a share of its clip.
        let length = animation.length.seconds();
        add_events(&mut animation, clip.items("events"), length)?;
        animations.push(animation);
    }
    Ok(animations)
}
