//! Presses that cancel a move, and those that came too early to.

use combowright_runtime::assets::Clock;
use combowright_runtime::{AbilityId, ComboId, Event, EventKind, NodeId, Reason, Time, builtin};

use super::{Explanation, Verdicts};
use crate::AssetKind;
use crate::wording::is_under;

/// The playing ability, and how far it has got.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    ability: Option<AbilityId>,
    step: Option<(ComboId, NodeId)>,
    play_rate: f64,
    started: Time,
    /// How long it had played by `runs_from`, before which hitstop holds it still.
    played: Time,
    runs_from: Time,
}

impl Progress {
    pub fn follow(&mut self, event: &Event) {
        match event.kind {
            EventKind::AbilityActivated { ability, play_rate, in_background: false, .. } => {
                let runs_from = self.runs_from.max(event.t);
                *self = Self {
                    ability: Some(ability),
                    step: None,
                    play_rate,
                    started: event.t,
                    played: Time::ZERO,
                    runs_from,
                };
            }
            EventKind::StepEntered { combo, step, .. } => self.step = Some((combo, step)),
            EventKind::AbilityEnded { ability, .. } if Some(ability) == self.ability => self.ability = None,
            EventKind::Hitstop { duration, .. } => {
                self.played = self.played_by(event.t);
                self.runs_from = self.runs_from.max(event.t + duration);
            }
            _ => {}
        }
    }

    /// The same on the world's clock, which hitstop does not hold.
    fn without_hitstop(self) -> Self {
        Self { played: Time::ZERO, runs_from: self.started, ..self }
    }

    fn played_by(&self, time: Time) -> Time {
        self.played + (time - self.runs_from).max(Time::ZERO)
    }

    /// How long it is from a time until the montage reaches a position. It is not above zero once that has passed.
    fn until(&self, position: Time, time: Time) -> Time {
        position.at_rate(self.play_rate) - self.played_by(time)
    }
}

impl Verdicts<'_> {
    /// What an ability that activated at a time cut short, if anything.
    pub(super) fn cut_short_words(&self, time: Time) -> Option<String> {
        let progress = self.history.progress;
        let name = self.library.name(progress.ability?);
        let hits = &self.library.bundle().abilities.get(name)?.hits;
        let missed = hits.iter().filter(|hit| progress.until(hit.at, time) > Time::ZERO).count();
        let when = match (missed, hits.len()) {
            (_, 0) => String::new(),
            (0, 1) => ", after its hit".into(),
            (_, 1) => ", before its hit".into(),
            (0, _) => ", after its hits".into(),
            (missed, all) if missed == all => ", before its hits".into(),
            (missed, all) => format!(", before {missed} of its {all} hits"),
        };
        let position = progress.played_by(time).scaled(progress.play_rate);
        Some(format!("It cut {name} short at {}{when}.", self.time(position)))
    }

    /// Explains a press for an ability that can cancel the playing one, if it expired before it could.
    pub(super) fn early_cancel(&self, reason: Reason, by: AbilityId, expired_at: Time) -> Option<Explanation> {
        let library = self.library;
        let is_phase = matches!(reason, Reason::BlockedTag { tag, .. } if is_under(library.name(tag), builtin::PHASE));
        // Phases follow the project's clock, and a montage's windows and cancels always follow the montage.
        let runs_through_hitstop = is_phase && library.bundle().settings.clock == Clock::World;
        let progress =
            if runs_through_hitstop { self.history.progress.without_hitstop() } else { self.history.progress };
        let playing = progress.ability?;
        let name = library.name(playing);
        let asset = library.bundle().abilities.get(name)?;
        let found = library.cancel_times(library.id(self.character)?, playing, progress.step);
        let times = found.iter().find(|times| times.by == Some(by))?;
        let next = times.open.iter().find(|open| progress.until(open.end, expired_at) > Time::ZERO);
        let opens = next.map_or(asset.montage.length, |open| open.start);
        let early = Some(progress.until(opens, expired_at)).filter(|&early| early > Time::ZERO)?;
        let by = library.name(by);
        let listed =
            asset.cancels.iter().position(|cancel| *cancel.by == *by && (next.is_none() || cancel.from == opens));
        let listed = listed.map(|index| self.ability(playing).at("cancels").at(index));
        let early = self.time(early);
        let (headline, place) = match reason {
            Reason::BlockedTag { tag, .. } => (
                format!("was blocked by {}, {early} too early", library.name(tag)),
                Some(AssetKind::Ability.key(by).at("tags").at("blocked")),
            ),
            Reason::Busy { playing: busy, .. } if busy == playing => {
                let listed = listed?;
                (
                    format!("expired {early} too early"),
                    Some(if next.is_some() { listed.at("from") } else { listed.at("until") }),
                )
            }
            _ => return None,
        };
        let position = self.time(progress.played_by(expired_at).scaled(progress.play_rate));
        let opens = self.time(opens);
        let rule = match next {
            Some(_) => format!("{by} can cancel {name} from {opens}."),
            None => format!("{by} has to wait for {name} to end, at {opens}."),
        };
        Some(Explanation::failure(headline, format!("{rule} The buffer ran out at {position}."), place))
    }
}
