//! Every route that a character can play, found by letting the runtime try each move.
//!
//! A route is an opener and the transitions after it, against one target that is in reach and never fights back.

mod explorer;
mod gesture;
mod loops;
mod path;
mod reach;
mod trial;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use combowright_runtime::assets::{Cue, Recording, Transition};
use combowright_runtime::{AbilityId, AttributeId, Library, Time};
pub use loops::Loop;
pub use reach::reach;

use self::explorer::Explorer;
use self::gesture::Gesture;
use self::path::Path;
use self::trial::Way;
use crate::wording::counted;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound {
    /// The most transitions in a route.
    pub depth: usize,
    pub routes: usize,
}

impl Bound {
    /// The greatest depth that can be asked for.
    pub const DEEPEST: usize = 32;
}

impl Default for Bound {
    fn default() -> Self {
        Self { depth: 6, routes: 50_000 }
    }
}

#[derive(Default)]
pub struct Routes {
    pub routes: Vec<Route>,
    pub loops: Vec<Loop>,
    /// Whether the search stopped at the most routes, or was cancelled.
    pub is_partial: bool,
}

pub struct Route {
    /// Each with the level of the charge released for it.
    pub abilities: Vec<(AbilityId, Option<usize>)>,
    pub damage: f64,
    pub poise: f64,
    /// From the first input until the last ability ends.
    pub duration: Time,
    pub cost: Vec<(AttributeId, f64)>,
    /// Whether more than one of its abilities hits, and the target is never free between the hits.
    pub is_true_combo: bool,
    /// The transitions for which the player does something.
    pub links: Vec<Arc<RouteLink>>,
    /// Whether it has the most transitions that the bound allows, and more could follow.
    pub is_at_bound: bool,
    recording: Recording,
}

pub struct RouteLink {
    pub transition: Arc<Transition>,
    /// When the recording makes it, and when else that would work, with the earlier links as they are.
    pub at: Time,
    pub tolerance: Vec<Range<Time>>,
    /// It is not tried before this, when the input for the link ahead of it was complete.
    pub earliest: Time,
    /// How many moves come before it.
    pub place: usize,
    gesture: Gesture,
    earlier: Vec<Cue>,
}

impl Route {
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    pub fn damage_a_second(&self) -> f64 {
        if self.duration > Time::ZERO { self.damage / self.duration.seconds() } else { 0.0 }
    }

    /// The time that its hardest link allows.
    pub fn tightest(&self) -> Option<Time> {
        self.links.iter().map(|link| link.width()).min()
    }

    /// The route up to a link, with that link's input at another time.
    pub fn retimed(&self, link: &RouteLink, at: Time) -> Option<Recording> {
        let mut recording = self.recording.clone();
        (recording.inputs, recording.duration) = (link.gesture.added(&link.earlier, at + link.gesture.lead())?.0, None);
        Some(recording)
    }

    /// "slash > backslash > smash (level 2)".
    pub fn title(&self, library: &Library) -> String {
        let name = |&(ability, level): &(AbilityId, Option<usize>)| match level {
            Some(level @ 1..) => format!("{} (level {level})", library.name(ability)),
            _ => library.name(ability).to_owned(),
        };
        self.abilities.iter().map(name).collect::<Vec<_>>().join(" > ")
    }

    pub fn named_cost<'a>(&self, library: &'a Library) -> BTreeMap<&'a str, f64> {
        self.cost.iter().map(|&(attribute, amount)| (library.name(attribute), amount)).collect()
    }
}

impl RouteLink {
    /// The length of its longest stretch.
    pub fn width(&self) -> Time {
        self.tolerance
            .iter()
            .map(|stretch| if stretch.end == Time::NEVER { Time::NEVER } else { stretch.end - stretch.start })
            .max()
            .unwrap_or_default()
    }

    /// "light at 350 ms to 900 ms: 550 ms (33f)".
    pub fn words(&self, timebase: crate::Timebase) -> String {
        let stretch = |stretch: &Range<Time>| match stretch.end {
            Time::NEVER => format!("from {} on", crate::in_units(stretch.start)),
            end => format!(
                "from {} to {}: {}",
                crate::in_units(stretch.start),
                crate::in_units(end),
                timebase.in_both(end - stretch.start)
            ),
        };
        let stretches: Vec<_> = self.tolerance.iter().map(stretch).collect();
        format!(
            "{} to {}, {}",
            crate::editing::graph::Label::of(&self.transition, timebase).input(),
            self.transition.to,
            stretches.join(", or ")
        )
    }
}

struct Search<'a> {
    explorer: Explorer<'a>,
    bound: Bound,
    found: Routes,
    cycles: HashSet<Vec<Way>>,
    /// The links of the paths that are being extended, by the path's address.
    measured: HashMap<*const Path, Option<Arc<RouteLink>>>,
    proceed: &'a dyn Fn(f32) -> bool,
}

impl Routes {
    /// None if there is no such character. `proceed` is told the share done, and cancels by saying no.
    pub fn search(
        library: &Arc<Library>,
        character: &str,
        bound: Bound,
        proceed: &dyn Fn(f32) -> bool,
    ) -> Option<Self> {
        let mut stage = Recording::default();
        stage.character = character.into();
        let explorer = Explorer::new(library, &stage)?;
        let root = explorer.root.clone();
        let mut search = Search {
            explorer,
            bound,
            found: Self::default(),
            cycles: HashSet::new(),
            measured: HashMap::new(),
            proceed,
        };
        search.visit(&root, 0.0..1.0);
        Some(search.found)
    }

    /// How many there are, and whether the bound was reached.
    pub fn summary(&self, bound: Bound) -> String {
        let limit = match self.routes.iter().filter(|route| route.is_at_bound).count() {
            _ if self.is_partial => format!("The search stopped at its bound of {}", counted(bound.routes, "route")),
            0 => "The bound was not reached".into(),
            cut => format!("{cut} reached the bound of {}", counted(bound.depth, "transition")),
        };
        format!("{} and {}. {limit}.", counted(self.routes.len(), "route"), counted(self.loops.len(), "loop"))
    }
}

impl Search<'_> {
    fn visit(&mut self, path: &Rc<Path>, share: Range<f32>) {
        self.found.is_partial |= self.found.routes.len() >= self.bound.routes || !(self.proceed)(share.start);
        if self.found.is_partial {
            return;
        }
        let openings = self.explorer.openings(path);
        let is_at_bound = path.moves.len() > self.bound.depth;
        let goes_on = path.sequel().is_some_and(|sequel| matches!(sequel.way, Way::Take { .. }))
            || path.last().actor.charging().is_some();
        let listed = self.found.routes.len();
        self.measured.insert(Rc::as_ptr(path), None);
        if !path.moves.is_empty() {
            let link = self.measure(path);
            self.measured.insert(Rc::as_ptr(path), link);
            self.note_loop(path);
            if !goes_on {
                self.list(path, is_at_bound && !openings.is_empty());
            }
        }
        let (mut made, part) = (Vec::new(), (share.end - share.start) / openings.len() as f32);
        for (index, opening) in openings.iter().enumerate().filter(|_| !is_at_bound) {
            if made.contains(&opening.next) || self.found.is_partial {
                continue;
            }
            if let Some(longer) =
                self.explorer.extend(path, opening).ok().or_else(|| self.explorer.retime(path, opening))
            {
                made.push(opening.next);
                self.visit(&longer, share.start + part * index as f32..share.start + part * (index + 1) as f32);
            }
        }
        // What goes on by itself is listed as the longer route, unless there is none.
        if goes_on && listed == self.found.routes.len() && !self.found.is_partial {
            self.list(path, is_at_bound);
        }
        self.measured.remove(&Rc::as_ptr(path));
    }

    fn measure(&mut self, path: &Path) -> Option<Arc<RouteLink>> {
        let (parent, gesture, &next) = (
            path.parent.as_ref().filter(|parent| !parent.moves.is_empty())?,
            path.gesture.as_ref()?,
            path.moves.last()?,
        );
        let opening = self.explorer.openings(parent).iter().find(|opening| opening.next == next)?.clone();
        let tolerance = parent.tolerance(gesture, next, &[&opening.moments(parent)[..], &[path.anchor]].concat());
        Some(Arc::new(RouteLink {
            transition: opening.asks,
            at: path.anchor - gesture.lead(),
            tolerance,
            earliest: parent.anchor + Time::FLICK - gesture.lead(),
            place: parent.moves.len(),
            gesture: gesture.clone(),
            earlier: parent.cues.clone(),
        }))
    }

    fn list(&mut self, path: &Rc<Path>, is_at_bound: bool) {
        let (trial, cut) = path.played_out();
        let mut recording = self.explorer.stage.clone();
        (recording.inputs, recording.duration) = (path.cues.clone(), cut.map(|cut| cut - Time::FLICK));
        let lineage = std::iter::successors(Some(path), |path| path.parent.as_ref());
        let mut links: Vec<_> = lineage
            .filter_map(|path| self.measured.get(&Rc::as_ptr(path)).cloned().unwrap_or_else(|| self.measure(path)))
            .collect();
        links.reverse();
        let account = &trial.account;
        let end = cut.filter(|_| trial.actor.playing().is_some()).unwrap_or(account.ended);
        self.found.routes.push(Route {
            abilities: trial.moves.iter().filter_map(|&(made, _, ability)| Some((ability?, made.level))).collect(),
            damage: account.damage,
            poise: account.poise,
            cost: account.cost.clone(),
            duration: end - path.cues.first().map_or(Time::ZERO, |cue| cue.t),
            is_true_combo: !account.has_gap && account.hit_with.is_some_and(|(first, last)| first != last),
            links,
            is_at_bound,
            recording,
        });
    }
}
