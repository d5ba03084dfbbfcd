//! A study as text.

use super::Study;
use itertools::Itertools;

pub fn render(study: &Study) -> String {
    let statements = study.statements.iter().flat_map(|statement| {
        let rows = [
            ("domain", statement.domain.clone()),
            ("reads ", statement.reads.join(", ")),
            ("writes", statement.writes.join(", ")),
        ];
        let rows =
            rows.into_iter().filter(|(_, text)| !text.is_empty()).map(|(key, text)| format!("    {key}  {text}"));
        [format!("{}: {}", statement.name, statement.code)].into_iter().chain(rows)
    });
    let edges = study.edges.iter().map(|edge| {
        let [source, sink] =
            [0, 1].map(|at| format!("{} {}", study.statements[edge.statements[at]].name, edge.accesses[at]));
        let distance = edge.distance.as_ref().map_or(String::new(), |distance| format!("  distance {distance}"));
        format!("{:6}  {source} -> {sink}{distance}{}", edge.kind, if edge.commutes { "  (reduction)" } else { "" })
    });
    let mut sections = Vec::new();
    if !study.statements.is_empty() {
        sections.extend([section("statements", statements), section("dependences", edges)]);
    }
    sections.extend(study.schedules.iter().map(|(heading, lines)| section(&format!("schedule {heading}"), lines)));
    sections.push(match &study.refusal {
        Some(refusal) => section("skipped", [refusal]),
        None => section("guard", &study.guard),
    });
    sections.concat()
}

pub fn section(heading: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let body = lines.into_iter().map(|line| format!("  {}", line.as_ref()).trim_end().to_owned()).join("\n");
    format!("{heading}:\n{}\n", if body.is_empty() { "  none" } else { &body })
}
