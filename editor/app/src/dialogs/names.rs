//! Dialogs about names: giving one, and seeing where one is used.

use combowright_project::editing::augment::Starter;
use combowright_project::editing::starters;
use combowright_project::wording::counted;
use combowright_project::{AssetKind, Edit, Key, Project, Refusal, Symbol, Workspace};
use egui::{Align2, RichText, Ui, vec2};

use super::{StaysOpen, buttons, text_entry, title};
use crate::state::{Command, Page};
use crate::theme::{self, BODY, GAP, SMALL};
use crate::widgets::{caption, dim, list_row, paint_line, place_list, uses_of};

/// This says what a name is being asked for.
pub enum Naming {
    Create(AssetKind),
    Duplicate(Key),
    /// A take, as a recording.
    Keep(serde_json::Value),
    Rename(Symbol),
}

/// This dialog asks for the name of an asset or a step.
pub struct NameDialog {
    naming: Naming,
    text: String,
    is_new: bool,
    /// What a new augment starts as.
    starter: Starter,
}

impl NameDialog {
    pub fn new(naming: Naming, text: String) -> Self {
        Self { naming, text, is_new: true, starter: Starter::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, commands: &mut Vec<Command>) -> StaysOpen {
        let project = workspace.project();
        let (heading, verb) = match &self.naming {
            Naming::Create(kind) => (format!("New {}", kind.word()), "Create"),
            Naming::Duplicate(key) => (format!("Duplicate {}", key.id), "Duplicate"),
            Naming::Keep(_) => ("Keep as a recording".into(), "Keep"),
            Naming::Rename(symbol) => (format!("Rename {}", symbol.name()), "Rename"),
        };
        title(ui, &heading);
        text_entry(ui, "Name", &mut self.text, &mut self.is_new, ui.available_width());
        if matches!(self.naming, Naming::Create(AssetKind::Augment)) {
            self.choose_starter(ui, project);
        }
        let plan = self.plan(project, self.text.trim());
        ui.label(match (&plan, &self.naming) {
            (Err(refusal), _) => RichText::new(&refusal.0).color(theme::BAD),
            (_, Naming::Rename(symbol)) => {
                let steps = match project.namesakes(symbol, self.text.trim()).count() {
                    0 => String::new(),
                    count => format!(", and {} of that name", counted(count, "step")),
                };
                let uses = uses_of(ui.ctx(), "uses in a dialog", workspace, symbol);
                dim(format!("{} will follow{steps}.", counted(uses.len(), "use")))
            }
            _ => dim("This is also the name of its file."),
        });
        let chosen = buttons(ui, &[verb, "Cancel"], plan.is_ok());
        if let Some((edit, made)) = plan.ok().filter(|_| chosen == Some(verb)) {
            commands.push(Command::Edit(heading, edit));
            // A take is kept from the preview, where the designer stays.
            let show = |key| {
                if matches!(self.naming, Naming::Keep(_)) {
                    Command::Transport(crate::state::Transport::Choose(key))
                } else {
                    Command::Open(Page::Asset(key))
                }
            };
            commands.extend(made.map(show));
        }
        chosen.is_none()
    }

    fn choose_starter(&mut self, ui: &mut Ui, project: &Project) {
        ui.label(caption("Start from"));
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for starter in Starter::ALL {
                let row = list_row(ui, &format!("Start from {}", starter.title()), starter == self.starter);
                let left = row.rect.left_center() + vec2(GAP, 0.0);
                let (title_width, font) = (150.0, theme::regular(BODY));
                paint_line(ui.painter(), left, Align2::LEFT_CENTER, starter.title(), font, theme::TEXT, title_width);
                let (at, width) = (left + vec2(title_width, 0.0), row.rect.width() - title_width - GAP);
                paint_line(
                    ui.painter(),
                    at,
                    Align2::LEFT_CENTER,
                    starter.help(),
                    theme::regular(SMALL),
                    theme::DIM,
                    width,
                );
                if row.clicked() {
                    self.starter = starter;
                }
            }
        });
        if self.starter.turns_on_combat_events(project) {
            let note = "This turns on the project's combat events. A game that broadcasts OnHit, OnCritical or OnKill itself must then stop.";
            ui.label(RichText::new(note).color(theme::WARNING));
        }
    }

    /// The edit, and the asset that it makes.
    fn plan(&self, project: &Project, name: &str) -> Result<(Edit, Option<Key>), Refusal> {
        let (kind, json) = match &self.naming {
            Naming::Rename(symbol) => {
                return project.check_rename(symbol, name).map(|()| (Edit::Rename(symbol.clone(), name.into()), None));
            }
            Naming::Create(kind) => (*kind, starters::asset(project, *kind)),
            Naming::Keep(recording) => (AssetKind::Recording, recording.clone()),
            Naming::Duplicate(original) => (original.kind, serde_json::Value::Null),
        };
        let key = kind.key(name);
        project.check_new_id(&key, None)?;
        let edit = match &self.naming {
            Naming::Duplicate(original) => starters::duplicate(project, original, &key)
                .ok_or_else(|| Refusal(format!("There is no {original} now.")))?,
            Naming::Create(AssetKind::Augment) => self.starter.create(project, &key),
            _ => Edit::Create(key.clone(), json),
        };
        Ok((edit, Some(key)))
    }
}

pub fn uses(
    ui: &mut Ui,
    workspace: &Workspace,
    symbol: &Symbol,
    deletion: Option<&Edit>,
    commands: &mut Vec<Command>,
) -> StaysOpen {
    let project = workspace.project();
    if let (Symbol::Asset(key), Some(edit)) = (symbol, deletion)
        && project.variants_of(key).next().is_some()
    {
        return super::variant::delete_base(ui, project, key, edit, commands);
    }
    let places = uses_of(ui.ctx(), "uses in a dialog", workspace, symbol);
    let name = symbol.name();
    title(ui, &format!("{name} has {}", counted(places.len(), "use")));
    if deletion.is_some() {
        ui.label(dim("If you delete it, these will name something that is not there."));
    }
    let chosen = ui.scope(|ui| place_list(ui, project, &places, 12)).inner;
    commands.extend(chosen.cloned().map(Command::Reveal));
    let button = buttons(ui, if deletion.is_some() { &["Keep it", "Delete anyway"] } else { &["Close"] }, true);
    if let Some(edit) = deletion
        && button == Some("Delete anyway")
    {
        commands.push(Command::Edit(format!("Delete {name}"), edit.clone()));
    }
    chosen.is_none() && button.is_none()
}
