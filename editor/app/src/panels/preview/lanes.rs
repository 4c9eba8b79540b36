//! The lanes that show what a replay did.

use std::collections::BTreeSet;

use combowright_project::analysis::preview::{AugmentStacks, HitTaken, Lanes, Replay, Span};
use combowright_project::editing::graph::TransitionKey;
use combowright_project::{AssetKind, Place};
use combowright_runtime::Time;
use egui::{Align2, Color32, Painter, Rangef, Rect, Sense, Ui, pos2, vec2};

use super::plots;
use super::time_view::TimeView;
use crate::state::{Command, Cx};
use crate::theme::{self, BODY, DIM, GAP, INK, PADDING, SMALL, TEXT};
use crate::widgets::{Named, paint_line};

/// The lanes, one below the other.
pub struct LaneStack<'a> {
    pub ui: &'a mut Ui,
    pub view: TimeView,
}

/// This is a labelled stretch of time on a lane.
pub struct Bar {
    start: Time,
    end: Time,
    text: String,
    /// What a double click goes to.
    place: Option<Place>,
}

pub fn bars<T>(spans: &[Span<T>], describe: impl Fn(&T) -> (String, Option<Place>)) -> Vec<Bar> {
    spans
        .iter()
        .map(|span| (span, describe(&span.what)))
        .map(|(span, (text, place))| Bar { start: span.start, end: span.end, text, place })
        .collect()
}

/// For things in order of their starts, the row of each such that none overlap, and how many rows that takes.
pub fn stack<T: PartialOrd + Copy>(extents: impl Iterator<Item = (T, T)>) -> (Vec<usize>, usize) {
    const MOST: usize = 6;
    let mut ends = Vec::new();
    let rows = extents.map(|(start, end)| {
        let row = ends.iter().position(|&taken| taken <= start).unwrap_or(ends.len().min(MOST - 1));
        ends.resize(ends.len().max(row + 1), end);
        ends[row] = end;
        row
    });
    (rows.collect(), ends.len())
}

/// The part of a name that best tells it from the others of its lane: "Slice" of "1H_Slice", but "1H" beside "2H_Slice".
fn telling_part<'a>(name: &'a str, others: &BTreeSet<&str>) -> &'a str {
    let is_shared = |part: &str| {
        let mut names = others.iter().map(|other| other.split(' ').next().unwrap_or(other));
        names.any(|other| other != name && other.split('_').any(|known| known == part))
    };
    let parts = || name.rsplit('_').filter(|part| !part.is_empty());
    let own = || parts().filter(|part| !is_shared(part));
    own().find(|part| part.len() > 2).or(own().next()).unwrap_or(name)
}

/// A narrow bar has room for one word: the first of "fury on slash", or a part of that. `others` are the lane's texts.
pub fn label(
    painter: &Painter,
    bar: Rect,
    text: &str,
    others: &BTreeSet<&str>,
    font: egui::FontId,
    (fill, ink): (Color32, Color32),
) {
    if bar.width() > 72.0 {
        paint_line(
            painter,
            bar.left_center() + vec2(6.0, 0.0),
            Align2::LEFT_CENTER,
            text,
            font,
            ink,
            bar.width() - 8.0,
        );
    } else if bar.width() > 14.0 {
        let first = text.split(' ').next().unwrap_or(text);
        let words = [text, first, telling_part(first, others)];
        let galleys = words.map(|word| painter.layout_no_wrap(word.into(), font.clone(), ink));
        let galley = galleys.iter().find(|galley| galley.size().x + 4.0 <= bar.width()).unwrap_or(&galleys[2]);
        let inset = ((bar.width() - galley.size().x) / 2.0).clamp(2.0, 6.0);
        let at = bar.left_center() + vec2(inset, -galley.size().y / 2.0);
        let inner = bar.shrink2(vec2(1.5, 1.0));
        painter.with_clip_rect(inner.with_min_y(bar.top()).with_max_y(bar.bottom())).galley(at, galley.clone(), ink);
        // A word that is cut fades out, as an ellipsis would take most of its room.
        if at.x + galley.size().x > inner.right() {
            let mut fade = egui::Mesh::default();
            let rect = inner.with_min_x(inner.right() - 10.0);
            fade.add_colored_rect(rect, fill);
            for vertex in fade.vertices.iter_mut().filter(|vertex| vertex.pos.x == rect.left()) {
                vertex.color = Color32::TRANSPARENT;
            }
            painter.add(fade);
        }
    }
}

impl LaneStack<'_> {
    /// Makes room for a lane, and names it.
    pub fn lane(&mut self, name: &str, height: f32) -> (Rect, Painter) {
        let (_, row) = self.ui.allocate_space(vec2(self.ui.available_width(), height));
        self.lane_in(name, row)
    }

    /// The same for a lane that stays in view, at the foot of the panel, when those above it leave it no room.
    fn anchored_lane(&mut self, name: &str, height: f32) -> Rect {
        let (_, row) = self.ui.allocate_space(vec2(self.ui.available_width(), height));
        let overhang = row.bottom() + self.ui.visuals().clip_rect_margin - self.ui.clip_rect().bottom();
        // In a panel with room for little else, it would hide the presses.
        if overhang <= 0.0 || self.ui.clip_rect().height() < 4.0 * height {
            return self.lane_in(name, row).0;
        }
        let row = row.translate(vec2(0.0, -overhang));
        self.ui.painter().rect_filled(row.with_max_y(self.ui.clip_rect().bottom()), 0.0, theme::PANEL);
        self.ui.painter().hline(row.x_range(), row.top(), (1.0, theme::LINE));
        self.lane_in(name, row).0
    }

    fn lane_in(&self, name: &str, row: Rect) -> (Rect, Painter) {
        let at = pos2(row.left() + PADDING + 2.0, row.top() + row.height().min(20.0) / 2.0);
        paint_line(
            self.ui.painter(),
            at,
            Align2::LEFT_CENTER,
            name,
            theme::regular(BODY - 0.5),
            DIM,
            self.view.x.min - at.x - GAP,
        );
        let rect = Rect::from_x_y_ranges(self.view.x, row.y_range());
        (rect, self.ui.painter_at(rect.expand2(vec2(GAP, 4.0))))
    }

    pub fn rect(&self, start: Time, end: Time, y: Rangef) -> Rect {
        let left = self.view.x_of(start);
        let end = end.min(self.view.horizon);
        Rect::from_x_y_ranges(left..=(self.view.x_of(end) - 1.0).max(left + 1.5), y)
    }

    pub fn bars(&mut self, cx: &mut Cx<'_>, name: &str, bars: &[Bar], height: f32, (fill, ink): (Color32, Color32)) {
        let (rows, count) = stack(bars.iter().map(|bar| (bar.start, bar.end)));
        if count == 0 {
            return;
        }
        let (lane, painter) = self.lane(name, (height + 2.0) * count as f32 - 2.0);
        let texts = bars.iter().map(|bar| bar.text.as_str()).collect();
        for (index, (bar, row)) in
            bars.iter().zip(rows).enumerate().filter(|(_, (bar, _))| self.view.shows(bar.start, bar.end))
        {
            let top = lane.top() + (height + 2.0) * row as f32;
            let rect =
                self.rect(bar.start, bar.end, Rangef::new(top, top + height)).intersect(lane.expand2(vec2(GAP, 0.0)));
            painter.rect_filled(rect, 3.0, fill);
            label(&painter, rect, &bar.text, &texts, theme::regular(SMALL.min(height - 2.5)), (fill, ink));
            let response = self.ui.interact(rect, self.ui.id().with((name, index)), Sense::hover());
            if response.hovered()
                && self.ui.input(|input| input.pointer.button_double_clicked(egui::PointerButton::Primary))
            {
                cx.commands.extend(bar.place.clone().map(Command::Reveal));
            }
            response.on_hover_ui(|ui| {
                _ = ui.label(format!(
                    "{}\n{} to {}: {}",
                    bar.text,
                    cx.timebase().words(bar.start),
                    cx.timebase().words(bar.end),
                    cx.timebase().words(bar.end - bar.start)
                ))
            });
        }
    }

    /// A cell for each frame, in its phase's colour.
    pub fn meter(&mut self, cx: &Cx<'_>, name: &str, lanes: &Lanes, height: f32, opacity: f32) -> (Rect, Painter) {
        let (lane, painter) = self.lane(name, height);
        let timebase = cx.timebase();
        let view = self.view;
        let pointer = self.ui.ctx().pointer_hover_pos();
        for span in lanes.phases.iter().filter(|span| view.shows(span.start, span.end)) {
            let rect = self.rect(span.start, span.end, lane.y_range());
            let (color, word) = theme::phase(span.what);
            painter.rect_filled(rect, 1.0, color.gamma_multiply(opacity));
            if timebase.frame().seconds() / view.seconds_per_point() >= 3.5 {
                let frames = timebase.frames(span.start.max(view.start)).floor() as i64 + 1
                    ..timebase.frames(span.end.min(view.end()).min(view.horizon)).ceil() as i64;
                for frame in frames {
                    painter.vline(
                        painter.round_to_pixel_center(view.x_of(timebase.time(frame as f64)) - 1.0),
                        lane.y_range(),
                        (1.0, theme::PANEL),
                    );
                }
            }
            // A long recording has hundreds of these.
            if pointer.is_some_and(|pointer| rect.contains(pointer)) {
                self.ui
                    .interact(rect, self.ui.id().with((name, span.start, word)), Sense::hover())
                    .on_hover_text(format!("{word}: {}", timebase.words(span.end - span.start)));
            }
        }
        (lane, painter)
    }

    pub fn show_replay(&mut self, cx: &mut Cx<'_>, replay: &Replay) {
        let lanes = &replay.lanes;
        let library = &replay.library;
        let pinned = cx.preview.pinned.as_deref();
        let asset = |kind: AssetKind, name: &str| (name.to_owned(), Some(kind.key(name).root()));
        let abilities = |replay: &Replay| {
            bars(&replay.lanes.abilities, |&ability| asset(AssetKind::Ability, replay.library.name(ability)))
        };
        // In a fight the player's own lane has both, unless they are to be compared with a pinned run.
        let has_moves = replay.fight.is_none() || pinned.is_some();
        if has_moves {
            self.bars(cx, "Abilities", &abilities(replay), 20.0, (theme::HOVER, TEXT));
        }
        if let Some(pinned) = pinned {
            self.bars(cx, "  pinned", &abilities(pinned), 13.0, (theme::RAISED, DIM));
        }
        self.augment_lane(cx);
        self.bars(cx, "Hitstop", &bars(&lanes.hitstops, |()| ("frozen".into(), None)), 13.0, (DIM, INK));
        if has_moves && !lanes.phases.is_empty() {
            self.meter(cx, "Phases", lanes, 16.0, 1.0);
        }
        if let Some(pinned) = pinned
            && !pinned.lanes.phases.is_empty()
        {
            self.meter(cx, "  pinned", &pinned.lanes, 10.0, 0.35);
        }
        self.bars(cx, "Windows", &windows(cx, replay), 13.0, (theme::WINDOW, INK));
        self.bars(
            cx,
            "Charge",
            &bars(&lanes.charge, |&level| (if level == 0 { "held".into() } else { format!("L{level}") }, None)),
            14.0,
            (theme::CHARGE, INK),
        );
        self.bars(cx, "Augments", &augments(replay), 14.0, (theme::AUGMENT, TEXT));
        let room = self.ui.clip_rect().height() - self.ui.min_rect().height() - 2.0 * GAP;
        let height = room.clamp(30.0, 64.0);
        let lane =
            if replay.fight.is_some() { self.lane("Damage", height).0 } else { self.anchored_lane("Damage", height) };
        self.ui.interact(lane, self.ui.id().with("damage"), Sense::hover()).named("Damage lane");
        plots::damage(self.ui, lane, self.view, replay, pinned);
        let taken = lanes.hits_taken.iter().map(|&HitTaken { t, damage, defence }| {
            let defence = defence.map(|tag| format!(", with {}", library.name(tag))).unwrap_or_default();
            Bar {
                start: t,
                end: t + Time::from_millis(250),
                text: format!("{} damage{defence}", combowright_project::wording::number(damage)),
                place: None,
            }
        });
        self.bars(cx, "Hits taken", &taken.collect::<Vec<_>>(), 14.0, (theme::ACTIVE, INK));
        self.bars(
            cx,
            "Montage",
            &bars(&lanes.montage_windows, |&tag| (library.name(tag).into(), None)),
            14.0,
            (theme::MONTAGE_WINDOW, TEXT),
        );
        self.bars(cx, "Tags", &bars(&lanes.tags, |tag| (tag.clone(), None)), 14.0, (theme::CONTROL, TEXT));
        self.bars(
            cx,
            "Target's tags",
            &bars(&lanes.target_tags, |tag| (tag.clone(), None)),
            14.0,
            (theme::CONTROL, TEXT),
        );
    }
}

/// An augment that is on several abilities through the same time has one bar.
fn augments(replay: &Replay) -> Vec<Bar> {
    let library = &replay.library;
    let mut merged = std::collections::BTreeMap::<_, Vec<&str>>::new();
    for &Span { start, end, what: AugmentStacks { ability, augment, stacks } } in &replay.lanes.augments {
        merged.entry((start, end, library.name(augment), stacks)).or_default().push(library.name(ability));
    }
    let bar = |((start, end, augment, stacks), abilities): ((_, _, &str, u32), Vec<_>)| {
        let stacks = if stacks > 1 { format!(" ×{stacks}") } else { String::new() };
        let text = format!("{augment}{stacks} on {}", crate::wording::listed(abilities));
        Bar { start, end, text, place: Some(AssetKind::Augment.key(augment).root()) }
    };
    merged.into_iter().map(bar).collect()
}

/// Transitions that are open through the same time share a bar, which lists their inputs.
fn windows(cx: &Cx<'_>, replay: &Replay) -> Vec<Bar> {
    let mut merged = std::collections::BTreeMap::<_, (Vec<String>, Place)>::new();
    for span in &replay.lanes.windows {
        let (combo, transition_key) = TransitionKey::of_event(span.what, &replay.library);
        let Some(transition) = cx.project.combo(&combo.id).and_then(|combo| transition_key.transition(combo)) else {
            continue;
        };
        let (inputs, _) =
            merged.entry((span.start, span.end)).or_insert_with(|| (Vec::new(), transition_key.place(&combo)));
        let input = combowright_project::editing::graph::Label::of(transition, cx.timebase()).input();
        if !inputs.contains(&input) {
            inputs.push(input);
        }
    }
    merged
        .into_iter()
        .map(|((start, end), (inputs, place))| Bar { start, end, text: inputs.join(", "), place: Some(place) })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_narrow_label_tells_a_move_from_the_others_of_its_lane() {
        let lane = BTreeSet::from(["1H_Slice", "2H_Slice", "1H_Stab", "Air_Chop", "Low_Chop"]);
        let parts = ["2H_Slice", "1H_Stab", "Air_Chop", "1H_Slice"].map(|name| telling_part(name, &lane));
        assert_eq!(parts, ["2H", "Stab", "Air", "1H_Slice"]);
    }
}
