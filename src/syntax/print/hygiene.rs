//! Chooses spellings so that each name in the printed code means the symbol that the tree has there.
//! Of two symbols that clash, a generated one is renamed before one of the user's: `i` becomes `i_1`.

use crate::syntax::lexer::Lexer;
use crate::syntax::*;
use std::collections::{HashMap, HashSet};

/// The symbols that are not printed under their own names.
pub type Spellings = HashMap<Symbol, Name>;

/// What lies around the statements being printed.
pub struct Surroundings<'a> {
    /// Whether the function, or at file scope the file, has this identifier.
    pub mentions: &'a dyn Fn(&str) -> bool,
    /// Whether a compiler that preprocesses again would expand it.
    pub is_macro: &'a dyn Fn(&str) -> bool,
    /// Whether code outside may refer to this symbol, so that it must keep its name.
    pub is_shared: &'a dyn Fn(&Symbol) -> bool,
}

impl Surroundings<'_> {
    pub const NONE: Surroundings<'static> =
        Surroundings { mentions: &|_| false, is_macro: &|_| false, is_shared: &|_| false };
}

/// Remembers the names that outlive their region: labels, and what is declared outside any braces.
#[derive(Default)]
pub struct Namer {
    lasting: Spellings,
    lasting_names: HashSet<Name>,
    /// The last suffix given to each name.
    lasting_suffixes: HashMap<Name, u32>,
}

impl Namer {
    pub fn spell(&mut self, stmts: &[Stmt], surroundings: &Surroundings) -> Spellings {
        let symbols: Vec<_> = stmts.iter().flat_map(|stmt| Node::Stmt(stmt).symbols()).collect();
        let earlier = symbols.iter().filter_map(|symbol| Some((symbol.clone(), self.lasting.get(symbol)?.clone())));
        let mut walk = Walk {
            spellings: earlier.filter(|(symbol, name)| symbol.name != *name).collect(),
            names: symbols.iter().map(|symbol| symbol.name.clone()).collect(),
            in_pragmas: names_in_pragmas(stmts),
            namer: self,
            surroundings,
            suffixes: HashMap::new(),
            visible: HashMap::new(),
            scopes: Vec::new(),
        };
        stmts.iter().for_each(|stmt| walk.node(stmt.into()));
        walk.spellings
    }
}

/// The words of the user's foreign pragmas.
fn names_in_pragmas(stmts: &[Stmt]) -> HashSet<Name> {
    let mut names = HashSet::new();
    for stmt in stmts {
        Node::Stmt(stmt).any_stmt(|inner| {
            let foreign = inner.pragmas.iter().filter(|pragma| !pragma.ours && !pragma.span.is_none());
            names.extend(foreign.flat_map(|pragma| Lexer::new(&pragma.text).names()).map(Name::from));
            false
        });
    }
    names
}

struct Walk<'a> {
    namer: &'a mut Namer,
    surroundings: &'a Surroundings<'a>,
    spellings: Spellings,
    /// Every spelling in the region. A new one is none of them, so a renamed symbol needs no more care.
    names: HashSet<Name>,
    in_pragmas: HashSet<Name>,
    suffixes: HashMap<Name, u32>,
    /// The symbols in scope under each name, innermost last, with the depths of their scopes.
    visible: HashMap<Name, Vec<(Symbol, usize)>>,
    scopes: Vec<Vec<Name>>,
}

fn is_generated(symbol: &Symbol) -> bool {
    symbol.span.is_none()
}

impl Walk<'_> {
    fn node(&mut self, node: Node) {
        let Node::Stmt(stmt) = node else { return self.contents(node) };
        let foreign = stmt.pragmas.iter().filter(|pragma| !pragma.ours);
        foreign.flat_map(|pragma| &pragma.symbols).for_each(|symbol| self.mention(symbol));
        match &stmt.kind {
            StmtKind::Declaration(declaration) => self.declaration(declaration),
            StmtKind::Function(function) => {
                self.declare(&function.symbol);
                self.scoped(|walk| {
                    function.parameters.iter().for_each(|parameter| walk.declare(parameter));
                    walk.text(&function.head, None);
                    function.body.items().iter().for_each(|item| walk.node(item.into()));
                });
            }
            StmtKind::Labelled(Label::Named(label), _) => {
                self.make_lasting(label);
                self.contents(node);
            }
            StmtKind::If(test, then, otherwise) => self.scoped(|walk| {
                walk.node(test.into());
                [then].into_iter().chain(otherwise).for_each(|arm| walk.scoped(|walk| walk.node(Node::Stmt(arm))));
            }),
            StmtKind::Block(_) | StmtKind::Loop(_) | StmtKind::Switch(..) => self.scoped(|walk| walk.contents(node)),
            _ => self.contents(node),
        }
    }

    fn contents(&mut self, node: Node) {
        if let Node::Expr(expr) = node
            && let Some(symbol) = expr.as_symbol()
        {
            self.mention(symbol);
        }
        for text in node.texts() {
            text.names().for_each(|symbol| self.name_in_text(symbol));
        }
        node.for_each_child(&mut |child| self.node(child));
    }

    fn declaration(&mut self, declaration: &Declaration) {
        self.text(&declaration.specifiers, None);
        for Declarator { symbol, text, initializer } in &declaration.declarators {
            self.text(text, Some(symbol));
            self.declare(symbol);
            initializer.iter().for_each(|initializer| initializer.for_each_expr(&mut |expr| self.node(expr.into())));
        }
    }

    fn text(&mut self, text: &Verbatim, declared: Option<&Symbol>) {
        for piece in &text.0 {
            match piece {
                Piece::Name(symbol) if Some(symbol) != declared => self.name_in_text(symbol),
                Piece::Expr(expr) => self.node(expr.into()),
                _ => {}
            }
        }
    }

    fn name_in_text(&mut self, symbol: &Symbol) {
        match symbol.kind {
            SymbolKind::Enumerator(_) => self.declare(symbol),
            SymbolKind::Label => {}
            _ => self.mention(symbol),
        }
    }

    fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        self.scopes.push(Vec::new());
        walk(self);
        let depth = self.scopes.len();
        for name in self.scopes.pop().unwrap_or_default() {
            self.visible.get_mut(&name).and_then(|symbols| symbols.pop_if(|(_, scope)| *scope == depth));
        }
    }

    fn declare(&mut self, symbol: &Symbol) {
        let name = &symbol.name;
        if self.spellings.contains_key(symbol) || name.is_empty() {
            return;
        }
        let is_taken = || {
            self.in_pragmas.contains(name)
                || (self.surroundings.is_macro)(name)
                || self.namer.lasting_names.contains(name)
        };
        if is_generated(symbol) && self.scopes.is_empty() {
            self.make_lasting(symbol);
        } else if is_generated(symbol) && is_taken() && self.can_rename(symbol) {
            self.rename(symbol);
        }
        let depth = self.scopes.len();
        let rival = self.innermost(name).filter(|(other, scope)| *scope == depth && other != symbol);
        if let Some((rival, _)) = rival.filter(|_| !self.spellings.contains_key(symbol)) {
            self.rename_either(symbol, Some(&rival));
        }
        if !self.spellings.contains_key(symbol) {
            self.visible.entry(name.clone()).or_default().push((symbol.clone(), depth));
            if let Some(scope) = self.scopes.last_mut() {
                scope.push(name.clone());
            }
        }
    }

    /// Renames whatever would capture this use, or else the symbol itself.
    fn mention(&mut self, symbol: &Symbol) {
        while !self.spellings.contains_key(symbol)
            && let Some((captor, _)) = self.innermost(&symbol.name).filter(|(captor, _)| captor != symbol)
        {
            let is_declared_here = self.visible[&symbol.name].iter().any(|(other, _)| other == symbol);
            if !self.rename_either(&captor, is_declared_here.then_some(symbol)) {
                return;
            }
        }
    }

    fn innermost(&self, name: &str) -> Option<(Symbol, usize)> {
        self.visible.get(name)?.last().cloned()
    }

    fn rename_either(&mut self, first: &Symbol, second: Option<&Symbol>) -> bool {
        let candidates = [first].into_iter().chain(second).filter(|symbol| self.can_rename(symbol));
        let chosen = candidates.min_by_key(|symbol| !is_generated(symbol));
        chosen.inspect(|symbol| self.rename(symbol)).is_some()
    }

    fn can_rename(&self, symbol: &Symbol) -> bool {
        let has_linkage = matches!(symbol.kind, SymbolKind::Function | SymbolKind::Variable(Storage::File));
        !has_linkage && !(self.surroundings.is_shared)(symbol)
    }

    /// For a symbol that the rest of the function can see.
    fn make_lasting(&mut self, symbol: &Symbol) {
        if let Some(name) = self.namer.lasting.get(symbol) {
            // A label that was printed in a region may be printed again with its whole function.
            self.spellings.extend((*name != symbol.name).then(|| (symbol.clone(), name.clone())));
            return;
        }
        if !self.can_rename(symbol) {
            return;
        }
        if self.is_used_outside(&symbol.name) {
            let suffix = self.namer.lasting_suffixes.get(&symbol.name).copied().unwrap_or(0);
            let suffix = self.rename_after(symbol, suffix);
            self.namer.lasting_suffixes.insert(symbol.name.clone(), suffix);
        }
        let name = self.spellings.get(symbol).unwrap_or(&symbol.name);
        self.namer.lasting_names.insert(name.clone());
        self.namer.lasting.insert(symbol.clone(), name.clone());
    }

    fn is_used_outside(&self, name: &str) -> bool {
        let Surroundings { mentions, is_macro, .. } = self.surroundings;
        mentions(name) || is_macro(name) || self.namer.lasting_names.contains(name) || self.in_pragmas.contains(name)
    }

    fn rename(&mut self, symbol: &Symbol) {
        let suffix = self.rename_after(symbol, self.suffixes.get(&symbol.name).copied().unwrap_or(0));
        self.suffixes.insert(symbol.name.clone(), suffix);
        if let Some(lasting) = self.namer.lasting.get_mut(symbol) {
            *lasting = self.spellings[symbol].clone();
            self.namer.lasting_names.insert(lasting.clone());
        }
    }

    /// Uses the first free suffix after this one, and gives it.
    fn rename_after(&mut self, symbol: &Symbol, mut suffix: u32) -> u32 {
        let name: Name = loop {
            suffix += 1;
            let name = format!("{}_{suffix}", symbol.name);
            if !self.names.contains(&*name) && !self.is_used_outside(&name) {
                break name.into();
            }
        };
        self.names.insert(name.clone());
        self.spellings.insert(symbol.clone(), name);
        if let Some(symbols) = self.visible.get_mut(&symbol.name) {
            symbols.retain(|(other, _)| other != symbol);
        }
        suffix
    }
}
