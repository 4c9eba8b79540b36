//! Other programs changing the files, and version control.

use std::fs;
use std::sync::mpsc;
use std::time::Duration;

use combowright_project::editing::graph::{Graph, Node};
use combowright_project::storage::{RealDisk, Watcher};
use combowright_project::{DiffLine, OnDisk, SaveError};
use serde_json::json;

use crate::fixture::{Fixture, git, place, repository, small};

const JAB: &str = "abilities/jab.json";

fn change_outside(fixture: &Fixture) {
    fs::write(fixture.path(JAB), fixture.text(JAB).replace("\"damage\": 10", "\"damage\": 11")).unwrap();
}

#[test]
fn a_clean_asset_reloads_and_that_can_be_undone() {
    let mut fixture = small();
    change_outside(&fixture);
    assert_eq!(fixture.reload(), [place("ability/jab").key]);
    assert_eq!((fixture.play("0 L").damage(), fixture.unsaved().len()), (11.0, 0));
    fixture.undo();
    assert_eq!((fixture.play("0 L").damage(), fixture.unsaved().len()), (10.0, 1));
}

#[test]
fn saving_never_overwrites_a_change_that_was_not_seen() {
    for keeps_mine in [true, false] {
        let mut fixture = small().with(json!({ "ability/jab/hits/0/damage": 12 }));
        let key = place("ability/jab").key;
        change_outside(&fixture);
        assert!(matches!(fixture.save(&RealDisk), Err(SaveError::Conflicts(1))));
        let diff: Vec<_> = fixture.diff(&key).into_iter().filter(|line| !matches!(line, DiffLine::Both(_))).collect();
        assert_eq!(
            diff,
            [DiffLine::Theirs("      \"damage\": 11".into()), DiffLine::Mine("      \"damage\": 12".into())]
        );
        if keeps_mine {
            fixture.keep_mine(&key)
        } else {
            fixture.take_theirs(&key)
        }
        fixture.saved();
        assert!(fixture.text(JAB).contains(if keeps_mine { ": 12" } else { ": 11" }));
    }
}

#[test]
fn a_file_that_is_deleted_under_unsaved_edits_is_reported_as_deleted_and_can_be_kept() {
    let mut fixture = small().with(json!({ "ability/jab/hits/0/damage": 12 }));
    let key = place("ability/jab").key;

    fs::remove_file(fixture.path(JAB)).unwrap();
    let error = fixture.save(&RealDisk).unwrap_err();

    assert!(error.to_string().starts_with("ability \"jab\" was deleted on disk"), "{error}");
    assert_eq!(fixture.on_disk(&key), OnDisk::Missing);
    fixture.keep_mine(&key);
    fixture.saved();
    assert!(fixture.text(JAB).contains(": 12"));
}

#[test]
fn our_own_save_causes_no_reload() {
    let mut fixture = small().with(json!({ "ability/jab/cooldown": 1 }));
    fixture.saved();
    let revision = fixture.revision();
    assert_eq!(
        (fixture.reload(), fixture.revision(), fixture.history().undo_label()),
        (vec![], revision, Some("Test"))
    );
}

#[test]
fn hundreds_of_changed_files_are_one_undo_step_and_the_watch_outlives_atomic_saves() {
    let mut fixture = small();
    let (sender, changes) = mpsc::channel();
    let _watcher = Watcher::new(fixture.folder.path(), move || _ = sender.send(())).unwrap();
    for index in 0..300 {
        fs::write(fixture.path(&format!("effects_{index}")), "{}").unwrap();
    }
    for index in 0..300 {
        fs::rename(fixture.path(&format!("effects_{index}")), fixture.path(&format!("augments/a{index}.json"))).unwrap()
    }
    changes.recv_timeout(Duration::from_secs(60)).unwrap();
    assert_eq!(fixture.reload().len(), 300);
    fixture.undo();
    assert_eq!(fixture.project().augments().count(), 1);
    for cooldown in 1..3 {
        let mut other = Fixture { workspace: fixture.reopened(), folder: tempfile::TempDir::new().unwrap() };
        other.patch(json!({ "ability/jab/cooldown": cooldown }));
        changes.try_iter().for_each(drop);
        other.saved();
        changes.recv_timeout(Duration::from_secs(60)).unwrap();
    }
}

#[test]
fn one_edit_changes_only_its_own_line() {
    let mut fixture = repository();
    assert_eq!(fixture.saved(), 0);
    fixture.patch(json!({ "combo/sword/steps/second/window/open": 0.45 }));
    fixture.saved();
    assert_eq!(git(&fixture, "diff --numstat"), "1\t1\tcombos/sword.json\n");
}

#[test]
fn two_branches_that_edit_different_steps_merge_cleanly() {
    let mut fixture = repository();
    let key = place("combo/sword").key;
    for step in ["third", "thrust"] {
        git(&fixture, &format!("checkout -b {step} main"));
        fixture.reload();
        let node = Node::Step(step.into());
        fixture.apply(&Graph::new(fixture.project(), &key).unwrap().connect(&node, &node).unwrap().1);
        fixture.patch(json!({ format!("combo/sword/steps/{step}/buffer_ttl"): 0.25 }));
        fixture.saved();
        git(&fixture, "commit -am edit");
    }
    git(&fixture, "merge third -m merge");
    fixture.reload();
    assert_eq!(fixture.count(combowright_project::Severity::Error), 0);
    for step in ["third", "thrust"] {
        let merged = &fixture.project().combo("sword").unwrap().steps[step];
        assert_eq!((merged.buffer_ttl.seconds(), merged.transitions.last().unwrap().to.as_str()), (0.25, step));
    }
}
