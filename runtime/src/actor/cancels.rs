//! What can cut a playing ability short, and when.

use std::ops::Range;

use super::resolved::ResolvedTransition;
use super::simulation::Simulation;
use super::tags::{TagScope, phase_tag};
use crate::library::ability::{AbilityDef, Notify};
use crate::library::character::SetEntryDef;
use crate::library::combo::StepDef;
use crate::{AbilityId, Actor, CharacterId, ComboId, Library, NodeId, Phase, TagId, Time};

impl Simulation<'_> {
    /// Whether the playing ability has an open cancel by an ability. None if it lists no cancel by that ability.
    #[inline(always)]
    pub fn is_cancel_open(&self, by: AbilityId) -> Option<bool> {
        let playing = self.state.playing().filter(|playing| playing.has_cancels)?;
        self.library.abilities[playing.ability]
            .is_cancel_open(by, |time| self.state.local_time >= playing.time_of(time))
    }

    /// The tags that can block an ability of the ability set. A listed cancel overrules those of the playing ability.
    #[inline]
    pub fn blocked_scope(&self, ability: AbilityId) -> TagScope {
        if self.is_cancel_open(ability).is_some() { TagScope::Persistent } else { TagScope::All }
    }
}

impl Actor {
    /// The hand tag of the weapon's charge that the character would use, if there is one.
    pub fn charge_hand(&self) -> Option<TagId> {
        self.state.weapon_charge(&self.library).map(|charge| charge.hand)
    }
}

/// One thing that can cancel a move, and when it can.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CancelTimes {
    /// The ability, or none for moving.
    pub by: Option<AbilityId>,
    /// The stretches of the montage in which it can, in order and at play rate 1.
    pub open: Vec<Range<Time>>,
    /// A tag that the ability requires and the move never gives, such as being in the air. It is taken to be there.
    pub needs: Option<TagId>,
}

impl Library {
    /// What can cancel an ability, as a character with its starting weapon plays it, in a step or outside any combo.
    ///
    /// It looks at tags and times. Costs, cooldowns and the tags that the game or an effect gives are left out.
    pub fn cancel_times(
        &self,
        character: CharacterId,
        ability: AbilityId,
        step: Option<(ComboId, NodeId)>,
    ) -> Vec<CancelTimes> {
        let playing = Move::new(self, character, ability, step);
        let character = &self.characters[character];
        let of_weapon = character.weapon.map_or(&[][..], |weapon| &self.weapons[weapon].abilities.entries);
        let mut entries: Vec<_> = of_weapon.iter().chain(&character.abilities.entries).collect();
        entries.retain(|entry| playing.may_be_cancelled_by(entry));
        let mut found: Vec<CancelTimes> = Vec::new();
        for by in entries.iter().map(|entry| entry.ability) {
            if found.iter().any(|known| known.by == Some(by)) {
                continue;
            }
            let needs = self.abilities[by].missing_tag(|tag| playing.ever_has(tag));
            let is_open = |time| entries.iter().any(|entry| entry.ability == by && playing.gives_way(entry, time));
            found.push(CancelTimes { by: Some(by), open: playing.stretches(is_open), needs });
        }
        if let Some(cancel) = &playing.def.move_cancel {
            // A step that is winding up is committed.
            let winds_up = playing.step.is_some_and(|step| step.charge.is_some());
            let open = playing.stretches(|time| time >= cancel.from && !winds_up);
            found.push(CancelTimes { by: None, open, needs: None });
        }
        found
    }
}

/// An ability as a character plays it.
struct Move<'a> {
    library: &'a Library,
    ability: AbilityId,
    def: &'a AbilityDef,
    step: Option<&'a StepDef>,
    weapon_tags: &'a [TagId],
    transitions: Vec<ResolvedTransition<'a>>,
    /// The times at which anything changes, in order, from 0 to the montage's end.
    edges: Vec<Time>,
}

impl<'a> Move<'a> {
    fn new(library: &'a Library, character: CharacterId, ability: AbilityId, step: Option<(ComboId, NodeId)>) -> Self {
        let def = &library.abilities[ability];
        let mut transitions = step.map_or_else(Vec::new, |(combo, step)| library.step_transitions(combo, step));
        for &combo in &def.combos {
            transitions.extend(library.entry_transitions(combo, ability));
        }
        let step = step.and_then(|(combo, node)| {
            let combo = &library.combos[combo];
            Some(&combo.steps[combo.step_index(node)?])
        });
        let weapon = library.characters[character].weapon;
        let weapon_tags = weapon.map_or(&[][..], |weapon| &library.weapons[weapon].tags);
        let mut playing = Self { library, ability, def, step, weapon_tags, transitions, edges: Vec::new() };
        playing.edges = playing.find_edges();
        playing
    }

    fn phases(&self) -> Option<[Time; 4]> {
        self.step.map_or(self.def.phases, |step| step.phases)
    }

    fn find_edges(&self) -> Vec<Time> {
        let mut edges = vec![Time::ZERO, self.def.length];
        edges.extend(self.phases().into_iter().flatten());
        edges.extend(self.def.notifies.iter().map(|&(time, _)| time));
        edges.extend(self.def.cancels.iter().flat_map(|cancel| cancel.edges()));
        edges.extend(self.def.move_cancel.as_ref().map(|cancel| cancel.from));
        for transition in &self.transitions {
            edges.extend([transition.window().start, transition.window().end]);
        }
        edges.retain(|time| (Time::ZERO..=self.def.length).contains(time));
        edges.sort();
        edges.dedup();
        edges
    }

    /// The stretches of the montage in which something holds.
    fn stretches(&self, holds: impl Fn(Time) -> bool) -> Vec<Range<Time>> {
        let mut stretches: Vec<Range<Time>> = Vec::new();
        for pair in self.edges.windows(2).filter(|pair| holds(pair[0])) {
            match stretches.last_mut() {
                Some(last) if last.end == pair[0] => last.end = pair[1],
                _ => stretches.push(pair[0]..pair[1]),
            }
        }
        stretches
    }

    fn any_is(&self, tags: impl IntoIterator<Item = TagId>, wanted: TagId) -> bool {
        tags.into_iter().any(|tag| self.library.tag_is(tag, wanted))
    }

    fn has_tag(&self, wanted: TagId, time: Time) -> bool {
        let mut open_windows = Vec::new();
        for &(_, notify) in self.def.notifies.iter().take_while(|&&(at, _)| at <= time) {
            match notify {
                Notify::OpenWindow(window) => open_windows.push(window),
                Notify::CloseWindow(window) => open_windows.retain(|&open| open != window),
                _ => {}
            }
        }
        let of_windows = open_windows.into_iter().map(|window| self.def.window_tags[window]);
        let of_phase = self.phases().and_then(|phases| Phase::at(phases, time)).map(phase_tag);
        let of_step = self.step.map_or(&[][..], |step| &step.tags);
        let constant = self.def.owned.iter().chain(of_step).chain(self.weapon_tags).copied();
        self.any_is(constant.chain(of_windows).chain(of_phase), wanted)
    }

    fn ever_has(&self, tag: TagId) -> bool {
        self.edges.iter().any(|&time| self.has_tag(tag, time))
    }

    fn may_be_cancelled_by(&self, entry: &SetEntryDef) -> bool {
        let by = &self.library.abilities[entry.ability];
        let is_listed = self.def.cancels.iter().any(|cancel| cancel.by == entry.ability);
        let interrupts = by.interrupts && entry.ability != self.ability;
        let is_bound = entry.input.is_some() && self.library.abilities.contains(entry.ability);
        is_bound && !by.runs_in_background() && (is_listed || interrupts)
    }

    /// Whether an entry's input would activate its ability at a time.
    fn gives_way(&self, entry: &SetEntryDef, time: Time) -> bool {
        let by = &self.library.abilities[entry.ability];
        let is_weapons = |tag| self.any_is(self.weapon_tags.iter().copied(), tag);
        let is_allowed = match self.def.is_cancel_open(entry.ability, |edge| time >= edge) {
            Some(is_open) => is_open && by.blocking_tag(is_weapons).is_none(),
            None => by.blocking_tag(|tag| self.has_tag(tag, time)).is_none(),
        };
        let has_required = by.missing_tag(|tag| self.has_tag(tag, time) || !self.ever_has(tag)).is_none();
        let takes_the_input = |transition: &ResolvedTransition<'_>| {
            let tag = transition.input().and_then(|input| self.library.settings.input_tag(input));
            tag == entry.input && transition.window().contains(&time)
        };
        is_allowed
            && has_required
            && !by.cancelled_by.iter().any(|&tag| is_weapons(tag))
            && !self.transitions.iter().any(takes_the_input)
    }
}
