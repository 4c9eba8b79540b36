//! The input buffer: how a press or a release enters it, is used up, or expires.

use smallvec::SmallVec;

use super::controls::{BufferedInput, BufferedKind, InputMatch};
use super::expiry::ExpiryReason;
use super::simulation::Simulation;
use super::state::State;
use crate::assets::InputKind;
use crate::library::query::Trigger;
use crate::{BufferLifetime, BufferScope, EventKind, InputId, Library, PressUse, Time};

/// The most inputs that the buffer holds. Every instant reads them all, so a flood of presses must not pile up.
const CAPACITY: usize = 256;

/// Drops an input. It is usually the only one, and then nothing is moved.
#[inline]
fn remove(buffer: &mut Vec<BufferedInput>, index: usize) {
    if index + 1 == buffer.len() {
        buffer.truncate(index);
    } else {
        buffer.remove(index);
    }
}

impl State {
    /// Whether there is a press, or else a release or a held button of a kind that something asks for.
    #[inline(always)]
    pub fn has_usable_input(&self, library: &Library) -> bool {
        let controls = &self.controls;
        if !controls.has_input() {
            return false;
        }
        let is_down = !controls.down.is_empty();
        // With nothing playing, an ability may repeat for a button that is down.
        if !controls.buffer.iter().all(BufferedInput::is_release) || (is_down && self.playing().is_none()) {
            return true;
        }
        let awaited = if self.is_quiet() { self.plan.awaited } else { self.awaited_kinds(library) };
        (awaited.has(InputKind::Release) && !controls.buffer.is_empty()) || (awaited.has(InputKind::Hold) && is_down)
    }
}

impl Simulation<'_> {
    /// Puts a press or a release that arrives now at the end of the buffer. The caller says which buttons are down.
    #[inline(always)]
    pub fn new_buffered_input(&mut self, input: InputId, kind: BufferedKind) -> &mut BufferedInput {
        let BufferLifetime { lifetime, source } = self.buffer_lifetime();
        let State { now, combo_time, ref mut controls, .. } = *self.state;
        // Room for one is all that many characters need, and a crowd's buffers then lie on fewer pages.
        if controls.buffer.capacity() == 0 {
            controls.buffer.reserve_exact(1);
        }
        controls.buffer.push_mut(BufferedInput {
            input,
            kind,
            serial: controls.next_serial,
            at: now,
            combo_time,
            lifetime,
            source,
            direction: controls.direction,
            down: SmallVec::new(),
            waits_until: now,
            charge_blocked_by: None,
            expiry_reason: ExpiryReason::default(),
        })
    }

    /// How long a press that arrives now waits.
    #[inline(always)]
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

    /// Buffers a press or a release that arrives now.
    #[inline(always)]
    pub fn add_to_buffer(&mut self, input: InputId, kind: BufferedKind) {
        if self.state.controls.buffer.len() >= CAPACITY {
            self.expire(0);
        }
        let waits_for_chord = matches!(kind, BufferedKind::Press) && self.could_join_chord(input);
        let grace = self.library.settings.chord_grace;
        let leniency = self.leniency();
        let buffered = self.new_buffered_input(input, kind);
        if waits_for_chord {
            buffered.waits_until += grace;
            buffered.lifetime = buffered.lifetime.max(grace);
        }
        // A server keeps it for as long as the request that names it may be delayed.
        if leniency > Time::ZERO {
            buffered.lifetime += leniency;
        }
        self.state.controls.next_serial = self.state.controls.next_serial.wrapping_add(1);
    }

    /// Takes a match's input out of the buffer, and with it the presses that completed its chord within the grace.
    pub fn consume_input(&mut self, matched: InputMatch, trigger: &Trigger, used_for: PressUse) {
        let Some(index) = matched.buffer_index else { return };
        let used @ &BufferedInput { input, at, .. } = &self.state.controls.buffer[index];
        if used.is_press() {
            self.emit(EventKind::PressUsed { input, pressed_at: at, used_for });
        }
        remove(&mut self.state.controls.buffer, index);
        for &input in &trigger.chords {
            if let Some(index) = self.state.controls.chord_partner(input, at, self.library.settings.chord_grace) {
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
    #[inline(never)]
    pub fn drop_expired_releases(&mut self) {
        let previous_combo_time = self.state.turn.previous_combo_time;
        let buffer = &mut self.state.controls.buffer;
        let has_expired = |buffered: &BufferedInput| buffered.is_release() && buffered.expires() <= previous_combo_time;
        while let Some(index) = buffer.iter().rposition(has_expired) {
            remove(buffer, index);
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
