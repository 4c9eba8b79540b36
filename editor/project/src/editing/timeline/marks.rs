//! The things on a timeline that can be selected and dragged, and the field behind each.

use std::ops::Range;

use combowright_runtime::Time;
use combowright_runtime::assets::Fire;

use super::{BOUNDARIES, Timeline};
use crate::Place;

/// Something on a timeline that can be dragged. A number is an index into the ability's or the node's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// Startup's end and Active's start, while they stand together.
    StartupIntoActive,
    StartupEnd,
    ActiveStart,
    ActiveEnd,
    RecoveryEnd,
    /// The montage's end.
    Length,
    Hit(usize),
    HitEnd(usize),
    Bar(Bar, Part),
    /// A transition's fire time.
    Fire(usize),
}

/// A window, which a timeline draws as a bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bar {
    /// The step's or the opener's transition window.
    Window,
    Montage(usize),
    /// One transition's window.
    Transition(usize),
    /// A cancel that the ability lists.
    Cancel(usize),
    /// When an ability that interrupts can do so, where no cancel is listed for it.
    Interrupt(usize),
    /// The movement cancel.
    Moving,
}

/// The part of a bar that is dragged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Start,
    End,
    /// Both ends, by the start.
    Whole,
}

impl Timeline {
    /// Every mark, with the narrow ones last so that they lie on top.
    pub fn marks(&self) -> Vec<Mark> {
        let mut marks = vec![Mark::Length];
        for bar in self.bars() {
            marks.extend([Part::Whole, Part::Start, Part::End].map(|part| Mark::Bar(bar, part)));
        }
        // Moving can cancel until the end.
        marks.retain(|&mark| mark != Mark::Bar(Bar::Moving, Part::End));
        for (index, listed) in self.transitions.iter().enumerate() {
            if matches!(listed.transition.fire, Fire::At(_)) {
                marks.push(Mark::Fire(index));
            }
        }
        if let Some([startup_end, active_start, ..]) = self.phases {
            marks.extend([Mark::RecoveryEnd, Mark::ActiveEnd]);
            if startup_end == active_start {
                marks.push(Mark::StartupIntoActive);
            } else {
                marks.extend([Mark::StartupEnd, Mark::ActiveStart]);
            }
        }
        for (index, hit) in self.ability.hits.iter().enumerate() {
            if hit.until.is_some() {
                marks.push(Mark::HitEnd(index));
            }
            marks.push(Mark::Hit(index));
        }
        marks
    }

    /// Every bar, from the top.
    pub fn bars(&self) -> impl Iterator<Item = Bar> {
        let window = self.window.is_some().then_some(Bar::Window);
        let montage_windows = (0..self.ability.montage.windows.len()).map(Bar::Montage);
        let transitions = (0..self.transitions.len()).map(Bar::Transition);
        window.into_iter().chain(transitions).chain(montage_windows).chain(self.cancels.iter().map(|row| row.bar))
    }

    /// When a bar's window is open.
    pub fn bar_times(&self, bar: Bar) -> Option<Range<Time>> {
        Some(match bar {
            Bar::Window => self.window.as_ref()?.times.clone(),
            Bar::Montage(index) => {
                let window = self.ability.montage.windows.get(index)?;
                window.start..window.end
            }
            Bar::Transition(index) => self.transitions.get(index)?.transition.window.over(&self.window.as_ref()?.times),
            Bar::Cancel(_) | Bar::Interrupt(_) | Bar::Moving => self.cancel_times(bar)?,
        })
    }

    /// Where a mark stands, if the timeline has it.
    pub fn time(&self, mark: Mark) -> Option<Time> {
        let [startup_end, active_start, active_end, recovery_end] =
            self.phases.map_or([None; 4], |times| times.map(Some));
        match mark {
            Mark::StartupEnd => startup_end,
            Mark::StartupIntoActive | Mark::ActiveStart => active_start,
            Mark::ActiveEnd => active_end,
            Mark::RecoveryEnd => recovery_end,
            Mark::Length => Some(self.ability.montage.length),
            Mark::Hit(index) => Some(self.ability.hits.get(index)?.at),
            Mark::HitEnd(index) => self.ability.hits.get(index)?.until,
            Mark::Bar(bar, Part::End) => Some(self.bar_times(bar)?.end),
            Mark::Bar(bar, _) => Some(self.bar_times(bar)?.start),
            Mark::Fire(index) => match self.transitions.get(index)?.transition.fire {
                Fire::At(time) => Some(time),
                _ => None,
            },
        }
    }

    /// Where a mark stands, and the field that says so.
    pub fn locate(&self, mark: Mark) -> Option<(Time, Place)> {
        self.time(mark).zip(self.field_of(mark))
    }

    /// The field that says where a mark stands.
    pub fn field_of(&self, mark: Mark) -> Option<Place> {
        let [startup_end, active_start, active_end, recovery_end] = BOUNDARIES;
        Some(match mark {
            Mark::StartupEnd => self.phases_place.at(startup_end),
            Mark::StartupIntoActive | Mark::ActiveStart => self.phases_place.at(active_start),
            Mark::ActiveEnd => self.phases_place.at(active_end),
            Mark::RecoveryEnd => self.phases_place.at(recovery_end),
            Mark::Length => self.key.at("montage").at("length"),
            Mark::Hit(index) => self.key.at("hits").at(index).at("at"),
            Mark::HitEnd(index) => self.key.at("hits").at(index).at("until"),
            Mark::Bar(bar, part) => self.bar_field(bar, part)?,
            Mark::Fire(index) => self.transitions.get(index)?.place.at("fire"),
        })
    }

    /// The fields that a mark stands for. The phases go together, since one boundary moves the later ones.
    pub fn fields_of(&self, mark: Mark) -> Vec<Place> {
        let Some((_, place)) = self.locate(mark) else { return Vec::new() };
        match mark {
            _ if place.is_within(&self.phases_place) => vec![self.phases_place.clone()],
            Mark::Bar(bar, Part::Whole) => [place].into_iter().chain(self.bar_field(bar, Part::End)).collect(),
            _ => vec![place],
        }
    }

    fn bar_field(&self, bar: Bar, part: Part) -> Option<Place> {
        let is_end = part == Part::End;
        let window = match bar {
            Bar::Montage(index) => {
                let window = self.key.at("montage").at("windows").at(index);
                return Some(if is_end { window.at("end") } else { window.at("start") });
            }
            Bar::Cancel(index) => {
                let cancel = self.key.at("cancels").at(index);
                return Some(if is_end { cancel.at("until") } else { cancel.at("from") });
            }
            Bar::Interrupt(_) => return Some(self.key.at("cancels")),
            Bar::Moving => return Some(self.key.at("move_cancel").at("from")),
            Bar::Window => self.window.as_ref()?.place.clone(),
            Bar::Transition(index) => self.transitions.get(index)?.place.at("window"),
        };
        Some(if is_end { window.at("close") } else { window.at("open") })
    }

    /// A mark in a designer's words.
    pub fn name(&self, mark: Mark) -> String {
        match mark {
            Mark::StartupIntoActive | Mark::ActiveStart => "Active start".into(),
            Mark::StartupEnd => "Startup end".into(),
            Mark::ActiveEnd => "Active end".into(),
            Mark::RecoveryEnd => "Recovery end".into(),
            Mark::Length => "Montage end".into(),
            Mark::Hit(index) => format!("Hit {}", index + 1),
            Mark::HitEnd(index) => format!("Hit {} end", index + 1),
            Mark::Fire(index) => format!("Transition {} fires", index + 1),
            Mark::Bar(bar, Part::Start) => format!("{} opens", self.bar_name(bar)),
            Mark::Bar(bar, Part::End) => format!("{} closes", self.bar_name(bar)),
            Mark::Bar(bar, Part::Whole) => self.bar_name(bar),
        }
    }

    fn bar_name(&self, bar: Bar) -> String {
        match bar {
            Bar::Window => "Window".into(),
            Bar::Montage(index) => format!("Montage window {}", index + 1),
            Bar::Transition(index) => format!("Transition {} window", index + 1),
            Bar::Moving => "Cancel by moving".into(),
            Bar::Cancel(_) | Bar::Interrupt(_) => {
                format!("Cancel by {}", self.cancel_row(bar).map_or("", |row| &row.title))
            }
        }
    }
}

impl Bar {
    pub fn is_cancel(self) -> bool {
        matches!(self, Self::Cancel(_) | Self::Interrupt(_) | Self::Moving)
    }
}
