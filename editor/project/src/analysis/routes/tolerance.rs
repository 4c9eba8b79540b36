//! Measuring when the input for a move works, to the flick.

use std::ops::Range;

use combowright_runtime::{Reason, Time};

use super::gesture::Gesture;
use super::path::{Path, Probe};
use super::simulation::Move;

/// How long after the last instant a gesture is tried, to see whether it works for ever.
const LONG_AFTER: Time = Time::from_millis(10_000);
/// How many edges are remembered for one pair of moves.
const MOST_KNOWN_EDGES: usize = 32;

/// Where the tolerance of a pair of moves has begun and ended on other paths, counted from the first of the two.
///
/// Halving a range down to one flick takes about thirty probes. Confirming a known edge takes two.
#[derive(Default)]
pub(super) struct KnownEdges(Vec<Time>);

/// One gesture for one move after a path.
pub(super) struct Measurement<'a> {
    pub path: &'a Path,
    pub gesture: &'a Gesture,
    pub next: Move,
}

impl Measurement<'_> {
    fn probe(&self, at: Time) -> Probe {
        self.path.probe(self.gesture, at, self.next)
    }

    /// The ranges of time in which the gesture makes the move. One with no end goes on to [`Time::NEVER`]. `more` are
    /// moments to try beside the path's own.
    pub fn tolerance(&self, more: &[Time], known: &mut KnownEdges) -> Vec<Range<Time>> {
        let probes: Vec<_> = self.moments(more).into_iter().map(|at| (at, self.probe(at))).collect();
        let mut edges = Vec::new();
        if let Some(&(first, Ok(_))) = probes.first() {
            edges.push(first);
        }
        for &[(low, before), (high, after)] in probes.array_windows() {
            if before.is_ok() != after.is_ok() {
                edges.push(self.edge_between(low..high, before, known));
            }
        }
        let lead = self.gesture.lead();
        edges.chunks(2).map(|pair| pair[0] - lead..pair.get(1).map_or(Time::NEVER, |&end| end - lead)).collect()
    }

    fn moments(&self, more: &[Time]) -> Vec<Time> {
        let mut moments = self.path.moments(more);
        moments.extend(moments.last().map(|&last| last + LONG_AFTER));
        // Nothing that a lone press does can bring back a window that has closed.
        if let Some(close) = self.path.window_close(self.next.choice).filter(|_| self.gesture.is_lone_press()) {
            let still_open = moments.partition_point(|&moment| moment < close);
            moments.truncate(still_open + 1);
        }
        moments
    }

    /// The first moment after a range's start at which the gesture fares differently from how it did at that start.
    fn edge_between(&self, range: Range<Time>, at_start: Probe, known: &mut KnownEdges) -> Time {
        let Range { start: mut low, end: mut high } = range;
        let arrived = self.path.arrived();
        let mut likely: Vec<_> = known.0.iter().rev().map(|&offset| arrived + offset).collect();
        // The runtime says by how much a press was early, and a window closes on one of the moments.
        if let Err(Some(Reason::Early { by, .. })) = at_start {
            likely.insert(0, low + by);
        }
        likely.extend([high, low + Time::FLICK]);
        let mut guesses = likely.into_iter().flat_map(|edge| [edge, edge - Time::FLICK]);
        while high - low > Time::FLICK {
            let halfway = Time::from_flicks(low.flicks().midpoint(high.flicks()));
            let middle = guesses.find(|&guess| low < guess && guess < high).unwrap_or(halfway);
            if self.probe(middle).is_ok() == at_start.is_ok() {
                low = middle;
            } else {
                high = middle;
            }
        }
        if known.0.len() < MOST_KNOWN_EDGES && !known.0.contains(&(high - arrived)) {
            known.0.push(high - arrived);
        }
        high
    }
}
