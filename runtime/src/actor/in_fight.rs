//! What a [`Fight`](crate::Fight) or a [`Group`](crate::Group) needs of a character: its instant in parts, and what its
//! body and its behaviour read.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub(crate) use super::blows::Blow;
use super::clock::LocalClock;
use super::combat_events::BlowResult;
use super::in_progress::HitWindow;
use super::net::Role;
use super::schedule::Schedule;
use super::simulation::Simulation;
use super::tags::TagScope;
use super::{Actor, Projectile};
use crate::assets::{Control, Direction};
use crate::builtin::tag;
use crate::group::Membership;
use crate::library::character::{CharacterDef, SetEntryDef};
use crate::{
    AbilityId, AttributeId, ComboId, Context, EffectSource, EffectTick, Event, Host, Input, Reason, TagId,
    TargetChange, TargetId, Time,
};

/// One part of an instant.
#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    /// The timers that come before hits.
    Timers,
    Hits,
    EndFlight(&'a Projectile, Option<TargetId>),
    Receive(&'a [Incoming]),
    /// All that has not been done yet. An instant may be run again after this, for what has come since.
    Rest,
}

/// Something that another character has done, or that has come of what this one did.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Incoming {
    Blow(Blow),
    Change {
        change: TargetChange,
        from: TargetId,
    },
    /// One of its effects has hurt someone.
    Tick(EffectTick),
    BrokePoise {
        ability: AbilityId,
        target: TargetId,
    },
}

/// What decides how a body moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stance {
    /// It turns to its opponent, and walks where the stick is.
    Free(Direction),
    /// `started` is in local time.
    Playing {
        ability: AbilityId,
        started: Time,
        rate: f64,
    },
    Stunned,
    Dead,
}

/// One way for a character to begin an attack.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Opening {
    /// The ability that plays first.
    pub ability: AbilityId,
    /// The combo whose first step that is, unless it comes from the ability set.
    pub combo: Option<ComboId>,
}

/// A host for questions that need none.
struct Nowhere;

impl Host for Nowhere {
    fn in_reach(&mut self, _: Context<'_>, _: AbilityId, _: Option<usize>, _: &mut Vec<TargetId>) {}
}

impl Actor {
    /// Runs one part of the instant `now`.
    #[inline(always)]
    pub(crate) fn run_part(&mut self, part: Part<'_>, now: Time, host: &mut dyn Host, events: &mut Vec<Event>) {
        self.run_part_as(Role::Standalone, part, now, host, events);
    }

    /// The same, for a member of a group. Its events are given its id.
    #[inline(always)]
    pub(crate) fn run_part_as_member(
        &mut self,
        membership: &Membership<'_>,
        part: Part<'_>,
        now: Time,
        host: &mut dyn Host,
        events: &mut Vec<Event>,
    ) {
        self.run_part_as(Role::Member(membership), part, now, host, events);
    }

    /// Whether an attacker may have to be told of one of its events, since this was last asked.
    #[inline]
    pub(crate) fn take_owes_reply(&mut self) -> bool {
        std::mem::take(&mut self.state.turn.owes_reply)
    }

    /// Hands it an input for the instant that it has just run, which must then be run again. A bad one is dropped.
    pub(crate) fn push_now(&mut self, input: Input) {
        let (pending, now) = (&mut self.schedule.pending, self.state.now);
        if !pending.push_in_place(now, &input, &self.library) {
            _ = pending.push_to_list(now, input, &self.library);
        }
    }

    /// Whether an instant will bring no more than harmless ticks, which no other character need wait for.
    #[inline(always)]
    pub(crate) fn is_harmless_at(&self, now: Time) -> bool {
        self.state.plan.is_quiet_at(now)
            && now < self.schedule.pending.next_stamp()
            && !self.state.has_usable_input(&self.library)
    }

    /// Notes that nothing has happened to it before a time.
    #[inline]
    pub(crate) fn reach(&self, to: Time) {
        self.schedule.reach(to);
    }

    #[inline]
    pub(crate) fn next_own_instant(&self) -> Time {
        self.next_instant(&Nowhere)
    }

    /// The same, with the instants that polls have found.
    #[inline]
    pub(crate) fn next_own_or_polled_instant(&self) -> Time {
        self.next_polled_instant(&Nowhere)
    }

    /// Whether it comes to life after an instant, or has been advanced past it.
    #[inline]
    pub(crate) fn is_ahead_of(&self, now: Time) -> bool {
        self.present() > now
    }

    /// Whether a change in the game could make something happen before its next instant.
    #[inline]
    pub(crate) fn must_poll(&self) -> bool {
        self.schedule.wake == Schedule::POLLING
    }

    /// Polls the host, and returns the next instant if there is one before `to`. The caller need not run it.
    pub(crate) fn poll_until(&mut self, to: Time, membership: &Membership<'_>, host: &mut dyn Host) -> Option<Time> {
        self.find_instant_before(to, host, Role::Member(membership))
    }

    /// Whether it may need an instant by a time for anything but an input.
    #[inline]
    pub(crate) fn has_timer_due(&self, now: Time) -> bool {
        self.schedule.wake <= now
    }

    /// Whether a hit can strike or miss in an instant.
    #[inline(always)]
    pub(crate) fn has_hit_due(&self, now: Time) -> bool {
        let state = &*self.state;
        if !self.has_timer_due(now) || state.plan.is_quiet_at(now) {
            return false;
        }
        let local_time = if state.now == now { state.local_time } else { state.clock.local_time_at(now) };
        let is_live = |window: &HitWindow| local_time < window.closes || window.struck.is_empty();
        state.active_abilities.iter().any(|it| it.next_hit.due <= local_time || it.hit_windows.iter().any(is_live))
    }

    /// Each open hit window: its ability, its place in the authored list, and whom it has struck.
    pub(crate) fn open_windows(&self) -> impl Iterator<Item = (AbilityId, usize, &[TargetId])> {
        self.state.active_abilities.iter().flat_map(|active| {
            let hits = &self.library.abilities[active.ability].hits;
            active.hit_windows.iter().map(move |window| (active.ability, hits[window.hit].index, &window.struck[..]))
        })
    }

    /// Whether a change in its opponent's tags could let it take a transition.
    pub(crate) fn watches_opponent(&self) -> bool {
        self.state.has_transition_waiting_for_host()
    }

    pub(crate) fn stance(&self) -> Stance {
        let state = &*self.state;
        if let Some(playing) = state.playing() {
            Stance::Playing { ability: playing.ability, started: playing.started, rate: playing.rate }
        } else if state.is_dead() {
            Stance::Dead
        } else if self.is_stunned() || state.reeling_tag().is_some() {
            Stance::Stunned
        } else if state.wind_up.is_some() {
            Stance::Free(Direction::Neutral)
        } else {
            Stance::Free(state.controls.direction)
        }
    }

    pub(crate) fn clock(&self) -> LocalClock {
        self.state.clock
    }

    pub(crate) fn def(&self) -> &CharacterDef {
        &self.library.characters[self.state.character]
    }

    pub(crate) fn is_stunned(&self) -> bool {
        self.state.is_stunned(&self.library)
    }

    pub(crate) fn has_tag_id(&self, tag: TagId) -> bool {
        self.state.has_tag(&self.library, TagScope::All, tag)
    }

    pub(crate) fn attribute_by_id(&self, attribute: AttributeId) -> Option<f64> {
        self.state.attributes.get(attribute)
    }

    pub(crate) fn defence_at_cosine(&self, cosine: f64) -> Option<usize> {
        self.state.defence_against(&self.library, cosine)
    }

    /// Whether it has an input to come, or a tag or an effect to run out.
    pub(crate) fn has_timers(&self) -> bool {
        !self.schedule.pending.is_empty() || self.state.effects.is_running_out()
    }

    /// How many abilities it has activated. It tells one step from the next.
    pub(crate) fn activation_count(&self) -> u64 {
        self.state.activation_count
    }

    /// The entries of its ability set that play as moves.
    pub(crate) fn moves(&self) -> impl Iterator<Item = &SetEntryDef> {
        let library = &*self.library;
        self.state.ability_set(library).filter(|entry| !library.abilities[entry.ability].runs_in_background())
    }

    /// Its abilities that hit, and then the combos that the game may start.
    pub(crate) fn openings(&self) -> SmallVec<[Opening; 8]> {
        let library = &*self.library;
        let abilities = || self.moves().map(|entry| entry.ability);
        let hitting = abilities().filter(|&ability| !library.abilities[ability].hits.is_empty());
        let mut openings: SmallVec<_> = hitting.map(|ability| Opening { ability, combo: None }).collect();
        if self.def().control != Control::Driven {
            return openings;
        }
        for combo in abilities().flat_map(|ability| self.state.grants.combos_of(library, ability)) {
            let def = &library.combos[combo];
            let Some(step) = def.transitions[def.entry.clone()].first().and_then(|entry| entry.step) else { continue };
            let opening = Opening { ability: def.steps[step].ability, combo: Some(combo) };
            if !openings.contains(&opening) {
                openings.push(opening);
            }
        }
        openings
    }

    /// Checks that an ability could start now. With `after_cancel`, that is once the playing one has been cancelled.
    pub(crate) fn check_ready(&mut self, ability: AbilityId, after_cancel: bool) -> Result<(), Reason> {
        let (mut host, mut no_events) = (Nowhere, Vec::new());
        let simulation = Simulation::new(&self.library, &mut self.state, &mut host, &mut no_events, Role::Standalone);
        if after_cancel {
            simulation.check_gates(ability, TagScope::Persistent, 1.0)
        } else {
            simulation.check_can_activate(ability)
        }
    }
}

impl Simulation<'_> {
    pub(super) fn receive(&mut self, incoming: &[Incoming]) {
        for &item in incoming {
            match item {
                Incoming::Blow(blow) => self.take_blow(blow, &[]),
                Incoming::Change { .. } if self.state.is_dead() => {}
                Incoming::Change { change, from } => self.suffer(change, from),
                Incoming::Tick(EffectTick { target, effect, source, damage, killed }) => {
                    self.report_effect_damage(target, Some(effect), source, BlowResult { damage, killed });
                }
                Incoming::BrokePoise { ability, target } => {
                    self.broadcast(ability, tag::ON_POISE_BROKEN, 1.0, Some(target));
                }
            }
        }
        // So that everyone sees what the blows have cancelled, whoever goes on first.
        self.end_finished_abilities();
        self.apply_cancellations();
    }

    fn suffer(&mut self, change: TargetChange, from: TargetId) {
        match change {
            TargetChange::Tag { tag, duration } => self.add_timed_tag(tag, duration),
            TargetChange::Effect { effect, duration, magnitude, source } => {
                let source = EffectSource { applier: Some(from), ..source };
                self.apply_effect_from(effect, Some(duration), magnitude, source);
            }
            TargetChange::Attribute { attribute, amount } => self.suffer_change(attribute, amount, from, None),
        }
    }
}
