//! Times as designers read and type them: frames, milliseconds or seconds.

use combowright_runtime::Time;
use combowright_runtime::assets::{Settings, TimeUnit};

use crate::wording::number;

/// A project's frame rate and its unit of time, for display and snapping.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timebase {
    frame_rate: f64,
    unit: TimeUnit,
    is_for_json: bool,
}

impl Timebase {
    pub const RATES: std::ops::RangeInclusive<f64> = 1.0..=1000.0;

    /// It shows frames. A rate that the validator would refuse reads as 60.
    pub fn new(frame_rate: f64) -> Self {
        let frame_rate = if Self::RATES.contains(&frame_rate) { frame_rate } else { 60.0 };
        Self { frame_rate, unit: TimeUnit::Frames, is_for_json: false }
    }

    pub fn of(settings: &Settings) -> Self {
        Self { unit: settings.time_unit, ..Self::new(settings.frame_rate) }
    }

    /// For messages in JSON. Programs read those, so each keeps its own unit, whatever the setting.
    pub fn for_json(self) -> Self {
        Self { is_for_json: true, ..Self::new(self.frame_rate) }
    }

    pub fn is_for_json(self) -> bool {
        self.is_for_json
    }

    pub fn shows_frames(self) -> bool {
        self.unit == TimeUnit::Frames
    }

    /// A time in the project's unit: "12f" or "0.2 s". Every time that a designer reads is written by this.
    pub fn words(self, time: Time) -> String {
        if self.shows_frames() { self.in_frames(time) } else { in_seconds(time) }
    }

    /// A time as a number of the project's unit, for a ruler or an axis.
    pub fn amount(self, time: Time) -> f64 {
        if self.shows_frames() { self.frames(time) } else { time.seconds() }
    }

    /// The time that a number of the project's unit stands for.
    pub fn time_of(self, amount: f64) -> Time {
        if self.shows_frames() { self.time(amount) } else { Time::from_seconds(amount) }
    }

    pub fn frames(self, time: Time) -> f64 {
        time.seconds() * self.frame_rate
    }

    pub fn time(self, frames: f64) -> Time {
        Time::from_seconds(frames / self.frame_rate)
    }

    pub fn frame(self) -> Time {
        self.time(1.0)
    }

    pub fn snap(self, time: Time) -> Time {
        self.time(self.frames(time).round())
    }

    /// "12f", or "12.4f" between frames, whatever the project's unit. It is for what is counted in frames outside the
    /// editor, such as a sheet of frame data.
    pub fn in_frames(self, time: Time) -> String {
        format!("{}f", number((self.frames(time) * 10.0).round() / 10.0))
    }

    /// "200 ms (12f)", as a problem's message has it in JSON.
    pub fn in_both(self, time: Time) -> String {
        format!("{} ({})", in_units(time), self.in_frames(time))
    }

    /// What a field holds: the time in the project's unit, with as many decimals as it needs to read back the same.
    pub fn editable(self, time: Time) -> String {
        if !self.shows_frames() {
            return format!("{} s", serde_json::json!(time));
        }
        let exact = self.frames(time);
        let rounded = (0..=10).map(|decimals| 10_f64.powi(decimals)).map(|scale| (exact * scale).round() / scale);
        format!("{}f", { rounded }.find(|&frames| self.time(frames) == time).unwrap_or(exact) + 0.0)
    }

    /// Reads `12f`, `200ms`, `0.2s` or `0.2`.
    pub fn parse(self, text: &str) -> Result<Time, String> {
        let text = text.trim().to_lowercase();
        let (digits, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
        let unreadable = || format!("\"{text}\" is not a time. Type it as 12f, 200ms or 0.2.");
        let value = parse_number(digits).map_err(|cause| if digits.contains(',') { cause } else { unreadable() })?;
        let time = match unit {
            "f" | "fr" | "frame" | "frames" => self.time(value),
            "ms" => Time::from_seconds(value / 1000.0),
            "" | "s" | "sec" => Time::from_seconds(value),
            _ => return Err(unreadable()),
        };
        if time.max(Time::ZERO - time) <= Time::LIMIT {
            Ok(time)
        } else {
            Err("A time cannot be longer than 24 hours.".into())
        }
    }

    /// For a field, where a bare 18 is less likely to be seconds than a bare 0.2 or 1 is.
    pub fn parse_beside_frames(self, text: &str) -> Result<Time, String> {
        match text.trim().parse::<u32>() {
            Ok(whole @ 4..) if self.shows_frames() => {
                Err(format!("{whole} could be frames or seconds. Type {whole}f or {whole}s."))
            }
            _ => self.parse(text),
        }
    }
}

pub(crate) fn in_seconds(time: Time) -> String {
    format!("{} s", number(time.seconds()))
}

/// "200 ms" below a second, "1.25 s" from there. It is for a network's delays, and for messages in JSON.
pub fn in_units(time: Time) -> String {
    let seconds = time.seconds();
    if seconds.abs() < 1.0 {
        format!("{} ms", number((seconds * 10_000.0).round() / 10.0))
    } else {
        format!("{} s", number(seconds))
    }
}

/// Reads a typed number. A comma is a decimal point, unless it could as well be grouping thousands.
pub fn parse_number(text: &str) -> Result<f64, String> {
    let text = text.trim();
    if let Some((whole, rest)) = text.split_once(',')
        && rest.len() == 3
        && whole.trim_start_matches(['-', '+']).starts_with(|digit| ('1'..='9').contains(&digit))
    {
        return Err(format!("\"{text}\" could be {whole}.{rest} or {whole}{rest}. Type one of those."));
    }
    text.replace(',', ".")
        .replace('−', "-")
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
        .ok_or_else(|| format!("\"{text}\" is not a number."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_typed_in_any_unit() {
        for text in ["12f", "200ms", "0.2", " 200 MS ", ".2s", "0,2", "0,200", "12 frames"] {
            assert_eq!(Timebase::new(60.0).parse(text), Ok(Time::from_millis(200)), "{text}");
        }
        for text in ["", "f", "soon", "1,200", "nan", "inf", "1e9", "12 beats"] {
            assert!(Timebase::new(60.0).parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn what_a_field_shows_reads_back_the_same() {
        let mut random = fastrand::Rng::with_seed(3);
        let in_seconds = Timebase { unit: TimeUnit::Seconds, ..Timebase::new(60.0) };
        for base in [Timebase::new(24.0), Timebase::new(29.97), Timebase::new(60.0), in_seconds] {
            for _ in 0..500 {
                let time = Time::from_flicks(random.i64(0..7_000_000_000));
                for time in [time, base.snap(time)] {
                    assert_eq!(base.parse(&base.editable(time)), Ok(time));
                }
            }
        }
    }
}
