//! When a press would have got the player out of a blow, found by trying it on each frame.

use combowright_runtime::{Cast, EventKind, Input, InputName, Playback, Time};

use super::HitReport;
use crate::Timebase;
use crate::analysis::preview::Replay;
use crate::analysis::preview::strokes::TAP;
use crate::wording::same_tag;

/// No more than this many frames before the blow are tried.
const MOST_FRAMES: i64 = 90;
/// A blow that has not landed this long after it did is escaped, and not merely late.
const AFTERWARDS: Time = Time::from_millis(300);

impl Replay {
    /// A sentence that says which presses would have escaped a blow on the player, if any would.
    pub fn escape_from<'a>(&self, report: &'a HitReport, timebase: Timebase) -> Option<&'a str> {
        if report.target != Some(Cast::PLAYER) || !report.outcome.has_landed() || self.is_live() {
            return None;
        }
        let search =
            || self.interrupting_inputs().into_iter().find_map(|input| self.escape_by(&input, report, timebase));
        report.escape.get_or_init(search).as_deref()
    }

    /// The inputs of the player's abilities that can interrupt a move, such as a dodge.
    fn interrupting_inputs(&self) -> Vec<InputName> {
        let bundle = self.library.bundle();
        let entries = bundle.characters.get(&self.character).into_iter().flat_map(|character| &character.abilities);
        let cancels = || bundle.abilities.values().flat_map(|ability| &ability.cancels);
        let interrupting = entries.filter(|entry| {
            bundle.abilities.get(&entry.ability).is_some_and(|it| it.interrupts)
                || cancels().any(|cancel| cancel.by == entry.ability)
        });
        let input_of = |tag: &str| bundle.settings.inputs.iter().find(|input| same_tag(&input.tag, tag));
        interrupting.filter_map(|entry| Some(input_of(entry.input.as_ref()?)?.id.clone())).collect()
    }

    /// Finds the last run of frames, after the attacker began its move, on which one input escapes.
    fn escape_by(&self, input: &InputName, report: &HitReport, timebase: Timebase) -> Option<String> {
        let last = timebase.frames(report.t).floor() as i64;
        let first = (timebase.frames(report.swung_at).ceil() as i64).max(last - MOST_FRAMES);
        let mut before = self.at(timebase.time(first as f64) - Time::FLICK);
        let mut run = None;
        for frame in first..=last {
            let at = timebase.time(frame as f64);
            before.run_through(at - Time::FLICK, &mut Vec::new()).ok()?;
            if escapes(before.clone(), input, at, report) {
                let from = run.filter(|&(_, to)| to == frame - 1).map_or(frame, |(from, _)| from);
                run = Some((from, frame));
            }
        }
        let words = |frame: i64| timebase.words(timebase.time(frame as f64));
        run.map(|(from, to)| match from == to {
            true => format!("Pressing {input} at {} escapes it.", words(from)),
            false => format!("Pressing {input} from {} to {} escapes it.", words(from), words(to)),
        })
    }
}

fn escapes(mut playback: Playback, input: &InputName, at: Time, report: &HitReport) -> bool {
    let mut events = Vec::new();
    let is_played = playback.push(at, Input::Press(input.clone())).is_ok()
        && playback.push(at + TAP, Input::Release(input.clone())).is_ok()
        && playback.run_through(report.t + AFTERWARDS, &mut events).is_ok();
    let is_hurt = events.iter().filter(|event| event.is_players()).any(|event| {
        matches!(event.kind, EventKind::HitTaken { attacker, flinched, damage, .. }
            if attacker == Some(report.attacker) && (flinched || damage >= report.damage))
    });
    is_played && !is_hurt
}
