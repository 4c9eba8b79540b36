//! Which loadouts are legal. The runtime says what fits a slot, and what excludes or requires what.

use std::sync::{Arc, Mutex, PoisonError};

use combowright_runtime::assets::Pool;
use combowright_runtime::{AbilityName, AbilityView, Actor, AugmentName, EventKind, Library, Playback, Time};
use fnv::FnvHashMap;

use super::{Bout, BuildsError, Loadout};

/// One augment on one ability, as their places in the lists of a [`Space`]. A loadout is a sorted list of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Pick {
    pub ability: usize,
    pub augment: usize,
}

/// The abilities whose loadouts vary, and what each can take.
pub(super) struct Space<'a> {
    /// In the order of their names, in which the runtime equips a loadout.
    pub augments: Vec<AugmentName>,
    pub abilities: Vec<Slotted<'a>>,
    /// Whether the picks of one ability are legal, for those that have been asked about.
    known: Mutex<FnvHashMap<Vec<Pick>, bool>>,
}

pub(super) struct Slotted<'a> {
    pub name: AbilityName,
    /// With its shared augments, and no loadout.
    bare: AbilityView<'a>,
    /// The augments that fit it alone.
    pub candidates: Vec<usize>,
}

impl<'a> Space<'a> {
    pub fn new(library: &'a Arc<Library>, bout: &Bout, only: Option<&AbilityName>) -> Result<Self, BuildsError> {
        let mut names = played_abilities(library, bout)?;
        if let Some(only) = only {
            if !names.contains(only) {
                return Err(BuildsError::AbilityNotPlayed(only.clone()));
            }
            names = vec![only.clone()];
        }
        let augments: Vec<_> = library.bundle().augments.keys().cloned().collect();
        let spawned = spawn_bare(library, bout, &names)?;
        let mut abilities = Vec::new();
        for name in names {
            let has_slot = library.bundle().abilities[&name].slots.iter().any(|slot| slot.pool == Pool::Fixed);
            if has_slot || only.is_some() {
                abilities.extend(Slotted::new(library, name, &spawned, &augments));
            }
        }
        Ok(Self { augments, abilities, known: Mutex::default() })
    }

    pub fn loadout(&self, picks: &[Pick]) -> Loadout {
        let of_ability = |(index, ability): (usize, &Slotted<'_>)| {
            let on_it = picks.iter().filter(|pick| pick.ability == index);
            (ability.name.clone(), on_it.map(|pick| self.augments[pick.augment].clone()).collect())
        };
        Loadout { augments: self.abilities.iter().enumerate().map(of_ability).collect(), ..Loadout::default() }
    }

    /// Every augment that fits an ability alone.
    pub fn picks(&self) -> impl Iterator<Item = Pick> {
        let abilities = self.abilities.iter().enumerate();
        abilities
            .flat_map(|(ability, slotted)| slotted.candidates.iter().map(move |&augment| Pick { ability, augment }))
    }

    pub fn is_legal(&self, picks: &[Pick]) -> bool {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        picks.chunk_by(|one, other| one.ability == other.ability).all(|on_one| match known.get(on_one) {
            Some(&is_legal) => is_legal,
            None => *known.entry(on_one.to_vec()).or_insert(self.fits_one_ability(on_one)),
        })
    }

    fn fits_one_ability(&self, picks: &[Pick]) -> bool {
        let mut view = self.abilities[picks[0].ability].bare.clone();
        picks.windows(2).all(|pair| pair[0] != pair[1])
            && picks.iter().all(|pick| view.equip(&self.augments[pick.augment], Pool::Fixed) == Ok(true))
            && self.has_requirements(&view, picks)
    }

    fn has_requirements(&self, view: &AbilityView<'_>, picks: &[Pick]) -> bool {
        picks.iter().all(|pick| view.missing_requirement(&self.augments[pick.augment]).is_none())
    }

    /// Every legal loadout, unless there are more than `limit`.
    pub fn all_loadouts(&self, limit: usize) -> Option<Vec<Vec<Pick>>> {
        let mut loadouts = vec![Vec::new()];
        for (ability, slotted) in self.abilities.iter().enumerate() {
            let mut listing = Listing {
                space: self,
                ability,
                found: Vec::new(),
                most: limit / loadouts.len(),
                tries_left: TRIES_EACH * limit,
            };
            listing.extend(&slotted.bare, &mut Vec::new(), &slotted.candidates)?;
            let with_each =
                |earlier: &Vec<Pick>| listing.found.iter().map(|own| [&earlier[..], own].concat()).collect::<Vec<_>>();
            loadouts = loadouts.iter().flat_map(with_each).collect();
        }
        Some(loadouts)
    }
}

/// How many sets that fit may be tried for each that is kept. The others lack a requirement.
const TRIES_EACH: usize = 50;

/// The legal loadouts of one ability, as they are being listed.
struct Listing<'s, 'a> {
    space: &'s Space<'a>,
    ability: usize,
    found: Vec<Vec<Pick>>,
    most: usize,
    tries_left: usize,
}

impl Listing<'_, '_> {
    /// Lists `picks`, which `view` has equipped, and all that can be made by adding from `later`. None is too many.
    fn extend(&mut self, view: &AbilityView<'_>, picks: &mut Vec<Pick>, later: &[usize]) -> Option<()> {
        self.tries_left = self.tries_left.checked_sub(1)?;
        if self.space.has_requirements(view, picks) {
            if self.found.len() == self.most {
                return None;
            }
            self.found.push(picks.clone());
        }
        // An augment that is refused changes nothing, so one copy serves until one fits.
        let mut longer = view.clone();
        for (index, &augment) in later.iter().enumerate() {
            if longer.equip(&self.space.augments[augment], Pool::Fixed) == Ok(true) {
                picks.push(Pick { ability: self.ability, augment });
                self.extend(&longer, picks, &later[index + 1..])?;
                picks.pop();
                longer = view.clone();
            }
        }
        Some(())
    }
}

impl<'a> Slotted<'a> {
    fn new(library: &'a Library, name: AbilityName, spawned: &Actor, augments: &[AugmentName]) -> Option<Self> {
        let shared: Vec<_> =
            spawned.ability(&name).ok()?.augments().map(|shared| spawned.library().name(shared.augment)).collect();
        let mut bare = AbilityView::new(library, &name, 1).ok()?;
        for augment in &shared {
            bare.equip(augment, Pool::Shared).ok()?;
        }
        let fits = |augment: &str| !shared.contains(&augment) && bare.clone().equip(augment, Pool::Fixed) == Ok(true);
        let candidates = (0..augments.len()).filter(|&index| fits(&augments[index])).collect();
        Some(Self { name, bare, candidates })
    }
}

/// The abilities that the recording's character activates, in the order of their names.
fn played_abilities(library: &Arc<Library>, bout: &Bout) -> Result<Vec<AbilityName>, BuildsError> {
    let events = Playback::new(library.clone(), &bout.recording).and_then(Playback::finish);
    let mut names = Vec::new();
    for event in events.map_err(|error| BuildsError::Unplayable(error.to_string()))? {
        if let EventKind::AbilityActivated { ability, .. } = event.kind {
            names.push(AbilityName::from(library.name(ability)));
        }
    }
    names.sort();
    names.dedup();
    Ok(names)
}

/// The recording's character with no loadout on these abilities, so that only its shared augments are there.
fn spawn_bare(library: &Library, bout: &Bout, abilities: &[AbilityName]) -> Result<Actor, BuildsError> {
    let character = &bout.recording.character;
    let empty =
        Loadout { augments: abilities.iter().map(|name| (name.clone(), Vec::new())).collect(), ..Loadout::default() };
    Actor::spawn(Arc::new(empty.library(library, character)), character, 0, Time::ZERO)
        .map_err(|error| BuildsError::Unplayable(error.to_string()))
}
