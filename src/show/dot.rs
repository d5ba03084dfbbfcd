//! The dependence graphs, for Graphviz: a cluster for each nest, and a node for each statement.

use super::Study;
use itertools::Itertools;

/// Each study comes with its title.
pub fn render(studies: &[(String, &Study)]) -> String {
    let cluster = |(nest, (title, study)): (usize, &(String, &Study))| {
        let nodes = study.statements.iter().enumerate().map(|(at, statement)| {
            format!("    n{nest}_{at} [label={}];\n", quoted(&format!("{}: {}", statement.name, statement.code)))
        });
        let edges = study.edges.iter().map(|edge| {
            let label = [edge.kind, &edge.accesses[0]].into_iter().chain(edge.distance.as_deref()).join(" ");
            let style = match edge.kind {
                "flow" => "solid",
                "anti" => "dashed",
                _ => "dotted",
            };
            let [source, sink] = edge.statements;
            format!("    n{nest}_{source} -> n{nest}_{sink} [label={}, style={style}];\n", quoted(&label))
        });
        format!("  subgraph cluster_{nest} {{\n    label={};\n{}  }}\n", quoted(title), nodes.chain(edges).join(""))
    };
    let clusters = studies.iter().enumerate().map(cluster).join("");
    format!("digraph dependences {{\n  node [shape=box, fontname=monospace];\n{clusters}}}\n")
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
}
