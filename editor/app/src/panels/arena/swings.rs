//! Painting what a move covers: its hit's sector, its travel, and by how much it missed.

use combowright_project::analysis::preview::hits::{Gap, HitOutcome};
use combowright_project::wording::{metres, number};
use combowright_runtime::assets::TravelKey;
use combowright_runtime::{MissReason, Time};
use egui::{Align2, Painter, Pos2, Stroke, Vec2, vec2};

use super::ground::{Footing, Ground, length};
use super::moment::{Fighter, Moment, Swing};
use crate::theme::{self, BODY, SMALL, TEXT};

/// How long a miss stays in view.
const MISS_LASTS: Time = Time::from_millis(300);

/// A hit's arc in radians, within the full circle.
pub fn radians(degrees: f64) -> f32 {
    (degrees.clamp(0.0, 360.0) as f32).to_radians()
}

pub fn place_of(began: Footing, key: &TravelKey) -> Vec2 {
    began.ahead(length(key.forward), length(key.right))
}

/// The sector is filled while the hit lands. A projectile has the line of its flight.
pub fn reach(painter: &Painter, ground: Ground, fighter: &Fighter<'_>, swing: &Swing<'_>) {
    let Some((_, hit)) = swing.hit else { return };
    let (footing, color) = (fighter.footing, fighter.hit_color());
    let (fill, edge) = if swing.is_landing { (0.24, 1.0) } else { (0.05, 0.5) };
    let stroke = Stroke::new(1.5, color.gamma_multiply(edge));
    if let Some(flight) = &hit.projectile {
        Ground::dashes(painter, &[0.0, length(flight.range)].map(|far| ground.at(footing.ahead(far, 0.0))), stroke);
    } else if let Some(reach) = hit.reach {
        ground.sector(painter, footing, length(reach), radians(hit.arc), color.gamma_multiply(fill), stroke);
    }
}

/// The path of the travel, from where the move began.
pub fn travel(painter: &Painter, ground: Ground, swing: &Swing<'_>) {
    let Some(began) = swing.began else { return };
    let keys = swing.ability.travel.iter().map(|key| place_of(began, key));
    let path: Vec<_> = [began.centre].into_iter().chain(keys).map(|place| ground.at(place)).collect();
    Ground::dashes(painter, &path, (2.0, theme::STARTUP));
}

/// The reach and the arc in figures, beside the sector's left corner.
pub fn figures(painter: &Painter, ground: Ground, fighter: &Fighter<'_>) {
    let Some((_, hit)) = fighter.swing.as_ref().and_then(|swing| swing.hit) else { return };
    let (words, corner) = match (&hit.projectile, hit.reach) {
        (Some(flight), _) => (metres(flight.range), fighter.footing.ahead(length(flight.range), 0.0)),
        (None, Some(reach)) => (
            format!("{}, {}°", metres(reach), number(hit.arc)),
            fighter.footing.at_angle(radians(hit.arc) / 2.0, length(reach)),
        ),
        (None, None) => return,
    };
    let side = if ground.at(corner).y <= ground.at(fighter.footing.centre).y { -1.0 } else { 1.0 };
    let at = ground.at(corner) + vec2(0.0, 16.0 * side);
    painter.text(at, Align2::CENTER_CENTER, words, theme::regular(SMALL + 0.5), fighter.hit_color());
}

/// A measure from the body that a hit has just missed, back towards the attacker.
pub fn misses(painter: &Painter, ground: Ground, moment: &Moment<'_>) {
    for report in moment.hits_within(MISS_LASTS) {
        let HitOutcome::Missed(Some(Gap { reason, metres: gap, .. })) = report.outcome else { continue };
        let target = report.target.and_then(|target| moment.find(target));
        let Some((attacker, target)) = moment.find(report.attacker).zip(target) else { continue };
        let back = (attacker.footing.centre - target.footing.centre).normalized();
        let edge = target.footing.centre + back * target.radius;
        let ends = [edge, edge + back * length(gap)].map(|end| ground.at(end));
        let is_short = reason == MissReason::OutOfReach;
        if is_short {
            measure(painter, ends);
        }
        let words = format!("{} {}", metres(gap.max(0.01)), if is_short { "short" } else { "wide" });
        let galley = painter.layout_no_wrap(words, theme::strong(BODY), TEXT);
        let at = if is_short { ends[0].lerp(ends[1], 0.5) } else { ends[0] };
        let rect = Align2::CENTER_BOTTOM.anchor_size(at - vec2(0.0, 14.0), galley.size());
        painter.rect_filled(rect.expand2(vec2(4.0, 1.0)), theme::CORNER, theme::SHADE);
        painter.galley(rect.min, galley, TEXT);
    }
}

/// A line with a tick across each end.
fn measure(painter: &Painter, ends: [Pos2; 2]) {
    let across = (ends[1] - ends[0]).normalized().rot90() * 5.0;
    painter.line_segment(ends, (1.5, TEXT));
    for end in ends {
        painter.line_segment([end - across, end + across], (1.5, TEXT));
    }
}
