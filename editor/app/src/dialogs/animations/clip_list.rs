//! The clips that were found, each with its sections and notifies on a timeline.

use std::collections::BTreeMap;

use combowright_project::engines::{Animation, Notify, Scan};
use combowright_project::import::animations::{AnimationImport, Mapping, NotifyKind};
use combowright_project::in_units;
use combowright_project::wording::number;
use combowright_runtime::Time;
use egui::{Align, Align2, Checkbox, Layout, Rect, Sense, TextEdit, Ui, pos2, vec2};

use super::super::parts::list_box;
use super::notify_list::{color, role_title};
use crate::theme::{self, BODY, DIM, GAP, SMALL, TEXT, TINY};
use crate::widgets::{Entry, Named, caption, dim, flat_button, paint_diamond, paint_line};

const CLIP_ROW: f32 = 52.0;
const NAME_WIDTH: f32 = 170.0;
/// The height of the strip of section names, and of each lane of notifies below it.
const STRIP: f32 = 14.0;
const LANE: f32 = 10.0;
const LANES: usize = 3;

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
        height: f32,
        scan: &Scan,
        import: &AnimationImport,
        pointed_at: Option<&NotifyKind>,
        ticked: &mut BTreeMap<usize, bool>,
    ) {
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
            name(ui, animation, left_out);
            if left_out.is_some() {
                ui.multiply_opacity(0.45);
            }
            timeline(ui, animation, &import.mapping, pointed_at);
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

fn name(ui: &mut Ui, animation: &Animation, left_out: Option<&str>) {
    let (rect, response) = ui.allocate_exact_size(vec2(NAME_WIDTH, CLIP_ROW), Sense::hover());
    let rate =
        if animation.rate_scale == 1.0 { String::new() } else { format!(" at {}x", number(animation.rate_scale)) };
    let length = format!("{}{rate}", in_units(animation.length));
    let at = rect.left_center();
    let name_color = if left_out.is_some() { DIM } else { TEXT };
    paint_line(ui.painter(), at, Align2::LEFT_BOTTOM, &animation.name, theme::regular(BODY), name_color, NAME_WIDTH);
    paint_line(ui.painter(), at, Align2::LEFT_TOP, &length, theme::regular(SMALL), DIM, NAME_WIDTH);
    let reason = left_out.map(|reason| format!("\nLeft out: {reason}.")).unwrap_or_default();
    response.on_hover_text(format!("{}{reason}", animation.file.display()));
}

fn in_words(notify: &Notify, mapping: &Mapping) -> String {
    let until = if notify.is_state() { format!(" to {}", in_units(notify.end())) } else { String::new() };
    let origin = if notify.is_inherited { ", from its sequence" } else { "" };
    let role = mapping.role_of(notify).map_or("No role", role_title);
    format!("{}: {}{until}{origin}. {role}", notify.label(), in_units(notify.time))
}

fn timeline(ui: &mut Ui, animation: &Animation, mapping: &Mapping, pointed_at: Option<&NotifyKind>) {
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
    let mut lane_ends = [f32::MIN; LANES];
    let mut hovered = Vec::new();
    for notify in &animation.notifies {
        let (left, right) = (x_of(notify.time), x_of(notify.end()));
        let lane = lane_ends.iter().position(|&end| end < left - LANE / 2.0).unwrap_or(LANES - 1);
        lane_ends[lane] = lane_ends[lane].max(right + if notify.is_state() { -LANE / 2.0 } else { LANE / 2.0 });
        let y = track.top() + STRIP + LANE * (lane as f32 + 0.5);
        let bar = Rect::from_x_y_ranges(left..=right.max(left + 2.0), y - 3.5..=y + 3.5);
        let fill = color(mapping.role_of(notify));
        let is_pointed_at =
            pointed_at.is_some_and(|kind| kind.example.name == notify.name && kind.example.detail == notify.detail);
        let outline = if is_pointed_at { TEXT } else { fill };
        if notify.is_state() {
            painter.rect(bar, 2.0, fill, (1.0, outline));
        } else {
            paint_diamond(&painter, pos2(left, y), 4.5, fill, outline);
        }
        if response.hover_pos().is_some_and(|pointer| bar.expand2(vec2(5.0, 2.0)).contains(pointer)) {
            hovered.push(in_words(notify, mapping));
        }
    }
    let response = response.named(&format!("Timeline of {}", animation.name));
    if !hovered.is_empty() {
        response.on_hover_text_at_pointer(hovered.join("\n"));
    }
}
