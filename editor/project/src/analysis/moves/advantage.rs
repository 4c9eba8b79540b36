//! Frame advantage, measured by letting the runtime play the moves with nothing in their way.

use std::sync::Arc;

use combowright_runtime::assets::{
    Ability, Bundle, Character, Combo, Cue, CueAction, InputKind, Recording, SetEntry, Settings, Step, Transition,
};
use combowright_runtime::{EventKind, Input, Library, Playback, Time};

use crate::Project;
use crate::editing::timeline::{Range, Timeline};

const FIRST: &str = "first";
const NEXT: &str = "next";

/// How much sooner the character is free than the target that it hit. None without hitstun.
pub fn on_hit_advantage(project: &Project, ability: &Ability) -> Option<Time> {
    let played = play(project, ability, None)?;
    Some(played.target_free? - played.first_ends?)
}

/// How much hitstun is left when the next step's first hit lands, if a transition is taken as early as it can be, with what
/// it then grants. Above zero it is a true combo. None if the first move stuns nobody before the link, or the next has no hit.
pub fn link_advantage(project: &Project, timeline: &Timeline, index: usize, next: &Ability) -> Option<Time> {
    let [(open, _), (close, _)] = timeline.range(Range::Transition(index))?;
    let (mut link, real) = (Transition::default(), &timeline.transitions[index].0);
    (link.to, link.kind, link.fire, link.grants) = (NEXT.into(), InputKind::Auto, real.fire, real.grants.clone());
    (link.window.open, link.window.close) = (Some(open), Some(close));
    let played = play(project, &timeline.ability, Some((link, next)))?;
    Some(played.target_free? - played.next_hit?)
}

#[derive(Default)]
struct Played {
    target_free: Option<Time>,
    first_ends: Option<Time>,
    next_hit: Option<Time>,
}

fn play(project: &Project, first: &Ability, link: Option<(Transition, &Ability)>) -> Option<Played> {
    first.hits.iter().find(|hit| hit.hitstun > Time::ZERO)?;
    let timing = |ability: &Ability| {
        let mut bare = Ability::default();
        (bare.montage.length, bare.play_rate, bare.hits) =
            (ability.montage.length, ability.play_rate, ability.hits.clone());
        (bare.slots, bare.properties) = (ability.slots.clone(), ability.properties.clone());
        bare.hits.iter_mut().for_each(|hit| hit.applies.clear());
        bare
    };
    let (mut bundle, mut settings, mut opener) = (Bundle::default(), Settings::default(), timing(first));
    settings.clock = project.settings().clock;
    if let Some((transition, next)) = link {
        let granted = transition.grants.iter().flat_map(|grant| &grant.augments);
        bundle.augments.extend(
            granted.filter_map(|granted| Some((granted.augment.clone(), project.augment(&granted.augment)?.clone()))),
        );
        let (mut combo, mut step) = (Combo::default(), Step::default());
        step.ability = NEXT.into();
        (combo.entry, combo.steps) = (vec![transition], [(NEXT.into(), step)].into());
        opener.combo.defaults.push(NEXT.into());
        bundle.combos.insert(NEXT.into(), combo.into());
        bundle.abilities.insert(NEXT.into(), timing(next).into());
    }
    let (mut character, mut entry, mut recording) = (Character::default(), SetEntry::default(), Recording::default());
    entry.ability = FIRST.into();
    character.abilities.push(entry);
    bundle.settings = settings.into();
    bundle.abilities.insert(FIRST.into(), opener.into());
    bundle.characters.insert(FIRST.into(), character.into());
    (recording.character, recording.inputs) =
        (FIRST.into(), vec![Cue::new(Time::ZERO, CueAction::Input(Input::Activate(FIRST.into())))]);

    let library = Arc::new(Library::new(&bundle));
    let mut played = Played::default();
    for event in Playback::new(library.clone(), &recording).and_then(Playback::finish).ok()? {
        match event.kind {
            EventKind::Hit { ability, index, .. } if library.name(ability) == FIRST => {
                let hit = &first.hits[index];
                played.target_free =
                    played.target_free.max((hit.hitstun > Time::ZERO).then_some(event.t + hit.hitstop + hit.hitstun));
            }
            EventKind::Hit { .. } => _ = played.next_hit.get_or_insert(event.t),
            EventKind::AbilityEnded { .. } => _ = played.first_ends.get_or_insert(event.t),
            _ => {}
        }
    }
    Some(played)
}
