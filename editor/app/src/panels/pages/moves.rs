//! The table of every move's frame data, for a balance pass.

use std::collections::{BTreeMap, BTreeSet};

use combowright_project::analysis::moves::{Adjustment, Column, Figure, Move};
use combowright_project::wording::{metres, number};
use combowright_project::{Edit, Key, Timebase};
use egui::{Align2, Ui, vec2};

use super::move_keys::{Cell, Grid};
use super::move_rows::MoveRows;
use super::punishes::PunishColumns;
use crate::state::{Command, Cx, Page};
use crate::theme::{self, BODY, DIM, GAP, ROW, SMALL, TEXT, icon};
use crate::widgets::{Named, TextField, dim, empty_hint, override_button, paint_line};
use crate::wording::signed_frames;

/// The width of a column of punishes.
const PUNISHES: f32 = 128.0;
const NARROWEST_NAMES: f32 = 110.0;

/// This is the moves table, with its filter, its order and its ticked rows.
#[derive(Default)]
pub struct Table {
    filter: String,
    /// By name, with no column.
    order: Option<Column>,
    is_descending: bool,
    ticked: BTreeSet<Key>,
    cache: MoveRows,
    punishes: PunishColumns,
    /// The part of the rows that was in view a frame ago, from their top.
    view: Option<egui::Rangef>,
}

/// The id of a cell's field.
pub(super) fn cell_id(key: &Key, column: &Column) -> egui::Id {
    egui::Id::new((key, column))
}

fn figure_words(figure: Figure, timebase: Timebase) -> String {
    match figure {
        Figure::Time(time) => timebase.words(time),
        Figure::Number(value) => number(value),
    }
}

/// What a cell says after its figure: how long the move takes at its play rate, or how long its clip is.
fn remark(row: &Move, column: &Column, timebase: Timebase) -> Option<String> {
    match column {
        Column::PlayRate if row.play_rate != 1.0 => {
            Some(format!("in {}", figure_words(*row.figures.get(&Column::Total)?, timebase)))
        }
        Column::Total if row.clip_length != row.figure(column) => {
            Some(format!("clip {}", figure_words(row.clip_length?, timebase)))
        }
        _ => None,
    }
}

/// One figure of a move. What is typed goes to `others` too.
pub fn cell(ui: &mut Ui, cx: &mut Cx<'_>, row: &Move, others: &[&Move], column: &Column, width: f32, is_flat: bool) {
    let project = cx.project;
    let timebase = cx.timebase();
    let name = format!("{} of {}", column.title(), row.key.id);
    let figure = row.figure(column);
    let words = figure.map(|figure| figure_words(figure, timebase)).unwrap_or_default();
    if !row.can_change(column) {
        let (text, help) = match column {
            Column::Rest if figure.is_some() => (format!("{words} {}", row.rest_name()), column.help()),
            Column::Rest => (words, "Startup, Active and Recovery add up to its Total."),
            Column::WindowOpens | Column::WindowCloses => (words, "It opens no combo, and no step plays it."),
            _ => (words, "It has no hit yet: type a Startup or a Damage first."),
        };
        let (rect, response) = ui.allocate_exact_size(vec2(width, ROW), egui::Sense::hover());
        let at = rect.left_center() + vec2(GAP, 0.0);
        paint_line(ui.painter(), at, Align2::LEFT_CENTER, &text, theme::regular(BODY), DIM, width - GAP);
        response.named(&format!("{name}: {text}")).on_hover_text(help);
        return;
    }
    let (text, shown) = match (column, figure) {
        (_, Some(Figure::Time(time))) if column.is_advantage() => {
            (format!("={words}"), Some(signed_frames(timebase, time)))
        }
        (Column::Reach, Some(Figure::Number(reach))) => (words, Some(metres(reach))),
        (Column::PlayRate, _) => (words.clone(), Some(format!("{words}×"))),
        _ => (words, None),
    };
    let label = (others.len() > 1).then(|| format!("Change {} of {} moves", column.title(), others.len()));
    let was = cx.comparison.and_then(|comparison| comparison.old_moves.get(&row.key)).map(|old| old.figure(column));
    let was = was.filter(|&was| was != figure).map(|was| was.map_or("none".into(), |was| figure_words(was, timebase)));
    let remark = was.as_ref().map(|was| format!("was {was}")).or(remark(row, column, timebase)).unwrap_or_default();
    let field = TextField {
        shown,
        label,
        remark,
        width: Some(width),
        is_flat,
        id: cell_id(&row.key, column),
        ..TextField::new((), &name, text)
    };
    let response = field.show(ui, cx, |text| {
        let adjustment = Adjustment::parse(text, column, timebase)?;
        let rows = [row]
            .into_iter()
            .chain(others.iter().copied().filter(|other| other.key != row.key && other.takes(column, adjustment)));
        rows.map(|row| row.tune(project, column, adjustment)).collect::<Result<Edit, _>>().map_err(|refusal| refusal.0)
    });
    if let Some(was) = was {
        ui.painter().rect_stroke(response.rect.shrink(1.0), theme::CORNER, (1.0, theme::CHANGED));
        ui.interact(response.rect, response.id.with("was"), egui::Sense::hover()).named(&format!("{name} was {was}"));
    }
    let mark = response.rect.with_max_x(response.rect.left() + 6.0);
    let mut sources = column.sources(&row.key);
    if column.is_time() && !column.is_advantage() {
        // These are the montage's own times.
        sources.retain(|source| ![row.key.at("play_rate"), row.key.at("properties")].contains(source));
    }
    override_button(ui, project, cx.commands, mark, &name, &sources);
    if let Some(&played) = row.figures.get(column).filter(|&&played| Some(played) != figure && !response.has_focus()) {
        let (played, rate) = (figure_words(played, timebase), number(row.play_rate));
        response.on_hover_text(format!("It plays in {played}, at its play rate of {rate}."));
    }
}

fn text_cell(ui: &mut Ui, text: &str, font: egui::FontId, color: egui::Color32, width: f32) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW), egui::Sense::click());
    paint_line(
        ui.painter(),
        rect.left_center() + vec2(GAP, 0.0),
        Align2::LEFT_CENTER,
        text,
        font,
        if response.hovered() { theme::ACCENT } else { color },
        width - GAP,
    );
    response
}

/// Once a row's name has scrolled out of view to the left, paints it over the row's first cells.
fn keep_name_in_view(ui: &Ui, row: egui::Rect, left: f32, name: &str, fill: egui::Color32) {
    if row.left() < left - ROW {
        let rect = row.with_min_x(ui.clip_rect().left()).with_max_x(left + NARROWEST_NAMES);
        ui.interact(
            rect,
            ui.id().with(("name in view", name)),
            egui::Sense { click: true, drag: false, focusable: false },
        );
        ui.painter().rect_filled(rect, 0.0, fill);
        let at = egui::pos2(left + GAP, row.center().y);
        paint_line(ui.painter(), at, Align2::LEFT_CENTER, name, theme::regular(BODY), TEXT, NARROWEST_NAMES - GAP);
    }
}

/// Each column is as wide as its title needs, and a roomy table spreads them.
fn widths(ui: &Ui, columns: &[Column], room: f32, timebase: Timebase) -> Vec<f32> {
    let needed = |column: &Column| {
        let title = ui.painter().layout_no_wrap(column.title(), theme::strong(SMALL + 0.5), DIM);
        let least = match column {
            Column::PlayRate => 112.0,
            Column::Rest => 76.0,
            _ if column.is_time() && !timebase.shows_frames() => 64.0,
            _ => 54.0,
        };
        (title.size().x + 2.0 * GAP).clamp(least, 120.0)
    };
    let needed: Vec<_> = columns.iter().map(needed).collect();
    let spare = ((room - needed.iter().sum::<f32>()) / columns.len() as f32).clamp(0.0, 48.0);
    needed.iter().map(|width| width + spare).collect()
}

impl Table {
    pub fn untick(&mut self) {
        self.ticked.clear();
    }

    pub fn renamed(&mut self, old: &Key, new: &Key) {
        if self.ticked.remove(old) {
            self.ticked.insert(new.clone());
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        if !self.cache.follow(ui, cx) {
            return;
        }
        let cache = std::mem::take(&mut self.cache);
        if cache.moves.is_empty() {
            empty_hint(ui, "Every ability will have a row here. Click + beside Abilities to make one.");
        } else {
            self.table(ui, cx, &cache.moves, &cache.columns);
        }
        self.cache = cache;
    }

    fn sorted<'a>(&self, moves: &'a BTreeMap<Key, Move>) -> Vec<&'a Move> {
        let filter = self.filter.trim().to_lowercase();
        let mut rows: Vec<_> = moves.values().filter(|row| row.key.id.to_lowercase().contains(&filter)).collect();
        let figure = |row: &Move| row.figure(self.order.as_ref()?).map(Figure::amount);
        rows.sort_by(|one, other| {
            let order = figure(one)
                .unwrap_or_default()
                .total_cmp(&figure(other).unwrap_or_default())
                .then(one.key.cmp(&other.key));
            // Those with no figure come last either way.
            figure(one).is_none().cmp(&figure(other).is_none()).then(if self.is_descending {
                order.reverse()
            } else {
                order
            })
        });
        rows
    }

    fn table(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, moves: &BTreeMap<Key, Move>, columns: &[Column]) {
        let rows = self.sorted(moves);
        let ticked: Vec<_> = rows.iter().copied().filter(|row| self.ticked.contains(&row.key)).collect();
        ui.horizontal(|ui| {
            ui.add(
                egui::TextEdit::singleline(&mut self.filter)
                    .hint_text(dim("Filter"))
                    .margin(vec2(GAP, 4.0))
                    .desired_width(200.0),
            )
            .named("Filter moves");
            self.punishes.choose_opponent(ui, cx);
            ui.label(dim(if ticked.len() > 1 {
                format!("What you type in a ticked row goes to all {}.", ticked.len())
            } else {
                String::new()
            }));
        });
        let room = ui.available_width() - PUNISHES * self.punishes.count() as f32;
        let widths = widths(ui, columns, room - 200.0, cx.timebase());
        let names = (room - 2.0 * ROW - widths.iter().sum::<f32>()).clamp(NARROWEST_NAMES, 260.0);
        ui.spacing_mut().item_spacing = vec2(0.0, 1.0);
        let grid = Grid { rows: &rows, columns };
        let entered = grid.take_keys(ui, cx);
        let left = ui.cursor().left();
        egui::ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            let headings = ui.horizontal(|ui| {
                let mut all = ticked.len() == rows.len();
                if ui.checkbox(&mut all, "").named("Tick every move").changed() {
                    self.ticked = rows.iter().filter(|_| all).map(|row| row.key.clone()).collect();
                }
                self.heading(ui, None, names);
                for (column, &width) in columns.iter().zip(&widths) {
                    self.heading(ui, Some(column), width);
                }
                self.punishes.headings(ui, PUNISHES);
            });
            keep_name_in_view(ui, headings.response.rect, left, "", theme::CANVAS);
            let mut area = egui::ScrollArea::vertical().auto_shrink(false);
            if let Some((Cell { row, .. }, view)) = entered.zip(self.view) {
                let top = row as f32 * (ROW + ui.spacing().item_spacing.y);
                area = area.vertical_scroll_offset(view.min.max(top + ROW - view.span()).min(top));
            }
            let body = area.show_rows(ui, ROW, rows.len(), |ui, shown| {
                for (index, row) in shown.clone().zip(&rows[shown.clone()]) {
                    let mut is_ticked = self.ticked.contains(&row.key);
                    let fill = if is_ticked {
                        theme::SELECTED
                    } else if index % 2 == 0 {
                        theme::PANEL
                    } else {
                        theme::CANVAS
                    };
                    let line = egui::Frame::none().fill(fill).rounding(theme::CORNER).show(ui, |ui| {
                        ui.horizontal(|ui| {
                            if ui.checkbox(&mut is_ticked, "").named(&format!("Tick {}", row.key.id)).changed()
                                && !self.ticked.remove(&row.key)
                            {
                                self.ticked.insert(row.key.clone());
                            }
                            if text_cell(ui, &row.key.id, theme::regular(BODY), TEXT, names)
                                .named(&format!("Open {}", row.key.id))
                                .clicked()
                            {
                                cx.send(Command::Open(Page::Asset(row.key.clone())));
                            }
                            for (column, &width) in columns.iter().zip(&widths) {
                                cell(ui, cx, row, if is_ticked { &ticked } else { &[] }, column, width, true);
                            }
                            self.punishes.cells(ui, cx, &row.key, PUNISHES);
                        })
                    });
                    keep_name_in_view(ui, line.response.rect, left, &row.key.id, fill);
                }
                grid.keep_keys(ui, shown);
            });
            self.view = Some(egui::Rangef::new(body.state.offset.y, body.state.offset.y + body.inner_rect.height()));
            if let Some(cell) = entered.and_then(|cell| ui.ctx().read_response(grid.id(cell))) {
                ui.scroll_to_rect(cell.rect.with_min_x(cell.rect.left() - NARROWEST_NAMES), None);
            }
        });
    }

    fn heading(&mut self, ui: &mut Ui, column: Option<&Column>, width: f32) {
        let title = column.map_or("Move".into(), Column::title);
        let is_chosen = self.order.as_ref() == column;
        let arrow = if !is_chosen {
            ""
        } else if self.is_descending {
            icon::ARROW_DOWN_S_LINE
        } else {
            icon::ARROW_UP_S_LINE
        };
        let heading = text_cell(
            ui,
            &format!("{title} {arrow}"),
            theme::strong(SMALL + 0.5),
            if is_chosen { TEXT } else { DIM },
            width,
        )
        .named(&format!("Sort by {title}"));
        if heading.on_hover_text(column.map_or("The ability.", Column::help)).clicked() {
            self.order = column.cloned();
            self.is_descending = is_chosen && !self.is_descending;
        }
    }
}
