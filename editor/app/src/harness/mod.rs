//! Drives the editor without a window, in the user's verbs. A control is found by its accessible name.
//!
//! The canvas takes the path that it takes for a mouse: only the nodes near the pointer have widgets.
#![allow(clippy::panic, reason = "a control that is not there fails the test that asked for it")]

pub mod canvas;
mod timing;

use std::path::Path;

use combowright_project::Workspace;
use combowright_project::analysis::preview::Replay;
use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Vec2, pos2, vec2};

use crate::editor::{Editor, Start};
use crate::embedded::Embedded;
use crate::panels::canvas::NamesOnly;
use crate::session::Session;
use crate::theme::Fallback;
pub use crate::widgets::Pace;

/// Starts the log as the real window does, until the result is dropped. A process can do this only once.
pub fn start_log(data: &Path) -> impl Sized + use<> {
    crate::logging::start(data).unwrap_or_else(|error| panic!("the log did not start: {error}"))
}

/// The editor with no window, and the controls that its last frame drew.
pub struct Harness {
    context: Context,
    editor: Editor,
    /// The window's clock, in seconds.
    clock: f64,
    modifiers: Modifiers,
    is_focused: bool,
    dropped: Vec<egui::DroppedFile>,
    controls: Vec<(String, Rect)>,
    /// Where the controls are that can take the focus and have no name.
    pub unnamed: Vec<Rect>,
    pub clipboard: String,
    /// The window's, in points.
    size: Vec2,
    /// Whether the last frame asked for another.
    pub wants_frame: bool,
}

impl Harness {
    /// `data` stands for the user's own folder. The window is tall, so that forms need no scrolling.
    pub fn start(embedded: Embedded, data: &Path, project: Option<Workspace>) -> Self {
        let context = Context::default();
        context.enable_accesskit();
        NamesOnly::set(&context, true);
        Pace::Instant.set(&context);
        let start = project.map_or(Start::LastProject, |workspace| Start::Opened(workspace.into()));
        let editor = Editor::new(&context, embedded, data, start, Fallback::None);
        context.style_mut(|style| style.animation_time = 0.0);
        let mut harness = Self {
            context,
            editor,
            clock: 0.0,
            modifiers: Modifiers::NONE,
            is_focused: true,
            dropped: Vec::new(),
            controls: Vec::new(),
            unnamed: Vec::new(),
            clipboard: String::new(),
            size: vec2(2000.0, 3400.0),
            wants_frame: false,
        };
        harness.settle();
        harness
    }

    /// Runs one frame, a sixtieth of a second after the last.
    pub fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        self.clock += 1.0 / 60.0;
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, self.size)),
            time: Some(self.clock),
            modifiers: self.modifiers,
            focused: self.is_focused,
            dropped_files: std::mem::take(&mut self.dropped),
            events: events.into_iter().collect(),
            ..Default::default()
        };
        self.editor.before_frame(&self.context, &mut input);
        let output = self.context.run(input, |context| self.editor.frame(context));
        self.wants_frame =
            output.viewport_output.values().any(|viewport| viewport.repaint_delay < std::time::Duration::MAX);
        if !output.platform_output.copied_text.is_empty() {
            self.clipboard = output.platform_output.copied_text;
        }
        self.controls.clear();
        self.unnamed.clear();
        for (_, node) in output.platform_output.accesskit_update.into_iter().flat_map(|update| update.nodes) {
            let Some(bounds) = node.bounds() else { continue };
            let rect =
                Rect::from_min_max(pos2(bounds.x0 as f32, bounds.y0 as f32), pos2(bounds.x1 as f32, bounds.y1 as f32));
            match node.name().filter(|name| !name.is_empty()) {
                // Of two with one name the last is found, which should be the control and not its label.
                Some(name) if node.role() == egui::accesskit::Role::Label => {
                    self.controls.insert(0, (name.into(), rect))
                }
                Some(name) => self.controls.push((name.into(), rect)),
                // Backgrounds, scroll bars and splitters, which the libraries make, have no role.
                None if node.role() == egui::accesskit::Role::Unknown => {}
                None if node.supports_action(egui::accesskit::Action::Focus) => self.unnamed.push(rect),
                None => {}
            }
        }
    }

    pub fn resize(&mut self, width: f32, height: f32) {
        self.size = vec2(width, height);
        self.settle();
    }

    pub fn scale(&self) -> f32 {
        self.context.zoom_factor()
    }

    pub fn settle(&mut self) {
        self.wait(3);
    }

    pub fn wait(&mut self, frames: usize) {
        for _ in 0..frames {
            self.frame([]);
        }
    }

    /// Runs frames until something that another thread does has come about.
    pub fn until(&mut self, is_so: impl Fn(&Self) -> bool) {
        let start = std::time::Instant::now();
        while !is_so(self) {
            assert!(start.elapsed().as_secs() < 60, "it never came about; there are {:?}", self.names());
            std::thread::sleep(std::time::Duration::from_millis(10));
            self.frame([]);
        }
        self.settle();
    }

    pub fn finish_checks(&mut self) {
        self.until(|harness| !harness.session().preview.is_checking());
    }

    pub fn names(&self) -> Vec<&str> {
        self.controls.iter().map(|(name, _)| name.as_str()).collect()
    }

    /// Whether a control's name, or a label, holds these words.
    pub fn shows(&self, words: &str) -> bool {
        self.controls.iter().any(|(name, _)| name.contains(words))
    }

    pub fn rect(&self, name: &str) -> Rect {
        let found = self.controls.iter().rfind(|(known, _)| known == name);
        found.unwrap_or_else(|| panic!("there is no \"{name}\" among {:?}", self.names())).1
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.frame([Event::PointerButton { pos, button, pressed, modifiers: self.modifiers }]);
    }

    fn click_with(&mut self, at: Pos2, button: PointerButton, times: usize) {
        // Long enough after the last click not to make a double one with it.
        self.clock += 1.0;
        self.frame([Event::PointerMoved(at)]);
        for half in 0..times * 2 {
            self.button(at, button, half % 2 == 0);
        }
        self.settle();
    }

    pub fn click(&mut self, name: &str) {
        self.click_at(self.rect(name).center());
    }

    pub fn click_at(&mut self, at: Pos2) {
        self.click_with(at, PointerButton::Primary, 1);
    }

    pub fn double_click_at(&mut self, at: Pos2) {
        self.click_with(at, PointerButton::Primary, 2);
    }

    pub fn right_click_at(&mut self, at: Pos2) {
        self.click_with(at, PointerButton::Secondary, 1);
    }

    /// A right click whose press and release come within one frame, as a touchpad's tap does.
    pub fn right_tap_at(&mut self, pos: Pos2) {
        self.clock += 1.0;
        self.frame([Event::PointerMoved(pos)]);
        self.settle();
        let (button, modifiers) = (PointerButton::Secondary, self.modifiers);
        self.frame([true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers }));
        self.settle();
    }

    /// Presses the button at one point and takes the pointer to another, without letting go.
    pub fn hold(&mut self, from: Pos2, to: Pos2) {
        self.clock += 1.0;
        self.frame([Event::PointerMoved(from)]);
        self.frame([]);
        self.button(from, PointerButton::Primary, true);
        for step in 1..=6 {
            self.frame([Event::PointerMoved(from.lerp(to, step as f32 / 6.0))]);
        }
        self.settle();
    }

    pub fn let_go(&mut self) {
        self.button(self.context.pointer_latest_pos().unwrap_or_default(), PointerButton::Primary, false);
        self.settle();
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.hold(from, to);
        self.let_go();
    }

    pub fn right_drag(&mut self, from: Pos2, to: Pos2) {
        self.clock += 1.0;
        self.frame([Event::PointerMoved(from)]);
        self.settle();
        self.button(from, PointerButton::Secondary, true);
        for step in 1..=6 {
            self.frame([Event::PointerMoved(from.lerp(to, step as f32 / 6.0))]);
        }
        self.button(to, PointerButton::Secondary, false);
        self.settle();
    }

    pub fn drag_by(&mut self, name: &str, by: Vec2) {
        let from = self.rect(name).center();
        self.drag(from, from + by);
    }

    pub fn with(&mut self, modifiers: Modifiers, act: impl FnOnce(&mut Self)) {
        self.modifiers = modifiers;
        act(self);
        self.modifiers = Modifiers::NONE;
        self.settle();
    }

    pub fn key_event(&self, key: Key, pressed: bool) -> Event {
        Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: self.modifiers }
    }

    pub fn press(&mut self, key: Key) {
        for pressed in [true, false] {
            self.frame([self.key_event(key, pressed)]);
        }
        self.settle();
    }

    pub fn control(&mut self, key: Key) {
        self.with(Modifiers::COMMAND, |harness| harness.press(key));
    }

    pub fn type_text(&mut self, text: &str) {
        self.frame([Event::Text(text.into())]);
        self.settle();
    }

    /// Types over what has the focus, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.control(Key::A);
        if text.is_empty() {
            self.press(Key::Backspace)
        } else {
            self.type_text(text)
        }
        self.press(Key::Enter);
    }

    /// Clicks a field, a picker or a button that asks for a name, and enters a text.
    pub fn fill(&mut self, name: &str, text: &str) {
        self.click(name);
        self.enter(text);
    }

    pub fn drop_file(&mut self, path: &Path) {
        self.drop_files(&[path]);
    }

    /// Drops files on the window, all at once.
    pub fn drop_files(&mut self, paths: &[&Path]) {
        for &path in paths {
            self.dropped.push(egui::DroppedFile { path: Some(path.into()), ..Default::default() });
        }
        self.settle();
    }

    /// From now on the editor behaves as it does for a screen reader.
    pub fn use_screen_reader(&mut self) {
        NamesOnly::set(&self.context, false);
        self.settle();
    }

    /// The titles of the nodes that have widgets.
    pub fn nodes_in_reach(&self) -> Vec<&str> {
        self.editor.panels.canvas.nodes_in_reach().map(|node| node.title()).collect()
    }

    /// Does some work on another thread, guarded as the editor's own background work is.
    pub fn run_in_background(&mut self, job: &'static str, work: fn()) {
        let context = self.context.clone();
        std::thread::spawn(move || {
            if let Err(crash) = crate::crash::catch(job, work) {
                crash.show(&context);
            }
        });
    }

    /// Makes the editor take itself to be on another system.
    pub fn set_system(&mut self, system: egui::os::OperatingSystem) {
        self.context.set_os(system);
        self.settle();
    }

    pub fn set_focused(&mut self, is_focused: bool) {
        self.is_focused = is_focused;
        self.frame([Event::WindowFocused(is_focused)]);
    }

    fn session(&self) -> &Session {
        self.editor.session.as_ref().unwrap_or_else(|| panic!("no project is open"))
    }

    pub fn workspace(&self) -> &Workspace {
        &self.session().workspace
    }

    pub fn replay(&self) -> &Replay {
        self.session().preview.replay().unwrap_or_else(|| panic!("the preview has no replay"))
    }

    pub fn playhead(&self) -> combowright_runtime::Time {
        self.session().preview.playhead()
    }

    /// The field that is pointed out.
    pub fn field(&self) -> Option<&combowright_project::Place> {
        self.session().selection.field.as_ref()
    }

    pub fn is_closing(&self) -> bool {
        self.editor.is_closing
    }
}
