//! All that a character can do from idle, as a tree.

use std::collections::BTreeSet;
use std::sync::Arc;

use combowright_runtime::assets::{AbilitySetEntry, Activation, Charge, InputKind, Transition};
use combowright_runtime::{Actor, Library, Time};

use crate::editing::graph::{Label, Node};
use crate::editing::moveset::{entries_of, input_of};
use crate::wording::{number, same_tag};
use crate::{AssetKind, Key, Place, Project};

/// A map stops growing at this many moves, and a string at this length.
const MOST_MOVES: usize = 300;
const LONGEST_STRING: usize = 24;

/// One move of the map. Its follow-ups come after it in the list, one deeper.
#[derive(Clone, Debug, PartialEq)]
pub struct MapMove {
    /// How many moves come before it, from idle.
    pub depth: usize,
    /// What the player does.
    pub input: String,
    pub name: String,
    pub remark: String,
    pub is_charge: bool,
    /// Where it is edited.
    pub place: Place,
}

/// The moves that start from idle, each followed by those that it leads to.
#[derive(Clone, Debug, Default)]
pub struct MoveMap {
    pub moves: Vec<MapMove>,
    /// Whether there is more than a map holds.
    pub is_cut_short: bool,
    pub has_charge: bool,
}

impl MoveMap {
    pub fn of(project: &Project, library: &Arc<Library>, character: &Key) -> Self {
        let mut walk = Walk { project, map: Self::default(), followed: BTreeSet::new() };
        let entries: Vec<_> = entries_of(project, character).into_iter().map(|(.., entry)| entry).collect();
        let mut charge = charge_of(project, library, character);
        for entry in &entries {
            walk.entry(entry);
            // A charge stands under the tap of its input.
            if let Some((place, charge)) = charge.take_if(|(_, charge)| input_of(project, entry) == Some(&charge.input))
            {
                walk.charge(place, charge, &entries);
            }
        }
        if let Some((place, charge)) = charge {
            walk.charge(place, charge, &entries);
        }
        walk.map
    }
}

/// The charge that a character starts with.
fn charge_of<'a>(project: &'a Project, library: &Arc<Library>, character: &Key) -> Option<(Place, &'a Charge)> {
    let actor = Actor::spawn(library.clone(), &character.id, 0, Time::ZERO).ok()?;
    let weapon = library.name(actor.weapon().0?);
    let hand = library.name(actor.charge_hand()?);
    let (hand, charge) = project.weapon(weapon)?.charge.iter().find(|(tag, _)| same_tag(tag, hand))?;
    Some((AssetKind::Weapon.key(weapon).at("charge").at(hand.as_str()), charge))
}

struct Walk<'a> {
    project: &'a Project,
    map: MoveMap,
    /// The nodes whose follow-ups are on the map already.
    followed: BTreeSet<Place>,
}

impl Walk<'_> {
    fn entry(&mut self, entry: &AbilitySetEntry) {
        let project = self.project;
        let Some((ability, input)) = project.ability(&entry.ability).zip(input_of(project, entry)) else { return };
        if matches!(ability.activation, Activation::Passive | Activation::OnSpawn) || entry.kind == InputKind::Auto {
            return;
        }
        let label = Label::of_entry(entry, input, project.timebase());
        let needs = ability.tags.required.iter().map(|tag| format!("if {}", crate::wording::leaf(tag)));
        self.map.moves.push(MapMove {
            depth: 0,
            input: label.input(),
            name: entry.ability.to_string(),
            remark: label.remarks.into_iter().chain(needs).collect::<Vec<_>>().join(", "),
            is_charge: false,
            place: AssetKind::Ability.key(&entry.ability).root(),
        });
        self.combos_of(&entry.ability, 1);
    }

    fn charge(&mut self, place: Place, charge: &Charge, entries: &[&AbilitySetEntry]) {
        let ordinary = entries.iter().find(|entry| input_of(self.project, entry) == Some(&charge.input));
        let swing = charge.ability.as_ref().or(ordinary.map(|entry| &entry.ability));
        let timebase = self.project.timebase();
        let rate = if charge.rate > 0.0 { charge.rate } else { 1.0 };
        let levels = charge
            .levels
            .iter()
            .map(|level| format!("×{} at {}", number(level.damage), timebase.words(level.min.at_rate(rate))));
        self.map.has_charge = true;
        self.map.moves.push(MapMove {
            depth: 0,
            input: format!("Hold {}", charge.input),
            name: swing.map_or("no swing".into(), ToString::to_string),
            remark: levels.collect::<Vec<_>>().join(", "),
            is_charge: true,
            place,
        });
        if let Some(swing) = swing {
            self.combos_of(swing, 1);
        }
    }

    /// Follows the handshakes of the combos that an ability opens.
    fn combos_of(&mut self, ability: &str, depth: usize) {
        let project = self.project;
        for id in project.ability(ability).into_iter().flat_map(|ability| &ability.combo.defaults) {
            for transition in project.combo(id).into_iter().flat_map(|combo| &combo.entry) {
                self.transition(&AssetKind::Combo.key(id), transition, depth);
            }
        }
    }

    fn transition(&mut self, key: &Key, transition: &Transition, depth: usize) {
        let project = self.project;
        let Some(combo) = project.combo(&key.id) else { return };
        let Some(step) = combo.steps.get(&transition.to) else { return };
        if self.map.moves.len() >= MOST_MOVES || depth >= LONGEST_STRING {
            self.map.is_cut_short = true;
            return;
        }
        let place = Node::Step(transition.to.clone()).place(key);
        let is_new = self.followed.insert(place.clone());
        let label = Label::of(transition, project.timebase());
        let mut remarks = label.remarks.clone();
        if step.charge.is_some() {
            remarks.insert(0, "wind-up".into());
        }
        if !is_new && !step.transitions.is_empty() {
            remarks.insert(0, "goes on as before".into());
        }
        self.map.moves.push(MapMove {
            depth,
            input: label.input(),
            name: step.ability.to_string(),
            remark: remarks.join(", "),
            is_charge: step.charge.is_some(),
            place,
        });
        if is_new {
            for next in step.transitions.iter().chain(&combo.any_step) {
                self.transition(key, next, depth + 1);
            }
            self.combos_of(&step.ability, depth + 1);
        }
    }
}
