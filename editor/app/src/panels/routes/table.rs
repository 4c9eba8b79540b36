//! The table of routes: its filter, its order, and the marks on what has moved.

use combowright_project::Timebase;
use combowright_project::analysis::routes::{Listed, Measure, Movement};
use combowright_project::wording::number;
use combowright_runtime::Time;
use egui::{Align2, Color32, Rect, Sense, Ui, vec2};

use super::Found;
use crate::state::Cx;
use crate::theme::{self, BODY, DIM, GAP, SMALL, TEXT, icon};
use crate::widgets::{Named, dim, empty_hint, flat_button, paint_line};

/// Lower than other lists' rows, since the panel is short and the routes are many.
const ROW: f32 = 20.0;

/// What the table shows of a search. A row is known by its place in [`Found::rows`], which is also its route's.
#[derive(Default)]
pub struct Table {
    filter: String,
    shows_only_moved: bool,
    sorting: Option<Sorting>,
    /// The rows that pass the filter, in order, once that has been worked out.
    order: Option<Vec<usize>>,
    pub chosen: Option<usize>,
}

#[derive(Clone, Copy)]
struct Sorting {
    /// With none, it is by the number of moves.
    measure: Option<Measure>,
    descends: bool,
}

/// A column's title and its tooltip. The first column, of the routes themselves, has no measure.
fn heading(measure: Option<Measure>) -> (&'static str, &'static str) {
    match measure {
        None => ("Route", "The abilities, in order. It sorts by their number."),
        Some(Measure::Damage) => ("Damage", "Against the opponent, or else one target with no armour."),
        Some(Measure::Poise) => ("Poise", "Poise damage."),
        Some(Measure::Time) => ("Time", "From the first input until the last ability ends."),
        Some(Measure::PerSecond) => ("Per second", "Damage a second."),
        Some(Measure::Cost) => ("Cost", "All that its abilities take from attributes."),
        Some(Measure::TrueCombo) => ("True", "Whether it is a true combo: the target is never free between its hits."),
        Some(Measure::Tightest) => ("Tightest", "The time that its hardest transition allows."),
    }
}

/// The cell of each column in a row. The route takes what the figures leave, and they need more room beside marks.
fn cells(row: Rect, has_marks: bool) -> Vec<(Option<Measure>, Rect)> {
    let spread = (row.width() / 900.0).clamp(1.0, 1.3);
    let mut right = row.right();
    let mut cells = Vec::new();
    for measure in Measure::ALL.into_iter().rev() {
        let width = match (measure, has_marks) {
            (Measure::TrueCombo, _) => 48.0,
            (Measure::Time, true) => 90.0,
            (Measure::PerSecond | Measure::Tightest, true) => 78.0,
            (Measure::Poise | Measure::Cost, false) => 50.0,
            (Measure::PerSecond, false) => 78.0,
            _ => 66.0,
        };
        let left = right - width * spread;
        cells.push((Some(measure), Rect::from_x_y_ranges(left..=right - 4.0, row.y_range())));
        right = left;
    }
    cells.push((None, Rect::from_x_y_ranges(row.left() + GAP..=right - GAP, row.y_range())));
    cells
}

fn figure_words(measure: Measure, figure: f64, timebase: Timebase) -> String {
    match measure {
        Measure::TrueCombo => if figure > 0.0 { icon::CHECK_DOUBLE_LINE } else { "" }.into(),
        _ if measure.is_time() => timebase.words(Time::from_seconds(figure)),
        _ => number(figure),
    }
}

/// How far a figure of a row has moved, if it has: "+10".
fn change_words(row: &Listed, measure: Measure, timebase: Timebase) -> Option<String> {
    let Movement::Changed(was) = row.movement else { return None };
    match (was.get(measure), row.figures.get(measure)) {
        (was, now) if was == now => None,
        (Some(was), Some(now)) if measure == Measure::TrueCombo => Some(if now > was { "new" } else { "lost" }.into()),
        (Some(was), Some(now)) => {
            Some(format!("{}{}", if now > was { "+" } else { "" }, figure_words(measure, now - was, timebase)))
        }
        (_, now) => Some(if now.is_some() { "new" } else { "gone" }.into()),
    }
}

/// What has become of a row, in phrases: "Damage +10".
fn movement_words(row: &Listed, timebase: Timebase) -> Vec<String> {
    let change = |measure| Some(format!("{} {}", heading(Some(measure)).0, change_words(row, measure, timebase)?));
    match row.movement {
        Movement::New => vec!["new".into()],
        Movement::Gone => vec!["gone".into()],
        _ => Measure::ALL.into_iter().filter_map(change).collect(),
    }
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

impl Table {
    /// Goes on to a later search, with the same route chosen.
    pub fn follow(&mut self, old: Option<&Found>, new: &Found) {
        let chosen = self.chosen.and_then(|row| old?.rows.get(row));
        self.chosen = chosen.and_then(|chosen| new.rows.iter().position(|row| row.is_same_route(chosen)));
        self.shows_only_moved &= new.moved > 0;
        self.order = None;
    }

    pub fn marks_cleared(&mut self) {
        self.shows_only_moved = false;
        self.order = None;
    }

    pub fn filter_field(&mut self, ui: &mut Ui) {
        let field = egui::TextEdit::singleline(&mut self.filter).hint_text(dim("Filter")).margin(vec2(GAP, 4.0));
        let help = "Lists the routes that have every word. A word after a minus sign leaves routes out.";
        if ui.add(field.desired_width(110.0)).named("Filter routes").on_hover_text(help).changed() {
            self.order = None;
        }
    }

    pub fn moved_button(&mut self, ui: &mut Ui, moved: usize) {
        let text = format!("{}{moved} moved", if self.shows_only_moved { "Only the " } else { "" });
        let help = "The routes that your edits have changed, added or ended. Click to list only those, or all again.";
        if flat_button(ui, &text, theme::strong(BODY), theme::CHANGED).on_hover_text(help).clicked() {
            self.shows_only_moved = !self.shows_only_moved;
            self.order = None;
        }
    }

    /// Gives the row that was clicked.
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx<'_>, found: &Found) -> Option<usize> {
        ui.spacing_mut().item_spacing.y = 0.0;
        self.headings(ui, found.moved > 0);
        let order = self.order.take().unwrap_or_else(|| self.ordered(found));
        let mut clicked = None;
        if order.is_empty() && !found.rows.is_empty() {
            empty_hint(ui, "No route passes the filter.");
        }
        let area = egui::ScrollArea::vertical().id_salt("routes").min_scrolled_height(0.0).auto_shrink(false);
        area.show_rows(ui, ROW, order.len(), |ui, shown| {
            for &index in &order[shown] {
                if self.row(ui, cx.timebase(), found, index).clicked() {
                    clicked = Some(index);
                }
            }
        });
        self.order = Some(order);
        clicked
    }

    fn row(&self, ui: &mut Ui, timebase: Timebase, found: &Found, index: usize) -> egui::Response {
        let row = &found.rows[index];
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
        let is_chosen = self.chosen == Some(index);
        if is_chosen || response.hovered() {
            ui.painter().rect_filled(rect, theme::CORNER, if is_chosen { theme::SELECTED } else { theme::CONTROL });
        }
        let color = if row.movement == Movement::Gone { DIM } else { TEXT };
        let movement = movement_words(row, timebase);
        for (measure, cell) in cells(rect, found.moved > 0) {
            let (text, mark) = match measure {
                Some(measure) => (
                    row.figures.get(measure).map(|figure| figure_words(measure, figure, timebase)).unwrap_or_default(),
                    change_words(row, measure, timebase),
                ),
                None if matches!(row.movement, Movement::New | Movement::Gone) => {
                    (abridged(ui, row.title(), cell.width() - 5.0 * GAP), movement.first().cloned())
                }
                None => (abridged(ui, row.title(), cell.width()), None),
            };
            paint_cell(ui, cell, &text, color, mark);
        }
        let name = [vec![format!("Route {}", row.title())], movement.clone()].concat().join(", ");
        response.named(&name).on_hover_ui(|ui| {
            let effects = row.route.map(|route| found.routes.routes[route].effects_in_words(&found.library, timebase));
            ui.label([vec![row.title().to_owned()], movement, effects.unwrap_or_default()].concat().join("\n"));
        })
    }

    /// The row of titles, each of which sorts the table.
    fn headings(&mut self, ui: &mut Ui, has_marks: bool) {
        let (_, head) = ui.allocate_space(vec2(ui.available_width(), ROW));
        for (measure, rect) in cells(head, has_marks) {
            let (title, help) = heading(measure);
            let sorted = self.sorting.filter(|sorting| sorting.measure == measure);
            let arrow =
                sorted.map_or("", |it| if it.descends { icon::ARROW_DOWN_S_LINE } else { icon::ARROW_UP_S_LINE });
            let color = if sorted.is_some() { TEXT } else { DIM };
            let text = format!("{title}{arrow}");
            let font = theme::strong(SMALL);
            paint_line(ui.painter(), rect.left_center(), Align2::LEFT_CENTER, &text, font, color, rect.width() + 4.0);
            let response = ui.interact(rect, ui.id().with(title), Sense::click());
            if response.named(&format!("Sort routes by {title}")).on_hover_text(help).clicked() {
                self.sorting = Some(Sorting { measure, descends: sorted.is_none_or(|it| !it.descends) });
                self.order = None;
            }
        }
    }

    fn ordered(&self, found: &Found) -> Vec<usize> {
        let filter = self.filter.to_lowercase();
        let passes = |row: &Listed| {
            let title = if filter.is_empty() { String::new() } else { row.title().to_lowercase() };
            let fits = |word: &str| match word.strip_prefix('-') {
                Some(unwanted) => unwanted.is_empty() || !title.contains(unwanted),
                None => title.contains(word),
            };
            (!self.shows_only_moved || row.movement != Movement::Same) && filter.split_whitespace().all(fits)
        };
        let mut order: Vec<_> = (0..found.rows.len()).filter(|&index| passes(&found.rows[index])).collect();
        if let Some(Sorting { measure, descends }) = self.sorting {
            let figure = |index: usize| match measure {
                Some(measure) => found.rows[index].figures.get(measure).unwrap_or(f64::INFINITY),
                None => found.routes.routes.get(index).map_or(0.0, |route| route.moves.len() as f64),
            };
            let sign = if descends { -1.0 } else { 1.0 };
            order.sort_by(|&one, &other| (sign * figure(one)).total_cmp(&(sign * figure(other))));
        }
        order
    }
}

/// Paints a cell's text, and after it a mark of how that has moved.
fn paint_cell(ui: &Ui, cell: Rect, text: &str, color: Color32, mark: Option<String>) {
    let anchor = Align2::LEFT_CENTER;
    let painted = paint_line(ui.painter(), cell.left_center(), anchor, text, theme::regular(BODY), color, cell.width());
    if let Some(mark) = mark {
        let at = egui::pos2(painted.right() + 4.0, cell.center().y);
        paint_line(ui.painter(), at, anchor, &mark, theme::regular(SMALL), theme::CHANGED, cell.right() + 4.0 - at.x);
    }
}
