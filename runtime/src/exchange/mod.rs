//! How several characters share one instant, in a [`Fight`](crate::Fight) and in a [`Group`](crate::Group).
//!
//! 1. Time passes for everyone.
//! 2. Every hit that is due strikes. Nobody has felt a blow yet, so two that cross both land.
//! 3. The blows are taken.
//! 4. Everyone goes on with the rest of the instant. If that strikes another blow or gives an input, 3 and 4 are done
//!    again for those whom it concerns.
//!
//! A character whose instant nobody else can notice may run all of it in stage 1.

mod mail;

pub(crate) use self::mail::{Mail, Victim, reply_to};
use crate::actor::in_fight::Part;

/// What is still going back and forth after this many rounds is left for the next flick.
const MAX_ROUNDS: usize = 64;

/// One instant of several characters, each known by its index. A `round` lists those who take part.
pub(crate) trait SharedInstant {
    fn mail(&mut self) -> &mut Mail;

    /// Whether a character's own time is later than this instant. What is sent to it is then dropped.
    fn is_ahead(&self, _index: usize) -> bool {
        false
    }

    fn has_hit_due(&self, index: usize) -> bool;

    /// Runs a part of one character's instant, and acts on its events.
    fn run_part(&mut self, index: usize, part: Part<'_>);

    /// Runs stage 1 for one character, and says whether it has more to do. If not, its instant has been finished.
    fn pass_time(&mut self, index: usize) -> bool {
        self.run_part(index, Part::Timers);
        true
    }

    fn has_landings(&self) -> bool;

    /// Ends the flights that end now, and adds their owners to the round.
    fn land_projectiles(&mut self, round: &mut Vec<usize>);

    /// Runs stage 4, and leaves in `round` those who must run again.
    fn finish_round(&mut self, round: &mut Vec<usize>, is_first: bool);

    /// Runs the instant for those who are due, and leaves in `round` those who need the next flick.
    fn run(&mut self, round: &mut Vec<usize>) {
        // Someone who is alone in the instant, and strikes nobody, need not wait for anyone.
        let is_quiet = !self.has_landings() && self.mail().is_empty();
        if !matches!(round[..], [only] if is_quiet && !self.has_hit_due(only)) {
            self.strike_blows(round);
        }
        for count in 0..MAX_ROUNDS {
            self.deliver(round);
            if round.is_empty() {
                break;
            }
            if !round.is_sorted_by(|earlier, later| earlier < later) {
                round.sort_unstable();
                round.dedup();
            }
            self.finish_round(round, count == 0);
        }
        round.extend(self.mail().addressees());
    }

    /// Runs stages 1 and 2.
    fn strike_blows(&mut self, round: &mut Vec<usize>) {
        let mut strikers = std::mem::take(&mut self.mail().striker_buffer);
        let mut unfinished = 0;
        for place in 0..round.len() {
            let index = round[place];
            if !self.pass_time(index) {
                continue;
            }
            round[unfinished] = index;
            unfinished += 1;
            if self.has_hit_due(index) {
                strikers.push(index);
            }
        }
        round.truncate(unfinished);
        for index in strikers.drain(..) {
            self.run_part(index, Part::Hits);
        }
        self.mail().striker_buffer = strikers;
        self.land_projectiles(round);
    }

    /// Runs stage 3, and adds those who received something to the round. A parry is received in the same stage.
    fn deliver(&mut self, round: &mut Vec<usize>) {
        for _ in 0..MAX_ROUNDS {
            if self.mail().is_empty() {
                return;
            }
            let first_new = round.len();
            self.mail().take_addressees(round);
            round[first_new..].sort_unstable();
            for &index in &round[first_new..] {
                let inbox = self.mail().take_inbox(index);
                if !self.is_ahead(index) {
                    self.run_part(index, Part::Receive(&inbox));
                }
                self.mail().reuse_inbox(index, inbox);
            }
            round.retain(|&index| !self.is_ahead(index));
        }
    }
}
