//! The host of a capture, for one instant. The game's answers hold until the character asks something that the game
//! was not asked. The game would have gone another way from there, so the stand-ins answer all that follows.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use fnv::FnvHashMap;

use super::answers::Answers;
use super::question::{Question, Reply};
use crate::number::finite;
use crate::{
    AbilityId, ConditionState, Context, CustomCondition, EffectTick, Host, LabelId, Library, Miss, PreviewHost,
    Projectile, Strike, TagId, TargetChange, TargetId, Time,
};

/// The stand-in that hits land on.
const FIRST_STAND_IN: TargetId = TargetId(0);

/// What lasts from one instant to the next.
#[derive(Clone, Debug)]
pub(super) struct Progress {
    pub past_capture: Option<Time>,
    /// The projectiles in the air, by the numbers of their flights.
    flights: BTreeMap<u32, Projectile>,
    ticks_told: usize,
    /// The last of the game's targets to be struck or named as the opponent. The first stand-in takes its number.
    last_target: TargetId,
}

impl Progress {
    pub fn new(flights: BTreeMap<u32, Projectile>, first_target: Option<TargetId>) -> Self {
        Self { past_capture: None, flights, ticks_told: 0, last_target: first_target.unwrap_or(FIRST_STAND_IN) }
    }
}

pub(super) struct ReplayingHost<'a> {
    library: &'a Library,
    answers: &'a Answers,
    now: Time,
    past_capture: &'a Cell<Option<Time>>,
    last_target: &'a Cell<TargetId>,
    flights: &'a mut BTreeMap<u32, Projectile>,
    ticks_told: &'a mut usize,
    stand_ins: &'a mut PreviewHost,
    /// How many calls that can change the game have been made in this instant.
    acts: u32,
    /// How often each question has been asked since the last of those.
    repeats: RefCell<FnvHashMap<Question, usize>>,
    /// The condition that was last asked for, which this host stands in for.
    condition: Cell<Option<LabelId>>,
    is_explaining: bool,
}

impl<'a> ReplayingHost<'a> {
    pub fn new(
        library: &'a Library,
        answers: &'a Answers,
        now: Time,
        Progress { past_capture, flights, ticks_told, last_target }: &'a mut Progress,
        stand_ins: &'a mut PreviewHost,
    ) -> Self {
        Self {
            library,
            answers,
            now,
            past_capture: Cell::from_mut(past_capture),
            last_target: Cell::from_mut(last_target),
            flights,
            ticks_told,
            stand_ins,
            acts: 0,
            repeats: RefCell::default(),
            condition: Cell::new(None),
            is_explaining: false,
        }
    }

    pub fn is_past_capture(&self) -> bool {
        self.past_capture.get().is_some()
    }

    pub fn take_flight(&mut self, flight: u32) -> Option<Projectile> {
        self.flights.remove(&flight)
    }

    /// The game's answer, if the run is still within the capture.
    fn ask(&self, question: Question) -> Option<&'a Reply<'static>> {
        if self.is_past_capture() {
            return None;
        }
        let mut repeats = self.repeats.borrow_mut();
        let repeats = repeats.entry(question).or_default();
        let reply = self.answers.find(question, self.now, self.acts, *repeats);
        if !self.is_explaining {
            *repeats += 1;
            self.past_capture.set(reply.is_none().then_some(self.now));
        }
        reply
    }

    fn ask_yes_or_no(&self, question: Question) -> Option<bool> {
        self.ask(question).map(|reply| *reply == Reply::Yes(true))
    }

    fn count_act(&mut self) {
        self.acts = self.acts.saturating_add(1);
        self.repeats.get_mut().clear();
    }

    /// The stand-in for a target. The first stands for each of the game's, and those that were added count on from it.
    fn stand_in_for(&self, target: TargetId) -> TargetId {
        let added = TargetId(target.0.wrapping_sub(self.last_target.get().0));
        let is_added = self.is_past_capture() && self.stand_ins.targets().any(|stand_in| stand_in == added);
        if is_added { added } else { FIRST_STAND_IN }
    }

    fn number_of(&self, stand_in: TargetId) -> TargetId {
        TargetId(self.last_target.get().0.wrapping_add(stand_in.0))
    }

    fn renumber(&self, stand_ins: &mut [TargetId]) {
        for target in stand_ins {
            *target = self.number_of(*target);
        }
    }
}

impl Host for ReplayingHost<'_> {
    fn in_reach(&mut self, context: Context<'_>, ability: AbilityId, hit: Option<usize>, found: &mut Vec<TargetId>) {
        if let Some(Reply::Targets(targets)) = self.ask(Question::InReach { ability, hit }) {
            return found.extend_from_slice(targets);
        }
        self.stand_ins.in_reach(context, ability, hit, found);
        self.renumber(found);
    }

    fn near(&mut self, context: Context<'_>, radius: f64, found: &mut Vec<TargetId>) {
        if let Some(Reply::Targets(targets)) = self.ask(Question::Near { radius_bits: radius.to_bits() }) {
            return found.extend_from_slice(targets);
        }
        self.stand_ins.near(context, radius, found);
        self.renumber(found);
    }

    /// A blow whose damage has been edited does that much more or less.
    fn strike(&mut self, context: Context<'_>, strike: &Strike) -> f64 {
        let reply = self.ask(Question::Strike { ability: strike.ability, target: strike.target });
        if reply.is_some() {
            self.last_target.set(strike.target);
        }
        // The stand-in takes the game's blows too, so that it is stunned or burning if it has to take over.
        let on_stand_in =
            self.stand_ins.strike(context, &Strike { target: self.stand_in_for(strike.target), ..*strike });
        self.count_act();
        match reply {
            Some(&Reply::Strike { damage, dealt }) if damage == strike.damage => dealt,
            Some(&Reply::Strike { damage, dealt }) if damage != 0.0 => finite(dealt / damage * strike.damage),
            _ => {
                self.past_capture.set(self.past_capture.get().or(Some(self.now)));
                on_stand_in
            }
        }
    }

    fn opponent(&self) -> Option<TargetId> {
        let last = self.answers.given_by(Question::Opponent, self.now, self.acts).last();
        match last.map(|answer| &answer.reply) {
            Some(&Reply::Opponent(opponent)) if !self.is_past_capture() => {
                self.last_target.set(opponent.unwrap_or(self.last_target.get()));
                opponent
            }
            _ => Some(self.number_of(FIRST_STAND_IN)),
        }
    }

    fn has_tag(&self, context: Context<'_>, target: TargetId, tag: TagId) -> bool {
        self.ask_yes_or_no(Question::HasTag { target, tag })
            .unwrap_or_else(|| self.stand_ins.has_tag(context, self.stand_in_for(target), tag))
    }

    fn affect(&mut self, context: Context<'_>, target: TargetId, change: TargetChange) {
        self.stand_ins.affect(context, self.stand_in_for(target), change);
        self.count_act();
    }

    fn is_dead(&self, context: Context<'_>, target: TargetId) -> bool {
        self.ask_yes_or_no(Question::IsDead { target })
            .unwrap_or_else(|| self.stand_ins.is_dead(context, self.stand_in_for(target)))
    }

    fn take_ticks(&mut self, context: Context<'_>, ticks: &mut Vec<EffectTick>) {
        self.stand_ins.take_ticks(context, ticks);
        if self.is_past_capture() {
            for tick in ticks {
                tick.target = self.number_of(tick.target);
            }
            return;
        }
        ticks.clear();
        let given = self.answers.given_by(Question::Tick, self.now, self.acts);
        for answer in given.iter().skip(*self.ticks_told) {
            if let Reply::Tick(tick) = answer.reply {
                ticks.push(tick);
            }
        }
        *self.ticks_told = given.len();
    }

    fn aim(&mut self, _: Context<'_>, _: AbilityId) {
        self.count_act();
    }

    fn defence(&mut self, _: Context<'_>, target: TargetId) -> Option<usize> {
        let &Reply::Defence(defence) = self.ask(Question::Defence { target })? else { return None };
        defence
    }

    fn miss(&mut self, _: Context<'_>, ability: AbilityId, hit: usize) -> Option<Miss> {
        let &Reply::Miss(miss) = self.ask(Question::Miss { ability, hit })? else { return None };
        miss
    }

    fn launch(&mut self, _: Context<'_>, projectile: &Projectile) -> bool {
        let reply = self.ask(Question::Launch { ability: projectile.ability });
        self.count_act();
        let Some(&Reply::Flight(Some(flight))) = reply else { return false };
        self.flights.insert(flight, *projectile);
        true
    }

    fn condition(&self, name: &str) -> Option<&dyn CustomCondition> {
        self.condition.set(self.library.id(name));
        Some(self)
    }

    fn announces_changes(&self) -> bool {
        true
    }

    fn catch_up(&mut self, context: Context<'_>) {
        self.stand_ins.catch_up(context);
        self.count_act();
    }

    fn set_explaining(&mut self, is_explaining: bool) {
        self.is_explaining = is_explaining;
    }
}

impl CustomCondition for ReplayingHost<'_> {
    fn holds(&self, _: Context<'_>, _: &ConditionState) -> bool {
        let Some(name) = self.condition.get() else { return false };
        self.ask_yes_or_no(Question::Condition { name })
            .unwrap_or_else(|| self.stand_ins.condition(self.library.name(name)).is_some())
    }
}
