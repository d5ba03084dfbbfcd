//! Iteration spaces as a picture. Each nest is drawn twice in its original coordinates: as written, and as scheduled.

use super::Study;
use super::space::{Dot, Space};
use itertools::Itertools;

const CELL: f64 = 40.0;
const RADIUS: f64 = 11.0;
const LEFT: f64 = 90.0;
const TOP: f64 = 96.0;
const BOTTOM: f64 = 50.0;
const LEAST_WIDTH: f64 = 760.0;
const TILE_COLOURS: [&str; 7] = ["#fde9c9", "#dcefd5", "#f6dce6", "#e4e0f5", "#f7f4c4", "#d5eeee", "#e8e2da"];
const KEPT: &str = "#555555";
const BROKEN: &str = "#d7191c";
const LEGEND: &str = "Dots are numbered and shaded in the order in which they run. \
                      Arrows are dependences, red if reversed. Patches are tiles.";

/// Each study comes with its title. `None` if no nest can be drawn.
pub fn render(studies: &[(String, &Study)]) -> Option<String> {
    let (mut body, mut width, mut height) = (String::new(), LEAST_WIDTH, 0.0);
    for (title, study) in studies {
        let Some(space) = &study.space else { continue };
        let panel_width = (LEFT + CELL * space.columns.len() as f64).max(LEAST_WIDTH / 2.0);
        let clauses = study.schedules.iter().skip(1).map(|(heading, _)| heading.trim_start_matches("after ")).join(" ");
        let verdict = if study.refusal.is_some() { " (skipped)" } else { "" };
        let headings = ["as written".to_owned(), format!("after {clauses}{verdict}")];
        let title = [title].into_iter().chain(&space.parameters).join(", ");
        body += &text(16.0, height + 26.0, "font-size=\"15\" font-weight=\"bold\"", &title);
        for (side, heading) in headings.iter().enumerate().take(study.schedules.len()) {
            let shift = format!("translate({} {height})", panel_width * side as f64);
            body += &format!("<g transform=\"{shift}\">\n{}</g>\n", panel(space, side, heading));
        }
        width = width.max(2.0 * panel_width + 24.0);
        height += TOP + CELL * space.rows.len() as f64 + BOTTOM;
    }
    (height > 0.0).then(|| {
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             font-family=\"sans-serif\" font-size=\"11\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>\n{body}{}</svg>\n",
            text(16.0, height - 18.0, "", LEGEND)
        )
    })
}

fn panel(space: &Space, side: usize, heading: &str) -> String {
    let mut parts = vec![text(LEFT, 54.0, "font-size=\"13\"", heading)];
    parts.push(text(LEFT - 8.0, TOP - 8.0, "text-anchor=\"end\"", &format!("{} =", space.column_name)));
    for (at, name) in space.columns.iter().enumerate() {
        parts.push(text(LEFT + CELL * (at as f64 + 0.5), TOP - 8.0, "text-anchor=\"middle\"", name));
    }
    for (at, name) in space.rows.iter().enumerate() {
        parts.push(text(LEFT - 8.0, TOP + CELL * (at as f64 + 0.5) + 4.0, "text-anchor=\"end\"", name));
    }
    parts.extend(space.dots.iter().filter(|_| side == 1).filter_map(patch));
    parts.extend(space.arrows.iter().map(|ends| arrow(ends.map(|at| &space.dots[at]), side)));
    for dot in &space.dots {
        let ((x, y), progress) = (centre(dot), dot.turns[side] as f64 / space.dots.len() as f64);
        let [red, green, blue] = [(222.0, 8.0), (235.0, 69.0), (247.0, 148.0)]
            .map(|(first, last): (f64, f64)| (first + (last - first) * progress) as u8);
        parts
            .push(format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{RADIUS}\" fill=\"#{red:02x}{green:02x}{blue:02x}\"/>\n"));
        let style = format!(
            "text-anchor=\"middle\" font-size=\"10\" fill=\"{}\"",
            if progress < 0.5 { "black" } else { "white" }
        );
        parts.push(text(x, y + 3.5, &style, &(dot.turns[side] + 1).to_string()));
    }
    parts.concat()
}

fn centre(dot: &Dot) -> (f64, f64) {
    (LEFT + CELL * (dot.column as f64 + 0.5), TOP + CELL * (dot.row as f64 + 0.5))
}

fn patch(dot: &Dot) -> Option<String> {
    let ((x, y), colour) = (centre(dot), TILE_COLOURS[dot.tile? % TILE_COLOURS.len()]);
    let (x, y) = (x - CELL / 2.0, y - CELL / 2.0);
    Some(format!("<rect x=\"{x}\" y=\"{y}\" width=\"{CELL}\" height=\"{CELL}\" fill=\"{colour}\"/>\n"))
}

/// From rim to rim. The head is a polygon, since not every viewer draws markers.
fn arrow([source, sink]: [&Dot; 2], side: usize) -> String {
    let colour = if sink.turns[side] < source.turns[side] { BROKEN } else { KEPT };
    let ((x0, y0), (x1, y1)) = (centre(source), centre(sink));
    let length = (x1 - x0).hypot(y1 - y0);
    let (dx, dy) = ((x1 - x0) / length, (y1 - y0) / length);
    let point =
        |along: f64, aside: f64| format!("{:.1},{:.1}", x0 + dx * along - dy * aside, y0 + dy * along + dx * aside);
    let (tip, neck) = (length - RADIUS, length - RADIUS - 6.0);
    let outline = [(RADIUS, 0.5), (neck, 0.5), (neck, 3.0), (tip, 0.0), (neck, -3.0), (neck, -0.5), (RADIUS, -0.5)];
    format!("<polygon points=\"{}\" fill=\"{colour}\"/>\n", outline.map(|(along, aside)| point(along, aside)).join(" "))
}

fn text(x: f64, y: f64, style: &str, content: &str) -> String {
    let content =
        content.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, " ");
    format!("<text x=\"{x}\" y=\"{y}\" {style}>{content}</text>\n")
}
