//! Bevy's time as the runtime's.

use std::time::Duration;

use combowright_runtime::Time;

/// Adds up frames. It rounds only their sum to flicks, so it does not drift from Bevy's time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock(Duration);

impl Clock {
    /// Lets a frame pass, and returns the time at its end.
    pub fn tick(&mut self, frame: Duration) -> Time {
        const MILLISECOND: Duration = Duration::from_millis(1);
        const FLICKS_A_MILLISECOND: u128 = Time::from_millis(1).flicks() as u128;
        self.0 = self.0.saturating_add(frame);
        let flicks = self.0.as_nanos() * FLICKS_A_MILLISECOND / MILLISECOND.as_nanos();
        i64::try_from(flicks).map_or(Time::NEVER, Time::from_flicks)
    }
}
