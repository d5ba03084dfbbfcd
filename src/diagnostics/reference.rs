//! The manual's page of diagnostics, made from the table of codes.

use super::Code;
use itertools::Itertools;

const INTRODUCTION: &str = "\
# Diagnostics

Each diagnostic has a stable code, and `hlo-pp explain CODE` prints its entry from this page.
[The command line](command-line.md#diagnostics) describes the output formats.

| severity | meaning | exit status |
|---|---|---|
| error | The request is malformed, or the filter failed. The output doesn't compile. | 1 |
| warning | A skip: the code stays exactly as written. | 0, or 1 under `--strict` |
| remark | What was done. Shown under `--remarks`, as a `note`. | 0 |
";

/// The text of `docs/diagnostics.md`.
pub fn reference() -> String {
    let mut page = INTRODUCTION.to_string();
    let codes = Code::ALL.iter().sorted_by_key(|code| (std::cmp::Reverse(code.severity()), code.name()));
    for (severity, codes) in &codes.chunk_by(|code| code.severity()) {
        page += &format!("\n## {severity:?}s\n");
        page.extend(codes.map(|code| format!("\n### {}\n\n{}\n", code.name(), code.explanation())));
    }
    page
}
