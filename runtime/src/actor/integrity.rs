//! Checking a state that was read from bytes, before it is played.
//!
//! A checksum catches accidents. These checks catch the rest of what would make an instant panic or never end: an
//! index that points outside its list, or a timer that is long overdue.

use super::candidates::Candidate;
use super::in_progress::ActiveAbility;
use super::state::State;
use crate::augments::AbilityInstance;
use crate::{Library, Time};

impl State {
    /// Whether it can be played with this library from `reached` on.
    pub fn is_playable(&self, library: &Library, reached: Time) -> bool {
        // Every field is named, so that a new one does not compile until someone has thought about its bad values.
        let Self {
            character,
            now,
            clock,
            effects,
            instances,
            active_abilities,
            active_combo,
            candidates,
            queued,
            // Any value of these is safe. An id that names nothing reads as an empty asset.
            seed: _,
            life: _,
            reeling: _,
            local_time: _,
            combo_time: _,
            is_idle: _,
            controls: _,
            attributes: _,
            game_tags: _,
            weapon: _,
            hand: _,
            grants: _,
            shared: _,
            explains: _,
            phases: _,
            opener: _,
            kept_until: _,
            wind_up: _,
            observation: _,
            activation_count: _,
            roll_count: _,
            last_ability_finished: _,
            ignores_window_overrides: _,
            swap_changes: _,
            plan: _,
            turn: _,
            target_buffer: _,
            recorder: _,
        } = self;
        let mut candidates = candidates.iter().chain(queued.as_ref().map(|queued| &queued.candidate));
        library.characters.contains(*character)
            && *now <= reached
            && clock.is_valid()
            && effects.is_consistent()
            && effects.next_change() >= reached
            && effects.active().iter().all(|active| library.effects.contains(active.effect))
            && active_combo.is_none_or(|combo| combo.step < library.combos[combo.combo].steps.len())
            && candidates.all(|candidate| is_valid_candidate(candidate, library))
            && active_abilities.iter().all(|active| is_valid_ability(active, library))
            && instances.iter().all(|instance| is_valid_instance(instance, library))
            && instances.iter().all(|instance| instance.properties.is_consistent())
            && are_of_different_abilities(instances)
    }
}

fn are_of_different_abilities(instances: &[AbilityInstance]) -> bool {
    let mut abilities: Vec<_> = instances.iter().map(|instance| instance.ability.index()).collect();
    abilities.sort_unstable();
    abilities.windows(2).all(|pair| pair[0] != pair[1])
}

fn is_valid_candidate(candidate: &Candidate, library: &Library) -> bool {
    library.combos[candidate.combo].transitions.get(candidate.index).is_some_and(|def| def.traits() == candidate.traits)
}

fn is_valid_ability(active: &ActiveAbility, library: &Library) -> bool {
    let def = &library.abilities[active.ability];
    library.abilities.contains(active.ability)
        && active.can_be_cancelled != def.cancelled_by.is_empty()
        && active.has_cancels == def.has_cancels()
        && active.rate > 0.0
        && active.rate.is_finite()
        && active.open_windows.iter().all(|&window| (window as usize) < def.window_tags.len())
        && active.hit_windows.iter().all(|window| window.hit < def.hits.len() && window.stopped <= window.struck.len())
}

fn is_valid_instance(instance: &AbilityInstance, library: &Library) -> bool {
    instance.augments.iter().all(|equipped| {
        let def = &library.augments[equipped.augment];
        equipped.stacks > 0
            && equipped.last_triggered.len() == def.groups.len()
            && equipped.listener_totals.len() == def.listeners.len()
    })
}
