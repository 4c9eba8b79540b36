//! Makes the samples' mannequin, with a clip for each ability that strikes when the ability does.
//!
//!     cargo run --example mannequin -- sample-projects/*

mod body;
mod glb;
mod motion;

use std::error::Error;
use std::path::Path;

use combowright_project::storage::{Change, RealDisk, commit};
use combowright_project::{Edit, Workspace};
use serde_json::json;

const FILE: &str = "models/mannequin.glb";

fn main() -> Result<(), Box<dyn Error>> {
    for folder in std::env::args().skip(1) {
        let mut workspace = Workspace::open(Path::new(&folder))?;
        let mut file = body::mannequin();
        let mut edits = Vec::new();
        body::animate(&mut file, "idle", &motion::idle());
        for (key, ability) in workspace.project().abilities() {
            body::animate(&mut file, &key.id, &motion::of(&key.id, ability));
            edits.push(Edit::Set(
                key.at("montage").at("clip"),
                json!({ "file": FILE, "name": key.id, "length": ability.montage.length }),
            ));
        }
        commit(&RealDisk, Path::new(&folder), &[Change::Write(FILE.into(), file.finish()?)])?;
        workspace.edit("Name the clips", &Edit::Many(edits))?;
        workspace.save(&RealDisk)?;
    }
    Ok(())
}
