//! What the game asks for in place of a player's input.

use super::activation::Launch;
use super::instant::Run;
use super::state::{Link, Opener};
use super::tags::Seen;
use crate::assets::Control;
use crate::{AbilityId, ComboId, EventKind, NodeId, Reason, Time};

const UNAVAILABLE: Reason = Reason::Unavailable {};

impl Run<'_> {
    pub fn request(&mut self, request: impl FnOnce(&mut Self) -> Result<(), Reason>) {
        if let Err(reason) = request(self) {
            self.emit(EventKind::RequestRefused { reason });
        }
    }

    pub fn request_activation(&mut self, ability: Option<AbilityId>) -> Result<(), Reason> {
        let ability = self
            .state
            .set(self.library)
            .map(|entry| entry.ability)
            .find(|&own| Some(own) == ability)
            .ok_or(UNAVAILABLE)?;
        if !self.library.abilities[ability].runs_beside() {
            self.qualifies(ability)?;
        } else if self.state.runs.iter().any(|run| run.ability == ability) {
            return Err(Reason::Busy { playing: ability, by: None });
        } else {
            self.gates(ability, Seen::All, 1.0)?;
        }
        self.take_over(ability, Launch::default());
        Ok(())
    }

    /// Takes a combo's first starting transition: through a live handshake if there is one, or else from idle.
    pub fn request_combo(&mut self, combo: Option<ComboId>) -> Result<(), Reason> {
        self.may_be_driven()?;
        let (library, combo) = (self.library, combo.ok_or(UNAVAILABLE)?);
        let edge = library.combos[combo].entry.clone().next().ok_or(UNAVAILABLE)?;
        let live = self.state.links.iter().find(|link| (link.combo, link.edge) == (combo, edge)).copied();
        let link = match (live, self.is_free_for(None)) {
            (Some(link), free) if self.state.is_open(&link) || free.is_err() => link,
            (_, free) => {
                let mut granted =
                    self.state.set(library).filter(|entry| self.state.grants.has(library, entry.ability, combo));
                let from =
                    Opener { ability: granted.next().ok_or(UNAVAILABLE)?.ability, started: self.state.beat, rate: 1.0 };
                free?;
                Link {
                    open: self.state.beat,
                    close: Time::NEVER,
                    ..Link::new(library, combo, edge, from, Default::default(), false)
                }
            }
        };
        self.drive(link)
    }

    /// Takes the first transition to a node that the rules allow, or gives the first one's reason.
    pub fn request_transition(&mut self, node: Option<NodeId>) -> Result<(), Reason> {
        self.may_be_driven()?;
        let mut refusal = None;
        for link in self.state.links.clone() {
            if Some(link.edge(self.library).reference.to) == node {
                let Err(reason) = self.drive(link) else { return Ok(()) };
                refusal.get_or_insert(reason);
            }
        }
        Err(refusal.unwrap_or(UNAVAILABLE))
    }

    fn may_be_driven(&self) -> Result<(), Reason> {
        match self.library.characters[self.state.character].control {
            Control::Player => Err(Reason::PlayerControlled {}),
            Control::Driven => Ok(()),
        }
    }

    fn drive(&mut self, link: Link) -> Result<(), Reason> {
        self.is_live(&link)?;
        let candidate = self.candidate(&link, None);
        self.admit(&candidate)?;
        self.drop_queued(Reason::Outranked { winner: link.edge(self.library).reference });
        self.fire(candidate);
        Ok(())
    }
}
