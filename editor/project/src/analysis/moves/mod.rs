//! The balance pass: every move's frame data, and edits to it.

mod advantage;
mod ripple;
mod unphased;

use std::collections::BTreeMap;

pub use advantage::{on_hit_advantage, transition_advantages};
use combowright_runtime::assets::{Ability, Hit};
use combowright_runtime::{AttributeName, Time};
pub use ripple::{Retime, Ripple, Span};

use crate::{Edit, Key, Project, Refusal, Timebase, parse_number};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Column {
    Startup,
    Active,
    Recovery,
    Total,
    Damage,
    Cost(AttributeName),
    Advantage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Time(Time),
    Number(f64),
}

/// One ability's row, as it plays at level 1 with no augments: with its play rate and its declared scales applied.
#[derive(Clone, Debug)]
pub struct Move {
    pub key: Key,
    pub figures: BTreeMap<Column, Figure>,
    /// The Total at which it would play the whole of its clip.
    pub clip_length: Option<Figure>,
    /// Its own phases, or else those of the first step that plays it.
    phases: Option<[Time; 4]>,
}

impl Column {
    pub fn all(project: &Project) -> Vec<Self> {
        let costs: std::collections::BTreeSet<_> =
            project.abilities().flat_map(|(_, ability)| ability.cost.keys().cloned()).collect();
        let before = [Self::Startup, Self::Active, Self::Recovery, Self::Total, Self::Damage];
        before.into_iter().chain(costs.into_iter().map(Self::Cost)).chain([Self::Advantage]).collect()
    }

    pub fn title(&self) -> String {
        match self {
            Self::Startup => "Startup".into(),
            Self::Active => "Active".into(),
            Self::Recovery => "Recovery".into(),
            Self::Total => "Total".into(),
            Self::Damage => "Damage".into(),
            Self::Cost(attribute) => format!("{attribute} cost"),
            Self::Advantage => "Advantage".into(),
        }
    }

    pub fn help(&self) -> &'static str {
        match self {
            Self::Startup => {
                "Until Active starts, or with no phases until the first hit. Later hits, phases and windows follow. Setting it keeps a clip's length, and +4 adds to it."
            }
            Self::Active => {
                "How long Active lasts. What comes later follows. Setting it keeps a clip's length, and +4 adds to it."
            }
            Self::Recovery => {
                "How long Recovery lasts, or with no phases from the last hit to the end. The montage's end follows."
            }
            Self::Total => "How long the ability plays. Changing it changes Recovery.",
            Self::Damage => {
                "All its hits, times its multiplier and damage scale, without a weapon's base damage. Changing it scales each hit, or makes one as Active starts."
            }
            Self::Cost(_) => "What it costs to activate.",
            Self::Advantage => {
                "How much sooner the character can act than a target that was hit. Changing it changes the last hit's hitstun."
            }
        }
    }

    fn is_time(&self) -> bool {
        !matches!(self, Self::Damage | Self::Cost(_))
    }
}

impl Figure {
    /// In seconds, for a time.
    pub fn amount(self) -> f64 {
        match self {
            Self::Time(time) => time.seconds(),
            Self::Number(number) => number,
        }
    }
}

/// What is typed into a cell: `12f` sets it, `+2f` and `-2f` shift it, `*1.1` and `+10%` scale it, and `=-3f` sets it
/// below zero. A bare number in a time's cell is frames, as the table shows them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Adjustment {
    factor: f64,
    /// In seconds, for a time.
    offset: f64,
}

impl Adjustment {
    pub fn to(figure: Figure) -> Self {
        Self { factor: 0.0, offset: figure.amount() }
    }

    pub fn parse(text: &str, column: &Column, timebase: Timebase) -> Result<Self, String> {
        let text = text.trim().replace('−', "-");
        let amount = |text: &str| match parse_number(text) {
            Ok(frames) if column.is_time() => Ok(timebase.time(frames).seconds()),
            Err(_) if column.is_time() => timebase.parse(text).map(Time::seconds),
            number => number,
        };
        let is_relative = text.starts_with(['+', '-']);
        Ok(if let Some(share) = text.strip_suffix('%') {
            Self { factor: parse_number(share)? / 100.0 + f64::from(u8::from(is_relative)), offset: 0.0 }
        } else if let Some(factor) = text.strip_prefix(['*', 'x', '×']) {
            Self { factor: parse_number(factor)?, offset: 0.0 }
        } else {
            Self { factor: f64::from(u8::from(is_relative)), offset: amount(text.trim_start_matches('='))? }
        })
    }
}

/// The poise damage of the hits that land, as played.
pub fn poise(ability: &Ability) -> Option<f64> {
    let total = landing(ability).iter().map(|(_, hit)| hit.poise).reduce(|sum, poise| sum + poise)?;
    Some(total * poise_factor(ability))
}

/// What an ability multiplies its hits' poise damage by.
pub fn poise_factor(ability: &Ability) -> f64 {
    ability.poise_multiplier * ability.stats().poise_scale
}

/// What an ability multiplies its hits' damage by.
pub fn damage_factor(ability: &Ability) -> f64 {
    ability.multiplier * ability.stats().damage_scale
}

/// As played: when an ability can be cancelled into another, and the windows that say so. The first one's times count.
pub fn cancel_window(project: &Project, key: &Key) -> Option<(Time, Time, Vec<crate::Place>)> {
    let ability = project.ability(&key.id)?;
    let root = (!ability.combo.defaults.is_empty() || ability.combo.window != Default::default())
        .then(|| (&ability.combo.window, key.at("combo").at("window")));
    let steps = project.combos().flat_map(|(combo, graph)| {
        graph
            .steps
            .iter()
            .filter(|(_, step)| *step.ability == *key.id)
            .map(|(id, step)| (&step.window, combo.at("steps").at(id).at("window")))
    });
    let (windows, places): (Vec<_>, Vec<_>) = root.into_iter().chain(steps).unzip();
    let (open, close) = ability.window_bounds(windows.first()?);
    let play_rate = ability.stats().play_rate;
    Some((open.at_rate(play_rate), close.at_rate(play_rate), places))
}

/// The hits that lie within the montage, in time order, each with its place in the list.
fn landing(ability: &Ability) -> Vec<(usize, &Hit)> {
    let mut hits: Vec<_> =
        ability.hits.iter().enumerate().filter(|(_, hit)| hit.at <= ability.montage.length).collect();
    hits.sort_by_key(|(_, hit)| hit.at);
    hits
}

impl Move {
    pub fn all(project: &Project) -> Vec<Self> {
        let mut of_steps = BTreeMap::new();
        for step in project.combos().flat_map(|(_, combo)| combo.steps.values()).filter(|step| step.phases.is_set()) {
            of_steps.entry(step.ability.as_str()).or_insert(step.phases.boundaries());
        }
        let phases = |key: &Key, ability: &Ability| {
            ability.phases.is_set().then(|| ability.phases.boundaries()).or(of_steps.get(&*key.id).copied())
        };
        project.abilities().map(|(key, ability)| Self::new(project, key, ability, phases(key, ability))).collect()
    }

    pub fn of(project: &Project, key: &Key) -> Option<Self> {
        let ability = project.ability(&key.id)?;
        let steps =
            project.combos().flat_map(|(_, combo)| combo.steps.values()).filter(|step| *step.ability == *key.id);
        let phases = [&ability.phases].into_iter().chain(steps.map(|step| &step.phases)).find(|phases| phases.is_set());
        Some(Self::new(project, key, ability, phases.map(|phases| phases.boundaries())))
    }

    fn new(project: &Project, key: &Key, ability: &Ability, phases: Option<[Time; 4]>) -> Self {
        let stats = ability.stats();
        let as_played = |time: Time| time.at_rate(stats.play_rate);
        let length = as_played(ability.montage.length);
        let hits = landing(ability);
        let mut figures = BTreeMap::from([(Column::Total, Figure::Time(length))]);
        if let Some([_, active_start, active_end, recovery_end]) = phases.map(|phases| phases.map(as_played)) {
            figures.insert(Column::Startup, Figure::Time(active_start));
            figures.insert(Column::Active, Figure::Time(active_end - active_start));
            figures.insert(Column::Recovery, Figure::Time(recovery_end - active_end));
        } else if let Some(((_, first), (_, last))) = hits.first().zip(hits.last()) {
            figures.insert(Column::Startup, Figure::Time(as_played(first.at)));
            figures.insert(Column::Recovery, Figure::Time(length - as_played(last.at)));
        }
        if !ability.hits.is_empty() {
            let damage = hits.iter().fold(0.0, |sum, (_, hit)| sum + hit.damage);
            figures.insert(Column::Damage, Figure::Number(damage * damage_factor(ability)));
        }
        for (attribute, cost) in &ability.cost {
            figures.insert(Column::Cost(attribute.clone()), Figure::Number(cost * stats.cost_scale));
        }
        if let Some(advantage) = on_hit_advantage(project, key) {
            figures.insert(Column::Advantage, Figure::Time(advantage));
        }
        let clip = ability.montage.clip.as_ref().and_then(|clip| clip.length);
        let clip_length = clip.map(|length| Figure::Time(as_played(length)));
        Self { key: key.clone(), figures, clip_length, phases }
    }

    /// Whether its cell in a column takes a value.
    pub fn can_change(&self, column: &Column) -> bool {
        *column != Column::Advantage || self.figures.contains_key(&Column::Damage)
    }

    /// Whether an adjustment means anything for it. A time or a damage that it lacks can be set, but not shifted or scaled.
    pub fn takes(&self, column: &Column, adjustment: Adjustment) -> bool {
        let starts_from_nothing = matches!(column, Column::Cost(_) | Column::Advantage) || adjustment.factor == 0.0;
        self.can_change(column) && (starts_from_nothing || self.figures.contains_key(column))
    }

    /// Whether a column is a phase that it does not have.
    pub(crate) fn lacks_phase(&self, column: &Column) -> bool {
        matches!(column, Column::Startup | Column::Active | Column::Recovery) && !self.figures.contains_key(column)
    }

    /// Whether its phases are a step's, as the ability has none.
    pub fn borrows_phases(&self, project: &Project) -> bool {
        self.phases.is_some() && project.ability(&self.key.id).is_some_and(|ability| !ability.phases.is_set())
    }

    /// The edit that changes one of its figures. A scaled time lands on a frame.
    pub fn adjust(
        &self,
        project: &Project,
        column: &Column,
        adjustment @ Adjustment { factor, offset }: Adjustment,
    ) -> Result<Edit, Refusal> {
        let refusal = |cause: &str| Refusal(format!("{} of {} {cause}.", column.title(), self.key.id));
        let ability = project
            .ability(&self.key.id)
            .filter(|_| self.takes(column, adjustment))
            .ok_or_else(|| refusal("has no value to change"))?;
        let stats = ability.stats();
        let last_hit = landing(ability).pop();
        // With no hitstun yet, the target is free from the moment of the hit.
        let unstunned = last_hit
            .filter(|_| *column == Column::Advantage)
            .map(|(_, hit)| Figure::Time((hit.at - ability.montage.length).at_rate(stats.play_rate)));
        let old = self.figures.get(column).copied().or(unstunned).map_or(0.0, Figure::amount);
        let tidy = |number: f64| (number * 1e6).round() / 1e6;
        let new = match old * factor + offset {
            scaled if column.is_time() && factor != 0.0 && factor != 1.0 => {
                project.timebase().snap(Time::from_seconds(scaled)).seconds()
            }
            new => new,
        };
        if new < 0.0 && *column != Column::Advantage {
            return Err(refusal("cannot be below zero"));
        }
        let change = Time::from_seconds(new) - Time::from_seconds(old);
        let length = ability.montage.length;
        let by = change.scaled(stats.play_rate);
        // A Startup or an Active that is set says where in a clip the blow lands, and one that is shifted adds time.
        let keeps_clip_length = factor == 0.0;
        let retime = |span| Retime { span, by, phases: self.phases, keeps_clip_length }.edit(project, &self.key);
        let hits = self.key.at("hits");
        Ok(match column {
            _ if self.is_being_laid_out(ability, column) => self
                .lay_out(project, ability, column, Time::from_seconds(new).scaled(stats.play_rate))
                .ok_or_else(|| refusal("does not fit in its montage"))?,
            Column::Startup => retime(Span::Startup),
            Column::Active => retime(Span::Active),
            Column::Recovery => retime(Span::Recovery),
            Column::Total if new == 0.0 => return Err(refusal("must be above zero")),
            Column::Total => retime(Span::Total),
            Column::Cost(attribute) if new == 0.0 => ability
                .cost
                .get(attribute)
                .map(|_| Edit::Remove(self.key.at("cost").at(attribute)))
                .into_iter()
                .collect(),
            Column::Cost(_) if stats.cost_scale == 0.0 => return Err(refusal("has a cost scale of zero")),
            Column::Cost(attribute) => Edit::set(self.key.at("cost").at(attribute), tidy(new / stats.cost_scale)),
            Column::Damage if damage_factor(ability) == 0.0 => return Err(refusal("has a multiplier of zero")),
            Column::Damage if ability.hits.is_empty() => {
                let at = self.phases.map_or(project.timebase().snap(length.scaled(1.0 / 3.0)), |phases| phases[1]);
                Edit::Push(hits, serde_json::json!({ "at": at, "damage": tidy(new / damage_factor(ability)) }))
            }
            Column::Damage => {
                let even = new / damage_factor(ability) / ability.hits.len() as f64;
                let damage = |damage: f64| tidy(if old == 0.0 { even } else { damage * new / old });
                ability
                    .hits
                    .iter()
                    .enumerate()
                    .map(|(index, hit)| Edit::set(hits.at(index).at("damage"), damage(hit.damage)))
                    .collect()
            }
            Column::Advantage => {
                // The last hit gives the advantage, and an earlier one may not outlast it.
                let (mut edits, mut frozen) = (Vec::new(), Time::ZERO);
                for (index, hit) in landing(ability).into_iter().rev() {
                    let hitstun = Time::from_seconds(new) + (length - hit.at).at_rate(stats.play_rate) + frozen;
                    if hitstun < Time::ZERO {
                        return Err(refusal("would need a hitstun below zero"));
                    } else if edits.is_empty() || hit.hitstun > hitstun {
                        edits.push(Edit::set(hits.at(index).at("hitstun"), hitstun));
                    }
                    frozen += hit.hitstop;
                }
                Edit::Many(edits)
            }
        })
    }
}
