//! Choosing which loadouts to play, and playing them on every core. The result is the same on any number of cores.

use std::sync::atomic::{AtomicUsize, Ordering};

use fnv::{FnvHashMap, FnvHashSet};

use super::score::Scorer;
use super::space::{Pick, Space};
use super::{Bout, BuildsError, Request, Score};

/// How many loadouts a round of the search plays, and how many of the strongest so far it varies to get them.
const ROUND: usize = 512;
const PARENTS: usize = 48;
/// A round ends after this many variations, even if too few of them were new and legal.
const TRIES: usize = 40 * ROUND;

/// The loadouts that have been played, in that order.
#[derive(Default)]
pub(super) struct Played {
    pub builds: Vec<(Vec<Pick>, Score)>,
    places: FnvHashMap<Vec<Pick>, usize>,
}

impl Played {
    pub fn score(&self, picks: &[Pick]) -> Option<&Score> {
        self.places.get(picks).map(|&place| &self.builds[place].1)
    }

    /// Of two that are as strong, the one with fewer augments is first.
    fn by_strength((one, its): &(Vec<Pick>, Score), (other, others): &(Vec<Pick>, Score)) -> std::cmp::Ordering {
        others.damage.total_cmp(&its.damage).then(one.len().cmp(&other.len())).then_with(|| one.cmp(other))
    }

    pub fn into_strongest_first(mut self) -> Vec<(Vec<Pick>, Score)> {
        self.builds.sort_by(Self::by_strength);
        self.builds
    }

    fn strongest(&self, count: usize) -> Vec<&[Pick]> {
        let mut builds: Vec<_> = self.builds.iter().collect();
        if builds.len() > count {
            builds.select_nth_unstable_by(count, |one, other| Self::by_strength(one, other));
            builds.truncate(count);
        }
        builds.sort_by(|one, other| Self::by_strength(one, other));
        builds.into_iter().map(|(picks, _)| &picks[..]).collect()
    }
}

pub(super) struct Search<'a> {
    /// One for each core.
    scorers: Vec<Scorer>,
    space: &'a Space<'a>,
    request: &'a Request,
    proceed: &'a dyn Fn(f32) -> bool,
    /// How many loadouts it expects to play.
    planned: usize,
    played: Played,
}

impl<'a> Search<'a> {
    pub fn new(bout: &Bout, space: &'a Space<'a>, request: &'a Request, proceed: &'a dyn Fn(f32) -> bool) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let scorers = (0..cores).map(|_| Scorer::new(bout.unshared())).collect();
        Self { scorers, space, request, proceed, planned: request.limit.max(1), played: Played::default() }
    }

    pub fn into_played(self) -> Played {
        self.played
    }

    /// Plays every loadout, or as many as the limit allows. Says whether that was all of them.
    pub fn run(&mut self) -> Result<bool, BuildsError> {
        if let Some(all) = self.space.all_loadouts(self.planned) {
            self.planned = all.len();
            self.play(all)?;
            return Ok(true);
        }
        self.play(self.singles_and_pairs())?;
        let mut random = fastrand::Rng::with_seed(self.request.search_seed);
        loop {
            let variations = self.variations(&mut random);
            if variations.is_empty() {
                return Ok(false);
            }
            self.play(variations)?;
        }
    }

    /// The empty loadout, each augment alone, and each pair, from which the findings come. Pairs on one ability are
    /// first. Together these take no more than half of the limit.
    fn singles_and_pairs(&self) -> Vec<Vec<Pick>> {
        let picks: Vec<_> = self.space.picks().collect();
        let pairs = |on_one_ability: bool| {
            let picks = &picks;
            let with_later = move |(index, &one): (usize, &Pick)| {
                let later =
                    picks[index + 1..].iter().filter(move |other| (other.ability == one.ability) == on_one_ability);
                later.map(move |&other| vec![one, other])
            };
            picks.iter().enumerate().flat_map(with_later)
        };
        let singles = picks.iter().map(|&pick| vec![pick]);
        let all = [Vec::new()].into_iter().chain(singles).chain(pairs(true)).chain(pairs(false));
        all.filter(|picks| self.space.is_legal(picks)).take(self.planned.div_ceil(2)).collect()
    }

    /// The next round: new legal loadouts, each a few changes away from one of the strongest.
    fn variations(&self, random: &mut fastrand::Rng) -> Vec<Vec<Pick>> {
        let wanted = ROUND.min(self.planned - self.played.builds.len());
        let parents = self.played.strongest(PARENTS);
        let choices: Vec<_> = self.space.picks().collect();
        let mut seen = FnvHashSet::default();
        let mut round = Vec::new();
        for _ in 0..TRIES {
            if round.len() == wanted || choices.is_empty() {
                break;
            }
            let picks = varied(parents[random.usize(..parents.len())], &choices, random);
            if self.space.is_legal(&picks) && self.played.score(&picks).is_none() && seen.insert(picks.clone()) {
                round.push(picks);
            }
        }
        round
    }

    fn play(&mut self, loadouts: Vec<Vec<Pick>>) -> Result<(), BuildsError> {
        let next = AtomicUsize::new(0);
        let batch = Batch { space: self.space, seeds: self.request.seeds, loadouts: &loadouts, next };
        let done_before = self.played.builds.len();
        let proceed = |done: usize| (self.proceed)((done_before + done) as f32 / self.planned as f32);
        // The other threads do not ask, and may play all of a small batch before this one does.
        if !proceed(0) {
            return Err(BuildsError::Cancelled);
        }
        let (own, others) = self.scorers.split_at_mut(1);
        let shares = std::thread::scope(|scope| {
            let helpers: Vec<_> =
                others.iter_mut().map(|scorer| scope.spawn(|| batch.work(scorer, &|_| true))).collect();
            let mut shares = vec![batch.work(&mut own[0], &proceed)];
            for helper in helpers {
                shares.push(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            shares
        });
        let mut scores: Vec<_> = shares.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        scores.sort_by_key(|&(index, _)| index);
        for (picks, (_, score)) in loadouts.into_iter().zip(scores) {
            self.played.places.insert(picks.clone(), self.played.builds.len());
            self.played.builds.push((picks, score));
        }
        Ok(())
    }
}

/// A loadout with one to three augments added, each half of the time in place of another on that ability.
fn varied(parent: &[Pick], choices: &[Pick], random: &mut fastrand::Rng) -> Vec<Pick> {
    let mut picks = parent.to_vec();
    for _ in 0..random.usize(1..=3) {
        let added = choices[random.usize(..choices.len())];
        let rivals: Vec<_> = (0..picks.len()).filter(|&index| picks[index].ability == added.ability).collect();
        if let Some(replaced) = random.choice(rivals).filter(|_| random.bool()) {
            picks.swap_remove(replaced);
        }
        picks.push(added);
    }
    picks.sort_unstable();
    picks
}

/// Loadouts that several threads take from, one at a time.
struct Batch<'a> {
    space: &'a Space<'a>,
    seeds: u32,
    loadouts: &'a [Vec<Pick>],
    next: AtomicUsize,
}

impl Batch<'_> {
    /// Plays loadouts until none is left, and gives each one's score with its place. An error stops the other threads.
    fn work(&self, scorer: &mut Scorer, proceed: &dyn Fn(usize) -> bool) -> Result<Vec<(usize, Score)>, BuildsError> {
        let mut scores = Vec::new();
        loop {
            let index = self.next.fetch_add(1, Ordering::Relaxed);
            let Some(picks) = self.loadouts.get(index) else { return Ok(scores) };
            let score = if proceed(index) { self.score(scorer, picks) } else { Err(BuildsError::Cancelled) };
            scores.push((index, score.inspect_err(|_| self.next.store(self.loadouts.len(), Ordering::Relaxed))?));
        }
    }

    fn score(&self, scorer: &mut Scorer, picks: &[Pick]) -> Result<Score, BuildsError> {
        let loadout = self.space.loadout(picks);
        scorer.set_loadout(&loadout);
        scorer
            .score(self.seeds)
            .map_err(|error| BuildsError::Unplayable(format!("with {}, it {error}", loadout.title())))
    }
}
