//! The JSON of an asset in the middle of an edit. Of a combo, only the steps that the edit reaches are opened.

use std::collections::BTreeSet;

use combowright_runtime::NodeName;
use serde_json::Value;

use crate::document::combo_parts::{STEPS, Within};
use crate::{Document, Pointer};

pub(super) struct OpenJson {
    json: Value,
    /// The steps that it stands for, unless it is the whole asset. One that it no longer has was removed.
    steps: Option<BTreeSet<NodeName>>,
}

impl OpenJson {
    pub fn new(document: &Document) -> Self {
        match document.parts() {
            Some(parts) => Self { json: parts.outline_json().clone(), steps: Some(BTreeSet::new()) },
            None => Self { json: document.json().clone(), steps: None },
        }
    }

    /// The JSON, once it has whatever lies at a pointer.
    pub fn reach(&mut self, document: &Document, pointer: &Pointer) -> &mut Value {
        if let Some(parts) = document.parts() {
            let mut open = |id: &str| {
                let is_new = self.steps.as_mut().is_some_and(|steps| steps.insert(id.into()));
                if is_new && let Some(json) = parts.step_json(id) {
                    self.json[STEPS][id] = json[STEPS][id].clone();
                }
            };
            match Within::of(pointer) {
                Within::Outline => {}
                Within::Step(id) => open(id),
                Within::Whole => {
                    for id in parts.combo().steps.keys() {
                        open(id);
                    }
                    self.steps = None;
                }
            }
        }
        &mut self.json
    }

    /// The next version of the document, or why the JSON is no asset of its kind.
    pub fn close(self, document: &Document) -> Result<Document, String> {
        document.edited(&self.json, self.steps.as_ref())
    }
}
