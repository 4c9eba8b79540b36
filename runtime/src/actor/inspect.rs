//! Reading a character's state.

use super::ActorView;
use super::candidates::Candidate;
use super::tags::TagScope;
use crate::game_tags::lower_case;
use crate::{
    AbilityId, AbilityView, AttributeId, ComboId, EffectId, EquippedAugment, Error, InputId, NodeId, Phase, Reason,
    TagId, Time, TransitionRef, WeaponId,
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
    /// The ability that it activates, unless it leads to an end node.
    pub ability: Option<AbilityId>,
    /// Whether its `tags` query and that ability's tags, cost and cooldown allow it now. Its `target_tags`, its
    /// condition and a charge level's cost are not asked.
    pub is_ready: bool,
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
    /// The number of the last level.
    pub top_level: usize,
    /// The hold that reaches the level after `level`, if there is one.
    pub next_level_at: Option<Time>,
}

/// The time into a loop of some length. A loop with no length stays at its start.
fn looped(time: Time, length: Time) -> Time {
    Time::from_flicks(time.flicks().checked_rem(length.flicks()).unwrap_or(0))
}

/// Whether a tag is another or a child of it, without regard to case.
fn is_under(tag: &str, parent: &str) -> bool {
    let mut letters = lower_case(tag);
    let starts_alike = lower_case(parent).all(|letter| letters.next() == Some(letter));
    starts_alike && letters.next().is_none_or(|letter| letter == '.')
}

impl<'a> ActorView<'a> {
    /// The playing ability.
    pub fn playing(&self) -> Option<Montage> {
        let playing = self.state.playing()?;
        let mut position = (self.state.clock.local_time_at(self.present) - playing.started).scaled(playing.rate);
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
        self.state.active_combo.map(|combo| (combo.combo, combo.step(self.library).node))
    }

    /// The live phase.
    pub fn phase(&self) -> Option<Phase> {
        self.state.phases?.current
    }

    /// Whether the character has a tag, or a child of it.
    pub fn has_tag(&self, tag: &str) -> bool {
        let library = self.library;
        library.id(tag).is_some_and(|tag| self.state.has_tag(library, TagScope::All, tag))
            || self.state.game_tags.names().any(|name| is_under(name, tag))
    }

    /// Every tag on the character, in alphabetical order.
    pub fn tags(&self) -> Vec<&'a str> {
        let mut ids = Vec::new();
        self.state.find_tag(self.library, TagScope::All, |tag| {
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
    pub fn attributes(self) -> impl Iterator<Item = (AttributeId, f64)> + use<'a> {
        self.state.attributes.iter()
    }

    /// The effects on the character, oldest first.
    pub fn effects(self) -> impl Iterator<Item = EffectId> + use<'a> {
        self.state.effects.distinct()
    }

    /// The presses in the buffer, oldest first.
    pub fn buffer(self) -> impl Iterator<Item = BufferedPress> + use<'a> {
        self.state.controls.buffer.iter().filter(|press| press.is_press()).map(move |press| BufferedPress {
            input: press.input,
            pressed_at: press.at,
            expires: self.state.world_time_of(self.library, press.expires()),
        })
    }

    /// The candidate transitions whose windows are open, in order.
    pub fn windows(self) -> impl Iterator<Item = Window> + use<'a> {
        let open = self.state.candidates.iter().filter(move |candidate| self.state.is_open(candidate));
        open.map(move |candidate| self.window_of(candidate))
    }

    fn window_of(&self, candidate: &Candidate) -> Window {
        let def = candidate.def(self.library);
        let ability = candidate.target(self.library);
        let tags = def.tags.test(&|tag| self.state.has_tag(self.library, TagScope::All, tag));
        let passes_gates = ability.is_none_or(|ability| self.check_gates(ability, TagScope::WithoutOwned, 1.0).is_ok());
        Window {
            transition: def.reference,
            input: def.input,
            closes: self.state.world_time_of(self.library, self.state.close_of(candidate)),
            ability,
            is_ready: tags.passes && passes_gates,
        }
    }

    /// The transition that is waiting for its fire time.
    pub fn queued(&self) -> Option<TransitionRef> {
        self.state.queued.map(|queued| queued.candidate.def(self.library).reference)
    }

    /// The wind-up.
    pub fn charging(&self) -> Option<Charging> {
        let wind_up = self.state.wind_up.as_ref()?;
        let held = self.present - wind_up.began;
        let loop_position = match self.state.weapon_charge(self.library) {
            Some(charge) if self.state.is_winding_up_weapon() => looped(held, charge.loop_length),
            _ => Time::ZERO,
        };
        Some(Charging {
            input: wind_up.input,
            held,
            level: wind_up.level,
            ceiling: wind_up.table.ceiling(),
            loop_position,
            top_level: wind_up.table.levels.len(),
            next_level_at: wind_up.table.level(wind_up.level + 1).map(|level| level.hold),
        })
    }

    /// The weapon, and the hand that holds it.
    pub fn weapon(&self) -> (Option<WeaponId>, Option<TagId>) {
        (self.state.weapon, self.state.hand)
    }

    /// Every augment on every ability.
    pub fn augments(self) -> impl Iterator<Item = EquippedAugment> + use<'a> {
        self.state.equipped_augments(self.library)
    }

    /// This character's instance of an ability: its level, augments, properties and scoped modifiers.
    pub fn ability(&self, ability: &str) -> Result<AbilityView<'a>, Error> {
        let instance = self.state.instance_or_default(self.library, self.library.require(ability)?);
        Ok(AbilityView::of(self.library, instance, self.state.effects.active()))
    }

    /// What keeps an ability from starting, among its tags, its cost and its cooldown. The ability that is playing does
    /// not count.
    pub fn obstacle(&self, ability: &str) -> Result<Option<Reason>, Error> {
        Ok(self.check_gates(self.library.require(ability)?, TagScope::Persistent, 1.0).err())
    }

    /// How long an ability's cooldown still has to run.
    pub fn cooldown(&self, ability: &str) -> Result<Time, Error> {
        let instance = self.state.instance(self.library.require(ability)?);
        Ok(instance.map_or(Time::ZERO, |instance| (instance.cooldown_ends - self.reached).max(Time::ZERO)))
    }
}
