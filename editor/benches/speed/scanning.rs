//! Looking for the animations in a game's folder of 20,000 assets.

#[path = "../../project/tests/project/engines/uasset.rs"]
#[allow(dead_code, reason = "the tests use the rest of it")]
mod uasset;

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use combowright_project::engines::Scan;
use tempfile::TempDir;

use self::uasset::{Package, Value};
use crate::{Cost, median, middle};

const ASSETS: usize = 20_000;
/// Half of them are montages, and the others are the sequences that those play.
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

fn generate() -> TempDir {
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

pub fn run() {
    let game = generate();
    let mut buffer = vec![0; 64 << 10];
    let found = scan(game.path());
    assert_eq!(found.animations.len(), ANIMATIONS);
    assert!(found.animations.iter().all(|animation| animation.remarks.is_empty()));
    // In turns, so that a busy spell of the machine falls on both alike.
    let mut round = |_| [median(1, || scan(game.path())), median(1, || read_starts(game.path(), &mut buffer))];
    let rounds: Vec<_> = (0..ROUNDS).map(&mut round).collect();
    let [scanning, reading] = [0, 1].map(|which| middle(rounds.iter().map(|round| round[which]).collect()));
    println!("  scanning {ASSETS} assets, of which {ANIMATIONS} are animations: {scanning:.1?}");
    println!(
        "  listing them and reading 64 KB of each: {reading:.1?}; {:.2} times (target: 3)",
        scanning.div_duration_f64(reading)
    );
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
