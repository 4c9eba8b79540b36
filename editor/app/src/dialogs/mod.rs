//! Dialogs. All are drawn in the app, since a system's own may never appear.

mod bindings;
mod clips;
mod crash;
mod export;
mod import;
mod names;
mod paths;
mod sharing;
mod shortcuts;
mod work;

use std::path::Path;

use combowright_project::storage::Unsaved;
use combowright_project::{AssetKind, Edit, Key, Project, Symbol, Workspace};
use egui::{Align, Align2, Context, Id, Layout, RichText, Sense, Ui};

use self::names::{NameDialog, Naming};
use self::paths::{PathDialog, Purpose};
pub use self::sharing::{SharedChange, made_unique};
use crate::Embedded;
use crate::command::{Command, Leave};
use crate::crash::Crash;
use crate::preview::Bindings;
use crate::theme::{self, PADDING};
use crate::widgets::{Named, primary_button};

pub enum Dialog {
    Path(PathDialog),
    Name(NameDialog),
    Import(Box<import::ImportDialog>),
    Export(Box<export::ExportDialog>),
    /// Where something is used, and the edit that deletes it if that is why they are shown.
    Uses(Symbol, Option<Edit>),
    Unsaved(Leave),
    Conflicts,
    Recover(Option<Unsaved>),
    Failure(&'static str, String),
    Crash(Crash),
    SharedChange(Box<SharedChange>),
    Bindings(bindings::Listening),
    Shortcuts,
}

pub struct Surroundings<'a> {
    pub workspace: Option<&'a mut Workspace>,
    pub embedded: Embedded,
    pub bindings: &'a mut Bindings,
    pub commands: &'a mut Vec<Command>,
    /// A line at the foot of the dialog, on what waits behind it.
    pub remark: Option<String>,
}

/// Whether a dialog stays open after a frame.
type Stays = bool;

impl Dialog {
    pub fn new_project() -> Self {
        let home = directories::UserDirs::new()
            .map(|folders| folders.document_dir().unwrap_or(folders.home_dir()).join("combos"));
        Self::Path(PathDialog::new(Purpose::New(None), home.as_deref()))
    }

    pub fn open_project(beside: Option<&Path>) -> Self {
        Self::Path(PathDialog::new(Purpose::Open, beside))
    }

    pub fn import(file: Option<&Path>) -> Self {
        Self::Import(import::ImportDialog::new(file).into())
    }

    /// `on_save` is what every save exports, if anything.
    pub fn export(folder: &Path, on_save: Option<combowright_project::export::Target>) -> Self {
        Self::Export(export::ExportDialog::new(folder, on_save).into())
    }

    pub fn create(project: &Project, kind: AssetKind) -> Self {
        Self::Name(NameDialog::new(Naming::Create(kind), project.free_id(kind, kind.word())))
    }

    pub fn duplicate(project: &Project, key: Key) -> Self {
        let name = project.free_id(key.kind, &key.id);
        Self::Name(NameDialog::new(Naming::Duplicate(key), name))
    }

    pub fn keep_take(project: &Project, name: &str, recording: serde_json::Value) -> Self {
        Self::Name(NameDialog::new(Naming::Keep(recording), project.free_id(AssetKind::Recording, name)))
    }

    pub fn rename(symbol: Symbol) -> Self {
        let name = symbol.name().into();
        Self::Name(NameDialog::new(Naming::Rename(symbol), name))
    }

    /// Whether it is asking about work that could be lost.
    pub fn guards_work(&self) -> bool {
        matches!(self, Self::Unsaved(_) | Self::Recover(_) | Self::Conflicts | Self::SharedChange(_))
    }

    pub fn show(&mut self, context: &Context, around: &mut Surroundings<'_>) -> Stays {
        // The keys are the dialog's, even if a field behind it had them.
        let focused = context.memory(egui::Memory::focused).and_then(|id| context.read_response(id));
        focused
            .iter()
            .filter(|field| field.layer_id.order == egui::Order::Background)
            .for_each(egui::Response::surrender_focus);
        let screen = context.screen_rect();
        egui::Area::new(Id::new("shade"))
            .order(egui::Order::PanelResizeLine)
            .fixed_pos(screen.min)
            .fade_in(false)
            .show(context, |ui| {
                ui.painter().rect_filled(screen, 0.0, theme::SHADE);
                ui.allocate_rect(screen, Sense::click_and_drag());
            });
        let is_escaped = !context.memory(egui::Memory::any_popup_open)
            && context.input(|input| input.key_pressed(egui::Key::Escape));
        let width = if matches!(
            self,
            Self::Conflicts | Self::Bindings(_) | Self::Shortcuts | Self::Import(_) | Self::Export(_)
        ) {
            720.0
        } else {
            460.0
        };
        let area = egui::Area::new(Id::new(("dialog", std::mem::discriminant(self))))
            .order(egui::Order::Middle)
            .anchor(Align2::CENTER_CENTER, [0.0, -40.0])
            .fade_in(false);
        let shown = area.show(context, |ui| {
            egui::Frame::window(ui.style()).show(ui, |ui| {
                ui.set_width(width);
                ui.spacing_mut().item_spacing.y = theme::GAP;
                let stays = self.contents(ui, around);
                if let Some(remark) = &around.remark {
                    ui.label(crate::widgets::dim(remark));
                }
                stays
            })
        });
        shown.inner.inner && !is_escaped
    }

    fn contents(&mut self, ui: &mut Ui, around: &mut Surroundings<'_>) -> Stays {
        let commands = &mut *around.commands;
        match (self, around.workspace.as_deref_mut()) {
            (Self::Path(dialog), _) => dialog.show(ui, around.embedded, commands),
            (Self::Shortcuts, _) => shortcuts::show(ui),
            (Self::Failure(heading, cause), _) => {
                title(ui, heading);
                ui.label(combowright_project::wording::capitalised(cause));
                buttons(ui, &["Close"], true).is_none()
            }
            (Self::Crash(report), _) => crash::show(ui, report, commands),
            (Self::SharedChange(change), Some(workspace)) => change.show(ui, workspace.project(), commands),
            (Self::Name(dialog), Some(workspace)) => dialog.show(ui, workspace.project(), commands),
            (Self::Uses(symbol, deletion), Some(workspace)) => {
                names::uses(ui, workspace.project(), symbol, deletion.as_ref(), commands)
            }
            (Self::Unsaved(leave), Some(workspace)) => work::unsaved(ui, workspace, leave, commands),
            (Self::Import(dialog), Some(workspace)) => dialog.show(ui, workspace, commands),
            (Self::Export(dialog), Some(workspace)) => dialog.show(ui, workspace, commands),
            (Self::Conflicts, Some(workspace)) => work::conflicts(ui, workspace),
            (Self::Recover(unsaved), Some(workspace)) => work::recover(ui, workspace, unsaved, commands),
            (Self::Bindings(listening), Some(workspace)) => listening.show(ui, workspace.project(), around.bindings),
            (_, None) => false,
        }
    }
}

fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).font(theme::strong(16.0)));
}

/// A row of buttons, from the right, and the one that was chosen. The first is the one that Enter means.
fn buttons(ui: &mut Ui, titles: &[&'static str], first_is_enabled: bool) -> Option<&'static str> {
    ui.add_space(PADDING - theme::GAP);
    let is_entered = first_is_enabled
        && !ui.memory(egui::Memory::any_popup_open)
        && ui.input(|input| input.key_pressed(egui::Key::Enter));
    let row = ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), theme::ROW),
        Layout::right_to_left(Align::Center),
        |ui| {
            let mut button = |index: usize, title| {
                if index == 0 {
                    ui.add_enabled_ui(first_is_enabled, |ui| primary_button(ui, title)).inner
                } else {
                    ui.button(title)
                }
            };
            titles
                .iter()
                .enumerate()
                .filter(|&(index, title)| button(index, *title).named(&format!("Dialog: {title}")).clicked())
                .map(|(_, title)| *title)
                .last()
        },
    );
    row.inner.or(titles.first().copied().filter(|_| is_entered))
}

/// A dialog's one text field. It has the focus, with its text selected at first.
fn entry(ui: &mut Ui, name: &str, text: &mut String, is_new: &mut bool, width: f32) -> egui::Response {
    let id = Id::new(("dialog entry", name));
    if !ui.is_sizing_pass() && std::mem::take(is_new) {
        let mut state = egui::text_edit::TextEditState::default();
        state.cursor.set_char_range(Some(egui::text::CCursorRange::two(
            egui::text::CCursor::new(0),
            egui::text::CCursor::new(text.chars().count()),
        )));
        state.store(ui.ctx(), id);
    }
    if !ui.memory(|memory| memory.any_popup_open() || memory.focused().is_some()) {
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    ui.add(
        egui::TextEdit::singleline(text)
            .id(id)
            .margin(egui::vec2(theme::GAP, 4.0))
            .desired_width(width - 2.0 * theme::GAP),
    )
    .named(name)
}

/// A well of rows that scrolls.
fn well(ui: &mut Ui, count: usize, mut row: impl FnMut(&mut Ui, usize)) {
    egui::Frame::none().fill(theme::CANVAS).rounding(theme::CORNER).inner_margin(theme::GAP).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = (ui.ctx().screen_rect().height() - 520.0).clamp(96.0, 336.0);
        let area = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height);
        area.show_rows(ui, theme::ROW, count, |ui, rows| rows.for_each(|index| _ = ui.horizontal(|ui| row(ui, index))));
    });
}

/// One line of what an import or an export would do.
fn change(ui: &mut Ui, (word, color, text): (&str, egui::Color32, String)) {
    ui.add_sized([56.0, theme::ROW], egui::Label::new(RichText::new(word).color(color)));
    ui.add(egui::Label::new(text).truncate());
}
