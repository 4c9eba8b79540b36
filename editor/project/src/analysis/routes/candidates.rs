//! The moves that might follow a path, as the assets list them. Whether one can be made is for the runtime to say.

use std::sync::Arc;

use combowright_runtime::assets::{
    AbilitySetEntry, Activation, Character, Charge, Combo, Control, InputKind, Step, StepCharge, Transition,
};
use combowright_runtime::{AbilityId, ComboGrant, ComboId, Input, InputName, Library, Time, TransitionSource};

use super::gesture::{Buttons, Gesture};
use super::path::Path;
use super::simulation::{Choice, Move, Simulation, TransitionId};
use crate::wording::same_tag;

/// A move that might be made, and the plainest gesture for it.
#[derive(Clone)]
pub(super) struct Candidate {
    pub next: Move,
    /// The transition, or for an opener one that asks for the same input.
    pub transition: Arc<Transition>,
    /// The ability that it activates, unless it leads to an end.
    pub ability: Option<AbilityId>,
    pub gesture: Gesture,
    /// The times after the path's last move at which a hold matures or a charge reaches a level.
    hold_times: Vec<Time>,
}

impl Candidate {
    /// The moments at which it is worth trying, beside the path's own.
    pub fn moments(&self, path: &Path) -> Vec<Time> {
        self.hold_times.iter().map(|&hold| path.arrived() + hold).collect()
    }

    /// Whether a player can do nothing to make it, since it is an `auto` transition.
    pub fn is_automatic(&self) -> bool {
        self.transition.kind == InputKind::Auto && matches!(self.gesture, Gesture::Buttons(_))
    }
}

/// One character's assets.
#[derive(Clone, Copy)]
pub(super) struct Moveset<'a> {
    pub library: &'a Library,
    pub character: &'a Character,
}

impl<'a> Moveset<'a> {
    fn combo(self, combo: ComboId) -> &'a Combo {
        &self.library.bundle().combos[self.library.name(combo)]
    }

    /// The step that a move enters.
    pub fn step(self, made: Move) -> Option<&'a Step> {
        let (combo, node) = made.choice.node()?;
        self.combo(combo).steps.get(self.library.name(node))
    }

    /// The transitions of the step that the path has reached, and the handshakes that its ability opens.
    pub fn transitions(self, path: &Path, last: Move) -> Vec<Candidate> {
        let step = self.step(last);
        let wind_up = step.and_then(|step| step.charge.as_ref());
        let mut candidates = Vec::new();
        let mut add_list = |combo: ComboId, from: TransitionSource, transitions: &[Transition]| {
            for (index, transition) in transitions.iter().enumerate() {
                if let Some(to) = self.library.id(&transition.to) {
                    candidates.extend(self.of_transition(TransitionId { combo, from, index, to }, transition, wind_up));
                }
            }
        };
        if let Some((step, (combo, node))) = step.zip(last.choice.node()) {
            add_list(combo, TransitionSource::Step(node), &step.transitions);
            add_list(combo, TransitionSource::AnyStep, &self.combo(combo).any_step);
        }
        let opener = path.last().moves[..path.moves.len()].iter().rev().find_map(|made| made.ability);
        let opener = opener.map_or("", |ability| self.library.name(ability));
        for (name, combo) in &self.library.bundle().combos {
            if path.last().actor.is_granted(&ComboGrant::new(opener, name.clone()))
                && let Some(id) = self.library.id(name)
            {
                add_list(id, TransitionSource::Entry, &combo.entry);
            }
        }
        candidates
    }

    /// One candidate, or one for each level if the transition releases the `wind_up` that it leaves.
    fn of_transition(self, id: TransitionId, transition: &Transition, wind_up: Option<&StepCharge>) -> Vec<Candidate> {
        let combo = self.combo(id.combo);
        let target = combo.steps.get(&transition.to);
        let gesture = if self.character.control == Control::Driven {
            Gesture::Request(Input::RequestTransition(transition.to.clone()))
        } else {
            let held_next = target.and_then(|step| match &step.charge {
                Some(charge) => Some(&charge.input),
                None => wind_up_ahead(combo, &step.transitions),
            });
            Gesture::Buttons(Buttons::new(transition, held_next, wind_up.map(|charge| &charge.input)))
        };
        let is_release = transition.kind == InputKind::Release;
        let released = wind_up.filter(|charge| is_release && transition.input.as_ref() == Some(&charge.input));
        let mut hold_times = Vec::new();
        let mut charge_levels = vec![None];
        if let Some(charge) = released {
            hold_times.extend(charge.levels.iter().map(|level| level.min.at_rate(charge.rate)));
            charge_levels = (0..=charge.levels.len()).map(Some).collect();
        }
        if is_release || transition.kind == InputKind::Hold {
            hold_times.push(transition.min_hold);
        }
        let transition = Arc::new(transition.clone());
        let at_level = |charge_level| Candidate {
            next: Move { choice: Choice::Transition(id), charge_level },
            transition: transition.clone(),
            ability: target.and_then(|step| self.library.id(&step.ability)),
            gesture: gesture.clone(),
            hold_times: hold_times.clone(),
        };
        charge_levels.into_iter().map(at_level).collect()
    }

    /// What the character can do from idle: its ability set, and its weapon's charged swings.
    pub fn openers(self, start: &Simulation) -> Vec<Candidate> {
        let mut spawned = start.clone();
        spawned.step(&[], &mut Vec::new());
        let (weapon, _) = spawned.actor.weapon();
        let weapon = weapon.and_then(|weapon| self.library.bundle().weapons.get(self.library.name(weapon)));
        let entries: Vec<_> =
            weapon.iter().flat_map(|weapon| &weapon.abilities).chain(&self.character.abilities).collect();
        let mut candidates = Vec::new();
        if self.character.control == Control::Driven {
            for entry in entries {
                let request = Gesture::Request(Input::Activate(entry.ability.clone()));
                candidates.extend(self.opener(&entry.ability, None, Transition::default(), request));
            }
            return candidates;
        }
        candidates.extend(entries.iter().filter_map(|entry| self.of_set_entry(entry, &spawned)));
        for charge in weapon.iter().flat_map(|weapon| weapon.charge.values()) {
            candidates.extend(self.of_weapon_charge(charge, &entries));
        }
        candidates
    }

    fn opener(self, ability: &str, level: Option<usize>, input: Transition, gesture: Gesture) -> Option<Candidate> {
        let ability = self.library.id(ability)?;
        Some(Candidate {
            next: Move { choice: Choice::Opener(ability), charge_level: level },
            transition: Arc::new(input),
            ability: Some(ability),
            gesture,
            hold_times: Vec::new(),
        })
    }

    /// A transition that asks for the same input as an entry of the ability set.
    fn input_of(self, entry: &AbilitySetEntry) -> Option<Transition> {
        let tag = entry.input.as_ref()?;
        let inputs = &self.library.bundle().settings.inputs;
        let action = inputs.iter().find(|input| !input.native && same_tag(&input.tag, tag))?;
        let mut transition = Transition::default();
        transition.input = Some(action.id.clone());
        transition.kind = entry.kind;
        transition.min_hold = entry.min_hold;
        transition.max_hold = entry.max_hold;
        transition.direction = entry.direction;
        transition.chords = entry.chords.clone();
        transition.motion = entry.motion.clone();
        Some(transition)
    }

    fn of_set_entry(self, entry: &AbilitySetEntry, spawned: &Simulation) -> Option<Candidate> {
        let bundle = self.library.bundle();
        let input = self.input_of(entry)?;
        let ability = bundle.abilities.get(&entry.ability)?;
        let mut opened = ability.combo.defaults.iter().filter_map(|combo| bundle.combos.get(combo));
        let mut buttons = Buttons::new(&input, opened.find_map(|combo| wind_up_ahead(combo, &combo.entry)), None);
        if ability.activation == Activation::WhileHeld {
            let play_rate = spawned.actor.ability(&entry.ability).ok()?.stats().play_rate;
            buttons = buttons.held_for(ability.montage.length.at_rate(play_rate) - Time::FLICK);
        }
        self.opener(&entry.ability, None, input, Gesture::Buttons(buttons))
    }

    /// One charged swing for each level, from level 0.
    fn of_weapon_charge(self, charge: &Charge, entries: &[&AbilitySetEntry]) -> Vec<Candidate> {
        let mut press = Transition::default();
        press.input = Some(charge.input.clone());
        let is_on_its_input =
            |entry: &&&AbilitySetEntry| self.input_of(entry).is_some_and(|asks| asks.input == press.input);
        let ordinary = entries.iter().find(is_on_its_input).map(|entry| &entry.ability);
        let Some(ability) = charge.ability.as_ref().or(ordinary) else { return Vec::new() };
        let level_holds = charge.levels.iter().map(|level| level.min.at_rate(charge.rate));
        let mut candidates = Vec::new();
        for (level, hold) in [Time::ZERO].into_iter().chain(level_holds).enumerate() {
            let buttons = Buttons::new(&press, None, None).held_for(hold.max(charge.threshold).max(Time::FLICK));
            candidates.extend(self.opener(ability, Some(level), press.clone(), Gesture::Buttons(buttons)));
        }
        candidates
    }
}

/// The input of a wind-up that one of these leads to by itself, which the player must have down by then.
fn wind_up_ahead<'a>(combo: &'a Combo, transitions: &[Transition]) -> Option<&'a InputName> {
    let mut automatic = transitions.iter().filter(|transition| transition.kind == InputKind::Auto);
    automatic.find_map(|transition| Some(&combo.steps.get(&transition.to)?.charge.as_ref()?.input))
}
