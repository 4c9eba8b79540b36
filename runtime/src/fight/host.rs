//! The fight as one of its characters sees it.

use super::arena::{Arena, id_of};
use super::flight::Shot;
use crate::actor::in_fight::{Blow, Incoming};
use crate::assets::PreviewChange;
use crate::exchange::Victim;
use crate::playback::AlwaysHolds;
use crate::{
    AbilityId, Actor, Context, CustomCondition, Host, Miss, Projectile, Strike, TagId, TargetChange, TargetId,
};

pub(super) struct FightHost<'a> {
    /// The index of the character that is asking.
    pub own: usize,
    /// The characters before and after it.
    pub before: &'a [Actor],
    pub after: &'a [Actor],
    pub arena: &'a mut Arena,
    /// The projectile whose flight is ending, if that is what the character is doing.
    pub shot: Option<&'a Shot>,
}

impl<'a> FightHost<'a> {
    /// Another character, with its index.
    fn other(&self, target: TargetId) -> Option<(usize, &'a Actor)> {
        let index = self.arena.index_of(target)?;
        let actor =
            if index < self.own { self.before.get(index) } else { self.after.get(index.checked_sub(self.own + 1)?) };
        Some((index, actor?))
    }

    fn victim(&self, target: TargetId) -> Option<Victim<'_>> {
        self.other(target).map(|(index, actor)| self.arena.mail.victim(index, actor))
    }
}

impl Host for FightHost<'_> {
    fn in_reach(&mut self, context: Context<'_>, ability: AbilityId, hit: Option<usize>, found: &mut Vec<TargetId>) {
        let sector = hit.and_then(|hit| context.library.abilities[ability].hit(hit)?.sector);
        if let Some((hit, sector)) = hit.zip(sector) {
            self.arena.follow_those_near(context.library, self.own, sector.reach, context.now);
            self.arena.sweep(self.own, (ability, hit), sector, |other| found.push(id_of(other)));
            return;
        }
        let fighter = &self.arena.fighters[self.own];
        let opponent = fighter.opponent.filter(|&other| fighter.is_in_reach && self.arena.can_strike(self.own, other));
        found.extend(opponent.map(id_of));
    }

    fn aim(&mut self, context: Context<'_>, ability: AbilityId) {
        self.arena.turn(self.own, context.now);
        self.arena.fighters[self.own].near_misses.retain(|miss| miss.ability != ability);
    }

    fn defence(&mut self, Context { now, library, .. }: Context<'_>, target: TargetId) -> Option<usize> {
        let (index, actor) = self.other(target).filter(|_| !library.settings.defences.is_empty())?;
        self.arena.settle(library, index, now);
        let to_blow = self.shot.map(|shot| shot.direction * -1.0).or_else(|| self.arena.direction(index, self.own));
        actor.defence_at_cosine(to_blow.map_or(1.0, |to_blow| to_blow.dot(self.arena.fighters[index].motion.facing)))
    }

    fn strike(&mut self, context: Context<'_>, strike: &Strike) -> f64 {
        let living = self.other(strike.target).filter(|&(index, _)| self.arena.ground.discs[index].is_solid);
        let Some((index, actor)) = living else { return 0.0 };
        let damage = strike.damage_against(self.arena.mail.victim(index, actor).armor());
        let blow = Blow::of_strike(strike, id_of(self.own), damage, self.defence(context, strike.target));
        self.arena.mail.post(index, Incoming::Blow(blow));
        blow.damage_through(context.library)
    }

    fn miss(&mut self, context: Context<'_>, ability: AbilityId, hit: usize) -> Option<Miss> {
        if let Some(shot) = self.shot {
            return shot.miss;
        }
        let misses = &mut self.arena.fighters[self.own].near_misses;
        let index = misses.iter().position(|miss| miss.is_of(ability, hit))?;
        Some(misses.remove(index).to_miss(context.library))
    }

    fn launch(&mut self, context: Context<'_>, projectile: &Projectile) -> bool {
        self.arena.launch(self.own, *projectile, context.now)
    }

    fn near(&mut self, context: Context<'_>, radius: f64, found: &mut Vec<TargetId>) {
        self.arena.follow_those_near(context.library, self.own, radius, context.now);
        let arena = &*self.arena;
        let distance = |other: usize| (arena.centre(other) - arena.centre(self.own)).length();
        let foes = (0..arena.fighters.len()).filter(|&other| arena.can_strike(self.own, other));
        let mut near: Vec<_> =
            foes.filter(|&other| distance(other) <= radius && !self.is_dead(context, id_of(other))).collect();
        near.sort_by(|&one, &other| distance(one).total_cmp(&distance(other)));
        found.extend(near.into_iter().map(id_of));
    }

    fn opponent(&self) -> Option<TargetId> {
        self.arena.fighters[self.own].opponent.map(id_of)
    }

    fn has_tag(&self, _: Context<'_>, target: TargetId, tag: TagId) -> bool {
        self.victim(target).is_some_and(|victim| victim.has_tag(tag))
    }

    fn is_dead(&self, _: Context<'_>, target: TargetId) -> bool {
        self.victim(target).is_some_and(Victim::is_dead)
    }

    fn affect(&mut self, _: Context<'_>, target: TargetId, change: TargetChange) {
        self.arena.post(target, Incoming::Change { change, from: id_of(self.own) });
    }

    fn condition(&self, name: &str) -> Option<&dyn CustomCondition> {
        self.arena.fighters[self.own].conditions_that_hold.contains(name).then_some(&AlwaysHolds)
    }

    fn announces_changes(&self) -> bool {
        true
    }

    fn catch_up(&mut self, context: Context<'_>) {
        let fighter = &mut self.arena.fighters[self.own];
        while let Some((_, change)) = fighter.changes.pop_front_if(|(at, _)| *at <= context.now) {
            match change {
                PreviewChange::InReach(is_in_reach) => fighter.is_in_reach = is_in_reach,
                PreviewChange::AnswerYes(name) => {
                    fighter.conditions_that_hold.insert(name);
                }
                PreviewChange::AnswerNo(name) => {
                    fighter.conditions_that_hold.remove(&name);
                }
                PreviewChange::AddTarget(_) | PreviewChange::AddTargetTag(_) | PreviewChange::RemoveTargetTag(_) => {}
            }
        }
    }
}
