//! Every route of a character: a table, a plot of damage against time, and each transition's tolerance.

use std::sync::Arc;

use combowright_project::Timebase;
use combowright_project::analysis::Opponent;
use combowright_project::analysis::routes::{Bound, Route, Routes};
use combowright_project::wording::{capitalised, number};
use combowright_runtime::{Library, Time};
use egui::{Align2, Frame, Rect, RichText, Sense, SidePanel, Ui, vec2};
use egui_plot::Points;

use crate::state::{Cx, Transport};
use crate::theme::{self, BODY, DIM, GAP, PADDING, ROW, SMALL, TEXT, icon};
use crate::widgets::{
    Entry, Job, Named, Picker, caption, dim, empty_hint, list_row, opponent_picker, paint_line, static_plot, time_axis,
};

const MOST_LOOPS: usize = 100;
const MOST_POINTS: usize = 3000;

/// These are the routes that a search found, with what it was made on.
struct SearchResult {
    routes: Routes,
    library: Arc<Library>,
    revision: u64,
    bound: Bound,
}

/// This is the Routes panel, with its latest search.
#[derive(Default)]
pub struct RoutesPanel {
    character: Option<String>,
    opponent: Option<Opponent>,
    bound: Bound,
    search: Job<SearchResult>,
    /// The column that sorts the table, and whether from the greatest.
    sorting: Option<(usize, bool)>,
    order: Vec<usize>,
    chosen: Option<usize>,
}

/// This describes one column of the table of routes.
struct Column {
    title: &'static str,
    help: &'static str,
    figure: fn(&Route) -> f64,
    text: fn(&Route, &Cx<'_>) -> Option<String>,
}

const COLUMNS: [Column; 8] = [
    Column {
        title: "Route",
        help: "The abilities, in order. It sorts by their number.",
        figure: |route| route.moves.len() as f64,
        text: |_, _| None,
    },
    Column {
        title: "Damage",
        help: "Against the opponent, or else one target with no armour.",
        figure: |route| route.damage,
        text: |_, _| None,
    },
    Column { title: "Poise", help: "Poise damage.", figure: |route| route.poise, text: |_, _| None },
    Column {
        title: "Time",
        help: "From the first input until the last ability ends.",
        figure: |route| route.duration.seconds(),
        text: |route, cx| Some(cx.timebase().words(route.duration)),
    },
    Column { title: "Per second", help: "Damage a second.", figure: Route::damage_per_second, text: |_, _| None },
    Column {
        title: "Cost",
        help: "All that its abilities take from attributes.",
        figure: |route| route.cost.iter().map(|(_, amount)| amount).sum(),
        text: |_, _| None,
    },
    Column {
        title: "True combo",
        help: "Whether it is a true combo: the target is never free between its hits.",
        figure: |route| u8::from(route.is_true_combo).into(),
        text: |route, _| Some(if route.is_true_combo { icon::CHECK_DOUBLE_LINE } else { "" }.into()),
    },
    Column {
        title: "Tightest",
        help: "The time that its hardest transition allows.",
        figure: |route| route.tightest().unwrap_or(Time::NEVER).seconds(),
        text: |route, cx| {
            Some(
                route
                    .tightest()
                    .filter(|&time| time < Time::NEVER)
                    .map(|time| cx.timebase().words(time))
                    .unwrap_or_default(),
            )
        },
    },
];

/// The route takes what the figures leave.
fn cell(row: Rect, column: usize) -> Rect {
    // Each is as wide as its title needs, and a roomy table spreads them.
    let spread = (row.width() / 900.0).clamp(1.0, 1.25);
    let width_of = |column: &Column| (6.0 * column.title.len() as f32 + 22.0).max(64.0) * spread;
    let width = width_of(&COLUMNS[column]);
    let right = row.right() - COLUMNS[column + 1..].iter().map(width_of).sum::<f32>();
    Rect::from_x_y_ranges(
        if column == 0 { row.left() + GAP } else { right - width }..=right - if column == 0 { 2.0 * GAP } else { 4.0 },
        row.y_range(),
    )
}

/// A route that is too long loses whole steps after its opener, since routes differ at their ends.
fn abridged(ui: &Ui, title: &str, width: f32) -> String {
    let steps: Vec<_> = title.split(" > ").collect();
    let fits = |text: &String| ui.painter().layout_no_wrap(text.clone(), theme::regular(BODY), TEXT).size().x <= width;
    let shorter =
        (2..steps.len()).map(|kept| format!("{} > ({} more) > {}", steps[0], kept - 1, steps[kept..].join(" > ")));
    let shortest = || match &steps[..] {
        [earlier @ .., last] if earlier.len() > 1 => format!("({} more) > {last}", earlier.len()),
        _ => title.to_owned(),
    };
    std::iter::once(title.to_owned()).chain(shorter).find(fits).unwrap_or_else(shortest)
}

impl RoutesPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        if self.search.poll() {
            self.order.clear();
            self.chosen = None;
        }
        let known = |name: &&str| cx.project.character(name).is_some();
        let first = cx.project.characters().next().map(|(key, _)| &*key.id);
        let Some(character) = self
            .character
            .as_deref()
            .filter(known)
            .or(cx.preview.character().filter(known))
            .or(first)
            .map(String::from)
        else {
            return empty_hint(ui, "Make a character, and its routes can be searched here.");
        };
        Frame::none().inner_margin(vec2(PADDING, 4.0)).show(ui, |ui| {
            ui.horizontal(|ui| self.toolbar(ui, cx, character));
            let Some(found) = self.search.result.take() else {
                return empty_hint(
                    ui,
                    "Search to list all that the character can really play, with each transition's tolerance.",
                );
            };
            let before = self.chosen;
            SidePanel::right("route")
                .default_width(330.0)
                .width_range(200.0..=640.0)
                .frame(Frame::none().inner_margin(vec2(GAP, 0.0)))
                .show_inside(ui, |ui| {
                    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.details(ui, cx, &found));
                });
            let is_clicked = self.table(ui, cx, &found);
            if let Some(route) = self
                .chosen
                .filter(|_| is_clicked || self.chosen != before)
                .and_then(|index| found.routes.routes.get(index))
            {
                cx.transport(Transport::Try("route".into(), Box::new(route.recording().clone())));
            }
            self.search.result = Some(found);
        });
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &Cx<'_>, character: String) {
        let button = Picker::button(ui, "Character to search", &character, "", 150.0);
        let characters = cx.project.characters().map(|(key, _)| Entry::new(&*key.id, key.id.to_string()));
        self.character = Picker::new("routes of").choose(&button, characters).or(self.character.take());
        opponent_picker(ui, cx, "routes", &character, &mut self.opponent);
        ui.add(
            egui::DragValue::new(&mut self.bound.depth)
                .range(0..=Bound::DEEPEST)
                .speed(0.05)
                .prefix("Up to ")
                .suffix(" transitions"),
        )
        .named("Depth");
        let is_asked = self.search.button(ui, "Search routes", "Let the runtime try every move.");
        let is_cut = self.search.result.as_ref().is_some_and(|SearchResult { routes, bound, .. }| {
            *bound == self.bound
                && bound.depth < Bound::DEEPEST
                && routes.summary.stop.is_none()
                && routes.summary.routes_at_bound > 0
        });
        let goes_deeper = is_cut
            && ui.button("Search deeper").on_hover_text("Some routes go on. Try twice as many transitions.").clicked();
        if goes_deeper {
            self.bound.depth = (2 * self.bound.depth).clamp(1, Bound::DEEPEST);
        }
        if is_asked || goes_deeper {
            let library = cx.workspace.library().clone();
            let revision = cx.workspace.revision();
            let bound = self.bound;
            let opponent = self.opponent.clone();
            self.search.start(move |proceed| {
                Some(SearchResult {
                    routes: Routes::search_against(&library, &character, opponent.as_ref(), bound, proceed)?,
                    library,
                    revision,
                    bound,
                })
            });
        }
        if let Some(found) = &self.search.result {
            let stale = RichText::new("The project has changed: search again.").color(theme::WARNING);
            ui.add(
                egui::Label::new(if found.revision == cx.workspace.revision() {
                    dim(found.routes.summary.words(found.bound))
                } else {
                    stale
                })
                .truncate(),
            );
        }
    }

    /// Says whether a row was clicked.
    fn table(
        &mut self,
        ui: &mut Ui,
        cx: &Cx<'_>,
        SearchResult { routes: Routes { routes, .. }, library, .. }: &SearchResult,
    ) -> bool {
        ui.spacing_mut().item_spacing.y = 0.0;
        self.headings(ui);
        if self.order.is_empty() {
            self.sort(routes);
        }
        let mut clicked = None;
        egui::ScrollArea::vertical().id_salt("routes").min_scrolled_height(0.0).auto_shrink(false).show_rows(
            ui,
            ROW,
            routes.len(),
            |ui, rows| {
                for &index in &self.order[rows] {
                    let route = &routes[index];
                    let title = routes[index].title(library);
                    let row = list_row(ui, &format!("Route {title}"), self.chosen == Some(index));
                    for (place, column) in COLUMNS.iter().enumerate() {
                        let figure = || number(((column.figure)(route) * 10.0).round() / 10.0);
                        let rect = cell(row.rect, place);
                        let text = if place == 0 {
                            abridged(ui, &title, rect.width())
                        } else {
                            (column.text)(route, cx).unwrap_or_else(figure)
                        };
                        paint_line(
                            ui.painter(),
                            rect.left_center(),
                            Align2::LEFT_CENTER,
                            &text,
                            theme::regular(BODY),
                            TEXT,
                            rect.width(),
                        );
                    }
                    let lines = [vec![title], route.effects_in_words(library, cx.timebase())].concat();
                    clicked = clicked.or(row.on_hover_text(lines.join("\n")).clicked().then_some(index));
                }
            },
        );
        self.chosen = clicked.or(self.chosen);
        clicked.is_some()
    }

    /// The row of titles, each of which sorts the table.
    fn headings(&mut self, ui: &mut Ui) {
        let (_, head) = ui.allocate_space(vec2(ui.available_width(), ROW));
        for (index, column) in COLUMNS.iter().enumerate() {
            let rect = cell(head, index);
            let sorted = self.sorting.filter(|&(known, _)| known == index);
            let arrow = sorted
                .map_or("", |(_, descends)| if descends { icon::ARROW_DOWN_S_LINE } else { icon::ARROW_UP_S_LINE });
            let title = format!("{}{arrow}", column.title);
            let color = if sorted.is_some() { TEXT } else { DIM };
            paint_line(
                ui.painter(),
                rect.left_center(),
                Align2::LEFT_CENTER,
                &title,
                theme::strong(SMALL),
                color,
                rect.width() + 4.0,
            );
            if ui
                .interact(rect, ui.id().with(column.title), Sense::click())
                .named(&format!("Sort routes by {}", column.title))
                .on_hover_text(column.help)
                .clicked()
            {
                self.sorting = Some((index, sorted.is_none_or(|(_, descends)| !descends)));
                self.order = Vec::new();
            }
        }
    }

    fn sort(&mut self, routes: &[Route]) {
        self.order = (0..routes.len()).collect();
        if let Some((column, descends)) = self.sorting {
            let figure = |index: usize| (COLUMNS[column].figure)(&routes[index]) * if descends { -1.0 } else { 1.0 };
            self.order.sort_by(|&one, &other| figure(one).total_cmp(&figure(other)));
        }
    }

    fn details(&mut self, ui: &mut Ui, cx: &Cx<'_>, SearchResult { routes, library, .. }: &SearchResult) {
        let chosen = self.chosen.and_then(|index| routes.routes.get(index));
        if let Some(route) = chosen.filter(|route| route.effects.is_some()) {
            let phrases = route.effects_in_words(library, cx.timebase());
            ui.label(caption("The opponent"));
            if phrases.is_empty() {
                ui.label(RichText::new("Takes every hit, and is not staggered").size(SMALL));
            }
            for phrase in phrases {
                ui.label(RichText::new(capitalised(&phrase)).size(SMALL));
            }
        }
        ui.scope(|ui| self.plot(ui, &routes.routes, cx.timebase()));
        if let Some(route) =
            self.chosen.and_then(|index| routes.routes.get(index)).filter(|route| !route.transitions.is_empty())
        {
            ui.label(caption("Each transition works"));
            for transition in &route.transitions {
                ui.label(RichText::new(transition.words(cx.timebase())).size(SMALL));
            }
        }
        if !routes.loops.is_empty() {
            let count = routes.loops.len();
            ui.label(caption(if count > MOST_LOOPS {
                format!("Loops: the first {MOST_LOOPS} of {count}")
            } else {
                "Loops".into()
            }));
        }
        for found in routes.loops.iter().take(MOST_LOOPS) {
            let text = RichText::new(format!("{}: {}", found.title(library), found.verdict))
                .size(SMALL)
                .color(if found.is_sustained { theme::WARNING } else { TEXT });
            if ui.add(egui::Label::new(text).sense(Sense::click())).clicked() {
                self.chosen = Some(found.route);
            }
        }
    }

    fn plot(&mut self, ui: &mut Ui, routes: &[Route], timebase: Timebase) {
        let point = |route: &Route| [route.duration.seconds(), route.damage];
        let stride = routes.len() / MOST_POINTS + 1;
        let shown = || routes.iter().enumerate().step_by(stride);

        let plot = static_plot(ui, "routes").height((ui.clip_rect().height() * 0.55).max(110.0)).include_x(0.0);
        let plot = time_axis(plot, timebase)
            .set_margin_fraction(vec2(0.05, 0.12))
            .label_formatter(move |_, point| {
                format!("{:.0} damage in {}", point.y, timebase.words(Time::from_seconds(point.x)))
            })
            .show(ui, |plot| {
                for (is_true, color) in [(false, theme::ACCENT), (true, theme::GOOD)] {
                    let points: Vec<_> = shown()
                        .filter(|(_, route)| route.is_true_combo == is_true)
                        .map(|(_, route)| point(route))
                        .collect();
                    plot.points(Points::new(points).radius(2.5).color(color));
                }
                if let Some(route) = self.chosen.and_then(|index| routes.get(index)) {
                    plot.points(Points::new(point(route)).radius(5.0).filled(false).color(TEXT));
                }
            });
        if let Some(at) = plot.response.interact_pointer_pos().filter(|_| plot.response.clicked()) {
            let distance = |route| plot.transform.position_from_point(&point(route).into()).distance(at);
            self.chosen =
                shown().min_by(|one, other| distance(one.1).total_cmp(&distance(other.1))).map(|(index, _)| index);
        }
        plot.response.named("Damage against time");
        let thinned = if stride > 1 { format!(", of one route in {stride}") } else { String::new() };
        ui.label(dim(format!("Damage against time{thinned}.")).size(SMALL));
    }
}
