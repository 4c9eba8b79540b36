//! The clips that were found, each with its sections and notifies on a timeline.

use std::collections::BTreeMap;

use combowright_project::Timebase;
use combowright_project::engines::{Animation, Notify, Scan};
use combowright_project::import::animations::{AnimationImport, Mapping, NotifyKind, Role};
use combowright_project::wording::number;
use combowright_runtime::Time;
use egui::{Align, Align2, Checkbox, Layout, Painter, Rect, Sense, TextEdit, Ui, pos2, vec2};

use super::super::parts::list_box;
use super::notify_list::{color, role_title};
use crate::theme::{self, BODY, DIM, GAP, SMALL, TEXT, TINY};
use crate::widgets::{Entry, Named, caption, dim, flat_button, paint_diamond, paint_line};

const CLIP_ROW: f32 = 60.0;
const NAME_WIDTH: f32 = 170.0;
/// The height of the strip of section names, and of each lane of notifies below it.
const STRIP: f32 = 14.0;
const LANE: f32 = 13.0;
const LANES: usize = 3;
/// A notify with less room than this has its name only in its tooltip.
const NARROWEST_LABEL: f32 = 36.0;

/// The list's search, and its order.
#[derive(Default)]
pub(super) struct ClipList {
    search: String,
    /// Indices into the scan, with the clips that were ticked at first at the top. Ticking moves no row.
    order: Vec<usize>,
}

impl ClipList {
    /// Ticking a clip puts it into `ticked`.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        scan: &Scan,
        import: &AnimationImport,
        timebase: Timebase,
        pointed_at: &[NotifyKind],
        ticked: &mut BTreeMap<usize, bool>,
    ) {
        let height = ui.available_height();
        if self.order.is_empty() {
            self.order = (0..scan.animations.len()).collect();
            self.order.sort_by_key(|&index| import.left_out[index].is_some());
        }
        let fits = |animation: &Animation| {
            let file = scan.roots.iter().find_map(|root| animation.file.strip_prefix(root).ok());
            Entry::new(format!("{} {}", animation.name, file.unwrap_or(&animation.file).display()), ())
                .matches(&self.search)
        };
        let shown: Vec<_> = self
            .order
            .iter()
            .copied()
            .filter(|&index| self.search.is_empty() || fits(&scan.animations[index]))
            .collect();
        self.heading(ui, import, &shown, ticked);
        list_box(ui, "clips", height, CLIP_ROW, shown.len(), |ui, row| {
            let index = shown[row];
            let animation = &scan.animations[index];
            let left_out = import.left_out[index];
            let mut is_ticked = left_out.is_none();
            if ui.add(Checkbox::without_text(&mut is_ticked)).named(&format!("Import {}", animation.name)).changed() {
                ticked.insert(index, is_ticked);
            }
            name(ui, animation, left_out, timebase);
            if left_out.is_some() {
                ui.multiply_opacity(0.45);
            }
            timeline(ui, animation, &import.mapping, pointed_at, timebase);
        });
    }

    fn heading(&mut self, ui: &mut Ui, import: &AnimationImport, shown: &[usize], ticked: &mut BTreeMap<usize, bool>) {
        ui.horizontal(|ui| {
            let taken = import.left_out.iter().filter(|reason| reason.is_none()).count();
            ui.label(caption(format!("Clips: {taken} of {}", self.order.len())));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let which = if shown.len() < self.order.len() { "these" } else { "all" };
                for (verb, is_ticked) in [("Untick", false), ("Tick", true)] {
                    if flat_button(ui, &format!("{verb} {which}"), theme::regular(SMALL), DIM).clicked() {
                        ticked.extend(shown.iter().map(|&index| (index, is_ticked)));
                    }
                }
                let field =
                    TextEdit::singleline(&mut self.search).hint_text(dim("Search the clips")).margin(vec2(GAP, 4.0));
                // Enter ends the search, and must not also import.
                if ui.add(field.desired_width(150.0)).named("Search the clips").lost_focus() {
                    ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter));
                }
            });
        });
    }
}

fn name(ui: &mut Ui, animation: &Animation, left_out: Option<&str>, timebase: Timebase) {
    let (rect, response) = ui.allocate_exact_size(vec2(NAME_WIDTH, CLIP_ROW), Sense::hover());
    let rate =
        if animation.rate_scale == 1.0 { String::new() } else { format!(" at {}x", number(animation.rate_scale)) };
    let length = format!("{}{rate}", timebase.words(animation.length));
    let at = rect.left_center();
    let name_color = if left_out.is_some() { DIM } else { TEXT };
    paint_line(ui.painter(), at, Align2::LEFT_BOTTOM, &animation.name, theme::regular(BODY), name_color, NAME_WIDTH);
    paint_line(ui.painter(), at, Align2::LEFT_TOP, &length, theme::regular(SMALL), DIM, NAME_WIDTH);
    let reason = left_out.map(|reason| format!("\nLeft out: {reason}.")).unwrap_or_default();
    response.on_hover_text(format!("{}{reason}", animation.file.display()));
}

fn in_words(notify: &Notify, mapping: &Mapping, timebase: Timebase) -> String {
    let until = if notify.is_state() { format!(" to {}", timebase.words(notify.end())) } else { String::new() };
    let origin = if notify.is_inherited { ", from its sequence" } else { "" };
    let role = mapping.role_of(notify).map_or("No role", role_title);
    format!("{}: {}{until}{origin}. {role}", notify.label(), timebase.words(notify.time))
}

/// A notify's place on a timeline.
struct Mark<'a> {
    notify: &'a Notify,
    /// A state's bar, or the square round an instant's diamond.
    rect: Rect,
    /// How far to the right its lane is free.
    free_until: f32,
}

/// Puts each notify in the first lane that is free, or else in the last.
fn marks(notifies: &[Notify], track: Rect, x_of: impl Fn(Time) -> f32) -> Vec<Mark<'_>> {
    const HALF: f32 = (LANE - 2.0) / 2.0;
    let mut marks: Vec<Mark<'_>> = Vec::new();
    let mut last_of_lanes: [Option<usize>; LANES] = [None; LANES];
    for notify in notifies {
        let start = x_of(notify.time);
        let across =
            if notify.is_state() { start..=x_of(notify.end()).max(start + 2.0) } else { start - HALF..=start + HALF };
        let is_free = |last: &Option<usize>| last.is_none_or(|last| marks[last].rect.right() <= *across.start());
        let lane = last_of_lanes.iter().position(is_free).unwrap_or(LANES - 1);
        if let Some(last) = last_of_lanes[lane].replace(marks.len()) {
            marks[last].free_until = *across.start();
        }
        let y = track.top() + STRIP + LANE * (lane as f32 + 0.5);
        marks.push(Mark {
            notify,
            rect: Rect::from_x_y_ranges(across, y - HALF..=y + HALF),
            free_until: track.right(),
        });
    }
    marks
}

impl Mark<'_> {
    /// Its name is inside a bar, or after a diamond.
    fn paint(&self, painter: &Painter, role: Option<&Role>, is_pointed_at: bool) {
        const MARGIN: f32 = 3.0;
        let fill = color(role);
        let outline = if is_pointed_at { TEXT } else { fill };
        let (start, end, ink) = if self.notify.is_state() {
            painter.rect(self.rect, 2.0, fill, (1.0, outline));
            let is_dark = matches!(role, None | Some(Role::Ignore | Role::Tag(_)));
            (self.rect.left_center(), self.rect.right(), if is_dark { TEXT } else { theme::INK })
        } else {
            paint_diamond(painter, self.rect.center(), self.rect.height() / 2.0, fill, outline);
            (self.rect.right_center(), self.free_until, DIM)
        };
        let room = end - start.x - 2.0 * MARGIN;
        if room >= NARROWEST_LABEL {
            let at = start + vec2(MARGIN, 0.0);
            paint_line(painter, at, Align2::LEFT_CENTER, &self.notify.name, theme::regular(TINY), ink, room);
        }
    }
}

fn timeline(ui: &mut Ui, animation: &Animation, mapping: &Mapping, pointed_at: &[NotifyKind], timebase: Timebase) {
    let (row, response) = ui.allocate_exact_size(vec2(ui.available_width() - GAP, CLIP_ROW), Sense::hover());
    let track = row.shrink2(vec2(0.0, 3.0));
    let painter = ui.painter_at(row);
    painter.rect_filled(track, theme::CORNER, theme::PANEL);
    let x_of = |time: Time| {
        let share = time.seconds() / animation.length.max(Time::FLICK).seconds();
        egui::lerp(track.x_range().shrink(5.0), share.clamp(0.0, 1.0) as f32)
    };
    let ends = animation.sections.iter().skip(1).map(|next| next.time).chain([animation.length]);
    for (section, end) in animation.sections.iter().zip(ends) {
        let x = x_of(section.time);
        painter.vline(x, track.y_range(), (1.0, theme::HOVER));
        let corner = pos2(x + 3.0, track.top() + 1.0);
        paint_line(&painter, corner, Align2::LEFT_TOP, &section.name, theme::regular(TINY), DIM, x_of(end) - x - 4.0);
    }
    let mut hovered = Vec::new();
    for mark in marks(&animation.notifies, track, x_of) {
        let notify = mark.notify;
        let is_pointed_at =
            pointed_at.iter().any(|kind| kind.example.name == notify.name && kind.example.detail == notify.detail);
        mark.paint(&painter, mapping.role_of(notify), is_pointed_at);
        if response.hover_pos().is_some_and(|pointer| mark.rect.expand(1.0).contains(pointer)) {
            hovered.push(in_words(notify, mapping, timebase));
        }
    }
    let response = response.named(&format!("Timeline of {}", animation.name));
    if !hovered.is_empty() {
        response.on_hover_text_at_pointer(hovered.join("\n"));
    }
}
