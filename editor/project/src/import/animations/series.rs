//! Finding strings: the attacks of one montage, and clips that are numbered in a series.

use std::collections::BTreeMap;

use super::attacks::Attack;
use super::proposals::Words;
use crate::engines::Scan;

/// A name such as `LightAttack02_Montage`, taken apart at its last number.
pub(super) struct Numbered {
    /// What the names of a series share, in lower case. The first of a series may have no number.
    pub series: String,
    number: u32,
    /// What comes before the number, or if that is nothing what comes after.
    title: String,
}

impl Numbered {
    pub fn of(name: &str) -> Self {
        const BREAKS: [char; 6] = ['_', ' ', '-', '.', '(', ')'];
        let end = name.rfind(|letter: char| letter.is_ascii_digit()).map_or(name.len(), |index| index + 1);
        let (head, after) = name.split_at(end);
        let before = head.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let number = head[before.len()..].parse().unwrap_or(0);
        let [before, after] = [before, after].map(|part| part.trim_matches(BREAKS));
        Self {
            series: format!("{before}{after}").replace(BREAKS, "").to_lowercase(),
            number,
            title: if before.is_empty() { after } else { before }.into(),
        }
    }
}

/// Attacks that can follow each other on one button.
#[derive(Clone, Debug)]
pub struct AttackString {
    /// What its combo is named after.
    pub name: String,
    /// Indices of attacks, in order. There are at least two.
    pub attacks: Vec<usize>,
    /// Whether it becomes a combo.
    pub is_chosen: bool,
}

/// Some attacks by series, each series in the order of its numbers and under its title.
fn by_series(members: &[usize], name_of: impl Fn(usize) -> String) -> Vec<(String, Vec<usize>)> {
    let mut series = BTreeMap::<_, Vec<_>>::new();
    for &index in members {
        let numbered = Numbered::of(&name_of(index));
        series.entry(numbered.series.clone()).or_default().push((numbered, index));
    }
    let ordered = |mut members: Vec<(Numbered, usize)>| {
        members.sort_by_key(|(numbered, _)| numbered.number);
        members.dedup_by_key(|(numbered, _)| numbered.number);
        let title = members.last().map(|(numbered, _)| numbered.title.clone()).unwrap_or_default();
        (title, members.into_iter().map(|(_, index)| index).collect())
    };
    series.into_values().map(ordered).collect()
}

/// A montage is one string, unless its sections are in several series, as in Light1, Light2, Heavy1 and Heavy2.
fn of_montage(name: &str, members: &[usize], attacks: &[Attack]) -> Vec<AttackString> {
    let mut series = by_series(members, |index| attacks[index].section.clone());
    series.retain(|(_, members)| members.len() > 1);
    if series.len() < 2 {
        return vec![AttackString { name: name.into(), attacks: members.into(), is_chosen: true }];
    }
    let string = |(title, attacks)| AttackString { name: format!("{name}_{title}"), attacks, is_chosen: true };
    series.into_iter().map(string).collect()
}

/// The strings that some attacks could make. One of clips is chosen at first if they look like attacks.
pub(super) fn strings(scan: &Scan, attacks: &[Attack]) -> Vec<AttackString> {
    let animation = |index: usize| &scan.animations[attacks[index].animation];
    let mut of_montages = BTreeMap::<_, Vec<_>>::new();
    let mut of_folders = BTreeMap::<_, Vec<_>>::new();
    for (index, attack) in attacks.iter().enumerate() {
        let file = animation(index).file.as_path();
        // A file with several clips, such as a scene or a model, holds a character of its own.
        let holds_several = [attack.animation.wrapping_sub(1), attack.animation + 1]
            .iter()
            .any(|&neighbour| scan.animations.get(neighbour).is_some_and(|other| other.file == file));
        if attack.section.is_empty() {
            let home = if holds_several { Some(file) } else { file.parent() };
            of_folders.entry(home).or_default().push(index);
        } else {
            of_montages.entry(attack.animation).or_default().push(index);
        }
    }
    let mut strings = Vec::new();
    for members in of_folders.values() {
        for (name, members) in by_series(members, |index| super::attacks::short_name(animation(index))) {
            let has_roles = members.iter().any(|&index| attacks[index].timings.marks_an_attack());
            let is_chosen = has_roles || Words::of(&name).name_an_attack();
            strings.push(AttackString { name, attacks: members, is_chosen });
        }
    }
    for (&montage, members) in &of_montages {
        strings.extend(of_montage(&scan.animations[montage].name, members, attacks));
    }
    strings.retain(|string| string.attacks.len() > 1);
    strings
}
