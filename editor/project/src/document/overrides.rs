//! What a variant's file holds: a JSON merge patch (RFC 7396) on its base.
//!
//! Objects merge key by key, a list or a plain value replaces, and `null` removes.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use crate::schema::{Purpose, Shape};
use crate::{Pointer, Segment};

type Object = Map<String, Value>;

/// The values in which a variant differs from its base.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides(Object);

/// What the overrides say of one place.
pub(crate) enum Lookup<'a> {
    /// Nothing, so the base's value holds.
    Nothing,
    /// This: a value, `null`, or an object of further overrides.
    Entry(&'a Value),
    /// The place lies inside a list that they replace.
    InsideList,
}

impl Overrides {
    /// Puts them into the canonical form, so that two files which say the same are equal.
    pub(crate) fn new(shape: &Shape, object: Object) -> Self {
        Self(canonical(Some(shape), &object))
    }

    pub(crate) fn as_object(&self) -> &Object {
        &self.0
    }

    pub(crate) fn applied_to(&self, base: &Value) -> Value {
        let mut merged = base.clone();
        merge(&mut merged, &self.0);
        merged
    }

    pub(crate) fn lookup(&self, pointer: &Pointer) -> Lookup<'_> {
        let mut object = &self.0;
        let mut segments = pointer.segments().iter().peekable();
        while let Some(entry) = segments.next().and_then(Segment::key).and_then(|key| object.get(key)) {
            match entry {
                _ if segments.peek().is_none() => return Lookup::Entry(entry),
                Value::Object(inner) => object = inner,
                _ => return Lookup::InsideList,
            }
        }
        Lookup::Nothing
    }

    /// Each value that they replace, add or remove.
    pub fn pointers(&self, base: &Value) -> Vec<Pointer> {
        fn collect(object: &Object, base: &Value, at: &Pointer, found: &mut Vec<Pointer>) {
            for (key, entry) in object {
                match entry {
                    Value::Object(inner) if base[key].is_object() => {
                        collect(inner, &base[key], &at.at(key.as_str()), found)
                    }
                    _ => found.push(at.at(key.as_str())),
                }
            }
        }
        let mut found = Vec::new();
        collect(&self.0, base, &Pointer::default(), &mut found);
        found
    }

    /// Takes in an edit that turned the variant's whole JSON from `before` into `after`. An edited value that now equals
    /// the base's is inherited again. With no `before`, every value counts as edited.
    pub(crate) fn record_edit(&mut self, shape: &Shape, before: Option<&Value>, after: &Value, base: &Value) {
        record(&mut self.0, before.unwrap_or(&Value::Null), after, base, Some(shape));
        self.0 = canonical(Some(shape), &self.0);
    }

    /// Drops the override at a place, and the objects that held nothing else.
    pub(crate) fn revert(&mut self, pointer: &Pointer, base: &Value) {
        fn remove(object: &mut Object, segments: &[Segment], base: &Value) {
            let Some((key, rest)) = segments.split_first().and_then(|(first, rest)| Some((first.key()?, rest))) else {
                return object.clear();
            };
            if let Some(Value::Object(inner)) = object.get_mut(key).filter(|_| !rest.is_empty()) {
                remove(inner, rest, &base[key]);
                if !inner.is_empty() || !base[key].is_object() {
                    return;
                }
            }
            object.shift_remove(key);
        }
        remove(&mut self.0, pointer.segments(), base);
    }

    /// Follows the base in giving a map's entry another key.
    pub(crate) fn rekey(&mut self, shape: &Shape, pointer: &Pointer, new_key: &str) {
        let Some((parent, Segment::Key(old_key))) = pointer.split_last() else { return };
        let inside = |object, segment: &Segment| Object::get_mut(object, segment.key()?)?.as_object_mut();
        let Some(map) = parent.segments().iter().try_fold(&mut self.0, inside) else { return };
        if !map.contains_key(new_key)
            && let Some(entry) = map.shift_remove(old_key.as_ref())
        {
            map.insert(new_key.into(), entry);
            self.0 = canonical(Some(shape), &self.0);
        }
    }

    /// Drops what they say about the objects that the base has just lost, such as a deleted step. Otherwise that
    /// would stay behind as half a step.
    pub(crate) fn drop_orphans(&mut self, old_base: &Value, base: &Value) {
        fn retain(object: &mut Object, old_base: &Value, base: &Value) {
            object.retain(|key, entry| match (entry, &old_base[key], &base[key]) {
                (Value::Object(inner), old @ Value::Object(_), new @ Value::Object(_)) if !inner.is_empty() => {
                    retain(inner, old, new);
                    !inner.is_empty()
                }
                (Value::Object(_), Value::Object(_), Value::Null) => false,
                (Value::Null, old, Value::Null) => old.is_null(),
                _ => true,
            });
        }
        retain(&mut self.0, old_base, base);
    }

    /// For a combo, drops its own transitions to the nodes that its base has just lost.
    pub(crate) fn drop_transitions_to_lost_nodes(&mut self, old_base: &Value, base: &Value) {
        let has = |combo: &Value, node: &str| ["steps", "ends"].iter().any(|nodes| combo[nodes].get(node).is_some());
        let is_lost = |to: &str| has(old_base, to) && !has(base, to);
        for (key, entry) in &mut self.0 {
            let lists: Vec<_> = match (key.as_str(), entry) {
                ("entry" | "any_step", list) => vec![list],
                ("steps", Value::Object(steps)) => {
                    steps.values_mut().filter_map(|step| step.get_mut("transitions")).collect()
                }
                _ => continue,
            };
            for transitions in lists.into_iter().filter_map(Value::as_array_mut) {
                transitions.retain(|transition| !transition["to"].as_str().is_some_and(is_lost));
            }
        }
    }
}

fn merge(target: &mut Value, patch: &Object) {
    if !target.is_object() {
        *target = Object::new().into();
    }
    let Value::Object(object) = target else { return };
    for (key, entry) in patch {
        match entry {
            Value::Null => drop(object.shift_remove(key)),
            Value::Object(inner) => merge(object.entry(key).or_insert(Value::Null), inner),
            _ => drop(object.insert(key.clone(), entry.clone())),
        }
    }
}

/// Writes into `patch` each value that differs between `before` and `after`. An absent value and `null` are the same.
fn record(patch: &mut Object, before: &Value, after: &Value, base: &Value, shape: Option<&Shape>) {
    let objects = [after, before, base].into_iter().filter_map(Value::as_object);
    let keys: Vec<_> = {
        let mut seen = BTreeSet::new();
        objects.flat_map(Object::keys).filter(|&key| seen.insert(key)).collect()
    };
    for key in keys.into_iter().filter(|&key| before.is_null() || before[key] != after[key]) {
        let shape = shape.and_then(|shape| shape.child(after, key));
        if after[key].is_object() && base[key].is_object() {
            let mut inner = patch.get(key).and_then(Value::as_object).cloned().unwrap_or_default();
            record(&mut inner, &before[key], &after[key], &base[key], shape);
            if inner.is_empty() {
                patch.shift_remove(key);
            } else {
                patch.insert(key.clone(), inner.into());
            }
            continue;
        }
        let value = pruned(shape, &after[key]);
        if after[key] != base[key] {
            patch.insert(key.clone(), value);
        } else if value.is_null() || patch.get(key) != Some(&value) {
            patch.shift_remove(key);
        }
    }
}

fn pruned(shape: Option<&Shape>, value: &Value) -> Value {
    shape.map_or_else(|| value.clone(), |shape| shape.prune(value, Purpose::Project))
}

/// Fields in their record's order, a map's entries by key, and free data as it stands. Defaults stay, since they override.
fn canonical(shape: Option<&Shape>, object: &Object) -> Object {
    let Some(shape) = shape.filter(|shape| !matches!(shape, Shape::Json)) else { return object.clone() };
    let value = Value::Object(object.clone());
    let fields = shape.record(&value).map_or(&[][..], |record| &record.fields);
    let mut entries: Vec<_> = object.iter().collect();
    entries.sort_by_key(|&(key, _)| (fields.iter().position(|field| field.key == *key).unwrap_or(usize::MAX), key));
    let entry = |(key, entry): (&String, &Value)| match entry {
        Value::Object(inner) => (key.clone(), canonical(shape.child(&value, key), inner).into()),
        _ => (key.clone(), pruned(shape.child(&value, key), entry)),
    };
    entries.into_iter().map(entry).collect()
}
