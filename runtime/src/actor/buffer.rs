//! The input buffer: how a press or a release enters it, is used up, or expires.

use super::controls::{BufferedInput, BufferedKind, InputMatch};
use super::expiry::ExpiryReason;
use super::simulation::Simulation;
use crate::library::query::Trigger;
use crate::{BufferLifetime, BufferScope, EventKind, InputId, PressUse};

/// The most inputs that the buffer holds. Every instant reads them all, so a flood of presses must not pile up.
const CAPACITY: usize = 256;

impl Simulation<'_> {
    /// Makes a press or a release that arrives now.
    pub fn new_buffered_input(&self, input: InputId, kind: BufferedKind) -> BufferedInput {
        let state = &*self.state;
        let BufferLifetime { lifetime, source } = self.buffer_lifetime();
        BufferedInput {
            input,
            kind,
            serial: state.controls.next_serial,
            at: state.now,
            combo_time: state.combo_time,
            lifetime,
            source,
            direction: state.controls.direction,
            down: state.controls.inputs_down(),
            waits_until: state.now,
            charge_blocked_by: None,
            expiry_reason: ExpiryReason::default(),
        }
    }

    /// How long a press that arrives now waits.
    fn buffer_lifetime(&self) -> BufferLifetime {
        let combo = self.state.active_combo.as_ref();
        let scope = BufferScope {
            combo: combo.map(|combo| combo.combo),
            ability: combo.map_or(self.state.playing().map(|playing| playing.ability), |combo| combo.opener),
            character: Some(self.state.character),
            ..BufferScope::default()
        };
        self.library.buffer_lifetime_in(combo.map(|combo| combo.step(self.library)), scope)
    }

    pub fn add_to_buffer(&mut self, mut buffered: BufferedInput) {
        if self.state.controls.buffer.len() >= CAPACITY {
            self.expire(0);
        }
        // A server keeps it for as long as the request that names it may be delayed.
        buffered.lifetime += self.leniency();
        let controls = &mut self.state.controls;
        controls.next_serial = controls.next_serial.wrapping_add(1);
        controls.buffer.push(buffered);
    }

    /// Takes a match's input out of the buffer, and with it the presses that completed its chord within the grace.
    pub fn consume_input(&mut self, matched: InputMatch, trigger: &Trigger, used_for: PressUse) {
        let Some(index) = matched.buffer_index else { return };
        let used = self.state.controls.buffer.remove(index);
        if used.is_press() {
            self.emit(EventKind::PressUsed { input: used.input, pressed_at: used.at, used_for });
        }
        for &input in &trigger.chords {
            if let Some(index) = self.state.controls.chord_partner(input, used.at, self.library.settings.chord_grace) {
                let pressed_at = self.state.controls.buffer.remove(index).at;
                self.emit(EventKind::PressUsed { input, pressed_at, used_for: PressUse::Chord {} });
            }
        }
    }

    #[inline]
    pub fn expire_buffer(&mut self) {
        let now = self.state.now;
        let combo_time = self.state.combo_time;
        // The chord grace is in world time, which a hastened character's buffer would outrun.
        let is_over = |buffered: &BufferedInput| buffered.expires() <= combo_time && buffered.waits_until <= now;
        while let Some(index) = self.state.controls.buffer.iter().position(is_over) {
            self.expire(index);
        }
    }

    /// Drops the releases that expired since the last instant. Nothing listened for them, so they had no instant.
    #[inline]
    pub fn drop_expired_releases(&mut self) {
        let buffer = &mut self.state.controls.buffer;
        if !buffer.is_empty() {
            buffer.retain(|buffered| !buffered.is_release() || buffered.expires() > self.previous_combo_time);
        }
    }

    #[inline(never)]
    fn expire(&mut self, index: usize) {
        let expired = self.state.controls.buffer.remove(index);
        if expired.is_press() {
            self.emit(EventKind::PressExpired {
                input: expired.input,
                pressed_at: expired.at,
                reason: expired.expiry_reason.reason,
                transition: expired.expiry_reason.transition,
                ability: expired.expiry_reason.ability,
                buffer: expired.lifetime,
                buffer_from: expired.source,
            });
        }
    }
}
