//! Reading the engines' animation files. The tests build the files that they read.

pub mod fbx_file;
mod fuzz;
mod text_formats;
pub mod uasset;
pub mod unreal;

use std::fs;
use std::path::{Path, PathBuf};

use combowright_project::engines::{self, Animation, ReadError, Scan};
use serde_json::Value;
use tempfile::TempDir;

use self::uasset::Package;
use crate::fixture::{files, real_file};

pub fn write(folder: &Path, file: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(file);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

fn read_bytes(file: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<Animation>, ReadError> {
    engines::read(&write(TempDir::new().unwrap().path(), file, bytes))
}

/// As in "Trace:Left 100+50", in milliseconds, with a star if it is inherited.
fn notifies(animation: &Animation) -> Vec<String> {
    let millis = |time: combowright_runtime::Time| (time.seconds() * 1000.0).round();
    let in_short = |notify: &engines::Notify| {
        let star = if notify.is_inherited { "*" } else { "" };
        format!("{} {}+{}{star}", notify.label(), millis(notify.time), millis(notify.duration))
    };
    animation.notifies.iter().map(in_short).collect()
}

#[test]
fn a_scan_finds_the_teams_animations_and_passes_over_all_else() {
    let game = TempDir::new().unwrap();
    let root = game.path();
    for folder in ["Content/Moves", "Saved/Autosaves", ".git/lfs", "Plugins/Fight/Content", "Content/Saved"] {
        Package::montage(folder.rsplit('/').next().unwrap(), 1.0).write(&root.join(folder).join("A.uasset"));
    }
    let mut blueprint = Package::new("Blueprint", "GA_Slash");
    blueprint.import("Class", "/Script/Engine", "AnimMontage");
    blueprint.write(&root.join("Content/GA_Slash.uasset"));
    let mut moved_texture = Package::new("ObjectRedirector", "Old");
    moved_texture.import("Texture2D", "/Game/New", "New");
    moved_texture.write(&root.join("Content/Old.uasset"));
    write(root, "Raw/Crate.fbx", fbx_file::prop(1));
    let project_file = write(root, "Game.uproject", "{}");
    write(root, "Content/notes.txt", "AnimMontage");
    write(root, "Content/level.tscn", "[gd_scene format=3]\n\n[node name=\"A\" type=\"Node\"]\n");
    for number in 0..9 {
        write(root, &format!("Content/Lfs{number}.uasset"), "version https://git-lfs.github.com/spec/v1\n");
    }
    let before = files(root);

    let scan = Scan::of(&[root.into()], |_| true).unwrap();

    assert_eq!(Vec::from_iter(scan.animations.iter().map(|clip| &clip.name)), ["Moves", "Saved", "Content"]);
    assert_eq!(scan.skipped.len(), 5);
    assert!(
        scan.skipped[4]
            .to_string()
            .ends_with("Lfs4.uasset: it is a Git LFS pointer; run `git lfs pull` (and 4 more files like it)")
    );
    assert_eq!(files(root), before);
    assert_eq!(Scan::of(&[project_file], |_| true).unwrap().animations, scan.animations);
    assert!(Scan::of(&[root.into()], |_| false).is_none());
}

#[test]
fn a_large_file_that_is_no_animation_takes_no_more_memory_than_a_small_one() {
    let folder = TempDir::new().unwrap();
    let peaks = [1_000, 100_000].map(|size| {
        let mut level = Package::new("World", "Level");
        level.spare_names = size;
        level.import("Class", "/Script/Engine", "AnimMontage");
        let numbers = "0, ".repeat(20 * size);
        let paths = [
            write(folder.path(), "a.uasset", level.bytes()),
            write(
                folder.path(),
                "a.tscn",
                format!("[gd_scene]\n[sub_resource type=\"Mesh\" id=1]\ndata = [{numbers}]\n"),
            ),
            write(folder.path(), "a.gltf", format!("{{\"extras\": [{numbers}0]}}")),
            write(folder.path(), "a.fbx", fbx_file::prop(size)),
            write(folder.path(), "a.fbx.meta", format!("ModelImporter:\n  userData: {numbers}\n")),
        ];
        paths.map(|path| {
            allocation_counter::measure(|| assert_eq!(engines::read(&path), Err(ReadError::NoAnimation))).bytes_max
        })
    });
    assert_eq!(peaks[0], peaks[1]);
}

fn assert_near(found: f64, expected: &Value, what: &str) {
    assert!((found - expected.as_f64().unwrap()).abs() < 1.5e-6, "{what}: {found} is not {expected}");
}

fn assert_as_expected(animation: &Animation, expected: &Value) {
    let name = &animation.name;
    let list = |key: &str| expected[key].as_array().unwrap();
    assert_eq!(*name, expected["name"].as_str().unwrap());
    assert_near(animation.length.seconds(), &expected["length"], name);
    assert_near(animation.rate_scale, &expected["rate_scale"], name);
    assert_eq!(
        [animation.sections.len(), animation.notifies.len()],
        [list("sections").len(), list("notifies").len()],
        "{name}"
    );
    for (section, expected) in animation.sections.iter().zip(list("sections")) {
        assert_eq!(section.name, expected["name"].as_str().unwrap(), "{name}");
        assert_near(section.time.seconds(), &expected["time"], name);
    }
    for (notify, expected) in animation.notifies.iter().zip(list("notifies")) {
        assert_eq!(
            (notify.name.as_str(), notify.is_inherited),
            (expected["name"].as_str().unwrap(), expected["inherited"] == true),
            "{name}"
        );
        assert_near(notify.time.seconds(), &expected["time"], name);
        assert_near(notify.duration.seconds(), &expected["duration"], name);
    }
}

#[test]
#[ignore = "reads other people's files"]
fn real_files_give_their_expected_values() {
    let root = real_file("engines");
    let mut checked = 0;
    for (path, bytes) in files(&root) {
        let Some(file) = path.to_str().unwrap().strip_suffix(".expected.json") else { continue };
        let expected: Value = serde_json::from_slice(&bytes).unwrap();
        match engines::read(&root.join(file)) {
            Ok(animations) => {
                let clips = expected["clips"].as_array().unwrap();
                assert_eq!(animations.len(), clips.len(), "{file}");
                for (animation, clip) in animations.iter().zip(clips) {
                    assert_as_expected(animation, clip);
                }
            }
            Err(error) => {
                assert!(error.to_string().contains(expected["unreadable"].as_str().expect(file)), "{file}: {error}")
            }
        }
        checked += 1;
    }
    assert!(checked >= 25, "{checked}");
}
