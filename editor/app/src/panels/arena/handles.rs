//! What can be dragged in the arena: reach, arc, travel and starting places.

use combowright_project::{Edit, Key, Place};
use combowright_runtime::Time;
use combowright_runtime::assets::TravelKey;
use egui::{Color32, Vec2};

use super::ground::{Footing, length};
use super::moment::{Fighter, Swing};
use super::swings::{place_of, radians};
use crate::theme;

/// A point of the ground that stands for a field.
#[derive(Clone)]
pub struct Handle {
    /// Where the field's value puts it.
    pub at: Vec2,
    pub place: Place,
    /// As in "Reach of chop".
    pub name: String,
    kind: Kind,
    /// What the value is measured from.
    from: Footing,
}

#[derive(Clone, Copy)]
enum Kind {
    /// A reach, or a projectile's range.
    Reach,
    Arc,
    TravelKey,
    /// The first key of an ability that has no travel yet, with the time that it is to have.
    NewTravel(Time),
    StartingPlace,
}

impl Handle {
    pub fn starting_place(recording: &Key, other: usize, name: &str, at: Vec2) -> Self {
        Self {
            at,
            place: recording.at("others").at(other).at("position"),
            name: format!("Starting place of {name}"),
            kind: Kind::StartingPlace,
            from: Footing { centre: Vec2::ZERO, facing: Vec2::X },
        }
    }

    /// Those of a character's move. Where two lie on one spot, the later is on top.
    pub fn of_swing(fighter: &Fighter<'_>, swing: &Swing<'_>) -> Vec<Self> {
        let mut handles = Vec::new();
        let mut add = |what: &str, kind, place, from, at| {
            handles.push(Self { at, place, name: format!("{what} of {}", swing.key.id), kind, from });
        };
        if let Some(began) = swing.began {
            let travel = swing.key.at("travel");
            for (index, key) in swing.ability.travel.iter().enumerate() {
                add(&format!("Travel {}", index + 1), Kind::TravelKey, travel.at(index), began, place_of(began, key));
            }
            if swing.ability.travel.is_empty() {
                let first_hit = swing.ability.hits.iter().map(|hit| hit.at).filter(|&at| at > Time::ZERO).min();
                add(
                    "Travel",
                    Kind::NewTravel(first_hit.unwrap_or(swing.ability.montage.length)),
                    travel,
                    began,
                    began.centre,
                );
            }
        }
        if let Some((index, hit)) = swing.hit {
            let (place, from) = (swing.key.at("hits").at(index), fighter.footing);
            if let Some(flight) = &hit.projectile {
                add(
                    "Range",
                    Kind::Reach,
                    place.at("projectile").at("range"),
                    from,
                    from.ahead(length(flight.range), 0.0),
                );
            } else {
                // A hit with no reach has its handle at the edge of the body, from where one can be drawn out.
                let reach = hit.reach.map_or(fighter.radius, length);
                if hit.reach.is_some() {
                    add("Arc", Kind::Arc, place.at("arc"), from, from.at_angle(radians(hit.arc) / 2.0, reach));
                }
                add("Reach", Kind::Reach, place.at("reach"), from, from.ahead(reach, 0.0));
            }
        }
        handles
    }

    pub fn color(&self) -> Color32 {
        if matches!(self.kind, Kind::TravelKey | Kind::NewTravel(_)) { theme::STARTUP } else { theme::TEXT }
    }

    pub fn help(&self) -> &'static str {
        match self.kind {
            Kind::Reach => "Drag to change how far it reaches.",
            Kind::Arc => "Drag to change how wide it is.",
            Kind::TravelKey => "Drag to change where this key takes the body.",
            Kind::NewTravel(_) => "Drag to make the move carry the body.",
            Kind::StartingPlace => "Drag to move it, or click for its fields.",
        }
    }

    /// The undo step's label.
    pub fn label(&self) -> &'static str {
        match self.kind {
            Kind::Reach => "Drag a reach",
            Kind::Arc => "Drag an arc",
            Kind::TravelKey | Kind::NewTravel(_) => "Drag a travel",
            Kind::StartingPlace => "Move an opponent",
        }
    }

    /// The edit that takes it to a point: to 5 cm or 5° if it snaps, and else to 1.
    pub fn moved_to(&self, point: Vec2, snaps: bool) -> Edit {
        let step = if snaps { 5.0 } else { 1.0 };
        let rounded = |value: f32| (f64::from(value) / step).round() * step + 0.0;
        let metres = |value: f32| rounded(value * 100.0) / 100.0;
        let Vec2 { x: forward, y: right } = self.from.relative(point);
        let place = self.place.clone();
        match self.kind {
            Kind::Reach => Edit::set(place, metres(forward).max(step / 100.0)),
            Kind::Arc => Edit::set(place, rounded(2.0 * right.abs().atan2(forward).to_degrees()).max(step)),
            Kind::TravelKey => Edit::Many(vec![
                Edit::set(place.at("forward"), metres(forward)),
                Edit::set(place.at("right"), metres(right)),
            ]),
            Kind::NewTravel(time) => Edit::set(place, [TravelKey::new(time, metres(forward), metres(right))]),
            Kind::StartingPlace => Edit::set(place, [metres(point.x), metres(point.y)]),
        }
    }
}
