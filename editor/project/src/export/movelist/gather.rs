//! Working out the move list. A combo is read as a tree: each transition is one string, by the shortest way to it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use combowright_runtime::assets::{
    AbilitySetEntry, Activation, Character, ChargeLevel, Control, InputKind, Pool, Step, Transition, Weapon, Window,
};
use combowright_runtime::{AbilityId, AbilityView, Actor, AugmentId, Library, NodeName, Time};

use super::{Card, Charge, Level, MoveData, MoveList, MoveString, Moveset, Named, Press};
use crate::analysis::augments::Trial;
use crate::analysis::moves::{Column, Figure, Move, damage_with_weapon, transition_advantages};
use crate::editing::graph::{Graph, Label, Node, TransitionKey};
use crate::editing::variants::wielder;
use crate::wording::{leaf, same_tag, sentence_case};
use crate::{AssetKind, Key, Project};

pub(super) const MOST_INPUTS: usize = 16;

pub(super) fn move_list(project: &Project, library: &Arc<Library>) -> MoveList {
    let mut weapons = BTreeMap::<&Key, Vec<Option<&str>>>::new();
    for (key, character) in project.characters() {
        weapons.entry(key).or_default().push(character.weapon.as_deref());
    }
    let held: BTreeSet<_> = weapons.values().flatten().flatten().copied().collect();
    for (key, _) in project.weapons().filter(|(key, _)| !held.contains(&*key.id)) {
        if let Some(character) = wielder(project, key) {
            weapons.entry(character).or_default().push(Some(&key.id));
        }
    }
    let pairs = weapons.iter().flat_map(|(character, weapons)| weapons.iter().map(move |&weapon| (character, weapon)));
    let movesets: Vec<_> =
        pairs.filter_map(|(character, weapon)| moveset(project, library, character, weapon)).collect();
    let shown: BTreeSet<_> = movesets.iter().flat_map(|it| &it.augments).map(|card| card.augment.id.as_str()).collect();
    let others = project.augments().map(|(key, _)| &*key.id).filter(|id| !shown.contains(id));
    let other_augments = others.filter_map(|id| card_on_likeliest_ability(library, id)).collect();
    let settings = project.settings();
    MoveList { format: 1, name: settings.name.clone(), frame_rate: settings.frame_rate, movesets, other_augments }
}

fn moveset(project: &Project, library: &Arc<Library>, key: &Key, weapon_id: Option<&str>) -> Option<Moveset> {
    let character = project.character(&key.id)?;
    let weapon = weapon_id.and_then(|id| project.weapon(id)).map(|weapon| &**weapon);
    let mut lister = Lister { project, library, weapon, strings: Vec::new(), granted: BTreeMap::new() };
    let entries: Vec<_> = weapon.into_iter().flat_map(|weapon| &weapon.abilities).chain(&character.abilities).collect();
    for (index, entry) in entries.iter().enumerate() {
        if !entries[..index].iter().any(|earlier| hides(project, earlier, entry)) {
            lister.opener(character, entry);
        }
    }
    let charges = weapon.into_iter().flat_map(|weapon| &weapon.charge).map(|(hand, charge)| {
        let on_its_input = |entry: &&&AbilitySetEntry| lister.input_of(entry).as_deref() == Some(&*charge.input);
        let swing = charge.ability.as_ref().or(entries.iter().find(on_its_input).map(|entry| &entry.ability));
        let swing = swing.map(|swing| AssetKind::Ability.key(swing));
        let played = swing.as_ref().and_then(|swing| lister.swing_data(swing, charge.play_rate));
        let levels = lister.levels(&charge.levels, charge.rate, swing.as_ref());
        Charge { hand: leaf(hand).into(), input: charge.input.to_string(), played, levels }
    });
    let charges = charges.collect();
    let named = |id: &str| Named { id: id.into(), name: sentence_case(id) };
    let augments = cards(library, key, weapon_id, &lister.granted);
    Some(Moveset {
        character: named(&key.id),
        weapon: weapon_id.map(named),
        strings: lister.strings,
        charges,
        augments,
    })
}

/// Whether an earlier entry takes the same input as a later one, under the same tags, and so always plays in its place.
fn hides(project: &Project, earlier: &AbilitySetEntry, later: &AbilitySetEntry) -> bool {
    let [ability, hidden] = [earlier, later].map(|entry| AssetKind::Ability.key(&entry.ability));
    let has_same_gates = project.ability(&ability.id).zip(project.ability(&hidden.id)).is_some_and(|(own, other)| {
        own.tags.required == other.tags.required
            && own.tags.blocked == other.tags.blocked
            && own.interrupts == other.interrupts
    });
    let trigger = |it: &AbilitySetEntry| {
        (it.input.clone(), it.kind, it.direction, it.chords.clone(), it.motion.clone(), it.min_hold, it.max_hold)
    };
    later.input.is_some() && trigger(earlier) == trigger(later) && earlier.priority >= later.priority && has_same_gates
}

struct Lister<'a> {
    project: &'a Project,
    library: &'a Arc<Library>,
    weapon: Option<&'a Weapon>,
    strings: Vec<MoveString>,
    /// Each augment that a listed transition grants, with the ability that gets it.
    granted: BTreeMap<&'a str, &'a str>,
}

impl<'a> Lister<'a> {
    fn input_of(&self, entry: &AbilitySetEntry) -> Option<String> {
        let tag = entry.input.as_ref()?;
        self.project.settings().inputs.iter().find(|input| same_tag(&input.tag, tag)).map(|input| input.id.to_string())
    }

    fn opener(&mut self, character: &Character, entry: &AbilitySetEntry) {
        let project = self.project;
        let key = AssetKind::Ability.key(&entry.ability);
        let Some((ability, played)) = project.ability(&key.id).zip(self.move_data(&key, None)) else { return };
        let input = self.input_of(entry);
        let is_a_move = matches!(ability.activation, Activation::OnInput | Activation::WhileHeld);
        if !is_a_move || (input.is_none() && character.control == Control::Player) {
            return;
        }
        let directions =
            entry.motion.iter().flat_map(|motion| &motion.directions).chain(&entry.direction).copied().collect();
        let inputs = vec![Press {
            kind: entry.kind,
            input,
            directions,
            chords: entry.chords.iter().map(ToString::to_string).collect(),
        }];
        let remarks = ability.tags.required.iter().map(|tag| format!("if {}", leaf(tag))).collect();
        self.strings.push(MoveString {
            inputs: inputs.clone(),
            played,
            from_any_step: false,
            rejoins: false,
            link_advantage: None,
            remarks,
        });
        for combo in ability.combo.defaults.iter().filter_map(|combo| project.entry(&AssetKind::Combo.key(combo))) {
            let Some(graph) = Graph::new(project, combo.0) else { continue };
            let tree = shortest_ways(graph);
            self.follow(graph, &tree, &Node::Entry, &key, &inputs);
            self.follow(graph, &tree, &Node::AnyStep, &key, &inputs);
        }
    }

    /// Lists each transition of a node, and after it all that goes on from there.
    fn follow(
        &mut self,
        graph: Graph<'a>,
        tree: &BTreeMap<&NodeName, TransitionKey>,
        node: &Node,
        opener: &Key,
        before: &[Press],
    ) {
        if before.len() == MOST_INPUTS {
            return;
        }
        let advantages = transition_advantages(graph, node, Some(opener));
        for (index, transition) in node.transitions(graph.combo).iter().enumerate() {
            let Some(step) = graph.combo.steps.get(&transition.to) else { continue };
            let Some(played) = self.move_data(&AssetKind::Ability.key(&step.ability), Some(step)) else { continue };
            let inputs = [before, &[press(transition)]].concat();
            let is_first_way = tree.get(&transition.to) == Some(&TransitionKey { from: node.clone(), index });
            let remarks = self.remarks(transition, step);
            self.strings.push(MoveString {
                inputs: inputs.clone(),
                played,
                from_any_step: *node == Node::AnyStep,
                rejoins: !is_first_way && step.transitions.iter().any(|next| graph.combo.steps.contains_key(&next.to)),
                link_advantage: advantages[index].map(|advantage| self.frames(advantage)),
                remarks,
            });
            if is_first_way {
                self.follow(graph, tree, &Node::Step(transition.to.clone()), opener, &inputs);
            }
        }
    }

    /// What a player needs to know of a transition. Its priority and when it fires are the designer's business.
    fn remarks(&mut self, transition: &'a Transition, step: &'a Step) -> Vec<String> {
        let mut plain = Transition::default();
        (plain.kind, plain.min_hold, plain.max_hold) = (transition.kind, transition.min_hold, transition.max_hold);
        (plain.tags, plain.target_tags) = (transition.tags.clone(), transition.target_tags.clone());
        plain.requires.clone_from(&transition.requires);
        let mut remarks = Label::of(&plain, self.project.timebase().for_json()).remarks;
        if transition.window != Window::default() {
            remarks.push("with its own timing".into());
        }
        for grant in &transition.grants {
            for granted in &grant.augments {
                self.granted.entry(&granted.augment).or_insert(&step.ability);
                let name = self.library.id(&granted.augment).map(|id: AugmentId| self.library.display_name(id));
                remarks.extend(
                    name.map(|name| format!("{} {name}", if grant.condition.is_some() { "can earn" } else { "gains" })),
                );
            }
        }
        remarks
    }

    fn frames(&self, time: Time) -> f64 {
        (self.project.timebase().frames(time) * 10.0).round() / 10.0 + 0.0
    }

    fn damage(&self, key: &Key, multiplier: Option<f64>) -> Option<f64> {
        let damage =
            damage_with_weapon(self.project, key, self.weapon.map_or(0.0, |weapon| weapon.damage), multiplier)?;
        Some((damage * 1000.0).round() / 1000.0)
    }

    fn move_data(&self, key: &Key, step: Option<&Step>) -> Option<MoveData> {
        let (ability, row) = self.project.ability(&key.id).zip(Move::as_played(self.project, key, step))?;
        let time =
            |column| if let Figure::Time(time) = row.figures.get(&column)? { Some(self.frames(*time)) } else { None };
        let cost = |(column, figure): (&Column, &Figure)| match column {
            Column::Cost(attribute) => Some((attribute.to_string(), figure.amount())),
            _ => None,
        };
        let hits = ability.hits.iter().filter(|hit| hit.at <= ability.montage.length);
        let charge = step.and_then(|step| step.charge.as_ref());
        let id: AbilityId = self.library.id(&key.id)?;
        Some(MoveData {
            ability: Named { id: key.id.to_string(), name: self.library.display_name(id) },
            startup: time(Column::Startup),
            active: time(Column::Active),
            recovery: time(Column::Recovery),
            total: time(Column::Total)?,
            hits: hits.map(|hit| self.frames(hit.at.at_rate(ability.stats().play_rate))).collect(),
            damage: self.damage(key, None),
            advantage: time(Column::Advantage),
            advantage_on_block: time(Column::OnBlock),
            cost: row.figures.iter().filter_map(cost).collect(),
            charge_levels: charge.map(|charge| self.levels(&charge.levels, charge.rate, None)).unwrap_or_default(),
        })
    }

    /// A charged swing, which its charge may play at another rate.
    fn swing_data(&self, key: &Key, play_rate: f64) -> Option<MoveData> {
        let rate = self.project.ability(&key.id)?.play_rate * play_rate;
        let project = &self.project.edited(&crate::Edit::set(key.at("play_rate"), rate)).ok()?;
        let lister = Lister {
            project,
            library: self.library,
            weapon: self.weapon,
            strings: Vec::new(),
            granted: BTreeMap::new(),
        };
        lister.move_data(key, None)
    }

    fn levels(&self, levels: &[ChargeLevel], rate: f64, swing: Option<&Key>) -> Vec<Level> {
        let level = |level: &ChargeLevel| Level {
            hold: self.frames(level.min.at_rate(rate)),
            multiplier: level.damage,
            damage: swing.and_then(|swing| self.damage(swing, Some(level.damage))),
        };
        levels.iter().map(level).collect()
    }
}

fn press(transition: &Transition) -> Press {
    if transition.kind == InputKind::Auto {
        return Press { kind: InputKind::Auto, input: None, directions: Vec::new(), chords: Vec::new() };
    }
    Press {
        kind: transition.kind,
        input: transition.input.as_ref().map(ToString::to_string),
        directions: transition
            .motion
            .iter()
            .flat_map(|motion| &motion.directions)
            .chain(&transition.direction)
            .copied()
            .collect(),
        chords: transition.chords.iter().map(ToString::to_string).collect(),
    }
}

/// For each step, the transition by which the fewest inputs reach it.
fn shortest_ways(graph: Graph<'_>) -> BTreeMap<&NodeName, TransitionKey> {
    let mut ways = BTreeMap::new();
    let mut nodes = std::collections::VecDeque::from([Node::Entry]);
    let mut any_step = Some(Node::AnyStep);
    while let Some(node) = nodes.pop_front().or_else(|| any_step.take()) {
        for (index, transition) in node.transitions(graph.combo).iter().enumerate() {
            ways.entry(&transition.to).or_insert_with(|| {
                nodes.push_back(Node::Step(transition.to.clone()));
                TransitionKey { from: node.clone(), index }
            });
        }
    }
    ways
}

/// The cards of the augments that a character starts with while it holds a weapon, and of those that it can be granted.
fn cards(library: &Library, character: &Key, weapon: Option<&str>, granted: &BTreeMap<&str, &str>) -> Vec<Card> {
    let mut bundle = library.bundle().clone();
    if let Some(holder) = bundle.characters.get_mut(&*character.id) {
        Arc::make_mut(holder).weapon = weapon.map(Into::into);
    }
    let mut holding = library.clone();
    holding.update(bundle);
    let holding = Arc::new(holding);
    let Ok(actor) = Actor::spawn(holding.clone(), &character.id, 0, Time::ZERO) else { return Vec::new() };
    let mut cards = BTreeMap::new();
    for view in actor.abilities().into_iter().filter_map(|ability| actor.ability(holding.name(ability)).ok()) {
        for augment in view.augments().map(|equipped| holding.name(equipped.augment)) {
            cards.entry(augment).or_insert_with(|| card(&holding, &view, augment));
        }
    }
    for (&augment, ability) in granted {
        cards.entry(augment).or_insert_with(|| card_on(library, ability, augment));
    }
    cards.into_values().flatten().collect()
}

fn card_on_likeliest_ability(library: &Library, augment: &str) -> Option<Card> {
    card_on(library, &Trial::new(library, augment, None)?.ability, augment)
}

fn card_on(library: &Library, ability: &str, augment: &str) -> Option<Card> {
    let mut view = AbilityView::new(library, ability, 1).ok()?;
    view.equip(augment, Pool::Shared).ok()?;
    card(library, &view, augment)
}

fn card(library: &Library, view: &AbilityView<'_>, augment: &str) -> Option<Card> {
    let id: AugmentId = library.id(augment)?;
    let named = Named { id: augment.into(), name: library.display_name(id) };
    Some(Card { augment: named, text: view.tooltip(augment).ok()?, next_level: view.next_level_tooltip(augment).ok()? })
}
