//! Applying the inputs that the host has pushed.

use super::controls::{BufferedKind, HeldInput};
use super::pending::{PendingInputs, PlayerInput};
use super::simulation::Simulation;
use super::tags::TagScope;
use crate::augments::AugmentLifetime;
use crate::library::character::SetEntryDef;
use crate::{AbilityId, Broadcast, Command, Error, EventKind, Input, InputId, PressUse, RemovalReason};

impl Simulation<'_> {
    /// Applies the inputs that are due, of which there is at least one.
    #[inline(never)]
    pub fn apply_inputs(&mut self, pending: &mut PendingInputs) {
        if let Some(input) = pending.take_first() {
            self.apply_player_input(input);
            self.update_shared_augments(RemovalReason::Unequipped);
        }
        if pending.has_listed_due(self.state.now) {
            self.apply_listed_inputs(pending);
        }
        self.record_controls_in_new_inputs();
    }

    #[inline(never)]
    fn apply_listed_inputs(&mut self, pending: &mut PendingInputs) {
        let now = self.state.now;
        self.state.stir();
        pending.edit(self.library, |list| {
            while let Some((stamp, input)) = list.front()
                && *stamp <= now
            {
                let result = self.apply_input(input);
                debug_assert_eq!(result, Ok(()), "an input's names are checked when it is pushed");
                list.pop_front();
                self.update_shared_augments(RemovalReason::Unequipped);
            }
        });
    }

    #[inline]
    fn apply_player_input(&mut self, input: PlayerInput) {
        match input {
            PlayerInput::Press(input) => self.press(input),
            PlayerInput::Release(input) => self.release(input),
            PlayerInput::Direction(direction) => self.state.controls.move_stick(self.state.now, direction),
        }
    }

    /// Gives this instant's presses and releases the controls as they stand after all of its inputs.
    #[inline(always)]
    fn record_controls_in_new_inputs(&mut self) {
        let charge = self.state.weapon_charge(self.library);
        let charge_input = charge.map(|charge| charge.input);
        let blocking_tag =
            charge.and_then(|charge| self.state.first_tag_of(self.library, TagScope::All, &charge.blocked));
        let now = self.state.now;
        let controls = &mut self.state.controls;
        for buffered in controls.buffer.iter_mut().filter(|buffered| buffered.at == now) {
            buffered.charge_blocked_by = blocking_tag.filter(|_| charge_input == Some(buffered.input));
            buffered.direction = controls.direction;
            buffered.down.clear();
            for held in &controls.down {
                buffered.down.push(held.input);
            }
        }
    }

    #[inline(never)]
    fn apply_input(&mut self, input: &Input) -> Result<(), Error> {
        let library = self.library;
        let now = self.state.now;
        match input {
            Input::Press(input) => self.press(library.require(input)?),
            Input::Release(input) => self.release(library.require(input)?),
            Input::Direction(direction) => self.state.controls.move_stick(now, *direction),
            Input::AddTag(tag) => self.state.game_tags.add(library, tag),
            Input::RemoveTag(tag) => self.state.game_tags.remove(tag),
            Input::TakeHit(hit) => self.take_hit(hit),
            Input::SetAttribute(set) => self.set_attribute(library.require(&set.attribute)?, set.value),
            Input::ApplyEffect(call) => {
                self.apply_effect(library.require(&call.effect)?, call.seconds, call.magnitude, None);
            }
            Input::RemoveEffect(effect) => self.remove_effect(library.require(effect)?),
            Input::Equip(equip) => {
                let lifetime = AugmentLifetime::new(equip.lifetime, equip.seconds, equip.uses);
                let augment = library.require(&equip.augment)?;
                match &equip.on {
                    Some(query) => self.equip_shared(augment, query, lifetime),
                    None => self.equip(library.require(&equip.ability)?, augment, equip.pool, lifetime),
                }
            }
            Input::Unequip(unequip) => {
                let augment = library.require(&unequip.augment)?;
                match &unequip.on {
                    Some(query) => self.unequip_shared(augment, query),
                    None => self.unequip(library.require(&unequip.ability)?, augment),
                }
            }
            Input::SetLevel(set) => self.state.instance_mut(library, library.require(&set.ability)?).level = set.level,
            Input::Broadcast(broadcast) => self.broadcast_from_game(broadcast)?,
            Input::GrantCombo(grant) => {
                self.state.grant_combo(library, grant)?;
            }
            Input::RevokeCombo(grant) => self.state.revoke_oldest_grant(library, grant)?,
            Input::LockCombo(grant) => self.state.lock_combo(library, grant)?,
            Input::UnlockCombo(grant) => self.state.unlock_combo(library, grant)?,
            Input::Activate(ability) => self.request_activation(library.require(ability)?),
            Input::StartCombo(combo) => self.request_combo(library.require(combo)?),
            Input::RequestTransition(node) => self.request_transition(library.require(node)?),
            Input::Weapon(weapon) => self.change_weapon(library.id(weapon), None),
            Input::Hand(hand) => self.change_weapon(None, library.nearest_tag(hand)),
            Input::Hitstop(duration) => self.start_hitstop(*duration),
            Input::Dilation(rate) => self.state.clock.dilate(now, *rate),
            Input::Command(Command::CancelCharge) => self.cancel_wind_up(),
            Input::Command(Command::CancelAbility) => self.cancel_playing(),
            Input::Command(Command::Respawn) => self.respawn(),
            Input::Command(Command::Recheck) => {}
        }
        Ok(())
    }

    fn broadcast_from_game(&mut self, broadcast: &Broadcast) -> Result<(), Error> {
        let Some(event) = self.library.nearest_tag(&broadcast.event) else { return Ok(()) };
        let abilities = match &broadcast.ability {
            Some(ability) => vec![self.library.require(ability)?],
            None => self.abilities_that_listen(),
        };
        for ability in abilities {
            self.broadcast(ability, event, broadcast.magnitude, broadcast.target);
        }
        Ok(())
    }

    /// The abilities on which an augment or a condition could hear an event, in the order of their names.
    pub fn abilities_that_listen(&self) -> Vec<AbilityId> {
        let with_instances = self.state.instances.iter().map(|instance| instance.ability);
        let mut abilities: Vec<_> = with_instances.chain(self.state.observation.ability).collect();
        abilities.sort_by_key(|&ability| self.library.name(ability));
        abilities.dedup();
        abilities
    }

    fn press(&mut self, input: InputId) {
        let settings = &self.library.settings;
        let now = self.state.now;
        self.state.controls.down.retain(|held| held.input != input);
        self.state.controls.down.push(HeldInput { input, since: now, is_used: false });
        if settings.inputs[input.index()].native {
            self.emit(EventKind::PressUsed { input, pressed_at: now, used_for: PressUse::Native {} });
            self.emit(EventKind::NativeInput { input, pressed: true });
            return;
        }
        self.add_to_buffer(input, BufferedKind::Press);
        self.notify_playing_ability(input, true);
    }

    fn release(&mut self, input: InputId) {
        let down = &mut self.state.controls.down;
        let Some(index) = down.iter().position(|held| held.input == input) else { return };
        let held = self.state.now - down.remove(index).since;
        if self.library.settings.inputs[input.index()].native {
            self.emit(EventKind::NativeInput { input, pressed: false });
            return;
        }
        self.add_to_buffer(input, BufferedKind::Release { held });
        if let Some(wind_up) = &mut self.state.wind_up
            && wind_up.input == input
        {
            wind_up.released = true;
        }
        self.notify_playing_ability(input, false);
        if self.state.playing().is_some_and(|playing| playing.held_by == Some(input)) {
            self.state.stir();
            self.cancel_playing_ability_only();
        }
    }

    /// Reports a press or a release of the playing ability's own input.
    #[inline(always)]
    fn notify_playing_ability(&mut self, input: InputId, pressed: bool) {
        let Some(ability) = self.state.playing().map(|playing| playing.ability) else { return };
        let tag = self.library.settings.input_tag(input);
        let is_its_entry = |entry: &SetEntryDef| entry.ability == ability && entry.input == tag;
        let [of_weapon, of_character] = self.state.ability_lists(self.library);
        if of_weapon.iter().any(is_its_entry) || of_character.iter().any(is_its_entry) {
            self.emit(EventKind::AbilityInput { ability, input, pressed });
        }
    }
}
