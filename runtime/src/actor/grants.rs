//! Which combos each ability opens: its defaults, and what the game grants and locks.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::state::State;
use super::{Actor, Move};
use crate::{AbilityId, ComboGrant, ComboId, Error, Library};

type Pair = (AbilityId, ComboId);

/// Names one grant, so that whoever made it can revoke that one alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GrantHandle(u64);

/// What the game has granted and locked, by name, for a saved game. Defaults come from the assets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SavedGrants {
    /// The grants, oldest first.
    pub granted: Vec<ComboGrant>,
    /// The locks.
    pub locked: Vec<ComboGrant>,
}

#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub(super) struct Grants {
    granted: Vec<(GrantHandle, Pair)>,
    locked: Vec<Pair>,
    handles: u64,
}

impl Grants {
    /// An ability's combos in grant order, each once.
    pub fn of(&self, library: &Library, ability: AbilityId) -> SmallVec<[ComboId; 4]> {
        let granted = self.granted.iter().filter(|(_, pair)| pair.0 == ability).map(|(_, pair)| pair.1);
        let mut combos = SmallVec::new();
        for combo in library.abilities[ability].combos.iter().copied().chain(granted) {
            if !combos.contains(&combo) && !self.locked.contains(&(ability, combo)) {
                combos.push(combo);
            }
        }
        combos
    }

    pub fn has(&self, library: &Library, ability: AbilityId, combo: ComboId) -> bool {
        self.of(library, ability).contains(&combo)
    }

    pub fn moved(&self, moving: Move<'_>) -> Self {
        let pair = |&(ability, combo): &Pair| moving.id(ability).zip(moving.id(combo));
        Self {
            granted: self.granted.iter().filter_map(|(handle, granted)| Some((*handle, pair(granted)?))).collect(),
            locked: self.locked.iter().filter_map(pair).collect(),
            handles: self.handles,
        }
    }

    fn add(&mut self, pair: Pair) -> GrantHandle {
        self.handles = self.handles.wrapping_add(1);
        self.granted.push((GrantHandle(self.handles), pair));
        GrantHandle(self.handles)
    }
}

fn pair(library: &Library, grant: &ComboGrant) -> Result<Pair, Error> {
    Ok((library.require(&grant.ability)?, library.require(&grant.combo)?))
}

impl State {
    /// Changes the grants, and with them the handshakes that are live.
    fn regrant<T>(&mut self, library: &Library, change: impl FnOnce(&mut Grants) -> T) -> T {
        let result = change(&mut self.grants);
        self.link_entries(library);
        result
    }

    pub fn grant(&mut self, library: &Library, grant: &ComboGrant) -> Result<GrantHandle, Error> {
        pair(library, grant).map(|pair| self.regrant(library, |grants| grants.add(pair)))
    }

    pub fn revoke_oldest(&mut self, library: &Library, grant: &ComboGrant) -> Result<(), Error> {
        let pair = pair(library, grant)?;
        if let Some(index) = self.grants.granted.iter().position(|&(_, granted)| granted == pair) {
            self.regrant(library, |grants| grants.granted.remove(index));
        }
        Ok(())
    }

    pub fn lock(&mut self, library: &Library, grant: &ComboGrant) -> Result<(), Error> {
        let pair = pair(library, grant)?;
        if !self.grants.locked.contains(&pair) {
            self.regrant(library, |grants| grants.locked.push(pair));
        }
        Ok(())
    }

    /// Takes a lock away, and grants the combo if nothing has.
    pub fn unlock(&mut self, library: &Library, grant: &ComboGrant) -> Result<(), Error> {
        let pair = pair(library, grant)?;
        self.regrant(library, |grants| {
            grants.locked.retain(|&locked| locked != pair);
            if !grants.has(library, pair.0, pair.1) {
                grants.add(pair);
            }
        });
        Ok(())
    }
}

/// These take effect at the time that the character has been advanced to.
impl Actor {
    /// Grants a combo to an ability, as [`Input::GrantCombo`](crate::Input::GrantCombo) does, with a handle for it.
    pub fn grant_combo(&mut self, grant: &ComboGrant) -> Result<GrantHandle, Error> {
        self.state.grant(&self.library, grant).inspect(|_| self.agenda.wake_at_once())
    }

    /// Revokes one grant, and says whether it still stood. A running combo finishes.
    pub fn revoke_combo(&mut self, handle: GrantHandle) -> bool {
        let Some(index) = self.state.grants.granted.iter().position(|&(other, _)| other == handle) else {
            return false;
        };
        self.state.regrant(&self.library, |grants| grants.granted.remove(index));
        self.agenda.wake_at_once();
        true
    }

    /// Whether an ability opens a combo now.
    pub fn is_granted(&self, grant: &ComboGrant) -> bool {
        pair(&self.library, grant).is_ok_and(|(ability, combo)| self.state.grants.has(&self.library, ability, combo))
    }

    /// The grants and locks, for a saved game.
    pub fn saved_grants(&self) -> SavedGrants {
        let named = |&(ability, combo): &Pair| ComboGrant::new(self.library.name(ability), self.library.name(combo));
        let Grants { granted, locked, .. } = &self.state.grants;
        SavedGrants {
            granted: granted.iter().map(|(_, pair)| named(pair)).collect(),
            locked: locked.iter().map(named).collect(),
        }
    }

    /// Replaces the grants and locks with saved ones, and returns those whose names the library no longer has.
    pub fn restore_grants(&mut self, saved: &SavedGrants) -> Vec<ComboGrant> {
        let library = &*self.library;
        self.state.regrant(library, |grants| {
            grants.granted.clear();
            saved.granted.iter().flat_map(|grant| pair(library, grant)).for_each(|pair| _ = grants.add(pair));
            grants.locked = saved.locked.iter().flat_map(|grant| pair(library, grant)).collect();
        });
        self.agenda.wake_at_once();
        saved.granted.iter().chain(&saved.locked).filter(|grant| pair(library, grant).is_err()).cloned().collect()
    }
}
