//! `editor/tests/format-1` is frozen: projects, bundles and traces as format 1 has them. Every release must open them whole.

use std::path::Path;

use serde_json::Value;

use crate::fixtures::TestFolder;

/// A later trace may have more events, and more fields.
fn holds(trace: &[Value], frozen: &str) -> bool {
    let mut events = trace.iter();
    let mut lines = frozen.lines().map(|line| serde_json::from_str::<serde_json::Map<_, _>>(line).unwrap());
    lines.all(|line| events.any(|event| line.iter().all(|(field, value)| event[field] == *value)))
}

#[test]
fn projects_bundles_and_recordings_of_format_1_open_and_play_as_they_did() {
    let folder = TestFolder::new("");
    let mut count = 0;

    for sample in
        std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("editor/tests/format-1")).unwrap().flatten()
    {
        let call = |arguments: &[&str]| folder.call_in(&sample.path(), arguments);
        let problems = call(&["validate", "project", "--json"]);
        assert_eq!(problems.status, 0, "{problems:?}");
        assert!(!problems.out.contains("unknown_field"), "{problems:?}");
        assert!(call(&["test", "project"]).status == 0, "{problems:?}");
        for file in std::fs::read_dir(sample.path().join("export/proofs")).unwrap().flatten() {
            let Some(name) =
                file.file_name().to_str().and_then(|name| name.strip_suffix(".trace.jsonl")).map(String::from)
            else {
                continue;
            };
            let frozen = std::fs::read_to_string(file.path()).unwrap();
            for source in [["project", &name], ["export/bundle.json", &format!("export/proofs/{name}.recording.json")]]
            {
                assert!(holds(&call(&["run", source[0], source[1], "--json"]).objects(), &frozen), "{source:?}");
            }
            count += 1;
        }
    }

    assert!(count > 40, "{count}");
}
