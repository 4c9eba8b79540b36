//! Seeded mutation fuzzing of each reader. A damaged file is refused or imports, in little time and memory.
//!
//! Each test runs a few hundred cases, or for `FUZZ_SECONDS` seconds if that is set. `FUZZ_SEED` sets the first seed.

use std::sync::Arc;

use combowright_project::engines::Scan;
use combowright_project::import::animations::{self, Choices};
use combowright_project::model::{Camera, Figure, Model, Scene};
use combowright_runtime::Time;
use fastrand::Rng;

use super::fbx_file::FbxFile;
use super::text_formats::{GODOT_3_SCENE, GODOT_4_SCENE, UNITY_CLIP, UNITY_META};
use super::uasset::{Package, VERSIONS, Value};
use super::unreal::rich_montage;
use super::write;
use crate::fixture::empty;
use crate::fuzz::{Outcome, fuzz};

/// The files are a few kilobytes each.
const MOST_MEMORY: u64 = 8 << 20;

/// Counts, offsets and times that lie at a limit.
const NUMBERS: [u32; 10] = [0, 1, 2, 0xFF, 0xFFFF, 0x7FFF_FFFF, 0x8000_0000, 0xFFFF_FFFF, 0x7F80_0000, 0x3080_0000];

#[rustfmt::skip]
const TOKENS: &[&str] = &[
    "\n", "  ", "- ", ":", "\"", "'", "\\", "\\u", "[", "]", "{", "}", "(", ")", ",", "=", "&", ";", "*", "-", "9", "0",
    "1e308", "nan", "99999999999", "é", "\0",
];

/// One of the samples with a few changes. Only text has pieces added or removed, since that would shift a binary
/// file's every offset.
fn mutated(samples: &[Vec<u8>], random: &mut Rng) -> Vec<u8> {
    let mut bytes = random.choice(samples).unwrap().clone();
    let is_text = !bytes.contains(&0);
    for _ in 0..random.usize(1..4) {
        let start = random.usize(..=bytes.len());
        let end = (start + if is_text { random.usize(..12) } else { 4 }).min(bytes.len());
        let replacement = match random.u8(..20) {
            0 => {
                bytes.truncate(start);
                continue;
            }
            1..6 if is_text => bytes[start..end].repeat(random.usize(..200)),
            _ if is_text => random.choice(TOKENS).unwrap().as_bytes().to_vec(),
            1..10 => random.choice(NUMBERS).unwrap().to_le_bytes().into(),
            _ => bytes[start..end].iter().map(|&byte| if random.bool() { byte } else { random.u8(..) }).collect(),
        };
        bytes.splice(start..end, replacement);
    }
    bytes
}

/// Writes each case to `file`, in a game that also has a sequence and a montage which plays the file.
fn fuzz_reader(name: &str, file: &str, samples: &[Vec<u8>]) {
    let fixture = empty();
    let game = tempfile::TempDir::new().unwrap();
    let swing =
        Package::new("AnimSequence", "Swing").with("SequenceLength", Value::Float(1.0)).notify("Trace", 0.1, 0.3);
    swing.write(&game.path().join("Content/Swing.uasset"));
    let outer = Package::montage("Outer", 9.0).segment("/Game/Case", [0.0, 2.0, 0.0, 1.0], 3);
    let outer = write(game.path(), "Content/Outer.uasset", outer.bytes());
    let choices = Choices { accepts_proposals: true, ..Choices::default() };
    fuzz(
        name,
        300,
        |random| mutated(samples, random),
        |bytes| {
            let paths = [write(game.path(), file, bytes), outer.clone()];
            let mut scan = Scan::default();

            let memory = allocation_counter::measure(|| scan = Scan::of(&paths, |_| true).unwrap());

            assert!(memory.bytes_max < MOST_MEMORY, "{} bytes", memory.bytes_max);
            let import = animations::plan(&fixture, &scan, &choices).unwrap();
            fixture.project().edited(&import.plan.edit()).unwrap();
            if file.ends_with(".fbx")
                && let Ok(model) = Model::read(&paths[0]).map(Arc::new)
            {
                let pose = model.pose_like(&model, &model.pose(model.clips.last(), Time::from_millis(200)));
                Scene { camera: Camera::framing(&model), figures: vec![Figure::new(model, pose)], size: [16, 16] }
                    .picture();
            }
            if scan.skipped.is_empty() { Outcome::Accepted } else { Outcome::Refused }
        },
    );
}

#[test]
fn any_unreal_package_is_refused_or_imports() {
    let sample = |version| {
        let mut package = rich_montage();
        package.version = version;
        package.bytes()
    };
    fuzz_reader("Unreal packages", "Content/Case.uasset", &VERSIONS.map(sample));
}

#[test]
fn any_unity_clip_is_refused_or_imports() {
    fuzz_reader("Unity clips", "a.anim", &[UNITY_CLIP.into()]);
}

#[test]
fn any_unity_meta_is_refused_or_imports() {
    fuzz_reader("Unity metas", "a.fbx.meta", &[UNITY_META.into()]);
}

#[test]
fn any_godot_scene_is_refused_or_imports() {
    fuzz_reader("Godot scenes", "a.tscn", &[GODOT_3_SCENE.into(), GODOT_4_SCENE.into()]);
}

#[test]
fn any_fbx_file_is_refused_or_imports_and_is_drawn() {
    let file = FbxFile { prefix: "", units: 100.0, has_mesh: true, take: ("Slash", 0.0, 1.0) };
    fuzz_reader("FBX files", "a.fbx", &[file.text().into(), file.binary()]);
}
