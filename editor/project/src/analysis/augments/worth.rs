//! What an augment is worth in a recording: the damage without it and with it, and as its level and its stacks rise.

use std::sync::Arc;

use combowright_runtime::assets::{Augment, CueAction, Transition};
use combowright_runtime::{AugmentName, Input};

use crate::analysis::builds::{Bout, Score};

#[derive(Clone, Debug)]
pub struct Worth {
    /// With neither it nor the others of its ability.
    pub bare: Score,
    pub alone: Score,
    /// With the others and without it, and with all of them, if there are any others.
    pub with_others: Option<[Score; 2]>,
    /// The damage with the others, at each level from 1.
    pub by_level: Vec<f64>,
    /// The same when it is granted once, twice and so on, wherever it is now granted once.
    pub by_stacks: Vec<f64>,
}

impl Worth {
    pub const SEEDS: u32 = 100;
    const STEPS: u32 = 5;

    /// It is none if the recording cannot be played, or `proceed` says to stop.
    pub fn measure(
        bout: &Bout,
        augment: &AugmentName,
        others: &[AugmentName],
        proceed: &dyn Fn() -> bool,
    ) -> Option<Self> {
        let score = |bout: &Bout| proceed().then(|| bout.score(Self::SEEDS).ok())?;
        let without = |bout: &Bout, names: &[AugmentName]| changed(bout, names, switch_off);
        let own = std::slice::from_ref(augment);
        let alone = without(bout, others);
        let at_level = |level| Some(score(&changed(bout, own, |augment| augment.level = level))?.damage);
        let with_stacks = |times| Some(score(&granted(bout, augment, times as usize))?.damage);
        let with_others = if others.is_empty() { None } else { Some([score(&without(bout, own))?, score(bout)?]) };
        Some(Self {
            bare: score(&without(&alone, own))?,
            alone: score(&alone)?,
            with_others,
            by_level: (1..=Self::STEPS).map(at_level).collect::<Option<_>>()?,
            by_stacks: (1..=Self::STEPS).map(with_stacks).collect::<Option<_>>()?,
        })
    }
}

fn changed(bout: &Bout, names: &[AugmentName], change: impl Fn(&mut Augment)) -> Bout {
    let mut bout = bout.clone();
    for name in names {
        if let Some(augment) = bout.bundle.augments.get_mut(name) {
            change(Arc::make_mut(augment));
        }
    }
    bout
}

/// Makes an augment do nothing. It still takes its slot, so that nothing else changes.
fn switch_off(augment: &mut Augment) {
    augment.mutations.clear();
    augment.events.clear();
    augment.listeners.clear();
    augment.properties.clear();
}

/// The bout with every grant of an augment repeated: in loadouts, shared augments, transitions and the recording.
fn granted(bout: &Bout, augment: &AugmentName, times: usize) -> Bout {
    fn repeat<T: Clone>(items: &mut Vec<T>, times: usize, is_it: impl Fn(&T) -> bool) {
        let repeated = |item: T| std::iter::repeat_n(item.clone(), if is_it(&item) { times } else { 1 });
        *items = std::mem::take(items).into_iter().flat_map(repeated).collect();
    }
    let mut bout = bout.clone();
    let characters =
        bout.bundle.characters.values_mut().map(Arc::make_mut).map(|it| (&mut it.abilities, &mut it.augments));
    let weapons = bout.bundle.weapons.values_mut().map(Arc::make_mut).map(|it| (&mut it.abilities, &mut it.augments));
    for (entries, shared) in characters.chain(weapons) {
        repeat(shared, times, |shared| shared.augment == *augment);
        for entry in entries {
            repeat(&mut entry.augments, times, |listed| listed == augment);
        }
    }
    for combo in bout.bundle.combos.values_mut().map(Arc::make_mut) {
        let of_steps = combo.steps.values_mut().flat_map(|step| &mut step.transitions);
        let transitions = combo.entry.iter_mut().chain(&mut combo.any_step).chain(of_steps);
        for grant in transitions.flat_map(|transition: &mut Transition| &mut transition.grants) {
            repeat(&mut grant.augments, times, |granted| granted.augment == *augment);
        }
    }
    repeat(
        &mut bout.recording.inputs,
        times,
        |cue| matches!(&cue.action, CueAction::Input(Input::Equip(equip)) if equip.augment == *augment),
    );
    bout
}
