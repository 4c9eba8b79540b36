//! What the preview and `run` say of a recording that a game has captured.

use combowright_runtime::{Actor, BufferedPress, Time};

use super::Verdict;

/// The sentence that goes with the mark of where a run leaves its capture. `at` is that time, in words.
pub fn past_capture_in_words(at: &str) -> String {
    format!("At {at} the run goes past what was captured, and the stand-ins answer from there.")
}

/// "42 s" or "3 min 5 s": how long a playtest is, or how far into a game.
pub fn length_in_words(length: Time) -> String {
    let seconds = length.seconds().round() as i64;
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, 0, seconds) => format!("{seconds} s"),
        (0, minutes, seconds) => format!("{minutes} min {seconds} s"),
        (hours, minutes, _) => format!("{hours} h {minutes} min"),
    }
}

/// The verdicts on the presses that a capture has cut off.
pub(super) fn unsettled_verdicts(actor: &Actor, end: Time) -> impl Iterator<Item = Verdict> {
    actor.buffer().map(move |BufferedPress { input, pressed_at, .. }| Verdict {
        input,
        pressed_at,
        settled_at: end,
        worked: false,
        headline: format!("{} was still waiting", actor.library().name(input)),
        detail: "It was in the buffer when the capture ended.".into(),
        place: None,
    })
}
