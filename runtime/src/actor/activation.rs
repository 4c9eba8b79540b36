//! Starting, ending and cancelling abilities.

use smallvec::SmallVec;

use super::in_progress::{AbilityStart, ActiveAbility, ActiveCombo, Cursor, PhaseOwner};
use super::simulation::Simulation;
use super::tags::TagScope;
use crate::assets::{Activation, Recipient};
use crate::builtin::tag;
use crate::library::ability::AbilityDef;
use crate::library::effect::ApplicationDef;
use crate::library::weapon::ChargeLevelDef;
use crate::{AbilityId, ComboId, EventKind, InputId, Reason, ResetReason, Time};

/// How an ability is being activated.
#[derive(Clone, Copy)]
pub(super) struct ActivationOptions {
    pub charge_level: Option<ChargeLevelDef>,
    /// A factor on the ability's play rate.
    pub rate_factor: f64,
    /// The input whose release ends it.
    pub held_by: Option<InputId>,
    pub step: Option<StepToEnter>,
}

/// The step as which an ability plays.
#[derive(Clone, Copy)]
pub(super) struct StepToEnter {
    pub combo: ComboId,
    /// The ability that opened the combo.
    pub opener: Option<AbilityId>,
    pub index: usize,
}

impl Default for ActivationOptions {
    fn default() -> Self {
        Self { charge_level: None, rate_factor: 1.0, held_by: None, step: None }
    }
}

/// The factor that a charge level puts on a cost.
pub(super) fn cost_factor(level: Option<ChargeLevelDef>) -> f64 {
    level.map_or(1.0, |level| level.cost.max(0.0))
}

impl Simulation<'_> {
    /// Activates an ability in place of whatever is going on. Its gates have been checked.
    pub fn interrupt_and_activate(&mut self, ability: AbilityId, options: ActivationOptions) {
        if !self.library.abilities[ability].runs_in_background() {
            self.cancel_weapon_wind_up();
            self.drop_queued(Reason::Interrupted {});
            if !self.keep_combo_through(ability, options.rate_factor) {
                self.abandon_combo(ResetReason::Interrupted);
            }
            self.cancel_playing_ability_only();
        }
        self.activate(ability, options);
    }

    /// Keeps the combo's place through an interrupting ability with `keep_combo`, and says whether it did.
    fn keep_combo_through(&mut self, ability: AbilityId, rate_factor: f64) -> bool {
        let def = &self.library.abilities[ability];
        let Some(grace) = def.keep_combo else { return false };
        let rate = self.state.properties(self.library, ability).play_rate(rate_factor);
        let ends = self.state.combo_time + def.length.at_rate(rate);
        self.keep_combo(ends, ends + grace)
    }

    /// Activates an ability. Unless it runs in the background, nothing else may be playing.
    pub fn activate(&mut self, ability: AbilityId, options: ActivationOptions) {
        let def = &self.library.abilities[ability];
        let in_background = def.runs_in_background() && options.step.is_none();
        let properties = self.state.properties(self.library, ability);
        let rate = properties.play_rate(options.rate_factor);
        let cooldown = properties.cooldown;
        let cost_scale = properties.cost_scale * cost_factor(options.charge_level);

        if !in_background {
            let (host, context) = self.ask_host();
            host.aim(context, ability);
        }
        self.start_montage(ability, def, rate, in_background, options);
        self.start_cooldown_and_count_use(ability, cooldown);
        if !in_background {
            self.state.observation.stop();
        }
        self.pay_cost(def, cost_scale);
        if !in_background {
            self.open_transitions(AbilityStart { ability, started: self.state.combo_time, rate }, options.step);
            self.begin_observing(ability);
        }
        if !def.applies.is_empty() {
            self.apply_activation_effects(ability, &def.applies);
        }
        self.broadcast(ability, tag::ON_ACTIVATE, 1.0, None);
        if options.step.is_some() {
            self.enter_step();
        } else if !in_background {
            self.begin_phases(def.phases, rate, PhaseOwner::Ability);
        }
    }

    #[inline(always)]
    fn start_montage(
        &mut self,
        ability: AbilityId,
        def: &AbilityDef,
        rate: f64,
        in_background: bool,
        options: ActivationOptions,
    ) {
        let state = &mut *self.state;
        let is_endless = in_background && def.activation == Activation::Passive;
        state.activation_count = state.activation_count.wrapping_add(1);
        state.roll_count = 0;
        let mut active = ActiveAbility {
            ability,
            in_background,
            can_be_cancelled: !def.cancelled_by.is_empty(),
            activation: state.activation_count,
            started: state.local_time,
            rate,
            ends: if is_endless { Time::NEVER } else { state.local_time + def.length.at_rate(rate).max(Time::FLICK) },
            next_notify: Cursor::END,
            next_hit: Cursor::END,
            open_windows: SmallVec::new(),
            hit_windows: SmallVec::new(),
            has_root_motion: false,
            charge_level: options.charge_level,
            held_by: options.held_by,
            has_cancels: def.has_cancels(),
        };
        active.seek_notify(def, 0);
        active.seek_hit(def, 0);
        state.active_abilities.push(active);
        self.emit(EventKind::ability_activated(ability, rate, in_background));
    }

    #[inline]
    fn start_cooldown_and_count_use(&mut self, ability: AbilityId, cooldown: Time) {
        if !self.state.shared.is_empty() {
            self.state.shared.count_use(self.library, ability);
        }
        if cooldown <= Time::ZERO && self.state.instance(ability).is_none() {
            return;
        }
        let cooldown_ends = self.state.now + cooldown;
        let instance = self.state.instance_mut(self.library, ability);
        instance.cooldown_ends = cooldown_ends;
        for augment in &mut instance.augments {
            augment.uses = augment.uses.saturating_add(1);
        }
    }

    /// Takes the ability's cost. That never takes an attribute below 0.
    fn pay_cost(&mut self, def: &AbilityDef, scale: f64) {
        for &(attribute, amount) in &def.cost {
            let cost = amount * scale;
            if cost != 0.0 {
                self.update_attribute(attribute, |has| (has - cost).max(has.min(0.0)));
            }
        }
    }

    /// Makes candidates of the transitions that leave a new playing ability: its step's, and its combos' handshakes.
    fn open_transitions(&mut self, start: AbilityStart, step: Option<StepToEnter>) {
        self.state.opener = Some(start);
        if let Some(StepToEnter { combo, opener, index }) = step {
            let combo = ActiveCombo {
                combo,
                opener,
                step: index,
                step_entered: start.started,
                rate: start.rate,
                next_event: Cursor::END,
                step_ends: start.started,
                held_open_until: start.started,
            };
            self.state.set_current_step(self.library, combo);
        }
        self.state.refresh_handshakes(self.library);
    }

    #[inline(never)]
    fn apply_activation_effects(&mut self, ability: AbilityId, applies: &[ApplicationDef]) {
        self.apply_to_self(applies, Some(ability));
        if applies.iter().all(|application| application.on != Recipient::Target) {
            return;
        }
        let mut targets = self.target_buffer().take();
        let (host, context) = self.ask_host();
        host.in_reach(context, ability, None, &mut targets);
        for target in targets.drain(..) {
            self.broadcast(ability, tag::ON_EFFECT_APPLYING, 0.0, Some(target));
            self.apply_to_target(applies, target, Some(ability));
            self.observe_effect(ability, target, 0.0);
        }
        self.target_buffer().set(targets);
    }

    /// Cancels the playing ability, and leaves its combo and candidates to the caller.
    pub fn cancel_playing_ability_only(&mut self) {
        if let Some(index) = self.state.active_abilities.iter().position(|active| !active.in_background) {
            self.end_ability(index, true);
        }
    }

    /// Ends the active ability at an index.
    #[inline(never)]
    pub fn end_ability(&mut self, index: usize, cancelled: bool) {
        if !self.state.active_abilities[index].in_background {
            self.end_phases_of(PhaseOwner::Ability);
        }
        let abilities = &mut self.state.active_abilities;
        let ActiveAbility { ability, in_background, .. } = abilities[index];
        if index + 1 == abilities.len() && !abilities[index].leaves_something_open() {
            // This spares moving it.
            abilities.truncate(index);
        } else {
            let ended = abilities.remove(index);
            self.close_montage(&ended, cancelled);
        }
        self.emit(EventKind::AbilityEnded { ability, cancelled });
        self.broadcast(ability, tag::ON_END, 1.0, None);
        if !in_background {
            self.state.last_ability_finished = !cancelled;
            self.observe_end(cancelled);
        }
        self.remove_used_augments(ability);
    }

    /// Cancels the playing ability, its combo and everything that would have followed.
    #[inline(never)]
    pub fn cancel_playing(&mut self) {
        self.drop_queued(Reason::Interrupted {});
        self.abandon_combo(ResetReason::Cancelled);
        self.cancel_playing_ability_only();
    }

    /// Ends what may not go on: for death, or for a tag that cancels it. Augments hear of each ending, and what they
    /// do about it may end something else.
    #[inline]
    pub fn apply_cancellations(&mut self) {
        let state = &*self.state;
        let can_be_cancelled = |active: &ActiveAbility| active.can_be_cancelled;
        if state.is_out_of_health() || state.wind_up.is_some() || state.active_abilities.iter().any(can_be_cancelled) {
            self.end_what_is_cancelled();
        }
    }

    #[inline(never)]
    fn end_what_is_cancelled(&mut self) {
        loop {
            self.die_if_out_of_health();
            let abilities = &self.state.active_abilities;
            match abilities.iter().position(|active| self.has_cancelling_tag(active.ability)) {
                Some(index) if abilities[index].in_background => self.end_ability(index, true),
                Some(_) => self.cancel_playing(),
                None if self.possible_swings().any(|swing| self.has_cancelling_tag(swing)) => {
                    self.cancel_weapon_wind_up();
                }
                None => return,
            }
        }
    }

    /// Whether the character has one of an ability's `cancelled_by` tags, other than those that the ability owns.
    fn has_cancelling_tag(&self, ability: AbilityId) -> bool {
        let library = self.library;
        let def = &library.abilities[ability];
        let cancels =
            |tag| !def.owned.contains(&tag) && def.cancelled_by.iter().any(|&wanted| library.tag_is(tag, wanted));
        !def.cancelled_by.is_empty() && self.state.find_tag(library, TagScope::All, cancels).is_some()
    }
}
