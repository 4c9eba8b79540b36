//! Wind-ups: a weapon's, from idle, and a step's, inside a combo.

use std::sync::Arc;

use super::ability_set::{AbilityFilter, AbilityMatch};
use super::activation::{ActivationOptions, cost_factor};
use super::controls::{BufferedKind, MatchPass};
use super::in_progress::{WindUp, WindUpKind};
use super::net::RequestedAction;
use super::simulation::Simulation;
use super::tags::TagScope;
use crate::library::combo::StepChargeDef;
use crate::library::weapon::{ChargeDef, ChargeLevelDef, ChargeTable};
use crate::{AbilityId, EventKind, InputId, PressUse, ResetReason, Time};

/// The time between progress updates.
const UPDATE_INTERVAL: Time = Time::from_millis(100);

impl<'a> Simulation<'a> {
    /// Finds the weapon's charge and the oldest press that could begin it, if the character is free for that.
    #[inline(always)]
    fn find_charge_press(&self) -> Option<(&'a ChargeDef, usize)> {
        let charge = self.state.weapon_charge(self.library).filter(|_| self.state.reeling_tag().is_none())?;
        self.check_not_busy(None).ok()?;
        let press_index = self.state.controls.buffer.iter().position(|press| {
            let is_free = press.charge_blocked_by.is_none() && press.waits_until <= self.state.now;
            press.is_press() && press.input == charge.input && is_free
        })?;
        Some((charge, press_index))
    }

    /// The abilities that a tap of an input could swing.
    pub fn tap_abilities(&self, input: InputId) -> impl Iterator<Item = AbilityId> + use<'a> {
        let library = self.library;
        let tag = library.settings.input_tag(input);
        self.state
            .ability_set(library)
            .filter(move |entry| entry.input == tag && entry.trigger.is_bare_press())
            .map(|entry| entry.ability)
            .filter(move |&ability| !library.abilities[ability].runs_in_background())
    }

    /// Begins a wind-up in place of the ability that was `found`, if that is the charge input's. Says whether it did.
    #[inline]
    pub fn wind_up_instead(&mut self, found: Option<AbilityMatch<'_>>, filter: AbilityFilter) -> bool {
        let Some((charge, press_index)) = self.find_charge_press() else { return false };
        let is_the_charges = match found {
            Some(found) => found.input.buffer_index == Some(press_index) && found.entry.trigger.is_bare_press(),
            None => filter == AbilityFilter::Any && self.tap_abilities(charge.input).next().is_none(),
        };
        if is_the_charges {
            self.begin_weapon_wind_up(charge, press_index, found.map(|found| found.entry.ability));
        }
        is_the_charges
    }

    /// Begins a wind-up while the combo keeps its place, before the press could continue it. Says whether it did.
    #[inline]
    pub fn wind_up_during_grace(&mut self, pass: MatchPass) -> bool {
        if pass != MatchPass::All || self.state.kept_until.is_none() {
            return false;
        }
        let Some((charge, press_index)) = self.find_charge_press() else { return false };
        let tap_ability =
            self.tap_abilities(charge.input).find(|&ability| self.check_gates(ability, TagScope::All, 1.0).is_ok());
        self.begin_weapon_wind_up(charge, press_index, tap_ability);
        true
    }

    #[inline(never)]
    pub fn begin_weapon_wind_up(&mut self, charge: &ChargeDef, press_index: usize, tap_ability: Option<AbilityId>) {
        self.predict(Some(press_index), RequestedAction::WindUp { tap_ability });
        let pressed_at = self.state.controls.buffer.remove(press_index).at;
        self.emit(EventKind::PressUsed { input: charge.input, pressed_at, used_for: PressUse::WindUp {} });
        if self.state.kept_until.is_some() {
            self.state.keep_until(Time::NEVER);
        } else {
            self.abandon_combo(ResetReason::Interrupted);
        }
        self.begin_wind_up(charge.input, &charge.table, WindUpKind::Weapon { tap_ability });
    }

    pub fn begin_step_wind_up(&mut self, charge: &StepChargeDef) {
        // The release of an earlier tap would otherwise take the step's release transition in mid-hold.
        self.state.controls.discard_releases(charge.input);
        self.hold_step_open(Time::NEVER);
        self.begin_wind_up(charge.input, &charge.table, WindUpKind::Step { release_at_top: charge.release_at_top });
    }

    fn begin_wind_up(&mut self, input: InputId, table: &Arc<ChargeTable>, kind: WindUpKind) {
        self.state.wind_up = Some(WindUp {
            input,
            table: table.clone(),
            began: self.state.now,
            next_update: self.state.now + UPDATE_INTERVAL,
            level: 0,
            released: self.state.controls.held(input).is_none(),
            kind,
        });
        self.emit(EventKind::ChargeStarted { input });
    }

    fn hold_step_open(&mut self, until: Time) {
        if let Some(combo) = &mut self.state.active_combo {
            combo.held_open_until = until;
        }
    }

    /// The shortest hold that is not a tap. A step's wind-up has no taps.
    fn tap_threshold(&self) -> Time {
        match self.state.weapon_charge(self.library) {
            Some(charge) if self.state.is_winding_up_weapon() => charge.threshold.max(Time::FLICK),
            _ => Time::ZERO,
        }
    }

    /// Makes a progress update if one is due, and reports a new level.
    #[inline]
    pub fn report_charge_level(&mut self) {
        if self.state.wind_up.as_ref().is_some_and(|wind_up| wind_up.next_update <= self.state.now) {
            self.update_charge_level();
        }
    }

    #[inline(never)]
    fn update_charge_level(&mut self) {
        let now = self.state.now;
        let threshold = self.tap_threshold();
        let Some(wind_up) = &mut self.state.wind_up else { return };
        let held = now - wind_up.began;
        let table = &wind_up.table;
        let can_improve = held < table.ceiling().max(threshold) && table.ceiling() < Time::NEVER;
        wind_up.next_update = if can_improve { now + UPDATE_INTERVAL } else { Time::NEVER };
        let level = if held < threshold { 0 } else { table.level_for(held) };
        let previous = std::mem::replace(&mut wind_up.level, level);
        if level != previous
            && let Some(ChargeLevelDef { effect, audio, .. }) = table.level(level)
        {
            let socket = table.socket;
            self.emit(EventKind::ChargeLevel { level, previous, effect, audio, socket });
        }
    }

    /// Ends a wind-up that has been let go, or that lets itself go at the top. Says whether there was one.
    #[inline]
    pub fn release_wind_up(&mut self) -> bool {
        if self.release_at_top() {
            return true;
        }
        let Some(wind_up) = self.state.wind_up.as_ref().filter(|wind_up| wind_up.released) else { return false };
        let held = self.state.now - wind_up.began;
        self.predict(None, RequestedAction::Release { held });
        self.release_after(held);
        true
    }

    /// Ends a step's wind-up that lets itself go on reaching its last level, and says whether it did.
    #[inline]
    pub fn release_at_top(&mut self) -> bool {
        let Some(wind_up) = &self.state.wind_up else { return false };
        let held = self.state.now - wind_up.began;
        let lets_go = wind_up.kind == WindUpKind::Step { release_at_top: true } && held >= wind_up.table.ceiling();
        if lets_go {
            self.release_after(held);
        }
        lets_go
    }

    /// Ends the wind-up as a hold of this length.
    #[inline(never)]
    pub fn release_after(&mut self, held: Time) {
        let charged = held >= self.tap_threshold();
        let Some(WindUp { input, table, kind, .. }) = self.state.wind_up.take() else { return };
        let level = if charged { table.level_for(held) } else { 0 };
        self.emit(EventKind::ChargeReleased { held, charged, level });
        self.state.controls.discard_releases(input);
        match kind {
            WindUpKind::Step { .. } => self.buffer_charged_release(input, held, table.level(level)),
            WindUpKind::Weapon { tap_ability } if charged => self.swing_charged(tap_ability, table.level(level)),
            WindUpKind::Weapon { tap_ability } => {
                if !self.continue_kept_combo_by_tap(input) {
                    self.swing(tap_ability, ActivationOptions::default());
                }
            }
        }
    }

    fn buffer_charged_release(&mut self, input: InputId, held: Time, level: Option<ChargeLevelDef>) {
        self.hold_step_open(self.state.combo_time + Time::FLICK);
        // However early it was let go, the release waits for the step's window.
        let lifetime = self.state.step_ends() - self.state.combo_time - Time::FLICK;
        let down = self.state.controls.inputs_down();
        let release = self.new_buffered_input(input, BufferedKind::ChargedRelease { held, level });
        release.lifetime = lifetime;
        release.down = down;
    }

    fn continue_kept_combo_by_tap(&mut self, input: InputId) -> bool {
        if self.state.kept_until.is_none() {
            return false;
        }
        self.state.candidates.retain(|candidate| !candidate.def(self.library).is_auto());
        let tap_index = self.state.controls.buffer.len();
        self.new_buffered_input(input, BufferedKind::Tap).down = self.state.controls.inputs_down();
        let continued = self.match_transition_using(MatchPass::All, |input| input.buffer_index == Some(tap_index));
        self.state.controls.buffer.retain(|buffered| !buffered.is_tap());
        if continued && self.state.kept_until.is_some() {
            self.abandon_combo(ResetReason::Interrupted);
        }
        continued
    }

    /// Swings the charge's own ability, or the tap's if it has none.
    fn swing_charged(&mut self, tap_ability: Option<AbilityId>, charge_level: Option<ChargeLevelDef>) {
        let charge = self.state.weapon_charge(self.library);
        let ability = charge.and_then(|charge| charge.ability).filter(|&it| self.library.abilities.contains(it));
        let rate_factor = charge.map_or(1.0, |charge| charge.play_rate);
        self.swing(ability.or(tap_ability), ActivationOptions { charge_level, rate_factor, ..Default::default() });
    }

    fn swing(&mut self, ability: Option<AbilityId>, options: ActivationOptions) {
        self.abandon_combo(ResetReason::Interrupted);
        let Some(ability) = ability else { return };
        match self.check_gates(ability, TagScope::All, cost_factor(options.charge_level)) {
            Ok(()) => self.interrupt_and_activate(ability, options),
            Err(reason) => self.emit(EventKind::SwingRefused { ability, reason }),
        }
    }

    /// The abilities that the weapon's wind-up may end in.
    pub fn possible_swings(&self) -> impl Iterator<Item = AbilityId> + use<> {
        let swings = match self.state.wind_up.as_ref().map(|wind_up| wind_up.kind) {
            Some(WindUpKind::Weapon { tap_ability }) => {
                [tap_ability, self.state.weapon_charge(self.library).and_then(|charge| charge.ability)]
            }
            _ => [None; 2],
        };
        swings.into_iter().flatten()
    }

    /// Abandons either kind of wind-up, and with a step's its ability and combo.
    pub fn cancel_wind_up(&mut self) {
        if self.state.is_winding_up_step() {
            self.cancel_playing();
        } else {
            self.cancel_weapon_wind_up();
        }
    }

    #[inline]
    pub fn cancel_weapon_wind_up(&mut self) {
        if self.state.is_winding_up_weapon() {
            self.state.wind_up = None;
            self.emit(EventKind::ChargeCancelled {});
            self.abandon_combo(ResetReason::Interrupted);
        }
    }

    /// Abandons a step's charge, whether it is still held or is waiting for the window.
    pub fn cancel_step_wind_up(&mut self) {
        self.state.controls.buffer.retain(|buffered| !buffered.is_charged_release());
        if self.state.is_winding_up_step() {
            self.state.wind_up = None;
            self.hold_step_open(self.state.combo_time);
            self.emit(EventKind::ChargeCancelled {});
        }
    }
}
