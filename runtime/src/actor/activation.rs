//! Starting, ending and cancelling abilities.

use smallvec::SmallVec;

use super::instant::Run;
use super::state::{Chain, Opener, Running};
use super::tags::Seen;
use crate::assets::{Activation, Recipient};
use crate::builtin::tag;
use crate::library::character::Rung;
use crate::{AbilityId, ComboId, EventKind, InputId, Reason, ResetReason, Time};

/// How an ability is being activated.
#[derive(Clone, Copy)]
pub(super) struct Launch {
    pub rung: Option<Rung>,
    pub rate_factor: f64,
    pub held_by: Option<InputId>,
    /// The combo, its root and the step's index.
    pub step: Option<(ComboId, Option<AbilityId>, usize)>,
}

impl Default for Launch {
    fn default() -> Self {
        Self { rung: None, rate_factor: 1.0, held_by: None, step: None }
    }
}

/// The factor that a charge level puts on a cost.
pub(super) fn cost_factor(rung: Option<Rung>) -> f64 {
    rung.map_or(1.0, |rung| rung.cost.max(0.0))
}

impl Run<'_> {
    /// Activates an ability in place of whatever is going on. Its gates have been checked.
    pub fn take_over(&mut self, ability: AbilityId, launch: Launch) {
        let def = &self.library.abilities[ability];
        if def.runs_beside() {
            return self.activate(ability, launch);
        }
        self.cancel_weapon_wind_up();
        self.drop_queued(Reason::Interrupted {});
        let kept = def.keep_combo.is_some_and(|grace| {
            let ends = self.state.beat
                + def.length.at_rate(self.state.properties(self.library, ability).play_rate(launch.rate_factor));
            self.keep_chain(ends, ends + grace)
        });
        if !kept {
            self.reset_combo(ResetReason::Interrupted);
            self.state.forget_links();
        }
        self.end_playing(true);
        self.activate(ability, launch);
    }

    /// Activates an ability. Unless it runs beside, nothing is playing.
    pub fn activate(&mut self, ability: AbilityId, launch: Launch) {
        let library = self.library;
        let def = &library.abilities[ability];
        let (now, own, beat, beside) =
            (self.state.now, self.state.own, self.state.beat, def.runs_beside() && launch.step.is_none());
        let properties = self.state.properties(library, ability);
        let (rate, cooldown) = (properties.play_rate(launch.rate_factor), properties.cooldown());
        let cost_scale = properties.scale(tag::COST_SCALE) * cost_factor(launch.rung);

        self.state.activations = self.state.activations.wrapping_add(1);
        self.state.rolls = 0;
        let endless = beside && def.activation == Activation::Passive;
        self.state.runs.push(Running {
            ability,
            beside,
            activation: self.state.activations,
            started: own,
            rate,
            ends: if endless { Time::NEVER } else { own + def.length.at_rate(rate).max(Time::FLICK) },
            next_mark: 0,
            next_hit: 0,
            open_windows: SmallVec::new(),
            open_hits: SmallVec::new(),
            pushing: false,
            rung: launch.rung,
            held_by: launch.held_by,
        });
        self.emit(EventKind::AbilityActivated { ability, play_rate: rate, beside });
        if cooldown > Time::ZERO || self.state.instance(ability).is_some() {
            let instance = self.state.instance_mut(library, ability);
            instance.ready_at = now + cooldown;
            instance.augments.iter_mut().for_each(|equipped| equipped.uses = equipped.uses.saturating_add(1));
        }
        if !beside {
            self.state.observation.stop();
        }
        for &(attribute, amount) in def.cost.iter().filter(|&&(_, amount)| amount * cost_scale != 0.0) {
            let has = self.state.attributes.get(attribute).unwrap_or(0.0);
            self.set_attribute(attribute, (has - amount * cost_scale).max(has.min(0.0)));
        }
        if !beside {
            self.state.opener = Some(Opener { ability, started: beat, rate });
            if let Some((combo, root, step)) = launch.step {
                let chain =
                    Chain { combo, root, step, entered: beat, rate, next_event: 0, over: beat, held_open: beat };
                self.state.link_step(library, chain);
            }
            self.state.link_entries(library);
            self.begin_observing(ability);
        }
        self.apply_on_activation(ability);
        self.broadcast(ability, tag::ON_ACTIVATE, 1.0, None);
        if launch.step.is_some() {
            self.enter_step();
        } else if !beside {
            self.begin_phases(def.phases, rate, false);
        }
    }

    fn apply_on_activation(&mut self, ability: AbilityId) {
        let applies = &self.library.abilities[ability].applies;
        self.apply_to_self(applies, Some(ability));
        if applies.iter().any(|application| application.on == Recipient::Target) {
            let mut targets = std::mem::take(&mut self.state.spare_targets);
            self.host.in_reach(self.context(), ability, None, &mut targets);
            for target in targets.drain(..) {
                self.broadcast(ability, tag::ON_EFFECT_APPLYING, 0.0, Some(target));
                self.apply_to_target(applies, target);
                self.observe_effect(ability, target, 0.0);
            }
            self.state.spare_targets = targets;
        }
    }

    pub fn end_playing(&mut self, cancelled: bool) {
        if let Some(index) = self.state.runs.iter().position(|run| !run.beside) {
            self.end_run(index, cancelled);
        }
    }

    pub fn end_run(&mut self, index: usize, cancelled: bool) {
        if !self.state.runs[index].beside && self.state.phasing.is_some_and(|phasing| !phasing.of_step) {
            self.end_phases();
        }
        let run = self.state.runs.remove(index);
        let ability = run.ability;
        self.close_montage(&run, cancelled);
        self.emit(EventKind::AbilityEnded { ability, cancelled });
        self.broadcast(ability, tag::ON_END, 1.0, None);
        if !run.beside {
            self.state.finished = !cancelled;
            self.observe_end(cancelled);
        }
        self.remove_used_augments(ability);
    }

    /// Cancels the playing ability, its combo and everything that would have followed.
    pub fn cancel_playing(&mut self) {
        self.drop_queued(Reason::Interrupted {});
        self.reset_combo(ResetReason::Cancelled);
        self.state.forget_links();
        self.end_playing(true);
    }

    /// Ends what may not go on: for death, or for a tag that cancels it. Augments hear of each ending, and what they
    /// do about it may end something else.
    pub fn enforce(&mut self) {
        let library = self.library;
        let is_cancelled = |run: &Self, ability: AbilityId| {
            let def = &library.abilities[ability];
            let is_foreign =
                |tag| !def.owned.contains(&tag) && def.cancelled_by.iter().any(|&wanted| library.tag_is(tag, wanted));
            !def.cancelled_by.is_empty() && run.state.find_tag(library, Seen::All, is_foreign).is_some()
        };
        loop {
            self.die_if_spent();
            match self.state.runs.iter().position(|run| is_cancelled(self, run.ability)) {
                Some(index) if self.state.runs[index].beside => self.end_run(index, true),
                Some(_) => self.cancel_playing(),
                None if self.swings().any(|ability| is_cancelled(self, ability)) => self.cancel_weapon_wind_up(),
                None => return,
            }
        }
    }
}
