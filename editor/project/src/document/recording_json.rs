//! The JSON of a recording with an accepted outcome.
//!
//! An hour of play has tens of thousands of moments. As JSON values with every default filled in they would take
//! hundreds of megabytes, so each one is shortened as it is made, and a file is written one moment at a time.

use combowright_runtime::assets::{OutcomeEvent, Recording};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value, json};

use crate::AssetKind;
use crate::schema::{Purpose, Shape};

const ACCEPTED: &str = "accepted";

/// A recording with every default filled in, except in its moments.
pub(super) fn with_short_moments(recording: &Recording, moments: &[OutcomeEvent]) -> Value {
    let mut json = without_moments(recording);
    json[ACCEPTED] = moments.iter().map(short_json).collect();
    json
}

/// A recording with every default filled in, and an empty list where its moments stand.
pub(super) fn without_moments(recording: &Recording) -> Value {
    let mut recording = recording.clone();
    recording.accepted = Some(Vec::new());
    json!(recording)
}

fn short_json(moment: &OutcomeEvent) -> Value {
    let mut recording = json!({ ACCEPTED: [] });
    recording[ACCEPTED] = Value::Array(vec![json!(moment)]);
    Shape::of(AssetKind::Recording).prune(&recording, Purpose::Project)[ACCEPTED][0].take()
}

/// A recording's file, whose moments are made only as they are written.
pub(super) struct RecordingFile<'a> {
    /// The file's fields, with an empty list for the moments.
    pub fields: &'a Map<String, Value>,
    pub moments: &'a [OutcomeEvent],
}

struct Moments<'a>(&'a [OutcomeEvent]);

impl Serialize for RecordingFile<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(Some(self.fields.len()))?;
        for (key, value) in self.fields {
            if key == ACCEPTED {
                object.serialize_entry(key, &Moments(self.moments))?;
            } else {
                object.serialize_entry(key, value)?;
            }
        }
        object.end()
    }
}

impl Serialize for Moments<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(short_json))
    }
}
