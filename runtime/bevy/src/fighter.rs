//! The component that makes an entity one of a bundle's characters.

use bevy::prelude::*;
use combowright_runtime::{Actor, Error, Input, InputName, TargetId, Time};

use crate::{BundleTaken, Combat, CombatBundle, Target, Targets};

/// Makes an entity one of a bundle's characters. Its state is in [`Combat`].
///
/// It comes into play once the bundle has loaded, and takes each newer bundle as soon as it is between moves. What the
/// runtime refuses, such as an input that the project does not have, is logged.
#[derive(Component, Debug)]
#[require(Target)]
pub struct Fighter {
    bundle: Handle<CombatBundle>,
    character: String,
    seed: u64,
    captures: bool,
    /// The inputs that the character has not been handed yet. One with no stamp is for the start of the next advance.
    inputs: Vec<(Option<Time>, Input)>,
    /// The hash of the last bundle that it could not play, so that this is logged once.
    refused: Option<u64>,
}

impl Fighter {
    /// The character that has this id in a bundle.
    pub fn new(bundle: Handle<CombatBundle>, character: impl Into<String>) -> Self {
        Self { bundle, character: character.into(), seed: 0, captures: false, inputs: Vec::new(), refused: None }
    }

    /// Sets the seed that decides its critical hits and chances. The default is 0.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Makes it keep the last stretch of its play, which [`Actor::capture`] gives as a recording.
    pub fn with_capture(self) -> Self {
        Self { captures: true, ..self }
    }

    /// Its character's id.
    pub fn character(&self) -> &str {
        &self.character
    }

    /// One of the project's input actions goes down.
    pub fn press(&mut self, input: impl Into<InputName>) {
        self.push(Input::Press(input.into()));
    }

    /// One of the project's input actions comes up.
    pub fn release(&mut self, input: impl Into<InputName>) {
        self.push(Input::Release(input.into()));
    }

    /// Hands it any input, which applies at the start of the next advance.
    pub fn push(&mut self, input: Input) {
        self.inputs.push((None, input));
    }

    /// Hands it an input for an exact time, which is not before [`Combat::now`].
    pub fn push_at(&mut self, stamp: Time, input: Input) {
        self.inputs.push((Some(stamp), input));
    }

    /// Spawns the character from a bundle, or moves it there. Says whether it was moved.
    fn take(&self, bundle: &CombatBundle, entity: Entity, id: TargetId, combat: &mut Combat) -> Result<bool, Error> {
        if combat.actor(entity).is_some() {
            return combat.swap_bundle(entity, bundle);
        }
        let mut actor = Actor::spawn(bundle.library().clone(), &self.character, self.seed, combat.now())?;
        if self.captures {
            actor.start_capture();
        }
        combat.admit(entity, id, actor, bundle.hash);
        Ok(false)
    }
}

/// Brings each fighter to the newest version of its bundle.
pub(crate) fn take_bundles(
    mut fighters: Query<(Entity, &mut Fighter)>,
    bundles: Res<Assets<CombatBundle>>,
    targets: Res<Targets>,
    mut combat: ResMut<Combat>,
    mut messages: MessageWriter<BundleTaken>,
) {
    for (entity, mut fighter) in &mut fighters {
        let Some((bundle, id)) = bundles.get(&fighter.bundle).zip(targets.id(entity)) else { continue };
        // Bevy may load one export several times, and each swap would restart a capture.
        if [combat.bundle_hash(entity), fighter.refused].contains(&Some(bundle.hash)) {
            continue;
        }
        match fighter.take(bundle, entity, id, &mut combat) {
            Ok(true) => {
                messages.write(BundleTaken { entity });
            }
            Ok(false) => {}
            Err(error) => {
                let file = fighter.bundle.path().map_or("its bundle".into(), ToString::to_string);
                error!("The fighter {entity} cannot play {file}: {error}");
                fighter.refused = Some(bundle.hash);
            }
        }
    }
}

pub(crate) fn hand_over_inputs(mut fighters: Query<(Entity, &mut Fighter)>, mut combat: ResMut<Combat>) {
    let now = combat.now();
    for (entity, mut fighter) in &mut fighters {
        if fighter.inputs.is_empty() || combat.actor(entity).is_none() {
            continue;
        }
        for (stamp, input) in fighter.inputs.drain(..) {
            if let Err(error) = combat.push(entity, stamp.unwrap_or(now), input) {
                warn!("The fighter {entity} refuses an input: {error}");
            }
        }
    }
}
