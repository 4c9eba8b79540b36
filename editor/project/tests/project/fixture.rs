//! Projects in temporary folders, and short ways to edit them.

use std::collections::BTreeMap;
use std::fs;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

use combowright_project::analysis::preview::{Replay, notation};
use combowright_project::editing::starters;
use combowright_project::storage::{Folder, RealDisk};
use combowright_project::{AssetKind, Edit, Key, Place, Workspace};
use combowright_runtime::assets::Recording;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const SAMPLES: [&str; 7] = ["enemy", "imported", "knight", "movesets", "roguelite", "spellblade", "third-person"];

pub fn samples_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../sample-projects")
}

/// Other people's files, which only ignored tests read.
pub fn real_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/real-files").join(name)
}

pub struct Fixture {
    pub workspace: Workspace,
    pub folder: TempDir,
}

impl Deref for Fixture {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        &self.workspace
    }
}

impl DerefMut for Fixture {
    fn deref_mut(&mut self) -> &mut Workspace {
        &mut self.workspace
    }
}

/// From `ability/jab/hits/0/at`, or `settings/clock`.
pub fn place(path: &str) -> Place {
    let mut parts = path.split('/');
    let kind: AssetKind = serde_json::from_value(json!(parts.next())).unwrap();
    let key = if kind == AssetKind::Settings { Key::settings() } else { kind.key(parts.next().unwrap()) };
    parts.fold(key.root(), |place, part| part.parse::<usize>().map_or_else(|_| place.at(part), |index| place.at(index)))
}

/// Every file under a folder.
pub fn files(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(root).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    entries.map(|entry| (entry.path().strip_prefix(root).unwrap().into(), fs::read(entry.path()).unwrap())).collect()
}

pub fn empty() -> Fixture {
    let folder = TempDir::new().unwrap();
    Folder::create(folder.path(), &starters::project("test")).unwrap();
    Fixture { workspace: Workspace::open(folder.path()).unwrap(), folder }
}

pub fn sample(name: &str) -> Fixture {
    let folder = TempDir::new().unwrap();
    for (path, bytes) in files(&samples_folder().join(name)) {
        fs::create_dir_all(folder.path().join(&path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), bytes).unwrap();
    }
    Fixture { workspace: Workspace::open(folder.path()).unwrap(), folder }
}

/// Saved, with no problems: `jab` opens the combo `c` from 0.4 to 0.8, and L leads to `two` and on to `three`.
pub fn small() -> Fixture {
    let attack = |at: f64, damage: u32| json!({ "montage": { "length": 1 }, "hits": [{ "at": at, "damage": damage }], "slots": [{ "category": "Kind", "pool": "temp" }] });
    let phases = json!({ "startup_end": 0.2, "active_start": 0.2, "active_end": 0.4, "recovery_end": 1 });
    let step = |ability: &str, transitions: Value| json!({ "ability": ability, "phases": phases, "window": { "open": 0.4, "close": 1 }, "transitions": transitions });
    let mut fixture = empty();
    fixture.patch(json!({
    "settings/inputs": [{ "id": "L", "tag": "Input.L" }, { "id": "H", "tag": "Input.H" }],
    "settings/attributes": ["Stamina"], "settings/tags": [{ "tag": "Kind" }, { "tag": "State.Stun" }, { "tag": "Hand.One" }],
    "ability/jab": attack(0.2, 10), "ability/cross": attack(0.3, 20), "ability/hook": attack(0.3, 30),
    "ability/jab/combo": { "defaults": ["c"], "window": { "open": 0.4, "close": 0.8 } },
    "augment/boost": { "category": "Kind" },
    "combo/c": { "entry": [{ "to": "two", "input": "L" }], "ends": { "done": {} }, "steps": {
        "two": step("cross", json!([{ "to": "three", "input": "L" }])),
        "three": step("hook", json!([{ "to": "done", "kind": "auto", "fire": "window_close" }])) } },
    "character/hero": { "abilities": [{ "ability": "jab", "input": "Input.L" }], "attributes": { "Stamina": 50 } },
    "recording/string": { "character": "hero", "inputs": [{ "t": 0, "press": "L" }, { "t": 0.5, "press": "L" }, { "t": 1, "press": "L" }] }
}));
    fixture.saved();
    Fixture { workspace: fixture.reopened(), folder: fixture.folder }
}

impl Fixture {
    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub fn text(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        files(self.folder.path())
    }

    pub fn reopened(&self) -> Workspace {
        Workspace::open(self.folder.path()).unwrap()
    }

    pub fn saved(&mut self) -> usize {
        self.save(&RealDisk).unwrap()
    }

    /// One undo step.
    pub fn apply(&mut self, edit: &Edit) {
        self.edit("Test", edit).unwrap();
        self.end_gesture();
    }

    /// Sets the value at each place, making an asset that is not there.
    pub fn patch(&mut self, values: Value) {
        for (path, value) in values.as_object().unwrap() {
            let place = place(path);
            let edit = if self.project().document(&place.key).is_some() {
                Edit::Set(place, value.clone())
            } else {
                Edit::Create(place.key, value.clone())
            };
            self.edit("Test", &edit).unwrap();
        }
        self.end_gesture();
    }

    pub fn with(mut self, values: Value) -> Self {
        self.patch(values);
        self
    }

    pub fn value(&self, path: &str) -> Value {
        self.project().value(&place(path)).cloned().unwrap_or_default()
    }

    pub fn codes(&self) -> Vec<&'static str> {
        self.problems().iter().map(|problem| problem.code.word()).collect()
    }

    /// The hero plays the notation.
    pub fn play(&self, presses: &str) -> Replay {
        let mut recording = Recording::default();
        recording.character = "hero".into();
        recording.inputs = notation::read(self.project(), presses, &[]).unwrap();
        Replay::new(self.library(), &recording).unwrap()
    }
}

pub fn git(fixture: &Fixture, arguments: &str) -> String {
    let output = std::process::Command::new("git")
        .current_dir(fixture.folder.path())
        .args(["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"])
        .args(arguments.split(' '))
        .env_remove("GIT_DIR")
        .env_remove("GIT_INDEX_FILE")
        .output()
        .unwrap();
    assert!(output.status.success(), "git {arguments}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// The knight, committed on the branch `main`.
pub fn repository() -> Fixture {
    let fixture = sample("knight");
    for arguments in ["init -b main", "add .", "commit -m start"] {
        drop(git(&fixture, arguments));
    }
    fixture
}
