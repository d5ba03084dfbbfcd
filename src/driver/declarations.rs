//! The requests that reach beyond a function's body: those on file-scope declarations, and those that change a head.
//!
//! They apply after all the regions, to whole items, since a flattened array's uses may lie inside any region.

use super::Filter;
use super::request::{Request, Requests};
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::pragma::{ClauseKind, Named, RestructureClause};
use crate::rewrite::{self, Flattening, NacTypes};
use crate::sema::Promises;
use crate::source::Span;
use crate::syntax::build as c;
use crate::syntax::*;
use itertools::Itertools;
use std::collections::BTreeMap;

/// What is left to do once every region is done.
#[derive(Default)]
pub struct WholeItems {
    /// By item.
    requests: BTreeMap<usize, Vec<Request>>,
    /// By item: the code that each region stood for, and its new code.
    regions: BTreeMap<usize, Vec<(Span, Vec<Stmt>)>>,
}

/// The items that have changed, each as a block that holds its new code.
#[derive(Clone, Default)]
struct Edits {
    items: BTreeMap<usize, Stmt>,
    typedefs: Vec<Symbol>,
}

impl Filter<'_> {
    fn item_of(&self, code: Span) -> usize {
        self.unit.item_at(code.start).expect("code lies in an item")
    }

    pub(super) fn defer_declaration(&mut self, declaration: &Stmt) {
        if let Some((own, _)) = self.read(&declaration.pragmas, std::slice::from_ref(declaration)) {
            self.whole_items.requests.insert(self.item_of(declaration.span), own.list);
        }
    }

    /// Takes the requests that change a function's head out of those on it.
    pub(super) fn defer_head(&mut self, function: &Function, requests: &mut Requests) {
        use RestructureClause::{FromNacTypes, Inline, ToNacTypes};
        // A parameter is renamed if it hides what an expanded call uses, so its declaration must be printed too.
        let inlines =
            requests.list.iter().any(|request| matches!(request.clause.kind, ClauseKind::Restructure(Inline(_))));
        let respells =
            |request: &mut Request| matches!(request.clause.kind, ClauseKind::Restructure(ToNacTypes | FromNacTypes));
        let deferred = requests.list.extract_if(.., respells).collect_vec();
        if inlines || !deferred.is_empty() {
            self.whole_items.requests.insert(self.item_of(function.span), deferred);
        }
    }

    pub(super) fn note_region(&mut self, code: Span, new: Vec<Stmt>) {
        self.whole_items.regions.entry(self.item_of(code)).or_default().push((code, new));
    }

    pub(super) fn finish_whole_items(&mut self) {
        let mut edits = Edits::default();
        for (index, requests) in std::mem::take(&mut self.whole_items.requests) {
            let mut draft = Edits { items: BTreeMap::new(), typedefs: edits.typedefs.clone() };
            if self.whole_items.regions.contains_key(&index) {
                draft.items.extend(self.code_of(index, &[&edits]).map(|code| (index, code)));
            }
            let mut reports = Vec::new();
            let outcome =
                requests.iter().try_for_each(|request| match self.apply(request, index, &edits, &mut draft) {
                    Ok(remarks) => {
                        request.outcome.is_settled.set(true);
                        let applied = Diagnostic::new(Code::Applied, format!("applied `{}`", request.clause));
                        reports.extend(
                            remarks.into_iter().chain([applied.label(request.clause.span.or(request.scope), "")]),
                        );
                        Ok(())
                    }
                    Err(skip) => request.excuse(skip),
                });
            match outcome {
                Ok(()) => {
                    edits.items.append(&mut draft.items);
                    edits.typedefs = draft.typedefs;
                    reports.into_iter().for_each(|remark| self.report(remark));
                    self.report_unsettled(&Requests { list: requests, ..Requests::default() });
                }
                Err(skip) => self.report(skip),
            }
        }
        edits.items.into_iter().for_each(|(index, code)| self.replace_item(index, code.items().to_vec()));
    }

    /// An item as it stands in the first of `edits` that has it, or else with its regions replaced.
    fn code_of(&self, index: usize, edits: &[&Edits]) -> Result<Stmt, Skip> {
        if let Some(code) = edits.iter().find_map(|edits| edits.items.get(&index)) {
            return Ok(code.clone());
        }
        let mut item = match &*self.unit.parse(index)? {
            TopLevel::Declaration(declaration) => Stmt { pragmas: Vec::new(), ..declaration.clone() },
            TopLevel::Function { function, .. } => {
                Stmt::from(StmtKind::Function(Box::new((**function).clone()))).at(function.span)
            }
        };
        let regions = self.whole_items.regions.get(&index).into_iter().flatten();
        put_regions(&mut item, &regions.map(|region| (region.0.start, region)).collect());
        Ok(c::block(vec![item]))
    }

    /// Returns the remarks.
    fn apply(&self, request: &Request, index: usize, earlier: &Edits, draft: &mut Edits) -> Result<Vec<Skip>, Skip> {
        let span = self.unit.items()[index].span;
        let mut code = self.code_of(index, &[draft, earlier])?;
        let function = match &*self.unit.parse(index)? {
            TopLevel::Function { function, .. } => (**function).clone(),
            TopLevel::Declaration(_) => holder_for(span),
        };
        let cx = self.options.context(self.unit, &function, Promises::default());
        match &request.clause.kind {
            ClauseKind::Restructure(RestructureClause::Flatten(names)) => {
                return self.flatten(names, index, earlier, draft);
            }
            ClauseKind::Restructure(RestructureClause::RemoveUnused) => {
                rewrite::remove_unused_at_file_scope(&mut code, &cx)?
            }
            ClauseKind::Restructure(clause @ (RestructureClause::ToNacTypes | RestructureClause::FromNacTypes)) => {
                let mut types = NacTypes::new(clause, &draft.typedefs, &cx);
                types.respell_in(&mut code);
                let typedefs = types.typedefs();
                types.finish()?;
                draft.typedefs.extend(typedefs.iter().flat_map(|typedef| Node::Stmt(typedef).symbols()));
                code = c::block([&typedefs, code.items()].concat());
            }
            clause => rewrite::declaration(clause, &mut code, span, &cx)?,
        }
        draft.items.insert(index, code);
        Ok(cx.remarks.into_inner())
    }

    fn flatten(&self, names: &[Named], index: usize, earlier: &Edits, draft: &mut Edits) -> Result<Vec<Skip>, Skip> {
        let own = self.code_of(index, &[draft, earlier])?;
        let declarators = own.items().iter().flat_map(|item| match &item.kind {
            StmtKind::Declaration(declaration) => &declaration.declarators[..],
            _ => &[],
        });
        let is_wanted = |one: &&Declarator| {
            Flattening::applies_to(one) && (names.is_empty() || names.iter().any(|named| named.name == one.symbol.name))
        };
        let mut left = Vec::new();
        let mut is_applied = false;
        for declarator in declarators.filter(is_wanted).unique_by(|one| &one.symbol) {
            match self.flattened(declarator, &[draft, earlier]) {
                Ok(mut items) => {
                    draft.items.append(&mut items);
                    is_applied = true;
                }
                Err(reason) => left.push((declarator.symbol.span, reason)),
            }
        }
        let explain =
            |code, (span, reason): (Span, String)| Diagnostic::new(code, reason).label(span, "left as written");
        match left.first() {
            _ if is_applied => Ok(left.into_iter().map(|site| explain(Code::SiteLeft, site)).collect()),
            Some(site) => Err(explain(Code::NoValidSite, site.clone())),
            None => {
                Err(Diagnostic::new(Code::NothingToDo, "the declaration has no such array with several dimensions"))
            }
        }
    }

    /// Every item that declares or uses the array, with it flattened.
    fn flattened(&self, declarator: &Declarator, edits: &[&Edits]) -> Result<BTreeMap<usize, Stmt>, String> {
        let (array, name) = (&declarator.symbol, &declarator.symbol.name);
        let mut plan = Flattening::new(&mut declarator.clone())?;
        let mut items = BTreeMap::new();
        // An expanded call may have brought a use into an item that doesn't spell the name.
        for index in self.unit.items_mentioning(name).into_iter().chain(self.whole_items.regions.keys().copied()) {
            let code = self
                .code_of(index, edits)
                .map_err(|skip| format!("code that names `{name}` can't be read: {}", skip.message))?;
            if Node::Stmt(&code).named_by_pragmas().contains(array) {
                return Err(format!("another pragma names `{name}`"));
            }
            items.extend(Node::Stmt(&code).symbols().contains(array).then_some((index, code)));
        }
        let mut outcome = Ok(());
        for code in items.values_mut() {
            code.edit(&mut |stmt| {
                if let StmtKind::Declaration(declaration) = &mut stmt.kind {
                    let mut own = declaration.declarators.iter_mut().filter(|one| one.symbol == *array);
                    outcome = outcome.clone().and(own.try_for_each(|one| plan.redeclare(one)));
                }
                true
            });
        }
        items.values_mut().for_each(|code| plan.rewrite(code));
        outcome.map(|()| items)
    }

    /// Other tools' pragmas above the item stay just above its own code.
    fn replace_item(&mut self, index: usize, mut new: Vec<Stmt>) {
        let code = self.unit.items()[index].span;
        let pragmas = match self.unit.parse(index).as_deref() {
            Ok(TopLevel::Declaration(Stmt { pragmas, .. }) | TopLevel::Function { pragmas, .. }) => pragmas.clone(),
            Err(_) => Vec::new(),
        };
        let span = pragmas.iter().fold(code, |span, pragma| span.to(pragma.span));
        let own = new.iter().position(|stmt| !stmt.span.is_none()).unwrap_or_else(|| {
            new.push(StmtKind::Nothing.into());
            new.len() - 1
        });
        new[own].pragmas = pragmas;
        self.regions.retain(|(region, _)| !span.contains(*region));
        self.regions.push((span, new.iter().map(print::stmt).join("\n")));
        self.output.replace(span, &new);
    }
}

/// Puts each region's new statements in place of the old, with no braces that would hide a declaration or a value.
fn put_regions(code: &mut Stmt, by_start: &BTreeMap<u32, &(Span, Vec<Stmt>)>) {
    let replacement = |old: &Stmt| {
        let (start, (region, new)) = by_start.range(..=old.span.start).next_back()?;
        region.contains(old.span).then(|| if *start == old.span.start { new.clone() } else { Vec::new() })
    };
    code.edit(&mut |stmt| {
        if let Some(new) = replacement(stmt) {
            *stmt = c::sequence(new);
            return false;
        }
        let StmtKind::Block(items) = &mut stmt.kind else { return true };
        for mut item in std::mem::take(items) {
            items.extend(replacement(&item).unwrap_or_else(|| {
                put_regions(&mut item, by_start);
                vec![item]
            }));
        }
        false
    });
}

/// Stands in for the function around a file-scope declaration.
fn holder_for(span: Span) -> Function {
    let symbol = Symbol::fresh("", Type::void(), SymbolKind::Function);
    Function {
        symbol,
        head: Verbatim::default(),
        parameters: Vec::new(),
        prototyped: true,
        body: c::block(Vec::new()),
        span,
    }
}
