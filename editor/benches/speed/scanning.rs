//! Looking for the animations in a game's folder of 20,000 assets, for each engine.

#[path = "../../project/tests/project/engines/fbx_file.rs"]
#[allow(dead_code, reason = "the tests use the rest of it")]
mod fbx_file;

#[path = "../../project/tests/project/engines/uasset.rs"]
#[allow(dead_code, reason = "the tests use the rest of it")]
mod uasset;

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use combowright_project::engines::Scan;
use tempfile::TempDir;

use self::uasset::{Package, Value};
use crate::{Cost, median, middle};

const ASSETS: usize = 20_000;
const ANIMATIONS: usize = 500;
const ROUNDS: usize = 7;

/// Writes a package, with zeros for its bulk data up to a size.
fn write(package: &Package, path: &Path, size: u64) {
    package.write(path);
    let file = File::options().append(true).open(path).unwrap();
    file.set_len(size.max(file.metadata().unwrap().len())).unwrap();
}

/// A texture, a mesh, a material or a Blueprint. A Blueprint has many names, and refers to the montage's class.
fn other_asset(number: usize) -> (Package, u64) {
    let kinds = [
        ("Texture2D", 60, 900),
        ("StaticMesh", 120, 300),
        ("MaterialInstanceConstant", 90, 16),
        ("Blueprint", 600, 120),
    ];
    let (class, names, kilobytes) = kinds[number % kinds.len()];
    let mut package = Package::new(class, "Asset");
    package.spare_names = names;
    if class == "Blueprint" {
        for _ in 0..40 {
            package.import("Class", "/Script/Engine", "AnimMontage");
        }
    }
    (package, kilobytes << 10)
}

/// Half of its animations are montages, and the others are the sequences that those play.
fn unreal_game() -> TempDir {
    let game = TempDir::new().unwrap();
    fs::write(game.path().join("Game.uproject"), "{}").unwrap();
    let path =
        |folder: usize, name: &str| game.path().join(format!("Content/Area{}/Set{folder}/{name}.uasset", folder % 10));
    for number in 0..ASSETS - ANIMATIONS {
        let (package, size) = other_asset(number);
        write(&package, &path(number % 400, &format!("Asset{number}")), size);
    }
    for number in 0..ANIMATIONS / 2 {
        let mut sequence = Package::new("AnimSequence", "Swing").with("SequenceLength", Value::Float(2.0));
        let played = format!("/Game/Area{}/Set{number}/Swing", number % 10);
        let mut montage = Package::montage("Slash", 2.0).segment(&played, [0.0, 2.0, 0.0, 1.0], 1);
        for at in [0.2, 0.7, 1.2] {
            sequence = sequence.notify("Footstep", at, 0.0);
            montage = montage.section(&format!("At{at}"), at, "None").notify("Trace", at, 0.2).notify("Chain", at, 0.4);
        }
        (sequence.spare_names, montage.spare_names) = (200, 80);
        write(&sequence, &path(number, "Swing"), 400 << 10);
        write(&montage, &path(number, "Slash"), 16 << 10);
    }
    game
}

/// Writes a file into one of a game's 400 folders, and adds zeros up to a size.
fn write_asset(game: &Path, number: usize, extension: &str, bytes: &[u8], kilobytes: u64) {
    let folder = game.join(format!("Assets/Area{}/Set{}", number % 10, number % 400));
    fs::create_dir_all(&folder).unwrap();
    let mut file = File::create(folder.join(format!("Asset{number}.{extension}"))).unwrap();
    file.write_all(bytes).unwrap();
    file.set_len((kilobytes << 10).max(bytes.len() as u64)).unwrap();
}

/// Each clip has 300 KB of curves, a tenth of the other assets are FBX props, and every asset has its `.meta`.
fn unity_game() -> TempDir {
    let game = TempDir::new().unwrap();
    fs::create_dir(game.path().join("ProjectSettings")).unwrap();
    let key =
        "      - serializedVersion: 3\n        time: 0.0333333\n        value: {x: 0.1234, y: 0.5678, z: 0.9012}\n";
    let clip = format!(
        "AnimationClip:\n  m_Name: Slash\n  m_EulerCurves:\n  - curve:\n{}  m_AnimationClipSettings:\n    m_StopTime: 1\n  \
         m_Events:\n  - time: 0.5\n    functionName: Hit\n",
        key.repeat((300 << 10) / key.len())
    );
    let meta = format!(
        "ModelImporter:\n  animations:\n    clipAnimations: []\n  meshes:\n{}",
        "    aSetting: 0\n".repeat(100)
    );
    let prop = fbx_file::prop(2000);
    for number in 0..ASSETS {
        let (extension, bytes, kilobytes): (_, &[u8], _) = match number % 10 {
            _ if number < ANIMATIONS => ("anim", clip.as_bytes(), 0),
            0 => ("fbx", &prop, 0),
            1..=3 => ("png", &[], 900),
            4..=6 => ("prefab", &[], 40),
            _ => ("mat", &[], 4),
        };
        write_asset(game.path(), number, extension, bytes, kilobytes);
        write_asset(game.path(), number, &format!("{extension}.meta"), meta.as_bytes(), 0);
    }
    game
}

/// Each animation has 100 KB of tracks, and half of the other assets are scenes and resources.
fn godot_game() -> TempDir {
    let game = TempDir::new().unwrap();
    fs::write(game.path().join("project.godot"), "").unwrap();
    let numbers = "0.123456, ".repeat(150);
    let track = |number| {
        format!(
            "tracks/{number}/type = \"rotation_3d\"\ntracks/{number}/enabled = true\n\
             tracks/{number}/path = NodePath(\"Skeleton:Bone\")\ntracks/{number}/keys = PackedFloat32Array({numbers}0)\n"
        )
    };
    let tracks: String = (0..60).map(track).collect();
    let animation = format!("[gd_resource type=\"Animation\" format=3]\n\n[resource]\n{tracks}");
    let scene = format!("[gd_scene format=3]\n{}", "\n[node name=\"A\" type=\"Node3D\" parent=\".\"]\n".repeat(500));
    let material = format!("[gd_resource type=\"Material\" format=3]\n\n[resource]\n{}", "a_setting = 0\n".repeat(100));
    for number in 0..ASSETS {
        let (extension, text, kilobytes) = match number % 4 {
            _ if number < ANIMATIONS => ("tres", animation.as_str(), 0),
            0 => ("tscn", scene.as_str(), 0),
            1 => ("tres", material.as_str(), 0),
            2 => ("gd", "", 4),
            _ => ("png", "", 900),
        };
        write_asset(game.path(), number, extension, text.as_bytes(), kilobytes);
    }
    game
}

/// Lists a folder, and reads the first 64 KB of each file.
fn read_starts(folder: &Path, buffer: &mut [u8]) -> usize {
    let mut total = 0;
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        total += match entry.file_type().unwrap().is_dir() {
            true => read_starts(&entry.path(), buffer),
            false => File::open(entry.path()).unwrap().read(buffer).unwrap(),
        };
    }
    total
}

fn scan(path: &Path) -> Scan {
    Scan::of(&[path.into()], |_| true).unwrap()
}

fn compare(engine: &str, game: &TempDir) {
    let mut buffer = vec![0; 64 << 10];
    let found = scan(game.path());
    assert_eq!(found.animations.len(), ANIMATIONS);
    assert!(found.animations.iter().all(|animation| animation.remarks.is_empty()));
    // In turns, so that a busy spell of the machine falls on both alike.
    let mut round = |_| [median(1, || scan(game.path())), median(1, || read_starts(game.path(), &mut buffer))];
    let rounds: Vec<_> = (0..ROUNDS).map(&mut round).collect();
    let [scanning, reading] = [0, 1].map(|which| middle(rounds.iter().map(|round| round[which]).collect()));
    println!("  scanning {ASSETS} assets of {engine}, of which {ANIMATIONS} are animations: {scanning:.1?}");
    println!(
        "  listing them and reading 64 KB of each: {reading:.1?}; {:.2} times (target: 3)",
        scanning.div_duration_f64(reading)
    );
}

pub fn run() {
    compare("Unreal", &unreal_game());
    compare("Unity", &unity_game());
    compare("Godot", &godot_game());
    for (names, megabytes) in [(1_000, 1), (1_000_000, 1_000)] {
        let folder = TempDir::new().unwrap();
        let (mut package, _) = other_asset(3);
        package.spare_names = names;
        write(&package, &folder.path().join("Large.uasset"), megabytes << 20);
        let cost = Cost::of(3, || scan(folder.path()));
        println!(
            "  a Blueprint of {megabytes} MB with {names} names: {:.1?} and {:.0} KB",
            cost.time,
            cost.megabytes * 1000.0
        );
    }
}
