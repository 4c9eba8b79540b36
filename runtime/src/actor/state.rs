//! Everything that one character remembers.
//!
//! There are three clocks. *World* time is the host's. *Local* time stops for hitstop, and runs the montage. *Combo*
//! time runs phases, transition windows and the buffer, and is one of the other two, as the project's `clock` says.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::blows::Reeling;
use super::candidates::{Candidate, Candidates};
use super::capture::RecorderHandle;
use super::clock::LocalClock;
use super::conditions::Observation;
use super::controls::Controls;
use super::grants::Grants;
use super::in_progress::{AbilityStart, ActiveAbility, ActiveCombo, ActivePhases, WindUp, WindUpKind};
use super::plan::Plan;
use super::shared_augments::SharedAugments;
use super::simulation::Turn;
use super::swap::SwapChange;
use super::transitions::TransitionMatch;
use crate::assets::Clock;
use crate::attributes::Attributes;
use crate::augments::{AbilityInstance, Properties};
use crate::effects::Effects;
use crate::game_tags::GameTags;
use crate::library::character::SetEntryDef;
use crate::library::query::InputKinds;
use crate::library::weapon::ChargeDef;
use crate::{AbilityId, CharacterId, Library, TagId, TargetId, Time, WeaponId};

/// The whole state of one character.
///
/// Swapping the library (`swap.rs`), checking a save (`integrity.rs`) and rolling back (`net/rollback.rs`) each name
/// every field. A new one does not compile until they all say what becomes of it.
///
/// Those that every instant reads come first, up to `life`. See `prefetch.rs`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[repr(C, align(64))]
pub(super) struct State {
    /// The last instant that was run, in world time.
    pub now: Time,
    /// The same instant in local time.
    pub local_time: Time,
    /// The same instant in combo time.
    pub combo_time: Time,
    #[serde(skip)]
    pub turn: Turn,
    #[serde(skip)]
    pub plan: Plan,
    pub clock: LocalClock,
    /// What it has captured, while it captures.
    #[serde(skip)]
    pub recorder: Option<RecorderHandle>,
    pub character: CharacterId,
    /// Whether nothing but cooldowns and endless effects is still to come.
    pub is_idle: bool,
    /// Whether the last playing ability to end reached its length.
    pub last_ability_finished: bool,
    /// Whether it reports augments' verdicts.
    #[serde(skip)]
    pub explains: bool,
    /// Whether it is a client that reads only a step's window, and not a transition's own.
    pub ignores_window_overrides: bool,
    /// The abilities that have a level, a cooldown or an augment. Any other is as its asset says.
    pub instances: ThinVec<AbilityInstance>,
    pub controls: Controls,
    pub effects: Effects,
    pub attributes: Attributes,
    pub observation: Observation,
    pub life: Life,
    pub weapon: Option<WeaponId>,
    pub hand: Option<TagId>,
    /// How many abilities have activated. Random rolls are keyed by it.
    pub activation_count: u64,
    pub reeling: Reeling,
    /// The combo time until which the combo keeps its place after a dodge or a movement cancel.
    pub kept_until: Option<Time>,
    pub shared: SharedAugments,
    /// What a new library has changed, until the next instant applies it.
    pub swap_changes: ThinVec<SwapChange>,
    pub phases: Option<ActivePhases>,
    pub active_combo: Option<ActiveCombo>,
    pub wind_up: Option<WindUp>,
    /// The playing ability and those in the background, oldest first.
    pub active_abilities: SmallVec<[ActiveAbility; 1]>,
    /// The candidate transitions, in order. Closed ones stay, to tell a late press how late it was.
    pub candidates: Candidates,
    pub seed: u64,
    pub game_tags: GameTags,
    pub grants: Grants,
    /// The last ability to activate, whose combos' handshakes are live.
    pub opener: Option<AbilityStart>,
    /// How many rolls augments have made since the last activation.
    pub roll_count: u64,
    /// The transition that has matched, and waits for its fire time.
    pub queued: Option<TransitionMatch>,
    /// An empty list for the host to fill with targets, unless a group lends its own. It keeps its allocation.
    #[serde(skip)]
    pub target_buffer: Vec<TargetId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Life {
    NotSpawned,
    Alive,
    Dead { respawns: Time },
}

impl State {
    pub fn new(library: &Library, character: CharacterId, seed: u64, now: Time) -> Self {
        let def = &library.characters[character];
        Self {
            character,
            seed,
            life: Life::NotSpawned,
            now,
            local_time: now,
            combo_time: now,
            clock: LocalClock::starting_at(now),
            is_idle: false,
            controls: Controls::default(),
            attributes: Attributes::new(library, def.attributes.iter().copied()),
            effects: Effects::default(),
            reeling: Reeling::default(),
            game_tags: GameTags::default(),
            weapon: def.weapon,
            hand: def.hand,
            grants: Grants::default(),
            instances: ThinVec::new(),
            shared: SharedAugments::default(),
            active_abilities: SmallVec::new(),
            phases: None,
            active_combo: None,
            opener: None,
            candidates: Candidates::new(),
            queued: None,
            kept_until: None,
            wind_up: None,
            observation: Observation::default(),
            activation_count: 0,
            roll_count: 0,
            last_ability_finished: false,
            ignores_window_overrides: false,
            swap_changes: ThinVec::new(),
            explains: false,
            plan: Plan::default(),
            turn: Turn::default(),
            target_buffer: Vec::new(),
            recorder: None,
        }
    }

    #[inline]
    pub fn playing(&self) -> Option<&ActiveAbility> {
        self.active_abilities.iter().find(|active| !active.in_background)
    }

    /// Whether an ability is playing, or is running in the background.
    pub fn is_active(&self, ability: AbilityId) -> bool {
        self.active_abilities.iter().any(|active| active.ability == ability)
    }

    #[inline]
    pub fn is_dead(&self) -> bool {
        matches!(self.life, Life::Dead { .. })
    }

    #[inline]
    pub fn may_have_augments(&self) -> bool {
        !self.instances.is_empty() || !self.shared.is_empty()
    }

    #[inline]
    pub fn instance(&self, ability: AbilityId) -> Option<&AbilityInstance> {
        self.instances.iter().find(|instance| instance.ability == ability)
    }

    pub fn instance_or_default(&self, library: &Library, ability: AbilityId) -> Cow<'_, AbilityInstance> {
        match self.instance(ability) {
            Some(instance) => Cow::Borrowed(instance),
            None => Cow::Owned(AbilityInstance::new(library, ability)),
        }
    }

    /// An ability's instance, which is made if there is none yet.
    pub fn instance_mut(&mut self, library: &Library, ability: AbilityId) -> &mut AbilityInstance {
        let index = self.instances.iter().position(|instance| instance.ability == ability).unwrap_or_else(|| {
            self.instances.push(AbilityInstance::new(library, ability));
            self.instances.len() - 1
        });
        &mut self.instances[index]
    }

    #[inline]
    pub fn properties<'a>(&'a self, library: &'a Library, ability: AbilityId) -> &'a Properties {
        self.instance(ability).map_or(&library.abilities[ability].base_properties, |instance| &instance.properties)
    }

    /// The entries of the ability set: the weapon's, then the character's.
    #[inline]
    pub fn ability_set<'a>(&self, library: &'a Library) -> impl Iterator<Item = &'a SetEntryDef> + use<'a> {
        let [of_weapon, of_character] = self.ability_lists(library);
        of_weapon.iter().chain(of_character).filter(|entry| library.abilities.contains(entry.ability))
    }

    /// The same as two lists, in which an entry may name an ability that is missing.
    #[inline]
    pub fn ability_lists<'a>(&self, library: &'a Library) -> [&'a [SetEntryDef]; 2] {
        let of_weapon = self.weapon.map_or(&[][..], |weapon| &library.weapons[weapon].abilities.entries);
        [of_weapon, &library.characters[self.character].abilities.entries]
    }

    /// The kinds of input that its ability set and its candidates ask for.
    #[inline]
    pub fn awaited_kinds(&self, library: &Library) -> InputKinds {
        let mut kinds = library.characters[self.character].abilities.kinds;
        if let Some(weapon) = self.weapon {
            kinds = kinds.union(library.weapons[weapon].abilities.kinds);
        }
        self.candidates.iter().fold(kinds, |kinds, candidate| kinds.with(candidate.traits.kind))
    }

    /// The weapon's charge for the hand that holds it. With no hand named, it is the weapon's first.
    #[inline]
    pub fn weapon_charge<'a>(&self, library: &'a Library) -> Option<&'a ChargeDef> {
        let charges = &library.weapons[self.weapon?].charges;
        let Some(hand) = self.hand else { return charges.first() };
        library.tag_and_parents(hand).find_map(|hand| charges.iter().find(|charge| charge.hand == hand))
    }

    #[inline]
    pub fn is_winding_up_weapon(&self) -> bool {
        self.wind_up.as_ref().is_some_and(|wind_up| matches!(wind_up.kind, WindUpKind::Weapon { .. }))
    }

    #[inline]
    pub fn is_winding_up_step(&self) -> bool {
        self.wind_up.is_some() && !self.is_winding_up_weapon()
    }

    /// When a candidate's window closes, given that a wind-up may be holding it open.
    #[inline]
    pub fn close_of(&self, candidate: &Candidate) -> Time {
        match &self.active_combo {
            Some(combo) if candidate.closes_with_step => candidate.close.max(combo.held_open_until),
            _ => candidate.close,
        }
    }

    #[inline]
    pub fn is_open(&self, candidate: &Candidate) -> bool {
        candidate.open <= self.combo_time && self.combo_time < self.close_of(candidate)
    }

    /// When a candidate fires, once it has matched.
    #[inline]
    pub fn fire_time(&self, candidate: &Candidate) -> Time {
        candidate.fire.min(self.close_of(candidate))
    }

    /// Whether a candidate needs no input, and could fire now.
    #[inline]
    pub fn is_ready_auto(&self, candidate: &Candidate) -> bool {
        candidate.traits.is_auto() && candidate.fire <= self.combo_time && self.is_open(candidate)
    }

    #[inline]
    pub fn combo_time_at(&self, library: &Library, world_time: Time) -> Time {
        match library.settings.clock {
            Clock::World => world_time,
            Clock::Actor => self.clock.local_time_at(world_time),
        }
    }

    /// The world time at which a combo time comes, unless more hitstop comes first.
    #[inline]
    pub fn world_time_of(&self, library: &Library, combo_time: Time) -> Time {
        match library.settings.clock {
            Clock::World => combo_time,
            Clock::Actor => self.clock.world_time_of(combo_time),
        }
    }
}
