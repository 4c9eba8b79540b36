//! The game's host, with each of its answers written down on the way back.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};

use super::question::{Question, Reply};
use super::recorder::Recorder;
use crate::{
    AbilityId, AttributeId, ConditionState, Context, CustomCondition, EffectTick, Host, LabelId, Miss, Projectile,
    Strike, TagId, TargetChange, TargetId, Time,
};

pub(super) struct RecordingHost<'a> {
    game: &'a mut dyn Host,
    recorder: RefCell<&'a mut Recorder>,
    /// The game's condition that was last asked for. This host stands in for it, to hear whether it holds.
    condition: Cell<Option<LabelId>>,
    is_explaining: bool,
    /// Whether nothing has been written of the instant, and nothing need be.
    is_implied: bool,
}

impl<'a> RecordingHost<'a> {
    pub fn new(game: &'a mut dyn Host, recorder: &'a mut Recorder) -> Self {
        Self {
            game,
            recorder: RefCell::new(recorder),
            condition: Cell::new(None),
            is_explaining: false,
            is_implied: false,
        }
    }

    pub fn for_implied_instant(game: &'a mut dyn Host, recorder: &'a mut Recorder) -> Self {
        Self { is_implied: true, ..Self::new(game, recorder) }
    }

    pub fn is_implied(&self) -> bool {
        self.is_implied
    }

    #[inline(always)]
    fn answer(&self, question: Question, reply: Reply<'_>) {
        if !self.is_explaining {
            self.recorder.borrow_mut().answer(question, reply);
        }
    }

    #[inline]
    fn count_act(&mut self) {
        self.recorder.get_mut().count_act();
    }

    #[inline(never)]
    fn answer_ticks(&self, ticks: &[EffectTick]) {
        for &tick in ticks {
            self.answer(Question::Tick, Reply::Tick(tick));
        }
    }

    fn games_condition(&self, context: Context<'_>) -> Option<&dyn CustomCondition> {
        self.game.condition(context.library.name(self.condition.get()?))
    }
}

impl Host for RecordingHost<'_> {
    fn in_reach(&mut self, context: Context<'_>, ability: AbilityId, hit: Option<usize>, found: &mut Vec<TargetId>) {
        self.game.in_reach(context, ability, hit, found);
        self.answer(Question::InReach { ability, hit }, Reply::Targets(Cow::Borrowed(found)));
    }

    fn strike(&mut self, context: Context<'_>, strike: &Strike) -> f64 {
        let dealt = self.game.strike(context, strike);
        let question = Question::Strike { ability: strike.ability, target: strike.target };
        self.answer(question, Reply::Strike { damage: strike.damage, dealt });
        self.count_act();
        dealt
    }

    fn near(&mut self, context: Context<'_>, radius: f64, found: &mut Vec<TargetId>) {
        self.game.near(context, radius, found);
        self.answer(Question::Near { radius_bits: radius.to_bits() }, Reply::Targets(Cow::Borrowed(found)));
    }

    fn opponent_at(&self, context: Context<'_>) -> Option<TargetId> {
        let opponent = self.game.opponent_at(context);
        self.recorder.borrow_mut().answer_opponent(opponent);
        opponent
    }

    fn has_tag(&self, context: Context<'_>, target: TargetId, tag: TagId) -> bool {
        let has_tag = self.game.has_tag(context, target, tag);
        self.answer(Question::HasTag { target, tag }, Reply::Yes(has_tag));
        has_tag
    }

    fn affect(&mut self, context: Context<'_>, target: TargetId, change: TargetChange) {
        self.game.affect(context, target, change);
        self.count_act();
    }

    fn is_dead(&self, context: Context<'_>, target: TargetId) -> bool {
        let is_dead = self.game.is_dead(context, target);
        self.answer(Question::IsDead { target }, Reply::Yes(is_dead));
        is_dead
    }

    fn take_ticks(&mut self, context: Context<'_>, ticks: &mut Vec<EffectTick>) {
        self.game.take_ticks(context, ticks);
        self.answer_ticks(ticks);
    }

    fn aim(&mut self, context: Context<'_>, ability: AbilityId) {
        self.game.aim(context, ability);
        self.count_act();
    }

    fn defence(&mut self, context: Context<'_>, target: TargetId) -> Option<usize> {
        let defence = self.game.defence(context, target);
        self.answer(Question::Defence { target }, Reply::Defence(defence));
        defence
    }

    fn miss(&mut self, context: Context<'_>, ability: AbilityId, hit: usize) -> Option<Miss> {
        let miss = self.game.miss(context, ability, hit);
        self.answer(Question::Miss { ability, hit }, Reply::Miss(miss));
        miss
    }

    fn launch(&mut self, context: Context<'_>, projectile: &Projectile) -> bool {
        let is_launched = self.game.launch(context, projectile);
        if is_launched {
            self.recorder.get_mut().launched(*projectile);
        } else {
            self.answer(Question::Launch { ability: projectile.ability }, Reply::Flight(None));
        }
        self.count_act();
        is_launched
    }

    fn condition(&self, name: &str) -> Option<&dyn CustomCondition> {
        self.condition.set(self.recorder.borrow().library().id(name));
        Some(self)
    }

    fn next_change(&self) -> Time {
        self.game.next_change()
    }

    fn announces_changes(&self) -> bool {
        self.game.announces_changes()
    }

    fn catch_up_and_take_ticks(&mut self, context: Context<'_>, ticks: &mut Vec<EffectTick>) {
        let now = context.now;
        self.game.catch_up_and_take_ticks(context, ticks);
        if !self.is_implied {
            self.count_act();
        }
        if ticks.is_empty() {
            return;
        }
        if std::mem::take(&mut self.is_implied) {
            self.recorder.get_mut().write_implied_instant(now);
        }
        self.answer_ticks(ticks);
    }

    fn set_explaining(&mut self, is_explaining: bool) {
        self.is_explaining = is_explaining;
        self.game.set_explaining(is_explaining);
    }
}

impl CustomCondition for RecordingHost<'_> {
    fn on_begin(&self, context: Context<'_>, state: &mut ConditionState, ability: AbilityId) {
        if let Some(condition) = self.games_condition(context) {
            condition.on_begin(context, state, ability);
        }
    }

    fn on_effect_applied(&self, context: Context<'_>, state: &mut ConditionState, target: TargetId, damage: f64) {
        if let Some(condition) = self.games_condition(context) {
            condition.on_effect_applied(context, state, target, damage);
        }
    }

    fn on_attribute_changed(
        &self,
        context: Context<'_>,
        state: &mut ConditionState,
        attribute: AttributeId,
        from: f64,
        to: f64,
    ) {
        if let Some(condition) = self.games_condition(context) {
            condition.on_attribute_changed(context, state, attribute, from, to);
        }
    }

    fn on_augment_event(&self, context: Context<'_>, state: &mut ConditionState, event: TagId, magnitude: f64) {
        if let Some(condition) = self.games_condition(context) {
            condition.on_augment_event(context, state, event, magnitude);
        }
    }

    fn on_end(&self, context: Context<'_>, state: &mut ConditionState, cancelled: bool) {
        if let Some(condition) = self.games_condition(context) {
            condition.on_end(context, state, cancelled);
        }
    }

    fn holds(&self, context: Context<'_>, state: &ConditionState) -> bool {
        let holds = self.games_condition(context).is_some_and(|condition| condition.holds(context, state));
        if let Some(name) = self.condition.get() {
            self.answer(Question::Condition { name }, Reply::Yes(holds));
        }
        holds
    }
}
