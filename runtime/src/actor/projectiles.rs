//! Launching a projectile, and what it does when its flight ends. The host flies it in between.

use serde::{Deserialize, Serialize};

use super::Actor;
use super::augment_events::ActionContext;
use super::hits::{BaseDamage, Swing};
use super::in_fight::Part;
use super::simulation::Simulation;
use crate::assets::Flight;
use crate::geometry::metres;
use crate::{AbilityId, AugmentId, Event, EventKind, Host, TargetId};

/// A blow that flies. Its damage is worked out as it lands.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Projectile {
    /// The ability that it comes from.
    pub ability: AbilityId,
    /// How fast it flies, in metres a second.
    pub speed: f64,
    /// How far it flies from the character's centre, in metres.
    pub range: f64,
    /// Its own radius, in metres.
    pub radius: f64,
    /// Whom it sets off towards. With nobody, it flies the way that the character faces.
    pub aimed_at: Option<TargetId>,
    pub(super) payload: Payload,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Payload {
    /// The hit that has this place in the authored list.
    Hit {
        swing: Swing,
        index: usize,
    },
    Augment {
        augment: AugmentId,
        base: BaseDamage,
    },
}

impl Actor {
    /// Ends the flight of a projectile that it [launched](Host::launch): on a target, or with none at the end of its
    /// range. That happens just before the time that the character has been advanced to.
    pub fn end_flight(
        &mut self,
        projectile: &Projectile,
        target: Option<TargetId>,
        host: &mut dyn Host,
        events: &mut Vec<Event>,
    ) {
        let now = self.present();
        self.run_part(Part::EndFlight(projectile, target), now, host, events);
        self.run_part(Part::Rest, now, host, events);
    }
}

impl Simulation<'_> {
    /// Launches a hit that is a projectile, and says whether it is in the air.
    pub fn launch_hit(&mut self, swing: Swing, index: usize, flight: &Flight) -> bool {
        self.launch(Projectile {
            ability: swing.ability,
            speed: flight.speed,
            range: flight.range,
            radius: flight.radius,
            aimed_at: None,
            payload: Payload::Hit { swing, index },
        })
    }

    /// Launches a projectile at each of an augment's targets, or one straight ahead.
    pub fn launch_for_augment(&mut self, base: BaseDamage, speed: f64, range: f64, context: &ActionContext) {
        let ActionContext { ability, augment, .. } = *context;
        let payload = Payload::Augment { augment, base };
        let projectile = Projectile { ability, speed, range, radius: 0.0, aimed_at: None, payload };
        if context.targets.is_empty() {
            self.launch(projectile);
        }
        for &target in &context.targets {
            if !self.launch(Projectile { aimed_at: Some(target), ..projectile }) {
                self.strike_for_augment(ability, augment, base, target);
            }
        }
    }

    fn launch(&mut self, authored: Projectile) -> bool {
        let [speed, range, radius] = [authored.speed, authored.range, authored.radius].map(|it| metres(it).max(0.0));
        let (host, context) = self.ask_host();
        if !host.launch(context, &Projectile { speed, range, radius, ..authored }) {
            return false;
        }
        let (index, augment) = match authored.payload {
            Payload::Hit { index, .. } => (Some(index), None),
            Payload::Augment { augment, .. } => (None, Some(augment)),
        };
        self.emit(EventKind::ProjectileLaunched { ability: authored.ability, index, augment, speed, range });
        true
    }

    /// The attacker is far from the blow, so it has no hitstop.
    pub fn end_flight(&mut self, projectile: &Projectile, target: Option<TargetId>) {
        let ability = projectile.ability;
        match (projectile.payload, target) {
            (Payload::Hit { swing, index }, Some(target)) => {
                let Some(hit) = self.library.abilities[swing.ability].hit(index) else { return };
                if self.strike(swing, hit, target).is_none() {
                    self.count_landing(ability, hit);
                }
            }
            (Payload::Hit { index, .. }, None) => self.report_miss(ability, index),
            (Payload::Augment { augment, base }, Some(target)) => {
                self.strike_for_augment(ability, augment, base, target);
            }
            (Payload::Augment { augment, .. }, None) => self.emit(EventKind::ProjectileSpent { ability, augment }),
        }
    }
}
