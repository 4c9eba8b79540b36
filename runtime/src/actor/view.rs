//! The two ways to come by a character to read: from the game between two advances, and from a host during one.

use super::state::State;
use super::{Actor, BufferedPress, Charging, Montage, Window};
use crate::{
    AbilityView, AttributeId, ComboGrant, ComboId, Context, EffectId, EquippedAugment, Error, Library, NodeId, Phase,
    TagId, TargetId, Time, TransitionRef, WeaponId,
};

/// A character to read. [`Actor::view`] gives one to the game, and [`Context::actor`] to a host.
#[derive(Clone, Copy, Debug)]
pub struct ActorView<'a> {
    pub(super) library: &'a Library,
    pub(super) state: &'a State,
    /// The moment that it describes.
    pub(super) present: Time,
    /// The earliest moment at which an input could act.
    pub(super) reached: Time,
}

/// The state of the character that is asking its host.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Asker<'a>(pub(super) &'a State);

impl<'a> ActorView<'a> {
    pub(super) fn during_instant(library: &'a Library, state: &'a State, now: Time) -> Self {
        Self { library, state, present: now, reached: now }
    }

    /// The library that it plays.
    pub fn library(&self) -> &'a Library {
        self.library
    }
}

impl<'a> Context<'a> {
    /// The character that is asking, part of the way through its instant. What it is asking about has not happened yet:
    /// in [`Host::aim`](crate::Host::aim), say, the ability is not yet playing.
    pub fn actor(&self) -> ActorView<'a> {
        let state = self.asker.0;
        ActorView::during_instant(self.library, state, self.now.max(state.now))
    }

    /// Another member of the [`Group`](crate::Group) that the character is in. Blows that are on their way to it in this
    /// instant have not arrived yet.
    pub fn member(&self, id: TargetId) -> Option<ActorView<'a>> {
        let actor = self.peers?.get(id)?;
        Some(ActorView::during_instant(&actor.library, &actor.state, self.now.max(actor.state.now)))
    }
}

/// These describe the character just before the time that it has been advanced to.
impl Actor {
    #[inline]
    pub(super) fn present(&self) -> Time {
        (self.schedule.reached() - Time::FLICK).max(self.state.now)
    }

    /// A context for a question between two of its instants.
    pub(crate) fn context(&self) -> Context<'_> {
        Context { now: self.present(), library: &self.library, asker: Asker(&self.state), peers: None }
    }

    /// All that can be read of it, for code that also reads a character from inside a [`Host`](crate::Host).
    pub fn view(&self) -> ActorView<'_> {
        ActorView {
            library: &self.library,
            state: &self.state,
            present: self.present(),
            reached: self.schedule.reached(),
        }
    }

    /// The playing ability.
    pub fn playing(&self) -> Option<Montage> {
        self.view().playing()
    }

    /// When the playing ability ends, unless more hitstop comes first or something cancels it.
    pub fn playing_until(&self) -> Option<Time> {
        self.view().playing_until()
    }

    /// The running combo and its current step.
    pub fn step(&self) -> Option<(ComboId, NodeId)> {
        self.view().step()
    }

    /// The live phase.
    pub fn phase(&self) -> Option<Phase> {
        self.view().phase()
    }

    /// Whether the character has a tag, or a child of it.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.view().has_tag(tag)
    }

    /// Every tag on the character, in alphabetical order.
    pub fn tags(&self) -> Vec<&str> {
        self.view().tags()
    }

    /// An attribute's value, if the character has it.
    pub fn attribute(&self, attribute: &str) -> Option<f64> {
        self.view().attribute(attribute)
    }

    /// Every attribute with its value.
    pub fn attributes(&self) -> impl Iterator<Item = (AttributeId, f64)> {
        self.view().attributes()
    }

    /// The effects on the character, oldest first.
    pub fn effects(&self) -> impl Iterator<Item = EffectId> {
        self.view().effects()
    }

    /// The presses in the buffer, oldest first.
    pub fn buffer(&self) -> impl Iterator<Item = BufferedPress> {
        self.view().buffer()
    }

    /// The candidate transitions whose windows are open, in order.
    pub fn windows(&self) -> impl Iterator<Item = Window> {
        self.view().windows()
    }

    /// The transition that is waiting for its fire time.
    pub fn queued(&self) -> Option<TransitionRef> {
        self.view().queued()
    }

    /// The wind-up.
    pub fn charging(&self) -> Option<Charging> {
        self.view().charging()
    }

    /// The weapon, and the hand that holds it.
    pub fn weapon(&self) -> (Option<WeaponId>, Option<TagId>) {
        self.view().weapon()
    }

    /// Every augment on every ability.
    pub fn augments(&self) -> impl Iterator<Item = EquippedAugment> {
        self.view().augments()
    }

    /// This character's instance of an ability: its level, augments, properties and scoped modifiers.
    pub fn ability(&self, ability: &str) -> Result<AbilityView<'_>, Error> {
        self.view().ability(ability)
    }

    /// How long an ability's cooldown still has to run.
    pub fn cooldown(&self, ability: &str) -> Result<Time, Error> {
        self.view().cooldown(ability)
    }

    /// The defence that would meet a blow from this many degrees off its facing, as its place in the project's list.
    pub fn defence_against(&self, bearing: f64) -> Option<usize> {
        self.view().defence_against(bearing)
    }

    /// Whether an ability opens a combo now.
    pub fn is_granted(&self, grant: &ComboGrant) -> bool {
        self.view().is_granted(grant)
    }
}
