//! A captured playtest in the window and on the command line.

use combowright_project::Workspace;
use combowright_runtime::{AbilityId, Actor, Context, Host, Input, TargetId, Time};

use crate::fixtures::{TestEditor, TestFolder};

/// Its enemy is in reach only for the first second.
struct Game;

impl Host for Game {
    fn in_reach(&mut self, context: Context<'_>, _: AbilityId, _: Option<usize>, found: &mut Vec<TargetId>) {
        found.extend(Some(TargetId(5)).filter(|_| context.now < Time::from_millis(1000)));
    }
}

/// The knight, with `report.json` beside it and the trace that the game had. Its second press comes too early.
fn with_playtest() -> (TestFolder, String) {
    let folder = TestFolder::new("knight");
    let library = Workspace::open(&folder.path("project")).unwrap().library().clone();
    let mut actor = Actor::spawn(library.clone(), "knight", 3, Time::ZERO).unwrap();
    actor.start_capture();
    for millis in [0, 100, 3000] {
        actor.push(Time::from_millis(millis), Input::Press("light".into())).unwrap();
        actor.push(Time::from_millis(millis + 50), Input::Release("light".into())).unwrap();
    }
    let mut events = Vec::new();
    actor.advance(Time::from_millis(5000), &mut Game, &mut events);
    folder.write("report.json", &actor.capture().unwrap().to_json());
    (folder, events.iter().map(|event| event.to_trace_line(&library) + "\n").collect())
}

#[test]
fn run_plays_it_to_the_games_trace_and_says_when_an_edit_goes_past_it() {
    let (folder, trace) = with_playtest();

    let output = folder.call("run project report.json --json");
    assert_eq!((output.status, output.out, output.errors), (0, trace, String::new()));

    folder.replace("report.json", "\"t\":3.0,\"press\"", "\"t\":2.5,\"press\"");
    let output = folder.call("run project report.json");
    assert_eq!(output.status, 0);
    assert!(output.errors.starts_with("note: At 2."), "{}", output.errors);
    assert!(output.errors.ends_with("the stand-ins answer from there.\n"), "{}", output.errors);
}

#[test]
fn imported_and_accepted_it_is_exported_as_a_proof_that_plays_with_the_bundle() {
    let (folder, trace) = with_playtest();

    for arguments in ["import capture report.json --into project", "test project --accept", "export project --out game"]
    {
        assert_eq!(folder.call(arguments).status, 0, "{arguments}");
    }

    assert_eq!(folder.text("game/proofs/report.trace.jsonl"), trace);
    assert_eq!(folder.call("run game/bundle.json game/proofs/report.recording.json --json").out, trace);
}

#[test]
fn dropped_on_the_window_it_plays_and_the_preview_marks_where_an_edit_leaves_it() {
    let mut editor = TestEditor::open(with_playtest().0);
    let file = editor.folder.path("report.json");

    editor.drop_file(&file);
    editor.click("Dialog: Import");

    assert_eq!(editor.replay().verdicts.iter().map(|it| it.worked).collect::<Vec<_>>(), [true, false, true]);
    assert_eq!(editor.replay().lanes.hits.iter().map(|it| it.landed).collect::<Vec<_>>(), [true, false]);
    assert!(editor.shows("The game's own answers cover the whole run.") && !editor.shows("Past the capture"));

    editor.fill("Notation", "0 light; 2 light");
    editor.click("State list");

    assert!(editor.shows("Past the capture"));
    assert_eq!(editor.replay().lanes.hits.iter().map(|it| it.landed).collect::<Vec<_>>(), [true, true]);
    editor.click("Go there");
    assert_eq!(Some(editor.playhead()), editor.replay().past_capture);

    editor.click("Keep only the inputs");
    assert!(editor.value("recording/report/capture").is_null() && !editor.shows("Past the capture"));
}
