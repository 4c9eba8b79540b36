//! The bundle that a game loads, its schema, and the recordings and traces with which the game can prove itself.

use std::path::Path;

use combowright_runtime::{Cast, Playback};
use serde::Serialize;
use serde_json::{Value, json};

use super::Export;
use super::json::{LazyObject, file_text};
use crate::analysis::preview::outcome::{Outcome, TestResult};
use crate::schema::files;
use crate::schema::{Purpose, Shape};
use crate::{AssetKind, Document, Key, Project, Workspace};

pub(super) const FILE: &str = "bundle.json";
const PROOFS: &str = "proofs";
const ENDINGS: [&str; 2] = [".recording.json", ".trace.jsonl"];

impl Project {
    /// The text of `bundle.json`. The same assets give the same bytes, however their files were written.
    pub fn bundle_text(&self) -> String {
        let kinds = || AssetKind::FOLDERS.into_iter().filter(|&kind| kind != AssetKind::Recording);
        let assets = |kind| LazyObject(move || self.of_kind(kind).map(|(key, document)| (&*key.id, bundled(document))));
        file_text(&BundleFile {
            schema: files::BUNDLE_SCHEMA,
            format: self.bundle_format(),
            settings: self.document(&Key::settings()).map_or(json!({}), |document| bundled(document)),
            assets: LazyObject(|| kinds().map(|kind| (kind.folder(), assets(kind)))),
        })
    }

    /// The oldest format that has every field which the bundle uses. A runtime that would misplay it then refuses it.
    fn bundle_format(&self) -> u32 {
        let bundled = self.documents().filter(|(key, _)| key.kind != AssetKind::Recording);
        bundled.map(|(_, document)| document.scan().bundle_format).fold(1, u32::max)
    }
}

/// What `bundle.json` holds, in the order in which it is written.
#[derive(Serialize)]
struct BundleFile<Assets> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    format: u32,
    settings: Value,
    #[serde(flatten)]
    assets: Assets,
}

/// Returns an asset as the bundle has it. `Document::json` would keep a second copy of it for good.
fn bundled(document: &Document) -> Value {
    document.shape().prune(&json!(document.asset), Purpose::Bundle)
}

pub(super) fn put(workspace: &Workspace, export: &mut Export) {
    let project = workspace.project();
    let library = workspace.library();
    export.put(FILE, project.bundle_text());
    export.put(files::BUNDLE_SCHEMA, files::bundle_schema());
    for (key, recording) in project.recordings().filter(|(_, recording)| recording.accepted.is_some()) {
        let events = Playback::new(library.clone(), recording).and_then(Playback::finish).ok();
        let cast = Cast::of(recording);
        let Some(events) = events.filter(|events| {
            Outcome::of_events(library, &cast, events).test_result(recording, project.timebase()) == TestResult::Passes
        }) else {
            export.notes.push(format!("{} does not play as it was accepted, so no proof is made of it.", key.id));
            continue;
        };
        let mut bare = (**recording).clone();
        bare.accepted = None;
        let [inputs, trace] = ENDINGS.map(|ending| Path::new(PROOFS).join(format!("{}{ending}", key.id)));
        export.put(inputs, format!("{:#}\n", Shape::of(key.kind).prune(&json!(bare), Purpose::Bundle)));
        export.put(trace, events.iter().map(|event| cast.trace_line(event, library) + "\n").collect::<String>());
    }
    for name in
        std::fs::read_dir(export.folder.join(PROOFS)).into_iter().flatten().flatten().map(|entry| entry.file_name())
    {
        if ENDINGS.iter().any(|ending| name.to_string_lossy().ends_with(ending)) {
            export.drop_stale(Path::new(PROOFS).join(name));
        }
    }
}
