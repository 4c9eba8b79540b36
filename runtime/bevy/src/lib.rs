//! Plays Combowright's combos, charge attacks and augments in a Bevy game.
//!
//! 1. Implement [`Host`](runtime::Host) for a [`SystemParam`] of your own, and add a [`CombatPlugin`] for it.
//! 2. Load an exported `bundle.json` as a [`CombatBundle`].
//! 3. Give each character a [`Fighter`], and push its inputs to that.
//! 4. Act on each [`CombatEvent`], and read a character's state from [`Combat`].
//!
//! The manual's page `docs/bevy.md` has a whole program. `examples/duel` is a small game.
#![warn(missing_docs)]

mod bundle;
mod clock;
mod combat;
mod fighter;
mod messages;
mod replay;
mod targets;

use std::marker::PhantomData;

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::ecs::system::{SystemParam, SystemParamItem};
use bevy::prelude::*;
/// The runtime, in the version that this plug-in plays.
pub use combowright_runtime as runtime;

pub use self::bundle::CombatBundle;
pub use self::combat::Combat;
pub use self::fighter::Fighter;
pub use self::messages::{BundleTaken, CombatEvent};
pub use self::replay::Replay;
pub use self::targets::{Target, Targets};

/// Advances every [`Fighter`] and [`Replay`]. Add it after Bevy's `AssetPlugin`.
///
/// `H` is the game's host: a system parameter that answers the runtime from the game's own world. It may use anything
/// but [`Combat`] and the messages of [`CombatEvent`], which are being written while it is asked.
pub struct CombatPlugin<H> {
    schedule: InternedScheduleLabel,
    host: PhantomData<fn() -> H>,
}

/// The plug-in's systems. Push inputs before them, and read events after them.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct CombatSystems;

impl<H> CombatPlugin<H> {
    /// Runs in that schedule, by that schedule's `Time`. The default is `Update`.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), host: PhantomData }
    }
}

impl<H> Default for CombatPlugin<H> {
    fn default() -> Self {
        Self::in_schedule(Update)
    }
}

impl<H: SystemParam + 'static> Plugin for CombatPlugin<H>
where
    for<'w, 's> SystemParamItem<'w, 's, H>: runtime::Host,
{
    fn build(&self, app: &mut App) {
        let systems = (fighter::take_bundles, fighter::hand_over_inputs, combat::advance::<H>, replay::advance);
        app.init_asset::<CombatBundle>()
            .register_asset_loader(bundle::Loader)
            .init_resource::<Combat>()
            .init_resource::<Targets>()
            .add_message::<CombatEvent>()
            .add_message::<BundleTaken>()
            .add_observer(targets::number)
            .add_observer(targets::forget)
            .add_observer(combat::dismiss)
            .add_systems(self.schedule, systems.chain().in_set(CombatSystems));
    }
}

/// Compiles the manual's code with the tests.
#[cfg(all(doctest, feature = "example"))]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
