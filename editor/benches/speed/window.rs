//! Frames of the whole window, driven by the pointer and the keys.

use std::time::Duration;

use combowright_app::Embedded;
use combowright_app::harness::Harness;
use combowright_project::{AssetKind, Place};
use egui::{Event, Key, Modifiers, Pos2, vec2};
use tempfile::TempDir;

use crate::canvas::{ICONS, middle_step};
use crate::middle;
use crate::projects::generate;

static NO_SAMPLES: include_dir::Dir<'_> = include_dir::Dir::new("", &[]);

const FRAMES: usize = 101;
/// How often a single edit, such as a rename, is made.
const REPEATS: usize = 9;
const FRAME: Duration = Duration::from_micros(16_667);

/// The editor on a generated project, and the folders that it uses.
struct Window {
    editor: Harness,
    _folders: [TempDir; 2],
}

impl Window {
    fn new(combos: usize, steps: usize, selected: &Place) -> Self {
        let (folder, workspace) = generate(combos, steps);
        let data = TempDir::new().unwrap();
        let mut editor = Harness::start(Embedded { icons: &ICONS, samples: &NO_SAMPLES }, data.path(), Some(workspace));
        editor.resize(1920.0, 1080.0);
        editor.reveal(selected);
        Self { editor, _folders: [folder, data] }
    }

    /// Drags from a point to and fro, far enough to reach another of the project's frames each time.
    fn drag(&mut self, from: Pos2) -> Vec<Duration> {
        let at = |frame: usize| from + vec2(25.0 + 25.0 * (frame % 4) as f32, 0.0);
        self.editor.hold(from, at(0));
        let times = (1..=FRAMES).map(|frame| self.editor.timed_frame(vec![Event::PointerMoved(at(frame))])).collect();
        self.editor.let_go();
        times
    }

    /// Drags a mark of the large timeline, and takes the edit back.
    fn drag_mark(&mut self, mark: &str) -> Vec<Duration> {
        let revision = self.editor.workspace().revision();
        let times = self.drag(self.editor.rect(&format!("Timeline: {mark}")).center());
        assert!(self.editor.workspace().revision() >= revision + FRAMES as u64, "each frame makes an edit");
        self.editor.control(Key::Z);
        times
    }

    /// Presses a key that makes an edit. Gives the slowest frame from then until the problems are current.
    fn edit_with(&mut self, modifiers: Modifiers, key: Key) -> Duration {
        let revision = self.editor.workspace().revision();
        let mut times = Vec::new();
        self.editor.with(modifiers, |editor| {
            for pressed in [true, false] {
                times.push(editor.timed_frame(vec![editor.key_event(key, pressed)]));
            }
            let mut was_busy = true;
            while was_busy {
                was_busy = editor.is_busy();
                std::thread::sleep(FRAME);
                times.push(editor.timed_frame(Vec::new()));
            }
        });
        assert!(self.editor.workspace().revision() > revision, "the key makes an edit");
        times.into_iter().max().unwrap()
    }

    /// Times confirming a text that `begin` has asked for, and then undoing that.
    fn confirm_and_undo(&mut self, title: &str, text: &str, begin: impl Fn(&mut Harness)) {
        let mut confirming = Vec::new();
        let mut undoing = Vec::new();
        for _ in 0..REPEATS {
            begin(&mut self.editor);
            self.editor.control(Key::A);
            self.editor.type_text(text);
            confirming.push(self.edit_with(Modifiers::NONE, Key::Enter));
            self.editor.press(Key::Escape);
            undoing.push(self.edit_with(Modifiers::COMMAND, Key::Z));
        }
        report(title, confirming);
        report("undoing that", undoing);
    }

    /// Types into whatever has the focus, a letter a frame.
    fn type_letters(&mut self, letter: &str) -> Vec<Duration> {
        let times = (0..FRAMES).map(|_| self.editor.timed_frame(vec![Event::Text(letter.into())])).collect();
        self.editor.press(Key::Escape);
        times
    }
}

fn report(title: &str, times: Vec<Duration>) {
    let slowest = times.iter().copied().max().unwrap();
    println!("  {title}: {:.1?}, at worst {slowest:.1?}", middle(times));
}

pub fn many_steps() {
    for steps in [20, 2000] {
        let mut window = Window::new(1, steps, &middle_step(steps));
        report(&format!("dragging a step's window among {steps} steps"), window.drag_mark("Window opens"));
        report("dragging a boundary of its ability", window.drag_mark("Active end"));
        window.confirm_and_undo("renaming the step", "renamed", |editor| {
            editor.reveal(&middle_step(steps));
            editor.press(Key::F2);
        });
    }
}

pub fn many_assets() {
    let step = AssetKind::Combo.key("c0").at("steps").at("s3");
    let mut window = Window::new(500, 8, &step);
    println!("  among {} assets", window.editor.workspace().project().documents().count());
    report("at rest", (0..FRAMES).map(|_| window.editor.timed_frame(Vec::new())).collect());
    report("dragging a boundary", window.drag_mark("Active end"));
    report("dragging a step's window", window.drag_mark("Window opens"));

    let playhead = window.editor.playhead();
    report("scrubbing", window.drag(window.editor.rect("Playhead").center_top() + vec2(0.0, 6.0)));
    assert_ne!(window.editor.playhead(), playhead);

    let field = step.at("window").at("open");
    let focus_field = |editor: &mut Harness| {
        editor.reveal(&field);
        editor.click("Transition window: Opens");
    };
    focus_field(&mut window.editor);
    window.editor.control(Key::A);
    window.editor.type_text("25.");
    report("typing in a field", window.type_letters("1"));
    window.confirm_and_undo("confirming a number", "26f", focus_field);

    let ability = AssetKind::Ability.key("a0_3").root();
    let begin_rename = |editor: &mut Harness| {
        editor.reveal(&ability);
        editor.press(Key::F2);
    };
    begin_rename(&mut window.editor);
    report("typing a new name", window.type_letters("a"));
    window.confirm_and_undo("renaming an ability", "renamed", begin_rename);
    window.confirm_and_undo("renaming an attribute that 4,500 abilities cost", "Energy", |editor| {
        editor.ask_to_rename(combowright_project::Symbol::Attribute("Stamina".into()));
    });

    window.editor.click("Filter");
    report("typing in the assets' filter", window.type_letters("a"));

    window.editor.fill("Filter", "Moves");
    window.editor.click("Moves");
    report("the moves table at rest", (0..FRAMES).map(|_| window.editor.timed_frame(Vec::new())).collect());
    window.confirm_and_undo("confirming a cell of it", "+1", |editor| editor.click("Damage of a0_3"));
}
