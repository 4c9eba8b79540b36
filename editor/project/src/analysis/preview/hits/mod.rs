//! What came of each hit. The runtime decides it, and this gathers the events that tell of it.

mod escape;
mod mends;
mod words;

use std::sync::{Arc, OnceLock};

use combowright_runtime::assets::{DefenceKind, Recording};
use combowright_runtime::{
    AbilityId, Actor, AttributeId, Cast, Event, EventKind, Library, MissReason, Playback, TagId, TargetId, Time,
    builtin,
};
pub use words::HitVerdict;

use super::stun::StunTags;

/// How a hit ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HitOutcome {
    Landed,
    /// It landed in the same instant as its target's hit on the attacker.
    Traded,
    Blocked,
    Parried,
    /// The target was invulnerable.
    Evaded,
    /// A hit that had nobody to measure against has no gap.
    Missed(Option<Gap>),
}

/// How near a hit came.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    pub reason: MissReason,
    pub metres: f64,
    pub arc_needed: Option<f64>,
}

/// An ability that someone is playing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlayingMove {
    pub ability: AbilityId,
    pub play_rate: f64,
    pub until: Time,
}

/// One hit on one target, or one hit that missed.
#[derive(Clone, Debug)]
pub struct HitReport {
    pub t: Time,
    pub attacker: TargetId,
    pub ability: AbilityId,
    /// The hit's place in its ability.
    pub index: usize,
    /// When the attacker began its latest move.
    pub swung_at: Time,
    /// Whom it touched, or came nearest to. A stand-in is nobody.
    pub target: Option<TargetId>,
    pub outcome: HitOutcome,
    /// The tag of the defence that met it.
    pub defence: Option<TagId>,
    pub damage: f64,
    pub poise: f64,
    pub critical: bool,
    pub aftermath: Aftermath,
    /// The place in the log of the hit before it in the attacker's string, on the same target.
    pub previous: Option<usize>,
    /// The place in the log of the hit whose stun ended just as the attacker began this move.
    pub answers: Option<usize>,
    /// When the target's last stun ended, or would have.
    pub target_free_at: Option<Time>,
    /// What the target was doing.
    pub target_move: Option<PlayingMove>,
    /// The presses that would have escaped it. They are found when first asked for.
    escape: OnceLock<Option<String>>,
}

/// What a blow did to the one who took it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aftermath {
    /// Its Poise before and after.
    pub poise: Option<(f64, f64)>,
    pub knockback: f64,
    pub flinched: bool,
    /// When the stun that this blow gave ends.
    pub stunned_until: Option<Time>,
    /// How much sooner the attacker can act than the target.
    pub advantage: Option<Time>,
    pub interrupted: bool,
    pub staggered: bool,
    pub killed: bool,
}

impl HitOutcome {
    pub fn has_landed(self) -> bool {
        matches!(self, Self::Landed | Self::Traded)
    }
}

/// What the log remembers of one character.
#[derive(Clone, Debug, Default)]
struct Tracked {
    playing: Option<PlayingMove>,
    swung_at: Time,
    last_move_ended: Option<Time>,
    /// The place in the log of its string's last hit on each target.
    string: Vec<(TargetId, usize)>,
    free_at: Option<Time>,
    /// The place in the log of the last hit that stunned it.
    stunned_by: Option<usize>,
    /// The same, if its latest move began as that stun ended.
    answers: Option<usize>,
}

/// Every hit of a recording, by anyone, in order.
#[derive(Clone, Debug)]
pub struct HitLog {
    pub reports: Vec<HitReport>,
    library: Arc<Library>,
    /// What each character is called. The player goes by its character's name.
    names: Vec<String>,
    tracked: Vec<Tracked>,
    stun_tags: StunTags,
    poise: Option<AttributeId>,
}

fn place_of(actor: Option<TargetId>) -> usize {
    actor.map_or(0, |actor| actor.0 as usize)
}

impl HitLog {
    pub fn new(library: &Arc<Library>, recording: &Recording) -> Self {
        let cast = Cast::of(recording);
        let others = cast.iter().skip(1).map(|(_, name)| name.to_owned());
        let mut names: Vec<_> = [recording.character.to_string()].into_iter().chain(others).collect();
        if names[1..].contains(&names[0]) {
            names[0] = Cast::PLAYER_NAME.into();
        }
        Self {
            reports: Vec::new(),
            library: library.clone(),
            tracked: vec![Tracked::default(); names.len()],
            names,
            stun_tags: StunTags::of(library),
            poise: library.id(builtin::POISE),
        }
    }

    /// The log of a whole recording, or of its first `most_instants`. Each instant's events are shown to `on_events`.
    pub fn of(
        library: &Arc<Library>,
        recording: &Recording,
        most_instants: usize,
        mut on_events: impl FnMut(&[Event]),
    ) -> Option<Self> {
        let mut playback = Playback::new(library.clone(), recording).ok()?;
        let mut log = Self::new(library, recording);
        let mut events = Vec::new();
        for _ in 0..most_instants {
            if playback.step(&mut events).is_none() {
                break;
            }
            log.follow(&events, &playback);
            on_events(&events);
            events.clear();
        }
        Some(log)
    }

    pub fn name(&self, actor: TargetId) -> &str {
        self.names.get(place_of(Some(actor))).map_or("", String::as_str)
    }

    /// The hits from one time up to and including another.
    pub fn between(&self, from: Time, to: Time) -> &[HitReport] {
        let until = &self.reports[..self.reports.partition_point(|report| report.t <= to)];
        &until[until.partition_point(|report| report.t < from)..]
    }

    /// Takes in one instant: its events, and how it left things.
    pub fn follow(&mut self, events: &[Event], playback: &Playback) {
        let first_new = self.reports.len();
        for event in events {
            self.take_in(event);
        }
        let Some(fight) = playback.fight() else { return };
        for &actor in fight.active() {
            self.tracked[place_of(Some(actor))].playing = fight.actor(actor).and_then(playing_move);
        }
        for place in first_new..self.reports.len() {
            self.note_aftermath(place, first_new, events);
        }
        for event in events {
            self.note_stun(event);
        }
    }

    fn take_in(&mut self, event: &Event) {
        let tracked = &mut self.tracked[place_of(event.actor)];
        match event.kind {
            EventKind::AbilityEnded { .. } => tracked.last_move_ended = Some(event.t),
            EventKind::AbilityActivated { in_background: false, .. } => {
                tracked.swung_at = event.t;
                tracked.answers = tracked.stunned_by.filter(|_| tracked.free_at == Some(event.t));
                if tracked.last_move_ended != Some(event.t) {
                    tracked.string.clear();
                }
            }
            EventKind::Hit { ability, index, damage, poise, critical, target, defence, .. } => {
                let outcome = match defence.and_then(|tag| self.kind_of(tag)) {
                    Some(DefenceKind::Block) => HitOutcome::Blocked,
                    Some(DefenceKind::Parry) => HitOutcome::Parried,
                    Some(DefenceKind::Invulnerability) => HitOutcome::Evaded,
                    _ => HitOutcome::Landed,
                };
                let report = self.report(event, ability, index, event.actor.map(|_| target), outcome);
                self.reports.push(HitReport { defence, damage, poise, critical, ..report });
                let string = &mut self.tracked[place_of(event.actor)].string;
                string.retain(|&(other, _)| other != target);
                string.push((target, self.reports.len() - 1));
            }
            EventKind::HitMissed { ability, index, reason, short_by, arc_needed, target, .. } => {
                let gap = reason.zip(short_by).map(|(reason, metres)| Gap { reason, metres, arc_needed });
                // The targets of a capture are the game's, and no characters of the log.
                let target = event.actor.and(target);
                self.reports.push(self.report(event, ability, index, target, HitOutcome::Missed(gap)));
            }
            _ => {}
        }
    }

    fn kind_of(&self, tag: TagId) -> Option<DefenceKind> {
        let mut defences = self.library.bundle().settings.defences.iter();
        defences.find(|defence| self.library.id(&defence.tag) == Some(tag)).map(|defence| defence.kind())
    }

    /// A hit that has done nothing yet.
    fn report(
        &self,
        event: &Event,
        ability: AbilityId,
        index: usize,
        target: Option<TargetId>,
        outcome: HitOutcome,
    ) -> HitReport {
        let attacker = &self.tracked[place_of(event.actor)];
        let struck = target.and_then(|target| self.tracked.get(place_of(Some(target))));
        HitReport {
            t: event.t,
            attacker: event.actor.unwrap_or(Cast::PLAYER),
            ability,
            index,
            swung_at: attacker.swung_at,
            target,
            outcome,
            defence: None,
            damage: 0.0,
            poise: 0.0,
            critical: false,
            aftermath: Aftermath::default(),
            previous: attacker.string.iter().find(|&&(other, _)| Some(other) == target).map(|&(_, place)| place),
            answers: attacker.answers,
            target_free_at: struck.and_then(|struck| struck.free_at),
            target_move: struck.and_then(|struck| struck.playing),
            escape: OnceLock::new(),
        }
    }

    /// Reads from an instant's events what one of its hits did. The instant's hits begin at `first_new`.
    fn note_aftermath(&mut self, place: usize, first_new: usize, events: &[Event]) {
        let HitReport { t, attacker, target, outcome, damage, .. } = self.reports[place];
        if matches!(outcome, HitOutcome::Missed(_)) {
            return;
        }
        let of_target = || events.iter().filter(|event| event.actor == target).map(|event| event.kind);
        let is_its_blow = |kind: &EventKind| matches!(*kind, EventKind::HitTaken { attacker: by, damage: taken, .. } if by == Some(attacker) && taken == damage);
        let mut aftermath = Aftermath::default();
        for (count, kind) in of_target().skip_while(|kind| !is_its_blow(kind)).enumerate() {
            match kind {
                EventKind::HitTaken { .. } if count > 0 => break,
                EventKind::HitTaken { flinched, knockback, .. } => {
                    aftermath.flinched = flinched;
                    aftermath.knockback = knockback.unwrap_or(0.0);
                }
                EventKind::AttributeChanged { attribute, from, to, .. } if Some(attribute) == self.poise => {
                    aftermath.poise = Some((from, to));
                }
                EventKind::TagApplied { tag, duration, target: None, .. } if self.stun_tags.stun_of(tag).is_some() => {
                    aftermath.stunned_until = aftermath.stunned_until.max(Some(t + duration));
                }
                EventKind::PoiseBroken { .. } => aftermath.staggered = true,
                _ => {}
            }
        }
        aftermath.killed = of_target().any(|kind| matches!(kind, EventKind::Died { .. }));
        aftermath.interrupted = of_target().any(|kind| matches!(kind, EventKind::AbilityEnded { cancelled: true, .. }));
        let own_move =
            self.tracked[place_of(Some(attacker))].playing.filter(|own| own.ability == self.reports[place].ability);
        aftermath.advantage = aftermath.stunned_until.zip(own_move).map(|(free_at, own)| free_at - own.until);

        let is_returned = |other: &HitReport| {
            other.outcome.has_landed() && Some(other.attacker) == target && other.target == Some(attacker)
        };
        if outcome == HitOutcome::Landed && self.reports[first_new..].iter().any(is_returned) {
            self.reports[place].outcome = HitOutcome::Traded;
        }
        if aftermath.stunned_until.is_some() {
            self.tracked[place_of(target)].stunned_by = Some(place);
        }
        self.reports[place].aftermath = aftermath;
    }

    fn note_stun(&mut self, event: &Event) {
        if let EventKind::TagApplied { tag, duration, target: None, .. } = event.kind
            && self.stun_tags.stun_of(tag).is_some()
        {
            let tracked = &mut self.tracked[place_of(event.actor)];
            tracked.free_at = tracked.free_at.max(Some(event.t + duration));
        }
    }

    /// How long the target was free before a hit, if an earlier one of the string had landed. It is negative in a true combo.
    pub fn gap_before(&self, report: &HitReport) -> Option<Time> {
        let previous = &self.reports[report.previous?];
        let free_at = report.target_free_at.unwrap_or(previous.t).max(previous.t);
        previous.outcome.has_landed().then_some(report.t - free_at)
    }
}

fn playing_move(actor: &Actor) -> Option<PlayingMove> {
    let playing = actor.playing()?;
    Some(PlayingMove { ability: playing.ability, play_rate: playing.play_rate, until: actor.playing_until()? })
}
