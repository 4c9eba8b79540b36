//! Builds: one recording played under every legal loadout, to find the strongest and the broken.

mod findings;
mod loadout;
mod score;
mod search;
mod space;

use combowright_runtime::AbilityName;

pub use self::findings::Finding;
pub use self::loadout::Loadout;
pub use self::score::{Bout, Score};
use self::search::Search;
use self::space::Space;
use crate::wording::counted;

/// What a search is asked for.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// The one ability whose loadout varies. With none, it is all that the recording uses.
    pub ability: Option<AbilityName>,
    /// How many seeds each loadout is played with, counting up from the recording's own.
    pub seeds: u32,
    /// The most loadouts to play. Where there are more, some are chosen by a search.
    pub limit: usize,
    /// Decides that search's choices.
    pub search_seed: u64,
}

impl Request {
    pub const MOST_SEEDS: u32 = 10_000;
    pub const GREATEST_LIMIT: usize = 1_000_000;
}

impl Default for Request {
    fn default() -> Self {
        Self { ability: None, seeds: 10, limit: 10_000, search_seed: 0 }
    }
}

/// A loadout, and what it did.
#[derive(Clone, Debug, PartialEq)]
pub struct Build {
    pub loadout: Loadout,
    pub score: Score,
}

/// All that one search found.
#[derive(Clone, Debug, PartialEq)]
pub struct Builds {
    /// The strongest first.
    pub builds: Vec<Build>,
    /// The damage of the empty loadout.
    pub bare_damage: f64,
    pub findings: Vec<Finding>,
    /// Whether every legal loadout was played.
    pub is_exhaustive: bool,
    pub request: Request,
}

/// Why a search has no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BuildsError {
    #[error("it was cancelled")]
    Cancelled,
    #[error("the recording never plays \"{0}\"")]
    AbilityNotPlayed(AbilityName),
    /// The text says why.
    #[error("{0}")]
    Unplayable(String),
}

impl Builds {
    /// Plays the loadouts on every core. `proceed` is told the share that is done, and says whether to go on.
    pub fn search(bout: &Bout, request: &Request, proceed: &dyn Fn(f32) -> bool) -> Result<Self, BuildsError> {
        let library = bout.library();
        let space = Space::new(&library, bout, request.ability.as_ref())?;
        let mut search = Search::new(bout, &space, request, proceed);
        let is_exhaustive = search.run()?;
        let played = search.into_played();
        let findings = findings::find(&space, &played, is_exhaustive);
        let bare_damage = played.score(&[]).map_or(0.0, |score| score.damage);
        let build = |(picks, score): (Vec<_>, _)| Build { loadout: space.loadout(&picks), score };
        let builds = played.into_strongest_first().into_iter().map(build).collect();
        Ok(Self { builds, bare_damage, findings, is_exhaustive, request: request.clone() })
    }

    /// How many loadouts were played, and whether those were all.
    pub fn summary(&self) -> String {
        let played = counted(self.builds.len(), "loadout");
        let seeds = counted(self.request.seeds as usize, "seed");
        if self.is_exhaustive {
            format!("{played}, with {seeds} each. That is every legal one.")
        } else {
            format!(
                "{played}, with {seeds} each. This was not exhaustive: there are more than {}, so they were searched with the seed {}.",
                self.request.limit, self.request.search_seed
            )
        }
    }
}
