//! A short notation for presses and directions: `0 Light; 36f Light; +20f forward+Heavy 1s`.

use std::collections::VecDeque;

use combowright_runtime::assets::{Cue, CueAction, Direction};
use combowright_runtime::{Input, InputName, Time};

use super::strokes::{Keystroke, TAP, cue, is_players, pressed, released, strokes};
use crate::Project;
use crate::editing::graph::direction_words;

pub(crate) const DIRECTIONS: [Direction; 9] = {
    use Direction::*;
    [Neutral, Forward, Back, Left, Right, ForwardLeft, ForwardRight, BackLeft, BackRight]
};

/// One entry of the text.
struct Entry {
    at: Time,
    is_relative: bool,
    what: String,
}

/// Writes the presses and directions of some cues. The text reads back the same.
pub fn write(project: &Project, cues: &[Cue]) -> String {
    // A gap counts from the entry before it, so what was typed as one entry has to stay one.
    if cues.iter().any(|cue| cue.relative) {
        let text = joined(project, entries(project, cues, true));
        let players = || cues.iter().filter(|cue| is_players(cue));
        if read(project, &text, &[]).is_ok_and(|read| read.iter().eq(players())) {
            return text;
        }
    }
    joined(project, entries(project, cues, false))
}

fn time_text(project: &Project, time: Time) -> String {
    project.timebase().editable(time).replace(' ', "")
}

fn joined(project: &Project, entries: Vec<Entry>) -> String {
    let mut previous = Time::ZERO;
    let mut texts = Vec::new();
    for Entry { at, is_relative, what } in entries {
        texts.push(match is_relative && at >= previous {
            true => format!("+{} {what}", time_text(project, at - previous)),
            false => format!("{} {what}", time_text(project, at)),
        });
        previous = at;
    }
    texts.join("; ")
}

/// With `joins`, buttons and a direction that are held together make one entry, such as `forward+Heavy`.
fn entries(project: &Project, cues: &[Cue], joins: bool) -> Vec<Entry> {
    let mut left: VecDeque<_> = strokes(cues).into_iter().filter(|stroke| is_players(&cues[stroke.cue])).collect();
    let mut entries = Vec::new();
    while let Some(stroke) = left.pop_front() {
        let first = &cues[stroke.cue];
        let together = if joins { take_held_together(cues, stroke, &mut left) } else { None };
        let held = stroke.release.map(|release| cues[release].t - first.t);
        let CueAction::Input(input) = &first.action else { continue };
        let what = match (together, input, held) {
            (Some((names, TAP)), ..) => names,
            (Some((names, held)), ..) => format!("{names} {}", time_text(project, held)),
            (_, Input::Press(input), Some(TAP)) if direction(input).is_none() => input.to_string(),
            (_, Input::Press(input), Some(held)) => format!("{input} {}", time_text(project, held)),
            (_, Input::Press(input), None) => format!("press {input}"),
            (_, Input::Release(input), _) => format!("release {input}"),
            (_, Input::Direction(direction), _) => direction_words(*direction).into(),
            _ => continue,
        };
        entries.push(Entry { at: first.t, is_relative: first.relative, what });
    }
    entries
}

/// Takes out of `left` the presses that are held together with a stroke, and the stick's return if it is a direction.
/// It gives their names with pluses between them, and how long they are held.
fn take_held_together(cues: &[Cue], stroke: Keystroke, left: &mut VecDeque<Keystroke>) -> Option<(String, Time)> {
    let at = cues[stroke.cue].t;
    let end_of = |stroke: &Keystroke| Some(cues[stroke.release?].t);
    let end = end_of(left.front()?)?;
    let count = left.iter().take_while(|other| cues[other.cue].t == at && end_of(other) == Some(end)).count();
    if count == 0 {
        return None;
    }
    let mut names = vec![match &cues[stroke.cue].action {
        CueAction::Input(Input::Press(input)) if end_of(&stroke) == Some(end) => input.to_string(),
        CueAction::Input(Input::Direction(direction)) => {
            let neutral = CueAction::Input(Input::Direction(Direction::Neutral));
            left.remove(left.iter().position(|other| cues[other.cue].t == end && cues[other.cue].action == neutral)?);
            direction_words(*direction).into()
        }
        _ => return None,
    }];
    names.extend(left.drain(..count).filter_map(|other| pressed(&cues[other.cue])).map(ToString::to_string));
    Some((names.join("+"), end - at))
}

/// Replaces the presses and directions among `cues` by those of a text. The result is in time order.
pub fn read(project: &Project, text: &str, cues: &[Cue]) -> Result<Vec<Cue>, String> {
    let mut read: Vec<_> = cues.iter().filter(|cue| !is_players(cue)).cloned().collect();
    let mut at = Time::ZERO;
    let entries = text.split([';', '\n']).flat_map(|part| part.split(", ")).map(str::trim);
    for entry in entries.filter(|entry| !entry.is_empty()) {
        let Some((when, what)) = entry.split_once(char::is_whitespace) else {
            return Err(format!("\"{entry}\" needs a time and an input, such as \"12f Light\"."));
        };
        let time = project.timebase().parse(when)?;
        if time < Time::ZERO {
            return Err(format!("\"{entry}\" has a negative time."));
        }
        at = if when.starts_with('+') { at + time } else { time };
        let mut entry_cues = read_action(project, what.trim(), at)?;
        // A release goes with its press.
        for cue in entry_cues.iter_mut().filter(|cue| released(cue).is_none()) {
            cue.relative = when.starts_with('+');
        }
        if entry_cues.iter().any(|cue| cue.t > Time::LIMIT) {
            return Err(format!("\"{entry}\" goes past the limit of 24 hours."));
        }
        read.extend(entry_cues);
    }
    read.sort_by_key(|cue| cue.t);
    Ok(read)
}

fn direction(word: &str) -> Option<Direction> {
    DIRECTIONS.into_iter().find(|&direction| direction_words(direction).eq_ignore_ascii_case(&word.replace('_', "-")))
}

/// The project's input of a name, in any case.
fn find_input(project: &Project, name: &str) -> Result<InputName, String> {
    let ids = || project.settings().inputs.iter().map(|input| &input.id);
    let found =
        ids().find(|id| id.as_str() == name).or_else(|| ids().find(|id| id.to_lowercase() == name.to_lowercase()));
    found.cloned().ok_or_else(|| {
        let known: Vec<_> = ids().map(|id| id.as_str()).collect();
        format!("\"{name}\" is not an input. The project has {}.", known.join(", "))
    })
}

/// The cues of what follows an entry's time.
fn read_action(project: &Project, what: &str, at: Time) -> Result<Vec<Cue>, String> {
    if let Some(direction) = direction(what) {
        return Ok(vec![cue(at, Input::Direction(direction))]);
    } else if find_input(project, what).is_ok() {
        return read_buttons(project, what, at, TAP);
    }
    if let Some(name) = what.strip_prefix("press ") {
        return Ok(vec![cue(at, Input::Press(find_input(project, name.trim())?))]);
    } else if let Some(name) = what.strip_prefix("release ") {
        return Ok(vec![cue(at, Input::Release(find_input(project, name.trim())?))]);
    }
    match what.rsplit_once(' ') {
        Some((buttons, held)) if held.starts_with(|first: char| first.is_ascii_digit() || first == '.') => {
            read_buttons(project, buttons.trim(), at, project.timebase().parse(held)?)
        }
        _ => read_buttons(project, what, at, TAP),
    }
}

/// The cues for holding buttons and a direction together, such as `forward+Heavy`.
fn read_buttons(project: &Project, text: &str, at: Time, held: Time) -> Result<Vec<Cue>, String> {
    // An input's own name may have a plus in it.
    let parts = if find_input(project, text).is_ok() { vec![text] } else { text.split('+').map(str::trim).collect() };
    let mut cues = Vec::new();
    for part in parts {
        let (down, up) = match (find_input(project, part), direction(part)) {
            (Ok(input), _) => (Input::Press(input.clone()), Input::Release(input)),
            (_, Some(direction)) => (Input::Direction(direction), Input::Direction(Direction::Neutral)),
            (Err(cause), None) => return Err(cause),
        };
        cues.push(cue(at, down));
        cues.push(cue(at + held, up));
    }
    Ok(cues)
}
