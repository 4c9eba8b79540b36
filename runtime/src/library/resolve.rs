//! What an asset resolves to once defaults, inheritance and declared properties are applied.
//!
//! The simulator plays by these functions. Tools such as the editor ask them too, so that no rule is written twice.

use std::ops::Range;

use super::Library;
use super::ability::built_in_properties;
use super::combo::StepDef;
use crate::assets::{Ability, Phases, Step, Window};
use crate::augments::Properties;
use crate::{AbilityId, BufferSource, CharacterId, ComboId, NodeId, Phase, Time};

/// The five built-in properties of an ability, as it plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AbilityStats {
    /// How fast it plays. The runtime keeps this between 0.01 and 100.
    pub play_rate: f64,
    /// How long after it activates it cannot activate again.
    pub cooldown: Time,
    /// The factor on its hits' damage.
    pub damage_scale: f64,
    /// The factor on its hits' poise damage.
    pub poise_scale: f64,
    /// The factor on its cost.
    pub cost_scale: f64,
}

impl AbilityStats {
    pub(crate) fn of(properties: &Properties) -> Self {
        Self {
            play_rate: properties.play_rate(1.0),
            cooldown: properties.cooldown,
            damage_scale: properties.damage_scale,
            poise_scale: properties.poise_scale,
            cost_scale: properties.cost_scale,
        }
    }
}

/// How long a press waits in the buffer, and which level of the project set that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BufferLifetime {
    /// How long the press waits.
    pub lifetime: Time,
    /// The level whose `buffer_ttl` this is.
    pub source: BufferSource,
}

/// Where a character is as a press arrives. A level that is left out defers to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BufferScope {
    /// The current step of `combo`.
    pub step: Option<NodeId>,
    /// The running combo.
    pub combo: Option<ComboId>,
    /// The ability that opened the combo, or with no combo the playing one.
    pub ability: Option<AbilityId>,
    /// The character.
    pub character: Option<CharacterId>,
}

impl Library {
    /// An ability's play rate, cooldown and scales at level 1, with no augments. For another level or a loadout, see
    /// [`AbilityView::stats`](crate::AbilityView::stats).
    pub fn ability_stats(&self, ability: AbilityId) -> AbilityStats {
        AbilityStats::of(&self.abilities[ability].base_properties)
    }

    /// How long a press that arrives in a scope waits in the buffer.
    pub fn buffer_lifetime(&self, scope: BufferScope) -> BufferLifetime {
        let step = scope.combo.zip(scope.step).and_then(|(combo, step)| {
            let combo = &self.combos[combo];
            Some(&combo.steps[combo.step_index(step)?])
        });
        self.buffer_lifetime_in(step, scope)
    }

    /// The same, for a caller that has the compiled step at hand. The first level that does not defer decides.
    #[inline]
    pub(crate) fn buffer_lifetime_in(&self, step: Option<&StepDef>, scope: BufferScope) -> BufferLifetime {
        let (lifetime, source) = if let Some(lifetime) = step.and_then(|step| step.buffer) {
            (lifetime, BufferSource::Step)
        } else if let Some(lifetime) = scope.combo.and_then(|combo| self.combos[combo].buffer) {
            (lifetime, BufferSource::Combo)
        } else if let Some(lifetime) = scope.ability.and_then(|ability| self.abilities[ability].buffer) {
            (lifetime, BufferSource::Ability)
        } else if let Some(lifetime) = scope.character.and_then(|character| self.characters[character].buffer) {
            (lifetime, BufferSource::Character)
        } else {
            (self.settings.buffer, BufferSource::Project)
        };
        BufferLifetime { lifetime, source }
    }

    /// When a target can act again after an ability's hit, or `None` if that hit does not stun. `hit` is the `index` of
    /// the hit's event.
    pub fn target_free_at(&self, ability: AbilityId, hit: usize, struck_at: Time) -> Option<Time> {
        let hit = self.abilities[ability].hit(hit)?;
        Some(struck_at + stun_length(hit.hitstop, hit.hitstun)?)
    }
}

/// How long a struck target cannot act. Hitstun starts when the hitstop is over, and hitstop alone is no stun.
pub(crate) fn stun_length(hitstop: Time, hitstun: Time) -> Option<Time> {
    (hitstun > Time::ZERO).then(|| hitstop + hitstun)
}

impl Ability {
    /// What [`Library::ability_stats`] gives, for an ability that has not been compiled.
    pub fn stats(&self) -> AbilityStats {
        AbilityStats::of(&Properties::evaluate(&built_in_properties(self), 1, &[]))
    }

    /// When a step's window, or an opener's, is open over this ability. It is [`Ability::window_bounds`] as a range.
    pub fn effective_window(&self, window: &Window) -> Range<Time> {
        let (open, close) = self.window_bounds(window);
        open..close
    }
}

impl Window {
    /// When a transition with this window is open. An end that it leaves out is that of the `inherited` window.
    pub fn over(&self, inherited: &Range<Time>) -> Range<Time> {
        overridden(inherited, self.open, self.close)
    }
}

/// A window with either end replaced by a transition's own.
#[inline]
pub(crate) fn overridden(inherited: &Range<Time>, open: Option<Time>, close: Option<Time>) -> Range<Time> {
    open.unwrap_or(inherited.start)..close.unwrap_or(inherited.end)
}

impl Step {
    /// The phases that the step plays with: its own, or else those of its ability unless it opts out.
    pub fn effective_phases<'a>(&'a self, ability: &'a Ability) -> &'a Phases {
        if self.phases.is_set() || !self.inherit_phases { &self.phases } else { &ability.phases }
    }
}

impl Phase {
    /// The phase at a time, given the four [boundaries](Phases::boundaries). There is none between Startup and Active,
    /// or after Recovery.
    pub fn at(boundaries: [Time; 4], time: Time) -> Option<Self> {
        let [startup_end, active_start, active_end, recovery_end] = boundaries;
        if time < startup_end {
            Some(Self::Startup)
        } else if (active_start..active_end).contains(&time) {
            Some(Self::Active)
        } else if (active_end..recovery_end).contains(&time) {
            Some(Self::Recovery)
        } else {
            None
        }
    }
}
