//! Reads declarators from their tokens: a function's parameters, and an array's sizes.

use crate::syntax::*;

type Pieces<'t> = &'t [Piece];

fn is_token(piece: &Piece, tokens: &str) -> bool {
    matches!(piece, Piece::Token(token) if tokens.split(' ').any(|listed| listed.as_bytes() == &**token))
}

fn nesting(piece: &Piece) -> i32 {
    i32::from(is_token(piece, "( [ { <: <%")) - i32::from(is_token(piece, ") ] } :> %>"))
}

/// How many pieces the bracketed group at the start of `pieces` has.
pub fn group_length(pieces: &[Piece]) -> usize {
    let mut depth = 0;
    let closes = |piece| {
        depth += nesting(piece);
        depth <= 0
    };
    pieces.iter().position(closes).map_or(pieces.len(), |last| last + 1)
}

/// `text` up to the name of `symbol`, what each `[ ]` straight after that holds, and the rest.
pub fn split_at_sizes<'t>(text: Pieces<'t>, symbol: &Symbol) -> Option<(Pieces<'t>, Vec<Pieces<'t>>, Pieces<'t>)> {
    let (before, rest) =
        text.split_at(text.iter().position(|piece| matches!(piece, Piece::Name(own) if own == symbol))?);
    let (mut sizes, mut rest) = (Vec::new(), &rest[1..]);
    while rest.first().is_some_and(|piece| is_token(piece, "[ <:")) {
        let (group, after) = rest.split_at(group_length(rest));
        sizes.push(&group[1..group.len() - 1]);
        rest = after;
    }
    Some((before, sizes, rest))
}

/// The tokens that declare `parameter` in the head of `function`.
fn parameter_text<'t>(function: &'t Function, parameter: &Symbol) -> Option<Pieces<'t>> {
    let head = &function.head.0;
    let name = head.iter().position(|piece| *piece == Piece::Name(function.symbol.clone()))?;
    let open = name + head[name..].iter().position(|piece| is_token(piece, "("))?;
    let mut depth = 0;
    let list = &head[open + 1..open + group_length(&head[open..]) - 1];
    let mut parameters = list.split(|piece| {
        depth += nesting(piece);
        depth == 0 && is_token(piece, ",")
    });
    parameters.find(|text| text.contains(&Piece::Name(parameter.clone())))
}

/// A declaration of `parameter` as a local of the same type, so an array or a function as a pointer.
pub fn parameter_declaration(function: &Function, parameter: &Symbol) -> Option<Stmt> {
    let text = parameter_text(function, parameter)?;
    let (before, sizes, after) = split_at_sizes(text, parameter)?;
    let after_name = &text[before.len() + 1..];
    let name = Verbatim::default().then_name(parameter);
    let pointer = Verbatim::words("( *").then_all(&name).then(")");
    let decays =
        |typedef: &Symbol| matches!(typedef.ty.kind, TypeKind::Array(..) | TypeKind::Function(_) | TypeKind::Other);
    let mut specifiers = Verbatim(before.to_vec());
    let is_named_type = specifiers.names().any(decays)
        || specifiers.exprs().next().is_some()
        || specifiers.has_token("__builtin_va_list");
    let text = match sizes.first() {
        _ if specifiers.has_token("{") || before.last().is_some_and(|piece| is_token(piece, "(")) => return None,
        Some(first) if Verbatim(first.to_vec()).exprs().any(has_side_effect) => return None,
        Some(first) => pointer.then_all(&Verbatim(after_name[first.len() + 2..].to_vec())),
        None if after.first().is_some_and(|piece| is_token(piece, "(")) => pointer.then_all(&Verbatim(after.to_vec())),
        None if is_named_type && !specifiers.has_token("*") => {
            // The comma operator makes the type decay as a parameter's does.
            specifiers.0.retain(|piece| !is_token(piece, "register"));
            specifiers = Verbatim::words("__typeof__ ( ( ( void ) 0 , * (").then_all(&specifiers).then("* ) 0 ) )");
            name.then_all(&Verbatim(after.to_vec()))
        }
        None => name.then_all(&Verbatim(after.to_vec())),
    };
    let declarators = vec![Declarator { symbol: parameter.clone(), text, initializer: None }];
    Some(StmtKind::Declaration(Declaration { specifiers, declarators }).into())
}

fn has_side_effect(size: &Expr) -> bool {
    Node::Expr(size)
        .any_expr(|part| matches!(part.kind, ExprKind::Assign(..) | ExprKind::Step { .. } | ExprKind::Call(..)))
}
