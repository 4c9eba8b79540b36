//! Every route of a character. The list follows the project in the background, and marks what edits have moved.

mod details;
mod table;

use std::sync::Arc;

use combowright_project::analysis::Opponent;
use combowright_project::analysis::routes::{Baseline, Bound, Listed, Movement, Routes};
use combowright_runtime::Library;
use egui::{Frame, SidePanel, Ui, vec2};

use self::table::Table;
use super::played_version::PlayedVersion;
use crate::state::{Cx, Transport};
use crate::theme::{self, BODY, GAP, PADDING};
use crate::widgets::{Entry, Job, Named, Picker, dim, empty_hint, flat_button, icon_button, opponent_picker};

/// What a search is asked for.
#[derive(Clone, PartialEq)]
struct Question {
    character: String,
    opponent: Option<Opponent>,
    bound: Bound,
}

/// The routes that a search found, with what it was made on.
struct Found {
    question: Question,
    library: Arc<Library>,
    routes: Routes,
    rows: Vec<Listed>,
    /// How many rows differ from the baseline.
    moved: usize,
    /// Its own figures, for when they become the baseline.
    figures: Arc<Baseline>,
    /// What it was compared with. The first answer to a question has none.
    baseline: Option<Arc<Baseline>>,
}

/// This is the Routes panel, with its latest search.
pub struct RoutesPanel {
    character: Option<String>,
    opponent: Option<Opponent>,
    bound: Bound,
    search: Job<Found>,
    /// The last search that was started.
    asked: Option<(Question, PlayedVersion)>,
    /// The last that ended. It stays in view while the next runs.
    found: Option<Found>,
    /// Whether that is the last that was started.
    is_answered: bool,
    table: Table,
}

impl Default for RoutesPanel {
    fn default() -> Self {
        Self {
            character: None,
            opponent: None,
            bound: Bound { with_parries: true, ..Bound::default() },
            search: Job::default(),
            asked: None,
            found: None,
            is_answered: false,
            table: Table::default(),
        }
    }
}

impl Found {
    fn search(
        question: Question,
        library: Arc<Library>,
        baseline: Option<Arc<Baseline>>,
        proceed: &dyn Fn(f32) -> bool,
    ) -> Option<Self> {
        let Question { character, opponent, bound } = &question;
        let routes = Routes::search_against(&library, character, opponent.as_ref(), *bound, proceed)?;
        let rows = routes.listed(&library, baseline.as_deref());
        let moved = rows.iter().filter(|row| row.movement != Movement::Same).count();
        let figures = Arc::new(routes.baseline(&rows));
        Some(Self { question, library, routes, rows, moved, figures, baseline })
    }

    /// Makes its own figures the baseline.
    fn clear_marks(&mut self) {
        self.rows.retain(|row| row.route.is_some());
        for row in &mut self.rows {
            row.movement = Movement::Same;
        }
        self.moved = 0;
        self.baseline = None;
    }

    /// Whether only the bound on transitions kept it from finding more.
    fn can_go_deeper(&self) -> bool {
        let summary = &self.routes.summary;
        self.question.bound.depth < Bound::DEEPEST && summary.stop.is_none() && summary.routes_at_bound > 0
    }
}

impl RoutesPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let known = |name: &&str| cx.project.character(name).is_some();
        let first = cx.project.characters().next().map(|(key, _)| &*key.id);
        let chosen = self.character.as_deref().filter(known).or(cx.preview.character().filter(known));
        let Some(character) = chosen.or(first).map(String::from) else {
            return empty_hint(ui, "Make a character, and its routes are listed here.");
        };
        self.follow(cx, Question { character: character.clone(), opponent: self.opponent.clone(), bound: self.bound });
        Frame::none().inner_margin(vec2(PADDING, 0.0)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.horizontal(|ui| self.toolbar(ui, cx, &character));
            let Some(found) = &self.found else {
                return empty_hint(
                    ui,
                    "This lists all that the character can really play, with each transition's tolerance.",
                );
            };
            let mut picked = None;
            SidePanel::right("route")
                .default_width((ui.available_width() * 0.24).clamp(200.0, 330.0))
                .width_range(160.0..=640.0)
                .frame(Frame::none().inner_margin(vec2(GAP, 0.0)))
                .show_inside(ui, |ui| {
                    let area = egui::ScrollArea::vertical().auto_shrink(false);
                    picked = area.show(ui, |ui| details::show(ui, cx, found, self.table.chosen)).inner;
                });
            if let Some(row) = self.table.show(ui, cx, found).or(picked) {
                self.table.chosen = Some(row);
                if let Some(route) = found.routes.routes.get(row) {
                    cx.transport(Transport::Try("route".into(), Box::new(route.recording().clone())));
                }
            }
        });
    }

    /// Takes in a search that has ended, and starts one if the question or the project has changed.
    fn follow(&mut self, cx: &Cx<'_>, question: Question) {
        if self.search.poll()
            && let Some(found) = self.search.result.take()
        {
            self.table.follow(self.found.as_ref(), &found);
            self.found = Some(found);
            self.is_answered = true;
        }
        let is_asked = self.asked.as_ref().is_some_and(|(asked, version)| *asked == question && version.is_current(cx));
        if is_asked || cx.is_dragging {
            return;
        }
        let earlier = self.found.as_ref().filter(|found| found.question == question);
        let baseline = earlier.map(|found| found.baseline.as_ref().unwrap_or(&found.figures).clone());
        let library = cx.workspace.library().clone();
        self.asked = Some((question.clone(), PlayedVersion::of(cx.workspace)));
        self.is_answered = false;
        self.search.start(move |proceed| Found::search(question, library, baseline, proceed));
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &Cx<'_>, character: &str) {
        let button = Picker::button(ui, "Character to search", character, "", 120.0);
        let characters = cx.project.characters().map(|(key, _)| Entry::new(&*key.id, key.id.to_string()));
        self.character = Picker::new("routes of").choose(&button, characters).or(self.character.take());
        opponent_picker(ui, cx, "routes", character, &mut self.opponent);
        let depth = egui::DragValue::new(&mut self.bound.depth).range(0..=Bound::DEEPEST).speed(0.05);
        ui.add(depth.prefix("Up to ").suffix(" transitions")).named("Depth");
        self.table.filter_field(ui);
        if !self.is_answered {
            if self.search.button(ui, "Search routes", "The last search was stopped, so the list is out of date.") {
                self.asked = None;
            }
            return;
        }
        let Some(found) = &mut self.found else { return };
        if found.moved > 0 {
            self.table.moved_button(ui, found.moved);
            let clear = icon_button(ui, theme::icon::CLOSE_LINE, "Clear the marks, and compare from here");
            if clear.clicked() {
                found.clear_marks();
                self.table.marks_cleared();
            }
        }
        if found.can_go_deeper()
            && flat_button(ui, "Search deeper", theme::regular(BODY), theme::ACCENT)
                .on_hover_text("Some routes go on. Try twice as many transitions.")
                .clicked()
        {
            self.bound.depth = (2 * self.bound.depth).clamp(1, Bound::DEEPEST);
        }
        ui.add(egui::Label::new(dim(found.routes.summary.words(found.question.bound))).truncate());
    }
}
