//! When a character next needs an instant.

use super::state::{Life, State, WindUpKind};
use crate::assets::{Activation, InputKind};
use crate::library::query::Trigger;
use crate::{Library, Time};

/// The earliest of the times offered that lie after a moment.
struct Next {
    after: Time,
    earliest: Time,
}

impl Next {
    fn after(after: Time) -> Self {
        Self { after, earliest: Time::NEVER }
    }

    fn offer(&mut self, time: Time) {
        if time > self.after {
            self.earliest = self.earliest.min(time);
        }
    }
}

impl State {
    /// Notes whether the character is resting, and gives its next instant.
    pub fn plan_wake(&mut self, library: &Library) -> Time {
        let own = self.clock.reaches(self.next_own(library));
        let beat = self.world_of_beat(library, self.next_beat(library));
        let needed = self.next_world(library).min(own).min(beat);

        let mut ambient = Next::after(self.now);
        ambient.offer(self.effects.next_change());
        // A cooldown matters only to a match, so it needs an instant only while something could match.
        if !(self.controls.buffer.is_empty() && self.controls.down.is_empty() && self.links.is_empty()) {
            self.instances.iter().for_each(|instance| ambient.offer(instance.ready_at));
        }
        self.resting = needed == Time::NEVER && !self.effects.is_running_out() && !self.holds_for_cooldown(library);
        needed.min(ambient.earliest)
    }

    /// Whether an input that is down will activate an ability once that ability's cooldown has run out.
    fn holds_for_cooldown(&self, library: &Library) -> bool {
        self.controls.down.iter().any(|held| {
            self.set(library).filter(|entry| entry.input == library.rules.tag_of(held.input)).any(|entry| {
                let waits = match entry.trigger.kind {
                    InputKind::Hold => !held.spent,
                    _ => library.abilities[entry.ability].activation == Activation::WhileHeld,
                };
                waits && self.instance(entry.ability).is_some_and(|instance| instance.ready_at > self.now)
            })
        })
    }

    fn next_own(&self, library: &Library) -> Time {
        let mut next = Next::after(self.own);
        for run in &self.runs {
            let def = &library.abilities[run.ability];
            let mark = def.marks.get(run.next_mark).map(|&(at, _)| at);
            let hit = def.hits.get(run.next_hit).map(|hit| hit.at);
            let closing = run.open_hits.iter().map(|open| def.hits[open.hit].until);
            if let Some(cancel) = &def.move_cancel {
                next.offer(run.at(cancel.from).max(run.started + Time::FLICK));
            }
            mark.into_iter().chain(hit).chain(closing).for_each(|offset| next.offer(run.at(offset)));
            next.offer(run.ends);
        }
        next.earliest
    }

    fn next_beat(&self, library: &Library) -> Time {
        let mut next = Next::after(self.beat);
        self.phasing.iter().flat_map(|phasing| phasing.boundaries).for_each(|boundary| next.offer(boundary));
        if let Some(chain) = &self.chain {
            next.offer(self.step_over());
            if let Some(&(at, _)) = chain.step(library).timed_events.get(chain.next_event) {
                next.offer(chain.entered + at.at_rate(chain.rate));
            }
        }
        for link in self.links.iter().chain(self.queued.as_ref().map(|queued| &queued.link)) {
            let close = self.close_of(link);
            [link.open.min(close), link.fire.min(close), close].into_iter().for_each(|time| next.offer(time));
            // A `hold` or `auto` transition is timed by the present, so waiting can be enough to satisfy it.
            if let Some(condition) = &link.edge(library).requires {
                condition.turning_points(&mut |offset| next.offer((link.open + offset).min(close)));
            }
        }
        self.controls.buffer.iter().for_each(|entry| next.offer(entry.expires()));
        self.kept_until.into_iter().for_each(|until| next.offer(until));
        next.earliest
    }

    fn next_world(&self, library: &Library) -> Time {
        let mut next = Next::after(self.now);
        self.instances.iter().flat_map(|instance| &instance.augments).for_each(|equipped| next.offer(equipped.ends));
        self.controls.buffer.iter().for_each(|entry| next.offer(entry.waits_until));
        if let Life::Dead { respawns } = self.life {
            next.offer(respawns);
        }
        if let Some(wind_up) = &self.wind_up {
            next.offer(wind_up.next_update);
            if wind_up.kind == (WindUpKind::Step { release_at_top: true }) {
                next.offer(wind_up.began + wind_up.ladder.ceiling());
            }
        }
        for held in &self.controls.down {
            let links = self.links.iter().map(|link| link.edge(library)).filter(|edge| edge.input == Some(held.input));
            let entries = self
                .set(library)
                .filter(|entry| entry.input.is_some() && entry.input == library.rules.tag_of(held.input));
            let triggers = links.map(|edge| &edge.trigger).chain(entries.map(|entry| &entry.trigger));
            triggers
                .filter(|trigger: &&Trigger| trigger.kind == InputKind::Hold)
                .for_each(|trigger| next.offer(held.since + trigger.min_hold));
        }
        next.earliest
    }
}
