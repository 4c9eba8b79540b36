//! A short notation for presses and directions: `0 Light; 36f Light; +20f forward+Heavy 1s`.

use combowright_runtime::assets::{Cue, CueAction, Direction};
use combowright_runtime::{Input, InputName, Time};

use super::strokes::{TAP, cue, is_players, strokes};
use crate::Project;
use crate::editing::graph::direction_words;

pub(crate) const DIRECTIONS: [Direction; 9] = {
    use Direction::*;
    [Neutral, Forward, Back, Left, Right, ForwardLeft, ForwardRight, BackLeft, BackRight]
};

/// The presses and directions of some cues. It reads back the same.
pub fn write(project: &Project, cues: &[Cue]) -> String {
    let time = |time| project.timebase().editable(time).replace(' ', "");
    let entries = strokes(cues).into_iter().filter_map(|stroke| {
        let at = cues[stroke.cue].t;
        let CueAction::Input(input) = &cues[stroke.cue].action else { return None };
        let what = match (input, stroke.release.map(|release| cues[release].t - at)) {
            (Input::Press(input), Some(TAP)) if direction(input).is_none() => input.to_string(),
            (Input::Press(input), Some(held)) => format!("{input} {}", time(held)),
            (Input::Press(input), None) => format!("press {input}"),
            (Input::Release(input), _) => format!("release {input}"),
            (Input::Direction(direction), _) => direction_words(*direction).into(),
            _ => return None,
        };
        Some(format!("{} {what}", time(at)))
    });
    entries.collect::<Vec<_>>().join("; ")
}

/// `cues` with their presses and directions replaced by those of a text, in time order.
pub fn read(project: &Project, text: &str, cues: &[Cue]) -> Result<Vec<Cue>, String> {
    let (mut read, mut last): (Vec<_>, _) = (cues.iter().filter(|cue| !is_players(cue)).cloned().collect(), Time::ZERO);
    for entry in
        text.split([';', '\n']).flat_map(|part| part.split(", ")).map(str::trim).filter(|entry| !entry.is_empty())
    {
        let (when, what) = entry
            .split_once(char::is_whitespace)
            .ok_or_else(|| format!("\"{entry}\" needs a time and an input, such as \"12f Light\"."))?;
        let time = project.timebase().parse(when)?;
        last = if when.starts_with('+') { last + time } else { time };
        if time < Time::ZERO {
            return Err(format!("\"{entry}\" has a negative time."));
        }
        read.extend(action(project, what.trim())?.into_iter().map(|(after, input)| cue(last + after, input)));
    }
    read.sort_by_key(|cue| cue.t);
    Ok(read)
}

fn direction(word: &str) -> Option<Direction> {
    DIRECTIONS.into_iter().find(|&direction| direction_words(direction).eq_ignore_ascii_case(&word.replace('_', "-")))
}

/// What an entry does, each with its delay.
fn action(project: &Project, what: &str) -> Result<Vec<(Time, Input)>, String> {
    let inputs = || project.settings().inputs.iter().map(|input| &input.id);
    let input = |name: &str| -> Result<InputName, String> {
        let found = inputs()
            .find(|id| id.as_str() == name)
            .or_else(|| inputs().find(|id| id.to_lowercase() == name.to_lowercase()));
        found.cloned().ok_or_else(|| {
            format!(
                "\"{name}\" is not an input. The project has {}.",
                inputs().map(|id| id.as_str()).collect::<Vec<_>>().join(", ")
            )
        })
    };
    if let Some(direction) = direction(what) {
        return Ok(vec![(Time::ZERO, Input::Direction(direction))]);
    }
    let (keys, held) = match (what.split_once(' '), what.rsplit_once(' ')) {
        _ if input(what).is_ok() => (what, TAP),
        (Some(("press", name)), _) => return Ok(vec![(Time::ZERO, Input::Press(input(name.trim())?))]),
        (Some(("release", name)), _) => return Ok(vec![(Time::ZERO, Input::Release(input(name.trim())?))]),
        (_, Some((keys, held))) if held.starts_with(|first: char| first.is_ascii_digit() || first == '.') => {
            (keys.trim(), project.timebase().parse(held)?)
        }
        _ => (what, TAP),
    };
    let parts = if input(keys).is_ok() { vec![keys] } else { keys.split('+').map(str::trim).collect() };
    let mut actions = Vec::new();
    for part in parts {
        actions.extend(match (input(part), direction(part)) {
            (Ok(input), _) => [(Time::ZERO, Input::Press(input.clone())), (held, Input::Release(input))],
            (_, Some(direction)) => {
                [(Time::ZERO, Input::Direction(direction)), (held, Input::Direction(Direction::Neutral))]
            }
            (Err(cause), None) => return Err(cause),
        });
    }
    Ok(actions)
}
