//! Every route that a character can play, found by letting the runtime try each move.
//!
//! A route is an opener and the transitions after it, against one target that is in reach and never fights back.
//! With an opponent, each route is then played as a fight, and is listed only if it lands.

mod against;
mod candidates;
mod compared;
mod explorer;
mod gesture;
mod loops;
mod parries;
mod path;
mod reach;
mod retiming;
mod route;
mod search;
mod simulation;
mod tolerance;

use std::sync::Arc;

pub use against::Effects;
use combowright_runtime::Library;
pub use compared::{Baseline, Figures, Listed, Measure, Movement};
pub use loops::Loop;
pub(crate) use reach::{advantages_after, game_setup};
pub use reach::{reach, reach_with};
pub use route::{Route, RouteMove, RouteTransition};
pub use search::{search_routes, search_routes_against};

use super::Opponent;
use crate::wording::counted;

/// How far a search goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound {
    /// The most transitions in a route.
    pub depth: usize,
    /// The most routes. It also sets the most work, so that a search which finds little still ends.
    pub routes: usize,
    /// Whether the character is struck where it can parry, to find what that opens.
    pub with_parries: bool,
}

impl Bound {
    /// The greatest depth that can be asked for.
    pub const DEEPEST: usize = 32;

    /// The most instants that the runtime is asked to run. An ordinary route takes about a hundred.
    fn most_instants(self) -> u64 {
        const AT_LEAST: u64 = 2_000_000;
        const FOR_EACH_ROUTE: u64 = 500;
        FOR_EACH_ROUTE.saturating_mul(self.routes as u64).max(AT_LEAST)
    }
}

impl Default for Bound {
    fn default() -> Self {
        Self { depth: 6, routes: 50_000, with_parries: false }
    }
}

/// Why a search ended before it had tried everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    MostRoutes,
    MostWork,
    Cancelled,
}

/// What a search found, in numbers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    pub routes: usize,
    /// How many of them were left out, as they do not land on the opponent.
    pub left_out: usize,
    pub loops: usize,
    /// How many routes have the most transitions that the bound allows, and could go on.
    pub routes_at_bound: usize,
    pub stop: Option<Stop>,
    /// How many instants the runtime ran. This is the search's cost, the same on every machine.
    pub instants: u64,
}

impl Summary {
    /// How many routes there are, and whether the bound was reached.
    pub fn words(&self, bound: Bound) -> String {
        let limit = match (self.stop, self.routes_at_bound) {
            (Some(Stop::MostRoutes), _) => {
                format!("The search stopped at its bound of {}", counted(bound.routes, "route"))
            }
            (Some(Stop::MostWork), _) => "The search stopped at its bound on work, so try fewer transitions".into(),
            (Some(Stop::Cancelled), _) => "The search was cancelled".into(),
            (None, 0) => "The bound was not reached".into(),
            (None, cut) => format!("{cut} reached the bound of {}", counted(bound.depth, "transition")),
        };
        let left_out = match self.left_out {
            0 => String::new(),
            count => format!(" {count} more miss the opponent, have no hit, or go on after a kill."),
        };
        format!(
            "{} and {}.{left_out} {limit}.",
            counted(self.routes - self.left_out, "route"),
            counted(self.loops, "loop")
        )
    }
}

/// All that one search found.
pub struct Routes {
    pub routes: Vec<Route>,
    pub loops: Vec<Loop>,
    pub summary: Summary,
}

impl Routes {
    /// Collects what [`search_routes`] finds.
    pub fn search(
        library: &Arc<Library>,
        character: &str,
        bound: Bound,
        proceed: &dyn Fn(f32) -> bool,
    ) -> Option<Self> {
        Self::search_against(library, character, None, bound, proceed)
    }

    /// Collects what [`search_routes_against`] finds.
    pub fn search_against(
        library: &Arc<Library>,
        character: &str,
        opponent: Option<&Opponent>,
        bound: Bound,
        proceed: &dyn Fn(f32) -> bool,
    ) -> Option<Self> {
        let mut routes = Vec::new();
        let mut loops = Vec::new();
        let summary = search_routes_against(library, character, opponent, bound, proceed, &mut |route, new_loops| {
            routes.push(route);
            loops.extend(new_loops);
        })?;
        Some(Self { routes, loops, summary })
    }
}
