//! Importing and exporting, in the editor and on the command line.

use egui::Key;

use crate::fixtures::{TestEditor, TestFolder};

#[test]
fn a_sheet_is_looked_at_mapped_and_imported_as_one_step() {
    let mut editor = TestEditor::new("");

    editor.folder.write(
        "moves.csv",
        "Move;Startup;Active;Rec;Input;Cancels into\njab;7;3;15;light;cross\ncross;10;3;x;light;\n",
    );
    editor.harness.drop_file(&editor.folder.path("moves.csv"));
    editor.act("Recovery column; Choose Rec; Startup counts the first active frame");
    assert!(editor.shows("row 3, column D (Rec)"));
    assert!(editor.shows("Startup counts the first active frame."));
    assert!(editor.workspace().unsaved().is_empty());

    editor.act("Dialog: Import; Combo jab");
    assert_eq!(editor.value("ability/jab/montage/length"), 0.4);
    assert!(editor.shows("Node cross"));

    editor.undo();
    assert_eq!(editor.workspace().unsaved(), []);

    let output =
        editor.folder.call("import moves moves.csv --into project --column recovery=D --startup-counts-active");
    assert_eq!(output.status, 0, "{output:?}");
    assert!(editor.folder.text("project/abilities/jab.json").contains("\"length\": 0.4\n"), "{output:?}");
}

#[test]
fn a_workbooks_sheet_is_chosen_in_the_dialog_and_on_the_command_line() {
    // Its sheet "Old" is hidden and gives jab 60 frames. "Current" gives it 30, and "Notes" is empty.
    let workbook = include_bytes!("three-sheets.xlsx");
    let mut editor = TestEditor::new("");
    std::fs::write(editor.folder.path("moves.xlsx"), workbook).unwrap();

    let path = editor.folder.path("moves.xlsx");
    editor.drop_file(&path);
    assert!(editor.shows("The sheet \"Current\" is read"));
    editor.act("Sheet of the workbook; Choose Notes");
    assert!(editor.shows("its sheet \"Notes\" is empty"));
    editor.act("Sheet of the workbook; Choose Old (hidden); Dialog: Import");
    assert_eq!(editor.value("ability/jab/montage/length"), 1.0);

    let folder = TestFolder::new("");
    std::fs::write(folder.path("moves.xlsx"), workbook).unwrap();
    let missing = folder.call("import moves moves.xlsx --into project --sheet New");
    assert_eq!(missing.status, 2, "{missing:?}");
    assert!(missing.errors.contains("moves.xlsx: it has no sheet \"New\""), "{missing:?}");
    assert_eq!(folder.call("import moves moves.xlsx --into project --sheet old").status, 0);
    assert!(folder.text("project/abilities/jab.json").contains("\"length\": 1\n"));
}

#[test]
fn many_tags_are_imported_and_picked_from_a_searchable_tree() {
    let folder = TestFolder::new("knight");

    folder.write(
        "tags.ini",
        &(0..15_000)
            .map(|index| format!("+GameplayTagList=(Tag=\"Game.G{}.T{index}\")\n", index / 100))
            .collect::<String>(),
    );
    assert!(folder.call("import tags tags.ini --into project").out.ends_with("15000 added, 0 changed, 0 skipped\n"));

    let mut editor = TestEditor::open(folder);
    editor.act("Node second; Add While current");
    assert!(editor.shows("Choose Game"));
    assert!(!editor.shows("Choose Game.G0"));

    editor.act("Unfold Game; Unfold Game.G0; Choose Game.G0.T1; Add While current = g149 t14999");
    assert_eq!(editor.value("combo/sword/steps/second/tags"), serde_json::json!(["Game.G0.T1", "Game.G149.T14999"]));
}

#[test]
fn an_export_is_looked_at_first_and_can_follow_every_save() {
    let mut editor = TestEditor::new("third-person");

    editor.act("Export; What to export; Choose Unreal data tables");
    assert!(editor.shows("DT_CombowrightAbility.json"));
    assert!(!editor.folder.path("project/export").exists());

    editor.act("What to export; Choose The bundle, for the runtime; Export on every save; Dialog: Export; Ability final_attack; Damage of final_attack = 77");
    assert!(!editor.folder.text("project/export/bundle.json").contains("\"damage\": 77"));

    editor.control(Key::S);
    assert!(editor.folder.text("project/export/bundle.json").contains("\"damage\": 77"));
}

#[test]
fn the_api_macro_is_checked_as_it_is_typed_and_kept_for_every_save() {
    let mut editor = TestEditor::new("third-person");
    let header = "project/export/CombowrightRows.h";

    editor.act(
        "Export; What to export; Choose Unreal data tables; Export on every save; The module's API macro = My Game",
    );
    assert!(editor.shows("such as MYGAME_API"));

    editor.act("The module's API macro = ARENA_API");
    assert!(editor.folder.text(header).contains("struct ARENA_API FCombowrightAbilityRow"));

    editor.folder.write(header, "");
    editor.act("Ability final_attack; Damage of final_attack = 77");
    editor.control(Key::S);
    assert!(editor.folder.text(header).contains("struct ARENA_API FCombowrightAbilityRow"));
}

#[test]
fn the_command_line_takes_an_api_macro_for_unreal_alone() {
    let folder = TestFolder::new("third-person");

    assert!(folder.call("export project --out out --api-macro ARENA_API").errors.contains("needs --target unreal"));
    assert!(folder.call("export project --out out --target unreal --api-macro Arena").errors.contains("MYGAME_API"));
    assert!(!folder.path("out").exists());

    folder.call("export project --out out --target unreal --api-macro ARENA_API");
    assert!(folder.text("out/CombowrightRows.h").contains("struct ARENA_API FCombowrightAbilityRow"));
}

#[test]
fn an_export_says_when_it_holds_edits_that_are_not_saved() {
    let mut editor = TestEditor::new("third-person");

    editor.act("Export");
    assert!(!editor.shows("unsaved edits"));

    editor.act("Dialog: Cancel; Ability final_attack; Damage of final_attack = 77; Export");
    assert!(editor.shows("It includes your unsaved edits to 1 file."));

    editor.click("Dialog: Export");
    assert!(editor.shows("The project is not saved yet."));
    assert!(editor.folder.text("project/export/bundle.json").contains("\"damage\": 77"));
}

#[test]
fn a_proof_played_from_the_bundle_gives_its_trace() {
    let folder = TestFolder::new("spellblade");

    assert!(folder.call("export project --out out --dry-run").out.contains("bundle.schema.json"));
    assert!(!folder.path("out").exists());

    folder.call("export project --out out");

    assert_eq!(
        folder.call("run out/bundle.json out/proofs/potency.recording.json --json").out,
        folder.text("out/proofs/potency.trace.jsonl")
    );
}

#[test]
fn only_the_chosen_clips_are_imported() {
    let mut editor = TestEditor::new("");
    let model = concat!(env!("CARGO_MANIFEST_DIR"), "/sample-projects/knight/models/mannequin.glb");
    let abilities = |editor: &TestEditor| {
        editor.workspace().project().abilities().map(|(key, _)| key.id.to_string()).collect::<Vec<_>>()
    };

    editor.drop_file(model.as_ref());
    editor.press(Key::Enter);
    editor.enter("slash");
    editor.control(Key::A);
    editor.type_text("kick");
    editor.act("Import kick; Dialog: Import");
    assert_eq!(abilities(&editor), ["backslash", "kick", "slash"]);

    // The dialog comes back as it was left, for one more.
    editor.control(Key::I);
    editor.click("Search the clips");
    editor.control(Key::A);
    editor.type_text("chop");
    editor.act("Import chop; Dialog: Import");
    assert_eq!(abilities(&editor), ["backslash", "chop", "kick", "slash"]);

    let import = |clip| {
        editor.folder.call_in(
            &editor.folder.path("project"),
            &["import", "clips", model, "--into", ".", "--dry-run", "--clip", clip],
        )
    };
    assert!(import("kick").out.ends_with("1 added, 0 changed, 0 skipped\n"));
    assert!(import("kik").errors.contains("mannequin.glb: it has no clip \"kik\"; the nearest is \"kick\""));
}

#[test]
fn startup_typed_for_an_imported_clip_places_its_hit_and_keeps_its_length() {
    let mut editor = TestEditor::new("");

    editor.drop_file(concat!(env!("CARGO_MANIFEST_DIR"), "/sample-projects/knight/models/mannequin.glb").as_ref());
    editor.click("Dialog: Import");
    let length = editor.value("ability/chop/montage/length");
    editor.act("Moves; Startup of chop = 6");
    editor.act("Damage of chop = 14; Startup of chop = 12; Active of chop = 8");

    assert_eq!(
        ["hits/0/at", "hits/0/damage", "hits/1", "phases/active_start", "montage/length"]
            .map(|path| editor.value(&format!("ability/chop/{path}"))),
        [0.2.into(), 14.0.into(), ().into(), 0.2.into(), length]
    );
}
