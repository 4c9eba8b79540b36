//! Playing a recording with several seeds, and adding up what the character did.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use combowright_runtime::assets::{Bundle, Recording};
use combowright_runtime::{AttributeId, AttributeName, Event, EventKind, Library, Playback, PlaybackError, Time};
use serde_json::json;

use crate::analysis::preview::remove_refused_cues;
use crate::document::scan::AssetScan;
use crate::schema::Shape;
use crate::{AssetKind, Key, Project};

/// A recording, with the assets that it can reach and every augment. It is played many times with small changes, and
/// each of those costs less for leaving the rest of a large project out.
#[derive(Clone)]
pub struct Bout {
    pub bundle: Bundle,
    pub recording: Recording,
}

/// What a recording came to, as the means over its seeds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Score {
    /// That of hits, of augments and of effects' ticks.
    pub damage: f64,
    /// The standard deviation of the damage.
    pub spread: f64,
    /// Over the recording's duration. With none, from its first move until its last move or damage.
    pub damage_per_second: f64,
    /// What its abilities took from each attribute.
    pub cost: BTreeMap<AttributeName, f64>,
}

impl Bout {
    /// `library` is the project's. Cues that it refuses are left out, as they are from the preview.
    pub fn new(project: &Project, library: &Library, recording: &Recording) -> Self {
        let mut recording = recording.clone();
        remove_refused_cues(library, &mut recording);
        recording.accepted = None;
        let reached = reached_assets(project, &recording);
        let mut bundle = project.bundle();
        bundle.abilities.retain(|id, _| reached.contains(&AssetKind::Ability.key(id)));
        bundle.combos.retain(|id, _| reached.contains(&AssetKind::Combo.key(id)));
        bundle.effects.retain(|id, _| reached.contains(&AssetKind::Effect.key(id)));
        bundle.characters.retain(|id, _| reached.contains(&AssetKind::Character.key(id)));
        bundle.weapons.retain(|id, _| reached.contains(&AssetKind::Weapon.key(id)));
        Self { bundle, recording }
    }

    pub fn library(&self) -> Arc<Library> {
        Arc::new(Library::new(&self.bundle))
    }

    pub fn score(&self, seeds: u32) -> Result<Score, PlaybackError> {
        Scorer::new(self.clone()).score(seeds)
    }

    /// A copy that shares no asset and no name with it. Threads that counted references to the same ones would wait for
    /// each other.
    pub(super) fn unshared(&self) -> Self {
        let copy = serde_json::from_value(json!((&self.bundle, &self.recording)));
        copy.map_or_else(|_| self.clone(), |(bundle, recording)| Self { bundle, recording })
    }
}

/// The augments, the settings, and every asset that those or a recording name, however indirectly.
fn reached_assets(project: &Project, recording: &Recording) -> BTreeSet<Key> {
    let scan = AssetScan::of(Shape::of(AssetKind::Recording), &json!(recording));
    let augments = project.augments().map(|(key, _)| key.clone());
    project.reached_from(scan.named_assets().chain(augments).chain([Key::settings()]))
}

/// One thread's library and buffers, which it keeps from one loadout to the next.
pub(super) struct Scorer {
    /// With the project's own loadouts.
    bundle: Bundle,
    library: Arc<Library>,
    recording: Recording,
    first_seed: u64,
    events: Vec<Event>,
}

impl Scorer {
    pub fn new(bout: Bout) -> Self {
        let library = bout.library();
        let Bout { bundle, recording } = bout;
        Self { bundle, library, first_seed: recording.seed, recording, events: Vec::new() }
    }

    /// Plays with this loadout from now on. Only the assets that differ from the last one's are compiled.
    pub fn set_loadout(&mut self, loadout: &super::Loadout) {
        let mut bundle = self.bundle.clone();
        loadout.apply(&mut bundle, &self.recording.character);
        Arc::make_mut(&mut self.library).update(bundle);
    }

    pub fn score(&mut self, seeds: u32) -> Result<Score, PlaybackError> {
        let count = f64::from(seeds.max(1));
        let mut score = Score::default();
        let mut damages = Vec::new();
        for offset in 0..seeds.max(1) {
            self.play(self.first_seed.wrapping_add(offset.into()))?;
            let totals = Totals::of(&self.events);
            let seconds = self.recording.duration.unwrap_or(totals.length()).seconds();
            damages.push(totals.damage);
            if seconds > 0.0 {
                score.damage_per_second += totals.damage / seconds / count;
            }
            for (attribute, amount) in totals.cost {
                *score.cost.entry(self.library.name(attribute).into()).or_default() += amount;
            }
        }
        for amount in score.cost.values_mut() {
            *amount /= count;
        }
        // Measured from the first, so that seeds which all agree give exactly that damage and no spread.
        score.damage = damages[0] + damages.iter().map(|damage| damage - damages[0]).sum::<f64>() / count;
        score.spread = (damages.iter().map(|damage| (damage - score.damage).powi(2)).sum::<f64>() / count).sqrt();
        Ok(score)
    }

    fn play(&mut self, seed: u64) -> Result<(), PlaybackError> {
        self.recording.seed = seed;
        self.events.clear();
        let mut playback = Playback::new(self.library.clone(), &self.recording)?;
        // Without combat events, only an explained run reports the damage of effects.
        if !self.library.bundle().settings.combat_events {
            playback.explain();
        }
        playback.run_through(Time::NEVER, &mut self.events)
    }
}

/// What the character did in one run.
#[derive(Default)]
struct Totals {
    damage: f64,
    cost: Vec<(AttributeId, f64)>,
    first_move: Option<Time>,
    last_move_or_damage: Time,
}

impl Totals {
    fn of(events: &[Event]) -> Self {
        let mut totals = Self::default();
        // A cost is paid straight after its ability activates.
        let mut is_paying = false;
        for event in events.iter().filter(|event| event.is_players()) {
            let was_paying = std::mem::take(&mut is_paying);
            match event.kind {
                EventKind::AbilityActivated { in_background: false, .. } => {
                    totals.first_move.get_or_insert(event.t);
                    is_paying = true;
                }
                EventKind::AttributeChanged { attribute, from, to, .. } if was_paying && to < from => {
                    totals.pay(attribute, from - to);
                    is_paying = true;
                }
                EventKind::AbilityEnded { .. } => totals.last_move_or_damage = event.t,
                EventKind::Hit { damage, .. }
                | EventKind::AugmentDamage { damage, .. }
                | EventKind::EffectDamage { damage, .. } => {
                    totals.damage += damage;
                    totals.last_move_or_damage = event.t;
                }
                _ => {}
            }
        }
        totals
    }

    fn pay(&mut self, attribute: AttributeId, amount: f64) {
        match self.cost.iter_mut().find(|(known, _)| *known == attribute) {
            Some((_, sum)) => *sum += amount,
            None => self.cost.push((attribute, amount)),
        }
    }

    fn length(&self) -> Time {
        self.last_move_or_damage - self.first_move.unwrap_or_default()
    }
}
