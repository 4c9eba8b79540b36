//! Which combos each ability opens: its defaults, and what the game grants and locks.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::capture::Entry;
use super::state::State;
use super::{Actor, ActorView, IdRemap};
use crate::{AbilityId, ComboGrant, ComboId, Error, Library};

/// Names one grant, so that whoever made it can revoke that one alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GrantHandle(u64);

impl GrantHandle {
    /// The handle as a number, for a game to keep outside Rust.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The handle that gave this number.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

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

/// A [`ComboGrant`] with ids in place of names.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
struct GrantIds {
    ability: AbilityId,
    combo: ComboId,
}

impl GrantIds {
    fn of(library: &Library, grant: &ComboGrant) -> Result<Self, Error> {
        Ok(Self { ability: library.require(&grant.ability)?, combo: library.require(&grant.combo)? })
    }

    fn named(self, library: &Library) -> ComboGrant {
        ComboGrant::new(library.name(self.ability), library.name(self.combo))
    }

    fn remapped(self, remap: IdRemap<'_>) -> Option<Self> {
        Some(Self { ability: remap.id(self.ability)?, combo: remap.id(self.combo)? })
    }
}

#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub(super) struct Grants {
    granted: ThinVec<(GrantHandle, GrantIds)>,
    locked: ThinVec<GrantIds>,
    last_handle: u64,
}

impl Grants {
    /// Whether the game has granted any combo.
    #[inline]
    pub fn has_granted(&self) -> bool {
        !self.granted.is_empty()
    }

    /// An ability's combos in grant order, each once.
    pub fn combos_of(&self, library: &Library, ability: AbilityId) -> SmallVec<[ComboId; 4]> {
        let granted = self.granted.iter().filter(|(_, grant)| grant.ability == ability).map(|(_, grant)| grant.combo);
        let mut combos = SmallVec::new();
        for combo in library.abilities[ability].combos.iter().copied().chain(granted) {
            if !combos.contains(&combo) && !self.locked.contains(&GrantIds { ability, combo }) {
                combos.push(combo);
            }
        }
        combos
    }

    /// Whether an ability opens a combo.
    pub fn opens(&self, library: &Library, ability: AbilityId, combo: ComboId) -> bool {
        self.combos_of(library, ability).contains(&combo)
    }

    /// The same grants in another library.
    pub fn remapped(&self, remap: IdRemap<'_>) -> Self {
        Self {
            granted: self
                .granted
                .iter()
                .filter_map(|&(handle, grant)| Some((handle, grant.remapped(remap)?)))
                .collect(),
            locked: self.locked.iter().filter_map(|lock| lock.remapped(remap)).collect(),
            last_handle: self.last_handle,
        }
    }

    pub fn saved(&self, library: &Library) -> SavedGrants {
        SavedGrants {
            granted: self.granted.iter().map(|(_, grant)| grant.named(library)).collect(),
            locked: self.locked.iter().map(|lock| lock.named(library)).collect(),
        }
    }

    /// Replaces the grants and locks with those of the saved ones that the library has.
    pub fn restore(&mut self, library: &Library, saved: &SavedGrants) {
        let ids = |grant: &ComboGrant| GrantIds::of(library, grant).ok();
        self.granted.clear();
        for grant in saved.granted.iter().filter_map(ids) {
            self.add(grant);
        }
        self.locked = saved.locked.iter().filter_map(ids).collect();
    }

    fn add(&mut self, grant: GrantIds) -> GrantHandle {
        self.last_handle = self.last_handle.wrapping_add(1);
        let handle = GrantHandle(self.last_handle);
        self.granted.push((handle, grant));
        handle
    }
}

/// Each of these also updates the handshakes that are live.
impl State {
    pub fn grant_combo(&mut self, library: &Library, grant: &ComboGrant) -> Result<GrantHandle, Error> {
        let handle = self.grants.add(GrantIds::of(library, grant)?);
        self.shared.note_change();
        self.refresh_handshakes(library);
        Ok(handle)
    }

    pub fn revoke_oldest_grant(&mut self, library: &Library, grant: &ComboGrant) -> Result<(), Error> {
        let grant = GrantIds::of(library, grant)?;
        if let Some(index) = self.grants.granted.iter().position(|&(_, granted)| granted == grant) {
            self.revoke_grant_at(library, index);
        }
        Ok(())
    }

    fn revoke_grant_at(&mut self, library: &Library, index: usize) {
        self.grants.granted.remove(index);
        self.refresh_handshakes(library);
    }

    pub fn lock_combo(&mut self, library: &Library, grant: &ComboGrant) -> Result<(), Error> {
        let grant = GrantIds::of(library, grant)?;
        if !self.grants.locked.contains(&grant) {
            self.grants.locked.push(grant);
            self.refresh_handshakes(library);
        }
        Ok(())
    }

    /// Takes a lock away, and grants the combo if nothing has.
    pub fn unlock_combo(&mut self, library: &Library, grant: &ComboGrant) -> Result<(), Error> {
        let grant = GrantIds::of(library, grant)?;
        self.grants.locked.retain(|&locked| locked != grant);
        if !self.grants.opens(library, grant.ability, grant.combo) {
            self.grants.add(grant);
        }
        self.shared.note_change();
        self.refresh_handshakes(library);
        Ok(())
    }
}

/// These take effect at the time that the character has been advanced to.
impl Actor {
    /// Grants a combo to an ability, as [`Input::GrantCombo`](crate::Input::GrantCombo) does, with a handle for it.
    pub fn grant_combo(&mut self, grant: &ComboGrant) -> Result<GrantHandle, Error> {
        let handle = self.state.grant_combo(&self.library, grant)?;
        self.capture_call(Entry::Grant { ability: &grant.ability, combo: &grant.combo });
        self.wake_at_once();
        Ok(handle)
    }

    /// Revokes one grant, and says whether it still stood. A running combo finishes.
    pub fn revoke_combo(&mut self, handle: GrantHandle) -> bool {
        let Some(index) = self.state.grants.granted.iter().position(|&(other, _)| other == handle) else {
            return false;
        };
        self.revoke_grant_at(index);
        true
    }

    /// Revokes the grant that has this place among them, if there is one.
    pub(super) fn revoke_grant_at(&mut self, place: usize) {
        if place < self.state.grants.granted.len() {
            self.state.revoke_grant_at(&self.library, place);
            self.capture_call(Entry::Revoke { place });
            self.wake_at_once();
        }
    }

    /// The grants and locks, for a saved game.
    pub fn saved_grants(&self) -> SavedGrants {
        self.state.grants.saved(&self.library)
    }

    /// Replaces the grants and locks with saved ones, and returns those whose names the library no longer has.
    pub fn restore_grants(&mut self, saved: &SavedGrants) -> Vec<ComboGrant> {
        self.state.grants.restore(&self.library, saved);
        self.capture_restored_grants(saved);
        self.state.shared.note_change();
        self.state.refresh_handshakes(&self.library);
        self.wake_at_once();
        let is_unknown = |grant: &&ComboGrant| GrantIds::of(&self.library, grant).is_err();
        saved.granted.iter().chain(&saved.locked).filter(is_unknown).cloned().collect()
    }
}

impl ActorView<'_> {
    /// Whether an ability opens a combo now.
    pub fn is_granted(&self, grant: &ComboGrant) -> bool {
        let Ok(GrantIds { ability, combo }) = GrantIds::of(self.library, grant) else { return false };
        self.state.grants.opens(self.library, ability, combo)
    }
}
