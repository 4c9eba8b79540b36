//! Reading a character's state.

use super::Actor;
use super::tags::TagScope;
use crate::{
    AbilityId, AbilityView, AttributeId, ComboId, EffectId, EquippedAugment, Error, InputId, NodeId, Phase, TagId,
    Time, TransitionRef, WeaponId,
};

/// The playing ability, and how far it has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Montage {
    /// The ability.
    pub ability: AbilityId,
    /// The time into its montage, as authored: play rate, hitstop and dilation are taken into account.
    pub position: Time,
    /// Its play rate.
    pub play_rate: f64,
}

/// A press that is waiting in the buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BufferedPress {
    /// Its input.
    pub input: InputId,
    /// When it was made.
    pub pressed_at: Time,
    /// The last moment at which it can be used, unless hitstop holds the buffer.
    pub expires: Time,
}

/// A transition whose window is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Window {
    /// The transition.
    pub transition: TransitionRef,
    /// Its input, unless it is `auto`.
    pub input: Option<InputId>,
    /// When it closes, unless hitstop holds it. [`Time::NEVER`] while a wind-up holds it open.
    pub closes: Time,
}

/// A wind-up in progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Charging {
    /// The input that is held.
    pub input: InputId,
    /// For how long.
    pub held: Time,
    /// The level that the last progress update reported.
    pub level: usize,
    /// The hold beyond which nothing improves.
    pub ceiling: Time,
    /// The time into a weapon's looping wind-up animation.
    pub loop_position: Time,
}

/// The time into a loop of some length. A loop with no length stays at its start.
fn looped(time: Time, length: Time) -> Time {
    Time::from_flicks(time.flicks().checked_rem(length.flicks()).unwrap_or(0))
}

/// These describe the character just before the time that it has been advanced to.
impl Actor {
    pub(super) fn present(&self) -> Time {
        (self.schedule.reached() - Time::FLICK).max(self.state.now)
    }

    /// The playing ability.
    pub fn playing(&self) -> Option<Montage> {
        let playing = self.state.playing()?;
        let mut position = (self.state.clock.local_time_at(self.present()) - playing.started).scaled(playing.rate);
        if self.state.is_winding_up_step() {
            position = looped(position, self.library.abilities[playing.ability].length.max(Time::FLICK));
        }
        Some(Montage { ability: playing.ability, position, play_rate: playing.rate })
    }

    /// When the playing ability ends, unless more hitstop comes first or something cancels it.
    pub fn playing_until(&self) -> Option<Time> {
        Some(self.state.clock.world_time_of(self.state.playing()?.ends))
    }

    /// The running combo and its current step.
    pub fn step(&self) -> Option<(ComboId, NodeId)> {
        self.state.active_combo.map(|combo| (combo.combo, combo.step(&self.library).node))
    }

    /// The live phase.
    pub fn phase(&self) -> Option<Phase> {
        self.state.phases?.current
    }

    /// Whether the character has a tag, or a child of it.
    pub fn has_tag(&self, tag: &str) -> bool {
        let library = &*self.library;
        let prefix = format!("{}.", tag.to_lowercase());
        library.id(tag).is_some_and(|tag| self.state.has_tag(library, TagScope::All, tag))
            || self.state.game_tags.names().any(|name| format!("{}.", name.to_lowercase()).starts_with(&prefix))
    }

    /// Every tag on the character, in alphabetical order.
    pub fn tags(&self) -> Vec<&str> {
        let mut ids = Vec::new();
        self.state.find_tag(&self.library, TagScope::All, |tag| {
            ids.push(tag);
            false
        });
        // The game's tags come first among the ids. They are listed under their own names, which may be longer.
        let others = ids.into_iter().skip(self.state.game_tags.ids().count()).map(|tag| self.library.name(tag));
        let mut tags: Vec<_> = self.state.game_tags.names().chain(others).collect();
        tags.sort_by_key(|tag| tag.to_lowercase());
        tags.dedup_by_key(|tag| tag.to_lowercase());
        tags
    }

    /// An attribute's value, if the character has it.
    pub fn attribute(&self, attribute: &str) -> Option<f64> {
        self.state.attributes.get(self.library.id(attribute)?)
    }

    /// Every attribute with its value.
    pub fn attributes(&self) -> impl Iterator<Item = (AttributeId, f64)> {
        self.state.attributes.iter()
    }

    /// The effects on the character, oldest first.
    pub fn effects(&self) -> impl Iterator<Item = EffectId> {
        self.state.effects.distinct()
    }

    /// The presses in the buffer, oldest first.
    pub fn buffer(&self) -> impl Iterator<Item = BufferedPress> {
        self.state.controls.buffer.iter().filter(|press| press.is_press()).map(|press| BufferedPress {
            input: press.input,
            pressed_at: press.at,
            expires: self.state.world_time_of(&self.library, press.expires()),
        })
    }

    /// The candidate transitions whose windows are open, in order.
    pub fn windows(&self) -> impl Iterator<Item = Window> {
        self.state.candidates.iter().filter(|candidate| self.state.is_open(candidate)).map(|candidate| Window {
            transition: candidate.def(&self.library).reference,
            input: candidate.def(&self.library).input,
            closes: self.state.world_time_of(&self.library, self.state.close_of(candidate)),
        })
    }

    /// The transition that is waiting for its fire time.
    pub fn queued(&self) -> Option<TransitionRef> {
        self.state.queued.map(|queued| queued.candidate.def(&self.library).reference)
    }

    /// The wind-up.
    pub fn charging(&self) -> Option<Charging> {
        let wind_up = self.state.wind_up.as_ref()?;
        let held = self.present() - wind_up.began;
        let loop_position = match self.state.weapon_charge(&self.library) {
            Some(charge) if self.state.is_winding_up_weapon() => looped(held, charge.loop_length),
            _ => Time::ZERO,
        };
        Some(Charging {
            input: wind_up.input,
            held,
            level: wind_up.level,
            ceiling: wind_up.table.ceiling(),
            loop_position,
        })
    }

    /// The weapon, and the hand that holds it.
    pub fn weapon(&self) -> (Option<WeaponId>, Option<TagId>) {
        (self.state.weapon, self.state.hand)
    }

    /// Every augment on every ability.
    pub fn augments(&self) -> impl Iterator<Item = EquippedAugment> {
        self.state.equipped_augments(&self.library)
    }

    /// This character's instance of an ability: its level, augments, properties and scoped modifiers.
    pub fn ability(&self, ability: &str) -> Result<AbilityView<'_>, Error> {
        let instance = self.state.instance_or_default(&self.library, self.library.require(ability)?);
        Ok(AbilityView::of(&self.library, instance, &self.state.effects.active))
    }

    /// How long an ability's cooldown still has to run.
    pub fn cooldown(&self, ability: &str) -> Result<Time, Error> {
        let instance = self.state.instance(self.library.require(ability)?);
        Ok(instance.map_or(Time::ZERO, |instance| (instance.cooldown_ends - self.schedule.reached()).max(Time::ZERO)))
    }
}
