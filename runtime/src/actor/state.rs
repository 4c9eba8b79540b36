//! Everything that one character remembers.
//!
//! There are three clocks. *World* time is the host's. *Own* time stops for hitstop, and runs the montage. *Beat* time
//! runs phases, transition windows and the buffer, and is one of the other two, as the project's `clock` says.

use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::sync::Arc;

use smallvec::SmallVec;

use super::clock::OwnClock;
use super::controls::Controls;
use super::grants::Grants;
use super::observe::Observation;
use super::swap::SwapChange;
use crate::assets::Clock;
use crate::augments::{Instance, Properties};
use crate::game_tags::GameTags;
use crate::library::character::{ChargeDef, Ladder, Rung, SetEntryDef};
use crate::library::combo::{Edge, StepDef};
use crate::vitals::{Attributes, Effects};
use crate::{AbilityId, CharacterId, ComboId, InputId, Library, Phase, TagId, TargetId, Time, WeaponId};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct State {
    pub character: CharacterId,
    pub seed: u64,
    pub life: Life,
    /// The last instant that was run, on each clock.
    pub now: Time,
    pub own: Time,
    pub beat: Time,
    pub clock: OwnClock,
    /// Whether nothing but cooldowns and endless effects is still to come.
    pub resting: bool,
    pub controls: Controls,
    pub attributes: Attributes,
    pub effects: Effects,
    pub game_tags: GameTags,
    pub weapon: Option<WeaponId>,
    pub hand: Option<TagId>,
    pub grants: Grants,
    /// Only the abilities that have been touched; any other is as its asset says.
    pub instances: Vec<Instance>,
    /// The playing ability and those beside it, oldest first.
    pub runs: SmallVec<[Running; 1]>,
    pub phasing: Option<Phasing>,
    pub chain: Option<Chain>,
    /// The last ability to activate, whose combos' handshakes are live.
    pub opener: Option<Opener>,
    /// The candidate transitions, in order. Closed ones stay, to tell a late press how late it was.
    pub links: SmallVec<[Link; 4]>,
    pub queued: Option<Queued>,
    /// Until when, in beat time, the chain keeps its place.
    pub kept_until: Option<Time>,
    pub wind_up: Option<WindUp>,
    pub observation: Observation,
    /// Rolls are keyed by these two counts; the second restarts with each activation.
    pub activations: u64,
    pub rolls: u64,
    /// Whether the last playing ability to end reached its length.
    pub finished: bool,
    /// Whether it is a client that reads only a step's window, and not a transition's own.
    pub ignores_overrides: bool,
    /// What a new library has changed, until the next instant applies it.
    #[serde(default)]
    pub swap_changes: Vec<SwapChange>,
    /// The next instant that the character needs for itself, as the last one planned it.
    #[serde(skip)]
    pub planned_wake: Time,
    /// Always empty. It keeps its room from one hit to the next.
    #[serde(skip)]
    pub spare_targets: Vec<TargetId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Life {
    Unborn,
    Alive,
    Dead { respawns: Time },
}

/// An ability in progress. Its times are own time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Running {
    pub ability: AbilityId,
    pub beside: bool,
    pub activation: u64,
    pub started: Time,
    pub rate: f64,
    pub ends: Time,
    pub next_mark: usize,
    pub next_hit: usize,
    pub open_windows: SmallVec<[u32; 4]>,
    pub open_hits: SmallVec<[OpenHit; 1]>,
    pub pushing: bool,
    pub rung: Option<Rung>,
    /// The input whose release ends it.
    pub held_by: Option<InputId>,
}

impl Running {
    pub fn at(&self, offset: Time) -> Time {
        self.started + offset.at_rate(self.rate)
    }
}

/// A hit with a length, and whom it has struck so far.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct OpenHit {
    pub hit: usize,
    pub struck: SmallVec<[TargetId; 2]>,
    /// The targets that a poll has just found in reach, until the instant that strikes them.
    #[serde(skip)]
    pub polled: SmallVec<[TargetId; 2]>,
}

/// The phases of the current step, or of an ability that plays outside a combo. In beat time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Phasing {
    pub boundaries: [Time; 4],
    pub live: Option<Phase>,
    pub of_step: bool,
}

/// A running combo. In beat time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Chain {
    pub combo: ComboId,
    pub root: Option<AbilityId>,
    pub step: usize,
    pub entered: Time,
    pub rate: f64,
    pub next_event: usize,
    pub over: Time,
    /// The step's own window stays open at least until then: for as long as its wind-up is held.
    pub held_open: Time,
}

impl Chain {
    pub fn step<'a>(&self, library: &'a Library) -> &'a StepDef {
        &library.combos[self.combo].steps[self.step]
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Opener {
    pub ability: AbilityId,
    pub started: Time,
    pub rate: f64,
}

/// A candidate transition, with its times worked out in beat time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Link {
    pub combo: ComboId,
    pub edge: usize,
    /// The ability from which it leads.
    pub from: AbilityId,
    pub open: Time,
    pub close: Time,
    /// [`Time::NEVER`] for `window_close`.
    pub fire: Time,
    /// Whether its close is the step's own, which a wind-up holds open.
    pub stretches: bool,
    /// Whether it was kept through a dodge or a movement cancel.
    pub kept: bool,
    /// The serial of a press that would have taken it, but is waiting for a chord.
    #[serde(default)]
    pub reserved_by: Option<u32>,
}

impl Link {
    pub fn edge<'a>(&self, library: &'a Library) -> &'a Edge {
        &library.combos[self.combo].edges[self.edge]
    }

    pub fn target(&self, library: &Library) -> Option<AbilityId> {
        self.edge(library).step.map(|step| library.combos[self.combo].steps[step].ability)
    }
}

/// A transition that has matched.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Queued {
    pub link: Link,
    /// How long after the window opened its input came. Negative for a buffered one.
    pub timing: Time,
    pub rung: Option<Rung>,
}

/// A hold in progress. In world time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct WindUp {
    pub input: InputId,
    pub ladder: Arc<Ladder>,
    pub began: Time,
    pub next_update: Time,
    /// The last level reported.
    pub level: usize,
    pub released: bool,
    pub kind: WindUpKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum WindUpKind {
    /// `ordinary` is what a tap swings.
    Weapon {
        ordinary: Option<AbilityId>,
    },
    Step {
        release_at_top: bool,
    },
}

impl State {
    pub fn new(library: &Library, character: CharacterId, seed: u64, now: Time) -> Self {
        let def = &library.characters[character];
        Self {
            character,
            seed,
            life: Life::Unborn,
            now,
            own: now,
            beat: now,
            clock: OwnClock::starting_at(now),
            resting: false,
            controls: Controls::default(),
            attributes: Attributes::new(library, def.attributes.iter().copied()),
            effects: Effects::default(),
            game_tags: GameTags::default(),
            weapon: def.weapon,
            hand: def.hand,
            grants: Grants::default(),
            instances: Vec::new(),
            spare_targets: Vec::new(),
            runs: SmallVec::new(),
            phasing: None,
            chain: None,
            opener: None,
            links: SmallVec::new(),
            queued: None,
            kept_until: None,
            wind_up: None,
            observation: Observation::default(),
            activations: 0,
            rolls: 0,
            finished: false,
            ignores_overrides: false,
            swap_changes: Vec::new(),
            planned_wake: now,
        }
    }

    pub fn playing(&self) -> Option<&Running> {
        self.runs.iter().find(|run| !run.beside)
    }

    pub fn is_dead(&self) -> bool {
        matches!(self.life, Life::Dead { .. })
    }

    pub fn instance(&self, ability: AbilityId) -> Option<&Instance> {
        self.instances.iter().find(|instance| instance.ability == ability)
    }

    pub fn instance_or_resting(&self, library: &Library, ability: AbilityId) -> Cow<'_, Instance> {
        self.instance(ability).map_or_else(|| Cow::Owned(Instance::new(library, ability)), Cow::Borrowed)
    }

    pub fn instance_mut(&mut self, library: &Library, ability: AbilityId) -> &mut Instance {
        let index = self.instances.iter().position(|instance| instance.ability == ability).unwrap_or_else(|| {
            self.instances.push(Instance::new(library, ability));
            self.instances.len() - 1
        });
        &mut self.instances[index]
    }

    pub fn properties<'a>(&'a self, library: &'a Library, ability: AbilityId) -> &'a Properties {
        self.instance(ability).map_or(&library.abilities[ability].resting, |instance| &instance.properties)
    }

    /// The ability set: the weapon's entries, then the character's.
    pub fn set<'a>(&self, library: &'a Library) -> impl Iterator<Item = &'a SetEntryDef> + use<'a> {
        let weapon = self.weapon.map_or(&[][..], |weapon| &library.weapons[weapon].abilities);
        weapon
            .iter()
            .chain(&library.characters[self.character].abilities)
            .filter(|entry| library.abilities.has(entry.ability))
    }

    /// The weapon's charge for the hand that holds it. With no hand named, its first.
    pub fn charge<'a>(&self, library: &'a Library) -> Option<&'a ChargeDef> {
        let charges = &library.weapons[self.weapon?].charges;
        let charge = match self.hand {
            Some(hand) => library.lineage(hand).find_map(|hand| charges.iter().find(|(tag, _)| *tag == hand)),
            None => charges.first(),
        };
        charge.map(|(_, charge)| charge)
    }

    pub fn is_winding_weapon(&self) -> bool {
        self.wind_up.as_ref().is_some_and(|wind_up| matches!(wind_up.kind, WindUpKind::Weapon { .. }))
    }

    pub fn is_winding_step(&self) -> bool {
        self.wind_up.is_some() && !self.is_winding_weapon()
    }

    pub fn close_of(&self, link: &Link) -> Time {
        match &self.chain {
            Some(chain) if link.stretches => link.close.max(chain.held_open),
            _ => link.close,
        }
    }

    pub fn is_open(&self, link: &Link) -> bool {
        link.open <= self.beat && self.beat < self.close_of(link)
    }

    pub fn beat_at(&self, library: &Library, world: Time) -> Time {
        match library.rules.clock {
            Clock::World => world,
            Clock::Actor => self.clock.read(world),
        }
    }

    /// The world time at which a beat time comes, unless more hitstop does first.
    pub fn world_of_beat(&self, library: &Library, beat: Time) -> Time {
        match library.rules.clock {
            Clock::World => beat,
            Clock::Actor => self.clock.reaches(beat),
        }
    }
}
