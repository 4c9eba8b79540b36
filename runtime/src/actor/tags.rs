//! Which tags a character has.

use super::state::State;
use crate::builtin::tag;
use crate::{Library, Phase, TagId};

/// Which of a character's tags a test looks at.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TagScope {
    All,
    /// All but the playing ability's `owned` tags, since it is about to end.
    WithoutOwned,
    /// Those that would still be there under another ability: the external ones, the weapon's, and those of abilities
    /// in the background.
    Persistent,
    /// Those that the game and effects put there.
    External,
}

/// The tag that is on a character during a phase.
pub(super) fn phase_tag(phase: Phase) -> TagId {
    match phase {
        Phase::Startup => tag::STARTUP,
        Phase::Active => tag::ACTIVE,
        Phase::Recovery => tag::RECOVERY,
    }
}

impl State {
    /// Finds the first tag that `matches`. A tag that has several sources is offered for each.
    pub fn find_tag(
        &self,
        library: &Library,
        scope: TagScope,
        mut matches: impl FnMut(TagId) -> bool,
    ) -> Option<TagId> {
        let dead = self.is_dead().then_some(tag::DEAD);
        let mut external = self.game_tags.ids().chain(self.effects.tags(library, self.now)).chain(dead);
        let found = external.find(|&tag| matches(tag));
        if found.is_some() || scope == TagScope::External {
            return found;
        }
        for active in
            self.active_abilities.iter().filter(|active| active.in_background || scope != TagScope::Persistent)
        {
            let def = &library.abilities[active.ability];
            let owned = if active.in_background || scope == TagScope::All { &def.owned[..] } else { &[] };
            let of_windows = active.open_windows.iter().map(|&window| def.window_tags[window as usize]);
            if let Some(tag) = owned.iter().copied().chain(of_windows).find(|&tag| matches(tag)) {
                return Some(tag);
            }
        }
        let of_weapon = self.weapon.map_or(&[][..], |weapon| &library.weapons[weapon].tags);
        if scope == TagScope::Persistent {
            return of_weapon.iter().copied().find(|&tag| matches(tag));
        }
        let of_phase = self.phases.and_then(|phases| phases.current).map(phase_tag);
        let lists = [self.step_tags(library), of_weapon, self.wind_up_tags(library)];
        lists.into_iter().flatten().copied().chain(of_phase).find(|&tag| matches(tag))
    }

    /// The current step's tags. A combo that only keeps its place has none.
    fn step_tags<'a>(&self, library: &'a Library) -> &'a [TagId] {
        match &self.active_combo {
            Some(combo) if self.kept_until.is_none() => &combo.step(library).tags,
            _ => &[],
        }
    }

    fn wind_up_tags<'a>(&self, library: &'a Library) -> &'a [TagId] {
        if !self.is_winding_up_weapon() {
            return &[];
        }
        self.weapon_charge(library).map_or(&[], |charge| &charge.tags)
    }

    pub fn has_tag(&self, library: &Library, scope: TagScope, wanted: TagId) -> bool {
        self.find_tag(library, scope, |tag| library.tag_is(tag, wanted)).is_some()
    }

    /// The first of these tags that the character has.
    pub fn first_tag_of(&self, library: &Library, scope: TagScope, tags: &[TagId]) -> Option<TagId> {
        tags.iter().copied().find(|&tag| self.has_tag(library, scope, tag))
    }
}
