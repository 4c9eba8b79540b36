//! Playing to one place in a combo: the presses for "Preview from here", and the frame advantage of what follows.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use combowright_runtime::assets::{
    Character, Combo, Condition, Cue, CueAction, PreviewChange, Recording, TagQuery, TagTest, Transition,
};
use combowright_runtime::{
    AbilityId, ComboGrant, ComboId, Input, Library, NodeId, TagName, Time, TransitionSource, builtin,
};

use super::explorer::Explorer;
use super::path::Path;
use super::simulation::Choice;
use crate::analysis::preview::strokes::cue;
use crate::editing::graph::TransitionKey;
use crate::wording::is_under;

/// How long a wind-up is held when the presses end in one.
const LAST_HOLD: Time = Time::from_millis(1000);

/// What the game does before the first press. The order is from the nearest to plain play to the furthest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum GameHelp {
    Nothing,
    AddsTags,
    ChangesWeapon,
    GrantsCombo,
}

/// Somewhere that a move leads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Destination {
    Opener(AbilityId),
    Node(ComboId, NodeId),
}

impl From<Choice> for Destination {
    fn from(choice: Choice) -> Self {
        match choice {
            Choice::Opener(ability) => Self::Opener(ability),
            Choice::Transition(transition) => Self::Node(transition.combo, transition.to),
        }
    }
}

/// A recording with the fewest transitions in which some character enters a step. `preferred` is tried first. Where
/// presses alone do not get there, it begins with what the game would have done: a change of hand or weapon, a grant,
/// or tags.
pub fn reach(library: &Arc<Library>, combo: &str, step: &str, preferred: Option<&str>) -> Option<Recording> {
    reach_with(library, combo, step, preferred, &|_| true)
}

/// The same, and it reports the share of the combo's steps that it has been to. `proceed` says whether to go on.
pub fn reach_with(
    library: &Arc<Library>,
    combo: &str,
    step: &str,
    preferred: Option<&str>,
    proceed: &dyn Fn(f32) -> bool,
) -> Option<Recording> {
    let steps = library.bundle().combos.get(combo)?.steps.len();
    let proceed = |reached: usize| proceed((reached as f32 / steps as f32).min(1.0));
    let goal = Destination::Node(library.id(combo)?, library.id(step)?);
    let mut characters: Vec<_> = library.bundle().characters.iter().collect();
    characters.sort_by_key(|(name, _)| Some(name.as_str()) != preferred);
    let mut setups = Vec::new();
    for (name, character) in characters {
        for (help, cues) in possible_help(library, character, combo) {
            let mut setup = Recording::default();
            setup.character = name.clone();
            setup.inputs = cues;
            setups.push((help, setup));
        }
    }
    setups.sort_by_key(|&(help, _)| help);
    setups.iter().find_map(|(_, setup)| {
        let path = shortest_path(&mut Explorer::new(library, setup)?, goal, &proceed)?;
        let mut recording = setup.clone();
        recording.inputs.extend(path.cues.iter().cloned());
        if let Some(charging) = path.last().actor.charging() {
            recording.inputs.push(cue(path.arrived() + LAST_HOLD, Input::Release(library.name(charging.input).into())));
        }
        Some(recording)
    })
}

fn shortest_path(explorer: &mut Explorer<'_>, goal: Destination, proceed: &dyn Fn(usize) -> bool) -> Option<Rc<Path>> {
    let mut paths = VecDeque::from([explorer.root.clone()]);
    let mut reached = HashSet::new();
    while let Some(path) = paths.pop_front().filter(|_| proceed(reached.len())) {
        for candidate in explorer.candidates(&path).iter() {
            let destination = Destination::from(candidate.next.choice);
            if reached.contains(&destination) {
                continue;
            }
            let Ok(longer) = explorer.extend(&path, candidate) else { continue };
            if destination == goal {
                return Some(longer);
            }
            reached.insert(destination);
            paths.push_back(longer);
        }
    }
    None
}

/// Plays the character's first opener, and then enters `step` of `combo` if one is named. For each of the `wanted`
/// transitions out of there, by its index, it gives the hitstun left as the next hit lands.
pub(crate) fn advantages_after(
    library: &Arc<Library>,
    setup: &Recording,
    combo: &str,
    step: Option<&str>,
    wanted: &[usize],
) -> Option<Vec<Option<Time>>> {
    let combo = library.id(combo)?;
    let mut explorer = Explorer::new(library, setup)?;
    let root = explorer.root.clone();
    let opener = explorer.candidates(&root).first()?.clone();
    let mut path = explorer.extend(&root, &opener).ok()?;
    let mut from = TransitionSource::Entry;
    if let Some(step) = step {
        let step = library.id(step)?;
        let candidates = explorer.candidates(&path);
        let entry = candidates.iter().rfind(|candidate| candidate.next.choice.node() == Some((combo, step)))?;
        path = explorer.extend(&path, entry).ok()?;
        from = TransitionSource::Step(step);
    }
    let candidates = explorer.candidates(&path);
    let mut advantage_of = |index: usize| {
        let is_it =
            |choice| matches!(choice, Choice::Transition(id) if (id.combo, id.from, id.index) == (combo, from, index));
        // A charge's release is a candidate for each level, and the lowest that works is the earliest.
        let mut levels = candidates.iter().filter(|candidate| is_it(candidate.next.choice));
        let longer = levels.find_map(|candidate| explorer.extend(&path, candidate).ok())?;
        longer.last().moves[path.moves.len()].advantage
    };
    Some(wanted.iter().map(|&index| advantage_of(index)).collect())
}

/// What the game could do at the start to let a character into a combo.
fn possible_help(library: &Library, character: &Character, combo_name: &str) -> Vec<(GameHelp, Vec<Cue>)> {
    let bundle = library.bundle();
    let Some(combo) = bundle.combos.get(combo_name) else { return Vec::new() };
    let tags = game_setup(library, combo, TransitionKey::all(combo).map(|(_, transition)| transition));
    let mut help = vec![(GameHelp::Nothing, Vec::new()), (GameHelp::AddsTags, tags.clone())];
    let weapon = character.weapon.as_ref().and_then(|weapon| bundle.weapons.get(weapon));
    let hands = weapon.into_iter().flat_map(|weapon| weapon.charge.keys()).map(|hand| Input::Hand(hand.clone()));
    for change in hands.chain(bundle.weapons.keys().map(|weapon| Input::Weapon(weapon.clone()))) {
        help.push((GameHelp::ChangesWeapon, vec![cue(Time::ZERO, change)]));
    }
    for entry in &character.abilities {
        let unlock = cue(Time::ZERO, Input::UnlockCombo(ComboGrant::new(entry.ability.clone(), combo_name)));
        help.push((GameHelp::GrantsCombo, [&tags[..], &[unlock]].concat()));
    }
    help
}

/// The cues with which a game would give what these transitions of a combo ask of it: tags, and its own conditions.
pub(crate) fn game_setup<'a>(
    library: &Library,
    combo: &Combo,
    transitions: impl Iterator<Item = &'a Transition>,
) -> Vec<Cue> {
    let mut actions = Vec::new();
    for transition in transitions {
        let target = combo.steps.get(&transition.to).and_then(|step| library.bundle().abilities.get(&step.ability));
        let required = target.into_iter().flat_map(|ability| &ability.tags.required);
        for tag in wanted_tags(&transition.tags).chain(required).filter(|tag| !is_under(tag, builtin::PHASE)) {
            actions.push(CueAction::Input(Input::AddTag(tag.clone())));
        }
        for tag in wanted_tags(&transition.target_tags) {
            actions.push(CueAction::Stage(PreviewChange::AddTargetTag(tag.clone())));
        }
        if let Some(Condition::Custom { name, .. }) = &transition.requires {
            actions.push(CueAction::Stage(PreviewChange::AnswerYes(name.clone())));
        }
    }
    actions.dedup();
    actions.into_iter().map(|action| Cue::new(Time::ZERO, action)).collect()
}

/// The tags that would satisfy a plain query.
fn wanted_tags(query: &TagQuery) -> impl Iterator<Item = &TagName> {
    query.all.iter().chain(query.any.first()).filter_map(|test| match test {
        TagTest::Tag(tag) => Some(tag),
        _ => None,
    })
}
