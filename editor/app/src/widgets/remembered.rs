//! Keeping what a panel has worked out from the project, for as long as it holds.

use std::sync::Arc;

use combowright_project::{Place, Symbol, Workspace};
use egui::{Context, Id};

/// Gives what `work_out` gave for the same `inputs` last time, or else calls it. Each `name` keeps one value.
///
/// Among the inputs is one of the workspace's revisions, which no other workspace shares.
pub fn remembered<Inputs, T>(context: &Context, name: &str, inputs: Inputs, work_out: impl FnOnce() -> T) -> Arc<T>
where
    Inputs: Clone + PartialEq + Send + Sync + 'static,
    T: Send + Sync + 'static,
{
    let id = Id::new(("remembered", name));
    match context.data(|data| data.get_temp::<(Inputs, Arc<T>)>(id)) {
        Some((known, value)) if known == inputs => value,
        _ => {
            let value = Arc::new(work_out());
            context.data_mut(|data| data.insert_temp(id, (inputs, value.clone())));
            value
        }
    }
}

/// Every place that refers to something. Finding them reads the whole project.
pub fn uses_of(context: &Context, name: &str, workspace: &Workspace, symbol: &Symbol) -> Arc<Vec<Place>> {
    remembered(context, name, (symbol.clone(), workspace.names_revision()), || workspace.project().uses(symbol))
}
