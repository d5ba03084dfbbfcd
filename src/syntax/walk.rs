//! Generic traversal of the tree: reading through [`Node`], rewriting through the `map_` methods.

use super::*;
use indexmap::IndexSet;

/// A statement or an expression, so that one walk reaches both.
#[derive(Clone, Copy, Debug)]
pub enum Node<'t> {
    Stmt(&'t Stmt),
    Expr(&'t Expr),
}

impl<'t> From<&'t Stmt> for Node<'t> {
    fn from(stmt: &'t Stmt) -> Self {
        Node::Stmt(stmt)
    }
}

impl<'t> From<&'t Expr> for Node<'t> {
    fn from(expr: &'t Expr) -> Self {
        Node::Expr(expr)
    }
}

impl<'t> Node<'t> {
    /// Visits this node and all below it in source order, skipping the children of those for which `visit` says false.
    pub fn walk(self, visit: &mut impl FnMut(Node<'t>) -> bool) {
        if visit(self) {
            self.for_each_child(&mut |child| child.walk(visit));
        }
    }

    /// The first answer that `pick` gives, for this node or one below it.
    pub fn find<T>(self, mut pick: impl FnMut(Node<'t>) -> Option<T>) -> Option<T> {
        let mut found = None;
        self.walk(&mut |node| {
            found = found.take().or_else(|| pick(node));
            found.is_none()
        });
        found
    }

    pub fn any_expr(self, mut test: impl FnMut(&'t Expr) -> bool) -> bool {
        self.find(|node| matches!(node, Node::Expr(expr) if test(expr)).then_some(())).is_some()
    }

    pub fn any_stmt(self, mut test: impl FnMut(&'t Stmt) -> bool) -> bool {
        self.find(|node| matches!(node, Node::Stmt(stmt) if test(stmt)).then_some(())).is_some()
    }

    pub fn mentions(self, symbol: &Symbol) -> bool {
        self.any_expr(|expr| expr.as_symbol() == Some(symbol))
    }

    /// Every symbol that it uses or declares: variables, functions, typedefs, enumerators and labels' addresses.
    pub fn symbols(self) -> IndexSet<Symbol> {
        let mut symbols = IndexSet::new();
        self.walk(&mut |node| {
            symbols.extend(node.texts().into_iter().flat_map(Verbatim::names).cloned());
            if let Node::Expr(expr) = node {
                symbols.extend(expr.as_symbol().cloned());
            }
            true
        });
        symbols
    }

    /// The same, with those that other tools' pragmas name.
    pub fn mentioned(self) -> IndexSet<Symbol> {
        let mut symbols = self.symbols();
        symbols.extend(self.named_by_pragmas());
        symbols
    }

    pub fn named_by_pragmas(self) -> IndexSet<Symbol> {
        let mut symbols = IndexSet::new();
        self.any_stmt(|inner| {
            symbols
                .extend(inner.pragmas.iter().filter(|pragma| !pragma.ours).flat_map(|pragma| pragma.symbols.clone()));
            false
        });
        symbols
    }

    /// How many statements and expressions it has.
    pub fn size(self) -> usize {
        let mut size = 0;
        self.walk(&mut |_| {
            size += 1;
            true
        });
        size
    }

    /// The verbatim tokens that belong to this node itself.
    pub fn texts(self) -> Vec<&'t Verbatim> {
        match self {
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Cast(name, _) | ExprKind::CompoundLiteral(name, _) => vec![&name.text],
                ExprKind::Query(text) | ExprKind::Special(text) => vec![text],
                _ => Vec::new(),
            },
            Node::Stmt(stmt) => match &stmt.kind {
                StmtKind::Declaration(Declaration { specifiers, declarators }) => {
                    [specifiers].into_iter().chain(declarators.iter().map(|declarator| &declarator.text)).collect()
                }
                StmtKind::Verbatim(text) => vec![text],
                StmtKind::Function(function) => vec![&function.head],
                _ => Vec::new(),
            },
        }
    }

    pub fn for_each_child(self, visit: &mut dyn FnMut(Node<'t>)) {
        match self {
            Node::Stmt(stmt) => stmt_children(stmt, visit),
            Node::Expr(expr) => expr.kind.for_each_child(visit),
        }
    }
}

impl ExprKind {
    pub(super) fn for_each_child<'t>(&'t self, visit: &mut dyn FnMut(Node<'t>)) {
        match self {
            ExprKind::Literal(_) | ExprKind::Name(_) => {}
            ExprKind::Unary(_, operand)
            | ExprKind::Step { target: operand, .. }
            | ExprKind::Member { base: operand, .. } => visit(operand.into()),
            ExprKind::Binary(_, left, right) | ExprKind::Assign(_, left, right) | ExprKind::Index(left, right) => {
                visit(left.into());
                visit(right.into());
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                [condition].into_iter().chain(then).chain([otherwise]).for_each(|expr| visit(expr.into()));
            }
            ExprKind::Cast(name, operand) => name.text.exprs().chain([operand]).for_each(|expr| visit(expr.into())),
            ExprKind::Call(callee, arguments) => {
                [callee].into_iter().chain(arguments).for_each(|expr| visit(expr.into()))
            }
            ExprKind::Statements(block) => visit(Node::Stmt(block)),
            ExprKind::CompoundLiteral(name, initializer) => {
                name.text.exprs().for_each(|expr| visit(expr.into()));
                initializer.for_each_expr(&mut |expr| visit(expr.into()));
            }
            ExprKind::Query(text) | ExprKind::Special(text) => text.exprs().for_each(|expr| visit(expr.into())),
        }
    }
}

fn stmt_children<'t>(stmt: &'t Stmt, visit: &mut dyn FnMut(Node<'t>)) {
    match &stmt.kind {
        StmtKind::Empty | StmtKind::Nothing | StmtKind::Goto(_) | StmtKind::Break | StmtKind::Continue => {}
        StmtKind::Expr(expr) | StmtKind::ComputedGoto(expr) => visit(expr.into()),
        StmtKind::Return(value) => value.iter().for_each(|expr| visit(expr.into())),
        StmtKind::Declaration(declaration) => {
            declaration.specifiers.exprs().for_each(|expr| visit(expr.into()));
            for declarator in &declaration.declarators {
                declarator.text.exprs().for_each(|expr| visit(expr.into()));
                declarator.initializer.iter().for_each(|init| init.for_each_expr(&mut |expr| visit(expr.into())));
            }
        }
        StmtKind::Block(items) => items.iter().for_each(|item| visit(item.into())),
        StmtKind::If(condition, then, otherwise) => {
            visit(condition.into());
            [then].into_iter().chain(otherwise).for_each(|arm| visit(Node::Stmt(arm)));
        }
        StmtKind::Switch(value, body) => {
            visit(value.into());
            visit(Node::Stmt(body));
        }
        StmtKind::Loop(looped) => {
            looped.init.iter().for_each(|init| visit(init.into()));
            looped.condition.iter().chain(&looped.step).for_each(|expr| visit(expr.into()));
            visit((&looped.body).into());
        }
        StmtKind::Labelled(label, inner) => {
            if let Label::Case(first, last) = label {
                [first].into_iter().chain(last).for_each(|expr| visit(expr.into()));
            }
            visit(Node::Stmt(inner));
        }
        StmtKind::Verbatim(text) => text.exprs().for_each(|expr| visit(expr.into())),
        StmtKind::Function(function) => {
            function.head.exprs().for_each(|expr| visit(expr.into()));
            visit((&function.body).into());
        }
        StmtKind::Kept(inner) => visit(Node::Stmt(inner)),
    }
}

type ExprMap<'f> = &'f mut dyn FnMut(&Expr) -> Expr;

impl Verbatim {
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.0.iter().filter_map(|piece| if let Piece::Expr(expr) = piece { Some(expr) } else { None })
    }

    pub fn names(&self) -> impl Iterator<Item = &Symbol> {
        self.0.iter().filter_map(|piece| if let Piece::Name(symbol) = piece { Some(symbol) } else { None })
    }

    fn map_exprs(&mut self, map: ExprMap) {
        for piece in &mut self.0 {
            if let Piece::Expr(expr) = piece {
                *expr = map(expr);
            }
        }
    }
}

impl Declaration {
    /// Its declarators' symbols, and the enumerators that it defines.
    pub fn declared(&self) -> impl Iterator<Item = &Symbol> {
        let enumerators = self.specifiers.names().filter(|name| matches!(name.kind, SymbolKind::Enumerator(_)));
        enumerators.chain(self.declarators.iter().map(|declarator| &declarator.symbol))
    }
}

impl Initializer {
    pub fn for_each_expr<'t>(&'t self, visit: &mut dyn FnMut(&'t Expr)) {
        match self {
            Initializer::Expr(expr) => visit(expr),
            Initializer::List(items) => {
                for (designators, item) in items {
                    for designator in designators {
                        if let Designator::Index(first, last) = designator {
                            [first].into_iter().chain(last).for_each(&mut *visit);
                        }
                    }
                    item.for_each_expr(visit);
                }
            }
        }
    }

    pub fn map_exprs(&mut self, map: ExprMap) {
        match self {
            Initializer::Expr(expr) => *expr = map(expr),
            Initializer::List(items) => {
                for (designators, item) in items {
                    for designator in designators {
                        if let Designator::Index(first, last) = designator {
                            [first].into_iter().chain(last).for_each(|expr| *expr = map(expr));
                        }
                    }
                    item.map_exprs(map);
                }
            }
        }
    }
}

impl Expr {
    /// This expression with `map` applied to each operand (in a `({ })`, to each outermost expression), typed anew.
    pub fn map_children(&self, map: ExprMap) -> Expr {
        let mut kind = self.kind.clone();
        match &mut kind {
            ExprKind::Literal(_) | ExprKind::Name(_) => return self.clone(),
            ExprKind::Unary(_, operand)
            | ExprKind::Step { target: operand, .. }
            | ExprKind::Member { base: operand, .. } => *operand = map(operand),
            ExprKind::Binary(_, left, right) | ExprKind::Assign(_, left, right) | ExprKind::Index(left, right) => {
                *left = map(left);
                *right = map(right);
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                [condition].into_iter().chain(then).chain([otherwise]).for_each(|expr| *expr = map(expr));
            }
            ExprKind::Cast(name, operand) => {
                name.text.map_exprs(map);
                *operand = map(operand);
            }
            ExprKind::Call(callee, arguments) => {
                [callee].into_iter().chain(arguments).for_each(|expr| *expr = map(expr))
            }
            ExprKind::Statements(block) => block.map_exprs(map),
            ExprKind::CompoundLiteral(name, initializer) => {
                name.text.map_exprs(map);
                initializer.map_exprs(map);
            }
            ExprKind::Query(text) | ExprKind::Special(text) => text.map_exprs(map),
        }
        self.with_kind(kind)
    }

    /// Replaces each outermost subexpression for which `replace` has an answer.
    pub fn replace(&self, replace: &mut dyn FnMut(&Expr) -> Option<Expr>) -> Expr {
        replace(self).unwrap_or_else(|| self.map_children(&mut |child| child.replace(replace)))
    }

    pub fn substitute(&self, symbol: &Symbol, value: &Expr) -> Expr {
        self.replace(&mut |expr| (expr.as_symbol() == Some(symbol)).then(|| value.clone()))
    }
}

impl Stmt {
    /// Applies `map` to each outermost expression of this statement and of those inside it.
    pub fn map_exprs(&mut self, map: ExprMap) {
        self.map_own_exprs(map);
        self.children_mut().into_iter().for_each(|child| child.map_exprs(map));
    }

    /// As [`Expr::replace`], everywhere in this statement.
    pub fn replace(&mut self, replace: &mut dyn FnMut(&Expr) -> Option<Expr>) {
        self.map_exprs(&mut |expr| expr.replace(replace));
    }

    /// Lets `edit` change this statement and then, if it says true, each one inside it, those in a `({ })` too.
    pub fn edit(&mut self, edit: &mut dyn FnMut(&mut Stmt) -> bool) {
        if !edit(self) {
            return;
        }
        self.map_own_exprs(&mut |own| {
            if !Node::Expr(own).any_stmt(|_| true) {
                return own.clone();
            }
            own.replace(&mut |expr| {
                let ExprKind::Statements(block) = &expr.kind else { return None };
                let mut block = block.clone();
                block.edit(edit);
                Some(expr.with_kind(ExprKind::Statements(block)))
            })
        });
        self.children_mut().into_iter().for_each(|child| child.edit(edit));
    }

    /// Applies `map` to the outermost expressions that belong to no inner statement.
    pub fn map_own_exprs(&mut self, map: ExprMap) {
        match &mut self.kind {
            StmtKind::Expr(expr)
            | StmtKind::ComputedGoto(expr)
            | StmtKind::Return(Some(expr))
            | StmtKind::If(expr, ..)
            | StmtKind::Switch(expr, _) => *expr = map(expr),
            StmtKind::Declaration(declaration) => {
                declaration.specifiers.map_exprs(map);
                for declarator in &mut declaration.declarators {
                    declarator.text.map_exprs(map);
                    declarator.initializer.iter_mut().for_each(|initializer| initializer.map_exprs(map));
                }
            }
            StmtKind::Loop(looped) => {
                looped.condition.iter_mut().chain(&mut looped.step).for_each(|expr| *expr = map(expr));
            }
            StmtKind::Labelled(Label::Case(first, last), _) => {
                [first].into_iter().chain(last).for_each(|expr| *expr = map(expr));
            }
            StmtKind::Verbatim(text) => text.map_exprs(map),
            StmtKind::Function(function) => function.head.map_exprs(map),
            _ => {}
        }
    }

    /// The statements directly inside this one, a loop's `init` included, but not those in a `({ })`.
    pub fn children_mut(&mut self) -> Vec<&mut Stmt> {
        match &mut self.kind {
            StmtKind::Block(items) => items.iter_mut().collect(),
            StmtKind::If(_, then, otherwise) => [then].into_iter().chain(otherwise).map(|arm| &mut **arm).collect(),
            StmtKind::Switch(_, inner) | StmtKind::Labelled(_, inner) | StmtKind::Kept(inner) => vec![inner],
            StmtKind::Loop(looped) => looped.init.iter_mut().chain([&mut looped.body]).collect(),
            StmtKind::Function(function) => vec![&mut function.body],
            _ => Vec::new(),
        }
    }

    /// As [`Stmt::children_mut`].
    pub fn children(&self) -> Vec<&Stmt> {
        let mut children = Vec::new();
        Node::Stmt(self).for_each_child(&mut |child| {
            if let Node::Stmt(stmt) = child {
                children.push(stmt);
            }
        });
        children
    }
}
