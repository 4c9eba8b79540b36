//! The lanes of a fight: what each character did and suffered, its poise, and its distance from the player.

use combowright_project::AssetKind;
use combowright_project::analysis::preview::{FighterLanes, Replay, Stun};
use combowright_project::wording::{counted, metres, number};
use combowright_runtime::{Cast, Time, builtin};
use egui::{Align2, Color32, Painter, Rect, Sense, Shape, Stroke, Vec2, pos2, vec2};

use super::hits;
use super::lanes::{LaneStack, label};
use crate::state::{Command, Cx};
use crate::theme::{self, DIM, GAP, INK, SMALL, TEXT, TINY};
use crate::widgets::{Named, paint_diamond};

/// The others beyond this many have no lanes, unless the inspector shows them.
const MOST_FIGHTERS: usize = 12;

/// A number against time.
struct Curve<'a> {
    points: &'a [(Time, f64)],
    /// Whether it keeps each value until the next, and does not slope towards it.
    is_stepped: bool,
    color: Color32,
    in_words: fn(f64) -> String,
}

impl Curve<'_> {
    fn at(&self, time: Time) -> f64 {
        let passed = self.points.partition_point(|&(t, _)| t <= time).max(1);
        let (from_time, from) = self.points[passed - 1];
        match self.points.get(passed).filter(|&&(to_time, _)| !self.is_stepped && to_time > from_time) {
            Some(&(to_time, to)) => from + (to - from) * (time - from_time).seconds() / (to_time - from_time).seconds(),
            None => from,
        }
    }
}

impl LaneStack<'_> {
    pub fn show_fight(&mut self, cx: &mut Cx<'_>, replay: &Replay) {
        let Some(fight) = &replay.fight else { return };
        let selection = cx.selection;
        let recording = cx.preview.key();
        let is_inspected = |fighter: &FighterLanes| {
            let place = recording.zip(fighter.other).map(|(key, other)| key.at("others").at(other));
            place.zip(selection.field.as_ref()).is_some_and(|(place, field)| field.is_within(&place))
        };
        let mut left_out = 0;
        for (index, fighter) in fight.fighters.iter().enumerate() {
            if index >= MOST_FIGHTERS && !is_inspected(fighter) {
                left_out += 1;
                continue;
            }
            self.fighter(cx, replay, fighter);
            let is_player = fighter.actor == Cast::PLAYER;
            let poise = replay.lanes_of(fighter).attributes.get(builtin::POISE);
            if let Some(points) = poise.filter(|points| !is_player || points.len() > 1) {
                let in_words = |poise: f64| number((poise * 10.0).round() / 10.0);
                self.curve(cx, "  poise", Curve { points, is_stepped: true, color: theme::POISE, in_words });
            }
            if !is_player {
                let points = &fighter.distance;
                self.curve(cx, "  distance", Curve { points, is_stepped: false, color: TEXT, in_words: metres });
            }
        }
        if left_out > 0 {
            let (lane, painter) = self.lane("", 16.0);
            let words = format!("{} more. Click one in the arena for its lanes.", counted(left_out, "character"));
            painter.text(lane.left_center(), Align2::LEFT_CENTER, words, theme::regular(SMALL), DIM);
        }
    }

    /// Its moves in the colours of their phases, the times in which it cannot act, and a mark for each of its hits.
    fn fighter(&mut self, cx: &mut Cx<'_>, replay: &Replay, fighter: &FighterLanes) {
        let (lane, painter) = self.lane(replay.hits.name(fighter.actor), 22.0);
        let (view, lanes) = (self.view, replay.lanes_of(fighter));
        let y = lane.y_range();
        painter.rect_filled(lane, 3.0, theme::CANVAS);
        let abilities = || lanes.abilities.iter().filter(|span| view.shows(span.start, span.end));
        for span in abilities() {
            painter.rect_filled(self.rect(span.start, span.end, y), 3.0, theme::UNPHASED);
        }
        for span in lanes.phases.iter().filter(|span| view.shows(span.start, span.end)) {
            painter.rect_filled(self.rect(span.start, span.end, y), 1.0, theme::phase(span.what).0);
        }
        let names = abilities().map(|span| replay.library.name(span.what)).collect();
        for span in abilities() {
            let name = replay.library.name(span.what);
            let rect = self.rect(span.start, span.end, y).intersect(lane);
            label(&painter, rect, name, &names, theme::strong(SMALL), (Color32::TRANSPARENT, INK));
            if self.describe(cx, fighter, rect, name, span.start..span.end) {
                cx.send(Command::Reveal(AssetKind::Ability.key(name).root()));
            }
        }
        // A stagger lies over the hitstun of the same blow.
        let mut stuns: Vec<_> = fighter.stuns.iter().filter(|span| view.shows(span.start, span.end)).collect();
        stuns.sort_by_key(|span| span.what);
        for span in stuns {
            let fill = if span.what == Stun::Staggered { theme::POISE } else { theme::STUN };
            let rect = self.rect(span.start, span.end, y).intersect(lane);
            painter.rect_filled(rect, 3.0, fill);
            label(&painter, rect, span.what.title(), &Default::default(), theme::strong(SMALL), (fill, INK));
            self.describe(cx, fighter, rect, span.what.title(), span.start..span.end);
        }
        self.hit_marks(cx, &painter, lane, replay, fighter);
    }

    /// Gives a bar its tooltip, and says whether it was double-clicked.
    fn describe(
        &self,
        cx: &Cx<'_>,
        fighter: &FighterLanes,
        rect: Rect,
        name: &str,
        times: std::ops::Range<Time>,
    ) -> bool {
        let id = self.ui.id().with((fighter.actor.0, name, times.start));
        let response = self.ui.interact(rect, id, Sense::hover()).on_hover_ui(|ui| {
            let length = cx.timebase().words(times.end - times.start);
            ui.label(format!(
                "{name}\n{} to {}: {length}",
                cx.timebase().words(times.start),
                cx.timebase().words(times.end)
            ));
        });
        response.hovered() && self.ui.input(|input| input.pointer.button_double_clicked(egui::PointerButton::Primary))
    }

    /// A diamond is filled if its hit landed.
    fn hit_marks(&self, cx: &mut Cx<'_>, painter: &Painter, lane: Rect, replay: &Replay, fighter: &FighterLanes) {
        let own = replay.hits.reports.iter().enumerate().filter(|(_, report)| report.attacker == fighter.actor);
        for (place, report) in own.filter(|(_, report)| self.view.shows(report.t, report.t)) {
            let at = pos2(self.view.x_of(report.t), lane.bottom() - 1.0);
            let (fill, outline) = if report.outcome.has_landed() { (TEXT, INK) } else { (INK, TEXT) };
            paint_diamond(painter, at, 5.0, fill, outline);
            let sense = Sense { click: true, drag: false, focusable: false };
            let mark = self.ui.interact(
                Rect::from_center_size(at, Vec2::splat(12.0)),
                self.ui.id().with(("hit", place)),
                sense,
            );
            let mark = mark.named(&format!("Hit {} on the lanes", place + 1)).on_hover_ui(|ui| {
                let verdict = replay.hits.verdict(place, cx.timebase());
                ui.label(format!("{}. {}", verdict.headline, verdict.detail));
            });
            if mark.clicked() {
                hits::select(cx, replay, place);
            }
        }
    }

    /// A line, with its value beside the playhead.
    fn curve(&mut self, cx: &Cx<'_>, name: &str, curve: Curve<'_>) {
        if curve.points.is_empty() {
            return;
        }
        let (lane, painter) = self.lane(name, 20.0);
        let view = self.view;
        let values = || curve.points.iter().map(|&(_, value)| value);
        let least = if curve.is_stepped { 0.0 } else { values().fold(f64::INFINITY, f64::min) };
        let span = (values().fold(least, f64::max) - least).max(1e-3);
        let y = |value: f64| lane.bottom() - 2.0 - (lane.height() - 4.0) * ((value - least) / span) as f32;
        let end = view.end().min(cx.preview.end());
        let inside = curve.points.iter().copied().filter(|&(time, _)| view.start < time && time < end);
        let mut line = vec![pos2(view.x_of(view.start), y(curve.at(view.start)))];
        for (time, value) in inside.chain([(end, curve.at(end))]) {
            let (last, next) = (line[line.len() - 1], pos2(view.x_of(time), y(value)));
            if curve.is_stepped && next.y != last.y && next.x != last.x {
                line.push(pos2(next.x, last.y));
            }
            if next.distance(last) >= 1.0 {
                line.push(next);
            }
        }
        painter.rect_filled(lane, 3.0, theme::CANVAS);
        painter.add(Shape::line(line, Stroke::new(1.5, curve.color)));
        let playhead = cx.preview.playhead();
        let figure =
            painter.layout_no_wrap((curve.in_words)(curve.at(playhead)), theme::regular(TINY + 1.0), curve.color);
        let left = (view.x_of(playhead) + GAP).min(lane.right() - figure.size().x);
        let rect = Align2::LEFT_CENTER.anchor_size(pos2(left, lane.center().y), figure.size());
        painter.rect_filled(rect.expand2(vec2(3.0, 0.0)), 2.0, theme::CANVAS.gamma_multiply(0.85));
        painter.galley(rect.min, figure, curve.color);
    }
}
