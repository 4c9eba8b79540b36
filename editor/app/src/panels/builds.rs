//! The Builds panel: the previewed recording under every legal loadout, and what stands out among them.

use std::sync::Arc;

use combowright_project::AssetKind;
use combowright_project::analysis::builds::{Bout, Build, Builds, BuildsError, Finding, Loadout, Request};
use combowright_project::wording::{capitalised, number};
use combowright_runtime::AbilityName;
use combowright_runtime::assets::Recording;
use egui::{Align2, Frame, Rect, RichText, Sense, SidePanel, Ui, vec2};

use super::played_version::PlayedVersion;
use crate::state::{Command, Cx, LoadoutRun, Transport};
use crate::theme::{self, BODY, DIM, GAP, PADDING, ROW, SMALL, TEXT};
use crate::widgets::{Entry, Job, Named, Picker, caption, dim, empty_hint, list_row, paint_line};

/// The figures' columns, from the left, each with its width.
const COLUMNS: [(&str, f32); 5] =
    [("Damage", 64.0), ("Spread", 60.0), ("Against none", 86.0), ("Per second", 78.0), ("Cost", 110.0)];

/// A search's result, with what it was made on.
struct Searched {
    found: Result<Builds, BuildsError>,
    recording: Arc<Recording>,
    version: PlayedVersion,
}

#[derive(Default)]
pub struct BuildsPanel {
    request: Request,
    search: Job<Searched>,
}

/// Has the preview play a recording under a loadout.
pub fn preview_build(cx: &mut Cx<'_>, recording: &Recording, loadout: &Loadout) {
    let run =
        LoadoutRun { name: "build".into(), recording: recording.clone(), loadout: loadout.clone(), is_trial: false };
    cx.transport(Transport::TryLoadout(Box::new(run)));
}

impl BuildsPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        self.search.poll();
        let Some(recording) = cx.preview.recording.clone().filter(|_| cx.preview.replay().is_some()) else {
            return empty_hint(ui, "Make a recording, and it can be played here under every loadout.");
        };
        Frame::none().inner_margin(vec2(PADDING, 4.0)).show(ui, |ui| {
            ui.horizontal(|ui| self.controls(ui, cx, recording));
            match &self.search.result {
                None => empty_hint(
                    ui,
                    "Find builds plays the previewed recording under each loadout that the fixed slots allow.",
                ),
                Some(Searched { found: Err(error), .. }) => {
                    empty_hint(ui, &format!("{}.", capitalised(&error.to_string())))
                }
                Some(Searched { found: Ok(found), recording, .. }) => {
                    SidePanel::right("findings")
                        .default_width(300.0)
                        .frame(Frame::none().inner_margin(vec2(GAP, 0.0)))
                        .show_inside(ui, |ui| findings(ui, cx, found, recording));
                    table(ui, cx, found, recording);
                }
            }
        });
    }

    fn controls(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, recording: Arc<Recording>) {
        let played = played_abilities(cx);
        self.request.ability.take_if(|ability| !played.contains(ability));
        let chosen = self.request.ability.as_deref().unwrap_or_default();
        let button = Picker::button(ui, "Ability to vary", chosen, "Every ability", 150.0)
            .on_hover_text("Whose loadout varies. The others keep theirs.");
        let one = played.iter().map(|ability| Entry::new(ability.as_str(), Some(ability.clone())));
        if let Some(ability) =
            Picker::new("builds ability").choose(&button, [Entry::new("Every ability", None)].into_iter().chain(one))
        {
            self.request.ability = ability;
        }
        let button = Picker::button(ui, "Seeds", &format!("{} seeds", self.request.seeds), "", 100.0)
            .on_hover_text("Each loadout is played this many times, and its damage is the mean.");
        let seeds = [1, 10, 50, 200].map(|seeds| Entry::new(seeds.to_string(), seeds));
        self.request.seeds = Picker::new("builds seeds").choose(&button, seeds).unwrap_or(self.request.seeds);

        if self.search.button(ui, "Find builds", "Play the recording under each legal loadout, on every core.") {
            let bout = Bout::new(cx.project, cx.workspace.library(), &recording);
            let request = self.request.clone();
            let version = PlayedVersion::of(cx.workspace);
            self.search.start(move |proceed| {
                Some(Searched { found: Builds::search(&bout, &request, proceed), recording, version })
            });
        }
        let Some(Searched { found: Ok(found), recording, version }) = &self.search.result else { return };
        let previewed = found.builds.iter().find(|build| cx.preview.loadout() == Some(&build.loadout));
        if let Some(build) = previewed
            && ui.button("Use this build").on_hover_text("Make it the character's loadout.").clicked()
        {
            cx.edit("Use a build", build.loadout.edit(cx.project, &recording.character));
        }
        let text = if version.is_current(cx) {
            dim(found.summary())
        } else {
            RichText::new("The project has changed since.").color(theme::WARNING)
        };
        ui.add(egui::Label::new(text.size(SMALL)).truncate());
    }
}

fn played_abilities(cx: &Cx<'_>) -> Vec<AbilityName> {
    let Some(replay) = cx.preview.replay() else { return Vec::new() };
    let mut names: Vec<AbilityName> =
        replay.lanes.abilities.iter().map(|span| replay.library.name(span.what).into()).collect();
    names.sort();
    names.dedup();
    names
}

/// Paints a row's title, and its figures in their columns.
fn paint_row(ui: &Ui, rect: Rect, title: &str, figures: [String; 5], font: egui::FontId, color: egui::Color32) {
    let mut right = rect.right() - GAP;
    for ((_, width), figure) in COLUMNS.iter().zip(figures).rev() {
        paint_line(
            ui.painter(),
            egui::pos2(right, rect.center().y),
            Align2::RIGHT_CENTER,
            &figure,
            font.clone(),
            color,
            width - 4.0,
        );
        right -= width;
    }
    let left = rect.left_center() + vec2(GAP, 0.0);
    paint_line(ui.painter(), left, Align2::LEFT_CENTER, title, font, color, right - left.x);
}

fn table(ui: &mut Ui, cx: &mut Cx<'_>, found: &Builds, recording: &Recording) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let (_, heading) = ui.allocate_space(vec2(ui.available_width(), ROW));
    paint_row(ui, heading, "Loadout", COLUMNS.map(|(title, _)| title.into()), theme::strong(SMALL), DIM);
    let strongest = found.builds.first().map_or(0.0, |build| build.score.damage).max(f64::MIN_POSITIVE);
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, found.builds.len(), |ui, rows| {
        for Build { loadout, score } in &found.builds[rows] {
            let title = loadout.title();
            let row = list_row(ui, &format!("Build {title}"), cx.preview.loadout() == Some(loadout));
            let share = (score.damage / strongest).max(0.0) as f32;
            let bar =
                row.rect.with_min_y(row.rect.bottom() - 2.0).with_max_x(row.rect.left() + row.rect.width() * share);
            ui.painter().rect_filled(bar, 1.0, theme::AUGMENT.gamma_multiply(0.7));
            let cost: Vec<_> = score
                .cost
                .iter()
                .map(|(attribute, amount)| format!("{} {attribute}", number(amount.round())))
                .collect();
            let figures = [
                format!("{:.1}", score.damage),
                format!("± {:.1}", score.spread),
                if found.bare_damage > 0.0 {
                    format!("×{:.2}", score.damage / found.bare_damage)
                } else {
                    String::new()
                },
                format!("{:.1}", score.damage_per_second),
                cost.join(", "),
            ];
            paint_row(ui, row.rect, &title, figures, theme::regular(BODY), TEXT);
            if row.on_hover_text(format!("{title}\nClick to preview it.")).clicked() {
                preview_build(cx, recording, loadout);
            }
        }
    });
}

fn findings(ui: &mut Ui, cx: &mut Cx<'_>, found: &Builds, recording: &Recording) {
    ui.label(caption("What stands out"));
    if found.findings.is_empty() {
        ui.label(dim("No pair is worth far more than its parts, and every augment has a use."));
    }
    egui::ScrollArea::vertical().id_salt("findings").auto_shrink(false).show(ui, |ui| {
        for finding in &found.findings {
            let color = if matches!(finding, Finding::Synergy { .. }) { theme::WARNING } else { DIM };
            let words = finding.words();
            let label = ui.add(egui::Label::new(RichText::new(&words).color(color)).sense(Sense::click()));
            if label.named(&format!("Finding: {words}")).on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                match finding {
                    Finding::Synergy { loadout, .. } => preview_build(cx, recording, loadout),
                    Finding::Useless { augment } | Finding::Beaten { augment, .. } => {
                        cx.send(Command::Reveal(AssetKind::Augment.key(augment).root()));
                    }
                }
            }
        }
    });
}
