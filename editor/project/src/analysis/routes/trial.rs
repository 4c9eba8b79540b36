//! A character being tried, and the account kept of what it has done.

use std::sync::Arc;

use combowright_runtime::assets::{Cue, CueAction, Recording};
use combowright_runtime::{
    AbilityId, Actor, AttributeId, ComboId, Event, EventKind, Library, NodeId, Origin, Reason, Stage, Time,
};

/// One item of a route. `level` is that of the charge released for it, if one was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Move {
    pub way: Way,
    pub level: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Way {
    Open(AbilityId),
    Take { combo: ComboId, from: Origin, index: usize, to: NodeId },
}

#[derive(Clone)]
pub(super) struct Trial {
    pub actor: Actor,
    stage: Stage,
    /// The last instant that was run.
    pub now: Time,
    /// Each with when it was made, and the ability that it activated.
    pub moves: Vec<(Move, Time, Option<AbilityId>)>,
    released: Option<usize>,
    pub account: Account,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Account {
    pub damage: f64,
    pub poise: f64,
    pub cost: Vec<(AttributeId, f64)>,
    /// When the last ability ended.
    pub ended: Time,
    /// The first and the last move to hit, and whether the target was ever free in between.
    pub hit_with: Option<(usize, usize)>,
    pub has_gap: bool,
    stunned_until: Time,
    /// Why the last press that came to nothing did.
    pub refusal: Option<Reason>,
}

impl Trial {
    /// Before the first instant, with the recording's own cues already handed over.
    pub fn new(library: &Arc<Library>, recording: &Recording) -> Option<Self> {
        let (mut actor, mut stage) = (
            Actor::spawn(library.clone(), &recording.character, recording.seed, Time::ZERO).ok()?,
            Stage::new(library, &recording.target),
        );
        for cue in &recording.inputs {
            match &cue.action {
                CueAction::Input(input) => actor.push(cue.t, input.clone()).ok()?,
                CueAction::Stage(change) => stage.schedule(cue.t, change.clone()),
                _ => {}
            }
        }
        Some(Self {
            actor,
            stage,
            now: Time::ZERO - Time::FLICK,
            moves: Vec::new(),
            released: None,
            account: Account::default(),
        })
    }

    /// Runs the next instant, with those of `cues` that belong to it, unless all is over.
    pub fn step(&mut self, cues: &[Cue], events: &mut Vec<Event>) -> bool {
        let coming = &cues[cues.partition_point(|cue| cue.t <= self.now)..];
        let next = self.actor.next_instant(&self.stage).min(coming.first().map_or(Time::NEVER, |cue| cue.t));
        if next == Time::NEVER || (coming.is_empty() && self.actor.is_idle()) {
            return false;
        }
        for cue in coming.iter().take_while(|cue| cue.t == next) {
            if let CueAction::Input(input) = &cue.action {
                _ = self.actor.push(next, input.clone());
            }
        }
        events.clear();
        self.actor.advance(next + Time::FLICK, &mut self.stage, events);
        self.now = next;
        self.follow(events);
        true
    }

    fn follow(&mut self, events: &[Event]) {
        let (account, mut is_paying, mut is_firing) = (&mut self.account, false, false);
        for event in events {
            match event.kind {
                EventKind::TransitionFired { transition, .. } => {
                    let way = Way::Take {
                        combo: transition.combo,
                        from: transition.from,
                        index: transition.index,
                        to: transition.to,
                    };
                    self.moves.push((Move { way, level: self.released.take() }, self.now, None));
                    is_firing = true;
                }
                EventKind::ComboCompleted { .. } => is_firing = false,
                EventKind::AbilityActivated { ability, beside: false, .. } => {
                    match self.moves.last_mut().filter(|_| std::mem::take(&mut is_firing)) {
                        Some((.., activated)) => *activated = Some(ability),
                        None => self.moves.push((
                            Move { way: Way::Open(ability), level: self.released.take() },
                            self.now,
                            Some(ability),
                        )),
                    }
                }
                EventKind::ChargeReleased { charged, level, .. } => self.released = charged.then_some(level),
                EventKind::ChargeCancelled { .. } | EventKind::SwingRefused { .. } => self.released = None,
                EventKind::AttributeChanged { attribute, from, to, .. } if is_paying => {
                    match account.cost.iter_mut().find(|(known, _)| *known == attribute) {
                        Some((_, sum)) => *sum += from - to,
                        None => account.cost.push((attribute, from - to)),
                    }
                }
                EventKind::AbilityEnded { .. } => account.ended = self.now,
                EventKind::Hit { ability, index, damage, poise, .. } => {
                    let library = self.actor.library();
                    let hit = &library.bundle().abilities[library.name(ability)].hits[index];
                    (account.damage, account.poise) = (account.damage + damage, account.poise + poise);
                    account.has_gap |= account.hit_with.is_some() && account.stunned_until <= self.now;
                    account.hit_with =
                        Some((account.hit_with.map_or(self.moves.len(), |(first, _)| first), self.moves.len()));
                    if hit.hitstun > Time::ZERO {
                        account.stunned_until = account.stunned_until.max(self.now + hit.hitstop + hit.hitstun);
                    }
                }
                EventKind::AugmentDamage { damage, poise, .. } => {
                    (account.damage, account.poise) = (account.damage + damage, account.poise + poise)
                }
                EventKind::PressExpired { reason, .. } | EventKind::RequestRefused { reason, .. } => {
                    account.refusal = Some(reason)
                }
                _ => {}
            }
            // A cost is paid straight after its activation.
            is_paying = match event.kind {
                EventKind::AbilityActivated { beside, .. } => !beside,
                EventKind::AttributeChanged { .. } => is_paying,
                _ => false,
            };
        }
    }
}
