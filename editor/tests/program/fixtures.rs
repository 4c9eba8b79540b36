//! A project in a temporary folder, the program, and the editor open on it.

use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::process::Command;

use combowright_app::Embedded;
use combowright_app::harness::Harness;
use combowright_project::{AssetKind, Key, Workspace};
use egui::Vec2;
use include_dir::{Dir, include_dir};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_combowright");
static ICONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/icons");
static SAMPLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/sample-projects");
pub const EMBEDDED: Embedded = Embedded { icons: &ICONS, samples: &SAMPLES };

/// The project is in `project`, and the program runs beside that.
///
/// Make one before an editor that will open it. Wine cannot delete a folder that is still watched, and tries for ever.
pub struct TestFolder(TempDir);

/// This is what a call of the program printed, and its exit status.
#[derive(Debug)]
pub struct ProgramOutput {
    pub status: i32,
    pub out: String,
    pub errors: String,
}

impl ProgramOutput {
    pub fn objects(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl TestFolder {
    /// Makes a copy of a sample, or with no name an empty project.
    pub fn new(sample: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        assert_eq!(
            folder.call(&format!("new project {}{sample}", if sample.is_empty() { "" } else { "--sample " })).status,
            0
        );
        folder
    }

    pub fn path(&self, file: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn text(&self, file: &str) -> String {
        std::fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn write(&self, file: &str, text: &str) {
        std::fs::write(self.path(file), text).unwrap();
    }

    pub fn replace(&self, file: &str, old: &str, new: &str) {
        assert!(self.text(file).contains(old), "{file} has no {old}");
        self.write(file, &self.text(file).replacen(old, new, 1));
    }

    pub fn call(&self, arguments: &str) -> ProgramOutput {
        self.call_in(self.0.path(), &arguments.split_whitespace().collect::<Vec<_>>())
    }

    pub fn call_in(&self, folder: &Path, arguments: &[&str]) -> ProgramOutput {
        let output = Command::new(PROGRAM).current_dir(folder).args(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        ProgramOutput { status: output.status.code().unwrap(), out: text(output.stdout), errors: text(output.stderr) }
    }
}

/// This is the editor with no window, open on a project in a temporary folder.
pub struct TestEditor {
    pub harness: Harness,
    pub folder: TestFolder,
}

impl Deref for TestEditor {
    type Target = Harness;

    fn deref(&self) -> &Harness {
        &self.harness
    }
}

impl DerefMut for TestEditor {
    fn deref_mut(&mut self) -> &mut Harness {
        &mut self.harness
    }
}

impl TestEditor {
    pub fn new(sample: &str) -> Self {
        Self::open(TestFolder::new(sample))
    }

    pub fn open(folder: TestFolder) -> Self {
        Self {
            harness: Harness::start(
                EMBEDDED,
                &folder.path("data"),
                Some(Workspace::open(&folder.path("project")).unwrap()),
            ),
            folder,
        }
    }

    /// The value at `combo/sword/steps/second`, or `settings/clock`.
    pub fn value(&self, path: &str) -> Value {
        let (kind, rest) = path.split_once('/').unwrap();
        let kind: AssetKind = serde_json::from_value(json!(kind)).unwrap();
        let (key, pointer) = if kind == AssetKind::Settings {
            (Key::settings(), rest)
        } else {
            rest.split_once('/').map(|(id, pointer)| (kind.key(id), pointer)).unwrap()
        };
        self.workspace()
            .project()
            .document(&key)
            .and_then(|document| document.json().pointer(&format!("/{pointer}")))
            .cloned()
            .unwrap_or_default()
    }

    /// Lines of "Control" to click, "Control = text" to fill, or "= text" to answer a picker that is open.
    pub fn act(&mut self, script: &str) {
        for line in script.split(['\n', ';']).map(str::trim).filter(|line| !line.is_empty()) {
            match line.split_once(" =") {
                Some((name, text)) => self.fill(name, text.trim()),
                None if line.starts_with('=') => self.enter(line[1..].trim()),
                None => self.click(line),
            }
        }
    }

    /// Drags from a node's + onto empty space, and chooses what to add there.
    pub fn add_from(&mut self, node: &str, by: Vec2, what: &str) {
        self.drag_by(&format!("{node}: New transition"), by);
        self.enter(what);
    }

    pub fn connect(&mut self, port: &str, node: &str) {
        let from = self.rect(port).center();
        let to = self.rect(&format!("Node {node}")).center();
        self.drag(from, to);
    }

    pub fn trace(&self) -> Vec<Value> {
        self.replay().events.iter().map(|event| event.to_json(&self.replay().library)).collect()
    }

    pub fn abilities(&self) -> Vec<&str> {
        self.replay().lanes.abilities.iter().map(|span| self.replay().library.name(span.what)).collect()
    }

    pub fn problems(&self) -> Vec<&str> {
        self.workspace().problems().iter().map(|problem| problem.message.as_str()).collect()
    }

    /// Sends one event, such as Copy, and lets the editor settle.
    pub fn send(&mut self, event: egui::Event) {
        self.frame([event]);
        self.settle();
    }

    /// The time at a path, in frames at 60 a second.
    pub fn frames(&self, path: &str) -> f64 {
        (self.value(path).as_f64().unwrap() * 60.0).round()
    }

    pub fn undo(&mut self) {
        self.control(egui::Key::Z);
    }
}

impl TestEditor {
    /// Runs a command from the palette.
    pub fn command(&mut self, title: &str) {
        self.control(egui::Key::K);
        self.enter(title);
    }

    pub fn select(&mut self, nodes: [&str; 2]) {
        self.click(&format!("Node {}", nodes[0]));
        self.harness.with(egui::Modifiers::SHIFT, |editor| editor.click(&format!("Node {}", nodes[1])));
    }

    /// Where a step of the combo `melee` stands.
    pub fn position(&self, step: &str) -> [f64; 2] {
        serde_json::from_value(self.value(&format!("combo/melee/steps/{step}/position"))).unwrap()
    }
}

/// A hero whose jab, on Light, opens the combo `string`.
pub fn with_empty_combo() -> TestEditor {
    let mut editor = TestEditor::new("");
    editor.act(
        "Inputs; New input = Light; New input = Heavy; Attributes; New attribute = Stamina
    New ability = jab; New character = hero; Add Abilities = jab; Abilities 1: Input tag = Light
    New recording = take; New combo = string; Node Handshake; Add an opener = jab",
    );
    editor
}

/// The step `cross`, selected, with phases of 15, 6 and 27 frames and a hit as Active starts.
pub fn with_cross() -> TestEditor {
    let mut editor = with_empty_combo();
    editor.add_from("Handshake", egui::vec2(120.0, 0.0), "cross");
    editor
}

/// Drags a mark of the large timeline to a frame.
pub fn drag_to(editor: &mut TestEditor, mark: &str, from: f32, to: f32) {
    let x = |name: &str| editor.rect(&format!("Timeline: {name}")).center().x;
    let per_frame = (x("Active end") - x("Active start")) / 6.0;
    editor.drag_by(&format!("Timeline: {mark}"), egui::vec2((to - from) * per_frame, 0.0));
}

/// Types presses into the recording `take`, and leaves its page open.
pub fn type_presses(editor: &mut TestEditor, presses: &str) {
    editor.act("Recording take; Notation");
    editor.control(egui::Key::A);
    editor.type_text(presses);
    editor.click("Recording take");
}
