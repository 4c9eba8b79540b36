//! The lanes of the preview: each thing that lasted for a time, such as a phase or an open window.

use std::collections::BTreeMap;

use combowright_runtime::{
    AbilityId, Actor, AugmentId, ComboId, EquippedAugment, Event, EventKind, InputId, Library, NodeId, Phase, Playback,
    TagId, TargetId, Time, TransitionRef, builtin,
};

use crate::wording::is_under;

/// Something that lasted from one time to another.
#[derive(Clone, Debug, PartialEq)]
pub struct Span<T> {
    pub start: Time,
    pub end: Time,
    pub what: T,
}

/// A hit that landed or missed, or damage that an augment or an effect dealt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LaneHit {
    pub t: Time,
    pub ability: AbilityId,
    /// The hit's place in its ability, unless an augment or an effect dealt it.
    pub index: Option<usize>,
    pub augment: Option<AugmentId>,
    pub damage: f64,
    pub poise: f64,
    pub critical: bool,
    pub landed: bool,
    /// Whether it is the damage of an effect, and not of a blow.
    pub is_effect: bool,
}

/// A hit on the character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HitTaken {
    pub t: Time,
    pub damage: f64,
    /// The tag of the defence that met it, if one did.
    pub defence: Option<TagId>,
}

/// An augment on an ability.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AugmentStacks {
    pub ability: AbilityId,
    pub augment: AugmentId,
    pub stacks: u32,
}

/// Everything that the preview draws against time.
#[derive(Clone, Debug, Default)]
pub struct Lanes {
    pub abilities: Vec<Span<AbilityId>>,
    pub steps: Vec<Span<(ComboId, NodeId)>>,
    pub phases: Vec<Span<Phase>>,
    /// While a transition that takes an input is open.
    pub windows: Vec<Span<TransitionRef>>,
    /// While a press waits, with when it was made.
    pub buffer: Vec<Span<(InputId, Time)>>,
    pub montage_windows: Vec<Span<TagId>>,
    /// The character's, apart from phases and montage windows.
    pub tags: Vec<Span<String>>,
    pub target_tags: Vec<Span<String>>,
    pub augments: Vec<Span<AugmentStacks>>,
    /// A wind-up's level.
    pub charge: Vec<Span<usize>>,
    pub hitstops: Vec<Span<()>>,
    pub hits: Vec<LaneHit>,
    pub hits_taken: Vec<HitTaken>,
    pub fired: Vec<(Time, TransitionRef)>,
    /// Each of the character's attributes, from its starting value.
    pub attributes: BTreeMap<String, Vec<(Time, f64)>>,
}

fn open<T>(lane: &mut Vec<Span<T>>, start: Time, what: T) {
    lane.push(Span { start, end: Time::NEVER, what });
}

fn close<T>(lane: &mut [Span<T>], end: Time, is_it: impl Fn(&T) -> bool) {
    if let Some(span) = lane.iter_mut().rfind(|span| span.end == Time::NEVER && is_it(&span.what)) {
        span.end = end;
    }
}

/// Makes a lane's open spans those that are `present`. They are kept at the lane's end, so the rest is never read.
fn sample<T: PartialEq>(lane: &mut Vec<Span<T>>, now: Time, present: impl IntoIterator<Item = T>) {
    let first_open = lane.partition_point(|span| span.end < Time::NEVER);
    let mut present: Vec<_> = present.into_iter().collect();
    for span in &mut lane[first_open..] {
        match present.iter().position(|what| *what == span.what) {
            Some(index) => drop(present.remove(index)),
            None => span.end = now,
        }
    }
    lane[first_open..].sort_by_key(|span| span.end);
    for what in present {
        open(lane, now, what);
    }
}

impl Lanes {
    pub(super) fn new(actor: &Actor) -> Self {
        let attributes = actor
            .attributes()
            .map(|(attribute, value)| (actor.library().name(attribute).into(), vec![(Time::ZERO, value)]));
        Self { attributes: attributes.collect(), ..Self::default() }
    }

    /// The lanes that events alone tell of.
    pub fn of_events<'a>(events: impl IntoIterator<Item = &'a Event>, library: &Library, end: Time) -> Self {
        let mut lanes = Self::default();
        lanes.take_in(events, library);
        lanes.finish(end);
        lanes
    }

    pub(super) fn take_in<'a>(&mut self, events: impl IntoIterator<Item = &'a Event>, library: &Library) {
        for event in events {
            let now = event.t;
            let hit = |ability| LaneHit {
                t: now,
                ability,
                index: None,
                augment: None,
                damage: 0.0,
                poise: 0.0,
                critical: false,
                landed: true,
                is_effect: false,
            };
            match event.kind {
                EventKind::AbilityActivated { ability, in_background: false, .. } => {
                    open(&mut self.abilities, now, ability)
                }
                EventKind::AbilityEnded { ability, .. } => {
                    close(&mut self.abilities, now, |&playing| playing == ability)
                }
                EventKind::StepEntered { combo, step, .. } => open(&mut self.steps, now, (combo, step)),
                EventKind::StepExited { .. } => close(&mut self.steps, now, |_| true),
                EventKind::PhaseEntered { phase, .. } => open(&mut self.phases, now, phase),
                EventKind::PhaseExited { .. } => close(&mut self.phases, now, |_| true),
                EventKind::MontageWindowOpened { tag, .. } => open(&mut self.montage_windows, now, tag),
                EventKind::MontageWindowClosed { tag, .. } => {
                    close(&mut self.montage_windows, now, |&open| open == tag)
                }
                EventKind::Hitstop { duration, .. } => {
                    self.hitstops.push(Span { start: now, end: now + duration, what: () })
                }
                EventKind::Hit { ability, damage, poise, critical, index, .. } => {
                    self.hits.push(LaneHit { index: Some(index), damage, poise, critical, ..hit(ability) })
                }
                EventKind::HitMissed { ability, index, .. } => {
                    self.hits.push(LaneHit { index: Some(index), landed: false, ..hit(ability) })
                }
                EventKind::AugmentDamage { ability, augment, damage, poise, critical, .. } => {
                    self.hits.push(LaneHit { augment: Some(augment), damage, poise, critical, ..hit(ability) })
                }
                EventKind::EffectDamage { ability: Some(ability), augment, damage, .. } => {
                    self.hits.push(LaneHit { augment, damage, is_effect: true, ..hit(ability) })
                }
                EventKind::HitTaken { damage, defence, .. } => {
                    self.hits_taken.push(HitTaken { t: now, damage, defence })
                }
                EventKind::TransitionFired { transition, .. } => self.fired.push((now, transition)),
                EventKind::AttributeChanged { attribute, to, .. } => {
                    self.attributes.entry(library.name(attribute).into()).or_default().push((now, to))
                }
                _ => {}
            }
        }
    }

    /// Takes in one instant of the recording's own character: its events, and how it left things.
    pub(super) fn follow(&mut self, now: Time, events: &[Event], playback: &Playback) {
        let actor = playback.actor();
        let library = actor.library();
        self.take_in(events.iter().filter(|event| event.is_players()), library);
        let is_shown_elsewhere = |tag: &str| {
            is_under(tag, builtin::PHASE)
                || self
                    .montage_windows
                    .iter()
                    .rev()
                    .take(8)
                    .any(|span| span.end == Time::NEVER && library.name(span.what) == tag)
        };
        let tags: Vec<_> = actor.tags().into_iter().filter(|tag| !is_shown_elsewhere(tag)).map(String::from).collect();
        sample(&mut self.tags, now, tags);
        // A capture does not say what tags the game's targets had, but for those that were asked about.
        if !playback.follows_capture() {
            let target_tags = playback.host().tags(library, TargetId(0));
            sample(&mut self.target_tags, now, target_tags.into_iter().map(String::from));
        }
        sample(
            &mut self.windows,
            now,
            actor.windows().filter(|window| window.input.is_some()).map(|window| window.transition),
        );
        sample(&mut self.buffer, now, actor.buffer().map(|press| (press.input, press.pressed_at)));
        sample(
            &mut self.augments,
            now,
            actor.augments().map(|EquippedAugment { ability, augment, stacks, .. }| AugmentStacks {
                ability,
                augment,
                stacks,
            }),
        );
        sample(&mut self.charge, now, actor.charging().map(|charging| charging.level));
    }

    pub(super) fn finish(&mut self, end: Time) {
        fn finish<T>(lane: &mut [Span<T>], end: Time) {
            for span in lane.iter_mut() {
                span.end = span.end.min(end);
            }
            lane.sort_by_key(|span| span.start);
        }
        finish(&mut self.abilities, end);
        finish(&mut self.steps, end);
        finish(&mut self.phases, end);
        finish(&mut self.windows, end);
        finish(&mut self.buffer, end);
        finish(&mut self.montage_windows, end);
        finish(&mut self.tags, end);
        finish(&mut self.target_tags, end);
        finish(&mut self.augments, end);
        finish(&mut self.charge, end);
    }
}
