//! The values that an ability takes from a stretch of an animation, once its notifies have roles.

use std::collections::BTreeMap;
use std::ops::Range;

use combowright_runtime::Time;
use combowright_runtime::assets::{SourceSpan, SourceTimings};
use serde_json::{Value, json};

use super::roles::{Mapping, Role};
use crate::engines::{Animation, Notify};

/// A notify that was snapped to a section's start may be saved a hair before it.
const SLACK: Time = Time::from_flicks(Time::from_millis(1).flicks() / 5);

/// How long Active lasts after a hit of one instant.
const ACTIVE_AFTER_INSTANT: Time = Time::from_millis(100);

/// An instant, or a stretch of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: Time,
    pub end: Option<Time>,
}

/// A time in an ability, with the notify that gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub span: Span,
    /// Its label, or those of the two notifies that start and end it. Empty if that is not known.
    pub notify: String,
}

/// Its times are from the start of the stretch.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timings {
    pub length: Time,
    pub play_rate: f64,
    pub hits: Vec<Mark>,
    pub opens: Option<Mark>,
    pub closes: Option<Mark>,
    /// The montage windows, by tag.
    pub tags: BTreeMap<String, Vec<Mark>>,
}

impl Span {
    pub fn instant(start: Time) -> Self {
        Self { start, end: None }
    }

    /// One with no length is an instant.
    pub fn between(start: Time, end: Time) -> Self {
        Self { start, end: Some(end).filter(|&end| end > start) }
    }

    pub fn last(self) -> Time {
        self.end.unwrap_or(self.start)
    }
}

impl Mark {
    pub fn unnamed(span: Span) -> Self {
        Self { span, notify: String::new() }
    }
}

/// Files hold six or seven digits. A time that is that near a frame is on it, and any other gets six decimals.
fn tidied(time: Time) -> Time {
    const FRAMES: f64 = 120.0;
    let seconds = time.seconds();
    let on_frame = (seconds * FRAMES).round() / FRAMES;
    Time::from_seconds(if (on_frame - seconds).abs() < 6e-6 { on_frame } else { (seconds * 1e6).round() / 1e6 })
}

/// A stretch of an animation, and the notifies in it that have roles.
struct Stretch<'a> {
    range: Range<Time>,
    animation: &'a Animation,
    roles: Vec<(&'a Notify, &'a Role)>,
}

impl Stretch<'_> {
    fn local(&self, time: Time) -> Time {
        tidied(time.clamp(self.range.start, self.range.end) - self.range.start)
    }

    /// A time on the border of two sections starts something in the later one.
    fn holds_start(&self, time: Time) -> bool {
        let is_last = self.range.end == self.animation.length;
        let end = if is_last { self.range.end + SLACK } else { self.range.end - SLACK };
        (self.range.start - SLACK..end).contains(&time)
    }

    /// And it ends something in the earlier one.
    fn holds_end(&self, time: Time) -> bool {
        (self.range.start + SLACK..=self.range.end + SLACK).contains(&time)
    }

    fn mark(&self, start: Time, end: Time, notify: String) -> Mark {
        Mark { span: Span::between(self.local(start), self.local(end)), notify }
    }

    fn with_role<'b>(&'b self, wanted: &'b Role) -> impl Iterator<Item = &'b Notify> {
        self.roles.iter().filter(move |(_, role)| *role == wanted).map(|&(notify, _)| notify)
    }

    /// A hit that is started lasts until the next end, the next start, or else the end of the stretch.
    fn hits(&self) -> Vec<Mark> {
        let whole = self.with_role(&Role::Hit).filter(|notify| self.holds_start(notify.time));
        let mut hits: Vec<_> = whole.map(|notify| self.mark(notify.time, notify.end(), notify.label())).collect();
        let starts: Vec<_> = self.with_role(&Role::HitStart).filter(|notify| self.holds_start(notify.time)).collect();
        for start in &starts {
            let next_start = starts.iter().map(|other| other.time).find(|&time| time > start.time);
            let limit = next_start.unwrap_or(self.range.end);
            let end = self.with_role(&Role::HitEnd).find(|end| start.time < end.end() && end.end() <= limit + SLACK);
            hits.push(match end {
                Some(end) => self.mark(start.time, end.end(), format!("{} and {}", start.label(), end.label())),
                None => self.mark(start.time, limit, start.label()),
            });
        }
        hits.sort_by_key(|hit| hit.span);
        // Two hitboxes that are on together are one blow.
        hits.dedup_by_key(|hit| hit.span);
        hits
    }

    /// The window runs from its first opening to the last closing after that. With no opening, it opens at the last hit.
    fn window(&self, hits: &[Mark]) -> (Option<Mark>, Option<Mark>) {
        let instant = |time: Time, notify: &Notify| self.mark(time, time, notify.label());
        let openers = self.with_role(&Role::Window).chain(self.with_role(&Role::WindowOpen));
        let opener = openers.filter(|notify| self.holds_start(notify.time)).min_by_key(|notify| notify.time);
        let states = self.with_role(&Role::Window).filter(|notify| notify.is_state() && self.holds_start(notify.time));
        let closers = self.with_role(&Role::WindowClose).filter(|notify| self.holds_end(notify.end()));
        let closer = states.chain(closers).max_by_key(|notify| notify.end());
        let opens = opener.map(|notify| instant(notify.time, notify));
        let closes = closer.map(|notify| instant(notify.end(), notify));
        let opening = opens.as_ref().or(hits.last());
        let is_after_opening = |closes: &Mark| opening.is_none_or(|opening| opening.span.start < closes.span.start);
        let closes = closes.filter(is_after_opening);
        (opens, closes)
    }

    /// A state gives its own stretch. Instants of one tag turn it on and off in turn.
    fn tags(&self) -> BTreeMap<String, Vec<Mark>> {
        let mut tags = BTreeMap::<_, Vec<_>>::new();
        let mut add = |tag: &str, mark: Mark| {
            if mark.span.end.is_some_and(|end| end - mark.span.start > SLACK) {
                tags.entry(tag.to_owned()).or_default().push(mark);
            }
        };
        let mut turned_on = BTreeMap::<_, &Notify>::new();
        for (notify, tag) in self.roles.iter().filter_map(|&(notify, role)| Some((notify, role.tag()?))) {
            if notify.is_state() {
                add(tag, self.mark(notify.time, notify.end(), notify.label()));
            } else if let Some(on) = turned_on.remove(tag) {
                add(tag, self.mark(on.time, notify.time, format!("{} and {}", on.label(), notify.label())));
            } else if self.holds_start(notify.time) {
                turned_on.insert(tag, notify);
            }
        }
        for (tag, on) in turned_on {
            add(tag, self.mark(on.time, self.range.end, on.label()));
        }
        for marks in tags.values_mut() {
            marks.sort_by_key(|mark| mark.span);
        }
        tags
    }
}

impl Timings {
    /// Those of a stretch of an animation.
    pub fn of(animation: &Animation, range: Range<Time>, mapping: &Mapping) -> Self {
        let roles = animation.notifies.iter().filter_map(|notify| Some((notify, mapping.role_of(notify)?)));
        let stretch = Stretch { range: range.clone(), animation, roles: roles.collect() };
        let hits = stretch.hits();
        let (opens, closes) = stretch.window(&hits);
        let play_rate = (animation.rate_scale.abs() * 1e6).round() / 1e6;
        Self {
            length: stretch.local(range.end),
            play_rate: if play_rate > 0.0 { play_rate } else { 1.0 },
            hits,
            opens,
            closes,
            tags: stretch.tags(),
        }
    }

    /// Those that an ability last took.
    pub fn taken(taken: &SourceTimings) -> Self {
        let mark = |span: &SourceSpan| Mark::unnamed(Span { start: span.start, end: span.end });
        let instant = |time: Time| Mark::unnamed(Span::instant(time));
        let mut tags = BTreeMap::<_, Vec<_>>::new();
        for window in &taken.tags {
            tags.entry(window.tag.as_deref().unwrap_or_default().to_owned()).or_default().push(mark(window));
        }
        Self {
            length: taken.length,
            play_rate: taken.play_rate,
            hits: taken.hits.iter().map(mark).collect(),
            opens: taken.window.open.map(instant),
            closes: taken.window.close.map(instant),
            tags,
        }
    }

    pub fn open(&self) -> Option<Time> {
        self.opens.as_ref().map(|mark| mark.span.start)
    }

    pub fn close(&self) -> Option<Time> {
        self.closes.as_ref().map(|mark| mark.span.start)
    }

    pub fn marks_an_attack(&self) -> bool {
        !self.hits.is_empty() || self.opens.is_some()
    }

    /// As the `window` of an ability or a step.
    pub fn window_json(&self) -> Value {
        json!({ "open": self.open(), "close": self.close() })
    }

    /// As an ability's `montage.windows`.
    pub fn tags_json(&self) -> Vec<Value> {
        let windows = self.tags.iter().flat_map(|(tag, marks)| marks.iter().map(move |mark| (tag, mark.span)));
        windows.map(|(tag, span)| json!({ "tag": tag, "start": span.start, "end": span.last() })).collect()
    }

    /// As a source's `taken`.
    pub fn taken_json(&self) -> Value {
        let hits: Vec<_> =
            self.hits.iter().map(|hit| json!({ "start": hit.span.start, "end": hit.span.end })).collect();
        json!({
            "length": self.length, "play_rate": self.play_rate, "hits": hits, "window": self.window_json(),
            "tags": self.tags_json(),
        })
    }

    /// The four phase boundaries, with Active from the first hit to the end of the last. None without a hit.
    pub fn phases(&self) -> Option<[Time; 4]> {
        let start = self.hits.iter().map(|hit| hit.span.start).min()?.min(self.length);
        let end_of = |hit: &Mark| hit.span.end.unwrap_or(hit.span.start + ACTIVE_AFTER_INSTANT);
        let end = self.hits.iter().map(end_of).max()?.clamp(start, self.length);
        Some([start, start, end, self.length])
    }

    /// A step's phases. A step is over when its window closes, so its Recovery ends there.
    pub fn step_phases(&self) -> Option<[Time; 4]> {
        let [startup_end, active_start, active_end, length] = self.phases()?;
        Some([startup_end, active_start, active_end, self.close().unwrap_or(length).clamp(active_end, length)])
    }
}
