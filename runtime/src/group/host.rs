//! The game as one member of a group sees it. The group answers for the other members, and the game for all else.

use std::cell::Cell;

use super::roster::Roster;
use super::translate::{translated, translated_defence, translated_id};
use crate::actor::in_fight::{Blow, Incoming, Stance};
use crate::exchange::Mail;
use crate::number::finite;
use crate::{
    AbilityId, Actor, Context, CustomCondition, EffectTick, Host, Library, Miss, Projectile, Strike, TagId,
    TargetChange, TargetId,
};

pub(super) struct MemberHost<'a> {
    pub peers: &'a Peers<'a>,
    pub mail: &'a mut Mail,
    pub game: &'a mut dyn Host,
}

/// What the group lends a member for a part of an instant.
pub(crate) struct Membership<'a> {
    pub peers: Peers<'a>,
    /// One list serves all the members, so its memory is always at hand.
    pub target_buffer: &'a Cell<Vec<TargetId>>,
}

/// Who a target is.
enum Target<'a> {
    /// Another member, with its index.
    Member(usize, &'a Actor),
    /// The member that is asking. It cannot strike itself.
    Own,
    Games,
}

/// The members other than the one that is asking.
#[derive(Debug)]
pub(crate) struct Peers<'a> {
    /// The id of the one that is asking.
    pub(super) own_id: TargetId,
    pub(super) before: &'a [Actor],
    pub(super) after: &'a [Actor],
    pub(super) roster: &'a Roster,
}

impl<'a> Peers<'a> {
    #[inline(always)]
    fn target(&self, id: TargetId) -> Target<'a> {
        let Some(index) = self.roster.index_of(id) else { return Target::Games };
        let own = self.before.len();
        match index.cmp(&own) {
            std::cmp::Ordering::Less => Target::Member(index, &self.before[index]),
            std::cmp::Ordering::Equal => Target::Own,
            std::cmp::Ordering::Greater => Target::Member(index, &self.after[index - own - 1]),
        }
    }

    pub fn get(&self, id: TargetId) -> Option<&'a Actor> {
        if let Target::Member(_, actor) = self.target(id) { Some(actor) } else { None }
    }

    #[inline]
    pub fn own_id(&self) -> TargetId {
        self.own_id
    }
}

impl MemberHost<'_> {
    /// The defence with which a member would meet a blow, as its place in that member's library.
    fn defence_of(&mut self, context: Context<'_>, id: TargetId, actor: &Actor) -> Option<usize> {
        if actor.library().settings.defences.is_empty() {
            return None;
        }
        actor.defence_against(finite(self.game.bearing(context, id)))
    }

    #[inline]
    fn leave_out_own(&self, found: &mut Vec<TargetId>) {
        if found.contains(&self.peers.own_id) {
            std::hint::cold_path();
            found.retain(|&target| target != self.peers.own_id);
        }
    }

    fn post(&mut self, from: &Library, index: usize, to: &Actor, incoming: Incoming) {
        if let Some(incoming) = translated(incoming, from, to.library()) {
            self.mail.post(index, incoming);
        }
    }
}

impl Host for MemberHost<'_> {
    fn in_reach(&mut self, context: Context<'_>, ability: AbilityId, hit: Option<usize>, found: &mut Vec<TargetId>) {
        self.game.in_reach(context, ability, hit, found);
        self.leave_out_own(found);
    }

    fn near(&mut self, context: Context<'_>, radius: f64, found: &mut Vec<TargetId>) {
        self.game.near(context, radius, found);
        self.leave_out_own(found);
    }

    fn strike(&mut self, context: Context<'_>, strike: &Strike) -> f64 {
        match self.peers.target(strike.target) {
            Target::Member(index, actor) if actor.stance() != Stance::Dead => {
                let damage = finite(self.game.damage(context, strike, self.mail.victim(index, actor).armor()));
                let blow =
                    Blow::of_strike(strike, self.peers.own_id, damage, self.defence_of(context, strike.target, actor));
                self.post(context.library, index, actor, Incoming::Blow(blow));
                blow.damage_through(actor.library())
            }
            Target::Member(..) | Target::Own => 0.0,
            Target::Games => self.game.strike(context, strike),
        }
    }

    fn defence(&mut self, context: Context<'_>, target: TargetId) -> Option<usize> {
        match self.peers.target(target) {
            Target::Member(_, actor) => {
                translated_defence(self.defence_of(context, target, actor)?, actor.library(), context.library)
            }
            Target::Own => None,
            Target::Games => self.game.defence(context, target),
        }
    }

    fn affect(&mut self, context: Context<'_>, target: TargetId, change: TargetChange) {
        match self.peers.target(target) {
            Target::Member(index, actor) => {
                self.post(context.library, index, actor, Incoming::Change { change, from: self.peers.own_id });
            }
            Target::Own => {}
            Target::Games => self.game.affect(context, target, change),
        }
    }

    fn has_tag(&self, context: Context<'_>, target: TargetId, tag: TagId) -> bool {
        match self.peers.target(target) {
            Target::Member(index, actor) => translated_id(tag, context.library, actor.library())
                .is_some_and(|tag| self.mail.victim(index, actor).has_tag(tag)),
            Target::Own => false,
            Target::Games => self.game.has_tag(context, target, tag),
        }
    }

    fn is_dead(&self, context: Context<'_>, target: TargetId) -> bool {
        match self.peers.target(target) {
            Target::Member(index, actor) => self.mail.victim(index, actor).is_dead(),
            Target::Own => false,
            Target::Games => self.game.is_dead(context, target),
        }
    }

    fn opponent(&self) -> Option<TargetId> {
        self.game.opponent()
    }

    fn opponent_at(&self, context: Context<'_>) -> Option<TargetId> {
        self.game.opponent_at(context)
    }

    fn take_ticks(&mut self, context: Context<'_>, ticks: &mut Vec<EffectTick>) {
        self.game.take_ticks(context, ticks);
    }

    fn aim(&mut self, context: Context<'_>, ability: AbilityId) {
        self.game.aim(context, ability);
    }

    fn miss(&mut self, context: Context<'_>, ability: AbilityId, hit: usize) -> Option<Miss> {
        self.game.miss(context, ability, hit)
    }

    fn launch(&mut self, context: Context<'_>, projectile: &Projectile) -> bool {
        self.game.launch(context, projectile)
    }

    fn condition(&self, name: &str) -> Option<&dyn CustomCondition> {
        self.game.condition(name)
    }

    fn announces_changes(&self) -> bool {
        self.game.announces_changes()
    }

    fn catch_up_and_take_ticks(&mut self, context: Context<'_>, ticks: &mut Vec<EffectTick>) {
        self.game.catch_up_and_take_ticks(context, ticks);
    }
}
