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
pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub errors: String,
}

impl Ran {
    pub fn objects(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Folder {
    /// With no name, an empty project.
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

    pub fn call(&self, arguments: &str) -> Ran {
        self.call_in(self.0.path(), &arguments.split_whitespace().collect::<Vec<_>>())
    }

    pub fn call_in(&self, folder: &Path, arguments: &[&str]) -> Ran {
        let output = Command::new(PROGRAM).current_dir(folder).args(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code().unwrap(), out: text(output.stdout), errors: text(output.stderr) }
    }
}

pub struct Desk {
    pub editor: Harness,
    pub folder: Folder,
}

impl Deref for Desk {
    type Target = Harness;

    fn deref(&self) -> &Harness {
        &self.editor
    }
}

impl DerefMut for Desk {
    fn deref_mut(&mut self) -> &mut Harness {
        &mut self.editor
    }
}

impl Desk {
    pub fn new(sample: &str) -> Self {
        Self::on(Folder::new(sample))
    }

    pub fn on(folder: Folder) -> Self {
        Self {
            editor: Harness::start(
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
        let (from, to) = (self.rect(port).center(), self.rect(&format!("Node {node}")).center());
        self.drag(from, to);
    }

    pub fn trace(&self) -> Vec<Value> {
        self.run().events.iter().map(|event| event.to_json(&self.run().library)).collect()
    }

    pub fn abilities(&self) -> Vec<&str> {
        self.run().lanes.abilities.iter().map(|span| self.run().library.name(span.what)).collect()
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
