//! The lanes of a fight: what each character did and suffered, and how far it stood from the player.

use combowright_runtime::assets::Recording;
use combowright_runtime::{Cast, CharacterName, Event, EventKind, Fight, TargetId, Time};

use super::lanes::{Lanes, Span};
use super::stun::{Stun, StunTags};

/// Bodies move on a grid of this time.
const TICK: Time = Time::from_flicks(5_880_000);

/// One character of a fight.
#[derive(Clone, Debug)]
pub struct FighterLanes {
    pub actor: TargetId,
    pub name: String,
    pub character: CharacterName,
    /// Its place among the recording's others. The player has none.
    pub other: Option<usize>,
    /// Those that events alone tell of. The player's are empty, since the replay has them in full.
    pub lanes: Lanes,
    pub stuns: Vec<Span<Stun>>,
    /// From its centre to the player's, in metres. It changes evenly between these points.
    pub distance: Vec<(Time, f64)>,
}

/// Everyone in a fight, the player first.
#[derive(Clone, Debug)]
pub struct FightLanes {
    pub fighters: Vec<FighterLanes>,
    /// The least and the greatest x and y at which any centre has been.
    pub extent: [[f64; 2]; 2],
    stun_tags: StunTags,
}

impl FightLanes {
    pub(super) fn new(fight: &Fight, recording: &Recording) -> Self {
        let fighter = |(actor, name): (TargetId, &str)| {
            let other = recording.others.iter().position(|other| other.name == name);
            FighterLanes {
                actor,
                name: name.into(),
                character: other.map_or(&recording.character, |other| &recording.others[other].character).clone(),
                other,
                lanes: other.and(fight.actor(actor)).map(Lanes::new).unwrap_or_default(),
                stuns: Vec::new(),
                distance: Vec::new(),
            }
        };
        let fighters = fight.cast().iter().map(fighter).collect();
        let mut lanes = Self { fighters, extent: [[0.0; 2]; 2], stun_tags: StunTags::of(fight.player().library()) };
        lanes.measure(Time::ZERO, fight);
        lanes
    }

    /// Takes in one instant: its events, and where it left everyone.
    pub(super) fn follow(&mut self, now: Time, events: &[Event], fight: &Fight) {
        for event in events {
            let Some(fighter) = event.actor.and_then(|actor| self.fighters.get_mut(actor.0 as usize)) else { continue };
            if !event.is_players() {
                fighter.lanes.take_in([event], fight.player().library());
            }
            match event.kind {
                EventKind::TagApplied { tag, duration, target: None, .. } => {
                    if let Some(stun) = self.stun_tags.stun_of(tag) {
                        fighter.begin_stun(stun, now, now + duration);
                    }
                }
                EventKind::Died { .. } => {
                    fighter.end_stuns(now);
                    fighter.begin_stun(Stun::Dead, now, Time::NEVER);
                }
                EventKind::Respawned { .. } => fighter.end_stuns(now),
                _ => {}
            }
        }
        if now.flicks() % TICK.flicks() == 0 {
            self.measure(now, fight);
        }
    }

    fn measure(&mut self, now: Time, fight: &Fight) {
        let Some([player_x, player_y]) = fight.position(Cast::PLAYER) else { return };
        for fighter in &mut self.fighters {
            let Some([x, y]) = fight.position(fighter.actor) else { continue };
            let [least, greatest] = self.extent;
            self.extent = [[least[0].min(x), least[1].min(y)], [greatest[0].max(x), greatest[1].max(y)]];
            let distance = ((x - player_x).powi(2) + (y - player_y).powi(2)).sqrt();
            match fighter.distance.last().copied() {
                Some((_, before)) if before == distance => continue,
                // It stood still until the tick before this one.
                Some((at, before)) if at < now - TICK => fighter.distance.push((now - TICK, before)),
                _ => {}
            }
            fighter.distance.push((now, distance));
        }
    }

    pub(super) fn finish(&mut self, end: Time) {
        for fighter in &mut self.fighters {
            fighter.lanes.finish(end);
            fighter.end_stuns(end);
        }
    }
}

impl FighterLanes {
    /// A stun takes over from one of its kind that is still running.
    fn begin_stun(&mut self, what: Stun, start: Time, mut end: Time) {
        if let Some(running) = self.stuns.iter_mut().rev().take(4).find(|span| span.what == what && span.end > start) {
            end = end.max(std::mem::replace(&mut running.end, start));
        }
        self.stuns.push(Span { start, end, what });
    }

    fn end_stuns(&mut self, at: Time) {
        for span in self.stuns.iter_mut().rev().take(4) {
            span.end = span.end.min(at);
        }
    }
}
