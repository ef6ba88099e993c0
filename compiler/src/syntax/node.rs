//! A view of any part of the tree, for walks that treat all parts alike.

use super::*;

/// A reference to some part of the tree.
#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    Function(&'a Function),
    Declaration(&'a Declaration),
    Parameter(&'a Parameter),
    Specifiers(&'a Specifiers),
    /// The steps of a declarator or type name.
    Derived(&'a [Derived]),
    Initializer(&'a Initializer),
    Stmt(&'a Stmt),
    Expr(&'a Expr),
}

impl<'a> From<&'a Item> for Node<'a> {
    fn from(item: &'a Item) -> Self {
        match item {
            Item::Declaration(declaration) => Node::Declaration(declaration),
            Item::Function(function) => Node::Function(function),
            Item::Instance(instance) => Node::Expr(instance),
        }
    }
}

impl<'a> Node<'a> {
    /// The parts directly inside this one, in source order.
    pub fn children(self) -> Vec<Node<'a>> {
        let mut parts = Parts(Vec::new());
        match self {
            Node::Function(function) => {
                parts.typed(&function.specifiers, &function.declarator.derived);
                parts.statements(&function.body.statements);
            }
            Node::Declaration(declaration) => {
                parts.0.push(Node::Specifiers(&declaration.specifiers));
                for each in &declaration.declarators {
                    parts.declarator(&each.declarator);
                    parts.0.extend(each.initializer.as_ref().map(Node::Initializer));
                }
            }
            Node::Parameter(each) => parts.typed(&each.specifiers, &each.declarator.derived),
            Node::Specifiers(specifiers) => parts.specifiers(specifiers),
            Node::Derived(steps) => steps.iter().rev().for_each(|step| parts.derived(step)),
            Node::Initializer(Initializer::Expr(value)) => parts.values([value]),
            Node::Initializer(Initializer::Construct(values, _)) => parts.values(values),
            Node::Initializer(Initializer::List(items, _)) => parts.list(items),
            Node::Stmt(statement) => parts.statement(statement),
            Node::Expr(expression) => parts.expression(expression),
        }
        parts.0
    }
}

struct Parts<'a>(Vec<Node<'a>>);

impl<'a> Parts<'a> {
    fn values(&mut self, values: impl IntoIterator<Item = &'a Expr>) {
        self.0.extend(values.into_iter().map(Node::Expr));
    }

    fn statements(&mut self, statements: impl IntoIterator<Item = &'a Stmt>) {
        self.0.extend(statements.into_iter().map(Node::Stmt));
    }

    fn typed(&mut self, specifiers: &'a Specifiers, derived: &'a [Derived]) {
        self.0.extend([Node::Specifiers(specifiers), Node::Derived(derived)]);
    }

    fn declarator(&mut self, declarator: &'a Declarator) {
        self.0.push(Node::Derived(&declarator.derived));
        self.annotations(&declarator.annotations);
    }

    fn annotations(&mut self, annotations: &'a [Annotation]) {
        self.values(annotations.iter().flat_map(|annotation| &annotation.arguments));
    }

    fn type_operand(&mut self, operand: &'a TypeOperand) {
        match operand {
            TypeOperand::Type(ty) => self.typed(&ty.specifiers, &ty.derived),
            TypeOperand::Value(value) => self.values([&**value]),
        }
    }

    fn designators(&mut self, designators: &'a [Designator]) {
        self.values(designators.iter().flat_map(|designator| match designator {
            Designator::Index(index) => vec![index],
            Designator::Range(first, last) => vec![first, last],
            Designator::Member(_) => vec![],
        }));
    }

    fn list(&mut self, items: &'a [ListItem]) {
        for item in items {
            self.designators(&item.designators);
            self.0.push(Node::Initializer(&item.value));
        }
    }

    fn specifiers(&mut self, specifiers: &'a Specifiers) {
        self.values(specifiers.attributes.iter().flat_map(|attribute| &attribute.arguments));
        self.values(specifiers.vout.as_ref().and_then(|vout| vout.bound.as_deref()));
        self.annotations(&specifiers.annotations);
        match &specifiers.base {
            BaseType::TypeOf(operand) => self.type_operand(operand),
            BaseType::Record(record) => {
                self.annotations(&record.annotations);
                for member in record.members.iter().flatten() {
                    self.0.push(Node::Specifiers(&member.specifiers));
                    for each in &member.declarators {
                        self.declarator(&each.declarator);
                        self.values(&each.bit_width);
                    }
                }
            }
            BaseType::Enum(enumeration) => {
                self.annotations(&enumeration.annotations);
                self.values(enumeration.enumerators.iter().flatten().flat_map(|each| &each.value));
            }
            _ => {}
        }
    }

    fn derived(&mut self, step: &'a Derived) {
        match step {
            Derived::Pointer { .. } => {}
            Derived::Array { length, .. } => self.values(length.as_deref()),
            Derived::Stream { extents, .. } => self.values(extents),
            Derived::Function(signature) => {
                self.0.extend(signature.parameters.iter().map(Node::Parameter));
            }
        }
    }

    fn statement(&mut self, statement: &'a Stmt) {
        match &statement.kind {
            StmtKind::Expr(value) | StmtKind::Return(Some(value)) => self.values([value]),
            StmtKind::Declaration(declaration) => self.0.push(Node::Declaration(declaration)),
            StmtKind::Block(block) => self.statements(&block.statements),
            StmtKind::If { arms, otherwise } => {
                for arm in arms {
                    self.0.extend([Node::Expr(&arm.condition), Node::Stmt(&arm.body)]);
                }
                self.statements(otherwise.as_deref());
            }
            StmtKind::While { condition: value, body } | StmtKind::Switch { value, body } => {
                self.0.extend([Node::Expr(value), Node::Stmt(body)]);
            }
            StmtKind::DoWhile { body, condition } => {
                self.0.extend([Node::Stmt(body), Node::Expr(condition)]);
            }
            StmtKind::For { init, condition, step, body } => {
                self.0.push(Node::Stmt(init));
                self.values(condition.iter().chain(step));
                self.0.push(Node::Stmt(body));
            }
            StmtKind::Labelled { labels, body } => {
                self.values(labels.iter().flat_map(|label| match label {
                    Label::Case(value) => vec![value],
                    Label::Range(first, last) => vec![first, last],
                    Label::Named(_) | Label::Default(_) => vec![],
                }));
                self.0.push(Node::Stmt(body));
            }
            StmtKind::Empty
            | StmtKind::Goto(_)
            | StmtKind::Break
            | StmtKind::Continue
            | StmtKind::Return(None)
            | StmtKind::Discard
            | StmtKind::Invalid => {}
        }
    }

    fn expression(&mut self, expression: &'a Expr) {
        match &expression.kind {
            ExprKind::Unary(_, operand)
            | ExprKind::Step { target: operand, .. }
            | ExprKind::Member { base: operand, .. }
            | ExprKind::SizeOfExpr(operand)
            | ExprKind::IndexOf(operand) => self.values([&**operand]),
            ExprKind::Binary(_, left, right)
            | ExprKind::Comma(left, right)
            | ExprKind::OrElse(left, right)
            | ExprKind::Assign { target: left, value: right, .. }
            | ExprKind::Index { base: left, index: right } => self.values([&**left, &**right]),
            ExprKind::Conditional { condition, then, otherwise } => {
                self.values([&**condition, &**then, &**otherwise]);
            }
            ExprKind::Instance(_, arguments) => {
                for argument in arguments {
                    match argument {
                        TypeOperand::Type(ty) => self.typed(&ty.specifiers, &ty.derived),
                        TypeOperand::Value(value) => self.values([&**value]),
                    }
                }
            }
            ExprKind::Call { callee, arguments } => {
                self.values(std::iter::once(&**callee).chain(arguments));
            }
            ExprKind::Cast(ty, operand) | ExprKind::VaArg(operand, ty) => {
                self.typed(&ty.specifiers, &ty.derived);
                self.values([&**operand]);
            }
            ExprKind::Construct(ty, arguments) => {
                self.typed(&ty.specifiers, &ty.derived);
                self.values(arguments);
            }
            ExprKind::CompoundLiteral(ty, items) => {
                self.typed(&ty.specifiers, &ty.derived);
                self.list(items);
            }
            ExprKind::OffsetOf(ty, path) => {
                self.typed(&ty.specifiers, &ty.derived);
                self.designators(path);
            }
            ExprKind::SizeOfType(ty) => self.typed(&ty.specifiers, &ty.derived),
            ExprKind::AlignOf(operand) => self.type_operand(operand),
            ExprKind::Statements(block) => self.statements(&block.statements),
            ExprKind::Name(_)
            | ExprKind::Int(_)
            | ExprKind::Float(_)
            | ExprKind::String(_)
            | ExprKind::Invalid => {}
        }
    }
}
