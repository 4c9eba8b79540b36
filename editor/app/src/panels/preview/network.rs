//! The previewed recording over a simulated network: the client above the server, and the messages between them.

use std::sync::Arc;

use combowright_project::analysis::network::{Connection, OnlineReplay, Side, caveat};
use combowright_project::analysis::preview::{LIMIT, Lanes, Replay, Verdicts};
use combowright_project::wording::counted;
use combowright_runtime::{EventKind, Time};
use egui::{Frame, RichText, Sense, SidePanel, Ui, pos2, vec2};

use super::lanes::{LaneStack, bars};
use super::sweep::SweepView;
use super::time_view::TimeView;
use crate::state::{Cx, Transport};
use crate::theme::{self, DIM, GAP, INK, PADDING, SMALL, TEXT};
use crate::widgets::{Named, caption, dim, empty_hint, paint_diamond, tab};

/// This is the Network panel.
pub struct NetworkPanel {
    connection: Connection,
    view: TimeView,
    online: Option<CachedOnline>,
    sweep: SweepView,
    shows_sweep: bool,
}

/// The recording as played online, with the offline replay and the connection that it was played for.
struct CachedOnline {
    offline: Arc<Replay>,
    connection: Connection,
    played: Result<Online, String>,
}

/// A rejection or a rollback, in words.
struct Incident {
    t: Time,
    side: Side,
    words: String,
}

/// What the panel shows of an online replay.
struct Online {
    replay: OnlineReplay,
    client: Lanes,
    server: Lanes,
    incidents: Vec<Incident>,
}

impl Default for NetworkPanel {
    fn default() -> Self {
        let connection = Connection { ping: Time::from_millis(100), jitter: Time::from_millis(20), loss: 0.0 };
        Self { connection, view: TimeView::default(), online: None, sweep: SweepView::default(), shows_sweep: false }
    }
}

impl Online {
    fn new(offline: &Replay, character: &str, replay: OnlineReplay) -> Self {
        let verdicts = Verdicts::new(&offline.library, character);
        let incidents = replay.events.iter().filter_map(|&(side, event)| {
            let words = match event.kind {
                EventKind::RequestRejected { key, reason, .. } if side == Side::Server => {
                    format!("The server rejects request {key}: it {}.", verdicts.rejection(reason))
                }
                EventKind::RolledBack { key: Some(key), .. } => format!("The client rolls back request {key}."),
                EventKind::RolledBack { .. } => "The client rolls back: the server's character differs.".into(),
                _ => return None,
            };
            Some(Incident { t: event.t, side, words })
        });
        let [client, server] =
            [Side::Client, Side::Server].map(|side| Lanes::of_events(replay.of(side), &offline.library, replay.end));
        Self { incidents: incidents.collect(), client, server, replay }
    }

    fn list(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let rollbacks = self.incidents.iter().filter(|incident| incident.side == Side::Client).count();
        ui.label(caption(format!(
            "{}, {}",
            counted(self.incidents.len() - rollbacks, "rejection"),
            counted(rollbacks, "rollback")
        )));
        if self.incidents.is_empty() {
            ui.label(dim("The server plays what the client did. Raise the jitter or the loss, or run a sweep."));
        }
        for Incident { t, words, .. } in self.incidents.iter().take(200) {
            if ui
                .add(
                    egui::Label::new(RichText::new(format!("{}  {words}", cx.timebase().words(*t))).size(SMALL))
                        .sense(Sense::click()),
                )
                .clicked()
            {
                cx.transport(Transport::Seek(*t));
            }
        }
    }

    fn lanes(&self, lane_stack: &mut LaneStack<'_>, cx: &mut Cx<'_>, offline: &Replay) {
        let mut side = |lane_stack: &mut LaneStack<'_>, name: &str, lanes: &Lanes| {
            let abilities = bars(&lanes.abilities, |&ability| (offline.library.name(ability).into(), None));
            if abilities.is_empty() {
                lane_stack.lane(name, 20.0);
            }
            lane_stack.bars(cx, name, &abilities, 20.0, (theme::HOVER, TEXT));
            lane_stack.ui.push_id(name, |ui| {
                let (lane, painter) = LaneStack { ui, view: lane_stack.view }.meter(cx, "", lanes, 12.0, 1.0);
                for hit in lanes.hits.iter().filter(|hit| hit.landed) {
                    paint_diamond(&painter, pos2(lane_stack.view.x_of(hit.t), lane.center().y), 5.0, TEXT, INK);
                }
            });
        };
        side(lane_stack, "Client", &self.client);
        let (lane, painter) = lane_stack.lane("Messages", 44.0);
        let view = lane_stack.view;
        let y = |side| if side == Side::Client { lane.top() } else { lane.bottom() };
        for flight in self.replay.flights.iter().filter(|flight| view.shows(flight.sent, flight.arrives)) {
            let from = pos2(view.x_of(flight.sent), y(flight.from));
            let to = pos2(view.x_of(flight.arrives), lane.top() + lane.bottom() - y(flight.from));
            let color = match flight.from {
                _ if !flight.has_request => theme::FAINT,
                Side::Client => theme::ACCENT,
                _ => theme::BAD,
            };
            painter.line_segment([from, to], (1.2, color));
            painter.circle_filled(to, 2.0, color);
        }
        for (index, Incident { t, side, words }) in
            self.incidents.iter().enumerate().filter(|(_, Incident { t, .. })| view.shows(*t, *t))
        {
            let mark =
                if *side == Side::Client { theme::icon::ARROW_GO_BACK_LINE } else { theme::icon::CLOSE_CIRCLE_FILL };
            let at = pos2(view.x_of(*t), egui::lerp(y(*side)..=lane.center().y, 0.2));
            let rect = painter.text(at, egui::Align2::CENTER_CENTER, mark, theme::regular(15.0), theme::BAD);
            lane_stack
                .ui
                .interact(rect, lane_stack.ui.id().with(("incident", index)), Sense::hover())
                .on_hover_text(words);
        }
        side(lane_stack, "Server", &self.server);
    }
}

impl NetworkPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let (replay, recording) = match (&cx.preview.replay, &cx.preview.recording) {
            (Ok(replay), Some(recording)) => (replay, recording),
            (replay, _) => return empty_hint(ui, replay.as_ref().err().map_or("", String::as_str)),
        };
        Frame::none().inner_margin(vec2(PADDING, 4.0)).show(ui, |ui| {
            ui.horizontal(|ui| {
                self.conditions(ui);
                self.shows_sweep |= self.sweep.button(ui, cx, replay, recording, self.connection);
                if self.sweep.has_result() {
                    for (title, is_sweep) in [("Lanes", false), ("Sweep plots", true)] {
                        if tab(ui, title, self.shows_sweep == is_sweep).clicked() {
                            self.shows_sweep = is_sweep;
                        }
                    }
                }
            });
            if let Some(caveat) = caveat(recording) {
                ui.label(RichText::new(caveat).size(SMALL).color(theme::WARNING));
            }
        });
        if self.shows_sweep && self.sweep.has_result() {
            return self.sweep.show(ui, cx, self.connection);
        }
        self.online.take_if(|cached| !Arc::ptr_eq(&cached.offline, replay) || cached.connection != self.connection);
        let cached = self.online.get_or_insert_with(|| {
            let played = OnlineReplay::new(&replay.library, recording, self.connection, 0, LIMIT)
                .map(|online| Online::new(replay, &recording.character, online))
                .map_err(|error| format!("It cannot be played online: {error}."));
            CachedOnline { offline: replay.clone(), connection: self.connection, played }
        });
        let online = match &cached.played {
            Ok(online) => online,
            Err(cause) => return empty_hint(ui, cause),
        };
        SidePanel::right("incidents")
            .default_width(300.0)
            .frame(Frame::none().inner_margin(vec2(GAP, 0.0)))
            .show_inside(ui, |ui| {
                egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| online.list(ui, cx));
            });
        let area = ui.available_rect_before_wrap();
        self.view.x = (area.left() + 88.0..=area.right() - PADDING).into();
        self.view.follow(ui, area, online.replay.end, None);
        let (_, ruler) = ui.allocate_space(vec2(area.width(), 18.0));
        self.view.paint_ruler(ui.painter(), ruler.y_range(), cx.timebase());
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| online.lanes(&mut LaneStack { ui, view: self.view }, cx, replay));
        ui.painter_at(area).vline(
            self.view.x_of(cx.preview.playhead),
            ruler.bottom()..=area.bottom() - GAP,
            (1.0, DIM),
        );
    }

    fn conditions(&mut self, ui: &mut Ui) {
        let mut field = |name: &str, value: f64, most: f64, unit: &str, help: &str| {
            let mut value = value.round();
            ui.label(dim(name));
            ui.add(egui::DragValue::new(&mut value).range(0.0..=most).max_decimals(0).suffix(unit))
                .named(&format!("{name} value"))
                .on_hover_text(help);
            value
        };
        let Connection { ping, jitter, loss } = self.connection;
        self.connection = Connection {
            ping: Time::from_millis(field("Ping", ping.seconds() * 1e3, 1000.0, " ms", "The round trip.") as i64),
            jitter: Time::from_millis(field(
                "Jitter",
                jitter.seconds() * 1e3,
                500.0,
                " ms",
                "Each message takes up to this much more or less.",
            ) as i64),
            loss: field("Loss", loss * 100.0, 90.0, " %", "A lost message is sent again, so it arrives late.") / 100.0,
        };
    }
}
