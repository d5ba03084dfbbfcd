//! Declarations, and the variables of which each iteration can have its own copy.

use super::raiser::Raiser;
use super::value::Reference;
use super::variables::is_followed;
use super::{Cell, CellId, Place, Root};
use crate::sema::effects::{self, Effects};
use crate::sema::{constant, flow, liveness};
use crate::syntax::build as c;
use crate::syntax::*;

impl Raiser<'_> {
    /// A declaration inside a statement, less the variables that are tracked.
    pub(super) fn local_declaration(&mut self, stmt: &Stmt, declaration: &Declaration) -> Option<Declaration> {
        let is_shared = |symbol: &Symbol| symbol.is_variable() && !symbol.is_automatic();
        let (shared, own): (Vec<_>, Vec<_>) = flow::declared_in(stmt).into_iter().partition(is_shared);
        self.locals.extend(own);
        self.nest.hidden.extend(shared);
        // The declaration must stay, as `int (*row)[n++]` must.
        if !Effects::of_all(sizes(stmt), self.cx).is_pure() {
            declaration.declared().for_each(|symbol| self.untrack(symbol));
        }
        let specifiers = self.type_text(&declaration.specifiers).0;
        let mut declarators = Vec::new();
        for declarator in &declaration.declarators {
            let Declarator { symbol, text, initializer } = declarator;
            if symbol.attributes.cleanup {
                self.record(
                    &c::name(symbol).at(stmt.span),
                    &Reference::new(Place::whole(Root::World), &symbol.name),
                    true,
                    true,
                );
            }
            let (text, mut initializer) = (self.type_text(text).0, initializer.clone());
            self.forget([symbol]);
            match (&mut initializer, &declarator.initializer) {
                (Some(Initializer::Expr(rewritten)), Some(Initializer::Expr(source))) if is_followed(symbol) => {
                    let earlier = self.accesses.len();
                    let value = self.evaluate(source);
                    *rewritten = value.expr.clone();
                    let converted = self.convert(value, source, &symbol.ty, TypeName::of(&symbol.ty.unqualified()));
                    if self.bind(symbol, &converted, source) {
                        self.accesses.truncate(earlier);
                    }
                }
                (Some(initializer), _) if !is_shared(symbol) => {
                    self.untrack(symbol);
                    initializer.map_exprs(&mut |part| self.evaluate(part).expr);
                }
                _ => {}
            }
            if !self.is_tracked(symbol) {
                declarators.push(Declarator { symbol: symbol.clone(), text, initializer });
            }
        }
        let is_gone = declarators.is_empty() && !declaration.declarators.is_empty() && !specifiers.has_token("{");
        (!is_gone).then_some(Declaration { specifiers, declarators })
    }

    /// Whether each variable of this declaration can become a tracked value or a cell.
    pub(super) fn can_dissolve(&self, stmt: &Stmt, declaration: &Declaration) -> bool {
        let is_plain = |declarator: &Declarator| {
            let symbol = &declarator.symbol;
            let is_sized =
                !symbol.ty.is_variably_modified() && !matches!(symbol.ty.kind, TypeKind::Array(_, Length::Unknown));
            let is_assignable = match &declarator.initializer {
                Some(Initializer::Expr(_)) => {
                    !symbol.ty.is_array() && symbol.ty.as_record().is_none_or(|record| !has_constant_member(record))
                }
                initializer => initializer.is_none(),
            };
            let has_name = TypeName::of(&symbol.ty).is_some()
                || !["__auto_type", "_Alignas"].iter().any(|word| declaration.specifiers.has_token(word));
            let is_ordinary = symbol.is_automatic()
                && (!symbol.escapes() || super::scratch::is_only_lent(symbol, self.whole, self.cx))
                && !symbol.ty.qualifiers.volatile
                && !self.lessons.pinned.contains(symbol);
            is_ordinary && is_sized && is_assignable && has_name
        };
        !declaration.declarators.is_empty()
            && !declaration.specifiers.has_token("{")
            && sizes(stmt).all(constant::is_constant)
            && declaration.declarators.iter().all(is_plain)
    }

    /// Makes a cell for a variable that is declared here and isn't tracked.
    pub(super) fn dissolve(&mut self, specifiers: &Verbatim, declarator: &Declarator) {
        let symbol = &declarator.symbol;
        self.dissolved.insert(symbol.clone());
        self.forget([symbol]);
        if self.is_tracked(symbol) {
            return;
        }
        let name = TypeName::of(&symbol.ty.unqualified()).unwrap_or_else(|| {
            let typedef = Symbol::fresh(&format!("{}_type", symbol.name), symbol.ty.clone(), SymbolKind::Typedef);
            let (mut specifiers, mut text) = (self.type_text(specifiers).0, self.type_text(&declarator.text).0);
            specifiers.0.retain(|piece| !["register", "auto"].map(Piece::token).contains(piece));
            text.0
                .iter_mut()
                .filter(|piece| **piece == Piece::Name(symbol.clone()))
                .for_each(|piece| *piece = Piece::Name(typedef.clone()));
            let declarators = vec![Declarator { symbol: typedef.clone(), text, initializer: None }];
            let specifiers = Verbatim::words("typedef").then_all(&specifiers);
            self.nest.declarations.push(StmtKind::Declaration(Declaration { specifiers, declarators }).into());
            let name = TypeName::of_typedef(&typedef);
            // The cell is assigned where the variable was initialised, so it drops its qualifiers.
            if symbol.ty.qualifiers == Qualifiers::default() {
                name
            } else {
                TypeName::of_value(&c::deref(c::cast(name.pointer(), c::int(0))))
            }
        });
        self.add_cell(symbol, name);
    }

    pub(super) fn add_cell(&mut self, variable: &Symbol, ty: TypeName) -> CellId {
        let cell = CellId(self.nest.cells.len());
        self.nest.cells.push(Cell { variable: variable.clone(), ty, loops: self.here.loops.clone() });
        self.privates.push((variable.clone(), cell));
        cell
    }

    /// Gives a cell to each outer variable that no iteration of this loop, just entered, passes on to another.
    pub(super) fn privatize(&mut self, stmt: &Stmt, looped: &Loop) {
        let declared = flow::declared_in(&looped.body);
        let header: Vec<&Expr> = looped.condition.iter().chain(&looped.step).collect();
        for variable in flow::assigned_in(&looped.body) {
            let is_scalar =
                variable.ty.is_arithmetic() || (variable.ty.is_pointer() && !variable.ty.is_variably_modified());
            let is_free = !variable.escapes()
                && !variable.ty.qualifiers.volatile
                && !self.is_tracked(&variable)
                && !self.lessons.pinned.contains(&variable);
            if !is_scalar
                || !is_free
                || declared.contains(&variable)
                || header.iter().any(|part| Node::from(*part).mentions(&variable))
            {
                continue;
            }
            let body = looped.body.items();
            if liveness::is_read_before_written(body, &variable)
                || liveness::is_live_after(stmt, &variable, self.whole, false)
            {
                continue;
            }
            let is_live = self.is_live_after_nest(&variable);
            if is_live && !(self.here.certain && liveness::always_writes(body, &variable)) {
                continue;
            }
            let ty = self
                .cell_of(&variable)
                .map_or_else(|| TypeName::of_value(&c::name(&variable)), |outer| self.nest.cell(outer).ty.clone());
            let cell = self.add_cell(&variable, ty);
            self.live_cells.extend(is_live.then_some(cell));
        }
    }
}

fn sizes(declaration: &Stmt) -> impl Iterator<Item = &Expr> {
    Node::Stmt(declaration).texts().into_iter().flat_map(effects::evaluated)
}

fn has_constant_member(record: &Record) -> bool {
    let is_constant =
        |ty: &Type| ty.innermost().qualifiers.constant || ty.innermost().as_record().is_some_and(has_constant_member);
    record.0.fields.get().is_none_or(|fields| fields.iter().any(|field| is_constant(&field.ty)))
}
