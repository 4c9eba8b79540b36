//! Dialogs. All are drawn in the app, since a system's own may never appear.

mod about;
mod animations;
mod bindings;
mod clips;
mod crash;
mod export;
mod import;
mod log_file;
mod names;
mod parts;
mod paths;
mod sharing;
mod shortcuts;
mod sync;
mod unsaved_work;
mod variant;

use std::path::{Path, PathBuf};

use combowright_project::export::{ApiMacro, Target};
use combowright_project::storage::Unsaved;
use combowright_project::{AssetKind, Edit, Key, Project, Symbol, Workspace};
use egui::{Align2, Context, Id, Sense, Ui};

use self::names::{NameDialog, Naming};
use self::parts::{ChangeRow, buttons, change_row, scrolling_list, text_entry, title};
use self::paths::{PathDialog, Purpose};

use crate::crash::Crash;
use crate::embedded::Embedded;
use crate::state::{Bindings, Command, Leave, SharedChange};
use crate::theme;
use crate::widgets::Named;

/// This is the open dialog with its state. One is open at a time.
pub enum Dialog {
    Path(PathDialog),
    Name(NameDialog),
    Variant(variant::VariantDialog),
    Import(Box<import::ImportDialog>),
    Animations(Box<animations::AnimationsDialog>),
    Sync(Box<sync::SyncDialog>),
    Export(Box<export::ExportDialog>),
    /// Where something is used, and the edit that deletes it if that is why they are shown.
    Uses(Symbol, Option<Edit>),
    Unsaved(Leave),
    /// Why a save failed, and the leaving that waits for it.
    NotSaved {
        cause: String,
        leave: Option<Leave>,
    },
    Conflicts,
    Recover(Option<Unsaved>),
    Failure(&'static str, String),
    Crash(Crash),
    SharedChange(Box<SharedChange>),
    Bindings(bindings::BindingsDialog),
    Shortcuts,
    About,
    LogFile(PathBuf),
}

/// A dialog reads the editor's state and queues commands through this.
pub struct DialogCx<'a> {
    pub workspace: Option<&'a Workspace>,
    pub embedded: Embedded,
    pub bindings: &'a Bindings,
    pub commands: &'a mut Vec<Command>,
    /// A line at the foot of the dialog, on what waits behind it.
    pub remark: Option<String>,
}

/// Whether a dialog stays open after a frame.
type StaysOpen = bool;

/// Dims the panels, and keeps the pointer and the keys from them.
fn shade(context: &Context) {
    // The keys are the dialog's, even if a field behind it had them.
    let focused = context.memory(egui::Memory::focused).and_then(|id| context.read_response(id));
    if let Some(field) = focused
        && field.layer_id.order == egui::Order::Background
    {
        field.surrender_focus();
    }
    let screen = context.screen_rect();
    egui::Area::new(Id::new("shade")).order(egui::Order::PanelResizeLine).fixed_pos(screen.min).fade_in(false).show(
        context,
        |ui| {
            ui.painter().rect_filled(screen, 0.0, theme::SHADE);
            ui.allocate_rect(screen, Sense::click_and_drag());
        },
    );
}

/// Shows the progress of work that the designer is waiting for, and says whether Cancel was clicked.
pub fn progress(context: &Context, can_be_cancelled: bool, contents: impl FnOnce(&mut Ui)) -> bool {
    shade(context);
    let area = egui::Area::new(Id::new("progress")).anchor(Align2::CENTER_CENTER, [0.0, -40.0]).fade_in(false);
    let shown = area.show(context, |ui| {
        egui::Frame::window(ui.style()).show(ui, |ui| {
            ui.set_width(460.0);
            contents(ui);
            ui.add_space(theme::GAP);
            let size = egui::vec2(ui.available_width(), theme::ROW);
            let row = ui.allocate_ui_with_layout(size, egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.add_enabled(can_be_cancelled, egui::Button::new("Cancel")).named("Dialog: Cancel").clicked()
            });
            row.inner
        })
    });
    shown.inner.inner
}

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

    pub fn animations(paths: Vec<PathBuf>) -> Self {
        Self::Animations(animations::AnimationsDialog::new(paths).into())
    }

    /// `on_save` is what every save exports, if anything.
    pub fn export(folder: &Path, on_save: Option<Target>, api_macro: Option<&ApiMacro>) -> Self {
        Self::Export(export::ExportDialog::new(folder, on_save, api_macro).into())
    }

    pub fn create(project: &Project, kind: AssetKind) -> Self {
        Self::Name(NameDialog::new(Naming::Create(kind), project.free_id(kind, kind.word())))
    }

    pub fn duplicate(project: &Project, key: Key) -> Self {
        let name = project.free_id(key.kind, &key.id);
        Self::Name(NameDialog::new(Naming::Duplicate(key), name))
    }

    pub fn variant(project: &Project, base: Key) -> Self {
        Self::Variant(variant::VariantDialog::new(project, base))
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
        matches!(
            self,
            Self::Unsaved(_) | Self::NotSaved { .. } | Self::Recover(_) | Self::Conflicts | Self::SharedChange(_)
        )
    }

    pub fn show(&mut self, context: &Context, cx: &mut DialogCx<'_>) -> StaysOpen {
        shade(context);
        let screen = context.screen_rect();
        let is_escaped = !context.memory(egui::Memory::any_popup_open)
            && context.input(|input| input.key_pressed(egui::Key::Escape));
        let width = match self {
            Self::Animations(_) => (screen.width() - 80.0).clamp(640.0, 1180.0),
            Self::Sync(_) | Self::About => (screen.width() - 80.0).clamp(640.0, 860.0),
            Self::Conflicts | Self::Bindings(_) | Self::Shortcuts | Self::Import(_) | Self::Export(_) => 720.0,
            _ => 460.0,
        };
        let area = egui::Area::new(Id::new(("dialog", std::mem::discriminant(self))))
            .order(egui::Order::Middle)
            .anchor(Align2::CENTER_CENTER, [0.0, -40.0])
            .fade_in(false);
        let shown = area.show(context, |ui| {
            egui::Frame::window(ui.style()).show(ui, |ui| {
                ui.set_width(width);
                ui.spacing_mut().item_spacing.y = theme::GAP;
                let stays = self.contents(ui, cx);
                if let Some(remark) = &cx.remark {
                    ui.label(crate::widgets::dim(remark));
                }
                stays
            })
        });
        shown.inner.inner && !is_escaped
    }

    fn contents(&mut self, ui: &mut Ui, cx: &mut DialogCx<'_>) -> StaysOpen {
        let commands = &mut *cx.commands;
        match (self, cx.workspace) {
            (Self::Path(dialog), _) => dialog.show(ui, cx.embedded, commands),
            (Self::LogFile(file), _) => log_file::show(ui, file, commands),
            (Self::Shortcuts, _) => shortcuts::show(ui),
            (Self::About, _) => about::show(ui, commands),
            (Self::NotSaved { cause, leave }, _) => unsaved_work::not_saved(ui, cause, leave.as_ref(), commands),
            (Self::Failure(heading, cause), _) => {
                title(ui, heading);
                ui.label(combowright_project::wording::capitalised(cause));
                buttons(ui, &["Close"], true).is_none()
            }
            (Self::Crash(report), _) => crash::show(ui, report, commands),
            (Self::SharedChange(change), Some(workspace)) => sharing::show(ui, change, workspace.project(), commands),
            (Self::Name(dialog), Some(workspace)) => dialog.show(ui, workspace, commands),
            (Self::Variant(dialog), Some(workspace)) => dialog.show(ui, workspace, commands),
            (Self::Uses(symbol, deletion), Some(workspace)) => {
                names::uses(ui, workspace, symbol, deletion.as_ref(), commands)
            }
            (Self::Unsaved(leave), Some(workspace)) => unsaved_work::unsaved(ui, workspace, leave, commands),
            (Self::Import(dialog), Some(workspace)) => dialog.show(ui, workspace, commands),
            (Self::Animations(dialog), Some(workspace)) => dialog.show(ui, workspace, commands),
            (Self::Sync(dialog), Some(workspace)) => dialog.show(ui, workspace, commands),
            (Self::Export(dialog), Some(workspace)) => dialog.show(ui, workspace, commands),
            (Self::Conflicts, Some(workspace)) => unsaved_work::conflicts(ui, workspace, commands),
            (Self::Recover(unsaved), Some(_)) => unsaved_work::recover(ui, unsaved, commands),
            (Self::Bindings(listening), Some(workspace)) => {
                listening.show(ui, workspace.project(), cx.bindings, commands)
            }
            (_, None) => false,
        }
    }
}
