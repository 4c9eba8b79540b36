//! Checking a state that was read from bytes, before it is played.
//!
//! A checksum catches accidents. These checks catch the rest of what would make an instant panic or never end: an
//! index that points outside its list, or a timer that is long overdue.

use super::state::{Link, Running, State};
use crate::augments::Instance;
use crate::{Library, Time};

impl State {
    /// Whether it can be played with this library from `reached` on.
    pub fn is_playable(&self, library: &Library, reached: Time) -> bool {
        let mut links = self.links.iter().chain(self.queued.as_ref().map(|queued| &queued.link));
        library.characters.has(self.character)
            && self.now <= reached
            && self.clock.is_valid()
            && self.effects.next_change() >= reached
            && self.effects.active.iter().all(|active| library.effects.has(active.effect))
            && self.chain.is_none_or(|chain| chain.step < library.combos[chain.combo].steps.len())
            && links.all(|link| is_valid_link(link, library))
            && self.runs.iter().all(|run| is_valid_run(run, library))
            && self.instances.iter().all(|instance| is_valid_instance(instance, library))
            && self.has_one_instance_of_each_ability()
    }

    fn has_one_instance_of_each_ability(&self) -> bool {
        let mut abilities: Vec<_> = self.instances.iter().map(|instance| instance.ability.index()).collect();
        abilities.sort_unstable();
        abilities.windows(2).all(|pair| pair[0] != pair[1])
    }
}

fn is_valid_link(link: &Link, library: &Library) -> bool {
    link.edge < library.combos[link.combo].edges.len()
}

fn is_valid_run(run: &Running, library: &Library) -> bool {
    let def = &library.abilities[run.ability];
    library.abilities.has(run.ability)
        && run.rate > 0.0
        && run.rate.is_finite()
        && run.open_windows.iter().all(|&window| (window as usize) < def.windows.len())
        && run.open_hits.iter().all(|open| open.hit < def.hits.len())
}

fn is_valid_instance(instance: &Instance, library: &Library) -> bool {
    instance.augments.iter().all(|equipped| {
        let def = &library.augments[equipped.augment];
        equipped.stacks > 0
            && equipped.last_run.len() == def.groups.len()
            && equipped.tallies.len() == def.listeners.len()
    })
}
