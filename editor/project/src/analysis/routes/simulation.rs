//! A character that is being played for the search, and the totals of what it has done.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use combowright_runtime::assets::{Cue, PreviewChange, Recording};
use combowright_runtime::{
    AbilityId, Actor, AttributeId, ComboId, Event, EventKind, IncomingHit, Input, Library, NodeId, PreviewHost, Reason,
    Time, TransitionRef, TransitionSource, builtin,
};

/// One item of a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Move {
    pub choice: Choice,
    /// The level of the charge that is released for it, if one is.
    pub charge_level: Option<usize>,
}

/// How a move is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Choice {
    /// By activating an ability outside any combo.
    Opener(AbilityId),
    Transition(TransitionId),
}

/// A transition, as the runtime's events name it. Only the runtime can make a [`TransitionRef`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct TransitionId {
    pub combo: ComboId,
    pub from: TransitionSource,
    pub index: usize,
    pub to: NodeId,
}

impl From<TransitionRef> for Choice {
    fn from(TransitionRef { combo, from, index, to, .. }: TransitionRef) -> Self {
        Self::Transition(TransitionId { combo, from, index, to })
    }
}

impl Choice {
    /// The step or the end that it leads to.
    pub fn node(self) -> Option<(ComboId, NodeId)> {
        match self {
            Self::Transition(transition) => Some((transition.combo, transition.to)),
            Self::Opener(_) => None,
        }
    }
}

/// A move that has been made.
#[derive(Clone, Copy)]
pub(super) struct MadeMove {
    pub what: Move,
    pub at: Time,
    /// The ability that it activated. A transition to an end activates none.
    pub ability: Option<AbilityId>,
    /// How much hitstun the target had left as its first hit landed. It is negative if the target was free by then.
    pub advantage: Option<Time>,
}

/// A character and its target at one instant. A clone goes on from there by itself.
#[derive(Clone)]
pub(super) struct Simulation {
    pub actor: Actor,
    pub host: PreviewHost,
    /// The opponent, if the search has one. It takes only the poise damage, to tell when the target is staggered.
    opponent: Option<Actor>,
    /// The last instant that was run.
    pub now: Time,
    pub moves: Vec<MadeMove>,
    pub totals: Totals,
    /// Why the last press that came to nothing did.
    pub refusal: Option<Reason>,
    /// The level of a charge that has been released, until its move is made.
    released_level: Option<usize>,
    /// The instants that this simulation and all its clones have run.
    instants_run: Rc<Cell<u64>>,
}

/// What a character's moves have added up to.
#[derive(Clone, Debug, Default)]
pub(super) struct Totals {
    pub damage: f64,
    pub poise: f64,
    pub cost: Vec<(AttributeId, f64)>,
    pub last_ability_ended: Time,
    /// How many moves have hit, and the number of the last that did.
    moves_that_hit: usize,
    last_move_to_hit: Option<usize>,
    /// Whether the target was free at some time between two hits.
    has_gap: bool,
    target_free_at: Option<Time>,
}

impl Totals {
    pub fn is_true_combo(&self) -> bool {
        self.moves_that_hit > 1 && !self.has_gap
    }

    fn pay(&mut self, attribute: AttributeId, amount: f64) {
        match self.cost.iter_mut().find(|(known, _)| *known == attribute) {
            Some((_, sum)) => *sum += amount,
            None => self.cost.push((attribute, amount)),
        }
    }
}

impl Simulation {
    /// A character before its first instant, with the cues of `setup` handed over.
    pub fn new(library: &Arc<Library>, setup: &Recording) -> Option<Self> {
        let mut actor = Actor::spawn(library.clone(), &setup.character, setup.seed, Time::ZERO).ok()?;
        let mut host = PreviewHost::new(library, &setup.target);
        for cue in &setup.inputs {
            cue.dispatch(&mut host, |stamp, input| actor.push(stamp, input)).ok()?;
        }
        let opponent = setup.others.first().map(|other| Actor::spawn(library.clone(), &other.character, 0, Time::ZERO));
        Some(Self {
            actor,
            host,
            opponent: opponent.transpose().ok()?,
            now: Time::ZERO - Time::FLICK,
            moves: Vec::new(),
            totals: Totals::default(),
            refusal: None,
            released_level: None,
            instants_run: Rc::default(),
        })
    }

    pub fn instants_run(&self) -> u64 {
        self.instants_run.get()
    }

    /// Runs the next instant, with those of `cues` that belong to it. It returns false once all is over.
    pub fn step(&mut self, cues: &[Cue], events: &mut Vec<Event>) -> bool {
        let coming = &cues[cues.partition_point(|cue| cue.t <= self.now)..];
        let next = self.actor.next_instant(&self.host).min(coming.first().map_or(Time::NEVER, |cue| cue.t));
        if next == Time::NEVER || (coming.is_empty() && self.actor.is_idle()) {
            return false;
        }
        for cue in coming.iter().take_while(|cue| cue.t == next) {
            // A cue that is refused makes no move, which the search then sees.
            _ = cue.dispatch(&mut self.host, |stamp, input| self.actor.push(stamp, input));
        }
        events.clear();
        self.actor.advance(next + Time::FLICK, &mut self.host, events);
        self.instants_run.update(|count| count + 1);
        self.now = next;
        let poise_before = self.totals.poise;
        self.follow(events);
        self.wear_poise(self.totals.poise - poise_before);
        true
    }

    /// Deals poise damage to the opponent. While that staggers it, the target has the tag.
    fn wear_poise(&mut self, poise: f64) {
        let Some(opponent) = self.opponent.as_mut().filter(|_| poise != 0.0) else { return };
        let mut hit = IncomingHit::default();
        hit.poise = poise;
        let mut host = PreviewHost::new(opponent.library(), &Default::default());
        let mut events = Vec::new();
        let next = self.now + Time::FLICK;
        // An amount that is refused staggers nobody.
        _ = opponent.push(self.now, Input::TakeHit(hit));
        opponent.advance(next, &mut host, &mut events);
        for event in events {
            if let EventKind::PoiseBroken { duration, .. } = event.kind {
                let ends = next.max(self.now + duration);
                self.host.schedule(next, PreviewChange::AddTargetTag(builtin::STAGGERED.into()));
                self.host.schedule(ends, PreviewChange::RemoveTargetTag(builtin::STAGGERED.into()));
            }
        }
    }

    fn follow(&mut self, events: &[Event]) {
        // A transition's ability activates straight after it fires, and a cost is paid straight after that.
        let mut is_firing = false;
        let mut is_paying = false;
        for event in events {
            match event.kind {
                EventKind::TransitionFired { transition, .. } => {
                    self.note_move(transition.into());
                    is_firing = true;
                }
                EventKind::ComboCompleted { .. } => is_firing = false,
                EventKind::AbilityActivated { ability, in_background: false, .. } => {
                    if !std::mem::take(&mut is_firing) {
                        self.note_move(Choice::Opener(ability));
                    }
                    if let Some(made) = self.moves.last_mut() {
                        made.ability = Some(ability);
                    }
                }
                EventKind::ChargeReleased { charged, level, .. } => self.released_level = charged.then_some(level),
                EventKind::ChargeCancelled { .. } | EventKind::SwingRefused { .. } => self.released_level = None,
                EventKind::AttributeChanged { attribute, from, to, .. } if is_paying => {
                    self.totals.pay(attribute, from - to);
                }
                EventKind::AbilityEnded { .. } => self.totals.last_ability_ended = self.now,
                EventKind::Hit { ability, index, damage, poise, .. } => {
                    self.totals.damage += damage;
                    self.totals.poise += poise;
                    self.note_hit(ability, index);
                }
                EventKind::AugmentDamage { damage, poise, .. } => {
                    self.totals.damage += damage;
                    self.totals.poise += poise;
                }
                EventKind::PressExpired { reason, .. } | EventKind::RequestRefused { reason, .. } => {
                    self.refusal = Some(reason);
                }
                _ => {}
            }
            is_paying = match event.kind {
                EventKind::AbilityActivated { in_background, .. } => !in_background,
                EventKind::AttributeChanged { .. } => is_paying,
                _ => false,
            };
        }
    }

    fn note_move(&mut self, choice: Choice) {
        let what = Move { choice, charge_level: self.released_level.take() };
        self.moves.push(MadeMove { what, at: self.now, ability: None, advantage: None });
    }

    fn note_hit(&mut self, ability: AbilityId, index: usize) {
        let totals = &mut self.totals;
        let stun_left = totals.target_free_at.map(|free_at| free_at - self.now);
        if totals.moves_that_hit > 0 && stun_left.is_none_or(|left| left <= Time::ZERO) {
            totals.has_gap = true;
        }
        // A transition to an end leaves the last ability playing, so its later hits are still that move's.
        let playing = self.moves.iter().rposition(|made| made.ability.is_some());
        if totals.moves_that_hit == 0 || totals.last_move_to_hit != playing {
            totals.moves_that_hit += 1;
            totals.last_move_to_hit = playing;
            if let Some(playing) = playing {
                self.moves[playing].advantage = stun_left;
            }
        }
        let free_at = self.actor.library().target_free_at(ability, index, self.now);
        totals.target_free_at = totals.target_free_at.max(free_at);
    }
}
