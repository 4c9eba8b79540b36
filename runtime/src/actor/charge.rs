//! Wind-ups: a weapon's, from idle, and a step's, inside a combo.

use std::sync::Arc;

use super::activation::{Launch, cost_factor};
use super::controls::{Fit, Pass, Stroke};
use super::instant::Run;
use super::net::Action;
use super::plain::Scope;
use super::state::{WindUp, WindUpKind};
use super::tags::Seen;
use crate::library::character::{ChargeDef, Ladder, SetEntryDef};
use crate::library::combo::StepChargeDef;
use crate::{AbilityId, EventKind, InputId, ResetReason, Time, Use};

/// The time between progress updates.
const UPDATE: Time = Time::from_millis(100);

impl<'a> Run<'a> {
    /// The weapon's charge and the oldest press that could begin it, when the character is free for that.
    fn charge_press(&self) -> Option<(&'a ChargeDef, usize)> {
        let charge = self.state.charge(self.library)?;
        self.is_free_for(None).ok()?;
        let now = self.state.now;
        let presses = &self.state.controls.buffer;
        let press = presses.iter().position(|entry| {
            entry.is_press() && entry.input == charge.input && entry.barred.is_none() && entry.waits_until <= now
        })?;
        Some((charge, press))
    }

    /// What a tap of an input would swing.
    pub fn ordinary(&self, input: InputId) -> impl Iterator<Item = AbilityId> + use<'a> {
        let (library, tag) = (self.library, self.library.rules.tag_of(input));
        self.state
            .set(library)
            .filter(move |entry| entry.input == tag && entry.trigger.is_bare_press())
            .map(|entry| entry.ability)
            .filter(move |&ability| !library.abilities[ability].runs_beside())
    }

    /// Begins a wind-up in place of the plain activation that was `found`, if that is the charge input's.
    pub fn wind_up_instead(&mut self, found: Option<(&SetEntryDef, Fit)>, scope: Scope) -> bool {
        let Some((charge, press)) = self.charge_press() else { return false };
        let ordinary = match found {
            Some((entry, fit)) if fit.entry == Some(press) && entry.trigger.is_bare_press() => Some(entry.ability),
            None if scope == Scope::Any && self.ordinary(charge.input).next().is_none() => None,
            _ => return false,
        };
        self.wind_up_weapon(charge, press, ordinary);
        true
    }

    /// While a place is kept, the charge input winds up before it would continue the chain.
    pub fn wind_up_in_grace(&mut self, pass: Pass) -> bool {
        let is_kept = pass == Pass::All && self.state.kept_until.is_some();
        let Some((charge, press)) = self.charge_press().filter(|_| is_kept) else { return false };
        let ordinary = self.ordinary(charge.input).find(|&ability| self.gates(ability, Seen::All, 1.0).is_ok());
        self.wind_up_weapon(charge, press, ordinary);
        true
    }

    pub fn wind_up_weapon(&mut self, charge: &ChargeDef, press: usize, ordinary: Option<AbilityId>) {
        self.predict(Some(press), Action::WindUp { ordinary });
        let pressed_at = self.state.controls.buffer.remove(press).at;
        self.emit(EventKind::PressUsed { input: charge.input, pressed_at, used_for: Use::WindUp {} });
        if self.state.kept_until.is_some() {
            self.state.keep_until(Time::NEVER);
        } else {
            self.abandon_chain();
        }
        self.wind_up(charge.input, &charge.ladder, WindUpKind::Weapon { ordinary });
    }

    pub fn wind_up_step(&mut self, charge: &StepChargeDef) {
        // The release of an earlier tap would otherwise take the step's release transition in mid-hold.
        self.state.controls.buffer.retain(|entry| entry.is_press() || entry.input != charge.input);
        self.hold_step_open(Time::NEVER);
        self.wind_up(charge.input, &charge.ladder, WindUpKind::Step { release_at_top: charge.release_at_top });
    }

    fn wind_up(&mut self, input: InputId, ladder: &Arc<Ladder>, kind: WindUpKind) {
        let (began, released) = (self.state.now, self.state.controls.held(input).is_none());
        self.state.wind_up = Some(WindUp {
            input,
            ladder: ladder.clone(),
            began,
            next_update: began + UPDATE,
            level: 0,
            released,
            kind,
        });
        self.emit(EventKind::ChargeStarted { input });
    }

    fn hold_step_open(&mut self, until: Time) {
        self.state.chain.iter_mut().for_each(|chain| chain.held_open = until);
    }

    fn abandon_chain(&mut self) {
        self.reset_combo(ResetReason::Interrupted);
        self.state.forget_links();
    }

    /// The shortest hold that is not a tap.
    fn threshold(&self) -> Time {
        self.state
            .charge(self.library)
            .filter(|_| self.state.is_winding_weapon())
            .map_or(Time::ZERO, |charge| charge.threshold.max(Time::FLICK))
    }

    pub fn report_charge(&mut self) {
        let now = self.state.now;
        if self.state.wind_up.as_ref().is_none_or(|wind_up| wind_up.next_update > now) {
            return;
        }
        let threshold = self.threshold();
        let Some(wind_up) = &mut self.state.wind_up else { return };
        let (held, ladder) = (now - wind_up.began, &wind_up.ladder);
        let improves = held < ladder.ceiling().max(threshold) && ladder.ceiling() < Time::NEVER;
        wind_up.next_update = if improves { now + UPDATE } else { Time::NEVER };
        let level = if held < threshold { 0 } else { ladder.level(held) };
        let previous = std::mem::replace(&mut wind_up.level, level);
        if let Some(rung) = ladder.rung(level).filter(|_| level != previous) {
            let socket = ladder.socket;
            self.emit(EventKind::ChargeLevel { level, previous, effect: rung.effect, audio: rung.audio, socket });
        }
    }

    /// Ends a wind-up that has been let go, or that lets itself go at the top. Says whether there was one.
    pub fn release_wind_up(&mut self) -> bool {
        if self.release_at_top() {
            return true;
        }
        let Some(held) = self
            .state
            .wind_up
            .as_ref()
            .filter(|wind_up| wind_up.released)
            .map(|wind_up| self.state.now - wind_up.began)
        else {
            return false;
        };
        self.predict(None, Action::Release { held });
        self.release_after(held);
        true
    }

    pub fn release_at_top(&mut self) -> bool {
        let letting_go =
            self.state.wind_up.as_ref().filter(|wind_up| wind_up.kind == WindUpKind::Step { release_at_top: true });
        let held = letting_go
            .and_then(|wind_up| Some(self.state.now - wind_up.began).filter(|&held| held >= wind_up.ladder.ceiling()));
        held.map(|held| self.release_after(held)).is_some()
    }

    pub fn release_after(&mut self, held: Time) {
        let threshold = self.threshold();
        let Some(wind_up) = self.state.wind_up.take() else { return };
        let input = wind_up.input;
        let charged = held >= threshold;
        let level = if charged { wind_up.ladder.level(held) } else { 0 };
        let rung = wind_up.ladder.rung(level);
        self.emit(EventKind::ChargeReleased { held, charged, level });
        self.state.controls.buffer.retain(|entry| entry.is_press() || entry.input != input);
        match wind_up.kind {
            WindUpKind::Step { .. } => {
                self.hold_step_open(self.state.beat + Time::FLICK);
                // However early it was let go, the release waits for the step's window.
                let lifetime = self.state.step_over() - self.state.beat - Time::FLICK;
                let entry = self.entry(input, Stroke::Charged { held, rung });
                self.state.controls.buffer.push(super::controls::Entry { lifetime, ..entry });
            }
            WindUpKind::Weapon { ordinary } if charged => {
                let charge = self.state.charge(self.library);
                let ability =
                    charge.and_then(|charge| charge.ability).filter(|&ability| self.library.abilities.has(ability));
                self.swing(
                    ability.or(ordinary),
                    Launch { rung, rate_factor: charge.map_or(1.0, |charge| charge.play_rate), ..Launch::default() },
                );
            }
            WindUpKind::Weapon { ordinary } => {
                if !self.tap_kept_chain(input) {
                    self.swing(ordinary, Launch::default());
                }
            }
        }
    }

    fn tap_kept_chain(&mut self, input: InputId) -> bool {
        if self.state.kept_until.is_none() {
            return false;
        }
        let library = self.library;
        self.state.links.retain(|link| !link.edge(library).is_auto());
        let (entry, place) = (self.entry(input, Stroke::Tap), self.state.controls.buffer.len());
        self.state.controls.buffer.push(entry);
        let continued = self.match_transition_with(Pass::All, |fit| fit.entry == Some(place));
        self.state.controls.buffer.retain(|entry| !matches!(entry.stroke, Stroke::Tap));
        if continued && self.state.kept_until.is_some() {
            self.abandon_chain();
        }
        continued
    }

    fn swing(&mut self, ability: Option<AbilityId>, launch: Launch) {
        self.abandon_chain();
        let Some(ability) = ability else { return };
        match self.gates(ability, Seen::All, cost_factor(launch.rung)) {
            Ok(()) => self.take_over(ability, launch),
            Err(reason) => self.emit(EventKind::SwingRefused { ability, reason }),
        }
    }

    /// The abilities that the weapon's wind-up may end in.
    pub fn swings(&self) -> impl Iterator<Item = AbilityId> + use<> {
        let swings = match self.state.wind_up.as_ref().map(|wind_up| wind_up.kind) {
            Some(WindUpKind::Weapon { ordinary }) => {
                [ordinary, self.state.charge(self.library).and_then(|charge| charge.ability)]
            }
            _ => [None; 2],
        };
        swings.into_iter().flatten()
    }

    /// Abandons either kind of wind-up, and with a step's its ability and combo.
    pub fn cancel_wind_up(&mut self) {
        if self.state.is_winding_step() { self.cancel_playing() } else { self.cancel_weapon_wind_up() }
    }

    pub fn cancel_weapon_wind_up(&mut self) {
        if self.state.is_winding_weapon() {
            self.state.wind_up = None;
            self.emit(EventKind::ChargeCancelled {});
            self.abandon_chain();
        }
    }

    /// Abandons a step's charge, whether it is still held or is waiting for the window.
    pub fn cancel_step_wind_up(&mut self) {
        self.state.controls.buffer.retain(|entry| !entry.is_charged());
        if self.state.is_winding_step() {
            self.state.wind_up = None;
            self.hold_step_open(self.state.beat);
            self.emit(EventKind::ChargeCancelled {});
        }
    }
}
