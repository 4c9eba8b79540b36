//! The rows of a timeline that show what can cancel its move. The runtime says when each can.

use std::ops::Range;
use std::sync::Arc;

use combowright_runtime::{CancelTimes, Library, Time};
use serde_json::json;

use super::{Bar, Mark, Part, Timeline};
use crate::editing::graph::Node;
use crate::editing::moveset::holder_of;
use crate::wording::leaf;
use crate::{Edit, Project};

/// One thing that can cancel a move.
#[derive(Clone, Debug)]
pub struct CancelRow {
    pub bar: Bar,
    /// The ability's name, or "Moving".
    pub title: String,
    /// The stretches in which it can.
    pub open: Vec<Range<Time>>,
    /// What else there is to know, such as why it never can.
    pub remark: String,
}

impl Timeline {
    /// The rows that the ability's own fields give, whoever plays it.
    pub(super) fn authored_cancels(&self) -> Vec<CancelRow> {
        let listed = self.ability.cancels.iter().enumerate().map(|(index, it)| (Bar::Cancel(index), it.by.as_str()));
        let moving = self.ability.move_cancel.as_ref().map(|_| (Bar::Moving, "Moving"));
        let row = |(bar, title): (Bar, &str)| CancelRow {
            bar,
            title: title.into(),
            open: Vec::from_iter(self.bar_times(bar)),
            remark: String::new(),
        };
        listed.chain(moving).map(row).collect()
    }

    /// Works the rows out for a character who has the move: `preferred` if that one does.
    pub fn resolve_cancels_for_holder(&mut self, project: &Project, library: &Arc<Library>, preferred: Option<&str>) {
        if let Some(holder) = holder_of(project, library, &self.key.id, preferred) {
            self.resolve_cancels(library, &holder.id);
        }
    }

    /// Works the rows out for a character who plays the move.
    pub fn resolve_cancels(&mut self, library: &Library, character: &str) {
        let step = self.window.as_ref().map(|window| &window.place);
        let Some((id, ability)) = library.id(character).zip(library.id(&self.key.id)) else { return };
        let step = step.and_then(|step| library.id(&step.key.id).zip(library.id(Node::of(step)?.id()?)));
        let mut rows = self.authored_cancels();
        let found = library.cancel_times(id, ability, step);
        let name_of = |times: &CancelTimes| times.by.map(|by| library.name(by));
        let needs =
            |times: &CancelTimes| times.needs.map(|tag| format!("if {}", leaf(library.name(tag)))).unwrap_or_default();
        for row in &mut rows {
            let by = (row.bar != Bar::Moving).then_some(row.title.as_str());
            let authored = row.open.pop().unwrap_or_default();
            let Some(times) = found.iter().find(|times| name_of(times) == by) else {
                row.remark = format!("{character} has no input for it");
                continue;
            };
            let within = |open: &Range<Time>| open.start.max(authored.start)..open.end.min(authored.end);
            row.open = times.open.iter().map(within).filter(|open| !open.is_empty()).collect();
            row.remark = needs(times);
        }
        for times in &found {
            let is_listed = |by: &&str| self.ability.cancels.iter().any(|cancel| *cancel.by == **by);
            let Some(by) = name_of(times).filter(|by| !is_listed(by)) else { continue };
            let bar = Bar::Interrupt(rows.len());
            rows.push(CancelRow { bar, title: by.into(), open: times.open.clone(), remark: needs(times) });
        }
        // A row keeps its place when a drag makes it a listed cancel.
        rows.sort_by(|one, other| (one.bar == Bar::Moving, &one.title).cmp(&(other.bar == Bar::Moving, &other.title)));
        self.cancels = rows;
    }

    pub fn cancel_row(&self, bar: Bar) -> Option<&CancelRow> {
        self.cancels.iter().find(|row| row.bar == bar)
    }

    /// The stretch of a cancel's row that is dragged. For an ability that interrupts, that is the last.
    pub(super) fn cancel_times(&self, bar: Bar) -> Option<Range<Time>> {
        let length = self.ability.montage.length;
        Some(match bar {
            Bar::Cancel(index) => {
                let cancel = self.ability.cancels.get(index)?;
                cancel.from..cancel.until.unwrap_or(length)
            }
            Bar::Moving => self.ability.move_cancel.as_ref()?.from..length,
            _ => self.cancel_row(bar)?.open.last().cloned().unwrap_or(length..length),
        })
    }

    /// What a mark has become once it is moved. Moving the row of an ability that interrupts lists it as a cancel.
    pub fn once_moved(&self, mark: Mark) -> Mark {
        match mark {
            Mark::Bar(Bar::Interrupt(_), part) => Mark::Bar(Bar::Cancel(self.ability.cancels.len()), part),
            mark => mark,
        }
    }

    /// The edit for dragging a cancel. One that lasts to the montage's end goes on doing so.
    pub(super) fn drag_cancel(&self, bar: Bar, part: Part, wanted: Time, frame: Time) -> Option<Edit> {
        let length = self.ability.montage.length;
        let old = self.cancel_times(bar)?;
        let width = old.end - old.start;
        let new = match part {
            Part::End => old.start..wanted.min(length).max(old.start + frame),
            Part::Whole if old.end < length => {
                let start = wanted.min(length - width).max(Time::ZERO);
                start..start + width
            }
            Part::Start | Part::Whole => wanted.min(old.end - frame).max(Time::ZERO)..old.end,
        };
        if new == old {
            return Some(Edit::Many(Vec::new()));
        }
        let until = Some(new.end).filter(|&end| end < length);
        Some(match bar {
            Bar::Moving => Edit::set(self.key.at("move_cancel").at("from"), new.start),
            Bar::Cancel(index) => {
                let place = self.key.at("cancels").at(index);
                Edit::Many(vec![Edit::set(place.at("from"), new.start), Edit::set(place.at("until"), until)])
            }
            _ => {
                let cancel = json!({ "by": self.cancel_row(bar)?.title, "from": new.start, "until": until });
                Edit::Push(self.key.at("cancels"), cancel)
            }
        })
    }
}
