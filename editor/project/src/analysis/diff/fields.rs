//! Comparing two versions of one asset field by field, as its shape has them.

use combowright_runtime::Time;
use combowright_runtime::assets::Transition;
use serde::Deserialize;
use serde_json::Value;
use similar::{Algorithm, DiffOp};

use super::figures::{frames, numbers_words};
use super::{Change, Topic, Undo};
use crate::editing::graph::Label;
use crate::editing::variants::Origin;
use crate::schema::{NameKind, Purpose, Record, Shape};
use crate::wording::number;
use crate::{AssetKind, Document, Edit, Key, Place, Project};

pub(super) struct FieldDiff<'a> {
    project: &'a Project,
    changes: Vec<Change>,
}

/// One value in both versions.
#[derive(Clone)]
struct Pair<'a> {
    shape: &'a Shape,
    old: &'a Value,
    new: &'a Value,
    place: Place,
    /// The words for it: "step second window opens".
    what: String,
}

impl<'a> Pair<'a> {
    fn entry(&self, key: &str, shape: &'a Shape, what: String) -> Self {
        Self { shape, old: &self.old[key], new: &self.new[key], place: self.place.at(key), what }
    }

    fn followed_by(&self, words: &str) -> String {
        format!("{} {words}", self.what).trim().into()
    }
}

impl<'a> FieldDiff<'a> {
    /// `project` is the newer one.
    pub fn between(key: &Key, old: &Document, new: &Document, project: &'a Project) -> Vec<Change> {
        let mut diff = Self { project, changes: Vec::new() };
        diff.value(&Pair {
            shape: new.shape(),
            old: old.json(),
            new: new.json(),
            place: key.root(),
            what: String::new(),
        });
        diff.changes
    }

    fn value(&mut self, pair: &Pair<'_>) {
        let Pair { shape, old, new, .. } = *pair;
        if old == new {
            return;
        }
        match (shape, shape.record(old).zip(shape.record(new))) {
            (_, Some((was, record))) if std::ptr::eq(was, record) => self.record(record, pair),
            (Shape::Optional(inner), _) if !old.is_null() && !new.is_null() => {
                self.value(&Pair { shape: inner, ..pair.clone() })
            }
            (Shape::Map(kind, item), _) => self.map(*kind, item, pair),
            (Shape::List(item), _) if let Shape::Record(definition) = **item => match definition.name() {
                "Transition" => self.transitions(item, pair),
                _ if pair.place.key.kind == AssetKind::Recording => self.report(pair, format!("{} changed", pair.what)),
                _ => self.list(item, pair),
            },
            _ => self.replaced(pair),
        }
    }

    fn record(&mut self, record: &Record, pair: &Pair<'_>) {
        let is_transition = record.field("to").is_some();
        for field in record.fields.iter().chain(&record.actions) {
            if !(field.editor_only || field.is_record || (is_transition && field.key == "id")) {
                let what = match field.key.as_str() {
                    // These are named by what they hold.
                    "entry" => "handshake".into(),
                    "transitions" => pair.what.clone(),
                    _ => pair.followed_by(&field.title.to_lowercase()),
                };
                self.value(&pair.entry(&field.key, &field.shape, what));
            }
        }
    }

    fn map(&mut self, kind: NameKind, item: &Shape, pair: &Pair<'_>) {
        let keys = [pair.old, pair.new].into_iter().filter_map(Value::as_object).flat_map(|map| map.keys());
        for key in std::collections::BTreeSet::from_iter(keys) {
            let what =
                if kind == NameKind::Node { format!("{} {key}", singular(&pair.what)) } else { pair.followed_by(key) };
            self.value(&pair.entry(key, item, what));
        }
    }

    /// Items are matched by what they hold, so that one which is put in does not make all the later ones differ.
    fn list(&mut self, item: &Shape, pair: &Pair<'_>) {
        let [old, new] = [pair.old, pair.new].map(|list| list.as_array().map_or(&[][..], Vec::as_slice));
        let texts =
            |items: &[Value]| Vec::from_iter(items.iter().map(|it| item.prune(it, Purpose::Bundle).to_string()));
        for op in similar::capture_diff_slices(Algorithm::Myers, &texts(old), &texts(new)) {
            let (before, after) = (op.old_range(), op.new_range());
            for offset in (0..before.len().max(after.len())).filter(|_| !matches!(op, DiffOp::Equal { .. })) {
                let [was, now] = [&before, &after].map(|range| range.clone().nth(offset));
                let number = now.or(was).unwrap_or_default() + 1;
                let what = format!("{} {number}", singular(&pair.what));
                self.item(item, pair, was.map(|index| &old[index]), now.unwrap_or(after.end), now.is_some(), what);
            }
        }
    }

    fn transitions(&mut self, item: &Shape, pair: &Pair<'_>) {
        let [old, new] = [pair.old, pair.new].map(|list| Vec::<Transition>::deserialize(list).unwrap_or_default());
        let timebase = self.project.timebase();
        let what = |it: &Transition| pair.followed_by(&format!("to {} ({})", it.to, Label::of(it, timebase).input()));
        let earlier = pair_transitions(&old, &new);
        for (index, was) in earlier.iter().enumerate() {
            self.item(item, pair, was.map(|was| &pair.old[was]), index, true, what(&new[index]));
        }
        for was in (0..old.len()).filter(|&was| !earlier.contains(&Some(was))) {
            self.item(item, pair, Some(&pair.old[was]), was.min(new.len()), false, what(&old[was]));
        }
        // On equal priority the earlier transition wins.
        if !earlier.iter().flatten().is_sorted() {
            let pair = Pair { what: pair.followed_by("order of transitions"), ..pair.clone() };
            self.report(&pair, format!("{} changed", pair.what));
        }
    }

    /// One item of a list, which stands at `index` now, or would if it were still there.
    fn item(
        &mut self,
        shape: &Shape,
        list: &Pair<'_>,
        old: Option<&Value>,
        index: usize,
        is_there: bool,
        what: String,
    ) {
        let place = list.place.at(index);
        let new = if is_there { &list.new[index] } else { &Value::Null };
        let pair = Pair { shape, old: old.unwrap_or(&Value::Null), new, place: place.clone(), what };
        if is_there {
            return self.value(&pair);
        }
        self.replaced(&Pair { place: list.place.clone(), ..pair });
        if let Some((change, old)) = self.changes.last_mut().zip(old) {
            change.undo = Undo::Edit(Edit::Insert(place, old.clone()));
        }
    }

    /// A value that is compared as a whole.
    fn replaced(&mut self, pair: &Pair<'_>) {
        let [from, to] = self.values(pair);
        let what = &pair.what;
        let words = match (&from, &to) {
            _ if from == to => return,
            (Value::Null, Value::Object(_)) => format!("{what} added"),
            (Value::Object(_), Value::Null) => format!("{what} removed"),
            (Value::Object(_), Value::Object(_)) => format!("{what} changed"),
            _ if is_time(pair.shape) && !from.is_string() && !to.is_string() => {
                numbers_words(what, &from, &to, Some(self.project.timebase()))
            }
            _ => {
                let timebase = self.project.timebase();
                let words = |value: &Value| match value.as_f64() {
                    Some(frames) if is_time(pair.shape) && !timebase.shows_frames() => {
                        timebase.words(timebase.time(frames))
                    }
                    _ => value_words(value, pair.shape),
                };
                format!("{what} {} to {}", words(&from), words(&to))
            }
        };
        self.report(pair, words);
    }

    /// The two values as they are printed: at their shortest, with a time in frames.
    fn values(&self, pair: &Pair<'_>) -> [Value; 2] {
        [pair.old, pair.new].map(|value| match value.as_f64() {
            Some(seconds) if is_time(pair.shape) => frames(self.project.timebase(), Time::from_seconds(seconds)),
            _ => pair.shape.prune(value, Purpose::Bundle),
        })
    }

    fn report(&mut self, pair: &Pair<'_>, words: String) {
        let place = pair.place.clone();
        let undo =
            if pair.old.is_null() { Edit::Remove(place.clone()) } else { Edit::Set(place.clone(), pair.old.clone()) };
        let inherited_from = self.base_that_gives(&place);
        let change = Change::new(place, Topic::Edit, &pair.what, self.values(pair), words);
        self.changes.push(Change { is_time: is_time(pair.shape), inherited_from, undo: Undo::Edit(undo), ..change });
    }

    /// The asset from which a variant has a value, or its lack of one.
    fn base_that_gives(&self, place: &Place) -> Option<Key> {
        let inherits = |place: &Place| match self.project.origin(place) {
            Some(Origin::Copied) => self.project.value(place).is_none(),
            origin => origin == Some(Origin::Inherited),
        };
        let in_base = |place: &Place| self.project.in_base(place).filter(|_| inherits(place));
        std::iter::successors(in_base(place), in_base).last().map(|place| place.key)
    }
}

/// For each of the new transitions, the place among the old ones of the one that it was. An id that a file leaves out
/// changes with the transition's input, so likeness counts after ids.
pub fn pair_transitions(old: &[Transition], new: &[Transition]) -> Vec<Option<usize>> {
    let tests: [fn(&Transition, &Transition) -> bool; 3] = [
        |one, other| one.id == other.id,
        |one, other| one.to == other.to && one.input == other.input && one.direction == other.direction,
        |one, other| one.to == other.to,
    ];
    let mut earlier = vec![None; new.len()];
    let mut is_taken = vec![false; old.len()];
    for is_alike in tests {
        for (was, transition) in earlier.iter_mut().zip(new).filter(|(was, _)| was.is_none()) {
            *was = (0..old.len()).find(|&index| !is_taken[index] && is_alike(&old[index], transition));
            if let Some(index) = *was {
                is_taken[index] = true;
            }
        }
    }
    earlier
}

fn is_time(shape: &Shape) -> bool {
    matches!(shape.inner(), Shape::Time | Shape::Fire)
}

/// The word for one item of a list: "hit" for "hits", and "ability" for "abilities".
fn singular(words: &str) -> String {
    match words.strip_suffix("ities") {
        Some(stem) => format!("{stem}ity"),
        None if words.ends_with("applies") => words.into(),
        None => words.strip_suffix('s').unwrap_or(words).into(),
    }
}

fn value_words(value: &Value, shape: &Shape) -> String {
    match (value, shape) {
        (_, Shape::Optional(inner)) => value_words(value, inner),
        (Value::Null, _) => "none".into(),
        (Value::Bool(is_so), _) => if *is_so { "yes" } else { "no" }.into(),
        (Value::Number(value), Shape::Fire) => format!("frame {value}"),
        (Value::Number(value), _) => {
            value.as_f64().filter(|value| value.abs() >= 1.0).map_or(value.to_string(), number)
        }
        (Value::String(name), Shape::Name(_) | Shape::Choice(_) | Shape::TagTest(_) | Shape::Fire)
            if !name.is_empty() =>
        {
            name.clone()
        }
        (Value::Array(items), _) if items.is_empty() => "none".into(),
        (Value::Array(items), Shape::List(item)) => {
            let words = items.iter().map(|it| value_words(it, item)).collect::<Vec<_>>().join(", ");
            if items.len() == 1 { words } else { format!("({words})") }
        }
        _ => value.to_string(),
    }
}
