//! Making a variant, and deleting an asset that has some.

use combowright_project::editing::variants::{Factors, Family, wielder};
use combowright_project::wording::{counted, number};
use combowright_project::{AssetKind, Edit, Key, Project, Symbol, Workspace};
use combowright_runtime::assets::{Cue, CueAction, Recording};
use combowright_runtime::{Input, Time};
use egui::{RichText, Ui};

use super::{StaysOpen, buttons, text_entry, title};
use crate::state::{Command, Page, Transport};
use crate::theme;
use crate::widgets::{dim, place_list};
use crate::wording::{listed, parse_amount};

pub struct VariantDialog {
    base: Key,
    name: String,
    /// It follows the name until something is typed in it.
    prefix: Option<String>,
    speed: String,
    damage: String,
    is_new: bool,
}

impl VariantDialog {
    pub fn new(project: &Project, base: Key) -> Self {
        let name = project.free_id(base.kind, &base.id);
        Self { base, name, prefix: None, speed: "100%".into(), damage: "100%".into(), is_new: true }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, commands: &mut Vec<Command>) -> StaysOpen {
        let project = workspace.project();
        let family = Family::of(project, &self.base);
        let heading = format!("Make a variant of {}", self.base.id);
        title(ui, &heading);
        let mut prefix = self.prefix.clone().unwrap_or_else(|| format!("{}_", self.name.trim()));
        let has_factors = matches!(self.base.kind, AssetKind::Ability | AssetKind::Weapon | AssetKind::Character);
        field(ui, "Name", &mut self.name, &mut self.is_new, "");
        if family.members.len() > 1 && field(ui, "Prefix", &mut prefix, &mut false, "for the others' names") {
            self.prefix = Some(prefix.clone());
        }
        if has_factors {
            let hint = factor_words(&self.speed, "slower", "faster");
            field(ui, "Speed", &mut self.speed, &mut false, &hint);
            let hint = factor_words(&self.damage, "weaker", "stronger");
            field(ui, "Damage", &mut self.damage, &mut false, &hint);
        }
        let name = self.name.trim();
        let plan =
            self.factors().and_then(|factors| family.make(name, prefix.trim(), factors).map_err(|refusal| refusal.0));
        ui.label(match &plan {
            Ok(_) => dim(summary(&family, &self.base, name, prefix.trim())),
            Err(cause) => RichText::new(cause).color(theme::BAD),
        });
        let chosen = buttons(ui, &["Make", "Cancel"], plan.is_ok());
        if let Some(edit) = plan.ok().filter(|_| chosen == Some("Make")) {
            let variant = self.base.kind.key(name);
            commands.push(Command::Edit(heading, edit));
            commands.extend(
                trial(project, &self.base, &variant)
                    .map(|it| Command::Transport(Transport::Try(name.into(), it.into()))),
            );
            commands.push(Command::Open(Page::Asset(variant)));
        }
        chosen.is_none()
    }

    fn factors(&self) -> Result<Factors, String> {
        Ok(Factors { speed: parse_factor(&self.speed)?, damage: parse_factor(&self.damage)? })
    }
}

/// A labelled line. It says whether its text has just changed.
fn field(ui: &mut Ui, label: &str, text: &mut String, is_new: &mut bool, hint: &str) -> bool {
    let row = ui.horizontal(|ui| {
        ui.allocate_ui_with_layout(
            egui::vec2(64.0, theme::ROW),
            egui::Layout::left_to_right(egui::Align::Center),
            |ui| {
                ui.set_min_width(64.0);
                ui.label(label)
            },
        );
        let has_changed = text_entry(ui, label, text, is_new, 200.0).changed();
        ui.label(dim(hint));
        has_changed
    });
    row.inner
}

/// Reads "80%", "0.8", "×0.8" or "-20%". A bare 80 could be either a factor or a percentage.
fn parse_factor(text: &str) -> Result<f64, String> {
    const LARGEST_BARE: f64 = 10.0;
    let text = text.trim();
    let amount = parse_amount(text.trim_start_matches(['x', '×', '*']))?;
    match text.ends_with('%') {
        true if text.starts_with(['+', '-', '−']) => Ok(1.0 + amount),
        false if amount >= LARGEST_BARE && text.starts_with(|first: char| first.is_ascii_digit()) => {
            Err(format!("{text} could be {text}% or ×{text}. Type one of those."))
        }
        _ => Ok(amount),
    }
}

fn factor_words(text: &str, less: &str, more: &str) -> String {
    match parse_factor(text) {
        Ok(1.0) => "the same".into(),
        Ok(factor) => format!("{}% {}", number((factor - 1.0).abs() * 100.0), if factor < 1.0 { less } else { more }),
        Err(_) => String::new(),
    }
}

fn summary(family: &Family<'_>, base: &Key, name: &str, prefix: &str) -> String {
    let others = || family.members.iter().filter(|member| *member != base);
    let count = |kind: AssetKind| {
        Some(others().filter(|key| key.kind == kind).count())
            .filter(|&count| count > 0)
            .map(|it| counted(it, kind.word()))
    };
    let counts: Vec<_> =
        [AssetKind::Weapon, AssetKind::Combo, AssetKind::Ability].into_iter().filter_map(count).collect();
    let follows = format!("It follows {} in all that you do not change.", base.id);
    if counts.is_empty() {
        return follows;
    }
    let names = listed(others().map(|member| family.variant_key(member, name, prefix).id));
    format!("{follows} It also makes variants of {}: {names}.", counts.join(", "))
}

/// A recording of the base's, played with the variant weapon or by the variant character.
fn trial(project: &Project, base: &Key, variant: &Key) -> Option<Recording> {
    let character = match base.kind {
        AssetKind::Weapon => wielder(project, base)?,
        AssetKind::Character => base,
        _ => return None,
    };
    let (_, recording) = project.recordings().find(|(_, recording)| *recording.character == *character.id)?;
    let mut recording = Recording::clone(recording);
    recording.accepted = None;
    if base.kind == AssetKind::Weapon {
        recording.inputs.insert(0, Cue::new(Time::ZERO, CueAction::Input(Input::Weapon((*variant.id).into()))));
    } else {
        recording.character = (*variant.id).into();
    }
    Some(recording)
}

/// Offers to flatten an asset's variants as it is deleted.
pub fn delete_base(
    ui: &mut Ui,
    project: &Project,
    base: &Key,
    deletion: &Edit,
    commands: &mut Vec<Command>,
) -> StaysOpen {
    let variants: Vec<_> = project.variants_of(base).collect();
    title(ui, &format!("{} is the base of {}", base.id, counted(variants.len(), "variant")));
    let names = listed(variants.iter().map(|key| &key.id));
    ui.label(format!(
        "Flattening writes what {} gives into the files of {names}, so that they play as they do now.",
        base.id
    ));
    let mut places = project.uses(&Symbol::Asset(base.clone()));
    places.retain(|place| !place.pointer.segments().is_empty());
    if !places.is_empty() {
        ui.label(dim("Either way, these will name something that is not there."));
    }
    let revealed = ui.scope(|ui| place_list(ui, project, &places, 8)).inner;
    commands.extend(revealed.cloned().map(Command::Reveal));
    let chosen = buttons(ui, &["Flatten and delete", "Delete anyway", "Keep it"], true);
    let edit = match chosen {
        Some("Flatten and delete") => Some(project.delete_keeping_variants(base)),
        Some("Delete anyway") => Some(deletion.clone()),
        _ => None,
    };
    commands.extend(edit.map(|edit| Command::Edit(format!("Delete {}", base.id), edit)));
    revealed.is_none() && chosen.is_none()
}
