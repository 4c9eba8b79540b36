//! An augment's page: the bar that says what it is tried on, and what the preview plays under its canvas.

use combowright_project::Key;
use combowright_project::analysis::augments::{Trial, recording_that_uses};
use combowright_project::editing::augment::gifts;
use combowright_project::wording::leaf;
use combowright_runtime::assets::{Augment, Pool, Stacking};
use combowright_runtime::{AugmentId, AugmentName};
use egui::{Align, Layout, RichText, TopBottomPanel, Ui, vec2};

use crate::state::{Cx, LoadoutRun, Transport};
use crate::theme::{self, BODY, DIM, GAP, PADDING, SMALL, TEXT, TITLE, icon};
use crate::widgets::{AugmentOffer, Entry, Named, Picker, dim, flat_button};

/// The most stacks and the highest level of the ability that the bar offers.
const MOST: u32 = 10;

#[derive(Default)]
pub struct AugmentPage {
    /// The augment for which the preview has been given something to play.
    open: Option<Key>,
    /// The trial that the preview was last asked for, and the project's revision then.
    trial: Option<(Trial, u64)>,
}

impl AugmentPage {
    /// Ends the trial of an augment that is no longer open.
    pub fn leave_if_closed(&mut self, cx: &mut Cx<'_>) {
        if self.open.take_if(|open| Some(&*open) != cx.selection.augment()).is_some() {
            self.trial = None;
            cx.transport(Transport::EndTrial);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, key: &Key, augment: &Augment) {
        self.follow(cx, key);
        let frame = theme::panel().inner_margin(vec2(PADDING, 5.0));
        TopBottomPanel::top("augment bar").exact_height(34.0).show_separator_line(false).frame(frame).show_inside(
            ui,
            |ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.spacing_mut().item_spacing.x = 6.0;
                    give_button(ui, cx, key);
                    ui.add_space(GAP);
                    self.trial_controls(ui, cx, key);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| heading(ui, cx, key, augment));
                });
            },
        );
    }

    /// Has the preview play something that uses the augment, and keeps a trial in step with the project.
    fn follow(&mut self, cx: &mut Cx<'_>, key: &Key) {
        let library = cx.workspace.library();
        if self.open.is_none() && cx.preview.is_trial() {
            // The last augment's trial ends with this frame, and the choice waits for what comes back.
            return;
        }
        if self.open.replace(key.clone()).is_none() {
            if cx.preview.is_live() || cx.preview.focus_on(cx.workspace, &key.id).activity.first_use.is_some() {
                return;
            }
            match recording_that_uses(cx.project, library, &key.id) {
                Some(recording) => cx.transport(Transport::Choose(recording)),
                None => self.start(cx, Trial::new(library, &key.id, cx.preview.character())),
            }
        } else if !cx.preview.is_trial() {
            self.trial = None;
        } else if let Some((mut trial, _)) = self.trial.take_if(|(_, revision)| *revision != cx.workspace.revision()) {
            trial.others.retain(|other| cx.project.augment(other).is_some());
            let is_possible = cx.project.ability(&trial.ability).is_some();
            self.start(
                cx,
                if is_possible { Some(trial) } else { Trial::new(library, &key.id, cx.preview.character()) },
            );
        }
    }

    fn start(&mut self, cx: &mut Cx<'_>, trial: Option<Trial>) {
        let Some(trial) = trial else { return };
        let Some(recording) = trial.recording(cx.workspace.library(), cx.preview.character()) else { return };
        let run = LoadoutRun { name: "trial".into(), recording, loadout: trial.loadout(), is_trial: true };
        cx.transport(Transport::TryLoadout(Box::new(run)));
        self.trial = Some((trial, cx.workspace.revision()));
    }

    /// The trial that is playing, or else one that is like what the preview shows.
    fn shown_trial(&self, cx: &Cx<'_>, key: &Key) -> Option<Trial> {
        if let Some((trial, _)) = &self.trial {
            return Some(trial.clone());
        }
        let focus = cx.preview.focus_on(cx.workspace, &key.id);
        let (ability, view) = focus.view(cx.preview)?;
        let name = |augment: AugmentId| AugmentName::from(focus.library.name(augment));
        let (own, others): (Vec<_>, Vec<_>) = view.augments().partition(|equipped| *name(equipped.augment) == *key.id);
        Some(Trial {
            augment: (*key.id).into(),
            ability: focus.library.name(ability).into(),
            ability_level: view.level(),
            stacks: own.first().map_or(1, |equipped| equipped.stacks),
            // The character brings its shared augments to a trial by itself.
            others: others.iter().filter(|it| it.pool != Pool::Shared).map(|it| name(it.augment)).collect(),
        })
    }

    /// "Try on … with …", from the right. Changing any part of it starts a trial.
    fn trial_controls(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, key: &Key) {
        let Some(shown) = self.shown_trial(cx, key) else {
            ui.label(dim("Make an ability to try it on."));
            return;
        };
        let width = (ui.available_width() / 5.0).clamp(80.0, 150.0);
        let others = others_picker(ui, cx, &shown, width);
        ui.label(dim("with"));
        let level =
            count_picker(ui, "Ability level", &format!("level {}", shown.ability_level), "The ability's level.");
        let button = Picker::button(ui, "Try on", &shown.ability, "", width)
            .on_hover_text("The ability to try it on. A trial needs no slot, and is not saved.");
        let abilities = cx.project.abilities().map(|(key, _)| Entry::new(&*key.id, (*key.id).into()));
        let ability = Picker::new("trial ability").choose(&button, abilities);
        let stacks =
            count_picker(ui, "Times granted", &format!("×{} on", shown.stacks), "How many times it is granted.");
        let is_trial = self.trial.is_some();
        let help = if is_trial {
            "The preview plays a trial that the editor made."
        } else {
            "Play a trial in place of the recording."
        };
        let try_it = flat_button(ui, "Try", theme::regular(BODY), if is_trial { theme::ACCENT } else { DIM })
            .on_hover_text(help);
        let chosen = Trial {
            others: others.unwrap_or(shown.others.clone()),
            ability: ability.unwrap_or(shown.ability.clone()),
            ability_level: level.unwrap_or(shown.ability_level),
            stacks: stacks.unwrap_or(shown.stacks),
            augment: shown.augment.clone(),
        };
        if chosen != shown || try_it.clicked() {
            let ability = chosen.ability.clone();
            self.start(cx, Some(chosen.clone()));
            if self.trial.as_ref().is_none_or(|(trial, _)| *trial != chosen) {
                cx.send(crate::state::Command::ShowError(format!(
                    "No character can play {ability}, so it cannot be tried."
                )));
            }
        }
    }
}

fn count_picker(ui: &mut Ui, name: &str, text: &str, help: &str) -> Option<u32> {
    let button = flat_button(ui, text, theme::regular(BODY), DIM).named(name).on_hover_text(help);
    Picker::new(name).choose(&button, (1..=MOST).map(|count| Entry::new(count.to_string(), count)))
}

/// The trial's other augments. Picking one adds it, or takes it away.
fn others_picker(ui: &mut Ui, cx: &Cx<'_>, trial: &Trial, width: f32) -> Option<Vec<AugmentName>> {
    let names = trial.others.iter().map(AugmentName::as_str).collect::<Vec<_>>().join(", ");
    let button =
        Picker::button(ui, "Try with", &names, "no others", width).on_hover_text("Other augments on that ability.");
    let entry = |(key, _): (&Key, _)| {
        let mut others = trial.others.clone();
        others.retain(|other| **other != *key.id);
        let is_added = others.len() == trial.others.len();
        others.extend(is_added.then(|| (*key.id).into()));
        let offer =
            is_added.then(|| AugmentOffer { augment: key.id.to_string(), ability: Some(trial.ability.to_string()) });
        Entry { remark: if is_added { "" } else { "take off" }.into(), offer, ..Entry::new(&*key.id, others) }
    };
    Picker::new("trial others")
        .choose(&button, cx.project.augments().filter(|(key, _)| *key.id != *trial.augment).map(entry))
}

fn give_button(ui: &mut Ui, cx: &mut Cx<'_>, key: &Key) {
    let button = ui.button(format!("{} Give it to…", icon::USER_LINE)).named("Give it to");
    let button = button.on_hover_text("Put it in a loadout, or on every ability that has a tag.");
    // They are worked out only while the list is open.
    let gifts = std::iter::once_with(|| gifts(cx.project, cx.workspace.library(), &key.id)).flatten();
    let entries =
        gifts.map(|gift| Entry { remark: gift.remark, ..Entry::new(gift.title.clone(), (gift.title, gift.edit)) });
    let picked = Picker::new("give augment").choose(&button, entries);
    if let Some((title, edit)) = picked {
        cx.edit(format!("Give {} to {title}", key.id), edit);
        cx.send(crate::state::Command::ShowNotice(format!("Gave {} to {title}.", key.id)));
    }
}

fn heading(ui: &mut Ui, cx: &Cx<'_>, key: &Key, augment: &Augment) {
    let library = cx.workspace.library();
    let name = library.id(&key.id).map(|id: AugmentId| library.display_name(id)).unwrap_or_default();
    ui.add(egui::Label::new(RichText::new(name).font(theme::strong(TITLE + 1.0)).color(TEXT)).truncate());
    let stacking = match (augment.stacking, augment.max_stacks) {
        (Stacking::Potency, Some(most)) => format!(" · stacks up to {most}"),
        (Stacking::Potency, None) => " · stacks".into(),
        _ => String::new(),
    };
    let summary = format!("{} · level {}{stacking}", leaf(&augment.category), augment.level);
    ui.add(egui::Label::new(dim(summary.trim_start_matches(" · ")).size(SMALL)).truncate());
}
