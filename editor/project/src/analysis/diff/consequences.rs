//! What follows from the edits, found by playing both versions: true combos, routes, best damage and outcomes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use combowright_runtime::assets::Recording;
use combowright_runtime::{Library, Time};
use serde_json::{Value, json};

use super::figures::{numbers_words, rounded};
use super::{Change, Topic, pair_transitions};
use crate::analysis::moves::transition_advantages;
use crate::analysis::preview::outcome::Outcome;
use crate::analysis::routes::{Bound, search_routes};
use crate::document::scan::AssetScan;
use crate::editing::graph::{Graph, Label, Node, TransitionKey};
use crate::{AssetKind, Key, Project};

/// One of the two versions.
struct Version<'a> {
    project: &'a Project,
    library: Arc<Library>,
}

struct Comparison<'a> {
    old: Version<'a>,
    new: Version<'a>,
    /// The assets that the edits changed. Only what reaches one of them is played.
    edited: BTreeSet<&'a Key>,
    changes: Vec<Change>,
}

/// `proceed` is told the share that is done, and cancels the work by saying no.
pub fn consequences(
    old: &Project,
    new: &Project,
    edits: &[Change],
    proceed: &dyn Fn(f32) -> bool,
) -> Option<Vec<Change>> {
    if edits.is_empty() {
        return Some(Vec::new());
    }
    let [old, new] = [old, new].map(|project| Version { project, library: Arc::new(Library::new(&project.bundle())) });
    let project = new.project;
    let edited = edits.iter().map(|change| &change.place.key).collect();
    let mut comparison = Comparison { old, new, edited, changes: Vec::new() };
    for (key, _) in project.combos() {
        proceed(0.0).then(|| comparison.links(key))?;
    }
    let characters: Vec<_> = project.characters().map(|(key, _)| key).collect();
    for (index, key) in characters.iter().enumerate() {
        comparison.routes(key, &|share| proceed((index as f32 + share) / characters.len() as f32))?;
    }
    // A bundle has no recordings, and plays the other version's.
    let recordings = [comparison.old.project, project].into_iter().flat_map(Project::recordings);
    for key in BTreeSet::from_iter(recordings.map(|(key, _)| key)) {
        proceed(1.0).then(|| comparison.outcome(key))?;
    }
    Some(comparison.changes)
}

impl Comparison<'_> {
    /// Whether an edit touched these assets, the settings, or anything that they name.
    fn is_touched(&self, keys: impl IntoIterator<Item = Key>) -> bool {
        let keys = Vec::from_iter(keys.into_iter().chain([Key::settings()]));
        let reaches = |version: &Version<'_>| {
            version.project.reached_from(keys.clone()).iter().any(|key| self.edited.contains(key))
        };
        reaches(&self.new) || reaches(&self.old)
    }

    fn links(&mut self, key: &Key) {
        let Some((before, after)) = Graph::new(self.old.project, key).zip(Graph::new(self.new.project, key)) else {
            return;
        };
        let opens_it = |edited: &Key| {
            let ability = after.project.ability(&edited.id).filter(|_| edited.kind == AssetKind::Ability);
            ability.is_some_and(|ability| ability.combo.defaults.iter().any(|combo| **combo == *key.id))
        };
        if !self.is_touched([key.clone()]) && !self.edited.iter().any(|edited| opens_it(edited)) {
            return;
        }
        for node in Node::all(after.combo) {
            if node == Node::Entry {
                for opener in after.openers().filter(|opener| before.openers().any(|old| old == *opener)) {
                    self.links_from(before, after, &node, Some(opener));
                }
            } else {
                self.links_from(before, after, &node, None);
            }
        }
    }

    fn links_from(&mut self, before: Graph<'_>, after: Graph<'_>, node: &Node, opener: Option<&Key>) {
        let timebase = after.project.timebase();
        let transitions = node.transitions(after.combo);
        let [old, new] = [before, after].map(|graph| transition_advantages(graph, node, opener));
        for (index, was) in pair_transitions(node.transitions(before.combo), transitions).into_iter().enumerate() {
            let advantages = [was.and_then(|was| old[was]), new[index]];
            let [was_true, is_true] = advantages.map(|advantage| advantage.is_some_and(|it| it > Time::ZERO));
            if was_true == is_true {
                continue;
            }
            let transition = &transitions[index];
            let from = opener.map_or(node.title(), |opener| &opener.id);
            let link = format!("{from} to {} ({})", transition.to, Label::of(transition, timebase).input());
            let [was, now] = advantages.map(|advantage| advantage.map_or("none".into(), |it| timebase.words(it)));
            let verb = if is_true { "became" } else { "stopped being" };
            let words = format!("{link} {verb} a true combo (advantage {was} to {now})");
            let place = TransitionKey { from: node.clone(), index }.place(after.key);
            let values = [json!(was_true), json!(is_true)];
            self.changes.push(Change::new(place, Topic::TrueCombo, format!("true combo {link}"), values, words));
        }
    }

    fn routes(&mut self, key: &Key, proceed: &dyn Fn(f32) -> bool) -> Option<()> {
        if self.old.project.document(key).is_none() || !self.is_touched([key.clone()]) {
            return Some(());
        }
        let old = RouteList::search(&self.old.library, &key.id, &|share| proceed(share / 2.0));
        let new = RouteList::search(&self.new.library, &key.id, &|share| proceed(0.5 + share / 2.0));
        proceed(1.0).then_some(())?;
        let mut report =
            |topic, what: String, values, words| self.changes.push(Change::new(key.root(), topic, what, values, words));
        let best = [&old, &new].map(RouteList::best);
        let damages = best.map(|best| best.map_or(Value::Null, |(_, damage)| rounded(damage)));
        if damages[0] != damages[1] {
            let route = best[1].map(|(title, _)| format!(" ({title})")).unwrap_or_default();
            let words = numbers_words("best damage", &damages[0], &damages[1], None) + &route;
            report(Topic::BestDamage, "best damage".into(), damages, words);
        }
        if !old.is_whole || !new.is_whole {
            let words = "the search for routes stopped at its bound, so they were not compared".into();
            report(Topic::Note, "routes".into(), [Value::Null, Value::Null], words);
            return Some(());
        }
        for title in old.lacking_from(&new) {
            report(Topic::Route, "route died".into(), [json!(title), Value::Null], format!("route {title} died"));
        }
        for title in new.lacking_from(&old) {
            report(
                Topic::Route,
                "route appeared".into(),
                [Value::Null, json!(title)],
                format!("route {title} appeared"),
            );
        }
        Some(())
    }

    fn outcome(&mut self, key: &Key) {
        let own = [&self.old, &self.new].map(|version| version.project.recording(&key.id));
        let is_bundle = |version: &Version<'_>| version.project.recordings().next().is_none();
        let (Some(before), Some(after)) =
            (own[0].or(own[1].filter(|_| is_bundle(&self.old))), own[1].or(own[0].filter(|_| is_bundle(&self.new))))
        else {
            return;
        };
        let scans =
            [&self.old, &self.new].into_iter().filter_map(|version| version.project.document(key)).map(|it| it.scan());
        if !self.is_touched(scans.flat_map(AssetScan::named_assets).chain([key.clone()])) {
            return;
        }
        let play = |version: &Version<'_>, recording: &Recording| Outcome::of(&version.library, recording);
        let (values, words) = match (play(&self.old, before), play(&self.new, after)) {
            (Ok(old), Ok(new)) => {
                let Some(difference) = new.difference_from(&old, self.new.project.timebase()) else { return };
                let same = old.moments.iter().zip(&new.moments).take_while(|(old, new)| old == new).count();
                (
                    [json!(old.moments.get(same)), json!(new.moments.get(same))],
                    format!("its outcome changed: {difference}"),
                )
            }
            (Ok(_), Err(error)) => ([json!("plays"), Value::Null], format!("it no longer plays: {error}")),
            (Err(_), Ok(_)) => ([Value::Null, json!("plays")], "it plays now, and did not before".into()),
            (Err(_), Err(_)) => return,
        };
        self.changes.push(Change::new(key.root(), Topic::Outcome, "outcome", values, words));
    }
}

/// A character's routes by their titles, each with its number of moves and its damage.
struct RouteList {
    routes: BTreeMap<String, (usize, f64)>,
    is_whole: bool,
}

impl RouteList {
    fn search(library: &Arc<Library>, character: &str, proceed: &dyn Fn(f32) -> bool) -> Self {
        let mut routes = BTreeMap::new();
        let summary = search_routes(library, character, Bound::default(), proceed, &mut |route, _| {
            let (_, damage) = routes.entry(route.title(library)).or_insert((route.moves.len(), route.damage));
            *damage = route.damage.max(*damage);
        });
        Self { routes, is_whole: summary.is_some_and(|summary| summary.stop.is_none()) }
    }

    fn best(&self) -> Option<(&str, f64)> {
        let routes = self.routes.iter().map(|(title, &(_, damage))| (title.as_str(), damage));
        routes.max_by(|one, other| one.1.total_cmp(&other.1).then(other.0.len().cmp(&one.0.len())))
    }

    /// Its routes that another list does not have, the shortest first.
    fn lacking_from(&self, other: &Self) -> Vec<&str> {
        let mut titles: Vec<_> = self.routes.iter().filter(|(title, _)| !other.routes.contains_key(*title)).collect();
        titles.sort_by_key(|(_, (moves, _))| *moves);
        titles.into_iter().map(|(title, _)| title.as_str()).collect()
    }
}
