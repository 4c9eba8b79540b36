//! Applying what the host has pushed, and the life of a buffered entry.

use super::agenda::Pending;
use super::controls::{Entry, Fit, Held, Stroke};
use super::instant::Run;
use super::tags::Seen;
use super::verdict::Verdict;
use crate::augments::Term;
use crate::library::query::Trigger;
use crate::{Broadcast, BufferLifetime, BufferScope, Command, EventKind, Input, InputId, Use};

/// The most entries that the buffer holds. Every instant reads them all, so a flood of presses must not pile up.
const CAPACITY: usize = 256;

impl Run<'_> {
    pub fn apply_inputs(&mut self, pending: &mut Pending) {
        let (library, now) = (self.library, self.state.now);
        let mut any = false;
        while let Some((_, input)) = pending.pop_front_if(|(stamp, _)| *stamp <= now) {
            self.apply(&input);
            any = true;
        }
        if any {
            let bar = self
                .state
                .charge(library)
                .and_then(|charge| Some((charge.input, self.state.any_of(library, Seen::All, &charge.blocked)?)));
            let controls = &mut self.state.controls;
            for entry in controls.buffer.iter_mut().filter(|entry| entry.at == now) {
                entry.barred = bar.filter(|&(input, _)| input == entry.input).map(|(_, tag)| tag);
                entry.direction = controls.direction;
                entry.down = controls.down.iter().map(|held| held.input).collect();
            }
        }
    }

    /// Its names were checked when it was pushed, so none is missing here.
    fn apply(&mut self, input: &Input) -> Option<()> {
        let (library, now) = (self.library, self.state.now);
        match input {
            Input::Press(input) => self.press(library.id(input)?),
            Input::Release(input) => self.release(library.id(input)?),
            Input::Direction(direction) => self.state.controls.steer(now, *direction),
            Input::AddTag(tag) => self.state.game_tags.add(library, tag),
            Input::RemoveTag(tag) => self.state.game_tags.remove(tag),
            Input::TakeHit(hit) => self.take_hit(hit),
            Input::SetAttribute(set) => self.set_attribute(library.id(&set.attribute)?, set.value),
            Input::ApplyEffect(call) => {
                self.apply_effect(library.id(&call.effect)?, call.seconds, call.magnitude, None)
            }
            Input::RemoveEffect(effect) => self.remove_effect(library.id(effect)?),
            Input::Equip(equip) => {
                let term = Term::new(equip.lifetime, equip.seconds, equip.uses);
                self.equip(library.id(&equip.ability)?, library.id(&equip.augment)?, equip.pool, term);
            }
            Input::Unequip(unequip) => self.unequip(library.id(&unequip.ability)?, library.id(&unequip.augment)?),
            Input::SetLevel(set) => self.state.instance_mut(library, library.id(&set.ability)?).level = set.level,
            Input::Broadcast(broadcast) => self.broadcast_from_game(broadcast)?,
            Input::GrantCombo(grant) => drop(self.state.grant(library, grant).ok()?),
            Input::RevokeCombo(grant) => self.state.revoke_oldest(library, grant).ok()?,
            Input::LockCombo(grant) => self.state.lock(library, grant).ok()?,
            Input::UnlockCombo(grant) => self.state.unlock(library, grant).ok()?,
            Input::Activate(ability) => self.request(|run| run.request_activation(library.id(ability))),
            Input::StartCombo(combo) => self.request(|run| run.request_combo(library.id(combo))),
            Input::RequestTransition(node) => self.request(|run| run.request_transition(library.id(node))),
            Input::Weapon(weapon) => self.change_weapon(library.id(weapon), None),
            Input::Hand(hand) => self.change_weapon(None, library.nearest_tag(hand)),
            Input::Hitstop(duration) => self.freeze(*duration),
            Input::Dilation(rate) => self.state.clock.dilate(now, *rate),
            Input::Command(Command::CancelCharge) => self.cancel_wind_up(),
            Input::Command(Command::CancelAbility) => self.cancel_playing(),
            Input::Command(Command::Respawn) => self.respawn(),
            Input::Command(Command::Recheck) => {}
        }
        Some(())
    }

    fn broadcast_from_game(&mut self, broadcast: &Broadcast) -> Option<()> {
        let library = self.library;
        let mut abilities = match &broadcast.ability {
            Some(ability) => vec![library.id(ability)?],
            None => self
                .state
                .instances
                .iter()
                .map(|instance| instance.ability)
                .chain(self.state.observation.ability)
                .collect(),
        };
        abilities.sort_by_key(|&ability| library.name(ability));
        abilities.dedup();
        let event = library.nearest_tag(&broadcast.event)?;
        abilities.into_iter().for_each(|ability| self.broadcast(ability, event, broadcast.magnitude, broadcast.target));
        Some(())
    }

    fn press(&mut self, input: InputId) {
        let (library, now) = (self.library, self.state.now);
        self.state.controls.down.retain(|held| held.input != input);
        self.state.controls.down.push(Held { input, since: now, spent: false });
        if library.rules.inputs[input.index()].native {
            self.emit(EventKind::PressUsed { input, pressed_at: now, used_for: Use::Native {} });
            return self.emit(EventKind::NativeInput { input, pressed: true });
        }
        let mut entry = self.entry(input, Stroke::Press);
        if self.could_join_chord(input) {
            entry.waits_until = now + library.rules.chord_grace;
            entry.lifetime = entry.lifetime.max(library.rules.chord_grace);
        }
        self.buffer(entry);
        self.tell_playing(input, true);
    }

    fn release(&mut self, input: InputId) {
        let down = &mut self.state.controls.down;
        let Some(place) = down.iter().position(|held| held.input == input) else { return };
        let held = self.state.now - down.remove(place).since;
        if self.library.rules.inputs[input.index()].native {
            return self.emit(EventKind::NativeInput { input, pressed: false });
        }
        let entry = self.entry(input, Stroke::Release { held });
        self.buffer(entry);
        self.state
            .wind_up
            .iter_mut()
            .filter(|wind_up| wind_up.input == input)
            .for_each(|wind_up| wind_up.released = true);
        self.tell_playing(input, false);
        if self.state.playing().is_some_and(|run| run.held_by == Some(input)) {
            self.end_playing(true);
        }
    }

    fn buffer(&mut self, entry: Entry) {
        if self.state.controls.buffer.len() >= CAPACITY {
            self.expire(0);
        }
        self.state.controls.strokes = self.state.controls.strokes.wrapping_add(1);
        // A server keeps it for as long as the request that names it may be delayed.
        let entry = Entry { lifetime: entry.lifetime + self.leniency(), ..entry };
        self.state.controls.buffer.push(entry);
    }

    fn tell_playing(&mut self, input: InputId, pressed: bool) {
        let Some(ability) = self.state.playing().map(|run| run.ability) else { return };
        let tag = self.library.rules.tag_of(input);
        if self.state.set(self.library).any(|entry| entry.ability == ability && entry.input == tag) {
            self.emit(EventKind::AbilityInput { ability, input, pressed });
        }
    }

    /// An entry that arrives now.
    pub fn entry(&self, input: InputId, stroke: Stroke) -> Entry {
        let state = &*self.state;
        let BufferLifetime { lifetime, source } = self.lifetime();
        Entry {
            input,
            stroke,
            serial: state.controls.strokes,
            at: state.now,
            beat: state.beat,
            lifetime,
            source,
            direction: state.controls.direction,
            down: state.controls.down.iter().map(|held| held.input).collect(),
            waits_until: state.now,
            barred: None,
            verdict: Verdict::default(),
        }
    }

    /// How long a press that arrives now waits.
    fn lifetime(&self) -> BufferLifetime {
        let (library, chain) = (self.library, self.state.chain.as_ref());
        let scope = BufferScope {
            combo: chain.map(|chain| chain.combo),
            ability: chain.map_or(self.state.playing().map(|run| run.ability), |chain| chain.root),
            character: Some(self.state.character),
            ..BufferScope::default()
        };
        library.buffer_lifetime_in(chain.map(|chain| chain.step(library)), scope)
    }

    /// Takes a fit's entry out of the buffer, and the presses that completed its chord within the grace.
    pub fn use_up(&mut self, fit: Fit, trigger: &Trigger, used_for: Use) {
        let Some(entry) = fit.entry.map(|index| self.state.controls.buffer.remove(index)) else { return };
        if entry.is_press() {
            self.emit(EventKind::PressUsed { input: entry.input, pressed_at: entry.at, used_for });
        }
        for &input in &trigger.chords {
            if let Some(index) = self.state.controls.partner(input, entry.at, self.library.rules.chord_grace) {
                let pressed_at = self.state.controls.buffer.remove(index).at;
                self.emit(EventKind::PressUsed { input, pressed_at, used_for: Use::Chord {} });
            }
        }
    }

    pub fn expire_buffer(&mut self) {
        let (now, beat) = (self.state.now, self.state.beat);
        // The chord grace is in world time, which a hastened character's buffer would outrun.
        let is_over = |entry: &Entry| entry.expires() <= beat && entry.waits_until <= now;
        while let Some(index) = self.state.controls.buffer.iter().position(is_over) {
            self.expire(index);
        }
    }

    fn expire(&mut self, index: usize) {
        let entry = self.state.controls.buffer.remove(index);
        if entry.is_press() {
            let Entry { input, at: pressed_at, lifetime: buffer, source: buffer_from, verdict, .. } = entry;
            let Verdict { reason, transition, ability, .. } = verdict;
            self.emit(EventKind::PressExpired { input, pressed_at, reason, transition, ability, buffer, buffer_from });
        }
    }
}
