//! Importing and exporting, in the editor and on the command line.

use egui::Key;

use crate::desk::{Desk, Folder};

#[test]
fn a_sheet_is_looked_at_mapped_and_imported_as_one_step() {
    let mut desk = Desk::new("");
    desk.folder.write(
        "moves.csv",
        "Move;Startup;Active;Rec;Input;Cancels into\njab;7;3;15;light;cross\ncross;10;3;x;light;\n",
    );
    desk.editor.drop_file(&desk.folder.path("moves.csv"));
    desk.act("Recovery column; Choose Rec; Startup counts the first active frame");
    assert!(
        desk.shows("row 3, column D (Rec)")
            && desk.shows("Startup counts the first active frame.")
            && desk.workspace().unsaved().is_empty()
    );
    desk.act("Dialog: Import; Combo jab");
    assert!(desk.value("ability/jab/montage/length") == 0.4 && desk.shows("Node cross"));
    desk.undo();
    assert_eq!(desk.workspace().unsaved(), []);
    let ran = desk.folder.call("import moves moves.csv --into project --column recovery=D --startup-counts-active");
    assert!(ran.status == 0 && desk.folder.text("project/abilities/jab.json").contains("\"length\": 0.4\n"), "{ran:?}");
}

#[test]
fn a_workbooks_sheet_is_chosen_in_the_dialog_and_on_the_command_line() {
    // Its sheet "Old" is hidden and gives jab 60 frames. "Current" gives it 30, and "Notes" is empty.
    let workbook = include_bytes!("three-sheets.xlsx");
    let mut desk = Desk::new("");
    std::fs::write(desk.folder.path("moves.xlsx"), workbook).unwrap();

    let path = desk.folder.path("moves.xlsx");
    desk.drop_file(&path);
    assert!(desk.shows("The sheet \"Current\" is read"));
    desk.act("Sheet of the workbook; Choose Notes");
    assert!(desk.shows("its sheet \"Notes\" is empty"));
    desk.act("Sheet of the workbook; Choose Old (hidden); Dialog: Import");
    assert_eq!(desk.value("ability/jab/montage/length"), 1.0);

    let folder = Folder::new("");
    std::fs::write(folder.path("moves.xlsx"), workbook).unwrap();
    let missing = folder.call("import moves moves.xlsx --into project --sheet New");
    assert!(missing.status == 2 && missing.errors.contains("moves.xlsx: it has no sheet \"New\""), "{missing:?}");
    assert_eq!(folder.call("import moves moves.xlsx --into project --sheet old").status, 0);
    assert!(folder.text("project/abilities/jab.json").contains("\"length\": 1\n"));
}

#[test]
fn many_tags_are_imported_and_picked_from_a_searchable_tree() {
    let folder = Folder::new("knight");
    folder.write(
        "tags.ini",
        &(0..15_000)
            .map(|index| format!("+GameplayTagList=(Tag=\"Game.G{}.T{index}\")\n", index / 100))
            .collect::<String>(),
    );
    assert!(folder.call("import tags tags.ini --into project").out.ends_with("15000 added, 0 changed, 0 skipped\n"));
    let mut desk = Desk::on(folder);
    desk.act("Node second; Add While current");
    assert!(desk.shows("Choose Game") && !desk.shows("Choose Game.G0"));
    desk.act("Unfold Game; Unfold Game.G0; Choose Game.G0.T1; Add While current = g149 t14999");
    assert_eq!(desk.value("combo/sword/steps/second/tags"), serde_json::json!(["Game.G0.T1", "Game.G149.T14999"]));
}

#[test]
fn an_export_is_looked_at_first_and_can_follow_every_save() {
    let mut desk = Desk::new("third-person");
    desk.act("Export; What to export; Choose Unreal data tables");
    assert!(desk.shows("DT_CombowrightAbility.json") && !desk.folder.path("project/export").exists());
    desk.act("What to export; Choose The bundle, for the runtime; Export on every save; Dialog: Export; Ability final_attack; Damage of final_attack = 77");
    assert!(!desk.folder.text("project/export/bundle.json").contains("\"damage\": 77"));
    desk.control(Key::S);
    assert!(desk.folder.text("project/export/bundle.json").contains("\"damage\": 77"));
}

#[test]
fn an_export_says_when_it_holds_edits_that_are_not_saved() {
    let mut desk = Desk::new("third-person");
    desk.act("Export");
    assert!(!desk.shows("unsaved edits"));
    desk.act("Dialog: Cancel; Ability final_attack; Damage of final_attack = 77; Export");
    assert!(desk.shows("It includes your unsaved edits to 1 file."));
    desk.click("Dialog: Export");
    assert!(desk.shows("The project is not saved yet."));
    assert!(desk.folder.text("project/export/bundle.json").contains("\"damage\": 77"));
}

#[test]
fn a_proof_played_from_the_bundle_gives_its_trace() {
    let folder = Folder::new("spellblade");
    assert!(
        folder.call("export project --out out --dry-run").out.contains("bundle.schema.json")
            && !folder.path("out").exists()
    );
    folder.call("export project --out out");
    assert_eq!(
        folder.call("run out/bundle.json out/proofs/potency.recording.json --json").out,
        folder.text("out/proofs/potency.trace.jsonl")
    );
}

#[test]
fn only_the_chosen_clips_are_imported() {
    let (mut desk, model) =
        (Desk::new(""), concat!(env!("CARGO_MANIFEST_DIR"), "/sample-projects/knight/models/mannequin.glb"));
    let abilities =
        |desk: &Desk| desk.workspace().project().abilities().map(|(key, _)| key.id.to_string()).collect::<Vec<_>>();
    desk.drop_file(model.as_ref());
    desk.press(Key::Enter);
    desk.enter("slash");
    desk.control(Key::A);
    desk.type_text("kick");
    desk.act("Import kick; Dialog: Import");
    assert_eq!(abilities(&desk), ["backslash", "kick", "slash"]);
    // The dialog comes back as it was left, for one more.
    desk.control(Key::I);
    desk.click("Search the clips");
    desk.control(Key::A);
    desk.type_text("chop");
    desk.act("Import chop; Dialog: Import");
    assert_eq!(abilities(&desk), ["backslash", "chop", "kick", "slash"]);
    let import = |clip| {
        desk.folder.call_in(
            &desk.folder.path("project"),
            &["import", "clips", model, "--into", ".", "--dry-run", "--clip", clip],
        )
    };
    assert!(import("kick").out.ends_with("1 added, 0 changed, 0 skipped\n"));
    assert!(import("kik").errors.contains("mannequin.glb: it has no clip \"kik\"; the nearest is \"kick\""));
}

#[test]
fn startup_typed_for_an_imported_clip_places_its_hit_and_keeps_its_length() {
    let mut desk = Desk::new("");
    desk.drop_file(concat!(env!("CARGO_MANIFEST_DIR"), "/sample-projects/knight/models/mannequin.glb").as_ref());
    desk.click("Dialog: Import");
    let length = desk.value("ability/chop/montage/length");
    desk.act("Moves; Startup of chop = 6");
    desk.act("Damage of chop = 14; Startup of chop = 12; Active of chop = 8");
    assert_eq!(
        ["hits/0/at", "hits/0/damage", "hits/1", "phases/active_start", "montage/length"]
            .map(|path| desk.value(&format!("ability/chop/{path}"))),
        [0.2.into(), 14.0.into(), ().into(), 0.2.into(), length]
    );
}
