//! Cutting a montage that is a whole combo into its attacks.

use std::ops::Range;

use combowright_runtime::Time;

use super::roles::Mapping;
use super::series::Numbered;
use super::timings::Timings;
use crate::engines::{Animation, Section};

/// One section, with any that it plays on into, such as its own recovery.
#[derive(Clone, Debug)]
pub(super) struct Part<'a> {
    pub name: &'a str,
    pub range: Range<Time>,
    pub is_attack: bool,
    /// The names of all its sections.
    sections: Vec<&'a str>,
}

/// The sections that have any length, each with its stretch.
fn stretches(animation: &Animation) -> Vec<(&Section, Range<Time>)> {
    let ends = animation.sections.iter().skip(1).map(|next| next.time).chain([animation.length]);
    let within = |time: Time| time.clamp(Time::ZERO, animation.length);
    let stretches =
        animation.sections.iter().zip(ends).map(|(section, end)| (section, within(section.time)..within(end)));
    stretches.filter(|(_, range)| range.end - range.start > Time::from_millis(1)).collect()
}

/// Which sections are attacks: those with a hit, and those numbered in a series with one. Where none has a hit, it is
/// those with a window, and those of any series.
fn attack_flags(animation: &Animation, stretches: &[(&Section, Range<Time>)], mapping: &Mapping) -> Vec<bool> {
    let timings: Vec<_> = stretches.iter().map(|(_, range)| Timings::of(animation, range.clone(), mapping)).collect();
    let has_hits = timings.iter().any(|timings| !timings.hits.is_empty());
    let strikes =
        |index: usize| if has_hits { !timings[index].hits.is_empty() } else { timings[index].opens.is_some() };
    let series: Vec<_> = stretches.iter().map(|(section, _)| Numbered::of(&section.name).series).collect();
    let is_attack = |index: usize| {
        let mut others = (0..series.len()).filter(|&other| other != index && series[other] == series[index]);
        strikes(index) || others.any(|other| strikes(other) || !has_hits)
    };
    (0..stretches.len()).map(is_attack).collect()
}

/// A montage's parts, in time order.
pub(super) fn parts<'a>(animation: &'a Animation, mapping: &Mapping) -> Vec<Part<'a>> {
    let stretches = stretches(animation);
    let flags = attack_flags(animation, &stretches, mapping);
    let mut parts: Vec<Part<'_>> = Vec::new();
    let mut plays_on_into = None;
    for ((section, range), is_attack) in stretches.into_iter().zip(flags) {
        let name = section.name.as_str();
        match parts.last_mut().filter(|last| plays_on_into == Some(name) && !(last.is_attack && is_attack)) {
            Some(last) => {
                last.range.end = range.end;
                last.sections.push(name);
                if is_attack {
                    last.name = name;
                    last.is_attack = true;
                }
            }
            None => parts.push(Part { name, range, is_attack, sections: vec![name] }),
        }
        plays_on_into = section.next.as_deref();
    }
    parts
}

/// The stretch that an ability's source names: the part that holds a section, or with no name the whole animation.
pub(super) fn range_of(animation: &Animation, section: &str, mapping: &Mapping) -> Option<Range<Time>> {
    if section.is_empty() {
        return Some(Time::ZERO..animation.length);
    }
    parts(animation, mapping).into_iter().find(|part| part.holds(section)).map(|part| part.range)
}

impl Part<'_> {
    pub fn holds(&self, section: &str) -> bool {
        self.sections.contains(&section)
    }
}
