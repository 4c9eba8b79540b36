//! The command line. Only opening the editor needs a display.

mod animations;
mod builds;
mod diff;
mod import;
mod project;
mod routes;
mod run;
mod test;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand, ValueEnum};
use combowright_project::export::{ApiMacro, ExportOptions};

use crate::embedded::Embedded;

/// Author, validate, preview and export the combos of an action game.
#[derive(Parser)]
#[command(name = "combowright", version, args_conflicts_with_subcommands = true)]
#[command(
    after_help = "Exit status: 0 done; 1 the project has errors, or a test failed; 2 the call, the project folder or a named file cannot be used."
)]
struct Arguments {
    /// The project folder to open in the editor. By default it is the last one.
    project: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Make a project, empty or from a built-in sample.
    New {
        /// A folder that is empty, or not there yet.
        dir: PathBuf,
        /// The sample to copy.
        #[arg(long, value_name = "NAME")]
        sample: Option<String>,
    },
    /// Print a project's problems.
    Validate {
        /// The project folder.
        project: PathBuf,
        /// Fail on warnings too, such as an animation that has drifted.
        #[arg(long)]
        strict: bool,
        /// Print one JSON object a line.
        #[arg(long)]
        json: bool,
    },
    /// Play a recording, and print what happens.
    Run {
        /// The project folder, or an exported bundle.json.
        project: PathBuf,
        /// A recording's id, or a file.
        recording: PathBuf,
        /// Print one JSON object a line.
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        network: run::Network,
    },
    /// List every route that a character can play.
    Routes(routes::Search),
    /// Play a recording under every legal loadout, and list them from the strongest.
    Builds(builds::Search),
    /// List what differs between two versions of a project, and what follows from it.
    Diff(diff::Versions),
    /// Play every recording against its accepted outcome.
    Test {
        /// The project folder.
        project: PathBuf,
        /// Accept every recording's present outcome.
        #[arg(long)]
        accept: bool,
        /// Print one JSON object a line.
        #[arg(long)]
        json: bool,
    },
    /// Add to a project from another program's file.
    #[command(subcommand)]
    Import(import::Import),
    /// Take what has moved in the game's animations, and keep what was tuned in the project.
    Sync(animations::Sync),
    /// List what to move in each of the game's animations to match the project's tuning, in frames.
    ToMove {
        /// The project folder.
        project: PathBuf,
        /// Print one JSON object a line.
        #[arg(long)]
        json: bool,
    },
    /// Write the bundle that the game loads.
    Export {
        /// The project folder.
        project: PathBuf,
        /// The folder to write into.
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// The form to write.
        #[arg(long, default_value = "json")]
        target: Target,
        /// For Unreal: the API macro of the module that holds the header, such as MYGAME_API.
        #[arg(long, value_name = "MACRO")]
        api_macro: Option<ApiMacro>,
        /// Say what would change, and write nothing.
        #[arg(long)]
        dry_run: bool,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    /// bundle.json, its schema, and the accepted recordings with their traces.
    Json,
    /// Data tables, their header and a tag ini.
    Unreal,
    /// moves.csv, with the frame data.
    Sheet,
    /// movelist.html to read or print, and movelist.json for the game.
    Movelist,
}

/// How a command that could be carried out ended. An error means that the call or a file could not be used.
#[derive(Clone, Copy, PartialEq)]
enum Status {
    Done = 0,
    Failed = 1,
}

/// Standard output, which a reader such as `head` may close early without changing the exit status.
struct Output(io::BufWriter<io::StdoutLock<'static>>);

impl Output {
    fn line(&mut self, line: impl std::fmt::Display) -> io::Result<()> {
        unless_closed(writeln!(self.0, "{line}"))
    }
}

fn unless_closed(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

pub fn main(embedded: Embedded) -> ExitCode {
    let Arguments { project, command } = Arguments::parse();
    let result = match command {
        Some(command) => execute(command, embedded),
        None => crate::window::open(embedded, project).map(|()| Status::Done),
    };
    ExitCode::from(result.map_or_else(
        |error| {
            eprintln!("combowright: {error:#}");
            2
        },
        |status| status as u8,
    ))
}

fn execute(command: Command, embedded: Embedded) -> anyhow::Result<Status> {
    let out = &mut Output(io::BufWriter::new(io::stdout().lock()));
    let status = match command {
        Command::New { dir, sample } => project::new(out, embedded, &dir, sample.as_deref()),
        Command::Import(what) => import::import(out, &what),
        Command::Sync(arguments) => animations::sync(out, &arguments),
        Command::ToMove { project, json } => animations::to_move(out, &project, json),
        Command::Validate { project, strict, json } => project::validate(out, &project, strict, json),
        Command::Run { project, recording, json, network } => run::run(out, &project, &recording, json, &network),
        Command::Routes(search) => routes::routes(out, &search),
        Command::Builds(search) => builds::builds(out, &search),
        Command::Diff(versions) => diff::diff(out, &versions),
        Command::Test { project, accept, json } => test::test(out, &project, accept, json),
        Command::Export { project, out: folder, target, api_macro, dry_run } => {
            let target = combowright_project::export::Target::ALL[target as usize];
            project::export(out, &project, &folder, ExportOptions { target, api_macro }, dry_run)
        }
    }?;
    unless_closed(out.0.flush())?;
    Ok(status)
}
