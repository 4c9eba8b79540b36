//! Long work that the designer waits for. It runs on another thread, while the window shows its progress and Cancel.

use std::collections::VecDeque;
use std::task::Poll;

use combowright_project::{Edit, Workspace};
use egui::{Context, Key, Modifiers};

use super::Editor;
use crate::crash;
use crate::dialogs;
use crate::state::{Command, Work};
use crate::widgets::Waiting;

/// What the editor does with a task's result. It may queue commands, or start the next task.
type Sequel = Box<dyn FnOnce(&mut Editor, &Context, &mut Vec<Command>) + Send>;

/// One task runs at a time.
pub(super) struct Task {
    work: Waiting<Sequel>,
    can_be_cancelled: bool,
    /// The commands that wait for it. Leaving the project cancels it, if it can be cancelled.
    pub later: VecDeque<Command>,
}

impl Task {
    /// `work` reports the share that it has done to a function, which says whether to go on.
    pub fn start<T: Send + 'static>(
        title: &str,
        work: impl FnOnce(&dyn Fn(f32) -> bool) -> T + Send + 'static,
        then: impl FnOnce(&mut Editor, &Context, T, &mut Vec<Command>) + Send + 'static,
    ) -> Self {
        let work = Waiting::start(title, move |proceed| {
            let result = work(proceed);
            let sequel: Sequel = Box::new(move |editor, context, next| then(editor, context, result, next));
            Some(sequel)
        });
        Self { work, can_be_cancelled: true, later: VecDeque::new() }
    }

    /// For work that must not stop half-way, such as writing files.
    pub fn without_cancel(self) -> Self {
        Self { can_be_cancelled: false, ..self }
    }
}

impl Editor {
    #[cfg(feature = "harness")]
    pub(crate) fn has_task(&self) -> bool {
        self.task.is_some()
    }

    pub(super) fn start_work(&mut self, Work { title, run }: Work) {
        let Some(session) = &self.session else { return };
        let snapshot = session.workspace.snapshot();
        let work = move |proceed: &dyn Fn(f32) -> bool| run(&snapshot, proceed);
        self.task = Some(Task::start(&title, work, |_, _, commands, next| next.extend(commands)));
    }

    /// Changes the workspace itself on another thread, as saving does. That cannot be cancelled.
    pub(super) fn lend_workspace<T: Send + 'static>(
        &mut self,
        title: &'static str,
        change: fn(&mut Workspace) -> T,
        then: impl FnOnce(&mut Editor, T, &mut Vec<Command>) + Send + 'static,
    ) {
        let Some(mut workspace) = self.session.as_mut().map(|session| session.lend_workspace()) else { return };
        // The workspace comes back even after a panic, with its history and its recovery copy.
        let work = move |_: &dyn Fn(f32) -> bool| (crash::catch(title, || change(&mut workspace)), workspace);
        let task = Task::start(title, work, move |editor, context, (changed, workspace), next| {
            editor.with_session(|session| session.take_back(workspace));
            match changed {
                Ok(result) => then(editor, result, next),
                Err(crash) => crash.show(context),
            }
        });
        self.task = Some(task.without_cancel());
    }

    /// Makes one undo step. An edit that reaches much of a large project is made on a snapshot first.
    pub(super) fn edit(&mut self, label: String, edit: Edit, next: &mut Vec<Command>) {
        let Some(session) = &mut self.session else { return };
        if !session.workspace.project().is_wide(&edit) {
            return session.edit(&label, &edit, next);
        }
        let mut snapshot = session.workspace.snapshot();
        let revision = snapshot.revision();
        let title = label.clone();
        let work = move |_: &dyn Fn(f32) -> bool| {
            let edited = snapshot.edit(&label, &edit).map(|()| {
                // Validating also reads the names in each new asset, which a panel would otherwise do within a frame.
                snapshot.take_validated(snapshot.validation().run());
                snapshot
            });
            (label, edit, edited)
        };
        self.task = Some(Task::start(&title, work, move |editor, _, (label, edit, edited), next| {
            editor.with_session(|session| match edited {
                // A file was reloaded meanwhile.
                _ if session.workspace.revision() != revision => next.push(Command::Edit(label, edit)),
                Ok(snapshot) => session.take_edit(&label, &edit, snapshot, next),
                Err(refusal) => next.push(Command::ShowError(refusal.0)),
            });
        }));
    }

    /// Goes on from each task that has ended, with the commands that waited for it.
    pub(super) fn follow_task(&mut self, context: &Context) {
        while let Some(task) = &mut self.task
            && let Poll::Ready(sequel) = task.work.poll_patiently(context)
        {
            let Some(sequel) = sequel else { return self.give_up_task(context) };
            let later = std::mem::take(&mut task.later);
            self.task = None;
            let mut next = Vec::new();
            sequel(self, context, &mut next);
            next.extend(later);
            self.dispatch(context, next);
        }
    }

    /// Stops the task, and drops what was to follow from it. Typed text, reloading and leaving do not follow from it.
    fn give_up_task(&mut self, context: &Context) {
        let Some(Task { mut later, .. }) = self.task.take() else { return };
        later.retain(|command| matches!(command, Command::Typed(..) | Command::Reload | Command::Leave(_)));
        self.dispatch(context, later.into());
        context.request_repaint();
    }

    /// Shows a slow task over the panels. Escape cancels it, and so does closing the window.
    pub(super) fn show_task(&mut self, context: &Context) {
        let Some(task) = self.task.as_ref().filter(|task| task.work.is_slow(context)) else { return };
        let is_clicked = dialogs::progress(context, task.can_be_cancelled, |ui| task.work.show(ui));
        let is_escaped = context.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        let is_leaving = task.later.iter().any(|command| matches!(command, Command::Leave(_)));
        if task.can_be_cancelled && (is_clicked || is_escaped || is_leaving) {
            self.notices.info("Cancelled.".into());
            self.give_up_task(context);
        }
    }
}
