//! What an augment is worth in the previewed recording. It is worked out in the background after each change.

use std::sync::Arc;

use combowright_project::Key;
use combowright_project::analysis::augments::Worth;
use combowright_project::analysis::builds::{Bout, Builds, Finding, Loadout, Request, Score};
use combowright_project::wording::number;
use combowright_runtime::assets::Recording;
use combowright_runtime::{AbilityName, AugmentName};
use egui::{Align2, Color32, Sense, Ui, vec2};
use egui_plot::{Corner, Legend, Line, LineStyle};

use crate::panels::builds::preview_build;
use crate::state::Cx;
use crate::theme::{self, BODY, DIM, GAP, ROW, TEXT};
use crate::widgets::{Job, Named, caption, dim, list_row, paint_line, static_plot};

/// The builds beside an augment are a glance. The Builds panel plays more loadouts, with more seeds.
const BUILD_LIMIT: usize = 400;
const BUILD_SEEDS: u32 = 5;
const BUILDS_SHOWN: usize = 4;

/// What a measurement was made of.
#[derive(Clone, PartialEq)]
struct Subject {
    augment: AugmentName,
    ability: AbilityName,
    others: Vec<AugmentName>,
    revision: u64,
    recording: Arc<Recording>,
    loadout: Option<Loadout>,
}

struct Measured {
    subject: Subject,
    worth: Worth,
    builds: Option<Builds>,
}

#[derive(Default)]
pub struct WorthPanel {
    asked: Option<Subject>,
    job: Job<Measured>,
}

impl WorthPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, key: &Key) {
        self.job.poll();
        let Some(subject) = subject(cx, key) else {
            ui.label(dim("Nothing in the preview plays it. Click Try, above the canvas."));
            return;
        };
        if self.asked.as_ref() != Some(&subject) && !cx.is_dragging && !cx.preview.is_live() {
            self.start(cx, subject);
        }
        if self.job.is_running() {
            ui.ctx().request_repaint_after(std::time::Duration::from_millis(50));
        }
        self.job.crash_button(ui, "An augment's worth");
        match self.job.result.as_ref().filter(|measured| *measured.subject.augment == *key.id) {
            Some(measured) => {
                ui.set_opacity(if self.job.is_running() { 0.6 } else { 1.0 });
                bars(ui, measured);
                strongest_builds(ui, cx, measured);
                plot(ui, &measured.worth);
            }
            None if self.job.is_running() => _ = ui.label(dim("Playing it…")),
            None => {}
        }
    }

    fn start(&mut self, cx: &Cx<'_>, subject: Subject) {
        self.asked = Some(subject.clone());
        let project = cx.project.clone();
        let library = cx.workspace.library().clone();
        self.job.start(move |proceed| {
            let own = Bout::new(&project, &library, &subject.recording);
            let mut played = own.clone();
            if let Some(loadout) = &subject.loadout {
                loadout.apply_with_slots(&mut played.bundle, &subject.recording.character);
            }
            let worth = Worth::measure(&played, &subject.augment, &subject.others, &|| proceed(0.0))?;
            let ability = Some(subject.ability.clone());
            let request = Request { ability, seeds: BUILD_SEEDS, limit: BUILD_LIMIT, ..Request::default() };
            Some(Measured { worth, builds: Builds::search(&own, &request, proceed).ok(), subject })
        });
    }
}

fn subject(cx: &Cx<'_>, key: &Key) -> Option<Subject> {
    let focus = cx.preview.focus_on(cx.workspace, &key.id);
    let (ability, view) = focus.first_view()?;
    let names = view.augments().map(|equipped| AugmentName::from(focus.library.name(equipped.augment)));
    Some(Subject {
        augment: (*key.id).into(),
        ability: focus.library.name(ability).into(),
        others: names.filter(|name| **name != *key.id).collect(),
        revision: cx.workspace.revision(),
        recording: cx.preview.recording.clone()?,
        loadout: cx.preview.loadout().cloned(),
    })
}

fn bars(ui: &mut Ui, Measured { subject, worth, .. }: &Measured) {
    ui.label(caption(format!("Damage, over {} seeds", Worth::SEEDS)))
        .on_hover_text("The mean damage of the previewed recording. The thin line is one standard deviation each way.");
    let others = crate::wording::listed(&subject.others);
    let mut rows =
        vec![("Without it".to_owned(), &worth.bare, theme::FAINT), ("With it".into(), &worth.alone, theme::ACCENT)];
    if let Some([only_others, all]) = &worth.with_others {
        rows[0].0 = "With no augments".into();
        rows[1].0 = "With it alone".into();
        rows.push((format!("With {others}"), only_others, theme::FAINT));
        rows.push(("With all of them".into(), all, theme::NUMBER));
    }
    let most = rows.iter().map(|(_, score, _)| score.damage + score.spread).fold(f64::MIN_POSITIVE, f64::max);
    for (title, score, color) in rows {
        bar(ui, &title, score, most, color);
    }
}

fn bar(ui: &mut Ui, title: &str, score: &Score, most: f64, color: Color32) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW + 4.0), Sense::hover());
    let figure = number(score.damage.round());
    response.named(&format!("{title}: {figure}"));
    let painter = ui.painter();
    let figure = painter.text(rect.right_top(), Align2::RIGHT_TOP, figure, theme::strong(BODY), TEXT);
    paint_line(
        painter,
        rect.min,
        Align2::LEFT_TOP,
        title,
        theme::regular(BODY),
        TEXT,
        figure.left() - rect.left() - GAP,
    );
    let x = |damage: f64| rect.left() + rect.width() * (damage.max(0.0) / most) as f32;
    let track = rect.with_min_y(rect.bottom() - 9.0);
    painter.rect_filled(track.with_max_x(x(score.damage)), 3.0, color);
    if score.spread > 0.0 {
        painter.hline(x(score.damage - score.spread)..=x(score.damage + score.spread), track.center().y, (1.5, TEXT));
    }
}

fn strongest_builds(ui: &mut Ui, cx: &mut Cx<'_>, Measured { subject, builds, .. }: &Measured) {
    let Some(found) = builds.as_ref().filter(|found| found.builds.len() > 1 && found.bare_damage > 0.0) else { return };
    ui.add_space(GAP);
    ui.label(caption(format!("Strongest builds for {}", subject.ability))).on_hover_text(found.summary());
    for build in found.builds.iter().take(BUILDS_SHOWN) {
        let title = build.loadout.title();
        let has = |augment: &AugmentName| build.loadout.augments.values().flatten().any(|own| own == augment);
        let synergy = found
            .findings
            .iter()
            .find(|it| matches!(it, Finding::Synergy { augments, .. } if augments.iter().all(has)));
        let row = list_row(ui, &format!("Build {title}"), cx.preview.loadout() == Some(&build.loadout));
        let inner = row.rect.shrink2(vec2(4.0, 0.0));
        let factor = format!("×{:.1}", build.score.damage / found.bare_damage);
        let color = if synergy.is_some() { theme::WARNING } else { TEXT };
        let factor = ui.painter().text(inner.right_center(), Align2::RIGHT_CENTER, factor, theme::strong(BODY), color);
        let color = if has(&subject.augment) { TEXT } else { DIM };
        let width = factor.left() - inner.left() - GAP;
        paint_line(ui.painter(), inner.left_center(), Align2::LEFT_CENTER, &title, theme::regular(BODY), color, width);
        let help = synergy.map_or(title, Finding::words);
        if row.on_hover_text(format!("{help}\nClick to preview it.")).clicked() {
            preview_build(cx, &subject.recording, &build.loadout);
        }
    }
}

fn plot(ui: &mut Ui, worth: &Worth) {
    ui.add_space(GAP);
    ui.label(caption("Damage by level and by stacks"))
        .on_hover_text("Stacks add to it only if its stacking is Potency, and up to its limit.");
    let line =
        |damages: &[f64]| Line::new((1..).zip(damages).map(|(x, &y)| [f64::from(x), y]).collect::<Vec<_>>()).width(1.8);
    ui.scope(|ui| {
        let legend = Legend::default().position(Corner::RightBottom).text_style(egui::TextStyle::Small);
        let plot = static_plot(ui, "damage by level").height(140.0).legend(legend);
        let plot =
            plot.x_axis_formatter(|mark, _| if mark.value.fract() == 0.0 { number(mark.value) } else { String::new() });
        plot.label_formatter(|name, point| format!("{name} {}\n{}", point.x.round(), number(point.y.round()))).show(
            ui,
            |plot| {
                plot.line(line(&worth.by_level).name("Level").color(theme::ACCENT));
                plot.line(line(&worth.by_stacks).name("Stacks").color(theme::NUMBER).style(LineStyle::dashed_loose()));
            },
        );
    });
}
