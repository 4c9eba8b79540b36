//! Projects that move between systems, and folders that other programs use too.

use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, io};

use combowright_project::storage::{Change, Disk, Folder, RealDisk, commit};
use combowright_project::{Code, Edit, Symbol, validate};
use serde_json::json;

use crate::fixture::{place, sample, small};

#[test]
fn an_id_that_windows_cannot_hold_is_a_warning_whose_fix_renames_it_and_its_uses() {
    let tools = small();
    for (id, mended) in [("aux", "_aux"), ("CON", "_CON"), ("nul.old", "_nul.old"), ("end.", "end"), ("a:b", "a_b")] {
        // In memory, since Windows could not make the file.
        let file = format!("abilities/{id}.json");
        let hero = json!({ "abilities": [{ "ability": id }] }).to_string();
        let files = [("combowright.json", "{}"), (file.as_str(), "{}"), ("characters/hero.json", hero.as_str())];
        let project = Folder::of_files(files.map(|(path, text)| (Path::new(path), text.as_bytes()))).project;
        let warnings = |project: &combowright_project::Project| {
            let library = combowright_runtime::Library::new(&project.bundle());
            let problems = validate(project, &[], &library, tools.models(), tools.engine_files());
            Vec::from_iter(problems.into_iter().filter(|problem| problem.code == Code::UnportableName))
        };

        let [warning] = &warnings(&project)[..] else { panic!("{id}: {:?}", warnings(&project)) };
        let fixed = project.edited(&warning.fix.as_ref().unwrap().edit).unwrap();

        assert_eq!(warnings(&fixed), []);
        assert!(fixed.ability(mended).is_some(), "{id}");
        assert_eq!(fixed.value(&place("character/hero/abilities/0/ability")), Some(&json!(mended)));
    }
}

#[test]
fn an_id_that_windows_cannot_hold_is_not_made_anew() {
    let mut fixture = small();
    let jab = place("ability/jab").key;
    for id in ["aux", "Con", "nul", "end."] {
        assert!(fixture.edit("", &Edit::Create(jab.kind.key(id), json!({}))).is_err(), "{id}");
        assert!(fixture.edit("", &Edit::Rename(Symbol::Asset(jab.clone()), id.into())).is_err(), "{id}");
    }
}

#[test]
#[cfg(unix)]
fn a_subfolder_that_windows_cannot_hold_is_a_warning() {
    let mut fixture = small();
    fs::create_dir(fixture.path("abilities/aux")).unwrap();
    fs::rename(fixture.path("abilities/jab.json"), fixture.path("abilities/aux/jab.json")).unwrap();

    fixture.reload();

    assert_eq!(fixture.codes(), ["unportable_name"]);
}

#[test]
fn a_model_is_found_with_backslashes_and_in_another_letter_case() {
    let fixture = sample("knight");

    assert!(fixture.models().get(r"Models\..\MODELS\Mannequin.GLB").is_ok());
    assert!(fixture.models().get(r"Models\Other.glb").is_err());
}

#[test]
fn an_animation_is_followed_with_backslashes_and_in_another_letter_case() {
    let mut fixture = sample("imported");
    let before = fixture.codes();

    fixture.patch(json!({
        "ability/punch_1/montage/source/folder": r".\Game",
        "ability/punch_1/montage/source/file": r"Animations\Punch_1.tres",
    }));
    assert_eq!(fixture.codes(), before);

    fs::remove_file(fixture.path("game/animations/punch_1.tres")).unwrap();
    fixture.reload();
    assert!(fixture.codes().contains(&"missing_source"));
}

#[test]
fn a_folder_of_assets_is_read_and_saved_in_any_letter_case() {
    let mut fixture = small();
    fs::rename(fixture.path("abilities"), fixture.path("Abilities")).unwrap();
    fixture.workspace = fixture.reopened();

    fixture.patch(json!({ "ability/jab/cooldown": 2, "ability/kick": {} }));
    fixture.saved();

    assert!(fixture.text("Abilities/jab.json").contains("cooldown"));
    assert_eq!(fixture.reopened().project().abilities().count(), 4);
    assert_eq!(fixture.reopened().folder().broken, []);
}

#[test]
fn a_file_on_the_same_drive_is_named_from_the_project() {
    let fixture = small();

    assert_eq!(fixture.models().name_of(&fixture.path("../art/hero.glb")), "../art/hero.glb");
}

#[test]
#[cfg(windows)]
fn a_file_on_another_drive_is_named_by_its_whole_path() {
    let fixture = small();

    assert_eq!(fixture.models().name_of(Path::new(r"Q:\art\hero.glb")), "Q:/art/hero.glb");
    // Under Wine the checkout and the temporary folder are on two drives.
    let name = fixture.models().name_of(&crate::fixture::samples_folder().join("knight/models/mannequin.glb"));
    assert!(fixture.models().get(&name).is_ok(), "{name}");
    assert!(!name.contains(['?', '\\']), "{name}");
}

#[test]
fn a_save_names_every_read_only_file_and_writes_nothing_until_they_are_checked_out() {
    let mut fixture = small();
    fixture.patch(json!({ "ability/cross/cooldown": 1, "ability/hook/cooldown": 2, "ability/jab/cooldown": 3 }));
    let locked = ["abilities/hook.json", "abilities/jab.json"].map(|file| fixture.path(file));
    let writable = locked[0].metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    for file in &locked {
        fs::set_permissions(file, read_only.clone()).unwrap();
    }
    let before = fixture.files();

    let error = fixture.save(&RealDisk).unwrap_err().to_string();

    assert!(error.contains("hook.json: it is read-only"), "{error}");
    assert!(error.ends_with("The same goes for abilities/jab.json"), "{error}");
    assert!(fixture.files() == before);
    for file in &locked {
        fs::set_permissions(file, writable.clone()).unwrap();
    }
    assert_eq!(fixture.saved(), 3);
}

/// Opens a file as a scanner does, so that no other program can.
#[cfg(windows)]
fn hold(path: &Path) -> fs::File {
    std::os::windows::fs::OpenOptionsExt::share_mode(fs::File::options().read(true), 0).open(path).unwrap()
}

#[test]
#[cfg(windows)]
fn a_file_that_is_held_open_is_named_and_saved_on_the_next_try() {
    let mut fixture = small().with(json!({ "ability/cross/cooldown": 1, "ability/jab/cooldown": 3 }));
    let scanner = hold(&fixture.path("abilities/jab.json"));

    let error = fixture.save(&RealDisk).unwrap_err().to_string();
    assert!(error.contains("jab.json: another program has it open"), "{error}");
    drop(scanner);
    fixture.saved();

    assert_eq!(fixture.reopened().project().differences(fixture.project()), []);
    assert_eq!(fixture.value("ability/jab/cooldown"), 3.0);
}

#[test]
#[cfg(windows)]
fn a_file_that_is_held_open_stays_in_the_project() {
    let mut fixture = small();
    let _scanner = hold(&fixture.path("abilities/jab.json"));

    assert_eq!(fixture.reload(), []);
    assert_eq!(fixture.codes(), [""; 0]);
}

/// A disk that says when it is asked to replace an asset, and then waits to be let go.
struct Pausing {
    paused: mpsc::Sender<()>,
    resume: mpsc::Receiver<()>,
}

impl Disk for Pausing {
    fn create_folder(&self, path: &Path) -> io::Result<()> {
        RealDisk.create_folder(path)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        RealDisk.write(path, bytes)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.paused.send(()).unwrap();
        _ = self.resume.recv();
        RealDisk.rename(from, to)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        RealDisk.remove(path)
    }
}

#[test]
fn a_second_editor_waits_for_a_save_in_progress_and_no_lock_is_left_behind() {
    let fixture = small();
    let root = fixture.folder.path();
    let file_count = fixture.files().len();
    let (paused, has_paused) = mpsc::channel();
    let (let_go, resume) = mpsc::channel();
    let disk = Pausing { paused, resume };
    let changes = [Change::Write("abilities/kick.json".into(), b"{}".into())];

    let second = std::thread::scope(|scope| {
        scope.spawn(move || commit(&disk, root, &changes).unwrap());
        has_paused.recv().unwrap();
        let second = scope.spawn(|| Folder::open(root).unwrap());
        std::thread::sleep(Duration::from_millis(300));
        drop(let_go);
        second.join().unwrap()
    });

    assert!(second.project.ability("kick").is_some());
    assert_eq!(fixture.files().len(), file_count + 1);
}
