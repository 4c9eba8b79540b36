//! What typing into a cell of the moves table does.

use combowright_runtime::Time;
use combowright_runtime::assets::{Ability, Hit};
use serde_json::json;

use super::{Column, Figure, Move, Retime, Span, damage_factor, landing, reach_of};
use crate::{Edit, Project, Refusal, Timebase, parse_number};

/// What is typed into a cell: `12f` sets it, `+2f` and `-2f` shift it, `*1.1` and `+10%` scale it, and `=-3f` sets it
/// below zero. A bare number in a time's cell is in the unit that the table shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Adjustment {
    Set(Figure),
    Shift(Figure),
    Scale(f64),
}

impl Adjustment {
    pub fn parse(text: &str, column: &Column, timebase: Timebase) -> Result<Self, String> {
        let text = text.trim().replace('−', "-");
        let is_relative = text.starts_with(['+', '-']);
        if let Some(percent) = text.strip_suffix('%') {
            let share = parse_number(percent)? / 100.0;
            return Ok(Self::Scale(if is_relative { 1.0 + share } else { share }));
        } else if let Some(factor) = text.strip_prefix(['*', 'x', '×']) {
            return Ok(Self::Scale(parse_number(factor)?));
        }
        let amount = text.trim_start_matches('=');
        let figure = match parse_number(amount) {
            Ok(amount) if column.is_time() => Figure::Time(timebase.time_of(amount)),
            Err(_) if column.is_time() => Figure::Time(timebase.parse(amount)?),
            number => Figure::Number(number?),
        };
        Ok(if is_relative { Self::Shift(figure) } else { Self::Set(figure) })
    }
}

/// Why a figure cannot be changed, to follow "Damage of slash".
pub(super) type Cause = &'static str;

impl Move {
    /// Whether its cell in a column takes a value.
    pub fn can_change(&self, column: &Column) -> bool {
        match column {
            Column::Rest => false,
            Column::WindowOpens | Column::WindowCloses => self.figure(column).is_some(),
            Column::Advantage | Column::OnBlock | Column::Reach | Column::Poise => {
                self.figures.contains_key(&Column::Damage)
            }
            _ => true,
        }
    }

    /// Whether an adjustment means anything for it. A time or a damage that it lacks can be set, but not shifted or scaled.
    pub fn takes(&self, column: &Column, adjustment: Adjustment) -> bool {
        let needs_no_old_value =
            matches!(column, Column::Cost(_)) || column.is_advantage() || matches!(adjustment, Adjustment::Set(_));
        self.can_change(column) && (needs_no_old_value || self.figure(column).is_some())
    }

    /// The edit that changes one of its figures, as it plays. A scaled time lands on a frame.
    pub fn adjust(&self, project: &Project, column: &Column, adjustment: Adjustment) -> Result<Edit, Refusal> {
        self.adjusted(project, column, adjustment)
            .map_err(|cause| Refusal(format!("{} of {} {cause}.", column.title(), self.key.id)))
    }

    fn adjusted(&self, project: &Project, column: &Column, adjustment: Adjustment) -> Result<Edit, Cause> {
        let ability = project.ability(&self.key.id).filter(|_| self.takes(column, adjustment));
        let ability = ability.ok_or("has no value to change")?;
        let old = self.amount(ability, column);
        let new = match adjustment {
            Adjustment::Set(figure) => figure.amount(),
            Adjustment::Shift(by) => old + by.amount(),
            Adjustment::Scale(factor) if column.is_time() && factor != 1.0 => {
                project.timebase().snap(Time::from_seconds(old * factor)).seconds()
            }
            Adjustment::Scale(factor) => old * factor,
        };
        if new < 0.0 && !column.is_advantage() {
            return Err("cannot be below zero");
        } else if !tidy(new).is_finite() || (column.is_time() && new.abs() > Time::LIMIT.seconds()) {
            return Err("cannot be that large");
        }
        let play_rate = self.play_rate;
        if self.is_being_laid_out(ability, column) {
            let lasts = Time::from_seconds(new).scaled(play_rate);
            return self.lay_out(project, ability, column, lasts).ok_or("does not fit in its montage");
        }
        let span = match column {
            Column::Startup => Span::Startup,
            Column::Active => Span::Active,
            Column::Recovery => Span::Recovery,
            Column::Total if new == 0.0 => return Err("must be above zero"),
            Column::Total => Span::Total,
            Column::Cost(attribute) => return self.set_cost(ability, attribute, new),
            Column::Damage => return self.set_damage(project, ability, old, new),
            Column::Advantage | Column::OnBlock => return self.set_advantage(ability, column, Time::from_seconds(new)),
            Column::Rest => return Err("follows from the other times"),
            Column::PlayRate => return self.set_play_rate(ability, new),
            Column::Poise => return self.set_poise(ability, old, new),
            Column::WindowOpens | Column::WindowCloses => {
                return self.set_windows(project, ability, column, adjustment, Time::from_seconds(new));
            }
            Column::Reach => return Ok(self.set_reach(ability, old, new)),
        };
        let by = (Time::from_seconds(new) - Time::from_seconds(old)).scaled(play_rate);
        // A Startup or an Active that is set says where in a clip the hit lands, and one that is shifted adds time.
        let keeps_clip_length = matches!(adjustment, Adjustment::Set(_));
        Ok(Retime { span, by, phases: self.phases, keeps_clip_length }.edit(project, &self.key))
    }

    /// The amount in a column that an adjustment starts from.
    fn amount(&self, ability: &Ability, column: &Column) -> f64 {
        match (self.figures.get(column).or(self.tuned.get(column)), landing(ability).last()) {
            (Some(figure), _) => figure.amount(),
            // With no stun yet, the target is free from the moment of the hit.
            (None, Some((_, hit))) if column.is_advantage() => {
                (hit.at - ability.montage.length).at_rate(ability.stats().play_rate).seconds()
            }
            (None, _) => 0.0,
        }
    }

    fn set_cost(&self, ability: &Ability, attribute: &str, cost: f64) -> Result<Edit, Cause> {
        let place = self.key.at("cost").at(attribute);
        let scale = ability.stats().cost_scale;
        if cost == 0.0 {
            Ok(if ability.cost.contains_key(attribute) { Edit::Remove(place) } else { Edit::Many(Vec::new()) })
        } else if scale == 0.0 {
            Err("has a cost scale of zero")
        } else {
            Ok(Edit::set(place, tidy(cost / scale)))
        }
    }

    /// Scales every hit. A move with no hit gets one, as Active starts.
    fn set_damage(&self, project: &Project, ability: &Ability, old: f64, new: f64) -> Result<Edit, Cause> {
        let hits = self.key.at("hits");
        let factor = damage_factor(ability);
        if factor == 0.0 {
            return Err("has a multiplier of zero");
        } else if ability.hits.is_empty() {
            let a_third_in = project.timebase().snap(ability.montage.length.scaled(1.0 / 3.0));
            let at = self.phases.map_or(a_third_in, |[_, active_start, ..]| active_start);
            return Ok(Edit::Push(hits, json!({ "at": at, "damage": tidy(new / factor) })));
        }
        let even_share = new / factor / landing(ability).len().max(1) as f64;
        let mut edits = Vec::new();
        for (index, hit) in ability.hits.iter().enumerate() {
            let damage = if old == 0.0 { even_share } else { hit.damage * new / old };
            edits.push(Edit::set(hits.at(index).at("damage"), tidy(damage)));
        }
        Ok(Edit::Many(edits))
    }

    /// Moves each hit's reach or range by as much as the longest. A hit with none gets the new one.
    fn set_reach(&self, ability: &Ability, old: f64, new: f64) -> Edit {
        let set = |(index, hit): (usize, &Hit)| {
            let place = self.key.at("hits").at(index);
            let place = if hit.projectile.is_some() { place.at("projectile").at("range") } else { place.at("reach") };
            Edit::set(place, tidy(reach_of(hit).map_or(new, |reach| (reach + new - old).max(0.0))))
        };
        ability.hits.iter().enumerate().map(set).collect()
    }

    /// Gives the last hit the hitstun or the blockstun for an advantage, and shortens any earlier one that would outlast it.
    fn set_advantage(&self, ability: &Ability, column: &Column, advantage: Time) -> Result<Edit, Cause> {
        let is_on_block = *column == Column::OnBlock;
        let mut edits = Vec::new();
        let mut later_hitstop = Time::ZERO;
        for (index, hit) in landing(ability).into_iter().rev() {
            let (field, old) = if is_on_block { ("blockstun", hit.blockstun) } else { ("hitstun", hit.hitstun) };
            let rest_of_move = (ability.montage.length - hit.at).at_rate(ability.stats().play_rate) + later_hitstop;
            let stun = rest_of_move + advantage;
            if stun < Time::ZERO {
                return Err(if is_on_block {
                    "would need a blockstun below zero"
                } else {
                    "would need a hitstun below zero"
                });
            } else if edits.is_empty() || old > stun {
                edits.push(Edit::set(self.key.at("hits").at(index).at(field), stun));
            }
            later_hitstop += hit.hitstop;
        }
        Ok(Edit::Many(edits))
    }
}

/// Rounds away the noise that arithmetic leaves in a number's last decimals.
pub(super) fn tidy(number: f64) -> f64 {
    (number * 1e6).round() / 1e6
}
