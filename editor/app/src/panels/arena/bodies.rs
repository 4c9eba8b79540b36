//! Painting the characters of a fight: their bodies, their bars, and what has just struck them.

use std::f32::consts::PI;

use combowright_project::analysis::preview::Stun;
use combowright_project::analysis::preview::hits::HitOutcome;
use combowright_project::wording::number;
use combowright_runtime::{Time, builtin};
use egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use super::ground::{Footing, Ground, point};
use super::moment::{FLASH, Fighter, Moment};
use super::swings::radians;
use crate::theme::{self, BODY, DIM, INK, SMALL, TEXT};
use crate::widgets::paint_line;

/// In 3D, the heights in metres of a character's bars and of a blow.
const HEAD: f32 = 1.95;
const CHEST: f32 = 1.2;
/// How long the damage of a blow stays in view.
const FIGURE_LASTS: Time = Time::from_millis(600);
/// In a crowd, an opponent that is narrower than this on the screen has no words, and only the bars that are not full.
const LEAST_DETAILED: f32 = 48.0;

/// A dashed ring at a starting place.
pub fn starting_place(painter: &Painter, ground: Ground, centre: Vec2, radius: f32) {
    let ring = ground.arc(Footing { centre, facing: Vec2::X }, radius, 2.0 * PI);
    Ground::dashes(painter, &ring, (1.0, theme::FAINT));
}

/// A disc, with a line for its facing. Under a model it is fainter.
pub fn body(painter: &Painter, mut ground: Ground, moment: &Moment<'_>, fighter: &Fighter<'_>) {
    ground.origin += shake(moment, fighter);
    let Fighter { footing, radius, .. } = *fighter;
    let color = fighter.color();
    let fill = if ground.is_flat() { color } else { color.gamma_multiply(0.3) };
    painter.add(Shape::convex_polygon(ground.circle(footing.centre, radius), fill, (1.5, color)));
    let facing = [0.35 * radius, radius].map(|forward| ground.at(footing.ahead(forward, 0.0)));
    painter.line_segment(facing, (3.0, if ground.is_flat() { INK } else { color }));
    let defences = &moment.replay.library.bundle().settings.defences;
    if let Some(defence) = fighter.actor.defence_against(0.0).and_then(|place| defences.get(place)) {
        let guard = ground.arc(footing, radius + 0.08, radians(defence.arc));
        painter.add(Shape::line(guard, Stroke::new(3.0, TEXT)));
    }
}

/// One who is frozen by a blow trembles.
fn shake(moment: &Moment<'_>, fighter: &Fighter<'_>) -> Vec2 {
    let lanes = moment.replay.lanes_of(fighter.lanes);
    let hitstop = lanes.hitstops.iter().rfind(|span| span.start <= moment.now).filter(|span| moment.now < span.end);
    let taken = hitstop.filter(|span| lanes.hits_taken.iter().rev().any(|hit| hit.t == span.start));
    taken.map_or(Vec2::ZERO, |span| vec2(3.0 * ((moment.now - span.start).seconds() as f32 * 130.0).sin(), 0.0))
}

/// The part of the screen that a body takes.
pub fn extent(ground: Ground, centre: Vec2, radius: f32) -> Rect {
    Rect::from_points(&ground.circle(centre, radius))
}

/// The top of a body on the screen.
fn top(ground: Ground, fighter: &Fighter<'_>) -> Pos2 {
    let disc = extent(ground, fighter.footing.centre, fighter.radius);
    disc.center_top().min(disc.center() + ground.up * HEAD)
}

fn is_plain(moment: &Moment<'_>, fighter: &Fighter<'_>, disc: Rect) -> bool {
    moment.is_crowd() && fighter.lanes.other.is_some() && disc.width() < LEAST_DETAILED
}

/// Its health and its poise, above it.
pub fn bars(painter: &Painter, ground: Ground, moment: &Moment<'_>, fighter: &Fighter<'_>) {
    let disc = extent(ground, fighter.footing.centre, fighter.radius);
    let mut at = top(ground, fighter) - vec2(0.0, 10.0);
    let starting = &moment.replay.lanes_of(fighter.lanes).attributes;
    for (attribute, color) in [(builtin::POISE, theme::POISE), (builtin::HEALTH, theme::HEALTH)] {
        let Some(value) = fighter.actor.attribute(attribute) else { continue };
        let first = starting.get(attribute).and_then(|values| values.first()).map(|&(_, value)| value);
        let full = fighter.actor.attribute(&format!("Max{attribute}")).or(first).unwrap_or(value).max(value);
        let bar = Rect::from_center_size(at, vec2((0.85 * disc.width()).clamp(20.0, 84.0), 5.0));
        let share = if full > 0.0 { (value / full).clamp(0.0, 1.0) as f32 } else { 0.0 };
        if share == 1.0 && is_plain(moment, fighter, disc) {
            continue;
        }
        painter.rect_filled(bar, 2.0, theme::HOVER);
        painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * share), 2.0, color);
        at.y -= 8.0;
    }
}

/// Its name and what it is doing, below it.
pub fn label(painter: &Painter, ground: Ground, moment: &Moment<'_>, fighter: &Fighter<'_>) {
    let disc = extent(ground, fighter.footing.centre, fighter.radius);
    if is_plain(moment, fighter, disc) {
        return;
    }
    let room = disc.width().max(72.0);
    let below = disc.center_bottom() + vec2(0.0, 8.0);
    let name = paint_line(painter, below, Align2::CENTER_TOP, fighter.name, theme::regular(BODY), TEXT, room);
    let playing = fighter.actor.playing().map(|playing| moment.replay.library.name(playing.ability));
    let doing = fighter.stun.map(Stun::title).or(playing).unwrap_or_default();
    let color = if fighter.stun == Some(Stun::Staggered) { theme::POISE } else { DIM };
    paint_line(painter, name.center_bottom(), Align2::CENTER_TOP, doing, theme::regular(SMALL), color, room);
}

/// A flash on each body that has just been struck, and the damage rising from it.
pub fn blows(painter: &Painter, ground: Ground, moment: &Moment<'_>) {
    for report in moment.hits_within(FIGURE_LASTS) {
        let Some(target) = report.target.and_then(|target| moment.find(target)) else { continue };
        let words = match report.outcome {
            HitOutcome::Missed(_) => continue,
            HitOutcome::Landed | HitOutcome::Traded => number((report.damage * 10.0).round() / 10.0),
            HitOutcome::Blocked => "Blocked".into(),
            HitOutcome::Parried => "Parried".into(),
            HitOutcome::Evaded => "Evaded".into(),
        };
        let share_of = |time: Time| ((moment.now - report.t).seconds() / time.seconds()) as f32;
        if share_of(FLASH) < 1.0 && report.outcome != HitOutcome::Evaded {
            let color = if report.outcome.has_landed() { theme::FLASH } else { theme::ACCENT };
            flash(painter, ground, target, color, share_of(FLASH));
        }
        let age = share_of(FIGURE_LASTS);
        let at = top(ground, target) - vec2(0.0, 26.0 + 22.0 * age);
        painter.text(at, Align2::CENTER_BOTTOM, words, theme::strong(16.0), TEXT.gamma_multiply(1.0 - age * age));
    }
}

/// `age` runs from 0 to 1.
fn flash(painter: &Painter, ground: Ground, target: &Fighter<'_>, color: Color32, age: f32) {
    let centre = ground.at(target.footing.centre) + ground.up * CHEST;
    let disc = extent(ground, target.footing.centre, target.radius);
    let radius = if ground.is_flat() { disc.width() / 2.0 } else { 0.3 * ground.up.length() };
    painter.circle_filled(centre, radius, color.gamma_multiply(0.55 * (1.0 - age)));
    painter.circle_stroke(centre, radius * (1.1 + 0.5 * age), (2.0, color.gamma_multiply(1.0 - age)));
}

pub fn projectiles(painter: &Painter, ground: Ground, moment: &Moment<'_>) {
    for flying in moment.fight.projectiles() {
        let at = |behind: f32| ground.at(point(flying.position) - point(flying.direction) * behind) + ground.up * CHEST;
        painter.line_segment([at(0.5), at(0.0)], (2.0, theme::ACTIVE.gamma_multiply(0.5)));
        painter.circle_filled(at(0.0), (flying.radius as f32 * ground.x.length()).max(4.0), theme::ACTIVE);
    }
}
