//! The balance pass: every move's frame data, and edits to it.

mod adjusting;
mod advantage;
mod punish;
mod ripple;
mod tuning;
mod unphased;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub use adjusting::Adjustment;
pub use advantage::{damage_with_weapon, on_block_advantage, on_hit_advantage, transition_advantages};
use combowright_runtime::assets::{Ability, Hit, Step, Window};
use combowright_runtime::{AttributeName, Time};
pub use punish::{Punish, Punishes, Sparring, attacks_of};
pub use ripple::{Retime, Ripple, Span};
pub use tuning::paste_block;

use crate::{AssetKind, Key, Place, Project};

/// A column of the moves table.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Column {
    Startup,
    Active,
    Recovery,
    /// What is left of the Total beside the three phases.
    Rest,
    Total,
    PlayRate,
    Damage,
    Poise,
    Cost(AttributeName),
    WindowOpens,
    WindowCloses,
    Advantage,
    OnBlock,
    Reach,
}

/// The value in a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Time(Time),
    Number(f64),
}

/// One ability's row, at level 1 with no augments, and with its declared scales applied.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub key: Key,
    /// Its frame data as it plays, with its play rate applied. The exports and the diff give these.
    pub figures: BTreeMap<Column, Figure>,
    /// What the editor shows beside those or in their place. Its times are the montage's, as on a timeline.
    tuned: BTreeMap<Column, Figure>,
    /// The play rate that is applied in `figures`.
    pub play_rate: f64,
    /// The length of its clip.
    pub clip_length: Option<Figure>,
    /// Its own phases, or else those of the first step that plays it.
    phases: Option<[Time; 4]>,
}

impl Column {
    pub fn all(project: &Project) -> Vec<Self> {
        let costs: BTreeSet<_> = project.abilities().flat_map(|(_, ability)| ability.cost.keys().cloned()).collect();
        let before = [Self::Startup, Self::Active, Self::Recovery, Self::Total, Self::Damage];
        before.into_iter().chain(costs.into_iter().map(Self::Cost)).chain([Self::Advantage]).collect()
    }

    /// The columns that the editor shows.
    pub fn of_table(project: &Project) -> Vec<Self> {
        let more = [Self::Rest, Self::PlayRate, Self::Poise, Self::WindowOpens, Self::WindowCloses];
        let mut columns = [Self::all(project), more.into(), vec![Self::OnBlock, Self::Reach]].concat();
        columns.sort();
        columns
    }

    /// Whether it holds a frame advantage, which has a sign.
    pub fn is_advantage(&self) -> bool {
        matches!(self, Self::Advantage | Self::OnBlock)
    }

    pub fn title(&self) -> String {
        match self {
            Self::Startup => "Startup".into(),
            Self::Active => "Active".into(),
            Self::Recovery => "Recovery".into(),
            Self::Rest => "Rest".into(),
            Self::Total => "Total".into(),
            Self::PlayRate => "Play rate".into(),
            Self::Damage => "Damage".into(),
            Self::Poise => "Poise".into(),
            Self::WindowOpens => "Opens".into(),
            Self::WindowCloses => "Closes".into(),
            Self::Cost(attribute) => format!("{attribute} cost"),
            Self::Advantage => "Advantage".into(),
            Self::OnBlock => "On block".into(),
            Self::Reach => "Reach".into(),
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
            Self::Rest => {
                "What the Total has beside Startup, Active and Recovery: a tail after Recovery, or with no phases the time between the hits."
            }
            Self::Total => "How long the montage is. Changing it changes Recovery.",
            Self::PlayRate => {
                "How fast the montage plays, and how long the move then takes. The other times are the montage's own, as on its timeline."
            }
            Self::Poise => "The poise damage of all its hits, times its multiplier. Changing it scales each hit.",
            Self::WindowOpens => {
                "When its transition window opens, as an opener or else in the first step that plays it. Changing it changes each of those windows."
            }
            Self::WindowCloses => {
                "When its transition window closes, as an opener or else in the first step that plays it. Changing it changes each of those windows."
            }
            Self::Damage => {
                "All its hits, times its multiplier and damage scale, without a weapon's base damage. Changing it scales each hit, or makes one as Active starts."
            }
            Self::Cost(_) => "What it costs to activate.",
            Self::Advantage => {
                "How much sooner the character can act than a target that was hit. Changing it changes the last hit's hitstun."
            }
            Self::OnBlock => {
                "How much sooner the character can act than a target that blocked. Changing it changes the last hit's blockstun."
            }
            Self::Reach => {
                "How far its longest hit reaches from the attacker's centre, or flies, in metres. Changing it moves every hit's reach by as much."
            }
        }
    }

    /// The fields of an ability that its figure in this column comes from.
    pub fn sources(&self, ability: &Key) -> Vec<Place> {
        let mut sources = match self {
            Self::Startup | Self::Active | Self::Recovery => vec![ability.at("phases"), ability.at("play_rate")],
            Self::Total => vec![ability.at("montage").at("length"), ability.at("play_rate")],
            Self::Damage => vec![ability.at("hits"), ability.at("multiplier")],
            Self::Cost(attribute) => vec![ability.at("cost").at(attribute)],
            Self::Reach => vec![ability.at("hits")],
            Self::Poise => vec![ability.at("hits"), ability.at("poise_multiplier")],
            Self::PlayRate => vec![ability.at("play_rate")],
            Self::WindowOpens | Self::WindowCloses => vec![ability.at("combo").at("window")],
            _ => vec![ability.at("hits"), ability.at("montage").at("length"), ability.at("play_rate")],
        };
        sources.push(ability.at("properties"));
        sources
    }

    pub fn is_time(&self) -> bool {
        !matches!(self, Self::Damage | Self::Poise | Self::PlayRate | Self::Cost(_) | Self::Reach)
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

/// When an ability can be cancelled into another.
pub struct CancelWindows {
    /// The times of the first window, as played.
    pub times: Range<Time>,
    /// Every window that says so: the ability's own, and then those of the steps that play it.
    pub places: Vec<Place>,
}

/// An ability's cancel windows, unless nothing can follow it.
pub fn cancel_windows(project: &Project, key: &Key) -> Option<CancelWindows> {
    let ability = project.ability(&key.id)?;
    let mut first = None;
    let mut places = Vec::new();
    if let Some(window) = opening_window(ability) {
        first = Some(window);
        places.push(key.at("combo").at("window"));
    }
    for (combo_key, combo) in project.combos() {
        for (id, step) in combo.steps.iter().filter(|(_, step)| *step.ability == *key.id) {
            first.get_or_insert(&step.window);
            places.push(combo_key.at("steps").at(id).at("window"));
        }
    }
    Some(CancelWindows { times: played_window(ability, first?), places })
}

/// The window in which an ability opens a combo, if it does.
fn opening_window(ability: &Ability) -> Option<&Window> {
    let window = &ability.combo.window;
    (!ability.combo.defaults.is_empty() || *window != Window::default()).then_some(window)
}

/// Startup, Active, Recovery and Total at a play rate. With no phases, the hits stand in for them.
fn spans(ability: &Ability, phases: Option<[Time; 4]>, play_rate: f64) -> BTreeMap<Column, Figure> {
    let as_played = |time: Time| time.at_rate(play_rate);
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
    figures
}

/// When a step's or an opener's window is open, as the ability plays.
pub fn played_window(ability: &Ability, window: &Window) -> Range<Time> {
    let authored = ability.effective_window(window);
    let play_rate = ability.stats().play_rate;
    authored.start.at_rate(play_rate)..authored.end.at_rate(play_rate)
}

/// How far a hit reaches or flies, if it says.
fn reach_of(hit: &Hit) -> Option<f64> {
    hit.projectile.as_ref().map(|flight| flight.range).or(hit.reach)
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
        Self::of_each(project, project.abilities().map(|(key, _)| key))
    }

    /// The rows of those assets that are abilities of the project.
    pub fn of_some(project: &Project, keys: &[Key]) -> BTreeMap<Key, Self> {
        let abilities = keys.iter().filter(|key| key.kind == AssetKind::Ability);
        Self::of_each(project, abilities).into_iter().map(|row| (row.key.clone(), row)).collect()
    }

    /// The abilities whose rows may differ between two snapshots. It is none if any may.
    pub fn reached_by_edit(before: &Project, after: &Project) -> Option<Vec<Key>> {
        let mut keys = BTreeSet::new();
        for key in after.differences(before) {
            match key.kind {
                AssetKind::Settings | AssetKind::Effect => return None,
                AssetKind::Ability => drop(keys.insert(key)),
                AssetKind::Combo => {
                    let edited = before.document(&key).zip(after.document(&key));
                    let edited = edited.and_then(|(old, new)| old.edited_steps(new));
                    for combo in [before, after].into_iter().filter_map(|project| project.combo(&key.id)) {
                        let steps: Vec<_> = match &edited {
                            Some(ids) => ids.iter().filter_map(|id| combo.steps.get(id)).collect(),
                            None => combo.steps.values().collect(),
                        };
                        keys.extend(steps.iter().map(|step| AssetKind::Ability.key(&step.ability)));
                    }
                }
                _ => {}
            }
        }
        Some(keys.into_iter().collect())
    }

    fn of_each<'a>(project: &Project, keys: impl Iterator<Item = &'a Key>) -> Vec<Self> {
        let mut steps_of = BTreeMap::<_, Vec<_>>::new();
        for step in project.combos().flat_map(|(_, combo)| combo.steps.values()) {
            steps_of.entry(step.ability.as_str()).or_default().push(step);
        }
        keys.filter_map(|key| Self::played_by(project, key, steps_of.get(&*key.id).map_or(&[][..], Vec::as_slice)))
            .collect()
    }

    /// An ability's row with the phases and the window that one step gives it, or outside a combo with its own.
    pub fn as_played(project: &Project, key: &Key, step: Option<&Step>) -> Option<Self> {
        let ability = project.ability(&key.id)?;
        let phases = step.map_or(&ability.phases, |step| step.effective_phases(ability));
        let window = step.map(|step| &step.window).or(opening_window(ability));
        Some(Self::new(project, key, ability, phases.is_set().then(|| phases.boundaries()), window))
    }

    pub fn of(project: &Project, key: &Key) -> Option<Self> {
        let steps =
            project.combos().flat_map(|(_, combo)| combo.steps.values()).filter(|step| *step.ability == *key.id);
        Self::played_by(project, key, &Vec::from_iter(steps))
    }

    /// An ability's row. What it lacks comes from the first of the steps that play it.
    fn played_by(project: &Project, key: &Key, steps: &[&Step]) -> Option<Self> {
        let ability = project.ability(&key.id)?;
        let of_steps = steps.iter().map(|step| &step.phases);
        let phases = [&ability.phases].into_iter().chain(of_steps).find(|phases| phases.is_set());
        let window = opening_window(ability).or(steps.first().map(|step| &step.window));
        Some(Self::new(project, key, ability, phases.map(|phases| phases.boundaries()), window))
    }

    fn new(
        project: &Project,
        key: &Key,
        ability: &Ability,
        phases: Option<[Time; 4]>,
        window: Option<&Window>,
    ) -> Self {
        let stats = ability.stats();
        let hits = landing(ability);
        let mut figures = spans(ability, phases, stats.play_rate);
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
        if let Some(advantage) = on_block_advantage(project, key) {
            figures.insert(Column::OnBlock, Figure::Time(advantage));
        }
        if let Some(reach) = hits.iter().filter_map(|(_, hit)| reach_of(hit)).reduce(f64::max) {
            figures.insert(Column::Reach, Figure::Number(reach));
        }
        let clip_length = ability.montage.clip.as_ref().and_then(|clip| clip.length).map(Figure::Time);
        let tuned = tuning::figures(ability, phases, window);
        Self { key: key.clone(), figures, tuned, play_rate: stats.play_rate, clip_length, phases }
    }

    /// Whether a column is a phase that it does not have.
    pub(crate) fn lacks_phase(&self, column: &Column) -> bool {
        matches!(column, Column::Startup | Column::Active | Column::Recovery) && !self.figures.contains_key(column)
    }

    /// Whether its phases are a step's, as the ability has none.
    pub fn borrows_phases(&self, project: &Project) -> bool {
        self.phases.is_some() && project.ability(&self.key.id).is_some_and(|ability| !ability.phases.is_set())
    }
}
