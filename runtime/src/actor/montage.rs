//! An active ability's timeline, apart from its hits: montage windows, root motion, a weapon swap and its end.

use super::in_progress::{ActiveAbility, Cursor};
use super::simulation::Simulation;
use crate::assets::RootMotion;
use crate::library::ability::{AbilityDef, Notify};
use crate::{AbilityId, EventKind, Time};

/// The event that starts a root motion which has `duration` left to run.
pub(super) fn root_motion_started(ability: AbilityId, motion: &RootMotion, duration: Time) -> EventKind {
    let RootMotion { strength, direction, gravity, .. } = *motion;
    EventKind::RootMotionStarted { ability, strength, duration, direction, gravity }
}

impl ActiveAbility {
    /// Whether ending it now would have more to report.
    #[inline]
    pub fn leaves_something_open(&self) -> bool {
        self.has_root_motion
            || !self.open_windows.is_empty()
            || self.hit_windows.iter().any(|window| window.struck.is_empty())
    }

    /// Takes the next notify if its time has come. One that would begin something as the ability ends is skipped.
    fn pop_due_notify(&mut self, def: &AbilityDef, now: Time) -> Option<Notify> {
        loop {
            let Cursor { index, due: time } = self.next_notify;
            let &(_, notify) = def.notifies.get(index).filter(|_| time <= now)?;
            self.seek_notify(def, index + 1);
            let begins_something = matches!(notify, Notify::OpenWindow(_) | Notify::StartRootMotion);
            if !begins_something || time < self.ends {
                return Some(notify);
            }
        }
    }

    /// Opens or closes what a notify says, and returns the event for that. A weapon swap is left to the caller.
    fn apply_notify(&mut self, def: &AbilityDef, notify: Notify) -> Option<EventKind> {
        let ability = self.ability;
        match notify {
            Notify::OpenWindow(window) => {
                self.open_windows.push(window as u32);
                Some(EventKind::MontageWindowOpened { ability, tag: def.window_tags[window] })
            }
            Notify::CloseWindow(window) => {
                let index = self.open_windows.iter().position(|&open| open as usize == window)?;
                self.open_windows.remove(index);
                Some(EventKind::MontageWindowClosed { ability, tag: def.window_tags[window] })
            }
            Notify::StartRootMotion => {
                let motion = def.root_motion.as_ref()?;
                self.has_root_motion = true;
                Some(root_motion_started(ability, motion, motion.duration.at_rate(self.rate)))
            }
            Notify::StopRootMotion => {
                let was_moving = std::mem::take(&mut self.has_root_motion);
                was_moving.then_some(EventKind::RootMotionStopped { ability, cancelled: false })
            }
            Notify::SwapWeapon { .. } => None,
        }
    }
}

impl Simulation<'_> {
    #[inline]
    pub fn run_notifies(&mut self) {
        if self.state.active_abilities.iter().any(|active| active.next_notify.due <= self.state.local_time) {
            self.run_due_notifies();
        }
    }

    #[inline(never)]
    fn run_due_notifies(&mut self) {
        let now = self.state.local_time;
        let mut swap = None;
        for index in 0..self.state.active_abilities.len() {
            let def = &self.library.abilities[self.state.active_abilities[index].ability];
            while let Some(notify) = self.state.active_abilities[index].pop_due_notify(def, now) {
                if let Notify::SwapWeapon { weapon, hand } = notify {
                    swap = Some((weapon, hand));
                } else if let Some(event) = self.state.active_abilities[index].apply_notify(def, notify) {
                    self.emit(event);
                }
            }
        }
        // A swap can start and end abilities, so it waits until they have all been walked.
        if let Some((weapon, hand)) = swap {
            self.change_weapon(weapon, hand);
        }
    }

    /// Ends the abilities that have reached their length. A step's wind-up loops until it is let go.
    #[inline]
    pub fn end_finished_abilities(&mut self) {
        if self.state.active_abilities.iter().any(|active| active.ends <= self.state.local_time) {
            self.end_abilities_past_their_length();
        }
    }

    #[inline(never)]
    fn end_abilities_past_their_length(&mut self) {
        let now = self.state.local_time;
        let is_looping = self.state.is_winding_up_step();
        let is_finished = |active: &ActiveAbility| active.ends <= now && (active.in_background || !is_looping);
        while let Some(index) = self.state.active_abilities.iter().position(is_finished) {
            self.end_ability(index, false);
        }
    }

    /// Reports the end of all that an ability leaves open.
    pub fn close_montage(&mut self, ended: &ActiveAbility, cancelled: bool) {
        let ability = ended.ability;
        let def = &self.library.abilities[ability];
        for window in ended.hit_windows.iter().filter(|window| !cancelled && window.struck.is_empty()) {
            self.report_miss(ability, def.hits[window.hit].index);
        }
        for &window in &ended.open_windows {
            self.emit(EventKind::MontageWindowClosed { ability, tag: def.window_tags[window as usize] });
        }
        if ended.has_root_motion {
            self.emit(EventKind::RootMotionStopped { ability, cancelled });
        }
    }
}
