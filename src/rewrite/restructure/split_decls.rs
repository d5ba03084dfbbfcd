//! `split_decls`: one declarator for each declaration.
//! ```c
//! #pragma hlo split_decls
//! const int a = 1, *p = &a;
//! ```
//! becomes
//! ```c
//! const int a = 1; const int *p = &a;
//! ```

use super::declarations::{as_declaration, inseparable, with_declarators};
use super::each_block;
use crate::rewrite::tally::Tally;
use crate::syntax::*;
use std::mem::take;

pub fn split_decls(stmt: &mut Stmt) -> Tally {
    let mut tally = Tally::default();
    each_block(stmt, &mut |items| {
        for item in take(items) {
            let is_site = as_declaration(&item).is_some_and(|declaration| declaration.declarators.len() > 1);
            let parts = if is_site { tally.record(item.span, split(&item).map_err(String::from)) } else { None };
            items.extend(parts.unwrap_or_else(|| vec![item]));
        }
    });
    tally
}

/// One statement for each declarator of `stmt`; the first has its pragmas.
pub fn split(stmt: &Stmt) -> Result<Vec<Stmt>, &'static str> {
    let Some(declaration) = as_declaration(stmt).filter(|declaration| declaration.declarators.len() > 1) else {
        return Ok(vec![stmt.clone()]);
    };
    let mut parts: Vec<_> =
        declaration.declarators.iter().map(|one| with_declarators(declaration, vec![one.clone()], stmt)).collect();
    if let Some(reason) = inseparable(declaration) {
        let specifiers = by_tag(&declaration.specifiers).ok_or(reason)?;
        for part in &mut parts[1..] {
            if let StmtKind::Declaration(later) = &mut part.kind {
                later.specifiers = specifiers.clone();
            }
        }
    }
    parts[0].pragmas = stmt.pragmas.clone();
    Ok(parts)
}

/// `static struct node` from `static struct node { ... }`.
fn by_tag(Verbatim(pieces): &Verbatim) -> Option<Verbatim> {
    let (before, body) = pieces.split_at(pieces.iter().position(|piece| *piece == Piece::token("{"))?);
    let [.., keyword, Piece::Token(_)] = before else { return None };
    let is_tagged = ["struct", "union", "enum"].map(Piece::token).contains(keyword);
    (is_tagged && body.last() == Some(&Piece::token("}"))).then(|| Verbatim(before.to_vec()))
}
