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

fn first(tags: &[TagId], matches: &mut impl FnMut(TagId) -> bool) -> Option<TagId> {
    tags.iter().copied().find(|&tag| matches(tag))
}

impl State {
    /// Finds the first tag that `matches`. A tag that has several sources is offered for each.
    pub fn find_tag(
        &self,
        library: &Library,
        scope: TagScope,
        mut matches: impl FnMut(TagId) -> bool,
    ) -> Option<TagId> {
        let found = self.find_external_tag(library, &mut matches);
        if found.is_some() || scope == TagScope::External {
            return found;
        }
        for active in
            self.active_abilities.iter().filter(|active| active.in_background || scope != TagScope::Persistent)
        {
            let def = &library.abilities[active.ability];
            let owned = if active.in_background || scope == TagScope::All { &def.owned[..] } else { &[] };
            let mut of_windows = active.open_windows.iter().map(|&window| def.window_tags[window as usize]);
            let found = first(owned, &mut matches).or_else(|| of_windows.find(|&tag| matches(tag)));
            if found.is_some() {
                return found;
            }
        }
        let of_weapon = self.weapon.map_or(&[][..], |weapon| &library.weapons[weapon].tags);
        if scope == TagScope::Persistent {
            return first(of_weapon, &mut matches);
        }
        first(self.step_tags(library), &mut matches)
            .or_else(|| first(of_weapon, &mut matches))
            .or_else(|| first(self.wind_up_tags(library), &mut matches))
            .or_else(|| self.phases.as_ref()?.current.map(phase_tag).filter(|&tag| matches(tag)))
    }

    fn find_external_tag(&self, library: &Library, matches: &mut impl FnMut(TagId) -> bool) -> Option<TagId> {
        let of_game = self.game_tags.ids().find(|&tag| matches(tag));
        of_game
            .or_else(|| self.effects.find_tag(library, self.now, &mut *matches))
            .or_else(|| self.is_dead().then_some(tag::DEAD).filter(|&tag| matches(tag)))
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
