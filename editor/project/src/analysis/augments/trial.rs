//! Finding a recording that uses an augment, or making one in which all of it can be seen to work.

use std::sync::Arc;

use combowright_runtime::assets::{
    Action, Augment, Control, Cue, CueAction, Gate, Mutation, Pool, PreviewChange, Recipient, Recording, TagQuery,
    TagTest, Target,
};
use combowright_runtime::{
    AbilityName, AbilityView, Actor, AttributeValue, AugmentName, Broadcast, Input, Library, TagName, Time, builtin,
};

use super::Activity;
use crate::analysis::builds::Loadout;
use crate::analysis::preview::Replay;
use crate::analysis::routes::reach;
use crate::editing::augment::Reaction;
use crate::schema::NameKind;
use crate::wording::{is_under, same_tag};
use crate::{AssetKind, Key, Project};

/// How often the ability is played, the pause after each time, and how many targets stand near the first.
const REPEATS: usize = 6;
const PAUSE: Time = Time::from_millis(150);
const BYSTANDERS: usize = 5;
/// The most recordings that are played to find one that uses an augment.
const MOST_RECORDINGS: usize = 24;

/// The first recording in which an ability plays with the augment. Those that name it are tried first.
pub fn recording_that_uses(project: &Project, library: &Arc<Library>, augment: &str) -> Option<Key> {
    let names_it = |key: &Key| {
        let mut mentions = project.document(key).into_iter().flat_map(|document| &document.scan().mentions);
        mentions.any(|mention| mention.kind == NameKind::Asset(AssetKind::Augment) && mention.name == augment)
    };
    let mut recordings: Vec<_> = project.recordings().collect();
    recordings.sort_by_cached_key(|(key, _)| !names_it(key));
    let uses_it = |recording: &Recording| {
        Replay::new(library, recording).is_ok_and(|replay| Activity::of(&replay, augment).first_use.is_some())
    };
    recordings.into_iter().take(MOST_RECORDINGS).find(|(_, recording)| uses_it(recording)).map(|(key, _)| key.clone())
}

/// An augment on an ability, beside others. None of it is saved.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub augment: AugmentName,
    pub ability: AbilityName,
    pub ability_level: u32,
    /// How many times the augment is granted.
    pub stacks: u32,
    pub others: Vec<AugmentName>,
}

impl Trial {
    /// A trial beside the augments that it requires, on the likeliest ability: one that hits, that has a slot for it,
    /// and that the preferred character starts by an input.
    pub fn new(library: &Library, augment: &str, preferred: Option<&str>) -> Option<Self> {
        let bundle = library.bundle();
        let character = preferred.and_then(|name| bundle.characters.get(name)).or(bundle.characters.values().next());
        let entries = || character.into_iter().flat_map(|character| &character.abilities);
        let fits = |ability: &str| {
            let fits_pool = |pool| AbilityView::new(library, ability, 1).and_then(|mut view| view.equip(augment, pool));
            [Pool::Fixed, Pool::Temp].into_iter().any(|pool| fits_pool(pool) == Ok(true))
        };
        let (ability, _) = bundle.abilities.iter().min_by_key(|&(name, ability)| {
            let place = entries().position(|entry| entry.ability == *name && entry.input.is_some());
            (ability.hits.is_empty(), !fits(name), place.unwrap_or(usize::MAX))
        })?;
        let others = bundle.augments.get(augment)?.requires.clone();
        Some(Self { augment: augment.into(), ability: ability.clone(), ability_level: 1, stacks: 1, others })
    }

    pub fn loadout(&self) -> Loadout {
        let own = std::iter::repeat_n(self.augment.clone(), self.stacks as usize);
        let augments = own.chain(self.others.iter().cloned()).collect();
        Loadout {
            level: Some(self.ability_level),
            unshared: Some(self.augment.clone()),
            ..Loadout::of(&self.ability, augments)
        }
    }

    /// The ability, played several times against enough targets, with whatever else the augments wait for. It is none
    /// if no character can play the ability.
    pub fn recording(&self, library: &Arc<Library>, preferred: Option<&str>) -> Option<Recording> {
        let once = playing_once(library, &self.ability, preferred)?;
        let first_run = Replay::new(library, &once).ok()?;
        let bundle = library.bundle();
        let ability = bundle.abilities.get(&self.ability)?;
        let last_ended = first_run.lanes.abilities.iter().map(|span| span.end).max().unwrap_or_default();
        let period = last_ended.max(ability.stats().cooldown) + PAUSE;

        let mut needs = Needs::default();
        for augment in self.others.iter().chain([&self.augment]).filter_map(|name| bundle.augments.get(name)) {
            needs.add(augment);
        }
        let mut recording = once.clone();
        recording.inputs = needs.at_start(bundle.characters.get(&once.character)?);
        for round in 0..REPEATS {
            let start = period.scaled(round as f64);
            // Half of the rounds lack the tags, so that both verdicts are seen.
            if round == REPEATS / 2 {
                recording.inputs.extend(needs.tags.iter().map(|action| Cue::new(start, action.clone())));
            }
            recording.inputs.extend(once.inputs.iter().map(|cue| Cue::new(start + cue.t, cue.action.clone())));
            recording.inputs.extend(needs.events.iter().map(|event| broadcast(start + last_ended, event)));
        }
        recording.inputs.sort_by_key(|cue| cue.t);
        if needs.kills {
            // The first target falls in the third round.
            recording.target.attributes.insert(builtin::HEALTH.into(), (2.5 * first_run.damage()).ceil().max(1.0));
        }
        Some(recording)
    }
}

/// A recording in which some character plays an ability once: by itself, or else as a step of a combo.
fn playing_once(library: &Arc<Library>, ability: &str, preferred: Option<&str>) -> Option<Recording> {
    let bundle = library.bundle();
    let id = library.id(ability)?;
    let plays_it = |recording: &Recording| {
        Replay::new(library, recording).is_ok_and(|replay| replay.lanes.abilities.iter().any(|span| span.what == id))
    };
    let has_it = |name: &str| {
        Actor::spawn(library.clone(), name, 0, Time::ZERO).is_ok_and(|actor| actor.abilities().contains(&id))
    };
    let mut characters: Vec<_> = bundle.characters.iter().collect();
    characters
        .sort_by_key(|(name, character)| (Some(name.as_str()) != preferred, character.control != Control::Player));
    let mut activations = characters.into_iter().filter(|(name, _)| has_it(name)).map(|(name, _)| {
        let mut recording = Recording::default();
        recording.character = name.clone();
        recording.inputs.push(Cue::new(Time::ZERO, CueAction::Input(Input::Activate(ability.into()))));
        recording
    });
    activations.find(plays_it).or_else(|| {
        bundle.combos.iter().find_map(|(combo, asset)| {
            let (step, _) = asset.steps.iter().find(|(_, step)| *step.ability == *ability)?;
            reach(library, combo, step, preferred)
        })
    })
}

/// What the augments of a trial wait for, and plain swings at one target would not bring.
#[derive(Default)]
struct Needs {
    bystanders: bool,
    criticals: bool,
    kills: bool,
    /// The cues that put on the tags which they ask for.
    tags: Vec<CueAction>,
    /// The events that the runtime does not broadcast.
    events: Vec<TagName>,
}

impl Needs {
    fn add(&mut self, augment: &Augment) {
        for mutation in &augment.mutations {
            if let Mutation::Attribute { target, .. } = mutation {
                self.criticals |= **target == *builtin::CRIT_MULTIPLIER;
            }
            if let Mutation::Property { tags, target_tags, .. } | Mutation::Attribute { tags, target_tags, .. } =
                mutation
            {
                self.add_tags(Recipient::Character, tags);
                self.add_tags(Recipient::Target, target_tags);
            }
        }
        for gate in augment.events.iter().flat_map(|group| &group.gates) {
            if let Gate::Tags { of, tags, .. } = gate {
                self.add_tags(*of, tags);
            }
        }
        let actions = || Reaction::all(augment).flat_map(|reaction| reaction.actions(augment));
        self.bystanders |= actions().any(|action| matches!(action, Action::FindTargets { .. }));
        for event in Reaction::all(augment).map(|reaction| reaction.event(augment)) {
            self.criticals |= same_tag(event, builtin::ON_CRITICAL);
            self.kills |= same_tag(event, builtin::ON_KILL);
            let is_built_in = builtin::TAGS.iter().any(|tag| same_tag(tag, event));
            let is_its_own =
                actions().any(|action| matches!(action, Action::Broadcast { event: own, .. } if is_under(own, event)));
            if !is_built_in && !is_its_own && is_under(event, builtin::EVENT) && !self.events.contains(event) {
                self.events.push(event.clone());
            }
        }
    }

    /// The tags that would change a plain query's answer: those that it wants, or else one that it refuses.
    fn add_tags(&mut self, of: Recipient, query: &TagQuery) {
        let wanted: Vec<_> = query.all.iter().chain(query.any.first()).collect();
        let tests = if wanted.is_empty() { Vec::from_iter(query.none.first()) } else { wanted };
        for test in tests {
            let action = match test {
                TagTest::Tag(tag) if is_under(tag, builtin::PHASE) => continue,
                TagTest::Tag(tag) if of == Recipient::Target => {
                    CueAction::Stage(PreviewChange::AddTargetTag(tag.clone()))
                }
                TagTest::Tag(tag) => CueAction::Input(Input::AddTag(tag.clone())),
                _ => continue,
            };
            if !self.tags.contains(&action) {
                self.tags.push(action);
            }
        }
    }

    fn at_start(&self, character: &combowright_runtime::assets::Character) -> Vec<Cue> {
        const CRIT_CHANCE: f64 = 0.5;
        let mut actions = Vec::new();
        if self.criticals && character.attributes.get(builtin::CRIT_CHANCE).is_none_or(|&own| own < CRIT_CHANCE) {
            let mut chance = AttributeValue::default();
            chance.attribute = builtin::CRIT_CHANCE.into();
            chance.value = CRIT_CHANCE;
            actions.push(CueAction::Input(Input::SetAttribute(chance)));
        }
        for place in (1..=BYSTANDERS).filter(|_| self.bystanders) {
            let mut target = Target::default();
            target.distance += 0.5 * place as f64;
            actions.push(CueAction::Stage(PreviewChange::AddTarget(target)));
        }
        actions.into_iter().map(|action| Cue::new(Time::ZERO, action)).collect()
    }
}

fn broadcast(t: Time, event: &TagName) -> Cue {
    let mut broadcast = Broadcast::default();
    broadcast.event = event.clone();
    Cue::new(t, CueAction::Input(Input::Broadcast(broadcast)))
}
