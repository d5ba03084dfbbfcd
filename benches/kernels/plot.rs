//! Draws the speed-ups as SVG: a line for each kernel, with a mark for each configuration on a logarithmic axis.

use itertools::Itertools;

use crate::config::Config;
use crate::speedups::Set;

const WIDTH: f64 = 880.0;
const LEFT: f64 = 150.0;
const RIGHT: f64 = WIDTH - 30.0;
const TOP: f64 = 76.0;
const LINE_HEIGHT: f64 = 16.0;

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const PEER_COLOURS: [&str; 5] = ["#000000", "#999999", "#56b4e9", "#0072b2", "#009e73"];
const HLO_COLOURS: [&str; 3] = ["#d55e00", "#e69f00", "#cc79a7"];

struct Line {
    label: String,
    is_mean: bool,
    /// One for each configuration but the baseline; none where it failed.
    speedups: Vec<Option<f64>>,
}

fn lines(set: &Set) -> Vec<Line> {
    let columns = || 1..set.configs.len();
    let means = columns().map(|column| Some(set.mean(|row| row.speedup(column)))).collect();
    let mut lines = vec![Line { label: format!("{} geomean", set.name), is_mean: true, speedups: means }];
    lines.extend(set.rows.iter().map(|row| Line {
        label: row.kernel.replace('&', "&amp;").replace('<', "&lt;"),
        is_mean: false,
        speedups: columns().map(|column| row.outcomes[column].is_ok().then(|| row.speedup(column))).collect(),
    }));
    lines
}

/// The attributes of each configuration's mark: rings for the peers, discs for hlo-pp.
fn styles(configs: &[Config]) -> Vec<String> {
    let ring = |colour| format!(r#"r="3.5" fill="none" stroke="{colour}" stroke-width="1.5""#);
    let mut rings = PEER_COLOURS.into_iter().cycle().map(ring);
    let mut discs = HLO_COLOURS.into_iter().cycle().map(|colour| format!(r#"r="5" fill="{colour}""#));
    configs.iter().filter_map(|config| if config.is_peer() { rings.next() } else { discs.next() }).collect()
}

/// There must be a set, and all must have the same configurations.
pub fn svg(sets: &[Set]) -> String {
    let configs = &sets[0].configs[1..];
    let styles = styles(configs);
    let lines = sets.iter().flat_map(lines).collect_vec();
    let exponents = || lines.iter().flat_map(|line| &line.speedups).flatten().map(|speedup| speedup.log2());
    let (low, high) = (exponents().fold(-1.0, f64::min).floor(), exponents().fold(1.0, f64::max).ceil());
    let x_of = |exponent: f64| LEFT + (RIGHT - LEFT) * (exponent - low) / (high - low);
    let bottom = TOP + LINE_HEIGHT * lines.len() as f64;
    let height = bottom + 24.0;

    let mut parts = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}""#),
        r#" font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="white"/>"#.to_owned(),
        format!(r#"<text x="{LEFT}" y="20" font-size="14">Speed-up over gcc -O3 -march=native, one core</text>"#),
    ];
    let mut x = LEFT + 5.0;
    for (config, style) in configs.iter().zip(&styles) {
        parts.push(format!(r#"<circle cx="{x}" cy="40" {style}/><text x="{}" y="44">{}</text>"#, x + 9.0, config.name));
        x += 30.0 + 7.0 * config.name.len() as f64;
    }
    for exponent in low as i32..=high as i32 {
        let (x, speedup) = (x_of(exponent.into()), 2f64.powi(exponent));
        let colour = if exponent == 0 { "#444" } else { "#ddd" };
        parts.push(format!(r#"<path d="M{x:.1} {TOP}V{bottom}" stroke="{colour}"/>"#));
        let tick = |y| format!(r#"<text x="{x:.1}" y="{y}" text-anchor="middle">{speedup}×</text>"#);
        parts.extend([TOP - 6.0, bottom + 16.0].map(tick));
    }
    for (index, line) in lines.iter().enumerate() {
        let y = TOP + LINE_HEIGHT * (index as f64 + 0.5);
        let (weight, band) = if line.is_mean { ("bold", LINE_HEIGHT) } else { ("normal", 1.0) };
        parts.push(format!(r#"<path d="M{LEFT} {y}H{RIGHT}" stroke="black" opacity="0.08" stroke-width="{band}"/>"#));
        let (x, baseline, label) = (LEFT - 10.0, y + 4.0, &line.label);
        parts.push(format!(r#"<text x="{x}" y="{baseline}" text-anchor="end" font-weight="{weight}">{label}</text>"#));
        parts.extend(line.speedups.iter().zip(&styles).filter_map(|(speedup, style)| {
            speedup.map(|speedup| format!(r#"<circle cx="{:.1}" cy="{y}" {style}/>"#, x_of(speedup.log2())))
        }));
    }
    parts.push("</svg>\n".to_owned());
    parts.join("\n")
}
