//! Variants whose bases are missing or go round, and problems that a variant only inherits.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Checker, Code, Problem};
use crate::document::{BASED_ON, LONGEST_CHAIN, Lookup, Unresolved};
use crate::wording::nearest;
use crate::{Edit, Key, Place, Project};

impl Checker<'_> {
    pub(super) fn variants(&mut self) {
        let mut followed = BTreeSet::new();
        for (key, document) in self.project.documents() {
            match document.unresolved() {
                None | Some(Unresolved::BrokenBase) => {}
                Some(Unresolved::MissingBase) => self.missing_base(key),
                Some(Unresolved::Cycle) => self.base_cycle(key, &mut followed),
                Some(Unresolved::LongChain) => {
                    let message = format!("Its chain of bases is longer than the limit of {LONGEST_CHAIN}.");
                    self.report(Code::BaseCycle, key.at(BASED_ON), message);
                }
                Some(Unresolved::Unfit(cause)) => {
                    self.report(
                        Code::UnfitOverride,
                        key.at(BASED_ON),
                        format!("Its overrides do not fit its base: {cause}."),
                    );
                }
            }
        }
    }

    fn missing_base(&mut self, key: &Key) {
        // An unreadable file's own problem says all that there is to say.
        let is_unreadable = |base: &Key| self.broken.iter().any(|broken| broken.key == *base);
        let Some(base) = self.project.base_of(key).filter(|base| !is_unreadable(base)) else { return };
        let others = self.project.of_kind(key.kind).filter(|(other, _)| *other != key).map(|(other, _)| &*other.id);
        let near = nearest(&base.id, others);
        let hint = near.map(|near| format!(" Did you mean \"{near}\"?")).unwrap_or_default();
        let message =
            format!("\"{}\" is based on \"{}\", and there is no such {}.{hint}", key.id, base.id, key.kind.word());
        let fix = near.map(|near| Edit::SetBase(key.clone(), Some(near.into())));
        self.report(Code::MissingBase, key.at(BASED_ON), message).fix(format!("Use {}", near.unwrap_or_default()), fix);
    }

    /// Reports the cycle that a variant's bases lead to, unless an earlier walk has. `followed` has all that those met.
    fn base_cycle(&mut self, start: &Key, followed: &mut BTreeSet<Key>) {
        let mut path = Vec::new();
        let mut key = start.clone();
        while followed.insert(key.clone()) {
            let Some(base) = self.project.base_of(&key) else { return };
            path.push(std::mem::replace(&mut key, base));
        }
        let Some(first) = path.iter().position(|met| *met == key) else { return };
        let bases: Vec<_> = path[first + 1..].iter().chain([&key]).map(|base| format!("\"{}\"", base.id)).collect();
        let message = format!(
            "Its bases go round in a cycle: \"{}\" is based on {}.",
            key.id,
            bases.join(", which is based on ")
        );
        self.report(Code::BaseCycle, key.at(BASED_ON), message);
    }
}

/// Marks each problem of a variant that its base has too, in a value that the variant does not replace. An unresolved
/// variant is not its real asset, so only the problem with its base counts.
pub(super) fn mark_inherited(project: &Project, problems: &mut [Problem]) {
    let is_in_variant = |problem: &Problem| project.base_of(&problem.place.key).is_some();
    if !problems.iter().any(|problem| problem.is_inherited || is_in_variant(problem)) {
        return;
    }
    let found: BTreeSet<(Place, Code)> = problems.iter().map(|problem| (problem.place.clone(), problem.code)).collect();
    for problem in problems {
        let place = &problem.place;
        let variant = project.document(&place.key).and_then(|document| document.variant.as_ref());
        problem.is_inherited = match variant {
            _ if problem.code == Code::DuplicateId && place.pointer.segments().is_empty() => false,
            Some(variant) if variant.base.is_err() => *place != place.key.at(BASED_ON),
            Some(variant) => {
                let is_replaced = match variant.overrides.lookup(&place.pointer) {
                    Lookup::Nothing | Lookup::Entry(Value::Object(_)) => false,
                    Lookup::Entry(_) | Lookup::InsideList => true,
                };
                !is_replaced && project.in_base(place).is_some_and(|in_base| found.contains(&(in_base, problem.code)))
            }
            None => false,
        };
    }
}
