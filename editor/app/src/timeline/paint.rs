//! How a timeline looks.

use combowright_project::editing::graph::Label;
use combowright_project::editing::timeline::{Bar, CancelRow, Mark};
use combowright_project::wording::{leaf, number};
use combowright_runtime::assets::Window;
use combowright_runtime::{Phase, Time};
use egui::{Align2, Color32, Painter, Rangef, Rect, pos2, vec2};

use super::{Axis, TimelineWidget};
use crate::theme::{self, DIM, FAINT, INK, SMALL, TEXT, TINY, WINDOW};
use crate::widgets::{paint_diamond, paint_line, ruler_step};

impl TimelineWidget<'_> {
    pub(super) fn paint(&self, painter: &Painter, axis: Axis) {
        self.ruler(painter, axis);
        self.phases(painter, axis);
        for &(range, y) in &self.rows.ranges {
            self.range(painter, axis, range, y);
        }
        self.hits(painter, axis);
        self.paint_ghosts(painter, axis);
        self.paint_overrides(painter, axis);
        self.outline_selected(painter, axis);
        if let Some(playhead) = self.playhead {
            self.paint_playhead(painter, axis.x_of(playhead));
        }
    }

    fn paint_playhead(&self, painter: &Painter, x: f32) {
        let rows = &self.rows;
        if !rows.is_large {
            painter.vline(x, rows.hits.center()..=rows.ruler.min + 2.0, (1.5, TEXT));
            return;
        }
        let tip = rows.ruler.max + 1.0;
        painter.vline(x, tip..=rows.bottom() + 2.0, (1.5, theme::ACCENT));
        let head = vec![pos2(x, tip + 1.0), pos2(x - 5.0, tip - 7.0), pos2(x + 5.0, tip - 7.0)];
        painter.add(egui::Shape::convex_polygon(head, theme::ACCENT, egui::Stroke::NONE));
    }

    /// Text in a bar, the first of `texts` that fits.
    fn caption(&self, painter: &Painter, rect: Rect, texts: &[String], font: egui::FontId, color: Color32) {
        // A bar of a zoomed timeline may be partly out of view.
        let rect =
            if self.rows.is_large { rect.intersect(painter.clip_rect().expand2(vec2(0.0, 100.0))) } else { rect };
        let galleys = texts
            .iter()
            .filter(|_| font.size >= 5.0)
            .map(|text| painter.layout_no_wrap(text.clone(), font.clone(), color));
        if let Some(galley) = { galleys }.find(|galley| galley.size().x + 4.0 <= rect.width()) {
            painter.galley(rect.center() - galley.size() / 2.0, galley, color);
        }
    }

    fn ruler(&self, painter: &Painter, axis: Axis) {
        let rows = &self.rows;
        let timebase = self.project.timebase();
        let extent = timebase.amount(axis.extent);
        let step = ruler_step(timebase, axis.extent.scaled(f64::from(30.0 * rows.scale / axis.x.span())));
        let anchor = if rows.is_large { Align2::CENTER_TOP } else { Align2::CENTER_BOTTOM };
        let text_y = if rows.is_large { rows.ruler.min } else { rows.ruler.max };
        let ticks = if rows.is_large {
            Rangef::new(rows.ruler.max - 3.0, rows.bottom())
        } else {
            Rangef::new(rows.ruler.min, rows.ruler.min + 3.0 * rows.scale)
        };
        for amount in (0..=(extent / step) as u32).map(|tick| f64::from(tick) * step) {
            let x = axis.x_of(timebase.time_of(amount));
            if rows.is_large && !painter.clip_rect().x_range().contains(x) {
                continue;
            }
            painter.vline(x, ticks, (1.0, if rows.is_large { theme::LINE } else { FAINT }));
            if rows.scale > 0.5 {
                painter.text(pos2(x, text_y), anchor, number(amount), theme::regular(TINY * rows.scale), DIM);
            }
        }
        let x = axis.x_of(self.timeline.ability.montage.length);
        let size = 3.5 * rows.scale;
        let (tip, base) = if rows.is_large {
            (rows.ruler.max + 2.0, rows.ruler.max - size)
        } else {
            (rows.ruler.min, rows.ruler.min + 1.4 * size)
        };
        painter.add(egui::Shape::convex_polygon(
            vec![pos2(x, tip), pos2(x - size, base), pos2(x + size, base)],
            DIM,
            egui::Stroke::NONE,
        ));
    }

    fn phases(&self, painter: &Painter, axis: Axis) {
        let rows = &self.rows;
        let scale = self.rows.scale;
        let bar = |from: Time, to: Time| Rect::from_x_y_ranges(axis.x_of(from)..=axis.x_of(to), rows.phases);
        let montage = bar(Time::ZERO, self.timeline.ability.montage.length);
        painter.rect_filled(montage, 3.0 * scale, theme::HOVER);
        let Some([startup_end, active_start, active_end, recovery_end]) = self.timeline.phases else {
            return self.caption(painter, montage, &["No phases".into()], theme::regular(TINY * scale), DIM);
        };
        let spans = [
            (Phase::Startup, Time::ZERO..startup_end),
            (Phase::Active, active_start..active_end),
            (Phase::Recovery, active_end..recovery_end),
        ];
        for (phase, std::ops::Range { start: from, end: to }) in spans.into_iter().filter(|(_, span)| !span.is_empty())
        {
            let (color, name) = theme::phase(phase);
            let frames = self.project.timebase().words(to - from);
            painter.rect_filled(bar(from, to), if from == Time::ZERO { 3.0 * scale } else { 0.0 }, color);
            let texts = [format!("{name}  {frames}"), frames.clone(), frames.trim_end_matches(['f', 's', ' ']).into()];
            self.caption(
                painter,
                bar(from, to),
                &texts[usize::from(!rows.is_large)..],
                theme::strong(if rows.is_large { SMALL } else { TINY * scale }),
                INK,
            );
        }
        for boundary in [startup_end, active_start, active_end, recovery_end] {
            painter.rect_filled(
                Rect::from_center_size(
                    pos2(axis.x_of(boundary), rows.phases.center()),
                    vec2(2.6 * scale, rows.phases.span() + 3.0 * scale),
                ),
                1.3 * scale,
                Color32::WHITE,
            );
        }
    }

    fn range(&self, painter: &Painter, axis: Axis, range: Bar, y: Rangef) {
        let timeline = self.timeline;
        let scale = self.rows.scale;
        let bar = |from: Time, to: Time| Rect::from_x_y_ranges(axis.x_of(from)..=axis.x_of(to), y);
        let corner = (y.span() / 2.0).min(4.0);
        painter.rect_filled(Rect::from_x_y_ranges(axis.x, y), corner, theme::CONTROL);
        if let Some(row) = timeline.cancel_row(range) {
            return self.cancel(painter, axis, row, y);
        }
        let Some(std::ops::Range { start, end }) = timeline.bar_times(range) else { return };
        if end < start {
            painter.rect_stroke(bar(end, start), corner, (1.0, theme::BAD));
            return;
        }
        if let Bar::Montage(index) = range {
            let tag = &timeline.ability.montage.windows[index].tag;
            painter.rect_filled(bar(start, end), corner, theme::MONTAGE_WINDOW);
            return self.caption(
                painter,
                bar(start, end),
                &[leaf(tag).into()],
                theme::regular((TINY - 1.0) * scale),
                TEXT,
            );
        }
        let inherits = matches!(range, Bar::Transition(index) if timeline.transitions[index].transition.window == Window::default());
        let fade = if inherits { 0.4 } else { 1.0 };
        painter.rect_filled(bar(start - timeline.buffer, end), corner, WINDOW.gamma_multiply(0.3 * fade));
        painter.rect_filled(bar(start, end), corner, WINDOW.gamma_multiply(fade));
        if self.rows.is_large && !inherits {
            self.caption(
                painter,
                bar(start, end),
                &[self.project.timebase().words(end - start)],
                theme::strong(TINY),
                INK,
            );
            self.caption(
                painter,
                bar(start - timeline.buffer, start),
                &["buffer".into()],
                theme::regular(TINY),
                WINDOW,
            );
        }
        if let Some(fires) = if let Bar::Transition(index) = range { timeline.time(Mark::Fire(index)) } else { None } {
            painter.vline(axis.x_of(fires), y.expand(2.0 * scale), (2.5 * scale, Color32::WHITE));
        }
    }

    /// A cancel that the move sets is solid. One that follows from tags is faint.
    fn cancel(&self, painter: &Painter, axis: Axis, row: &CancelRow, y: Rangef) {
        let bar =
            |times: &std::ops::Range<Time>| Rect::from_x_y_ranges(axis.x_of(times.start)..=axis.x_of(times.end), y);
        let corner = (y.span() / 2.0).min(4.0);
        let is_own = !matches!(row.bar, Bar::Interrupt(_));
        let (fill, ink) = if is_own { (theme::CANCEL, INK) } else { (theme::CANCEL.gamma_multiply(0.4), TEXT) };
        let font = theme::regular(if self.rows.is_large { TINY } else { (TINY - 1.0) * self.rows.scale });
        if let Some(authored) = self.timeline.bar_times(row.bar).filter(|times| is_own && !times.is_empty()) {
            painter.rect_stroke(bar(&authored).shrink(0.5), corner, (1.0, theme::CANCEL));
        }
        let timebase = self.project.timebase();
        let remark = if row.remark.is_empty() { String::new() } else { format!(", {}", row.remark) };
        for open in &row.open {
            let from = format!("from {}", timebase.words(open.start));
            let times = match open.end < self.timeline.ability.montage.length {
                true => format!("{} to {}", timebase.words(open.start), timebase.words(open.end)),
                false => from.clone(),
            };
            let texts = match self.rows.is_large {
                true => [format!("{times}{remark}"), times],
                false => [format!("{} {from}", row.title), row.title.clone()],
            };
            painter.rect_filled(bar(open), corner, fill);
            self.caption(painter, bar(open), &texts, font.clone(), ink);
        }
        if row.open.is_empty() {
            self.caption(painter, Rect::from_x_y_ranges(axis.x, y), &[format!("never{remark}")], font, DIM);
        }
    }

    fn hits(&self, painter: &Painter, axis: Axis) {
        let y = self.rows.hits.center();
        let radius = self.rows.hits.span() * 0.4;
        for hit in &self.timeline.ability.hits {
            let centre = pos2(axis.x_of(hit.at), y);
            if let Some(x) = hit.until.map(|until| axis.x_of(until)) {
                painter.hline(centre.x..=x, y, (1.5, TEXT));
                painter.vline(x, y - radius..=y + radius, (1.5, TEXT));
            }
            paint_diamond(painter, centre, radius, Color32::WHITE, theme::RAISED);
        }
    }

    pub(super) fn paint_names(&self, painter: &Painter, left: f32, width: f32) {
        let name = |range: Bar| match range {
            Bar::Window => "Window".into(),
            Bar::Montage(index) => leaf(&self.timeline.ability.montage.windows[index].tag).into(),
            Bar::Cancel(_) | Bar::Interrupt(_) | Bar::Moving => {
                format!("Cancel: {}", self.timeline.cancel_row(range).map_or("", |row| &row.title))
            }
            Bar::Transition(index) => {
                let transition = &self.timeline.transitions[index].transition;
                format!(
                    "{} {} {}",
                    Label::of(transition, self.project.timebase()).input(),
                    theme::icon::ARROW_RIGHT_LINE,
                    transition.to
                )
            }
        };
        let fixed = [("Hits".into(), self.rows.hits), ("Phases".to_owned(), self.rows.phases)];
        for (text, y) in fixed.into_iter().chain(self.rows.ranges.iter().map(|&(range, y)| (name(range), y))) {
            paint_line(painter, pos2(left, y.center()), Align2::LEFT_CENTER, &text, theme::regular(SMALL), DIM, width);
        }
    }
}
