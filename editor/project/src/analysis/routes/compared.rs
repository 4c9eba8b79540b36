//! The routes of one search beside those of an earlier one: which are new, which are gone, and which figures moved.

use std::collections::BTreeMap;

use combowright_runtime::{Library, Time};

use super::{Route, Routes};
use crate::Timebase;
use crate::editing::graph::Label;

/// One of the figures by which routes are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Damage,
    Poise,
    Time,
    PerSecond,
    Cost,
    TrueCombo,
    Tightest,
}

impl Measure {
    pub const ALL: [Self; 7] =
        [Self::Damage, Self::Poise, Self::Time, Self::PerSecond, Self::Cost, Self::TrueCombo, Self::Tightest];

    pub fn is_time(self) -> bool {
        matches!(self, Self::Time | Self::Tightest)
    }

    fn of(self, route: &Route) -> Option<f64> {
        let tenths = |number: f64| (number * 10.0).round() / 10.0;
        // The search presses a flick apart, which is no change.
        let seconds = |time: Time| (time.seconds() * 1e6).round() / 1e6;
        match self {
            Self::Damage => Some(tenths(route.damage)),
            Self::Poise => Some(tenths(route.poise)),
            Self::Time => Some(seconds(route.duration)),
            Self::PerSecond => Some(tenths(route.damage_per_second())),
            Self::Cost => Some(tenths(route.cost.iter().map(|(_, amount)| amount).sum())),
            Self::TrueCombo => Some(u8::from(route.is_true_combo).into()),
            Self::Tightest => route.tightest().filter(|&time| time < Time::NEVER).map(seconds),
        }
    }
}

/// A route's figures, as finely as they are shown. A time is in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figures([Option<f64>; Measure::ALL.len()]);

impl Figures {
    pub fn get(&self, measure: Measure) -> Option<f64> {
        self.0[measure as usize]
    }
}

/// How a route differs from what the earlier search found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Movement {
    Same,
    /// With the figures that it had.
    Changed(Figures),
    New,
    Gone,
}

/// What makes a route the same in two searches.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Identity {
    title: String,
    inputs: Vec<String>,
    /// How many with that title and those inputs come before it.
    namesakes: usize,
}

/// One row of the list of routes.
pub struct Listed {
    identity: Identity,
    /// Its place among the routes, unless it is gone.
    pub route: Option<usize>,
    pub figures: Figures,
    pub movement: Movement,
}

impl Listed {
    pub fn title(&self) -> &str {
        &self.identity.title
    }

    pub fn is_same_route(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

/// What a search found, kept to compare later ones with.
pub struct Baseline {
    figures: BTreeMap<Identity, Figures>,
    /// Whether the search tried everything, so that a route that it lacks did not exist.
    is_whole: bool,
}

impl Routes {
    /// A row for each route, and then for each that is gone since `baseline`.
    pub fn listed(&self, library: &Library, baseline: Option<&Baseline>) -> Vec<Listed> {
        let timebase = Timebase::of(&library.bundle().settings);
        let mut gone: BTreeMap<_, _> = baseline.iter().flat_map(|baseline| &baseline.figures).collect();
        let mut counts = BTreeMap::new();
        let mut rows = Vec::new();
        for (place, route) in self.routes.iter().enumerate() {
            let inputs = route.transitions.iter().map(|made| Label::of(&made.transition, timebase).input()).collect();
            let mut identity = Identity { title: route.title(library), inputs, namesakes: 0 };
            let count = counts.entry(identity.clone()).or_insert(0);
            identity.namesakes = *count;
            *count += 1;
            let figures = Figures(Measure::ALL.map(|measure| measure.of(route)));
            let movement = match gone.remove(&identity) {
                Some(&was) if was != figures => Movement::Changed(was),
                None if baseline.is_some_and(|baseline| baseline.is_whole) => Movement::New,
                _ => Movement::Same,
            };
            rows.push(Listed { identity, route: Some(place), figures, movement });
        }
        for (identity, &figures) in gone.into_iter().filter(|_| self.summary.stop.is_none()) {
            rows.push(Listed { identity: identity.clone(), route: None, figures, movement: Movement::Gone });
        }
        rows
    }

    /// `rows` are its own.
    pub fn baseline(&self, rows: &[Listed]) -> Baseline {
        let present = rows.iter().filter(|row| row.route.is_some());
        let figures = present.map(|row| (row.identity.clone(), row.figures)).collect();
        Baseline { figures, is_whole: self.summary.stop.is_none() }
    }
}
