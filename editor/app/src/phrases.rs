//! Wording that several panels share.

use combowright_project::Timebase;
use combowright_runtime::Time;

/// "+3f".
pub fn signed_frames(timebase: Timebase, time: Time) -> String {
format!("{}{}", if time > Time::ZERO { "+" } else { "" }, timebase.in_frames(time))
}

pub fn advantage_words(timebase: Timebase, advantage: Time) -> String {
if advantage > Time::ZERO {
format!("A true combo: at its earliest, the next hit lands with {} of hitstun left.", timebase.in_frames(advantage))
} else {
format!("Not a true combo: even at its earliest, the target is free {} before the next hit.", timebase.in_frames(Time::ZERO - advantage))
}
}
