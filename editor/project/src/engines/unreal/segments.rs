//! The notifies that a montage inherits from the sequences that it plays.

use combowright_runtime::Time;

use super::archive::Result;
use super::package::{Package, SLOTS};
use super::properties::Properties;
use crate::engines::{Animation, MOST_NOTIFIES, Notify, ReadError, time};

/// A file holds single precision, so a notify at a segment's very end may lie a hair past it.
const SLACK: Time = Time::from_flicks(Time::from_millis(1).flicks() / 100);

/// A stretch of a sequence, at a place on a montage's track.
pub(super) struct Segment {
    /// As in `/Game/Animations/Slash`.
    pub sequence: String,
    /// Which of the montage's slots it is in.
    pub slot: usize,
    position: Time,
    from: Time,
    to: Time,
    play_rate: f64,
    loops: usize,
}

/// The segments in every slot of a montage, or in the one track of a composite.
pub(super) fn segments(package: &Package, asset: &Properties<'_>) -> Result<Vec<Segment>> {
    let mut tracks = Vec::from_iter(asset.fields("AnimationTrack")?);
    for slot in asset.items(SLOTS)? {
        tracks.extend(slot.fields("AnimTrack")?);
    }
    let mut segments = Vec::new();
    for (slot, track) in tracks.iter().enumerate() {
        for segment in track.items("AnimSegments")? {
            let Some(sequence) = package.package_of(segment.object("AnimReference")?) else { continue };
            segments.push(Segment {
                sequence,
                slot,
                position: time(segment.number_or("StartPos", 0.0)?)?,
                from: time(segment.number_or("AnimStartTime", 0.0)?)?,
                to: time(segment.number_or("AnimEndTime", 0.0)?)?,
                play_rate: segment.number_or("AnimPlayRate", 1.0)?,
                loops: segment.number_or("LoopingCount", 1.0)?.max(1.0) as usize,
            });
        }
    }
    if segments.len() > MOST_NOTIFIES { Err(ReadError::too_many_notifies()) } else { Ok(segments) }
}

impl Segment {
    /// The sequence's notifies on the montage's timeline, up to its `length`. A state is cut to the part that plays.
    pub fn notifies(&self, sequence: &Animation, length: Time) -> Result<Vec<Notify>> {
        // As in the engine, a rate of zero plays at 1.
        let rate = Some(self.play_rate * sequence.rate_scale).filter(|rate| rate.abs() > 1e-8).unwrap_or(1.0);
        let one_loop: Vec<_> = sequence.notifies.iter().filter_map(|notify| self.within_loop(notify, rate)).collect();
        let loop_length = (self.to - self.from).at_rate(rate.abs());
        let mut notifies = Vec::new();
        let mut start = self.position;
        for _ in 0..self.loops {
            if one_loop.is_empty() || start > length {
                break;
            }
            if notifies.len() > MOST_NOTIFIES {
                return Err(ReadError::too_many_notifies());
            }
            notifies.extend(one_loop.iter().map(|notify| Notify { time: start + notify.time, ..notify.clone() }));
            start += loop_length;
        }
        notifies.retain(|notify| notify.time <= length + SLACK && notify.duration <= Time::LIMIT);
        Ok(notifies)
    }

    /// A notify, timed from the start of one loop, if the segment plays it.
    fn within_loop(&self, notify: &Notify, rate: f64) -> Option<Notify> {
        let is_played = if notify.duration == Time::ZERO {
            self.from - SLACK <= notify.time && notify.time <= self.to + SLACK
        } else {
            notify.time < self.to - SLACK && notify.end() > self.from + SLACK
        };
        if !is_played || self.to <= self.from {
            return None;
        }
        let start = notify.time.clamp(self.from, self.to);
        let end = notify.end().clamp(self.from, self.to);
        let played_before = if rate > 0.0 { start - self.from } else { self.to - end };
        Some(Notify {
            time: played_before.at_rate(rate.abs()),
            duration: (end - start).at_rate(rate.abs()),
            is_inherited: true,
            ..notify.clone()
        })
    }
}
