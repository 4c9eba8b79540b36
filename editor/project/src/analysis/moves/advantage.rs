//! Frame advantage, measured by letting the runtime play the moves.
//!
//! The assets are played whole, with real presses, by a bare character who has no weapon and no augments. Only the
//! parts of the project that the moves can touch are compiled.

use std::collections::BTreeMap;
use std::sync::Arc;

use combowright_runtime::assets::{
    Ability, AbilitySetEntry, Activation, Bundle, Character, Combo, Cue, Defence, InputAction, InputKind, Other,
    Recording, TagTest, Transition,
};
use combowright_runtime::{EventKind, Input, InputName, Library, NodeName, Playback, Time, builtin};

use crate::analysis::preview::strokes::cue;
use crate::analysis::routes::{advantages_after, game_setup};
use crate::editing::graph::{Graph, Node, TransitionKey};
use crate::schema::NameKind;
use crate::wording::{is_under, same_tag};
use crate::{Asset, AssetKind, Key, Project};

/// The name of the character, and of the ability, the input and the tag that bring it to a step. No id or tag of a
/// project has a line break.
pub(super) const STAND_IN: &str = "stand\nin";
/// The stand-in ability lasts this long before the step is entered, which leaves room for any ordinary hold.
const LEAD_IN: Time = Time::from_millis(3000);
/// How much the character has of each attribute that a move costs.
pub(super) const PLENTY: f64 = 1e9;

/// How much sooner the character is free than the target that it hit. It is `None` without hitstun.
pub fn on_hit_advantage(project: &Project, key: &Key) -> Option<Time> {
    let ability = Ability::clone(project.ability(&key.id).filter(|ability| stuns(ability))?);
    let mut excerpt = Excerpt::of_move(project, key, ability);
    let mut recording = excerpt.add_character(&key.id, &key.id, STAND_IN.into());
    recording.inputs.push(cue(Time::ZERO, Input::Activate((*key.id).into())));

    let library = Arc::new(Library::new(&excerpt.bundle));
    let mut target_free_at = None;
    let mut character_free_at = None;
    for event in Playback::new(library.clone(), &recording).and_then(Playback::finish).ok()? {
        match event.kind {
            EventKind::Hit { ability, index, .. } => {
                target_free_at = target_free_at.max(library.target_free_at(ability, index, event.t));
            }
            EventKind::AbilityEnded { .. } => character_free_at = Some(event.t),
            _ => {}
        }
    }
    Some(target_free_at? - character_free_at?)
}

/// How much sooner the character is free than a target that blocked its hits. It is `None` without blockstun.
pub fn on_block_advantage(project: &Project, key: &Key) -> Option<Time> {
    let ability =
        project.ability(&key.id).filter(|ability| ability.hits.iter().any(|hit| hit.blockstun > Time::ZERO))?;
    let mut ability = Ability::clone(ability);
    // As on hit, every hit reaches the target as it begins.
    for hit in &mut ability.hits {
        (hit.reach, hit.projectile) = (None, None);
    }
    let mut excerpt = Excerpt::of_move(project, key, ability);
    let mut recording = excerpt.add_character(&key.id, &key.id, STAND_IN.into());
    recording.inputs.push(cue(LEAD_IN, Input::Activate((*key.id).into())));
    recording.others.push(excerpt.add_blocker());

    let library = Arc::new(Library::new(&excerpt.bundle));
    let mut target_free_at = None;
    let mut character_free_at = None;
    for event in Playback::new(library.clone(), &recording).and_then(Playback::finish).ok()? {
        match event.kind {
            EventKind::TagApplied { tag, duration, .. }
                if library.name(tag) == builtin::BLOCKSTUN && !event.is_players() =>
            {
                target_free_at = target_free_at.max(Some(event.t + duration));
            }
            EventKind::AbilityEnded { .. } if event.is_players() => character_free_at = Some(event.t),
            _ => {}
        }
    }
    Some(target_free_at? - character_free_at?)
}

/// What an ability's hits deal with a weapon's base damage, for a bare character. `multiplier` is a charge level's.
pub fn damage_with_weapon(project: &Project, key: &Key, weapon_damage: f64, multiplier: Option<f64>) -> Option<f64> {
    let mut ability = Ability::clone(project.ability(&key.id).filter(|ability| !ability.hits.is_empty())?);
    ability.tags.required.clear();
    ability.swap = None;
    ability.multiplier = multiplier.unwrap_or(ability.multiplier);
    let mut excerpt = Excerpt::of_move(project, key, ability);
    let mut weapon = combowright_runtime::assets::Weapon::default();
    weapon.damage = weapon_damage;
    excerpt.bundle.weapons.insert(STAND_IN.into(), Arc::new(weapon));
    let mut recording = excerpt.add_character(&key.id, &key.id, STAND_IN.into());
    Arc::make_mut(excerpt.bundle.characters.get_mut(STAND_IN)?).weapon = Some(STAND_IN.into());
    recording.inputs.push(cue(Time::ZERO, Input::Activate((*key.id).into())));

    let events = Playback::new(Arc::new(Library::new(&excerpt.bundle)), &recording).and_then(Playback::finish).ok()?;
    Some(
        events
            .iter()
            .filter_map(|event| if let EventKind::Hit { damage, .. } = event.kind { Some(damage) } else { None })
            .sum(),
    )
}

/// The frame advantage of each transition of a node. For the handshake, `opener` is the ability that it leaves.
///
/// That is how much hitstun is left when the next step's first hit lands, if the transition is taken as early as it can
/// be. Above zero it is a true combo. There is none if the transition cannot be taken, if nothing has stunned the
/// target by then, or if the next step has no hit.
pub fn transition_advantages(graph: Graph<'_>, node: &Node, opener: Option<&Key>) -> Vec<Option<Time>> {
    let transitions = node.transitions(graph.combo);
    let mut advantages = vec![None; transitions.len()];
    let Some(trial) = Trial::new(graph, node, opener) else { return advantages };
    let every_index: Vec<_> = (0..transitions.len()).collect();
    let library = Arc::new(Library::new(&trial.bundle));
    if let Some(found) = trial.play(&library, &trial.setup, &every_index) {
        advantages = found;
    }
    for (index, transition) in transitions.iter().enumerate() {
        let target = graph.combo.steps.get(&transition.to).and_then(|step| graph.project.ability(&step.ability));
        if advantages[index].is_none() && target.is_some_and(|ability| !ability.hits.is_empty()) {
            advantages[index] = trial.play_with_help(&library, index, transition);
        }
    }
    advantages
}

fn stuns(ability: &Ability) -> bool {
    ability.hits.iter().any(|hit| hit.hitstun > Time::ZERO)
}

/// One node of a combo, ready to be played.
struct Trial<'a> {
    graph: Graph<'a>,
    /// The step, or `None` for the handshake.
    step: Option<&'a NodeName>,
    bundle: Bundle,
    setup: Recording,
}

impl<'a> Trial<'a> {
    fn new(graph: Graph<'a>, node: &'a Node, opener: Option<&Key>) -> Option<Self> {
        let (step, name) = match node {
            Node::Entry => (None, &*opener?.id),
            Node::Step(id) => (Some(id), graph.combo.steps.get(id)?.ability.as_str()),
            Node::AnyStep | Node::End(_) => return None,
        };
        let ability = graph.project.ability(name).filter(|ability| stuns(ability))?;
        if node.transitions(graph.combo).is_empty() {
            return None;
        }
        let mut excerpt = Excerpt::new(graph.project);
        excerpt.add_ability(name);
        // The handshakes that the ability opens compete for the same presses.
        for opened in &ability.combo.defaults {
            excerpt.add_handshake(opened);
        }
        let setup = match step {
            Some(step) => {
                excerpt.add_exits(&graph.key.id, step);
                excerpt.add_lead_in(&graph.key.id, step, arrival_input(graph, step));
                excerpt.add_character(STAND_IN, name, STAND_IN.into())
            }
            None => excerpt.add_character(name, name, opener_input(graph.project, name)),
        };
        Some(Self { graph, step, bundle: excerpt.finish(), setup })
    }

    fn play(&self, library: &Arc<Library>, setup: &Recording, wanted: &[usize]) -> Option<Vec<Option<Time>>> {
        advantages_after(library, setup, &self.graph.key.id, self.step.map(NodeName::as_str), wanted)
    }

    /// Tries a transition that presses alone do not take. First the game gives the tags that it asks for. Then its
    /// rivals are out of the way too, if a cost or a cooldown can hold them back.
    fn play_with_help(&self, library: &Arc<Library>, index: usize, transition: &Transition) -> Option<Time> {
        let mut setup = self.setup.clone();
        setup.inputs.extend(game_setup(library, self.graph.combo, [transition].into_iter()));
        if setup.inputs.len() > self.setup.inputs.len()
            && let Some(advantage) = self.play(library, &setup, &[index])?[0]
        {
            return Some(advantage);
        }
        let own_target = &self.graph.combo.steps.get(&transition.to)?.ability;
        let mut bundle = self.bundle.clone();
        let mut has_held_back = false;
        for (name, ability) in &mut bundle.abilities {
            let can_be_held_back = !ability.cost.is_empty() || ability.stats().cooldown > Time::ZERO;
            if can_be_held_back && name != own_target && !self.is_source(name) {
                Arc::make_mut(ability).tags.required.push(STAND_IN.into());
                has_held_back = true;
            }
        }
        if !has_held_back {
            return None;
        }
        self.play(&Arc::new(Library::new(&bundle)), &setup, &[index])?[0]
    }

    /// Whether an ability is the one that the transitions leave.
    fn is_source(&self, ability: &str) -> bool {
        match self.step {
            Some(step) => *self.graph.combo.steps[step].ability == *ability,
            None => self.bundle.characters[STAND_IN].abilities.iter().any(|entry| *entry.ability == *ability),
        }
    }
}

/// The button that starts an opener. A hold of the same button can only begin with that press.
fn opener_input(project: &Project, ability: &str) -> InputName {
    let of_weapons = project.weapons().flat_map(|(_, weapon)| &weapon.abilities);
    let entries = of_weapons.chain(project.characters().flat_map(|(_, character)| &character.abilities));
    let mut tags = entries.filter(|entry| *entry.ability == *ability).filter_map(|entry| entry.input.as_ref());
    let inputs = &project.settings().inputs;
    let action = tags.find_map(|tag| inputs.iter().find(|input| !input.native && same_tag(&input.tag, tag)));
    action.map_or(STAND_IN.into(), |action| action.id.clone())
}

/// The button that every way into a step presses, if that matters to a hold that leaves the step.
fn arrival_input(graph: Graph<'_>, step: &NodeName) -> InputName {
    let is_held = |transition: &Transition| matches!(transition.kind, InputKind::Hold | InputKind::Release);
    if !graph.combo.steps[step].transitions.iter().chain(&graph.combo.any_step).any(is_held) {
        return STAND_IN.into();
    }
    let arrivals = TransitionKey::all(graph.combo).filter(|(_, transition)| transition.to == *step);
    let mut presses = arrivals.map(|(_, arrival)| arrival.input.as_ref().filter(|_| arrival.kind == InputKind::Press));
    match presses.next().flatten() {
        Some(first) if presses.all(|other| other == Some(first)) => first.clone(),
        _ => STAND_IN.into(),
    }
}

/// A part of a project, growing into a bundle.
struct Excerpt<'a> {
    project: &'a Project,
    bundle: Bundle,
    combos: BTreeMap<&'a str, Combo>,
}

impl<'a> Excerpt<'a> {
    fn new(project: &'a Project) -> Self {
        let mut settings = project.settings_without_tags().clone();
        let mut input = InputAction::default();
        input.id = STAND_IN.into();
        input.tag = STAND_IN.into();
        settings.inputs.push(input);
        let mut bundle = Bundle::default();
        bundle.settings = Arc::new(settings);
        Self { project, bundle, combos: BTreeMap::new() }
    }

    /// One version of an ability, which plays to its end as an ordinary move, and the effects that it names.
    fn of_move(project: &'a Project, key: &Key, mut ability: Ability) -> Self {
        ability.activation = Activation::OnInput;
        ability.combo.defaults.clear();
        let mut excerpt = Self::new(project);
        excerpt.add_ability(&key.id);
        excerpt.bundle.abilities.insert((*key.id).into(), Arc::new(ability));
        excerpt
    }

    fn finish(mut self) -> Bundle {
        self.bundle.combos = self.combos.into_iter().map(|(name, combo)| (name.into(), Arc::new(combo))).collect();
        self.bundle
    }

    fn add_ability(&mut self, name: &str) {
        self.add_with_effects(&AssetKind::Ability.key(name));
    }

    /// Adds an ability, an augment or an effect, and the effects that it names.
    fn add_with_effects(&mut self, key: &Key) {
        let Some(document) = self.project.document(key) else { return };
        let is_new = match &document.asset {
            Asset::Ability(ability) => self.bundle.abilities.insert((*key.id).into(), ability.clone()).is_none(),
            Asset::Augment(augment) => self.bundle.augments.insert((*key.id).into(), augment.clone()).is_none(),
            Asset::Effect(effect) => self.bundle.effects.insert((*key.id).into(), effect.clone()).is_none(),
            _ => false,
        };
        for mention in document.scan().mentions.iter().filter(|_| is_new) {
            if mention.kind == NameKind::Asset(AssetKind::Effect) {
                self.add_with_effects(&AssetKind::Effect.key(&mention.name));
            }
        }
    }

    /// A combo of the project, and the part of it that has been taken so far.
    fn combo(&mut self, name: &str) -> Option<(&'a Combo, &mut Combo)> {
        let (key, _) = self.project.entry(&AssetKind::Combo.key(name))?;
        let whole = self.project.combo(name)?;
        let part = self.combos.entry(&key.id).or_insert_with(|| {
            let mut part = Combo::default();
            part.buffer_ttl = whole.buffer_ttl;
            part
        });
        Some((whole, part))
    }

    fn add_handshake(&mut self, combo: &str) {
        let Some((whole, part)) = self.combo(combo) else { return };
        part.entry = whole.entry.clone();
        self.add_targets(combo, &whole.entry);
    }

    /// Adds a step with every transition that leaves it.
    fn add_exits(&mut self, combo: &str, id: &NodeName) {
        let Some((whole, part)) = self.combo(combo) else { return };
        let step = &whole.steps[id];
        part.steps.insert(id.clone(), step.clone());
        part.any_step = whole.any_step.clone();
        self.add_targets(combo, &step.transitions);
        self.add_targets(combo, &whole.any_step);
    }

    /// Adds what transitions lead to and grant. A step's `auto` transitions are followed once more, since they may leave
    /// it before its hit.
    fn add_targets(&mut self, combo: &str, transitions: &[Transition]) {
        for transition in transitions {
            for granted in transition.grants.iter().flat_map(|grant| &grant.augments) {
                self.add_with_effects(&AssetKind::Augment.key(&granted.augment));
            }
            let Some(onward) = self.add_node(combo, &transition.to) else { continue };
            for automatic in onward.iter().filter(|onward| onward.kind == InputKind::Auto) {
                self.add_node(combo, &automatic.to);
            }
        }
    }

    /// Adds an end, or a step with only its `auto` transitions. It returns all of a step's transitions.
    fn add_node(&mut self, combo: &str, id: &NodeName) -> Option<&'a [Transition]> {
        let (whole, part) = self.combo(combo)?;
        let Some(step) = whole.steps.get(id) else {
            part.ends.insert(id.clone(), whole.ends.get(id)?.clone());
            return None;
        };
        part.steps.entry(id.clone()).or_insert_with(|| {
            let mut step = step.clone();
            step.transitions.retain(|transition| transition.kind == InputKind::Auto);
            step
        });
        self.add_ability(&step.ability);
        Some(&step.transitions)
    }

    /// Adds the stand-in ability, which does nothing but lead to a step on a press of `input`.
    fn add_lead_in(&mut self, combo: &str, step: &NodeName, input: InputName) {
        let mut ability = Ability::default();
        ability.montage.length = LEAD_IN + LEAD_IN;
        ability.tags.owned.push(STAND_IN.into());
        ability.combo.defaults.push(combo.into());
        ability.combo.window.open = Some(LEAD_IN);
        self.bundle.abilities.insert(STAND_IN.into(), Arc::new(ability));
        let mut arrival = Transition::default();
        arrival.to = step.clone();
        arrival.input = Some(input);
        arrival.priority = i32::MAX;
        arrival.tags.all.push(TagTest::Tag(STAND_IN.into()));
        if let Some((_, part)) = self.combo(combo) {
            part.entry.push(arrival);
        }
    }

    /// Adds the character, whose one move is `opener`. The recording gives it the tags that `source` requires.
    fn add_character(&mut self, opener: &str, source: &str, input: InputName) -> Recording {
        let mut entry = AbilitySetEntry::default();
        entry.ability = opener.into();
        entry.input = self.bundle.settings.inputs.iter().find(|known| known.id == input).map(|known| known.tag.clone());
        let mut character = Character::default();
        character.abilities.push(entry);
        for attribute in self.bundle.abilities.values().flat_map(|ability| ability.cost.keys()) {
            character.attributes.insert(attribute.clone(), PLENTY);
        }
        self.bundle.characters.insert(STAND_IN.into(), Arc::new(character));
        let mut recording = Recording::default();
        recording.character = STAND_IN.into();
        recording.inputs = self.required_tag_cues(source);
        recording
    }

    /// Adds a second character, who blocks everything, and returns it as one of a recording's others.
    fn add_blocker(&mut self) -> Other {
        const BLOCKER: &str = "stand\nin blocker";
        let mut block = Defence::default();
        block.tag = BLOCKER.into();
        block.block = true;
        Arc::make_mut(&mut self.bundle.settings).defences = vec![block];
        self.bundle.characters.insert(BLOCKER.into(), Arc::default());
        let mut other = Other::default();
        other.name = BLOCKER.into();
        other.character = BLOCKER.into();
        other.inputs.push(cue(Time::ZERO, Input::AddTag(BLOCKER.into())));
        other
    }

    fn required_tag_cues(&self, ability: &str) -> Vec<Cue> {
        let required = self.project.ability(ability).into_iter().flat_map(|ability| &ability.tags.required);
        let from_game = required.filter(|tag| !is_under(tag, builtin::PHASE));
        from_game.map(|tag| cue(Time::ZERO, Input::AddTag(tag.clone()))).collect()
    }
}
