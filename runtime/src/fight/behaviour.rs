//! What the others do by themselves. A behaviour acts only through inputs, as a game's AI would, and by walking.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::actor::in_fight::{Opening, Stance};
use crate::actor::random::roll;
use crate::assets::{Behaviour, DefenceKind};
use crate::{AbilityId, Actor, ComboId, Command, Error, Input, InputId, Library, Reason, Time};

/// Keeps a behaviour's rolls apart from those of hits and augments.
const BEHAVIOUR_ROLL_KEY: u64 = u64::MAX - 1;
/// An attacker walks in until its opponent is within this share of its first hit's range.
const SHARE_OF_RANGE: f64 = 0.85;
/// It never needs to come nearer than this, in metres from its own body.
const NEAREST: f64 = 0.1;

/// A behaviour, and how far it has got.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Mind {
    plan: Plan,
    seed: u64,
    roll_count: u64,
    /// Whether it has taken a blow that it has not answered.
    is_provoked: bool,
    /// Whether it blocks by the defence's tag, for want of an ability that gives it.
    has_guard_tag: bool,
    /// It acts once in an instant, so that an input which does nothing is not given without end.
    last_acted: Option<Time>,
    /// When it wants to think again, even if nothing happens to its character.
    pub wakes: Time,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Plan {
    Stand,
    Block { after_first_hit: bool },
    HitBack { reply: Reply, blocks: bool },
    Attack { combo: Option<ComboId>, pause: Time, stage: Stage, has_attacked: bool },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Reply {
    Press(InputId),
    Activate(AbilityId),
    Quickest,
}

/// Where an attacker is in its round.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Stage {
    /// `chosen_for` is the activation of the last step for which it has chosen a way on.
    Attacking {
        chosen_for: u64,
    },
    Waiting {
        until: Time,
    },
    Approaching {
        opening: Opening,
        range: f64,
    },
}

type Inputs = SmallVec<[Input; 3]>;

impl Mind {
    pub fn new(library: &Library, behaviour: &Behaviour, seed: u64) -> Result<Self, Error> {
        let plan = match behaviour {
            Behaviour::Stand { .. } => Plan::Stand,
            &Behaviour::Block { after_first_hit, .. } => Plan::Block { after_first_hit },
            Behaviour::HitBack { input, ability, blocks, .. } => {
                let reply = match (input, ability) {
                    (Some(input), _) => Reply::Press(library.require(input)?),
                    (None, Some(ability)) => Reply::Activate(library.require(ability)?),
                    (None, None) => Reply::Quickest,
                };
                Plan::HitBack { reply, blocks: *blocks }
            }
            Behaviour::Attack { combo, pause, .. } => Plan::Attack {
                combo: combo.as_ref().map(|combo| library.require(combo)).transpose()?,
                pause: *pause,
                stage: Stage::Attacking { chosen_for: 0 },
                has_attacked: false,
            },
        };
        Ok(Self {
            plan,
            seed,
            roll_count: 0,
            is_provoked: false,
            has_guard_tag: false,
            last_acted: None,
            wakes: Time::NEVER,
        })
    }

    pub fn provoke(&mut self) {
        self.is_provoked = true;
    }

    /// How near it wants its opponent's body to be, while it is walking in.
    pub fn wanted_distance(&self) -> Option<f64> {
        match self.plan {
            Plan::Attack { stage: Stage::Approaching { range, .. }, .. } => Some(range),
            _ => None,
        }
    }

    /// Whether a recording may end here. A guard goes on for ever, and so do attacks, after the first.
    pub fn is_idle(&self, actor: &Actor) -> bool {
        match self.plan {
            Plan::Stand => actor.is_idle(),
            Plan::Attack { has_attacked, stage, .. } => {
                actor.is_idle() && (has_attacked || matches!(stage, Stage::Attacking { .. }))
            }
            Plan::Block { .. } | Plan::HitBack { .. } => {
                self.wakes == Time::NEVER && (actor.is_idle() || (is_guarding(actor) && !actor.has_timers()))
            }
        }
    }

    /// Decides what to do after an instant of its character, and says whether it gave that any input. `distance` is
    /// from its centre to the body of its opponent, if that is alive.
    pub fn think(&mut self, actor: &mut Actor, now: Time, distance: Option<f64>) -> bool {
        if matches!(self.plan, Plan::Stand) || self.last_acted == Some(now) {
            return false;
        }
        self.wakes = Time::NEVER;
        let mut inputs = Inputs::new();
        match self.plan {
            Plan::Block { after_first_hit } if self.is_provoked || !after_first_hit => {
                self.guard(actor, now, &mut inputs);
            }
            Plan::HitBack { reply, blocks } => {
                if self.is_provoked && distance.is_some() {
                    self.hit_back(reply, actor, now, &mut inputs);
                }
                if blocks && inputs.is_empty() {
                    self.guard(actor, now, &mut inputs);
                }
            }
            Plan::Attack { combo, pause, stage, has_attacked } => {
                let stage = match stage {
                    Stage::Attacking { chosen_for } if actor.playing().is_some() => {
                        Stage::Attacking { chosen_for: self.choose_way_on(chosen_for, actor, &mut inputs) }
                    }
                    _ => self.work_up_to_attack(stage, combo, pause, actor, now, distance, &mut inputs),
                };
                self.plan = Plan::Attack { combo, pause, stage, has_attacked: has_attacked || !inputs.is_empty() };
            }
            Plan::Stand | Plan::Block { .. } => {}
        }
        let acts = !inputs.is_empty();
        if acts {
            self.last_acted = Some(now);
        }
        for input in inputs {
            actor.push_now(input);
        }
        acts
    }

    fn next_roll(&mut self) -> f64 {
        self.roll_count = self.roll_count.wrapping_add(1);
        roll([self.seed, 0, BEHAVIOUR_ROLL_KEY, self.roll_count])
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        choices.get((self.next_roll() * choices.len() as f64) as usize).copied()
    }

    /// Whether an ability can start now. If only its cooldown is in the way, the mind wakes when that is over.
    fn is_ready(&mut self, actor: &mut Actor, ability: AbilityId, now: Time) -> bool {
        let result = actor.check_ready(ability, is_guarding(actor));
        if let Err(Reason::Cooldown { left }) = result {
            self.wakes = self.wakes.min(now + left);
        }
        result.is_ok() && !actor.is_stunned()
    }

    /// Puts up its guard, with the first of its abilities that blocks, or else with the tag of the first block.
    fn guard(&mut self, actor: &mut Actor, now: Time, inputs: &mut Inputs) {
        if self.has_guard_tag || actor.playing().is_some() {
            return;
        }
        let library = actor.library().clone();
        let ability = actor.moves().map(|entry| entry.ability).find(|&ability| library.is_guard(ability));
        if let Some(ability) = ability {
            if self.is_ready(actor, ability, now) {
                inputs.push(Input::Activate(library.name(ability).into()));
            }
        } else if let Some(tag) = block_tag(&library).filter(|_| !actor.is_stunned()) {
            self.has_guard_tag = true;
            inputs.push(Input::AddTag(tag.into()));
        }
    }

    fn hit_back(&mut self, reply: Reply, actor: &mut Actor, now: Time, inputs: &mut Inputs) {
        if actor.is_stunned() {
            return;
        }
        let library = actor.library().clone();
        let openings = openings_for(reply, actor);
        let Some(opening) = openings.into_iter().find(|opening| self.is_ready(actor, opening.ability, now)) else {
            return;
        };
        self.is_provoked = false;
        if is_guarding(actor) {
            inputs.push(Input::Command(Command::CancelAbility));
        }
        if let Some(tag) = block_tag(&library).filter(|_| std::mem::take(&mut self.has_guard_tag)) {
            inputs.push(Input::RemoveTag(tag.into()));
        }
        if let Reply::Press(input) = reply {
            inputs.push(Input::Press(library.name(input).into()));
            inputs.push(Input::Release(library.name(input).into()));
        } else {
            inputs.push(input_for(opening, &library));
        }
    }

    /// Waits, picks an attack, walks into its range and starts it. Returns the stage that it has reached.
    #[expect(clippy::too_many_arguments, reason = "they are the plan's fields and what `think` is given")]
    fn work_up_to_attack(
        &mut self,
        mut stage: Stage,
        combo: Option<ComboId>,
        pause: Time,
        actor: &mut Actor,
        now: Time,
        distance: Option<f64>,
        inputs: &mut Inputs,
    ) -> Stage {
        let nothing_to_do = Stage::Attacking { chosen_for: 0 };
        let Some(distance) = distance.filter(|_| actor.stance() != Stance::Dead) else { return nothing_to_do };
        if let Stage::Attacking { .. } = stage {
            stage = Stage::Waiting { until: now + pause.scaled(0.5 + self.next_roll()) };
        }
        if let Stage::Waiting { until } = stage {
            if now < until {
                self.wakes = until;
                return stage;
            }
            let Some(opening) = self.pick(&attacks(actor, combo)) else {
                self.wakes = Time::NEVER;
                return nothing_to_do;
            };
            stage = Stage::Approaching { opening, range: range_of(opening.ability, actor) };
        }
        match stage {
            Stage::Approaching { opening, range }
                if distance <= range && self.is_ready(actor, opening.ability, now) =>
            {
                inputs.push(input_for(opening, actor.library()));
                nothing_to_do
            }
            _ => stage,
        }
    }

    /// Picks one of a step's transitions as its window opens. Returns the activation that it has now chosen for.
    fn choose_way_on(&mut self, chosen_for: u64, actor: &Actor, inputs: &mut Inputs) -> u64 {
        let activation = actor.activation_count();
        if chosen_for == activation || actor.step().is_none() {
            return chosen_for;
        }
        let windows: SmallVec<[_; 4]> = actor.windows().collect();
        let Some(first) = windows.first().copied() else { return chosen_for };
        let chosen = self.pick(&windows).unwrap_or(first);
        // Left alone, a step takes its first transition if that needs no input.
        if chosen != first || first.input.is_some() {
            inputs.push(Input::RequestTransition(actor.library().name(chosen.transition.to).into()));
        }
        activation
    }
}

fn is_guarding(actor: &Actor) -> bool {
    actor.playing().is_some_and(|playing| actor.library().is_guard(playing.ability))
}

fn block_tag(library: &Library) -> Option<&str> {
    let block = library.settings.defences.iter().find(|defence| defence.kind == DefenceKind::Block)?;
    Some(library.name(block.tag))
}

fn input_for(opening: Opening, library: &Library) -> Input {
    match opening.combo {
        Some(combo) => Input::StartCombo(library.name(combo).into()),
        None => Input::Activate(library.name(opening.ability).into()),
    }
}

/// The attacks with which a character could reply, best first.
fn openings_for(reply: Reply, actor: &Actor) -> SmallVec<[Opening; 8]> {
    let library = actor.library();
    let alone = |ability| Opening { ability, combo: None };
    match reply {
        Reply::Press(input) => {
            let tag = library.settings.input_tag(input);
            actor.moves().filter(|entry| entry.input == tag).map(|entry| alone(entry.ability)).collect()
        }
        Reply::Activate(ability) => {
            let known = actor.openings().into_iter().find(|opening| opening.ability == ability);
            [known.unwrap_or(alone(ability))].into_iter().collect()
        }
        Reply::Quickest => {
            let mut openings = actor.openings();
            openings.sort_by_key(|opening| {
                let first_hit = library.abilities[opening.ability].hits.first().map_or(Time::NEVER, |hit| hit.at);
                first_hit.at_rate(library.ability_stats(opening.ability).play_rate)
            });
            openings
        }
    }
}

/// What an attacker picks from: the combo that it is told to use, or else its combos, or else its single attacks.
fn attacks(actor: &Actor, combo: Option<ComboId>) -> SmallVec<[Opening; 8]> {
    let mut openings = actor.openings();
    if combo.is_some() {
        openings.retain(|opening| opening.combo == combo);
    } else if openings.iter().any(|opening| opening.combo.is_some()) {
        openings.retain(|opening| opening.combo.is_some());
    }
    openings
}

/// How near the opponent's body must be to the character's centre for it to start an ability.
fn range_of(ability: AbilityId, actor: &Actor) -> f64 {
    let library = actor.library();
    let range = library.abilities[ability].hits.first().and_then(|hit| {
        let reach = hit.flight.as_ref().map(|flight| flight.range).or(hit.sector.map(|sector| sector.reach))?;
        let [forward, _] = library.displacement(ability, hit.at);
        Some(reach + forward)
    });
    (range.unwrap_or(0.0) * SHARE_OF_RANGE).max(actor.def().radius + NEAREST)
}
