//! The depth-first walk through a character's moves, which lists each route as it is found.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use combowright_runtime::assets::{Behaviour, Recording};
use combowright_runtime::{Library, Time};

use super::explorer::{Explorer, MovePair};
use super::parries::is_blow;
use super::path::Path;
use super::retiming::Retimer;
use super::simulation::{Choice, Move};
use super::tolerance::{KnownEdges, Measurement};
use super::{Bound, Loop, Route, RouteMove, RouteTransition, Stop, Summary};
use crate::analysis::Opponent;

pub(super) struct Search<'a> {
    pub explorer: Explorer<'a>,
    library: &'a Arc<Library>,
    retimer: Retimer,
    known_edges: HashMap<MovePair, KnownEdges>,
    bound: Bound,
    pub summary: Summary,
    /// The loops that have been reported.
    pub known_loops: HashSet<Vec<Choice>>,
    /// The loops that the next route to be listed is the first to go round.
    pub new_loops: Vec<Loop>,
    proceed: &'a dyn Fn(f32) -> bool,
    on_route: &'a mut dyn FnMut(Route, Vec<Loop>),
}

/// Hands each route of a character to `on_route`, with the loops that it is the first to go round.
///
/// `proceed` is told the share of the search that is done, and cancels it by saying no. The result is `None` if there
/// is no such character.
pub fn search_routes(
    library: &Arc<Library>,
    character: &str,
    bound: Bound,
    proceed: &dyn Fn(f32) -> bool,
    on_route: &mut dyn FnMut(Route, Vec<Loop>),
) -> Option<Summary> {
    search_routes_against(library, character, None, bound, proceed, on_route)
}

/// The same, for only those routes that land on an opponent, if one is given.
pub fn search_routes_against<'a>(
    library: &'a Arc<Library>,
    character: &str,
    opponent: Option<&Opponent>,
    bound: Bound,
    proceed: &'a dyn Fn(f32) -> bool,
    on_route: &'a mut dyn FnMut(Route, Vec<Loop>),
) -> Option<Summary> {
    let mut setup = Recording::default();
    setup.character = character.into();
    setup.others.extend(opponent.map(|opponent| opponent.facing(library, character, Behaviour::default())));
    let explorer = Explorer::new(library, &setup)?;
    let root = explorer.root.clone();
    let mut search = Search {
        explorer,
        library,
        retimer: Retimer::new(),
        known_edges: HashMap::new(),
        bound,
        summary: Summary::default(),
        known_loops: HashSet::new(),
        new_loops: Vec::new(),
        proceed,
        on_route,
    };
    search.visit(&root, 0.0..1.0);
    Some(Summary { instants: search.explorer.instants_run(), ..search.summary })
}

impl Search<'_> {
    /// Lists a path and all that can follow it. `share` is the part of the whole search that it stands for.
    fn visit(&mut self, path: &Rc<Path>, share: Range<f32>) {
        if self.must_stop(share.start) {
            return;
        }
        let is_at_bound = path.moves.len() > self.bound.depth;
        let takes_transition = path.unprompted_move().is_some_and(|next| matches!(next.choice, Choice::Transition(_)));
        let goes_on_by_itself = takes_transition || path.last().actor.charging().is_some();
        let routes_before = self.summary.routes;
        if !path.moves.is_empty() {
            self.note_loop(path);
            if !goes_on_by_itself {
                let could_go_on = !self.explorer.candidates(path).is_empty();
                self.list(path, is_at_bound && could_go_on);
            }
        }
        if !is_at_bound {
            let made = self.visit_longer(path, share.clone(), Vec::new());
            self.visit_parry(path, share.end, made);
        }
        // What goes on by itself is listed as the longer route, unless there is none.
        if goes_on_by_itself && routes_before == self.summary.routes && self.summary.stop.is_none() {
            self.list(path, is_at_bound);
        }
    }

    /// Lists a path whose last move parries a blow, and what can follow only then. `made` is what follows without one.
    fn visit_parry(&mut self, path: &Path, share_done: f32, made: Vec<Move>) {
        if self.bound.with_parries
            && let Some(struck) = path.with_parried_blow(self.library)
            && !self.must_stop(share_done)
        {
            if struck.unprompted_move().is_none() {
                self.list(&struck, false);
            }
            self.visit_longer(&struck, share_done..share_done, made);
        }
    }

    /// Visits the path with each next move but those that are `made` already, and adds those that it makes to them.
    fn visit_longer(&mut self, path: &Rc<Path>, share: Range<f32>, mut made: Vec<Move>) -> Vec<Move> {
        let candidates = self.explorer.candidates(path);
        let share_at = |index: usize| share.start + (share.end - share.start) * index as f32 / candidates.len() as f32;
        for (index, candidate) in candidates.iter().enumerate() {
            if made.contains(&candidate.next) {
                continue;
            } else if !self.may_work_on(share_at(index)) {
                break;
            }
            let longer = self.explorer.extend(path, candidate).ok();
            let routes = self.summary.routes;
            if let Some(longer) = longer.or_else(|| self.retimer.retime(&mut self.explorer, path, candidate, routes)) {
                made.push(candidate.next);
                self.visit(&longer, share_at(index)..share_at(index + 1));
            }
        }
        made
    }

    /// Whether one more route may not be listed.
    fn must_stop(&mut self, share_done: f32) -> bool {
        if self.summary.routes >= self.bound.routes {
            self.summary.stop.get_or_insert(Stop::MostRoutes);
        }
        !self.may_work_on(share_done)
    }

    /// Reports progress, and says whether to go on. The search ends at whichever of its bounds is nearest.
    fn may_work_on(&mut self, share_done: f32) -> bool {
        let share_of_routes = self.summary.routes as f32 / self.bound.routes.max(1) as f32;
        let share_of_work = self.explorer.instants_run() as f32 / self.bound.most_instants() as f32;
        if share_of_work >= 1.0 {
            self.summary.stop.get_or_insert(Stop::MostWork);
        } else if !(self.proceed)(share_done.max(share_of_routes).max(share_of_work)) {
            self.summary.stop.get_or_insert(Stop::Cancelled);
        }
        self.summary.stop.is_none()
    }

    fn list(&mut self, path: &Rc<Path>, is_at_bound: bool) {
        let ending = path.played_out();
        let totals = &ending.simulation.totals;
        let mut recording = self.explorer.setup.clone();
        recording.inputs = path.cues.clone();
        recording.duration = ending.cut_at.map(|cut| cut - Time::FLICK);
        let mut transitions: Vec<_> = path.lineage().filter_map(|path| self.last_transition(path)).collect();
        transitions.reverse();
        let made = &ending.simulation.moves;
        let blows = path.cues.iter().filter(|cue| is_blow(cue));
        let parries: Vec<_> =
            blows.filter_map(|blow| made.iter().rposition(|made| made.ability.is_some() && made.at < blow.t)).collect();
        let moves = made.iter().enumerate().filter_map(|(place, made)| {
            let parries = parries.contains(&place);
            Some(RouteMove { ability: made.ability?, charge_level: made.what.charge_level, parries })
        });
        let is_playing = ending.simulation.actor.playing().is_some();
        let end = ending.cut_at.filter(|_| is_playing).unwrap_or(totals.last_ability_ended);
        let route = Route {
            moves: moves.collect(),
            damage: totals.damage,
            poise: totals.poise,
            cost: totals.cost.clone(),
            duration: end - path.cues.first().map_or(Time::ZERO, |cue| cue.t),
            is_true_combo: totals.is_true_combo(),
            transitions,
            is_at_bound,
            effects: None,
            recording,
        };
        let place = self.summary.routes - self.summary.left_out;
        self.summary.routes += 1;
        let mut loops = std::mem::take(&mut self.new_loops);
        let is_fight = !route.recording.others.is_empty();
        let route = if is_fight { route.played_as_fight(self.library) } else { Some(route) };
        let Some(route) = route else { return self.summary.left_out += 1 };
        for found in &mut loops {
            found.route = place;
        }
        self.summary.routes_at_bound += usize::from(is_at_bound);
        self.summary.loops += loops.len();
        (self.on_route)(route, loops);
    }

    /// A path's last transition with its tolerance, if the player did something for it. It is measured once.
    fn last_transition(&mut self, path: &Path) -> Option<Arc<RouteTransition>> {
        path.last_transition.get_or_init(|| self.measure(path).map(Arc::new)).clone()
    }

    fn measure(&mut self, path: &Path) -> Option<RouteTransition> {
        let parent = path.parent.as_ref().filter(|parent| !parent.moves.is_empty())?;
        let gesture = path.gesture.as_ref()?;
        let candidate = self.explorer.candidate(parent, *path.moves.last()?)?;
        let mut moments = candidate.moments(parent);
        moments.push(path.gesture_done);
        let known_edges = self.known_edges.entry(MovePair::new(parent, &candidate)).or_default();
        Some(RouteTransition {
            tolerance: Measurement { path: parent, gesture, next: candidate.next }.tolerance(&moments, known_edges),
            transition: candidate.transition,
            ability: candidate.ability,
            at: path.gesture_done - gesture.lead(),
            earliest: parent.gesture_done + Time::FLICK - gesture.lead(),
            moves_before: parent.moves.len(),
            gesture: gesture.clone(),
            earlier_cues: parent.cues.clone(),
        })
    }
}
