//! Files as people save them, and the limits.

use std::fs;

use combowright_project::analysis::preview::Replay;
use combowright_project::{Edit, Workspace};
use serde_json::json;

use crate::fixture::{place, sample, small};

const JAB: &str = "abilities/jab.json";

#[test]
fn encodings_and_line_ends_give_the_same_result() {
    let fixture = small();
    let text = fixture.text(JAB).replace('\n', "\r\n");
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for bytes in [
        text.clone().into_bytes(),
        format!("\u{feff}{text}").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        fs::write(fixture.path(JAB), bytes).unwrap();
        assert_eq!(fixture.reopened().project().differences(fixture.project()), []);
    }
}

#[test]
fn folders_and_names_may_have_spaces_and_any_script() {
    let mut fixture = small().with(json!({ "combo/c/steps/two/ability": "斬り 上げ" }));
    fs::create_dir(fixture.path("abilities/мои удары")).unwrap();
    fs::rename(fixture.path("abilities/cross.json"), fixture.path("abilities/мои удары/斬り 上げ.json")).unwrap();
    fixture.saved();
    fixture.patch(json!({ "ability/斬り 上げ/multiplier": 2 }));
    fixture.saved();
    assert_eq!(fixture.play("0 L; 0.5 L").damage(), 50.0);
    assert!(fixture.text("abilities/мои удары/斬り 上げ.json").contains("multiplier"));
}

#[test]
fn what_is_not_plainly_meant_is_named_with_its_line_and_left_untouched() {
    let deep = format!("\"custom\": {}1{}", "{\"a\":".repeat(64), "}".repeat(64));
    let cases = [
        ("// fast\n\"cooldown\": 1", "no comments"),
        ("\"cooldown\": 1,}", "trailing comma"),
        ("\"cooldown\": \"1\"", "quoted text"),
        ("\"cooldown\": 0,5", "decimal comma"),
        ("\"cooldown\": 1, \"cooldown\": 2", "stands twice"),
        ("<<<<<<< HEAD", "merge conflict"),
        ("“cooldown”: 1", "straight double quotes"),
        ("\"cooldown\": 86401", "24 hours"),
        (&deep, "64 levels"),
    ];
    let mut fixture = small();
    for (line, cause) in cases {
        let text = format!("{{\n{line}\n}}");
        fs::write(fixture.path(JAB), &text).unwrap();
        fixture.workspace = fixture.reopened();
        let problem = &fixture.problems()[0];
        assert!(
            problem.file.ends_with(JAB) && problem.message.contains("line 2") && problem.message.contains(cause),
            "{problem:?}"
        );
        assert_eq!((problem.code.word(), fixture.project().abilities().count()), ("unreadable_file", 2));
        assert!(fixture.edit("", &Edit::Create(place("ability/jab").key, json!({}))).is_err());
        fixture.patch(json!({ "ability/hook/notes": line }));
        assert_eq!((fixture.saved(), fixture.text(JAB)), (1, text));
    }
}

#[test]
fn a_newer_or_a_huge_file_is_refused() {
    let mut fixture = small();
    fs::write(fixture.path("abilities/new.json"), r#"{"format": 99, "montage": 1}"#).unwrap();
    fs::File::create(fixture.path("abilities/huge.json")).unwrap().set_len((32 << 20) + 1).unwrap();
    fixture.reload();
    assert_eq!(fixture.codes(), ["unreadable_file", "newer_format"]);
    assert!(fixture.problems()[0].message.contains("32 MiB"));
}

#[test]
fn an_unknown_field_suggests_a_name_and_survives_saving() {
    let mut fixture = small();
    fs::write(fixture.path(JAB), fixture.text(JAB).replace("\"damage\"", "\"damge\"")).unwrap();
    fixture.reload();
    assert!(fixture.problems()[0].message.contains("Did you mean \"damage\"?"));
    fixture.patch(json!({ "ability/jab/cooldown": 1 }));
    fixture.saved();
    assert!(fixture.text(JAB).contains("\"damge\": 10"));
}

#[test]
fn randomly_damaged_files_never_panic() {
    let fixture = sample("spellblade");
    let mut random = fastrand::Rng::with_seed(5);
    let files = fixture.files().into_iter().collect::<Vec<_>>();
    let mut unreadable = 0;
    for _ in 0..150 {
        let (path, bytes) = random.choice(&files).unwrap();
        let mut damaged = bytes.clone();
        let at = random.usize(..bytes.len());
        let digit = (at..bytes.len()).find(|&index| bytes[index].is_ascii_digit()).unwrap_or(at);
        match random.u8(..4) {
            0 => damaged.truncate(at),
            1 => damaged[at] = random.u8(..),
            _ => {
                drop(damaged.splice(digit..=digit, random.choice(["-9", "0", "9e300", "4294967296"]).unwrap().bytes()))
            }
        }
        fs::write(fixture.folder.path().join(path), damaged).unwrap();
        let workspace = Workspace::open(fixture.folder.path()).unwrap();
        unreadable += workspace.folder().broken.len();
        for (_, recording) in workspace.project().recordings().take(2) {
            drop(Replay::new(workspace.library(), recording));
        }
        fs::write(fixture.folder.path().join(path), bytes).unwrap();
    }
    assert!((40..150).contains(&unreadable), "{unreadable}");
}

#[test]
fn a_file_without_its_defaults_has_the_problems_of_one_with_them() {
    let mut fixture = small().with(serde_json::json!({
        "combo/c/steps/two": { "transitions": [{}, { "kind": "auto", "input": "Gone" }], "events": [{ "at": -1 }], "charge": {} },
        "augment/boost": { "mutations": [{ "kind": "attribute", "op": "additive", "magnitude": 1 }], "events": [{}], "listeners": [{}] },
        "character/hero/abilities": [{}], "effect/e": { "ticks": [{}], "modifiers": [{}] }, "weapon/w": { "charge": { "Hand.One": {} } },
        "recording/string": { "inputs": [{ "t": 0, "equip": {} }, { "t": 0, "broadcast": {} }] }
    }));
    fixture.saved();
    assert!(
        fixture.problems().len() > 15 && fixture.problems() == fixture.reopened().problems(),
        "{:?}",
        fixture.codes()
    );
}
