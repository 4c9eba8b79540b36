//! Saves that fail or are cut off, and recovery.

use std::cell::Cell;
use std::path::Path;
use std::{fs, io};

use combowright_project::storage::{Change, Disk, RealDisk, Unsaved, commit};
use combowright_project::{Edit, Symbol};
use serde_json::json;
use tempfile::TempDir;

use crate::fixture::{Fixture, place, small};

/// Fails from one step of a save, for a number of steps.
struct Failing {
    steps: std::ops::Range<usize>,
    kind: io::ErrorKind,
    taken: Cell<usize>,
}

impl Failing {
    fn new(steps: std::ops::Range<usize>) -> Self {
        Self { steps, kind: io::ErrorKind::StorageFull, taken: Cell::new(0) }
    }

    fn step(&self) -> io::Result<()> {
        if self.steps.contains(&self.taken.replace(self.taken.get() + 1)) { Err(self.kind.into()) } else { Ok(()) }
    }
}

impl Disk for Failing {
    fn create_folder(&self, path: &Path) -> io::Result<()> {
        self.step().and_then(|()| RealDisk.create_folder(path))
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let step = self.step();
        RealDisk.write(path, if step.is_ok() { bytes } else { &bytes[..bytes.len() / 2] }).and(step)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.step().and_then(|()| RealDisk.rename(from, to))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.step().and_then(|()| RealDisk.remove(path))
    }
}

/// With a file to change, one to make and one to delete.
fn edited() -> Fixture {
    let mut fixture = small().with(json!({ "ability/jab/cooldown": 2 }));
    fixture.apply(&Edit::Rename(Symbol::Asset(place("ability/cross").key), "straight".into()));
    fixture
}

fn steps_of_a_save() -> usize {
    let disk = Failing::new(0..0);
    edited().save(&disk).unwrap();
    disk.taken.get()
}

#[test]
fn a_save_that_fails_at_any_step_says_why_and_can_be_made_again() {
    let mut whole = edited();
    whole.saved();
    assert!(steps_of_a_save() >= 12);
    for step in 0..steps_of_a_save() {
        let mut fixture = edited();
        let error = fixture.save(&Failing::new(step..step + 1)).unwrap_err().to_string();
        assert!(error.contains("cannot write") && error.contains("storage"), "{error}");
        assert_eq!(fixture.project().differences(whole.project()), []);
        assert!(!fixture.unsaved().is_empty(), "{step}");
        fixture.saved();
        assert!(fixture.files() == whole.files() && fixture.unsaved().is_empty(), "{step}");
    }
}

#[test]
fn a_save_that_is_cut_off_at_any_step_is_completed_or_undone_at_the_next_opening() {
    let mut whole = edited();
    let before = whole.files();
    whole.saved();
    let outcomes: Vec<_> = (0..steps_of_a_save())
        .map(|step| {
            let mut fixture = edited();
            fixture.save(&Failing::new(step..usize::MAX)).unwrap_err();
            assert!(fixture.reopened().problems().is_empty());
            assert!(fixture.files() == before || fixture.files() == whole.files(), "{step}");
            fixture.files() != before
        })
        .collect();
    assert!(outcomes.is_sorted() && outcomes.contains(&true) && outcomes.contains(&false));
}

#[test]
fn a_locked_file_is_tried_again() {
    assert_eq!(edited().save(&Failing { kind: io::ErrorKind::ResourceBusy, ..Failing::new(1..3) }).unwrap(), 4);
}

#[test]
fn nothing_is_written_outside_the_folder() {
    let mut fixture = small();
    let outside = TempDir::new().unwrap();
    assert!(fixture.edit("", &Edit::Create(place("ability/jab").key.kind.key("../../escape"), json!({}))).is_err());
    for path in [Path::new("../escape"), &outside.path().join("escape")] {
        assert!(
            commit(&RealDisk, fixture.folder.path(), &[Change::Write(path.into(), vec![])])
                .unwrap_err()
                .to_string()
                .contains("outside")
        );
    }
    let victim = outside.path().join("victim");
    fs::write(&victim, "").unwrap();
    let journal = json!([{ "path": victim, "deletes": true, "before": 0xcbf2_9ce4_8422_2325_u64 }]);
    fs::write(fixture.path(".combowright-save"), journal.to_string()).unwrap();
    fixture.reopened();
    assert!(victim.exists());
}

/// A project whose editor has gone, and the folder with its copy.
fn crashed() -> (Fixture, TempDir) {
    let mut fixture = edited();
    let copies = TempDir::new().unwrap();
    fixture.protect(copies.path()).unwrap();
    fixture.workspace = fixture.reopened();
    (fixture, copies)
}

#[test]
fn recovering_brings_the_work_back_and_touches_no_file() {
    let (mut fixture, copies) = crashed();
    let before = fixture.files();
    let unsaved = Unsaved::find(copies.path(), fixture.folder.path()).unwrap();
    fixture.protect(copies.path()).unwrap();
    fixture.recover(unsaved);
    assert_eq!(fixture.project().differences(edited().project()), []);
    assert!(fixture.files() == before);
    // The copy of an editor that is still running is not offered, and a save ends it.
    assert!(Unsaved::find(copies.path(), fixture.folder.path()).is_none());
    fixture.saved();
    fixture.workspace = fixture.reopened();
    assert!(Unsaved::find(copies.path(), fixture.folder.path()).is_none());
}

#[test]
fn recovered_work_on_a_file_that_has_since_changed_is_a_conflict() {
    let (mut fixture, copies) = crashed();
    fs::write(fixture.path("abilities/jab.json"), "{}").unwrap();
    fixture.reload();
    fixture.workspace.recover(Unsaved::find(copies.path(), fixture.folder.path()).unwrap());
    assert_eq!(fixture.conflicts().collect::<Vec<_>>(), [&place("ability/jab").key]);
}

#[test]
fn a_panic_writes_the_copy_at_once() {
    let mut fixture = edited();
    let copies = TempDir::new().unwrap();
    combowright_project::storage::Recovery::flush_on_panic();
    fixture.protect(copies.path()).unwrap();
    std::thread::spawn(|| panic!("on purpose")).join().unwrap_err();
    assert!(
        crate::fixture::files(copies.path()).values().any(|bytes| String::from_utf8_lossy(bytes).contains("straight"))
    );
}
