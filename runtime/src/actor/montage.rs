//! A running ability's timeline, apart from its hits.

use super::instant::Run;
use super::state::Running;
use crate::EventKind;
use crate::library::ability::Mark;

impl Run<'_> {
    pub fn run_marks(&mut self) {
        let mut swap = None;
        for index in 0..self.state.runs.len() {
            let ability = self.state.runs[index].ability;
            let def = &self.library.abilities[ability];
            loop {
                let (own, run) = (self.state.own, &mut self.state.runs[index]);
                let Some(&(at, mark)) = def.marks.get(run.next_mark).filter(|&&(at, _)| run.at(at) <= own) else {
                    break;
                };
                run.next_mark += 1;
                let event = match mark {
                    // What would begin as the ability ends never does.
                    Mark::Open(_) | Mark::StartPush if run.at(at) >= run.ends => None,
                    Mark::Open(window) => {
                        run.open_windows.push(window as u32);
                        Some(EventKind::MontageWindowOpened { ability, tag: def.windows[window] })
                    }
                    Mark::Close(window) => {
                        run.open_windows.iter().position(|&open| open as usize == window).map(|place| {
                            run.open_windows.remove(place);
                            EventKind::MontageWindowClosed { ability, tag: def.windows[window] }
                        })
                    }
                    Mark::StartPush => def.root_motion.as_ref().map(|push| {
                        run.pushing = true;
                        let (strength, direction, gravity) = (push.strength, push.direction, push.gravity);
                        EventKind::RootMotionStarted {
                            ability,
                            strength,
                            duration: push.duration.at_rate(run.rate),
                            direction,
                            gravity,
                        }
                    }),
                    Mark::StopPush => std::mem::take(&mut run.pushing)
                        .then_some(EventKind::RootMotionStopped { ability, cancelled: false }),
                    Mark::Swap(weapon, hand) => {
                        swap = Some((weapon, hand));
                        None
                    }
                };
                event.into_iter().for_each(|event| self.emit(event));
            }
        }
        // A swap can start and end abilities, so it waits until they have all been walked.
        if let Some((weapon, hand)) = swap {
            self.change_weapon(weapon, hand);
        }
    }

    /// Ends the abilities that have reached their length. A step's wind-up loops until it is let go.
    pub fn end_finished(&mut self) {
        let (own, looping) = (self.state.own, self.state.is_winding_step());
        while let Some(index) = self.state.runs.iter().position(|run| run.ends <= own && (run.beside || !looping)) {
            self.end_run(index, false);
        }
    }

    /// Reports the end of all that an ability leaves open.
    pub fn close_montage(&mut self, run: &Running, cancelled: bool) {
        let (ability, def) = (run.ability, &self.library.abilities[run.ability]);
        for open in run.open_hits.iter().filter(|open| !cancelled && open.struck.is_empty()) {
            self.emit(EventKind::HitMissed { ability, index: def.hits[open.hit].index });
        }
        for &window in &run.open_windows {
            self.emit(EventKind::MontageWindowClosed { ability, tag: def.windows[window as usize] });
        }
        if run.pushing {
            self.emit(EventKind::RootMotionStopped { ability, cancelled });
        }
    }
}
